//! Lines to values, by recursion on depth.

use super::header::{self, Column, Content, Header, Malformed};
use super::scanner::{Cursor, Line};
use super::token;
use crate::toon::DecodeOptions;
use crate::toon::error::{Error, Problem};
use crate::toon::spec::Rules;
use crate::toon::tree::{Builder, Duplicates, Node, Open, Tree};

pub(super) fn parse<'a>(
    source: &'a str,
    options: &DecodeOptions,
    rules: Rules,
) -> Result<Tree<'a>, Error> {
    let mut parser = Parser {
        cursor: Cursor::new(source, options, rules)?,
        builder: Builder::new(source),
        rules,
        indent: options.indent,
        strict: options.strict,
        started_arrays: 0,
    };
    let root = parser.root()?;
    Ok(parser.builder.finish(root))
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    builder: Builder<'a>,
    rules: Rules,
    indent: usize,
    strict: bool,
    /// How many of the enclosing lists and tables are past their first line.
    started_arrays: usize,
}

/// The lines that belong to one object, list or table.
#[derive(Clone, Copy)]
struct Scope {
    /// A shallower line ends the scope.
    floor: usize,
    /// Where its lines stand, which in non-strict mode may be deeper than the floor.
    depth: usize,
    /// Whether the fields of the enclosing list item go on at the floor, as they do in 2.0.
    is_shared: bool,
}

/// What all the rows of a table have in common.
struct Table<'h, 'a> {
    header: &'h Header<'a>,
    width: usize,
    repeats_names: bool,
}

impl Scope {
    fn at(depth: usize) -> Self {
        Self { floor: depth, depth, is_shared: false }
    }
}

impl<'a> Parser<'a> {
    fn root(&mut self) -> Result<Node, Error> {
        let Some(first) = self.peek_in(Scope::at(0))? else { return self.object(Scope::at(0), 0) };
        let root = match self.classify(first.content)? {
            Content::Header(header) if header.key.is_empty() => {
                self.cursor.advance()?;
                self.array(header, Scope::at(1))?
            }
            Content::Scalar => {
                self.cursor.advance()?;
                let value = self.value(first.content)?;
                if value.is_primitive() && self.cursor.peek().is_some() {
                    return Err(self.missing_colon(first.content));
                }
                value
            }
            _ => self.object(Scope::at(0), 0)?,
        };
        match self.cursor.peek() {
            Some(line) => Err(self.expected(line.content, "nothing after the root value")),
            None => Ok(root),
        }
    }

    fn object(&mut self, scope: Scope, at: usize) -> Result<Node, Error> {
        let object = self.builder.open(at)?;
        self.remaining_fields(object, scope)
    }

    fn remaining_fields(&mut self, object: Open, scope: Scope) -> Result<Node, Error> {
        while let Some(line) = self.peek_in(scope)? {
            let content = self.classify(line.content)?;
            self.consume(line)?;
            self.field(line.content, content, Scope::at(line.depth + 1))?;
        }
        self.close_object(object)
    }

    /// Adds the field that `line` starts to the open object.
    fn field(&mut self, line: &'a str, content: Content<'a>, inner: Scope) -> Result<(), Error> {
        let at = self.builder.offset(line);
        let (key, value) = match content {
            Content::Scalar => return Err(self.missing_colon(line)),
            Content::Header(Header { key: "", .. }) => {
                return Err(self.expected(line, "a key before `[`"));
            }
            Content::Header(header) => (header.key, self.array(header, inner)?),
            Content::Field { key, value: "" } => (key, self.object(self.entered(inner), at)?),
            Content::Field { key, value } => (key, self.value(value)?),
        };
        let key = token::key(key, &self.rules, &mut self.builder)?;
        self.builder.push_field(key, value, at);
        Ok(())
    }

    /// The value of a token that stands alone: a primitive, or `[]`.
    fn value(&mut self, token: &'a str) -> Result<Node, Error> {
        if token == "[]" && self.rules.empty_brackets {
            let array = self.builder.open(self.builder.offset(token))?;
            return Ok(self.builder.close_array(array));
        }
        token::primitive(token, &self.rules, &mut self.builder)
    }

