//! Past commits, as data for ranking.
