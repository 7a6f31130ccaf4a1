//! What to try next, when the input is refused or looks like a mistake.

use super::{Format, read_data};
use crate::toon::{self, DecodeOptions, Tree};

pub fn way_to_encode(
    text: &str,
    format: Option<Format>,
    error: &toon::Error,
) -> Option<&'static str> {
    let from_error = error.location().map_or("", |at| &text[at.offset..]);
    if read_data(text, format, true).is_ok() {
        Some("`--no-strict` keeps the last value of a repeated key")
    } else if from_error.starts_with("//") || from_error.starts_with("/*") {
        Some("JSON has no comments; remove them first")
    } else if text.trim().is_empty() {
        Some("the input is empty")
    } else {
        let may_be_yaml = format.is_none() && !text.trim_start().starts_with(['{', '[']);
        may_be_yaml.then_some("the input was read as JSON; for YAML, pass `--from yaml`")
    }
}

/// What is odd about `text`, which may well be valid TOON but not mean what its author meant.
pub fn likely_mistake(text: &str) -> Option<&'static str> {
    if text.is_empty() {
        Some("is empty, which in TOON is an empty object")
    } else if !text.contains('\n') && text.trim_end().contains('\r') {
        Some("has CR line ends, which TOON reads as data; save it with LF or CRLF")
    } else {
        let may_be_json = text.starts_with(['{', '[']) && text.contains(':');
        (may_be_json && read_data(text, None, true).is_ok())
            .then_some("is JSON; `lexi toon encode` converts that")
    }
}

/// Names a flag with which `text` does decode.
pub fn way_to_decode(text: &str, options: &DecodeOptions) -> Option<String> {
    let decodes = |options: DecodeOptions| Tree::from_toon(text, &options).is_ok();
    let indentation = |line: &str| line.bytes().take_while(|&byte| byte == b' ').count();
    let indent = text.lines().map(indentation).find(|&spaces| spaces > 0);
    match indent.filter(|&indent| decodes(options.clone().strict(true).indent(indent))) {
        Some(indent) => Some(format!("it is valid with `--indent {indent}`")),
        None => decodes(options.clone().strict(false))
            .then(|| "correct the text, or pass `--no-strict` to take it as it is".to_owned()),
    }
}