    /// The value that `header` opens: an array, or an object if it is keyed.
    fn array(&mut self, mut header: Header<'a>, scope: Scope) -> Result<Node, Error> {
        let open = self.builder.open(self.builder.offset(header.length))?;
        let started_outside = self.started_arrays;
        let noun = if !header.columns.is_empty() {
            self.rows(&mut header, self.entered(scope))?;
            "row"
        } else if header.inline.is_empty() {
            self.items(self.entered(scope))?;
            "item"
        } else {
            for cell in token::cells(header.inline, header.delimiter) {
                let value = token::primitive(cell, &self.rules, &mut self.builder)?;
                self.builder.push_item(value, self.builder.offset(cell));
            }
            "value"
        };
        self.started_arrays = started_outside;
        let found = self.builder.count(&open);
        if self.strict && header.length.parse() != Ok(found) {
            let problem = Problem::Count { declared: header.length.to_owned(), noun, found };
            return Err(self.builder.error(header.length, problem));
        }
        if header.is_keyed { self.close_object(open) } else { Ok(self.builder.close_array(open)) }
    }

    fn items(&mut self, scope: Scope) -> Result<(), Error> {
        let started_inside = self.started_arrays + 1;
        while let Some(line) = self.peek_in(scope)? {
            let rest = match line.content.strip_prefix('-') {
                Some(rest) if rest.is_empty() || rest.starts_with(' ') => token::trim(rest),
                _ if scope.is_shared => break,
                _ => return Err(self.expected(line.content, "a list item, which starts with `- `")),
            };
            self.consume(line)?;
            self.started_arrays = started_inside;
            let item = self.item(rest, line)?;
            self.builder.push_item(item, self.builder.offset(line.content));
        }
        Ok(())
    }

    /// The list item on `line`, which has `rest` after its hyphen.
    fn item(&mut self, rest: &'a str, line: Line<'a>) -> Result<Node, Error> {
        let at = self.builder.offset(line.content);
        let inside = Scope::at(line.depth + 1);
        match self.classify(rest)? {
            Content::Scalar if rest.is_empty() => {
                let object = self.builder.open(at)?;
                Ok(self.builder.close_distinct(object))
            }
            Content::Scalar => self.value(rest),
            Content::Header(header) if header.key.is_empty() => {
                if !header.columns.is_empty() && !self.rules.tables_as_items {
                    return Err(self.expected(rest, "a key before a table in a list"));
                }
                self.array(header, inside)
            }
            first => {
                let below_first = match first {
                    Content::Header(_) if self.rules.shallow_first_array => {
                        Scope { is_shared: true, ..inside }
                    }
                    _ => Scope::at(inside.depth + 1),
                };
                let object = self.builder.open(at)?;
                self.field(rest, first, below_first)?;
                self.remaining_fields(object, inside)
            }
        }
    }

    fn rows(&mut self, header: &mut Header<'a>, scope: Scope) -> Result<(), Error> {
        let repeated = header::name_columns(&mut header.columns, &self.rules, &mut self.builder)?;
        if let (Some((token, name)), Duplicates::Refuse) = (repeated, self.duplicates()) {
            let name = self.builder.tree.text(name).to_owned();
            return Err(self.builder.error(token, Problem::RepeatedKey(name)));
        }
        let width = header::width(&header.columns);
        let table = Table { header, width, repeats_names: repeated.is_some() };
        let started_inside = self.started_arrays + 1;
        let mut cells = Vec::new();
        while let Some(line) = self.peek_in(scope)? {
            let (key, row) = match self.split_row(line.content, table.header, scope) {
                Some(parts) => parts,
                None if scope.is_shared => break,
                None if table.header.is_keyed => return Err(self.missing_colon(line.content)),
                None => return Err(self.expected(line.content, "a row, found a field")),
            };
            self.consume(line)?;
            self.started_arrays = started_inside;
            cells.clear();
            cells.extend(token::cells(row, table.header.delimiter));
            self.check_width(line.content, &cells, table.width)?;
            let at = self.builder.offset(line.content);
            let key = token::key(key, &self.rules, &mut self.builder)?;
            let value = self.row(&table, &table.header.columns, &mut cells.as_slice(), at)?;
            self.builder.push_field(key, value, at);
        }
        Ok(())
    }

