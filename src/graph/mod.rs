//! Import resolution, and the relationship maps built on it.

pub(crate) mod deps;
pub(crate) mod maps;
pub(crate) mod resolve;
