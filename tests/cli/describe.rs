//! `lexi describe`.
