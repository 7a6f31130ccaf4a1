//! `lexi graph`.
