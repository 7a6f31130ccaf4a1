//! Expressions, each boiled down to a term.

use ruff_python_ast::visitor::{Visitor, walk_expr};
use ruff_python_ast::{self as ast, Expr};
use ruff_text_size::Ranged;

use super::scopes::{ScopeKind, Variable};
use super::{Mention, Reader, items};
use crate::lang::python::last_name;
use crate::lang::references::{Name, Term, TermId, Use, UseKind};

/// A literal with more distinct items than this says nothing useful about any one of them.
const MAX_ITEMS: usize = 8;

/// Libraries' classes whose instances stand in for an object of any other.
const PROXIES: &[&str] = &["LocalProxy", "ObjectProxy", "SimpleLazyObject"];

/// The calls by which Django's tests change settings for a while.
const SETTING_OVERRIDES: &[&str] = &["modify_settings", "override_settings", "settings"];

/// Reads the parts of an expression whose own value is of no interest.
impl<'e> Visitor<'e> for Reader<'_> {
    fn visit_expr(&mut self, expression: &'e Expr) {
        match expression {
            // A literal that nothing holds needs no term.
            Expr::List(_) | Expr::Tuple(_) | Expr::Set(_) | Expr::Dict(_) | Expr::Subscript(_) => {
                walk_expr(self, expression);
            }
            _ => _ = self.expression(expression),
        }
    }
}

