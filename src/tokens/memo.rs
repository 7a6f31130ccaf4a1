//! Remembers the counts of recent pieces. Source code repeats itself, so few are ever merged.

use super::layout::{self, HEAD_BYTES};
use super::merge;
use super::vocabulary::Vocabulary;

const SHORT_SLOTS: usize = 1 << 15;
const LONG_SLOTS: usize = 1 << 12;
const LONG_BYTES: usize = 62;

const LENGTH_SHIFT: u32 = 120;
const COUNT_SHIFT: u32 = 124;

/// Two tables of fixed size, where a piece has one slot and evicts what is there. They hold whole
/// pieces and not hashes of them, so a collision costs time and never a wrong count.
pub(super) struct Memo {
    vocabulary: &'static Vocabulary,
    /// Up to 15 bytes, then four bits of length and four of count.
    short: Vec<u128>,
    /// A length, a count, then the bytes. Allocated when the first such piece comes.
    long: Vec<[u8; 2 + LONG_BYTES]>,
}

impl Memo {
    pub fn new(vocabulary: &'static Vocabulary) -> Self {
        Self { vocabulary, short: vec![0; SHORT_SLOTS], long: Vec::new() }
    }

    /// The number of tokens in the piece `text[..length]`, which is not empty.
    #[inline(always)]
    pub fn count(&mut self, text: &[u8], length: usize) -> usize {
        if length >= HEAD_BYTES {
            return self.count_long(text, length);
        }
        let key = layout::head(text, length) | (length as u128) << LENGTH_SHIFT;
        let slot = &mut self.short[layout::mix(key) as usize % SHORT_SLOTS];
        if *slot % (1 << COUNT_SHIFT) != key {
            *slot = key | (merge::count(self.vocabulary, text, length) as u128) << COUNT_SHIFT;
        }
        (*slot >> COUNT_SHIFT) as usize
    }

    #[inline(never)]
    fn count_long(&mut self, text: &[u8], length: usize) -> usize {
        if length > LONG_BYTES {
            return merge::count(self.vocabulary, text, length);
        }
        self.long.resize(LONG_SLOTS, [0; _]);
        let piece = &text[..length];
        let hash = layout::hash(piece, layout::head(text, length));
        let [kept_length, count, kept @ ..] = &mut self.long[hash as usize % LONG_SLOTS];
        if kept[..usize::from(*kept_length)] != *piece {
            kept[..length].copy_from_slice(piece);
            *kept_length = length as u8;
            *count = merge::count(self.vocabulary, text, length) as u8;
        }
        usize::from(*count)
    }
}
