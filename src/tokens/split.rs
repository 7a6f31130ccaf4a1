//! Splits text into the pieces that are merged separately, as tiktoken's patterns do.
//!
//! Each function takes the position where a piece or a part of one starts, and returns its end.

use super::layout::BLOCK_LENGTH;
use super::layout::class::{LETTER, LOWER, NEWLINE, NUMBER, SPACE, SYMBOL, UPPER};

static BLOCKS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/unicode.blocks"));
static CLASSES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/unicode.classes"));

/// The first of these to match, where `CONTRACTION` is `(?i:'s|'t|'re|'ve|'m|'ll|'d)`:
///
/// ```text
/// [^\r\n\p{L}\p{N}]? UPPER* LOWER+ CONTRACTION?
/// [^\r\n\p{L}\p{N}]? UPPER+ LOWER* CONTRACTION?
/// \p{N}{1,3}
/// [ ]? SYMBOL+ [\r\n/]*
/// \s*[\r\n]+
/// \s+(?!\S)
/// \s+
/// ```
#[inline(always)]
pub(super) fn o200k(text: &str, start: usize) -> usize {
    let (first, second_start) = class_at(text, start);
    // A combining mark could also be the optional first character, with the same outcome.
    if first & (UPPER | LOWER) != 0 {
        return cased_word(text, start);
    }
    if first & NUMBER != 0 {
        return number(text, second_start);
    }
    let (second, _) = class_at(text, second_start);
    if second & (UPPER | LOWER) != 0 && first & NEWLINE == 0 {
        cased_word(text, second_start)
    } else if first & SYMBOL != 0 || (second & SYMBOL != 0 && text.as_bytes()[start] == b' ') {
        skip_bytes(text, skip(text, second_start, SYMBOL), |byte| {
            matches!(byte, b'\r' | b'\n' | b'/')
        })
    } else {
        Whitespace::at(text, start).piece_end(text)
    }
}

/// The first of these to match:
///
/// ```text
/// CONTRACTION
/// [^\r\n\p{L}\p{N}]? \p{L}+
/// \p{N}{1,3}
/// [ ]? SYMBOL+ [\r\n]*
/// \s+$
/// \s*[\r\n]
/// \s+(?!\S)
/// \s
/// ```
#[inline(always)]
pub(super) fn cl100k(text: &str, start: usize) -> usize {
    let (first, second_start) = class_at(text, start);
    if first & NUMBER != 0 {
        return number(text, second_start);
    }
    let (second, _) = class_at(text, second_start);
    if let Some(end) = contraction(text, start) {
        end
    } else if first & LETTER != 0 || (second & LETTER != 0 && first & NEWLINE == 0) {
        skip(text, skip_ascii(text, second_start, b'a', b'z'), LETTER)
    } else if first & SYMBOL != 0 || (second & SYMBOL != 0 && text.as_bytes()[start] == b' ') {
        skip_bytes(text, skip(text, second_start, SYMBOL), |byte| matches!(byte, b'\r' | b'\n'))
    } else {
        let whitespace = Whitespace::at(text, start);
        if whitespace.end == text.len() { text.len() } else { whitespace.piece_end(text) }
    }
}

#[inline(always)]
fn cased_word(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    // Stepping over one capital without a branch serves both `word` and `Word`.
    let upper_end = start + usize::from(bytes[start].is_ascii_uppercase());
    let upper_end = skip_bytes(text, upper_end, |byte| byte.is_ascii_uppercase());
    let end = skip_ascii(text, upper_end, b'a', b'z');
    let is_ascii = bytes.get(end).is_none_or(u8::is_ascii);
    let end = if is_ascii { end } else { unicode_cased_word(text, start) };
    contraction(text, end).unwrap_or(end)
}

#[inline(never)]
fn unicode_cased_word(text: &str, mut at: usize) -> usize {
    // Caseless letters and marks are in both classes. When no lower-case letter follows, `UPPER*`
    // gives characters back until `LOWER+` can match the last of those.
    let mut caseless_end = None;
    loop {
        let (class, next) = class_at(text, at);
        match (class & UPPER != 0, class & LOWER != 0) {
            (true, true) => caseless_end = Some(next),
            (true, false) => {}
            (false, true) => return skip(text, next, LOWER),
            (false, false) => return caseless_end.unwrap_or(at),
        }
        at = next;
    }
}

