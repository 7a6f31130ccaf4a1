//! A unified diff whose hunks take in the function around each change.

use std::fmt::Write;
use std::ops::Range;

use super::LineRange;
use super::read::Text;
use super::view::{Body, Excerpt};
use crate::lang::{Entity, EntityKind};
use crate::line_diff::{Edit, edits, lines, span};
use crate::text::printable;

/// Around a change outside any function, as in git.
const CONTEXT_LINES: usize = 3;

/// In a longer function a change gets plain context: the rest would bury it.
const MAX_FUNCTION_LINES: u32 = 120;

struct Hunk {
    /// The new lines that are shown.
    shown: Range<usize>,
    edits: Vec<Edit>,
}

/// The hunks from `old` to `new`, whose `entities` they are. The unmasked lines are compared, so
/// that a changed secret shows as a change.
pub(super) fn body(old: &Text<'_>, new: &Text<'_>, entities: &[Entity]) -> Body<'static> {
    let edits = edits(&old.unmasked, &new.unmasked);
    let (old, new) = (lines(old.shown()), lines(new.shown()));
    let hunks = hunks(edits, entities, new.len());
    let (mut text, mut excerpt) = (String::new(), Excerpt::default());
    let mut push = |sign: &str, line: &str, index: usize| {
        text.extend([sign, line]);
        excerpt.origins.push(index as u32 + 1);
        if !line.ends_with('\n') {
            text.push_str("\n\\ No newline at end of file\n");
            excerpt.origins.push(index as u32 + 1);
        }
    };
    let mut covered = Vec::new();
    for hunk in hunks {
        let mut next = hunk.shown.start;
        push("", &heading(&hunk, entities), next);
        for edit in &hunk.edits {
            (next..edit.new.start).for_each(|index| push(" ", new[index], index));
            old[edit.old.clone()].iter().for_each(|line| push("-", line, edit.new.start));
            edit.new.clone().for_each(|index| push("+", new[index], index));
            next = edit.new.end;
        }
        (next..hunk.shown.end).for_each(|index| push(" ", new[index], index));
        covered.push(LineRange { first: hunk.shown.start as u32 + 1, last: hunk.shown.end as u32 });
    }
    excerpt.covered = LineRange::merged(&covered, u32::MAX);
    let attributes = vec![("view", "diff".to_owned())];
    Body { text: text.into(), attributes, excerpt: Some(excerpt) }
}

fn hunks(edits: Vec<Edit>, entities: &[Entity], line_count: usize) -> Vec<Hunk> {
    let mut hunks: Vec<Hunk> = Vec::new();
    for edit in edits {
        let mut hunk = Hunk { shown: context(&edit.new, entities, line_count), edits: vec![edit] };
        while let Some(mut earlier) = hunks.pop_if(|last| last.shown.end >= hunk.shown.start) {
            earlier.shown.start = earlier.shown.start.min(hunk.shown.start);
            earlier.shown.end = earlier.shown.end.max(hunk.shown.end);
            earlier.edits.append(&mut hunk.edits);
            hunk = earlier;
        }
        hunks.push(hunk);
    }
    hunks
}

fn context(changed: &Range<usize>, entities: &[Entity], line_count: usize) -> Range<usize> {
    let function_at = |index: usize| {
        enclosing(entities, index as u32 + 1).find(|entity| {
            matches!(entity.kind, EntityKind::Function | EntityKind::Method | EntityKind::Component)
                && entity.end.saturating_sub(entity.start) < MAX_FUNCTION_LINES
        })
    };
    // For a deletion these are the lines after and before it.
    let (first, last) = (changed.start, changed.end.saturating_sub(1));
    let start = function_at(first).map(|function| function.start.saturating_sub(1) as usize);
    let end = function_at(last).map(|function| function.end as usize);
    // A patch tool reads a hunk with no context on one side as touching that end of the file.
    let start =
        start.map_or(first.saturating_sub(CONTEXT_LINES), |at| at.min(first.saturating_sub(1)));
    let end = end.map_or(changed.end + CONTEXT_LINES, |at| at.max(changed.end + 1));
    start..end.min(line_count)
}

/// The entities that hold `line`, innermost first.
fn enclosing(entities: &[Entity], line: u32) -> impl Iterator<Item = &Entity> {
    crate::lang::enclosing(entities, line).map(|position| &entities[position])
}

fn heading(hunk: &Hunk, entities: &[Entity]) -> String {
    let (first, last) = (&hunk.edits[0], &hunk.edits[hunk.edits.len() - 1]);
    let old_start = first.old.start - (first.new.start - hunk.shown.start);
    let old = old_start..last.old.end + (hunk.shown.end - last.new.end);
    let mut heading = format!("@@ -{} +{} @@", span(&old), span(&hunk.shown));
    if let Some(entity) = enclosing(entities, first.new.start as u32 + 1).next() {
        let _ = write!(heading, " {}{}", printable(&entity.scope), printable(&entity.name));
    }
    heading + "\n"
}
