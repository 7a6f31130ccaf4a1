//! Finds the markers of every format in one pass over a text.
//!
//! An automaton waits at each byte for the state that the last one led to. Here a table rules out
//! nearly every position by its first three bytes, and no look-up waits for another. There are too
//! many markers for aho-corasick's own SIMD filter.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, Anchored, Input, MatchKind, StartKind};

use super::formats::{FORMATS, Format};

const SLOTS: usize = 1 << u16::BITS;

static MARKERS: LazyLock<Markers> = LazyLock::new(Markers::new);

struct Markers {
    /// By [`slot`], whether a marker may start with those bytes.
    may_start: Box<[bool; SLOTS]>,
    automaton: AhoCorasick,
    /// The format of each of the automaton's patterns.
    formats: Vec<&'static Format>,
}

/// Where each marker is in `text`, in order, with its format. Of two that overlap, the earlier
/// counts, and then the longer. One in the last three bytes is missed, as no secret can follow it.
pub(super) fn find(text: &str) -> impl Iterator<Item = (Range<usize>, &'static Format)> {
    let (Markers { may_start, automaton, formats }, mut at) = (&*MARKERS, 0);
    std::iter::from_fn(move || {
        loop {
            let mut windows = text.as_bytes()[at..].array_windows();
            at += windows.position(|&window| may_start[slot(window)])?;
            match automaton.find(Input::new(text).range(at..).anchored(Anchored::Yes)) {
                Some(found) => {
                    at = found.end();
                    return Some((found.range(), formats[found.pattern().as_usize()]));
                }
                None => at += 1,
            }
        }
    })
}

impl Markers {
    fn new() -> Self {
        let rows = FORMATS.iter().flat_map(|row| row.markers.iter().map(move |it| (*it, row)));
        let (markers, formats): (Vec<_>, Vec<_>) = rows.unzip();
        let mut may_start = Box::new([false; SLOTS]);
        for marker in markers.iter().map(|marker| marker.as_bytes()) {
            for third in marker.get(2).map_or(0..=u8::MAX, |&byte| byte..=byte) {
                may_start[slot([marker[0], marker[1], third, 0])] = true;
            }
        }
        let automaton = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .start_kind(StartKind::Anchored)
            .prefilter(false)
            .build(markers)
            .expect("short literals are within every limit");
        Self { may_start, automaton, formats }
    }
}

/// A hash of the first three bytes. Four are one load, and the multiplication shifts the last out.
fn slot(window: [u8; 4]) -> usize {
    (u32::from_le_bytes(window).wrapping_mul(0x9E37_7900) >> u16::BITS) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_marker_is_found_whole_whatever_surrounds_it() {
        for format in FORMATS {
            for marker in format.markers {
                for (before, after) in [("", "0123"), ("é ", "é!!"), ("S\n", "\n\n\n")] {
                    let text = [before, marker, after].concat();
                    let found = Vec::from_iter(find(&text).map(|(at, it)| (&text[at], it.kind)));
                    assert_eq!(found, [(*marker, format.kind)]);
                }
            }
        }
    }
}
