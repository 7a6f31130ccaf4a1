//! Exact token counts of any part of a text, from one pass over it.
//!
//! Both vocabularies cut text into pieces before they merge bytes, and no piece runs across the
//! start of a line, with two exceptions: white space runs on through a blank line, and in
//! `o200k_base` punctuation takes the line breaks and slashes after it. At every other line start
//! counts add up, so only the ragged ends of a range need counting again.

use std::ops::Range;

use crate::tokens::{Cut, Encoding};

/// Closer cuts would take more memory than the text.
const MIN_CUT_DISTANCE: usize = 16;

pub(super) struct RangeCounter<'a> {
    pub text: &'a str,
    encoding: Encoding,
    /// Ascending, from the start of the text to its end.
    cuts: Vec<Cut>,
}

impl<'a> RangeCounter<'a> {
    pub fn new(text: &'a str, encoding: Encoding) -> Self {
        let mut last = 0;
        let (total, mut cuts) = encoding.count_and_cut(text, |offset| {
            let is_cut = text.as_bytes()[offset - 1] == b'\n'
                && (last + MIN_CUT_DISTANCE..text.len()).contains(&offset)
                && starts_afresh(&text[offset..]);
            last = if is_cut { offset } else { last };
            is_cut
        });
        cuts.insert(0, Cut::default());
        cuts.push(Cut { offset: text.len(), tokens_before: total });
        Self { text, encoding, cuts }
    }

    pub fn total(&self) -> usize {
        self.cuts.last().map_or(0, |end| end.tokens_before)
    }

    pub fn count(&self, range: Range<usize>) -> usize {
        self.count_between("", range, "")
    }

    /// The tokens of `before`, `range` and `after` as one text.
    pub fn count_between(&self, before: &str, range: Range<usize>, after: &str) -> usize {
        let Range { start, end } = range;
        // A cut at either end holds only where nothing is joined on there.
        let lowest = start + usize::from(!before.is_empty());
        let beyond = match after {
            "" => end + 1,
            _ => start + self.text[start..end].trim_end().len(),
        };
        let inside = &self.cuts[self.cuts.partition_point(|cut| cut.offset < lowest)..];
        let inside = &inside[..inside.partition_point(|cut| cut.offset < beyond)];
        let count = |parts: [&str; 3]| match parts {
            ["", "", ""] => 0,
            ["", text, ""] => self.encoding.count(text),
            _ => self.encoding.count(&parts.concat()),
        };
        match inside.first().zip(inside.last()) {
            Some((first, last)) => {
                count([before, &self.text[start..first.offset], ""])
                    + (last.tokens_before - first.tokens_before)
                    + count(["", &self.text[last.offset..end], after])
            }
            None => count([before, &self.text[start..end], after]),
        }
    }
}

/// Whether tokenising restarts at `line`, whatever stands before its line break.
fn starts_afresh(line: &str) -> bool {
    let first = line
        .trim_start_matches(' ')
        .chars()
        .find(|&c| matches!(c, '\n' | '\r') || !c.is_whitespace());
    !line.starts_with('/') && first.is_some_and(|c| !c.is_whitespace())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(1500))]

        #[test]
        fn any_range_counts_as_it_would_alone(
            text in "(\n|\n|\n| |    |\t|\r|/|//|;|\\}|'s|word|Word|123|é|語|\u{A0}|\u{301}){0,90}",
            ends in (0..200_usize, 0..200_usize),
            (before, after) in prop::sample::select(&[("", ""), ("<a b=\"c\">\n", "\n</a>\n")][..]),
            encoding in prop::sample::select(&[Encoding::O200kBase, Encoding::Cl100kBase][..]),
        ) {
            let counter = RangeCounter::new(&text, encoding);
            let [start, end] =
                [ends.0.min(ends.1), ends.0.max(ends.1)].map(|at| text.floor_char_boundary(at));
            prop_assert_eq!(counter.total(), encoding.count(&text));
            prop_assert_eq!(
                counter.count_between(before, start..end, after),
                encoding.count(&[before, &text[start..end], after].concat())
            );
        }
    }
}
