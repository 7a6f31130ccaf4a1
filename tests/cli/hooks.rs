//! `lexi hooks`.