#[inline(always)]
fn contraction(text: &str, start: usize) -> Option<usize> {
    let length = match text.as_bytes()[start..].strip_prefix(b"'")? {
        [b's' | b'S' | b't' | b'T' | b'm' | b'M' | b'd' | b'D', ..] => 2,
        [b'r' | b'R' | b'v' | b'V', b'e' | b'E', ..] | [b'l' | b'L', b'l' | b'L', ..] => 3,
        // The long s, `ſ`, folds to `s`.
        [0xC5, 0xBF, ..] => 3,
        _ => return None,
    };
    Some(start + length)
}

/// Takes up to two more digits, after a first that ends at `end`.
#[inline(always)]
fn number(text: &str, mut end: usize) -> usize {
    for _ in 0..2 {
        match class_at(text, end) {
            (class, next) if class & NUMBER != 0 => end = next,
            _ => break,
        }
    }
    end
}

/// A whole run of whitespace.
struct Whitespace {
    start: usize,
    /// Where its last line break ends, or `start` if it has none.
    line_start: usize,
    end: usize,
}

impl Whitespace {
    #[inline(always)]
    fn at(text: &str, start: usize) -> Self {
        let mut run = Self { start, line_start: start, end: start };
        loop {
            run.end = skip_ascii(text, run.end, b' ', b' ');
            let (class, next) = class_at(text, run.end);
            if class & SPACE == 0 {
                return run;
            }
            if class & NEWLINE != 0 {
                run.line_start = next;
            }
            run.end = next;
        }
    }

    #[inline(always)]
    fn piece_end(&self, text: &str) -> usize {
        if self.line_start > self.start {
            return self.line_start;
        }
        // The last space is left to lead what follows.
        let last = text.floor_char_boundary(self.end - 1);
        if self.end < text.len() && last > self.start { last } else { self.end }
    }
}

/// The classes of the character at `at`, and its end. The end of the text is in no class.
#[inline(always)]
fn class_at(text: &str, at: usize) -> (u8, usize) {
    match text.as_bytes().get(at) {
        Some(&byte) if byte.is_ascii() => (CLASSES[usize::from(byte)], at + 1),
        _ => text[at..].chars().next().map_or((0, at), |character| {
            let code = character as usize;
            let block = usize::from(BLOCKS[code / BLOCK_LENGTH]);
            (CLASSES[block * BLOCK_LENGTH + code % BLOCK_LENGTH], at + character.len_utf8())
        }),
    }
}

#[inline(always)]
fn skip(text: &str, mut at: usize, wanted: u8) -> usize {
    loop {
        match class_at(text, at) {
            (class, next) if class & wanted != 0 => at = next,
            _ => return at,
        }
    }
}

#[inline(always)]
fn skip_bytes(text: &str, mut at: usize, is_wanted: impl Fn(u8) -> bool) -> usize {
    while text.as_bytes().get(at).is_some_and(|&byte| is_wanted(byte)) {
        at += 1;
    }
    at
}

/// Skips `low..=high` eight bytes at a time, which spares a mispredicted branch at each run's end.
#[inline(always)]
fn skip_ascii(text: &str, mut at: usize, low: u8, high: u8) -> usize {
    const ONES: u64 = u64::MAX / 0xFF;
    const TOP_BITS: u64 = ONES * 0x80;
    while let Some(bytes) = text.as_bytes()[at..].first_chunk() {
        let bytes = u64::from_le_bytes(*bytes);
        // Adding to seven bits carries into a byte's top bit, and never into the next byte.
        let reaches = |bound: u8| (bytes & !TOP_BITS) + ONES * u64::from(0x80 - bound);
        let outside = (bytes | !reaches(low) | reaches(high + 1)) & TOP_BITS;
        if outside != 0 {
            return at + outside.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    skip_bytes(text, at, |byte| (low..=high).contains(&byte))
}
