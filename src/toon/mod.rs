//! A codec for [TOON](https://github.com/toon-format/spec), exact for versions 2.0, 3.3 and 4.4.
//!
//! ```
//! use lexi::toon::{self, DecodeOptions, EncodeOptions};
//!
//! let users = serde_json::json!({"users": [{"id": 1, "name": "Ada"}, {"id": 2, "name": "Bo"}]});
//! let text = toon::encode(&users, &EncodeOptions::default())?;
//! assert_eq!(text, "users[2]{id,name}:\n  1,Ada\n  2,Bo");
//! assert_eq!(toon::decode(&text, &DecodeOptions::default())?, users);
//! # Ok::<(), toon::Error>(())
//! ```
//!
//! Rust values map to TOON as `serde_json` maps them to JSON, and keys keep their order.

// Every conversion reads its input into a `Tree` and writes its output from one. All that the
// versions disagree on is in `spec`.
mod de;
mod decode;
mod encode;
mod error;
mod json;
mod number;
mod options;
mod ser;
mod spec;
mod tree;
mod yaml;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::error::{Error, Location};
pub use self::options::{DecodeOptions, Delimiter, EncodeOptions};
pub use self::spec::Spec;
pub(crate) use self::tree::{Duplicates, Tree};

/// How deep arrays and objects may nest, in either direction.
pub const MAX_DEPTH: usize = 256;

/// Wider indentation has no use, and would multiply the size of the output.
const MAX_INDENT: usize = 16;

/// Text that names no [`Delimiter`] or [`Spec`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected}, found `{}`", .found.escape_debug())]
pub struct ParseOptionError {
    expected: &'static str,
    found: String,
}

impl ParseOptionError {
    fn new(expected: &'static str, found: &str) -> Self {
        Self { expected, found: found.to_owned() }
    }
}

/// `value` as TOON, with no line end after the last line.
///
/// # Errors
///
/// If the options are invalid, `value` fails to serialize or nests deeper than [`MAX_DEPTH`], or
/// a map's key is not a string, a number or a boolean.
pub fn encode<T: Serialize + ?Sized>(value: &T, options: &EncodeOptions) -> Result<String, Error> {
    Tree::from_serialize(value)?.to_toon(options)
}

/// The value that `text` holds.
///
/// An integer too wide for a [`Value`] becomes a string of its digits, unless a float prints as
/// exactly those digits.
///
/// # Errors
///
/// If the options are invalid, or `text` is not TOON of the chosen version or nests deeper than
/// [`MAX_DEPTH`].
pub fn decode(text: &str, options: &DecodeOptions) -> Result<Value, Error> {
    Ok(Tree::from_toon(text, options)?.to_value())
}

/// The `T` that `text` holds. Strings without escapes can be borrowed from `text`.
///
/// # Errors
///
/// As [`decode()`], and if the data does not fit `T`.
pub fn decode_as<'a, T: Deserialize<'a>>(
    text: &'a str,
    options: &DecodeOptions,
) -> Result<T, Error> {
    Tree::from_toon(text, options)?.deserialize()
}

/// `value` by the rules of 2.0, with quotes wherever a later version needs them.
///
/// Every version decodes the text strictly to `value`, unless a list item's first field is a table
/// or a list: no indentation of that is valid under both 2.0 and its successors.
///
/// # Panics
///
/// If `value` nests deeper than [`MAX_DEPTH`], so it is for values whose shape the caller fixes.
pub(crate) fn encode_portable(value: &impl serde::Serialize, delimiter: Delimiter) -> String {
    let tree = Tree::from_serialize(value).expect("the value nests no deeper than MAX_DEPTH");
    encode::write(&tree, &EncodeOptions::default().delimiter(delimiter), spec::Rules::PORTABLE)
}

fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{FEFF}').unwrap_or(text)
}

#[cfg(test)]
mod tests;
