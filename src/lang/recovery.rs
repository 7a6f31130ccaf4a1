//! Second tries at text that tree-sitter can't parse as it is.
//!
//! Each try blanks some of the text out, so that every offset and line stays where it was.

use std::ops::Range;

use tree_sitter::{Language, Tree};

use super::syntax;

pub(super) struct Parsed {
    pub tree: Tree,
    /// Whether the text as given has an error, whatever the tree has.
    pub has_error: bool,
    pub has_conflict: bool,
}

/// A line that git writes into a file that it could not merge.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ConflictMarker {
    Start,
    OtherSide,
    End,
}

pub(super) fn parse(text: &str, grammar: &Language) -> Option<Parsed> {
    let tree = syntax::parse(text, grammar)?;
    if !tree.root_node().has_error() {
        return Some(Parsed { tree, has_error: false, has_conflict: false });
    }
    let conflicts = conflicts(text);
    if conflicts.markers.is_empty() {
        return Some(Parsed { tree, has_error: true, has_conflict: false });
    }
    // Both sides, where they make sense one after the other; else the first.
    let both = blanked(text, conflicts.markers);
    let tree = syntax::parse(&both, grammar)
        .filter(|tree| !tree.root_node().has_error())
        .or_else(|| syntax::parse(&blanked(&both, conflicts.other_sides), grammar))?;
    Some(Parsed { tree, has_error: true, has_conflict: true })
}

/// `text` with spaces for all but the line breaks in `ranges`, which are in order and apart.
pub(super) fn blanked(text: &str, ranges: impl IntoIterator<Item = Range<usize>>) -> String {
    let mut result = String::with_capacity(text.len());
    for range in ranges {
        let (Some(kept), Some(dropped)) = (text.get(result.len()..range.start), text.get(range))
        else {
            continue;
        };
        result.push_str(kept);
        result.extend(dropped.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    }
    result.push_str(&text[result.len()..]);
    result
}

/// Each line of `text` with its line break, and its place.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    text.split_inclusive('\n').scan(0, |start, line| {
        let range = *start..*start + line.len();
        *start = range.end;
        Some((line, range))
    })
}

impl ConflictMarker {
    pub fn at_start_of(line: &[u8]) -> Option<Self> {
        let (marker, rest) = line.split_first_chunk::<7>()?;
        rest.first().is_none_or(u8::is_ascii_whitespace).then_some(())?;
        match marker {
            b"<<<<<<<" => Some(Self::Start),
            b"|||||||" | b"=======" => Some(Self::OtherSide),
            b">>>>>>>" => Some(Self::End),
            _ => None,
        }
    }
}

#[derive(Default)]
struct Conflicts {
    markers: Vec<Range<usize>>,
    other_sides: Vec<Range<usize>>,
}

fn conflicts(text: &str) -> Conflicts {
    let mut conflicts = Conflicts::default();
    let mut open: Vec<Range<usize>> = Vec::new();
    for (line, range) in lines(text) {
        match ConflictMarker::at_start_of(line.as_bytes()) {
            Some(ConflictMarker::Start) => open = vec![range],
            Some(ConflictMarker::OtherSide) if !open.is_empty() => open.push(range),
            Some(ConflictMarker::End) if open.len() > 1 => {
                conflicts.other_sides.push(open[1].start..range.end);
                conflicts.markers.extend(open.drain(..).chain([range]));
            }
            _ => {}
        }
    }
    conflicts
}
