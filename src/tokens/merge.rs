//! Byte-pair merging of one piece.
//!
//! A piece starts as one part for each byte. The two neighbours that form the token of lowest rank
//! are joined, the leftmost on a tie, until no neighbours form a token.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::layout::ABSENT;
use super::vocabulary::Vocabulary;

/// The number of tokens in the piece `text[..length]`.
#[inline(never)]
pub(super) fn count(vocabulary: &Vocabulary, text: &[u8], length: usize) -> usize {
    match length {
        ..=1 => length,
        _ if vocabulary.rank(text, length) != ABSENT => 1,
        2..=16 => by_scanning::<16>(vocabulary, text, length),
        17..=64 => by_scanning::<64>(vocabulary, text, length),
        _ => by_heap(vocabulary, text, length),
    }
}

/// Quadratic, but with no allocation and few branches, for a piece of at most `N <= 64` bytes.
fn by_scanning<const N: usize>(vocabulary: &Vocabulary, text: &[u8], length: usize) -> usize {
    // With the position below the rank, the least candidate is the next join.
    let candidate = |rank: u32, start: usize| rank << 6 | start as u32;
    let mut candidates = [ABSENT; N];
    for (start, pair) in text[..length].windows(2).enumerate() {
        candidates[start] = candidate(vocabulary.pair_rank(pair[0], pair[1]), start);
    }
    // Bit `i` is set where a part ends with byte `i`.
    let mut ends = u64::MAX >> (64 - length);
    loop {
        let least = candidates.into_iter().fold(ABSENT, u32::min);
        if least >= candidate(ABSENT, 0) {
            return ends.count_ones() as usize;
        }
        let start = least as usize % 64;
        let end_from = |ends: u64, at: usize| at + (ends >> at).trailing_zeros() as usize + 1;
        let middle = end_from(ends, start);
        let end = end_from(ends, middle);
        ends ^= 1 << (middle - 1);

        let join = |start, end| candidate(vocabulary.rank(&text[start..], end - start), start);
        candidates[middle] = ABSENT;
        candidates[start] = if end < length { join(start, end_from(ends, end)) } else { ABSENT };
        if start > 0 {
            let earlier_ends = ends % (1 << (start - 1));
            let previous = (u64::BITS - earlier_ends.leading_zeros()) as usize;
            candidates[previous] = join(previous, end);
        }
    }
}

/// Two neighbours that form a token: its rank, start and length, packed to order in that way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Join(u64);

impl Join {
    const START_BITS: u32 = u64::BITS - super::layout::OFFSET_BITS - u8::BITS;

    fn new(rank: u32, start: usize, length: usize) -> Option<Reverse<Self>> {
        let packed =
            (u64::from(rank) << Self::START_BITS | start as u64) << u8::BITS | length as u64;
        (rank != ABSENT).then_some(Reverse(Self(packed)))
    }

    fn start(self) -> usize {
        ((self.0 >> u8::BITS) % (1 << Self::START_BITS)) as usize
    }

    fn length(self) -> u8 {
        self.0 as u8
    }
}

/// O(n log n), for a piece of any length.
fn by_heap(vocabulary: &Vocabulary, text: &[u8], length: usize) -> usize {
    // By position: the length of the part that starts there, or 0, and of the part before it.
    let mut lengths = vec![1_u8; length + 1];
    lengths[length] = 0;
    let mut lengths_before = vec![1_u8; length + 1];
    let mut joins: BinaryHeap<_> = (text[..length].windows(2).enumerate())
        .filter_map(|(start, pair)| Join::new(vocabulary.pair_rank(pair[0], pair[1]), start, 2))
        .collect();

    let join =
        |start, end| Join::new(vocabulary.rank(&text[start..], end - start), start, end - start);
    let mut parts = length;
    while let Some(Reverse(next)) = joins.pop() {
        let start = next.start();
        let middle = start + usize::from(lengths[start]);
        let end = middle + usize::from(lengths[middle]);
        // A join stays in the heap after one of its parts has gone into another.
        if middle == end || end - start != usize::from(next.length()) {
            continue;
        }
        (lengths[start], lengths[middle], lengths_before[end]) = (next.length(), 0, next.length());
        parts -= 1;
        if start > 0 {
            joins.extend(join(start - usize::from(lengths_before[start]), end));
        }
        if end < length {
            joins.extend(join(start, end + usize::from(lengths[end])));
        }
    }
    parts
}
