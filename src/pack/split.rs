//! Cuts a text that no sandwich can hold into parts, between entities where it can.

use std::cmp::Reverse;
use std::ops::Range;

/// Ordinary text has about four bytes a token. Looking no further keeps the search linear.
const MAX_BYTES_PER_TOKEN: usize = 16;

/// The most that one sandwich may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Limits {
    pub bytes: usize,
    pub tokens: usize,
}

/// The offset of the line after an entity, so that comments stay with the next one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Seam {
    pub offset: usize,
    pub depth: usize,
}

impl Limits {
    pub const NONE: Self = Self { bytes: usize::MAX, tokens: usize::MAX };

    pub(super) fn allow(self, bytes: usize, tokens: usize) -> bool {
        bytes <= self.bytes && tokens <= self.tokens
    }
}

/// Ranges that cover `text` and each satisfy `fits`; `None` if not even one character does.
pub(super) fn split(
    text: &str,
    sorted_seams: &[Seam],
    limits: Limits,
    fits: impl Fn(Range<usize>) -> bool,
) -> Option<Vec<Range<usize>>> {
    let reach = limits.bytes.min(limits.tokens.saturating_mul(MAX_BYTES_PER_TOKEN));
    let mut parts = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let mut end = furthest(text, start..start.saturating_add(reach), &fits);
        // Less text can have more tokens, so a nicer place has to be checked again.
        if end < text.len() {
            end = nicest_end(text, sorted_seams, start..end)
                .filter(|&at| fits(start..at))
                .unwrap_or(end);
        }
        if end == start {
            return None;
        }
        parts.push(start..end);
        start = end;
    }
    (!parts.is_empty()).then_some(parts)
}

/// An end within `window` up to which the text fits, found by bisection.
fn furthest(text: &str, window: Range<usize>, fits: impl Fn(Range<usize>) -> bool) -> usize {
    let (mut low, mut high) = (window.start, window.end.min(text.len()));
    let mut probe = high;
    while low < high {
        if fits(window.start..text.floor_char_boundary(probe)) {
            low = probe;
        } else {
            high = probe - 1;
        }
        probe = low + (high - low).div_ceil(2);
    }
    text.floor_char_boundary(low)
}

/// After the last of the outermost entities, else at a late blank line, else at the last line end.
fn nicest_end(text: &str, seams: &[Seam], window: Range<usize>) -> Option<usize> {
    let seams = &seams[seams.partition_point(|seam| seam.offset <= window.start)..];
    let seams = seams.iter().take_while(|seam| seam.offset <= window.end);
    if let Some(seam) = seams.min_by_key(|seam| (seam.depth, Reverse(seam.offset))) {
        return Some(seam.offset);
    }
    let text = &text[window.clone()];
    let paragraph = text.rfind("\n\n").filter(|&at| at > text.len() / 2).map(|at| at + 1);
    paragraph.or_else(|| text.rfind('\n')).map(|at| window.start + at + 1)
}
