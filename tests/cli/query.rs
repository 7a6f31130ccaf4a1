//! `lexi query`.
