//! The TOON decoder under every version and mode. What it accepts must survive a round trip.

#![no_main]

use lexi::toon::{self, DecodeOptions, EncodeOptions, Spec};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for &spec in Spec::ALL {
        for (strict, expand_paths) in [(true, false), (false, false), (true, true), (false, true)] {
            let plain = DecodeOptions::default().spec(spec);
            match toon::decode(text, &plain.clone().strict(strict).expand_paths(expand_paths)) {
                Ok(value) => {
                    let written = toon::encode(&value, &EncodeOptions::default().spec(spec));
                    assert_eq!(toon::decode(&written.unwrap(), &plain).unwrap(), value);
                }
                Err(error) => {
                    assert!(error.location().is_none_or(|at| text.is_char_boundary(at.offset)));
                }
            }
        }
    }
});
