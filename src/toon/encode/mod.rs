//! A tree to TOON text: which form each value takes, and how its lines are indented.

mod columns;
mod fold;
pub(super) mod quote;

use self::columns::Columns;
use self::fold::Folding;
use super::error::Error;
use super::spec::Rules;
use super::tree::{Entry, Node, Tree};
use super::{Delimiter, EncodeOptions, number};

impl Tree<'_> {
    pub(crate) fn to_toon(&self, options: &EncodeOptions) -> Result<String, Error> {
        Ok(write(self, options, options.rules()?))
    }
}

pub(super) fn write(tree: &Tree, options: &EncodeOptions, rules: Rules) -> String {
    let mut writer = Writer { tree, options, rules, output: String::new() };
    writer.root();
    writer.output
}

struct Writer<'t> {
    tree: &'t Tree<'t>,
    options: &'t EncodeOptions,
    rules: Rules,
    output: String,
}

/// Where the first field of an object goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    OwnLine,
    AfterHyphen,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rows {
    Plain,
    Keyed,
}

impl<'t> Writer<'t> {
    fn root(&mut self) {
        let tree = self.tree;
        match tree.root {
            Node::Array(items) => match tree.children(items) {
                [] if self.rules.empty_brackets => self.output.push_str("[]"),
                items => self.array(items, 1),
            },
            Node::Object(fields) => {
                if !self.try_table(tree.children(fields), Rows::Keyed, 1) {
                    self.fields(tree.children(fields), 0, Start::OwnLine);
                }
            }
            // Unquoted, it would be taken for a byte order mark.
            Node::String(text) if tree.text(text).starts_with('\u{FEFF}') => {
                quote::write_quoted(tree.text(text), &self.rules, &mut self.output);
            }
            primitive => self.primitive(primitive),
        }
    }

    fn fields(&mut self, fields: &'t [Entry], depth: usize, mut start: Start) {
        let folding = Folding::among(self.tree, fields, self.options);
        for field in fields {
            if start == Start::OwnLine {
                self.new_line(depth);
            }
            match folding.as_ref().and_then(|folding| folding.chain(field)) {
                Some(chain) => {
                    self.output.push_str(&chain.folded_key);
                    for (level, key) in chain.nested_keys.iter().enumerate() {
                        self.output.push(':');
                        self.new_line(depth + level + 1);
                        self.key(key);
                        start = Start::OwnLine;
                    }
                    self.field_value(chain.value, depth + chain.nested_keys.len(), start);
                }
                None => {
                    self.key(self.tree.text(field.key));
                    self.field_value(field.value, depth, start);
                }
            }
            start = Start::OwnLine;
        }
    }

    /// All that follows the key of a field at `depth`.
    fn field_value(&mut self, value: Node, depth: usize, start: Start) {
        match value {
            Node::Array(items) => match self.tree.children(items) {
                [] if self.rules.empty_brackets => self.output.push_str(": []"),
                items if start == Start::AfterHyphen && self.rules.shallow_first_array => {
                    self.array(items, depth);
                }
                items => self.array(items, depth + 1),
            },
            Node::Object(fields) => {
                let fields = self.tree.children(fields);
                if !self.try_table(fields, Rows::Keyed, depth + 1) {
                    self.output.push(':');
                    self.fields(fields, depth + 1, Start::OwnLine);
                }
            }
            primitive => {
                self.output.push_str(": ");
                self.primitive(primitive);
            }
        }
    }

    /// An array from its `[` on, with any rows or items at `depth`.
    fn array(&mut self, items: &'t [Entry], depth: usize) {
        if !self.try_table(items, Rows::Plain, depth) {
            self.inline_or_list(items, depth);
        }
    }

    fn inline_or_list(&mut self, items: &'t [Entry], depth: usize) {
        self.length(items.len(), Rows::Plain);
        self.output.push(':');
        if !items.iter().all(|item| item.value.is_primitive()) {
            items.iter().for_each(|item| self.list_item(item.value, depth));
        } else if !items.is_empty() {
            self.output.push(' ');
            self.cells(items.iter().map(|item| item.value));
        }
    }

