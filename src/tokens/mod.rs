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

mod layout;
mod memo;
mod merge;
mod split;
#[cfg(test)]
mod tests;
mod vocabulary;
mod window;

use std::cell::Cell;
use std::thread::LocalKey;

use serde::{Deserialize, Serialize};

use self::memo::Memo;
use self::vocabulary::Vocabulary;

thread_local! {
    static O200K_MEMO: Cell<Option<Memo>> = const { Cell::new(None) };
    static CL100K_MEMO: Cell<Option<Memo>> = const { Cell::new(None) };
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
    /// Each thread that counts keeps under 1 MiB of recent results for each encoding it has used.
    pub fn count(self, text: &str) -> usize {
        self.count_along(text, |_, _| {})
    }

    /// Like [`Self::count`], and tells `after_piece` each piece's end and the tokens up to there.
    pub(crate) fn count_along(self, text: &str, after_piece: impl FnMut(usize, usize)) -> usize {
        match self {
            Self::O200kBase => count(
                text,
                window::o200k_ends,
                split::o200k,
                &vocabulary::O200K,
                &O200K_MEMO,
                after_piece,
            ),
            Self::Cl100kBase => {
                count(text, |_| 0, split::cl100k, &vocabulary::CL100K, &CL100K_MEMO, after_piece)
            }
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

/// Takes pieces in batches from `quick_ends`, and singly from `piece_end` where that has none.
fn count(
    text: &str,
    quick_ends: impl Fn(&[u8]) -> u64,
    piece_end: impl Fn(&str, usize) -> usize,
    vocabulary: &'static Vocabulary,
    kept: &'static LocalKey<Cell<Option<Memo>>>,
    mut after_piece: impl FnMut(usize, usize),
) -> usize {
    // A thread that is shutting down may have lost its memo, and counts with a new one.
    let mut memo =
        kept.try_with(Cell::take).ok().flatten().unwrap_or_else(|| Memo::new(vocabulary));
    let (mut start, mut tokens) = (0, 0);
    while start < text.len() {
        let rest = &text.as_bytes()[start..];
        let mut ends = quick_ends(rest);
        let mut done = 0;
        if ends == 0 {
            done = piece_end(text, start) - start;
            tokens += memo.count(rest, done);
            after_piece(start + done, tokens);
        }
        while ends != 0 {
            let end = ends.trailing_zeros() as usize;
            tokens += memo.count(&rest[done..], end - done);
            after_piece(start + end, tokens);
            done = end;
            ends &= ends - 1;
        }
        start += done;
    }
    let _ = kept.try_with(|kept| kept.set(Some(memo)));
    tokens
}
