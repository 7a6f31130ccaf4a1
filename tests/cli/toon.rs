//! `lexi toon`.
