//! Source packs.
