//! Rows of data, by their columns; and message catalogs, by their language.

use super::{Document, is_identifier, json, unquoted};
use crate::lang::{Detail, Outline, doc};

const HEADER_BYTES: usize = 4096;

pub(in crate::lang) fn csv(text: &str, _: Detail) -> Outline {
    let header = doc::head(text, HEADER_BYTES).lines().next().unwrap_or_default();
    let cells = || header.split([',', '\t', ';']).map(unquoted).filter(|cell| !cell.is_empty());
    // Where the first row is data, its cells are values.
    let is_header = cells().all(|cell| cell.split(' ').next().is_some_and(is_identifier));
    Document::of_kind("Table").listing("column", cells().filter(|_| is_header)).outline(None)
}

pub(in crate::lang) fn json_lines(text: &str, _: Detail) -> Outline {
    let first = json::Value::root(doc::head(text, HEADER_BYTES));
    Document::of_kind("JSON Lines records").listing("field", first.keys()).outline(None)
}

pub(in crate::lang) fn gettext(text: &str, _: Detail) -> Outline {
    let header = doc::head(text, HEADER_BYTES * 2);
    let language =
        header.split_once("\"Language: ").and_then(|(_, rest)| rest.split(['\\', '"']).next());
    let kind =
        match language.filter(|code| is_identifier(&code.replace('@', "")) && code.len() < 20) {
            Some(code) => format!("Gettext messages translated into `{code}`"),
            None => "Gettext messages to translate".to_owned(),
        };
    Document::of_kind(&kind).outline(None)
}
