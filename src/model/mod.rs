//! Descriptions from a model.
