//! The resolver of imports, and the graph and relationship maps that are built on it.

pub(crate) mod deps;
pub(crate) mod maps;
pub(crate) mod resolve;
