//! The TOON codec beside toon-format.

fn main() {}
