//! The layout of the static tables. `build.rs` compiles this file too, to write them.
//!
//! A vocabulary is three files of little-endian data:
//!
//! - `tokens`: each token behind a length byte, in order of rank, then [`HEAD_BYTES`] of padding.
//!   Merging only compares ranks, so a token's offset here stands in for its rank.
//! - `slots`: an open-addressed table of `u32`, each a tag above an offset, or [`ABSENT`].
//! - `pairs`: the offset of every two-byte token, or [`ABSENT`], as `u32` indexed by those bytes.
//!
//! Character classes are two more: `blocks` numbers the distinct runs of [`BLOCK_LENGTH`] code
//! points, and `classes` holds those runs, the one with ASCII first.

/// The properties of a character that the splitting patterns ask about, as bits.
pub mod class {
    /// `\p{L}`.
    pub const LETTER: u8 = 1;
    /// May be in the upper-case start of a word: `[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]`.
    pub const UPPER: u8 = 2;
    /// May be in the lower-case rest of a word: `[\p{Ll}\p{Lm}\p{Lo}\p{M}]`.
    pub const LOWER: u8 = 4;
    /// `\p{N}`.
    pub const NUMBER: u8 = 8;
    /// `\s`.
    pub const SPACE: u8 = 16;
    /// `[\r\n]`.
    pub const NEWLINE: u8 = 32;
    /// `[^\s\p{L}\p{N}]`.
    pub const SYMBOL: u8 = 64;
}

pub const BLOCK_LENGTH: usize = 256;

/// No token. It compares above every offset.
pub const ABSENT: u32 = u32::MAX;

pub const OFFSET_BITS: u32 = 21;

/// How many bytes are compared as one integer.
pub const HEAD_BYTES: usize = 16;

/// The first `length` bytes of `text`, or the first [`HEAD_BYTES`] of those, as an integer.
///
/// Callers pass the text that follows as well, so that this is nearly always one load and a mask.
#[inline(always)]
pub fn head(text: &[u8], length: usize) -> u128 {
    const MASKS: [u128; HEAD_BYTES + 1] = {
        let mut masks = [0; HEAD_BYTES + 1];
        let mut length = 1;
        while length <= HEAD_BYTES {
            masks[length] = masks[length - 1] << 8 | 0xFF;
            length += 1;
        }
        masks
    };
    let bytes = text.first_chunk().copied().unwrap_or_else(|| padded(text));
    u128::from_le_bytes(bytes) & MASKS[length.min(HEAD_BYTES)]
}

#[cold]
fn padded(text: &[u8]) -> [u8; HEAD_BYTES] {
    let mut bytes = [0; HEAD_BYTES];
    bytes[..text.len()].copy_from_slice(text);
    bytes
}

/// Hashes `piece`, whose [`head`] is `head`.
#[inline(always)]
pub fn hash(piece: &[u8], head: u128) -> u64 {
    let tail = match piece.last_chunk() {
        Some(tail) if piece.len() > HEAD_BYTES => u64::from_le_bytes(*tail),
        _ => 0,
    };
    mix(head ^ u128::from(tail) << 32).wrapping_add(piece.len() as u64)
}

#[inline(always)]
pub fn mix(value: u128) -> u64 {
    let (low, high) = (value as u64, (value >> 64) as u64);
    let product =
        u128::from(low ^ 0x243F_6A88_85A3_08D3) * u128::from(high ^ 0x9E37_79B9_7F4A_7C15);
    product as u64 ^ (product >> 64) as u64
}

/// Where the search for `hash` starts among `slots`, and the tag that its slot has.
#[inline(always)]
pub fn home(hash: u64, slots: usize) -> (usize, u32) {
    let hash = hash.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((((hash >> 32) * slots as u64) >> 32) as usize, hash as u32 >> OFFSET_BITS)
}
