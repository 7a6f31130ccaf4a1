//! Remembers the counts of recent pieces. Source code repeats itself, so few are ever merged.

use super::layout::mix;

pub(super) const SHORT_BYTES: usize = 15;
pub(super) const LONG_BYTES: usize = 62;

const SHORT_SLOTS: usize = 1 << 15;
const LONG_SLOTS: usize = 1 << 12;

const LENGTH_SHIFT: u32 = 120;
const COUNT_SHIFT: u32 = 124;

/// Two tables of fixed size, where a piece has one slot and evicts what is there. They hold whole
/// pieces and not hashes of them, so a collision costs time and never a wrong count.
///
/// A piece is given as the text that starts with it, and its length. Most are then one load and a mask.
pub(super) struct Memo {
    /// The bytes, then four bits of length and four of count.
    short: Vec<u128>,
    /// A length, a count, then the bytes. Allocated when the first such piece comes.
    long: Vec<[u8; 2 + LONG_BYTES]>,
}

impl Default for Memo {
    fn default() -> Self {
        Self { short: vec![0; SHORT_SLOTS], long: Vec::new() }
    }
}

impl Memo {
    #[inline(always)]
    pub fn get(&self, text: &[u8], length: usize) -> Option<usize> {
        if length > SHORT_BYTES {
            return self.get_long(&text[..length]);
        }
        let key = short_key(text, length);
        let found = self.short[mix(key) as usize % SHORT_SLOTS];
        (found % (1 << COUNT_SHIFT) == key).then_some((found >> COUNT_SHIFT) as usize)
    }

    /// For a piece of at most [`LONG_BYTES`].
    pub fn put(&mut self, text: &[u8], length: usize, count: usize) {
        if length <= SHORT_BYTES {
            let key = short_key(text, length);
            self.short[mix(key) as usize % SHORT_SLOTS] = key | (count as u128) << COUNT_SHIFT;
        } else {
            self.long.resize(LONG_SLOTS, [0; _]);
            let [kept_length, kept_count, kept @ ..] = &mut self.long[long_slot(&text[..length])];
            (*kept_length, *kept_count) = (length as u8, count as u8);
            kept[..length].copy_from_slice(&text[..length]);
        }
    }

    #[inline(never)]
    fn get_long(&self, piece: &[u8]) -> Option<usize> {
        let [length, count, kept @ ..] = self.long.get(long_slot(piece))?;
        (kept[..usize::from(*length)] == *piece).then_some(usize::from(*count))
    }
}

#[inline(always)]
fn short_key(text: &[u8], length: usize) -> u128 {
    const MASKS: [u128; SHORT_BYTES + 1] = {
        let mut masks = [0; SHORT_BYTES + 1];
        let mut length = 1;
        while length <= SHORT_BYTES {
            masks[length] = masks[length - 1] << 8 | 0xFF;
            length += 1;
        }
        masks
    };
    let bytes = text.first_chunk().copied().unwrap_or_else(|| padded(text));
    u128::from_le_bytes(bytes) & MASKS[length] | (length as u128) << LENGTH_SHIFT
}

#[cold]
fn padded(text: &[u8]) -> [u8; 16] {
    let mut bytes = [0; 16];
    bytes[..text.len()].copy_from_slice(text);
    bytes
}

fn long_slot(piece: &[u8]) -> usize {
    let word = |bytes: Option<&[u8; 16]>| bytes.copied().map_or(0, u128::from_le_bytes);
    let ends = word(piece.first_chunk()) ^ word(piece.last_chunk()).rotate_left(32);
    (mix(ends) as usize).wrapping_add(piece.len()) % LONG_SLOTS
}
