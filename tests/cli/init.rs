//! `lexi init`.
