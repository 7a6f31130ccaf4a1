//! `lexi action`.
