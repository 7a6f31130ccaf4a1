//! `lexi sync`.
