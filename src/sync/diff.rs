//! A short diff of a stale output, for people to read.

use std::fmt::Write;

use crate::line_diff::{edits, lines, span};
use crate::path::RepoPath;
use crate::secrets;
use crate::text::{counted, printable};

const MAX_DIFF_LINES: usize = 24;
const MAX_DIFF_LINE_BYTES: usize = 300;

/// The old side may hold a secret that an earlier lexi or a person put there. The real lines are
/// compared and the masked ones are shown, so that taking a secret out shows as a change.
pub(crate) fn bounded_diff(path: &RepoPath, old: &str, new: &str) -> String {
    let masked = [old, new].map(secrets::mask_requests);
    let [old_lines, new_lines] = masked.each_ref().map(|text| lines(text));
    let mut hunks = String::new();
    // Each row names its file, so context would add nothing.
    for edit in edits(old, new) {
        let spans = [&edit.old, &edit.new].map(span);
        // As in git, a length of one goes without saying.
        let [from, to] = spans.each_ref().map(|span| span.strip_suffix(",1").unwrap_or(span));
        let _ = writeln!(hunks, "@@ -{from} +{to} @@");
        for (sign, lines, range) in [('-', &old_lines, edit.old), ('+', &new_lines, edit.new)] {
            for line in lines.get(range).unwrap_or_default() {
                let end =
                    if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
                let _ = write!(hunks, "{sign}{line}{end}");
            }
        }
    }
    let mut bounded = format!("--- a/{path}\n+++ b/{path}\n");
    let mut lines = hunks.lines();
    for line in lines.by_ref().take(MAX_DIFF_LINES) {
        let (shown, cut) = line.split_at(line.floor_char_boundary(MAX_DIFF_LINE_BYTES));
        let _ = writeln!(bounded, "{}{}", printable(shown), if cut.is_empty() { "" } else { "…" });
    }
    match lines.count() {
        0 => bounded,
        more => format!("{bounded}… {}\n", counted(more, "more line")),
    }
}
