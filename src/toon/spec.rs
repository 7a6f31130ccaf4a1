//! The versions of the specification, and everything that they disagree on.

use std::fmt;
use std::str::FromStr;

use super::ParseOptionError;

/// A version of the TOON specification.
///
/// A document does not name its version, and some text is valid under two with different meanings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Spec {
    /// 2.0.
    V2_0,
    /// 3.3: adds `key: []` and `\u` escapes, and indents an array that opens a list item deeper.
    V3_3,
    /// 4.4: adds comments, nested field groups and keyed tables, and drops dotted paths.
    #[default]
    V4_4,
}

#[derive(Clone, Copy)]
pub(super) struct Rules {
    /// `[]` is an empty array, not a string.
    pub empty_brackets: bool,
    /// `\u0007` is an escape.
    pub unicode_escapes: bool,
    /// Very large and very small numbers are written with an exponent.
    pub exponents: bool,
    /// The rows or items of an array on a hyphen line stand level with the item's other fields.
    pub shallow_first_array: bool,
    /// `[03]` is a length.
    pub padded_lengths: bool,
    /// Strict mode refuses a repeated key.
    pub unique_keys: bool,
    /// Key folding and path expansion exist.
    pub dotted_paths: bool,
    /// A line that starts with `#` is a comment.
    pub comments: bool,
    /// `{id,user{name}}` is a field list.
    pub field_groups: bool,
    /// `[2:]{a,b}:` opens an object.
    pub keyed_tables: bool,
    /// `- [2]{a,b}:` is a list item.
    pub tables_as_items: bool,
    /// Strings such as `#a` and `+1` are quoted.
    pub quotes_hash_and_plus: bool,
    /// Whitespace is left undefined. So a string with any Unicode space at an end is quoted, and a
    /// line of tabs is blank.
    pub loose_whitespace: bool,
    /// Non-strict mode also takes a short row, and a malformed header as a key.
    pub loose_recovery: bool,
}

impl Rules {
    const V2_0: Self = Self {
        empty_brackets: false,
        unicode_escapes: false,
        exponents: false,
        shallow_first_array: true,
        padded_lengths: true,
        unique_keys: false,
        dotted_paths: true,
        comments: false,
        field_groups: false,
        keyed_tables: false,
        tables_as_items: true,
        quotes_hash_and_plus: false,
        loose_whitespace: true,
        loose_recovery: true,
    };

    const V3_3: Self = Self {
        empty_brackets: true,
        unicode_escapes: true,
        exponents: true,
        shallow_first_array: false,
        padded_lengths: false,
        unique_keys: true,
        ..Self::V2_0
    };

    const V4_4: Self = Self {
        dotted_paths: false,
        comments: true,
        field_groups: true,
        keyed_tables: true,
        tables_as_items: false,
        quotes_hash_and_plus: true,
        loose_whitespace: false,
        loose_recovery: false,
        ..Self::V3_3
    };

    /// For writing text that every version reads alike.
    pub const PORTABLE: Self = Self { quotes_hash_and_plus: true, ..Self::V2_0 };
}

impl Spec {
    /// Every supported version, oldest first.
    pub const ALL: &[Self] = &[Self::V2_0, Self::V3_3, Self::V4_4];

    pub(super) fn rules(self) -> Rules {
        match self {
            Self::V2_0 => Rules::V2_0,
            Self::V3_3 => Rules::V3_3,
            Self::V4_4 => Rules::V4_4,
        }
    }

    fn number(self) -> &'static str {
        match self {
            Self::V2_0 => "2.0",
            Self::V3_3 => "3.3",
            Self::V4_4 => "4.4",
        }
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.number())
    }
}

impl FromStr for Spec {
    type Err = ParseOptionError;

    fn from_str(text: &str) -> Result<Self, ParseOptionError> {
        let named = Self::ALL.iter().copied().find(|spec| spec.number() == text);
        named.ok_or_else(|| ParseOptionError::new("`2.0`, `3.3` or `4.4`", text))
    }
}
