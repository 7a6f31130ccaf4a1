//! Which strings need quotes, and how to escape them.

use crate::toon::spec::Rules;
use crate::toon::{Delimiter, number};

/// The bytes that force quotes wherever they stand in a value, whatever the delimiter.
const IS_SPECIAL: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] =
            matches!(byte as u8, ..b' ' | b':' | b'"' | b'\\' | b'[' | b']' | b'{' | b'}');
        byte += 1;
    }
    table
};

pub(super) fn is_bare_value(text: &str, delimiter: Delimiter, rules: &Rules) -> bool {
    let bytes = text.as_bytes();
    let starts_badly = match bytes {
        [] | [b' ' | b'-', ..] => true,
        [b'#', ..] => rules.quotes_hash_and_plus,
        [b'+', rest @ ..] => rules.quotes_hash_and_plus && number::is_unsigned_decimal(rest),
        [b'0'..=b'9', ..] => number::is_unsigned_decimal(bytes),
        _ => matches!(text, "true" | "false" | "null"),
    };
    let is_space = |character: char| character.is_whitespace() || character == '\u{FEFF}';
    let is_padded = text.ends_with(' ')
        || rules.loose_whitespace && (text.starts_with(is_space) || text.ends_with(is_space));
    let delimiter = delimiter.byte();
    let is_special = |&byte: &u8| IS_SPECIAL[usize::from(byte)] || byte == delimiter;
    !(starts_badly || is_padded || bytes.iter().any(is_special))
}

pub(super) fn is_bare_key(key: &str) -> bool {
    starts_as_name(key) && key.bytes().all(|byte| is_name_byte(byte) || byte == b'.')
}

/// Whether `key` can be one step of a dotted path.
pub(in crate::toon) fn is_identifier(key: &str) -> bool {
    starts_as_name(key) && key.bytes().all(is_name_byte)
}

fn starts_as_name(key: &str) -> bool {
    matches!(key.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..])
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub(super) fn write_quoted(text: &str, rules: &Rules, output: &mut String) {
    output.push('"');
    let mut written = 0;
    for (index, byte) in text.bytes().enumerate() {
        let escape = match byte {
            b'"' => "\\\"",
            b'\\' => r"\\",
            b'\n' => r"\n",
            b'\r' => r"\r",
            b'\t' => r"\t",
            ..b' ' if rules.unicode_escapes => &format!(r"\u{byte:04x}"),
            _ => continue,
        };
        output.push_str(&text[written..index]);
        output.push_str(escape);
        written = index + 1;
    }
    output.push_str(&text[written..]);
    output.push('"');
}
