//! What kind of line this is, and the grammar of a header: `key[3|]{a|b{c|d}}:`.

use std::collections::HashSet;

use super::token::{self, find_unquoted, split_unquoted};
use crate::toon::MAX_DEPTH;
use crate::toon::error::{Error, Problem};
use crate::toon::spec::Rules;
use crate::toon::tree::{Builder, Text};

/// What a line holds, other than a row. Every part is a slice of the source.
pub(super) enum Content<'a> {
    Header(Header<'a>),
    Field { key: &'a str, value: &'a str },
    Scalar,
}

pub(super) struct Header<'a> {
    /// Empty if there is none.
    pub key: &'a str,
    /// Digits, of which there may be too many for any integer.
    pub length: &'a str,
    pub delimiter: u8,
    pub is_keyed: bool,
    /// Empty if this is not a table.
    pub columns: Vec<Column<'a>>,
    /// What follows the colon.
    pub inline: &'a str,
}

pub(super) struct Column<'a> {
    token: &'a str,
    pub name: Text,
    /// Empty if the column takes one cell.
    pub group: Vec<Column<'a>>,
}

/// Why a line is no header, and the part of it that shows so. Non-strict mode may drop any number
/// of these, so they leave the line number, which is slow to find, for later.
pub(super) struct Malformed<'a>(pub &'a str, pub Problem);

pub(super) fn classify<'a>(line: &'a str, rules: &Rules) -> Result<Content<'a>, Malformed<'a>> {
    let Some(first) = find_unquoted(line, |byte| matches!(byte, b':' | b'[')) else {
        return Ok(Content::Scalar);
    };
    let (key, rest) = (&line[..first], &line[first + 1..]);
    if line.as_bytes()[first] == b':' {
        Ok(Content::Field { key: token::trim(key), value: token::trim(rest) })
    } else if split_unquoted(rest, b':').is_none() {
        Ok(Content::Scalar)
    } else {
        Grammar { rest, rules }.header(key).map(Content::Header)
    }
}

/// Fills in the names of `columns`, and returns the first that one list has twice.
pub(super) fn name_columns<'a>(
    columns: &mut [Column<'a>],
    rules: &Rules,
    builder: &mut Builder,
) -> Result<Option<(&'a str, Text)>, Error> {
    let mut repeated = None;
    for column in columns.iter_mut() {
        column.name = token::key(column.token, rules, builder)?;
        repeated = repeated.or(name_columns(&mut column.group, rules, builder)?);
    }
    let mut names = HashSet::with_capacity(columns.len());
    let here = columns.iter().find(|column| !names.insert(builder.tree.text(column.name)));
    Ok(repeated.or(here.map(|column| (column.token, column.name))))
}

/// How many cells `columns` take.
pub(super) fn width(columns: &[Column]) -> usize {
    columns.iter().map(|column| width(&column.group).max(1)).sum()
}

struct Grammar<'a, 'r> {
    rest: &'a str,
    rules: &'r Rules,
}

impl<'a> Grammar<'a, '_> {
    /// The header whose `[` has just been passed.
    fn header(mut self, key: &'a str) -> Result<Header<'a>, Malformed<'a>> {
        refuse_gap(key, "no space between the key and `[`")?;
        let length = self.length()?;
        let is_keyed = self.rules.keyed_tables && self.skip(b':');
        let delimiter = [b'\t', b'|'].into_iter().find(|&mark| self.skip(mark)).unwrap_or(b',');
        self.require(b']', "`]` after the length")?;
        let columns = if self.skip(b'{') { self.columns(delimiter, 1)? } else { Vec::new() };
        if is_keyed && columns.is_empty() {
            return Err(self.expected("the fields of this keyed table, as in `{a,b}`"));
        }
        self.require(b':', "`:` to end the header")?;
        let inline = token::trim(self.rest);
        if !columns.is_empty() && !inline.is_empty() {
            return Err(Malformed(inline, Problem::Expected("the rows on lines of their own")));
        }
        Ok(Header { key, length, delimiter, is_keyed, columns, inline })
    }

    fn length(&mut self) -> Result<&'a str, Malformed<'a>> {
        match self.rest.bytes().take_while(u8::is_ascii_digit).count() {
            0 => Err(self.expected("a length, as in `[3]`")),
            2.. if self.rest.starts_with('0') && !self.rules.padded_lengths => {
                Err(self.expected("a length without leading zeros"))
            }
            digits => Ok(self.take(digits)),
        }
    }

    /// The field list whose `{` has just been passed.
    fn columns(&mut self, delimiter: u8, depth: usize) -> Result<Vec<Column<'a>>, Malformed<'a>> {
        if depth > MAX_DEPTH {
            return Err(Malformed(self.rest, Problem::TooDeep));
        }
        let mut columns = Vec::new();
        loop {
            let end = find_unquoted(self.rest, |byte| b",|\t{}".contains(&byte));
            let padded = self.take(end.unwrap_or(self.rest.len()));
            let mut column =
                Column { token: token::trim(padded), name: Text::default(), group: Vec::new() };
            if column.token.is_empty() {
                return Err(self.expected("a field name"));
            }
            if self.rules.field_groups && self.skip(b'{') {
                refuse_gap(padded, "no space between the field name and `{`")?;
                column.group = self.columns(delimiter, depth + 1)?;
                self.rest = self.rest.trim_start_matches(' ');
            }
            columns.push(column);
            if self.skip(b'}') {
                return Ok(columns);
            }
            self.require(
                delimiter,
                match delimiter {
                    b',' => "`,` or `}` after the field name",
                    b'|' => "`|`, as the brackets declare, or `}` after the field name",
                    _ => "a tab, as the brackets declare, or `}` after the field name",
                },
            )?;
        }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn skip(&mut self, ascii: u8) -> bool {
        self.rest.strip_prefix(char::from(ascii)).map(|rest| self.rest = rest).is_some()
    }

    fn require(&mut self, ascii: u8, what: &'static str) -> Result<(), Malformed<'a>> {
        if self.skip(ascii) { Ok(()) } else { Err(self.expected(what)) }
    }

    fn expected(&self, what: &'static str) -> Malformed<'a> {
        Malformed(self.rest, Problem::Expected(what))
    }
}

fn refuse_gap<'a>(name: &'a str, what: &'static str) -> Result<(), Malformed<'a>> {
    match &name[name.trim_end_matches([' ', '\t']).len()..] {
        "" => Ok(()),
        gap => Err(Malformed(gap, Problem::Expected(what))),
    }
}
