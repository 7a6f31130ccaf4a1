//! The parser of one programming language, with its references. This needs no disk, so it tries
//! many more inputs than `project` does.
//!
//! The input is a line `--- PATH`, whose extension chooses the language, and then the file's text.

#![no_main]

use lexi::pack::{Block, Packer};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((path, text)) = input.split_once('\n') else { return };
    let Some(dot) = path.rfind('.') else { return };
    let extension = &path[dot..];
    let block = Block::new(text, extension, format!("/file{extension}"), "2025-07-15 08:00:00Z");
    let _ = Packer::new().pack(&[block]);
});