impl Reader<'_> {
    pub(super) fn expression(&mut self, expression: &Expr) -> TermId {
        match expression {
            Expr::Name(_) | Expr::Attribute(_) => self.dotted(expression, UseKind::Value),
            Expr::Call(call) => self.call(call),
            Expr::NoneLiteral(_) | Expr::EllipsisLiteral(_) => TermId::NOTHING,
            Expr::StringLiteral(string) => {
                self.loaded_string(string);
                self.builtin("str", &[])
            }
            Expr::FString(_) => self.typed(expression, "str"),
            Expr::BytesLiteral(_) => self.builtin("bytes", &[]),
            Expr::NumberLiteral(_) => self.builtin("int", &[]),
            Expr::BooleanLiteral(_) => self.builtin("bool", &[]),
            Expr::List(ast::ExprList { elts, .. }) => self.collection("list", elts),
            Expr::Set(ast::ExprSet { elts, .. }) => self.collection("set", elts),
            Expr::Tuple(ast::ExprTuple { elts, .. }) => {
                if elts.len() > MAX_ITEMS || elts.iter().any(Expr::is_starred_expr) {
                    return self.collection("tuple", elts);
                }
                let items: Vec<_> = elts.iter().map(|it| self.expression(it)).collect();
                self.out.tuple(&items)
            }
            // The values of a literal are mostly of mixed types, and more are put in later.
            Expr::Dict(_) => self.typed(expression, "dict"),
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                self.comprehension(generators, None, elt)
            }
            Expr::DictComp(it) => self.comprehension(&it.generators, it.key.as_deref(), &it.value),
            Expr::Subscript(subscript) => self.subscript(subscript),
            Expr::Await(awaited) => {
                let value = self.expression(&awaited.value);
                self.derived(value, Term::Unwrapped)
            }
            Expr::Named(named) => {
                let value = self.expression(&named.value);
                self.bind_temporary(&named.target, value);
                value
            }
            Expr::If(choice) => {
                self.visit_expr(&choice.test);
                let one = self.assuming(&choice.test, true, &choice.body);
                let other = self.assuming(&choice.test, false, &choice.orelse);
                self.out.either(one, other)
            }
            Expr::BoolOp(chain) => self.chain(chain),
            Expr::BinOp(operation) => {
                let left = self.expression(&operation.left);
                self.visit_expr(&operation.right);
                let is_text = left == self.builtin("str", &[]);
                if is_text { left } else { TermId::UNKNOWN }
            }
            Expr::Lambda(lambda) => self.lambda(lambda),
            Expr::Yield(ast::ExprYield { value, .. }) => {
                let value = value.as_ref().map_or(TermId::NOTHING, |it| self.expression(it));
                self.yields(value)
            }
            Expr::YieldFrom(ast::ExprYieldFrom { value, .. }) => {
                let value = self.iterated(value);
                self.yields(value)
            }
            _ => {
                walk_expr(self, expression);
                TermId::UNKNOWN
            }
        }
    }

    /// Reads an expression. If it ends in a name, that is a use of this kind.
    pub(super) fn dotted(&mut self, expression: &Expr, kind: UseKind) -> TermId {
        match expression {
            Expr::Name(_) => self.used(expression, TermId::UNKNOWN, kind),
            Expr::Attribute(attribute) => {
                let object = self.expression(&attribute.value);
                self.used(expression, object, kind)
            }
            other => self.expression(other),
        }
    }

    /// What a loop over `iterable` gives.
    pub(super) fn iterated(&mut self, iterable: &Expr) -> TermId {
        let iterable = self.expression(iterable);
        self.derived(iterable, Term::Iterated)
    }

    fn typed(&mut self, expression: &Expr, builtin: &str) -> TermId {
        walk_expr(self, expression);
        self.builtin(builtin, &[])
    }

    fn collection(&mut self, builtin: &str, items: &[Expr]) -> TermId {
        let mut distinct = Vec::new();
        for item in items {
            let item = self.expression(item);
            if distinct.len() <= MAX_ITEMS && !distinct.contains(&item) {
                distinct.push(item);
            }
        }
        let item = if distinct.len() > MAX_ITEMS { TermId::UNKNOWN } else { self.any_of(distinct) };
        self.builtin(builtin, &[item])
    }

    fn subscript(&mut self, subscript: &ast::ExprSubscript) -> TermId {
        let of = self.expression(&subscript.value);
        self.visit_expr(&subscript.slice);
        let number = subscript.slice.as_number_literal_expr();
        match number.and_then(|it| it.value.as_int()?.as_u16().map(u32::from)) {
            Some(position) => self.derived(of, |of| Term::Item(of, position)),
            None if subscript.slice.is_slice_expr() => of,
            None => self.derived(of, Term::Element),
        }
    }

    /// `a and b` or `a or b`, where each operand runs only if those before it allow.
    fn chain(&mut self, chain: &ast::ExprBoolOp) -> TermId {
        let (start, mut values) = (self.scopes.start_arm(), Vec::new());
        for operand in &chain.values {
            values.push(self.expression(operand));
            self.narrow(operand, chain.op.is_and());
        }
        let arm = self.scopes.end_arm(start);
        self.scopes.merge(&[arm, Default::default()], &mut self.out);
        if chain.op.is_and() { values.pop().unwrap_or_default() } else { self.any_of(values) }
    }

    fn assuming(&mut self, test: &Expr, holds: bool, expression: &Expr) -> TermId {
        let start = self.scopes.start_arm();
        self.narrow(test, holds);
        let value = self.expression(expression);
        self.scopes.end_arm(start);
        value
    }

    /// The first iterable belongs to the scope around the comprehension, and the rest to its own.
    fn comprehension(
        &mut self,
        loops: &[ast::Comprehension],
        key: Option<&Expr>,
        value: &Expr,
    ) -> TermId {
        let mut first = loops.first().map(|it| self.iterated(&it.iter));
        self.scopes.enter(ScopeKind::Function);
        for ast::Comprehension { target, iter, ifs, .. } in loops {
            let item = first.take().unwrap_or_else(|| self.iterated(iter));
            self.bind_temporary(target, item);
            for test in ifs {
                self.visit_expr(test);
                self.narrow(test, true);
            }
        }
        let (key, value) = (key.map(|it| self.expression(it)), self.expression(value));
        self.scopes.leave();
        match key {
            Some(key) => self.builtin("dict", &[key, value]),
            None => self.builtin("list", &[value]),
        }
    }

    /// Binds the names in the target of a comprehension or of `:=`, which define nothing.
    fn bind_temporary(&mut self, target: &Expr, value: TermId) {
        match target {
            Expr::Name(name) => self.scopes.set(Name::of(&name.id), Variable::holding(value)),
            Expr::Starred(rest) => self.bind_temporary(&rest.value, TermId::UNKNOWN),
            Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. }) => {
                for (target, item) in elts.iter().zip(self.unpacked(elts, value)) {
                    self.bind_temporary(target, item);
                }
            }
            other => self.visit_expr(other),
        }
    }

    /// What each of `targets` takes from `value`. Past a `*rest`, the positions are unknown.
    pub(super) fn unpacked(&mut self, targets: &[Expr], value: TermId) -> Vec<TermId> {
        let known = targets.iter().take_while(|it| !it.is_starred_expr()).count();
        let item = |position| match position < known {
            true => self.derived(value, |of| Term::Item(of, position as u32)),
            false => TermId::UNKNOWN,
        };
        (0..targets.len()).map(item).collect()
    }

    fn lambda(&mut self, lambda: &ast::ExprLambda) -> TermId {
        let parameters = || lambda.parameters.iter().flat_map(|it| it.iter());
        parameters().filter_map(|it| it.default()).for_each(|it| self.visit_expr(it));
        self.scopes.enter(ScopeKind::Function);
        for parameter in parameters() {
            self.scopes.set(Name::of(parameter.name()), Variable::holding(TermId::UNKNOWN));
        }
        self.visit_expr(&lambda.body);
        self.scopes.leave();
        TermId::UNKNOWN
    }

    fn yields(&mut self, value: TermId) -> TermId {
        let earlier = self.function.yielded.unwrap_or(TermId::NOTHING);
        self.function.yielded = Some(self.out.either(earlier, value));
        TermId::UNKNOWN
    }

    fn call(&mut self, call: &ast::ExprCall) -> TermId {
        let ast::ExprCall { func, arguments, .. } = call;
        let standard = self.standard_name(func);
        let (callee, mention) = self.callee(func);
        let special = standard.and_then(|name| self.call_with_types(name, arguments));
        let mut values = Vec::new();
        if special.is_none() {
            values.extend(arguments.args.iter().map(|it| self.expression(it)));
            arguments.keywords.iter().for_each(|it| self.visit_expr(&it.value));
        }
        if last_name(func).is_some_and(|name| SETTING_OVERRIDES.contains(&name)) {
            self.overridden_settings(arguments);
        }
        let special = special.or_else(|| self.builtin_result(standard?, &values));
        // Keywords are only counted, since their positions say nothing.
        values.resize(arguments.len(), TermId::UNKNOWN);
        let arguments = self.out.list(&values);
        let mut result = special;
        if let Some(Mention { name, at, term }) = mention {
            let own = self.out.term(Term::Call { callee: term, arguments });
            self.out.used(name, own, at, UseKind::Call);
            result = result.or((term == callee).then_some(own));
        } else if let Some(this) = self.own_class(func) {
            let constructor = self.member(this, Use::UNNAMED);
            self.out.used(Name::of(Use::UNNAMED), constructor, func.end().into(), UseKind::Call);
        }
        match result {
            _ if last_name(func).is_some_and(|name| PROXIES.contains(&name)) => TermId::UNKNOWN,
            // Django gives an instance of the model that comes first.
            _ if let (Some("get_object_or_404"), Some(&model)) =
                (last_name(func), values.first()) =>
            {
                self.derived(model, |callee| Term::Call { callee, arguments })
            }
            Some(result) => result,
            None => self.derived(callee, |callee| Term::Call { callee, arguments }),
        }
    }

    /// Each keyword is a use of that member of a library's object of settings.
    fn overridden_settings(&mut self, arguments: &ast::Arguments) {
        let settings = self.builtin("LazySettings", &[]);
        for name in arguments.keywords.iter().filter_map(|it| it.arg.as_ref()) {
            let term = self.member(settings, name);
            self.out.used(Name::of(name), term, name.start().into(), UseKind::Value);
        }
    }

    fn callee(&mut self, callee: &Expr) -> (TermId, Option<Mention>) {
        match callee {
            Expr::Name(_) => self.mention(callee, TermId::UNKNOWN),
            Expr::Attribute(attribute) => {
                let object = self.expression(&attribute.value);
                self.mention(callee, object)
            }
            other => (self.expression(other), None),
        }
    }

    /// `self`, if `callee` is `cls`, `self.__class__` or `type(self)`.
    fn own_class(&self, callee: &Expr) -> Option<TermId> {
        let class = self.class.as_ref()?;
        let (subject, expected) = match callee {
            Expr::Attribute(it) if &it.attr == "__class__" => (&*it.value, class.this),
            Expr::Call(it) if last_name(&it.func) == Some("type") => {
                (it.arguments.args.first()?, class.this)
            }
            name => (name, class.cls),
        };
        let variable = self.scopes.get(Name::of(&subject.as_name_expr()?.id))?;
        (variable.value == Some(expected)).then_some(class.this)
    }

    /// Reads the arguments of a standard function that takes types, and gives its result.
    fn call_with_types(&mut self, name: &str, arguments: &ast::Arguments) -> Option<TermId> {
        match (name, &*arguments.args) {
            ("TypeVar", _) => Some(self.type_variable(arguments)),
            ("cast", [stated, value]) | ("NewType", [value, stated]) => {
                self.visit_expr(value);
                Some(self.annotation(stated))
            }
            ("isinstance" | "issubclass", [value, classes]) => {
                self.visit_expr(value);
                items(classes).iter().for_each(|it| _ = self.dotted(it, UseKind::Type));
                Some(self.builtin("bool", &[]))
            }
            _ => None,
        }
    }

    fn builtin_result(&mut self, name: &str, arguments: &[TermId]) -> Option<TermId> {
        let mut item = |at: usize| {
            arguments.get(at).map_or(TermId::UNKNOWN, |&it| self.derived(it, Term::Iterated))
        };
        let item = match (name, arguments) {
            ("super", _) => return self.class.as_ref().map(|class| class.parent),
            ("type", [_]) => return Some(self.builtin("type", arguments)),
            ("copy" | "deepcopy", [value, ..]) => return Some(*value),
            ("next" | "min" | "max", [_]) => return Some(item(0)),
            ("bool" | "bytearray" | "bytes" | "dict" | "float" | "int" | "open" | "str", _)
            | ("defaultdict" | "range", _) => return Some(self.builtin(name, &[])),
            ("repr" | "chr" | "format", _) => return Some(self.builtin("str", &[])),
            ("len", _) => return Some(self.builtin("int", &[])),
            (
                "deque" | "frozenset" | "iter" | "list" | "reversed" | "set" | "sorted" | "tuple",
                _,
            ) => item(0),
            ("filter", _) => item(1),
            ("enumerate", _) => {
                let pair = [TermId::UNKNOWN, item(0)];
                self.out.tuple(&pair)
            }
            ("zip", _) => {
                let items: Vec<_> = (0..arguments.len()).map(item).collect();
                self.out.tuple(&items)
            }
            _ => return None,
        };
        Some(self.builtin("list", &[item]))
    }

    /// Records each name in a string that the outline lists as one that a framework loads.
    fn loaded_string(&mut self, string: &ast::ExprStringLiteral) {
        if !self.has_loaded_strings {
            return;
        }
        let (path, at) = (string.value.to_str(), string.start().to_usize());
        let Some(&(import, _)) = self.imports.get(&(self.out.line_at(at), Name::of(path))) else {
            return;
        };
        for (position, part) in (0..).zip(path.split(['.', ':'])).skip(1) {
            let term = self.out.term(Term::Imported { import, position });
            self.out.used(Name::of(part), term, at, UseKind::Value);
        }
    }
}