    fn list_item(&mut self, item: Node, depth: usize) {
        self.new_line(depth);
        if matches!(self.tree.fields(item), Some([])) {
            return self.output.push('-');
        }
        self.output.push_str("- ");
        match item {
            Node::Array(items) => self.inline_or_list(self.tree.children(items), depth + 1),
            Node::Object(fields) => {
                self.fields(self.tree.children(fields), depth + 1, Start::AfterHyphen);
            }
            primitive => self.primitive(primitive),
        }
    }

    /// Writes `rows` as a table if they make one, and otherwise nothing.
    fn try_table(&mut self, rows: &'t [Entry], kind: Rows, depth: usize) -> bool {
        if kind == Rows::Keyed && (!self.rules.keyed_tables || rows.len() < 2) {
            return false;
        }
        let Some(columns) = Columns::proposed_by(self.tree, rows, &self.rules) else {
            return false;
        };
        // Few rows fail this late, so writing at once beats checking them all first.
        let length_before = self.output.len();
        self.length(rows.len(), kind);
        self.field_list(&columns);
        self.output.push(':');
        let mut cells = vec![Node::Null; columns.width()];
        for row in rows {
            if !columns.arrange(self.tree, row.value, &mut cells) {
                self.output.truncate(length_before);
                return false;
            }
            self.new_line(depth);
            if kind == Rows::Keyed {
                self.key(self.tree.text(row.key));
                self.output.push_str(": ");
            }
            self.cells(cells.iter().copied());
        }
        true
    }

    fn length(&mut self, length: usize, kind: Rows) {
        self.output.push('[');
        self.output.push_str(itoa::Buffer::new().format(length));
        if kind == Rows::Keyed {
            self.output.push(':');
        }
        if self.options.delimiter != Delimiter::Comma {
            self.delimiter();
        }
        self.output.push(']');
    }

    fn field_list(&mut self, columns: &Columns) {
        self.output.push('{');
        for (index, column) in columns.iter().enumerate() {
            if index > 0 {
                self.delimiter();
            }
            self.key(column.name);
            if let Some(group) = &column.group {
                self.field_list(group);
            }
        }
        self.output.push('}');
    }

    fn cells(&mut self, cells: impl Iterator<Item = Node>) {
        for (index, cell) in cells.enumerate() {
            if index > 0 {
                self.delimiter();
            }
            self.primitive(cell);
        }
    }

    fn primitive(&mut self, primitive: Node) {
        let Self { tree, options, rules, output } = self;
        match primitive {
            Node::Null => output.push_str("null"),
            Node::Bool(value) => output.push_str(if value { "true" } else { "false" }),
            Node::Unsigned(value) => output.push_str(itoa::Buffer::new().format(value)),
            Node::Negative(value) => output.push_str(itoa::Buffer::new().format(value)),
            Node::Float(value) if rules.exponents => number::write_compact(value, output),
            Node::Float(value) => number::write_plain(value, output),
            Node::Wide(text) => output.push_str(tree.text(text)),
            Node::String(text) => match tree.text(text) {
                text if quote::is_bare_value(text, options.delimiter, rules) => {
                    output.push_str(text)
                }
                text => quote::write_quoted(text, rules, output),
            },
            Node::Array(_) | Node::Object(_) => unreachable!("containers have forms of their own"),
        }
    }

    fn key(&mut self, key: &str) {
        if quote::is_bare_key(key) {
            self.output.push_str(key);
        } else {
            quote::write_quoted(key, &self.rules, &mut self.output);
        }
    }

    fn delimiter(&mut self) {
        self.output.push(self.options.delimiter.byte().into());
    }

    fn new_line(&mut self, depth: usize) {
        if !self.output.is_empty() {
            self.output.push('\n');
        }
        self.output.extend(std::iter::repeat_n(' ', depth * self.options.indent));
    }
}
