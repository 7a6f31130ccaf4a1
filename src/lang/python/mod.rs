//! Python, through Ruff's parser, which recovers from syntax errors.
//!
//! Declarations and imports are statements, so an outline walks no expression and skips most bodies.

mod django;
mod loaded;
mod references;
mod scan;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::token::{Token, TokenKind};
use ruff_python_ast::{self as ast, Expr, PySourceType, Stmt};
use ruff_python_parser::Parsed;
use ruff_text_size::{Ranged, TextRange, TextSize};
use rustc_hash::FxHashSet;

use self::scan::Scan;
use super::builder::binding;
use super::document::statements;
use super::{
    Binding, Detail, Entity, EntityKind, Import, ImportKind, Lines, Outline, ParseProblem,
    annotations, doc,
};

pub(super) fn outline(text: &str, detail: Detail) -> Outline {
    let scan = Scan::new(text);
    let whole = (detail == Detail::References).then(|| parse(text).ok()).flatten();
    // An error in a skipped body goes unnoticed, and must not make the two details differ.
    let mut outline = match &whole {
        Some(parsed) if parsed.has_valid_syntax() => outline_of(parsed, text),
        _ => read(&scan, text),
    };
    outline.imports.extend(loaded::imports(&scan, text));
    outline.references =
        whole.map(|it| references::read(text, it.suite(), &outline.imports).into());
    django::with_conventions(statements::with_top_level(outline, text), text)
}

/// Parses the text without its bodies, or the whole text if that leaves a syntax error.
fn read(scan: &Scan<'_>, text: &str) -> Outline {
    let shortened = scan.without_bodies().map(|shorter| declarations(&shorter));
    shortened.filter(|outline| outline.problem.is_none()).unwrap_or_else(|| declarations(text))
}

fn declarations(text: &str) -> Outline {
    match parse(text) {
        Ok(parsed) => outline_of(&parsed, text),
        Err(problem) => Outline { problem: Some(problem), ..Outline::default() },
    }
}

pub(super) fn parse(text: &str) -> Result<Parsed<ast::ModModule>, ParseProblem> {
    match super::limits::python_exceeded(text) {
        Some(problem) => Err(problem),
        None => Ok(ruff_python_parser::parse_unchecked_source(text, PySourceType::Python)),
    }
}

fn outline_of(parsed: &Parsed<ast::ModModule>, text: &str) -> Outline {
    let lines = Lines::new(text);
    let mut reader = Reader {
        text,
        lines: &lines,
        tokens: parsed.tokens(),
        outline: Outline::default(),
        place: Place::default(),
        variables: FxHashSet::default(),
    };
    reader.visit_body(parsed.suite());
    let mut outline = reader.outline;
    outline.doc = docstring(parsed.suite())
        .or_else(|| doc::leading_comment(text).filter(|it| !heads_imports(it, text)));
    outline.problem = parsed.has_invalid_syntax().then_some(ParseProblem::SyntaxError);
    outline
}

struct Reader<'a> {
    text: &'a str,
    lines: &'a Lines<'a>,
    tokens: &'a [Token],
    outline: Outline,
    place: Place,
    /// Module variables already seen: only the first assignment declares one.
    variables: FxHashSet<&'a str>,
}

/// What surrounds a statement.
#[derive(Clone, Copy, Default)]
struct Place {
    parent: Option<u32>,
    in_function: bool,
    /// Under `if`, `try`, `with` or a loop.
    in_block: bool,
    is_type_checking: bool,
}

impl<'a> StatementVisitor<'a> for Reader<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::Import(import) => import.names.iter().for_each(|name| self.import(name)),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::If(branch) if last_name(&branch.test) == Some("TYPE_CHECKING") => {
                let place = Place { in_block: true, ..self.place };
                self.within(Place { is_type_checking: true, ..place }, &branch.body);
                for clause in &branch.elif_else_clauses {
                    self.within(place, &clause.body);
                }
            }
            Stmt::If(_)
            | Stmt::Try(_)
            | Stmt::With(_)
            | Stmt::For(_)
            | Stmt::While(_)
            | Stmt::Match(_) => {
                let was_in_block = std::mem::replace(&mut self.place.in_block, true);
                walk_stmt(self, statement);
                self.place.in_block = was_in_block;
            }
            _ if self.place.parent.is_none() => self.module_statement(statement),
            _ => {}
        }
    }
}

impl<'a> Reader<'a> {
    fn function(&mut self, function: &'a ast::StmtFunctionDef) {
        let is_method = self.parent().is_some_and(|parent| parent.kind == EntityKind::Class);
        let mut start = self.keyword_before(function.name.start(), "def");
        if function.is_async {
            start = self.keyword_before(start, "async");
        }
        let header_end = function.returns.as_ref().map_or(function.parameters.end(), |r| r.end());
        let is_collected = self.parent().is_none_or(|parent| is_method && parent.is_test);
        let entity = Entity {
            kind: if is_method { EntityKind::Method } else { EntityKind::Function },
            is_test: is_test_name(&function.name) && is_collected,
            signature: self.signature(start, header_end),
            doc: docstring(&function.body),
            annotations: self.decorators(&function.decorator_list),
            ..self.entity(&function.name, start, function.end())
        };
        let parent = self.push(entity);
        self.within(Place { parent, in_function: true, ..self.place }, &function.body);
    }

