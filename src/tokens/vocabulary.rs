//! Looks tokens up in the static tables.

use super::layout::{self, ABSENT, HEAD_BYTES, OFFSET_BITS};

pub(super) struct Vocabulary {
    tokens: &'static [u8],
    slots: &'static [[u8; 4]],
    pairs: &'static [[u8; 4]],
}

macro_rules! vocabulary {
    ($name:literal) => {
        Vocabulary {
            tokens: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".tokens")),
            slots: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".slots")).as_chunks().0,
            pairs: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".pairs")).as_chunks().0,
        }
    };
}

pub(super) static O200K: Vocabulary = vocabulary!("o200k_base");
pub(super) static CL100K: Vocabulary = vocabulary!("cl100k_base");

impl Vocabulary {
    /// A number that orders as the rank of the token `text[..length]` does, or [`ABSENT`].
    #[inline]
    pub fn rank(&self, text: &[u8], length: usize) -> u32 {
        let (piece, head) = (&text[..length], layout::head(text, length));
        let (mut slot, tag) = layout::home(layout::hash(piece, head), self.slots.len());
        loop {
            let entry = u32::from_le_bytes(self.slots[slot]);
            if entry == ABSENT {
                return ABSENT;
            }
            let offset = entry % (1 << OFFSET_BITS);
            if entry >> OFFSET_BITS == tag && self.holds(offset as usize, piece, head) {
                return offset;
            }
            slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
        }
    }

    /// [`Self::rank`] for two bytes.
    #[inline]
    pub fn pair_rank(&self, first: u8, second: u8) -> u32 {
        u32::from_le_bytes(self.pairs[usize::from(u16::from_be_bytes([first, second]))])
    }

    #[inline]
    fn holds(&self, offset: usize, piece: &[u8], head: u128) -> bool {
        let token = &self.tokens[offset + 1..];
        usize::from(self.tokens[offset]) == piece.len()
            && layout::head(token, piece.len()) == head
            && (piece.len() <= HEAD_BYTES || token.starts_with(piece))
    }
}
