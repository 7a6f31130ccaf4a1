//! Bytes to text, or the verdict that they are binary; and text made fit to show.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// How much of a file decides whether it is binary. Git looks as far.
const SNIFFED_BYTES: usize = 8000;

/// How much text, from the first byte that is not UTF-8, decides a legacy encoding.
const DETECTED_BYTES: usize = 16 * 1024;

/// The text of a file, without a BOM and with LF line ends, or `None` if the file is binary.
pub(crate) fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let text = match Encoding::for_bom(bytes) {
        Some((encoding, bom)) => encoding.decode_without_bom_handling(&bytes[bom..]).0,
        None if memchr::memchr(0, first_bytes(bytes, SNIFFED_BYTES)).is_some() => return None,
        None => match encoding_rs::UTF_8.decode_without_bom_handling_and_without_replacement(bytes)
        {
            Some(text) => text,
            None => decode_legacy(bytes, Encoding::utf8_valid_up_to(bytes))?,
        },
    };
    // A byte order mark in front of binary data, or UTF-32.
    if memchr::memchr(0, first_bytes(text.as_bytes(), SNIFFED_BYTES)).is_some() {
        return None;
    }
    Some(match memchr::memchr(b'\r', text.as_bytes()) {
        Some(_) => text.replace("\r\n", "\n").into(),
        None => text,
    })
}

/// `text` with control characters spelled out, so that it is safe on one line of a terminal.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let mut printable = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            printable.extend(character.escape_default());
        } else {
            printable.push(character);
        }
    }
    printable.into()
}

/// At most the first `bytes` of `text`.
pub(crate) fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// Whether git has left a merge conflict in `text`.
pub(crate) fn has_conflict(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("<<<<<<< "))
}

/// `noun`, in the plural unless `count` is one.
pub(crate) fn inflected(noun: &str, count: usize) -> String {
    match noun.strip_suffix('y') {
        _ if count == 1 => noun.to_owned(),
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["s", "x", "ch", "sh"].iter().any(|end| noun.ends_with(end)) => format!("{noun}es"),
        _ => format!("{noun}s"),
    }
}

fn decode_legacy(bytes: &[u8], first_invalid: usize) -> Option<Cow<'_, str>> {
    let sniffed = first_bytes(bytes, SNIFFED_BYTES);
    let is_unprintable = |byte: &&u8| **byte < 0x20 && !b"\t\n\r\x0C\x1B".contains(byte);
    if sniffed.iter().filter(is_unprintable).count() * 50 > sniffed.len() {
        return None;
    }
    // Line ends are left out so that they cannot sway the guess.
    let line_start = memchr::memrchr(b'\n', &bytes[..first_invalid]).map_or(0, |at| at + 1);
    let sample = bytes[line_start..].iter().filter(|&&byte| byte != b'\r').take(DETECTED_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample.copied().collect::<Vec<u8>>(), false);
    Some(detector.guess(None, Utf8Detection::Deny).decode_without_bom_handling(bytes).0)
}

fn first_bytes(bytes: &[u8], length: usize) -> &[u8] {
    &bytes[..bytes.len().min(length)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_the_same_however_it_was_saved() {
        let saved: [&[u8]; 5] = [
            "un café\n".as_bytes(),
            "\u{FEFF}un café\r\n".as_bytes(),
            b"\xFF\xFEu\0n\0 \0c\0a\0f\0\xE9\0\r\0\n\0",
            b"\xFE\xFF\0u\0n\0 \0c\0a\0f\0\xE9\0\n",
            b"un caf\xE9\n",
        ];
        for bytes in saved {
            assert_eq!(decode(bytes).as_deref(), Some("un café\n"), "{bytes:?}");
        }
    }

    #[test]
    fn shift_jis_is_text() {
        let source = "// これは日本語のコメントです。\n";
        assert_eq!(decode(&encoding_rs::SHIFT_JIS.encode(source).0).as_deref(), Some(source));
    }

    #[test]
    fn binary_is_told_from_text() {
        assert_eq!(decode(b"\x89PNG\r\n\x1A\n\0\0"), None);
        assert_eq!(decode(b"\xFF\xD8\x01\x02\x03\x04\xE0"), None);
        assert_eq!(decode(b"").as_deref(), Some(""));
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(printable("a\n\u{1B}[2Jé"), r"a\n\u{1b}[2Jé");
    }

    #[test]
    fn a_head_ends_between_characters() {
        assert_eq!([0, 2, 3, 9].map(|bytes| head("aéb", bytes)), ["", "a", "aé", "aéb"]);
    }

    #[test]
    fn nouns_agree_with_their_count() {
        let nouns = ["path", "graph", "sandwich", "index", "class", "entity", "key"];
        let plurals = ["paths", "graphs", "sandwiches", "indexes", "classes", "entities", "keys"];
        assert_eq!(nouns.map(|noun| inflected(noun, 0)), plurals);
        assert_eq!(nouns.map(|noun| inflected(noun, 1)), nouns);
    }
}
