//! tiktoken-rs is the oracle.

use std::fs;

use proptest::prelude::*;
use tiktoken_rs::CoreBPE;

use super::Encoding;
use crate::testing::seeded;

fn oracles() -> [(Encoding, &'static CoreBPE); 2] {
    [
        (Encoding::O200kBase, tiktoken_rs::o200k_base_singleton()),
        (Encoding::Cl100kBase, tiktoken_rs::cl100k_base_singleton()),
    ]
}

#[track_caller]
fn check(text: &str) {
    for (encoding, oracle) in oracles() {
        let expected = oracle.encode_ordinary(text).len();
        assert_eq!(encoding.count(text), expected, "{} of {text:?}", encoding.name());
    }
}

#[test]
fn each_branch_of_the_patterns() {
    let texts = [
        "",
        "<|endoftext|> <|endofprompt|>",
        "parseHTTPResponse XMLHttp ALLCAPS snake_case",
        "it's IT'S we'Re I'd they'LL o'clock 'tis it'ſ don't've'",
        "1234567 ١٢٣٤ ½Ⅷ",
        "a;\n// b\r\n/c */\n\n/",
        "a  \n \n   b \u{A0}\u{3000}c \t1 \n ",
        "中文ABC 中文Abc ǅx ʰA e\u{301} \u{301}A !\u{301}! !!\u{301}a",
        "\0 \0\0 \0\0\0",
    ];
    texts.into_iter().for_each(check);
}

#[test]
fn the_files_of_this_package() {
    let root = env!("CARGO_MANIFEST_DIR");
    let entries = ignore::Walk::new(root).map(Result::unwrap);
    let texts: Vec<_> = entries.filter_map(|entry| fs::read_to_string(entry.path()).ok()).collect();
    assert!(texts.len() > 50, "only {} files in {root}", texts.len());
    texts.iter().for_each(|text| check(text));
}

#[test]
fn every_token_merges_into_one() {
    let vocabularies =
        [(&super::vocabulary::O200K, 199_998), (&super::vocabulary::CL100K, 100_256)];
    for ((_, oracle), (vocabulary, size)) in oracles().into_iter().zip(vocabularies) {
        let tokens = (0..size).map(|rank| oracle.decode_bytes(&[rank]).unwrap());
        for token in tokens {
            assert_eq!(super::merge::count(vocabulary, &token), 1, "{token:?}");
        }
    }
}

#[test]
fn runs_across_every_change_of_method() {
    for unit in [" ", "\n", "a", "ab", "=", "é", "語"] {
        (1..=140).chain([255, 256, 257, 3000]).for_each(|times| check(&unit.repeat(times)));
    }
}

/// The oracle cannot take a run this long, so it counts a 256th of it. That is still a whole
/// number of each run's longest token.
fn check_megabyte_of(unit: &str) {
    let part = unit.repeat(4096 / unit.len());
    let expected = tiktoken_rs::o200k_base_singleton().encode_ordinary(&part).len() * 256;
    assert_eq!(Encoding::O200kBase.count(&part.repeat(256)), expected);
}

#[test]
fn a_megabyte_of_spaces() {
    check_megabyte_of(" ");
}

#[test]
fn a_megabyte_of_letters() {
    check_megabyte_of("a");
}

#[test]
fn a_megabyte_of_digits() {
    check_megabyte_of("123");
}

#[test]
fn a_megabyte_of_punctuation() {
    check_megabyte_of("!");
}

#[test]
fn a_megabyte_of_cjk() {
    check_megabyte_of("語");
}

/// Short stretches of each class, so that most of a text is boundaries between them.
fn fragment() -> impl Strategy<Value = String> {
    prop_oneof![
        "[a-z]{1,10}",
        "[A-Z]{1,3}",
        "'(s|S|t|re|VE|m|lL|d|ſ|l|r|)",
        r"[ \t\r\n]{1,4}",
        r"\s{1,3}",
        "[!-/:-@]{1,3}",
        r"[0-9]{1,4}|\p{N}{1,4}",
        r"\p{Lu}|\p{Lt}|\p{Ll}|\p{Lm}|\p{Lo}|\p{M}",
        "[а-яА-Б]{1,12}|[一-丟ぁ-ん]{1,30}|[क-ौ]{1,8}",
        any::<char>().prop_map(String::from),
    ]
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn random_unicode(fragments in prop::collection::vec(fragment(), 0..24)) {
        check(&fragments.concat());
    }

    /// Compares the pieces themselves, since a wrong end often leaves the count as it was.
    #[test]
    fn a_window_ends_pieces_where_the_pattern_does(
        text in r"([aAsSlZ1 \n/'.]{4}|[ \t\r\n\x0B/;]{3}|[0-9]{5}|[a-z]{3}|[\x00-\x7Féſ\u{301}]){64}"
    ) {
        let mut start = 0;
        while start < text.len() {
            let found = super::window::o200k_ends(&text.as_bytes()[start..]);
            let (mut expected, mut end) = (0, start);
            while expected < found {
                end = super::split::o200k(&text, end);
                expected |= 1 << (end - start);
            }
            prop_assert_eq!(found, expected, "{:?}", &text[start..]);
            start = super::split::o200k(&text, start);
        }
    }
}
