//! The `.aindex` parser. What it accepts must render to text that reads back the same.

#![no_main]

use lexi::aindex::Index;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(index) = Index::parse(text) {
        let rendered = index.render();
        assert_eq!(Index::parse(&rendered).unwrap().render(), rendered);
    }
});