    fn class(&mut self, class: &'a ast::StmtClassDef) {
        let start = self.keyword_before(class.name.start(), "class");
        let header_end = match (&class.arguments, &class.type_params) {
            (Some(arguments), _) => arguments.end(),
            (_, Some(parameters)) => parameters.end(),
            _ => class.name.end(),
        };
        let bases: Vec<_> = class.bases().iter().filter_map(base_name).collect();
        let says_test = |name: &str| name.contains("Test");
        let has_test = |member: &Stmt| {
            member.as_function_def_stmt().is_some_and(|method| is_test_name(&method.name))
        };
        let entity = Entity {
            kind: EntityKind::Class,
            is_test: bases.iter().any(|base| base.ends_with("TestCase"))
                || bases.iter().map(String::as_str).chain([class.name.as_str()]).any(says_test)
                    && class.body.iter().any(has_test),
            signature: self.signature(start, header_end),
            doc: docstring(&class.body),
            annotations: self.decorators(&class.decorator_list),
            bases,
            ..self.entity(&class.name, start, class.end())
        };
        let parent = self.push(entity);
        self.within(Place { parent, ..self.place }, &class.body);
    }

    fn module_statement(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Assign(assignment) => {
                for target in &assignment.targets {
                    self.variable(target, None, Some(&assignment.value), statement.range());
                }
            }
            Stmt::AnnAssign(ast::StmtAnnAssign { target, annotation, value, .. }) => {
                self.variable(target, Some(annotation), value.as_deref(), statement.range());
            }
            Stmt::AugAssign(addition) if last_name(&addition.target) == Some("__all__") => {
                self.export(&addition.value);
            }
            Stmt::Expr(expression) => {
                if let Expr::Call(call) = &*expression.value
                    && let Expr::Attribute(method) = &*call.func
                    && last_name(&method.value) == Some("__all__")
                    && matches!(method.attr.as_str(), "append" | "extend")
                {
                    call.arguments.args.iter().for_each(|names| self.export(names));
                }
            }
            Stmt::TypeAlias(alias) => {
                self.push(Entity {
                    kind: EntityKind::Type,
                    signature: self.signature(alias.start(), alias.end()),
                    ..self.entity(last_name(&alias.name).unwrap_or(""), alias.start(), alias.end())
                });
            }
            _ => {}
        }
    }

    /// A name in capitals is a constant anywhere in the module. Another public name counts outside
    /// blocks, as `app` and `urlpatterns` do, unless it is a logger or a type variable.
    fn variable(
        &mut self,
        target: &'a Expr,
        annotation: Option<&Expr>,
        value: Option<&Expr>,
        range: TextRange,
    ) {
        let Some(name) = target.as_name_expr().map(|name| name.id.as_str()) else { return };
        if name == "__all__" {
            return value.into_iter().for_each(|names| self.export(names));
        }
        let in_capitals = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
        let maker = value.and_then(Expr::as_call_expr).and_then(|call| last_name(&call.func));
        let is_plumbing =
            matches!(maker, Some("TypeVar" | "TypeVarTuple" | "ParamSpec" | "getLogger"));
        let is_incidental = !in_capitals && (self.place.in_block || name.starts_with('_'));
        if is_plumbing || is_incidental || !self.variables.insert(name) {
            return;
        }
        let is_type =
            annotation.and_then(last_name) == Some("TypeAlias") || maker == Some("NewType");
        self.push(Entity {
            kind: if is_type { EntityKind::Type } else { EntityKind::Constant },
            signature: self.signature(target.start(), annotation.unwrap_or(target).end()),
            ..self.entity(name, range.start(), range.end())
        });
    }

    fn export(&mut self, names: &Expr) {
        match names {
            Expr::StringLiteral(name) => {
                self.outline.exports.push(binding(name.value.to_str(), None));
            }
            Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. }) => {
                elts.iter().for_each(|name| self.export(name));
            }
            Expr::BinOp(sum) => [&sum.left, &sum.right].into_iter().for_each(|x| self.export(x)),
            _ => {}
        }
    }

    /// `import a.b` binds the whole module under the name by which calls reach it.
    fn import(&mut self, module: &ast::Alias) {
        let whole = binding(Binding::WHOLE, Some(module.asname.as_ref().unwrap_or(&module.name)));
        self.push_import(module.name.to_string(), vec![whole], module.start());
    }

    fn import_from(&mut self, import: &ast::StmtImportFrom) {
        let specifier = ".".repeat(import.level as usize) + import.module.as_deref().unwrap_or("");
        let names = import.names.iter().map(|name| binding(&name.name, name.asname.as_deref()));
        self.push_import(specifier, names.collect(), import.start());
    }

    fn push_import(&mut self, specifier: String, names: Vec<Binding>, start: TextSize) {
        if !specifier.is_empty() {
            self.outline.imports.push(Import {
                // Like `import()`, it runs only once its function is called.
                kind: if self.place.in_function { ImportKind::Dynamic } else { ImportKind::Module },
                specifier,
                names,
                is_type_only: self.place.is_type_checking,
                is_in_code: false,
                line: self.lines.line_at(start.to_usize()),
            });
        }
    }

    fn entity(&self, name: &str, start: TextSize, end: TextSize) -> Entity {
        let is_special = name.starts_with("__") && name.ends_with("__");
        let scope = self.parent().map(|parent| [&parent.scope, &parent.name, "::"].concat());
        // After an error, a range can run on over the blank lines that follow.
        let last_byte = self.before(end).trim_end().len().saturating_sub(1);
        Entity {
            name: name.to_owned(),
            scope: scope.unwrap_or_default(),
            parent: self.place.parent,
            is_public: !self.place.in_function && (is_special || !name.starts_with('_')),
            start: self.lines.line_at(start.to_usize()),
            end: self.lines.line_at(last_byte.max(start.to_usize())),
            ..Entity::default()
        }
    }

    /// Adds `entity`, and returns the position that its members take as their parent. An entity
    /// that a syntax error left without a name is not added.
    fn push(&mut self, entity: Entity) -> Option<u32> {
        if entity.name.is_empty() {
            return self.place.parent;
        }
        self.outline.entities.push(entity);
        Some(self.outline.entities.len() as u32 - 1)
    }

    fn decorators(&self, decorators: &[ast::Decorator]) -> Vec<String> {
        annotations::shown(
            decorators.iter().filter_map(|it| self.text.get(it.range().to_std_range())),
        )
    }

    fn parent(&self) -> Option<&Entity> {
        self.outline.entities.get(self.place.parent? as usize)
    }

    fn within(&mut self, place: Place, body: &'a [Stmt]) {
        let outer = std::mem::replace(&mut self.place, place);
        self.visit_body(body);
        self.place = outer;
    }

    fn before(&self, offset: TextSize) -> &'a str {
        self.text.get(..offset.to_usize()).unwrap_or_default()
    }

    /// A definition's own range starts at its decorators, so its keyword is found from its name.
    fn keyword_before(&self, offset: TextSize, keyword: &str) -> TextSize {
        let before = self.before(offset).trim_end_matches([' ', '\t', '\\', '\n']);
        before.strip_suffix(keyword).map_or(offset, TextSize::of)
    }

    fn signature(&self, start: TextSize, end: TextSize) -> String {
        let slice = |from: TextSize, to: TextSize| {
            self.text.get(from.to_usize()..to.to_usize()).unwrap_or_default()
        };
        let mut header = Cow::from(slice(start, end));
        if header.contains('#') {
            let first = self.tokens.partition_point(|token| token.start() < start);
            let tokens = self.tokens[first..].iter().take_while(|token| token.start() < end);
            let (mut kept, mut from) = (String::new(), start);
            for comment in tokens.filter(|token| token.kind() == TokenKind::Comment) {
                kept.push_str(slice(from, comment.start()));
                from = comment.end();
            }
            header = Cow::from(kept + slice(from, end));
        }
        doc::signature(&header)
    }
}

