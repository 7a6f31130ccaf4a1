//! The pieces of one line: where they end, and what keys and primitives they spell.

use crate::toon::error::{Error, Problem};
use crate::toon::number;
use crate::toon::spec::Rules;
use crate::toon::tree::{Builder, Node, Text};

/// The index of the first byte outside quotes that `is_wanted`.
pub(super) fn find_unquoted(text: &str, is_wanted: impl Fn(u8) -> bool) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut index = 0;
    while let Some(&byte) = bytes.get(index) {
        if is_wanted(byte) {
            return Some(index);
        }
        if byte == b'"' {
            index = closing_quote(bytes, index)?;
        }
        index += 1;
    }
    None
}

/// The text before and after the first `separator` outside quotes.
pub(super) fn split_unquoted(text: &str, separator: u8) -> Option<(&str, &str)> {
    find_unquoted(text, |byte| byte == separator).map(|at| (&text[..at], &text[at + 1..]))
}

/// The trimmed cells of a row or an inline array. Empty text has none.
pub(super) fn cells(text: &str, delimiter: u8) -> impl Iterator<Item = &str> {
    let mut rest = Some(text).filter(|text| !text.is_empty());
    std::iter::from_fn(move || {
        let text = rest?;
        let split = split_unquoted(text, delimiter);
        rest = split.map(|(_, after)| after);
        Some(trim(split.map_or(text, |(cell, _)| cell)))
    })
}

/// Only U+0020 pads a token.
pub(super) fn trim(text: &str) -> &str {
    trim_end(&text[text.bytes().take_while(|&byte| byte == b' ').count()..])
}

pub(super) fn trim_end(text: &str) -> &str {
    &text[..text.len() - text.bytes().rev().take_while(|&byte| byte == b' ').count()]
}

/// The value of a trimmed token.
pub(super) fn primitive(token: &str, rules: &Rules, builder: &mut Builder) -> Result<Node, Error> {
    Ok(match token.as_bytes() {
        [b'"', ..] => Node::String(quoted(token, rules, builder)?),
        [b'-' | b'0'..=b'9', ..] => {
            number::parse(token, builder).unwrap_or_else(|| builder.string(token))
        }
        b"true" => Node::Bool(true),
        b"false" => Node::Bool(false),
        b"null" => Node::Null,
        _ => builder.string(token),
    })
}

/// The key that a trimmed token spells.
pub(super) fn key(token: &str, rules: &Rules, builder: &mut Builder) -> Result<Text, Error> {
    if token.starts_with('"') { quoted(token, rules, builder) } else { Ok(builder.text(token)) }
}

fn closing_quote(bytes: &[u8], opening: usize) -> Option<usize> {
    let mut index = opening + 1;
    loop {
        index += memchr::memchr2(b'"', b'\\', bytes.get(index..)?)?;
        if bytes[index] == b'"' {
            return Some(index);
        }
        index += 2;
    }
}

fn quoted(token: &str, rules: &Rules, builder: &mut Builder) -> Result<Text, Error> {
    let Some(closing) = closing_quote(token.as_bytes(), 0) else {
        return Err(builder.error(token, Problem::Expected("a closing quote for this string")));
    };
    let (mut rest, after) = (&token[1..closing], &token[closing + 1..]);
    if !after.is_empty() {
        return Err(builder.error(after, Problem::Expected("nothing after the closing quote")));
    }
    if !rest.contains('\\') {
        return Ok(builder.text(rest));
    }
    let mut unescaped = String::with_capacity(rest.len());
    while let Some(backslash) = rest.find('\\') {
        let (plain, escaped) = rest.split_at(backslash);
        let (character, length) =
            escape(escaped, rules).map_err(|problem| builder.error(escaped, problem))?;
        unescaped.push_str(plain);
        unescaped.push(character);
        rest = &escaped[length..];
    }
    unescaped.push_str(rest);
    Ok(builder.text(&unescaped))
}

/// The character for the escape that starts `text`, and that escape's length.
fn escape(text: &str, rules: &Rules) -> Result<(char, usize), Problem> {
    match text.as_bytes().get(1) {
        Some(b'"') => Ok(('"', 2)),
        Some(b'\\') => Ok(('\\', 2)),
        Some(b'n') => Ok(('\n', 2)),
        Some(b'r') => Ok(('\r', 2)),
        Some(b't') => Ok(('\t', 2)),
        Some(b'u') if rules.unicode_escapes => {
            let add_digit = |code: u32, digit: char| Some(code * 16 + digit.to_digit(16)?);
            let code = text.get(2..6).and_then(|digits| digits.chars().try_fold(0, add_digit));
            let code = code.ok_or(Problem::Expected(r"four hexadecimal digits after `\u`"))?;
            let surrogate = Problem::Expected("the character itself, found an escaped surrogate");
            Ok((char::from_u32(code).ok_or(surrogate)?, 6))
        }
        _ if rules.unicode_escapes => {
            Err(Problem::Expected(r#"one of the escapes `\\`, `\"`, `\n`, `\r`, `\t` and `\u`"#))
        }
        _ => Err(Problem::Expected(r#"one of the escapes `\\`, `\"`, `\n`, `\r` and `\t`"#)),
    }
}
