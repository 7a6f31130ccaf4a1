//! Exact token counts, equal to those of tiktoken's `encode_ordinary`.
//!
//! ```
//! use lexi::tokens::Encoding;
//!
//! assert_eq!(Encoding::O200kBase.count("Hello, world!"), 4);
//! ```
//!
//! Text is split into pieces by the encoding's pattern, and each piece's bytes are merged into
//! tokens. The vocabularies are tables in the binary, so there is nothing to load at first use.

mod batch;
mod counter;
mod layout;
mod memo;
mod merge;
mod split;
#[cfg(test)]
mod tests;
mod vocabulary;
mod window;

use std::cell::Cell;

use serde::{Deserialize, Serialize};

use self::counter::Counter;

thread_local! {
    static O200K_COUNTER: Cell<Option<Counter>> = const { Cell::new(None) };
    static CL100K_COUNTER: Cell<Option<Counter>> = const { Cell::new(None) };
}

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
    /// The number of tokens in `text`. A marker such as `<|endoftext|>` is ordinary text.
    ///
    /// Each thread that counts keeps about 1 MiB of recent results for each encoding it has used.
    pub fn count(self, text: &str) -> usize {
        self.count_and_cut(text, |_| false).0
    }

    /// Like [`Self::count`], with a [`Cut`] at the end of each piece that `is_cut` picks.
    pub(crate) fn count_and_cut(
        self,
        text: &str,
        is_cut: impl FnMut(usize) -> bool,
    ) -> (usize, Vec<Cut>) {
        let (kept, vocabulary) = match self {
            Self::O200kBase => (&O200K_COUNTER, &vocabulary::O200K),
            Self::Cl100kBase => (&CL100K_COUNTER, &vocabulary::CL100K),
        };
        // A thread that is shutting down may have lost its counter, and counts with a new one.
        let found = kept.try_with(Cell::take).ok().flatten();
        let mut counter = found.unwrap_or_else(|| Counter::new(vocabulary));
        let counted = match self {
            Self::O200kBase => counter.count(text, window::o200k_ends, split::o200k, is_cut),
            Self::Cl100kBase => counter.count(text, |_| 0, split::cl100k, is_cut),
        };
        let _ = kept.try_with(|kept| kept.set(Some(counter)));
        counted
    }

    /// The name that tiktoken gives it.
    pub fn name(self) -> &'static str {
        match self {
            Self::O200kBase => "o200k_base",
            Self::Cl100kBase => "cl100k_base",
        }
    }
}

/// A place between two pieces of a text.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cut {
    pub offset: usize,
    pub tokens_before: usize,
}
