//! The facts cache.
