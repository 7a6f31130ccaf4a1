//! Looks tokens up in the static tables.

use std::hint::select_unpredictable;

use super::layout::{ABSENT, Join, RANK_BITS};

pub(super) struct Vocabulary {
    pairs: &'static [[u8; 4]],
    buckets: &'static [[u8; 4]],
    joins: &'static [[u8; 8]],
}

/// One look-up of two neighbouring parts.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    join: Join,
    /// Its slot, and then what is there.
    found: u64,
}

macro_rules! table {
    ($name:literal, $extension:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".", $extension)).as_chunks().0
    };
}

macro_rules! vocabulary {
    ($name:literal) => {
        Vocabulary {
            pairs: table!($name, "pairs"),
            buckets: table!($name, "buckets"),
            joins: table!($name, "joins"),
        }
    };
}

pub(super) static O200K: Vocabulary = vocabulary!("o200k_base");
pub(super) static CL100K: Vocabulary = vocabulary!("cl100k_base");

impl Vocabulary {
    /// The rank of the token that merging makes of two parts, or [`ABSENT`].
    pub fn join_rank(&self, left: u32, right: u32) -> u32 {
        let mut probe = [Probe::new(left, right)];
        self.look_up(&mut probe);
        probe[0].rank()
    }

    /// Each step is a tight loop with no branch, so that its cache misses overlap.
    #[inline(always)]
    pub fn look_up(&self, probes: &mut [Probe]) {
        for Probe { join, found } in &mut *probes {
            let bucket = u32::from_le_bytes(self.buckets[join.bucket(self.buckets.len())]);
            let slot = join.slot(bucket, self.joins.len());
            *found = select_unpredictable(bucket & join.bit() != 0, slot as u64, 0);
        }
        for Probe { found, .. } in probes {
            *found = u64::from_le_bytes(self.joins[*found as usize]);
        }
    }

    /// [`Self::join_rank`] for two bytes.
    #[inline]
    pub fn pair_rank(&self, first: u8, second: u8) -> u32 {
        u32::from_le_bytes(self.pairs[usize::from(u16::from_be_bytes([first, second]))])
    }
}

impl Probe {
    #[inline(always)]
    pub fn new(left: u32, right: u32) -> Self {
        Self { join: Join::new(left, right), found: 0 }
    }

    /// As [`Vocabulary::join_rank`], once it has been looked up.
    #[inline(always)]
    pub fn rank(self) -> u32 {
        let rank = self.found as u32 % (1 << RANK_BITS);
        select_unpredictable(self.found >> RANK_BITS == self.join.key, rank, ABSENT)
    }
}
