//! The lines in which two texts differ.

use std::ops::Range;

use gix_imara_diff::{Algorithm, Diff, InternedInput};

/// Two unlike texts take more than linear time, so longer ones are compared a part at a time. Their
/// diff is still right, but may be longer than it need be.
const MAX_LINES: usize = 200_000;
const PART_LINES: usize = 10_000;

/// A run of changed lines on each side, 0-based.
#[derive(Debug, PartialEq)]
pub(crate) struct Edit {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// The lines that an [`Edit`] counts, each with its line break.
pub(crate) fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// Git's algorithm, with its choice among equally short diffs.
pub(crate) fn edits(old: &str, new: &str) -> Vec<Edit> {
    let (old, new) = (lines(old), lines(new));
    let longest = old.len().max(new.len());
    edits_by_parts(&old, &new, if longest > MAX_LINES { longest / PART_LINES } else { 1 })
}

fn edits_by_parts(old: &[&str], new: &[&str], parts: usize) -> Vec<Edit> {
    let (mut edits, mut input) = (Vec::new(), InternedInput::default());
    for part in 0..parts {
        let [before, after] =
            [old, new].map(|it| it.len() * part / parts..it.len() * (part + 1) / parts);
        input.clear();
        input.update_before(old[before.clone()].iter().copied());
        input.update_after(new[after.clone()].iter().copied());
        let mut diff = Diff::compute(Algorithm::Myers, &input);
        diff.postprocess_lines(&input);
        let moved =
            |lines: Range<u32>, by: usize| lines.start as usize + by..lines.end as usize + by;
        edits.extend(diff.hunks().map(|hunk| Edit {
            old: moved(hunk.before, before.start),
            new: moved(hunk.after, after.start),
        }));
    }
    edits
}

/// One side of a hunk's heading. An empty side is named by the line before it.
pub(crate) fn span(lines: &Range<usize>) -> String {
    format!("{},{}", lines.start + usize::from(!lines.is_empty()), lines.len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn an_added_function_is_one_whole_edit() {
        let old = "fn a() {\n}\n\nfn c() {\n}\n";
        let new = "fn a() {\n}\n\nfn b() {\n}\n\nfn c() {\n}\n";
        assert_eq!(edits(old, new), [Edit { old: 3..3, new: 3..6 }]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn the_edits_turn_one_text_into_the_other(old in "[ab \r\n]{0,40}", new in "[ab \r\n]{0,40}", parts in 1..4_usize) {
            let (mut edited, added) = (lines(&old), lines(&new));
            for edit in edits_by_parts(&edited, &added, parts).into_iter().rev() {
                edited.splice(edit.old, added[edit.new].iter().copied());
            }
            prop_assert_eq!(edited.concat(), new);
        }
    }
}