    /// The key, which is empty outside a keyed table, and the cells of `line`, if it is a row.
    fn split_row(
        &self,
        line: &'a str,
        header: &Header,
        scope: Scope,
    ) -> Option<(&'a str, &'a str)> {
        if header.is_keyed {
            let (key, cells) = token::split_unquoted(line, b':')?;
            return Some((token::trim(key), token::trim(cells)));
        }
        let first = token::find_unquoted(line, |byte| byte == b':' || byte == header.delimiter);
        let is_field = first.is_some_and(|at| line.as_bytes()[at] == b':')
            // `next[2]{a,b}:` has a delimiter before its colon, as a row does.
            || scope.is_shared
                && matches!(header::classify(line, &self.rules), Ok(Content::Header(_)));
        (!is_field).then_some(("", line))
    }

    fn check_width(&self, line: &str, cells: &[&str], width: usize) -> Result<(), Error> {
        if cells.len() == width || cells.len() < width && self.recovers_loosely() {
            return Ok(());
        }
        let place = cells.get(width).copied().unwrap_or(line);
        let (declared, found) = (width.to_string(), cells.len());
        Err(self.builder.error(place, Problem::Count { declared, noun: "cell", found }))
    }

    /// The object that `columns` make of the first of `cells`, which they use up.
    fn row(
        &mut self,
        table: &Table,
        columns: &[Column],
        cells: &mut &[&'a str],
        at: usize,
    ) -> Result<Node, Error> {
        let object = self.builder.open(at)?;
        for column in columns {
            let Some((&cell, rest)) = cells.split_first() else { break };
            let at = self.builder.offset(cell);
            let value = if column.group.is_empty() {
                *cells = rest;
                token::primitive(cell, &self.rules, &mut self.builder)?
            } else {
                self.row(table, &column.group, cells, at)?
            };
            self.builder.push_field(column.name, value, at);
        }
        if table.repeats_names {
            self.close_object(object)
        } else {
            Ok(self.builder.close_distinct(object))
        }
    }

    fn classify(&self, line: &'a str) -> Result<Content<'a>, Error> {
        header::classify(line, &self.rules).or_else(|Malformed(place, problem)| {
            match token::split_unquoted(line, b':') {
                Some((key, value)) if self.recovers_loosely() => {
                    Ok(Content::Field { key: token::trim(key), value: token::trim(value) })
                }
                _ => Err(self.builder.error(place, problem)),
            }
        })
    }

    /// `scope`, which starts at the next line. In non-strict mode that line sets its depth.
    fn entered(&self, scope: Scope) -> Scope {
        match self.cursor.peek() {
            Some(line) if !self.strict => Scope { depth: line.depth.max(scope.floor), ..scope },
            _ => scope,
        }
    }

    /// The next line, unless `scope` ends before it.
    fn peek_in(&self, scope: Scope) -> Result<Option<Line<'a>>, Error> {
        match self.cursor.peek() {
            Some(line) if line.depth == scope.depth => Ok(Some(line)),
            Some(line) if line.depth >= scope.floor + usize::from(scope.is_shared) => {
                let [expected, found] = [scope.depth, line.depth].map(|depth| depth * self.indent);
                Err(self.builder.error(line.content, Problem::Indentation { expected, found }))
            }
            _ => Ok(None),
        }
    }

    /// Moves past `line`, which is the next.
    fn consume(&mut self, line: Line<'a>) -> Result<(), Error> {
        match line.blank_before {
            Some(blank) if self.strict && self.started_arrays > 0 => {
                Err(self.expected(blank, "no blank line inside a list or a table"))
            }
            _ => self.cursor.advance(),
        }
    }

    fn close_object(&mut self, object: Open) -> Result<Node, Error> {
        self.builder.close_object(object, self.duplicates())
    }

    fn duplicates(&self) -> Duplicates {
        if self.strict && self.rules.unique_keys {
            Duplicates::Refuse
        } else {
            Duplicates::KeepLast
        }
    }

    fn recovers_loosely(&self) -> bool {
        !self.strict && self.rules.loose_recovery
    }

    fn missing_colon(&self, line: &str) -> Error {
        self.expected(line, "`key: value`, found no colon outside quotes")
    }

    fn expected(&self, place: &str, what: &'static str) -> Error {
        self.builder.error(place, Problem::Expected(what))
    }
}
