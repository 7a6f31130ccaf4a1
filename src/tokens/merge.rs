//! Byte-pair merging of one piece of any length.
//!
//! A piece starts as one part for each byte. The two neighbours that form the token of lowest rank
//! are joined, the leftmost on a tie, until no neighbours form a token.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::layout::{ABSENT, RANK_BITS, byte_part};
use super::vocabulary::Vocabulary;

/// Two neighbours that form a token: its rank, start and length, packed to order in that way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate(u64);

impl Candidate {
    const START_BITS: u32 = u64::BITS - RANK_BITS - u8::BITS;

    fn new(rank: u32, start: usize, length: usize) -> Option<Reverse<Self>> {
        let packed =
            (u64::from(rank) << Self::START_BITS | start as u64) << u8::BITS | length as u64;
        (rank != ABSENT).then_some(Reverse(Self(packed)))
    }

    fn rank(self) -> u32 {
        (self.0 >> (Self::START_BITS + u8::BITS)) as u32
    }

    fn start(self) -> usize {
        ((self.0 >> u8::BITS) % (1 << Self::START_BITS)) as usize
    }

    fn length(self) -> u8 {
        self.0 as u8
    }
}

/// The number of tokens in `piece`, in O(n log n).
pub(super) fn count(vocabulary: &Vocabulary, piece: &[u8]) -> usize {
    let length = piece.len();
    let mut parts: Vec<_> = piece.iter().copied().map(byte_part).collect();
    // By position: the length of the part that starts there, or 0, and of the part before it.
    let mut lengths = vec![1_u8; length + 1];
    lengths[length] = 0;
    let mut lengths_before = vec![1_u8; length + 1];
    let mut joins: BinaryHeap<_> = (piece.windows(2).enumerate())
        .filter_map(|(start, pair)| {
            Candidate::new(vocabulary.pair_rank(pair[0], pair[1]), start, 2)
        })
        .collect();

    let mut count = length;
    while let Some(Reverse(next)) = joins.pop() {
        let start = next.start();
        let middle = start + usize::from(lengths[start]);
        let end = middle + usize::from(lengths[middle]);
        // A join stays in the heap after one of its parts has gone into another.
        if middle == end || end - start != usize::from(next.length()) {
            continue;
        }
        (lengths[start], lengths[middle], lengths_before[end]) = (next.length(), 0, next.length());
        parts[start] = next.rank();
        count -= 1;
        let join = |left: usize, right: usize| {
            let rank = vocabulary.join_rank(parts[left], parts[right]);
            Candidate::new(rank, left, right + usize::from(lengths[right]) - left)
        };
        if start > 0 {
            joins.extend(join(start - usize::from(lengths_before[start]), start));
        }
        if end < length {
            joins.extend(join(start, end));
        }
    }
    count
}
