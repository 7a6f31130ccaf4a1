//! Exact token counts.

use serde::{Deserialize, Serialize};

/// A vocabulary to count with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Encoding {
    /// `o200k_base`.
    #[default]
    O200kBase,
    /// `cl100k_base`.
    Cl100kBase,
}

impl Encoding {
    /// The number of tokens in `text`.
    pub fn count(self, text: &str) -> usize {
        match self {
            Self::O200kBase => tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len(),
            Self::Cl100kBase => tiktoken_rs::cl100k_base_singleton().encode_ordinary(text).len(),
        }
    }

    /// The name that tiktoken gives it.
    pub fn name(self) -> &'static str {
        match self {
            Self::O200kBase => "o200k_base",
            Self::Cl100kBase => "cl100k_base",
        }
    }
}
