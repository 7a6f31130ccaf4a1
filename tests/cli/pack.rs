//! `lexi pack`.
