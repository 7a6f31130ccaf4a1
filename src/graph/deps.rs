//! Questions about the import graph.