fn docstring(body: &[Stmt]) -> Option<String> {
    doc::lead(body.first()?.as_expr_stmt()?.value.as_string_literal_expr()?.value.to_str())
}

/// Whether `comment` is only the heading of a group of imports, such as isort can add.
fn heads_imports(comment: &str, text: &str) -> bool {
    const WORDS: &[&str] =
        &["builtin", "future", "imports", "local", "party", "standard", "stdlib"];
    let heading = comment.to_lowercase();
    let next_line = || text.split_once(&format!("# {comment}\n"))?.1.lines().next();
    heading.split(' ').count() <= 4
        && next_line()
            .and_then(|line| line.strip_prefix("import ").or(line.strip_prefix("from ")))
            .is_some_and(|module| {
                module.starts_with(&heading)
                    || heading.split([' ', '-']).any(|word| WORDS.contains(&word))
            })
}

/// `test`, `test_login` and `testLogin`, but not `testing`.
fn is_test_name(name: &str) -> bool {
    name.strip_prefix("test").is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

/// `c` of `c` or `a.b.c`.
fn last_name(expression: &Expr) -> Option<&str> {
    match expression {
        Expr::Name(name) => Some(name.id.as_str()),
        Expr::Attribute(attribute) => Some(attribute.attr.as_str()),
        _ => None,
    }
}

fn dotted_name(expression: &Expr) -> Option<String> {
    match expression {
        Expr::Name(name) => Some(name.id.to_string()),
        Expr::Attribute(attribute) => Some(dotted_name(&attribute.value)? + "." + &attribute.attr),
        _ => None,
    }
}

fn base_name(base: &Expr) -> Option<String> {
    dotted_name(base.as_subscript_expr().map_or(base, |generic| &generic.value))
}
