//! Adds up a text's pieces: at once if the memo has them, and otherwise when their batch is merged.

use std::ops::Range;

use super::batch::{Batch, Ticket};
use super::memo::{LONG_BYTES, Memo, SHORT_BYTES};
use super::vocabulary::Vocabulary;
use super::{Cut, merge};

/// What a thread keeps between texts, for one vocabulary.
pub(super) struct Counter {
    vocabulary: &'static Vocabulary,
    memo: Memo,
    short: Batch<16>,
    long: Batch<64>,
    /// The tokens of merged pieces, by the position of the cut that follows them.
    merged: Vec<usize>,
}

impl Counter {
    pub fn new(vocabulary: &'static Vocabulary) -> Self {
        let (memo, short, long, merged) = Default::default();
        Self { vocabulary, memo, short, long, merged }
    }

    /// Takes pieces many at a time from `quick_ends`, and singly from `piece_end` where that has none.
    #[inline(always)]
    pub fn count(
        &mut self,
        text: &str,
        quick_ends: impl Fn(&[u8]) -> u64,
        piece_end: impl Fn(&str, usize) -> usize,
        mut is_cut: impl FnMut(usize) -> bool,
    ) -> (usize, Vec<Cut>) {
        let mut cuts = Vec::new();
        let (bytes, mut start, mut known) = (text.as_bytes(), 0, 0);
        let (mut window, mut ends) = (0, 0);
        while start < text.len() {
            if ends == 0 {
                (window, ends) = (start, quick_ends(&bytes[start..]));
            }
            let end = match ends {
                0 => piece_end(text, start),
                _ => window + ends.trailing_zeros() as usize,
            };
            match self.memo.get(&bytes[start..], end - start) {
                Some(tokens) => known += tokens,
                None => self.defer(bytes, start..end, cuts.len()),
            }
            if is_cut(end) {
                cuts.push(Cut { offset: end, tokens_before: known });
            }
            (start, ends) = (end, ends & ends.wrapping_sub(1));
        }

        self.short.merge(self.vocabulary, record(&mut self.memo, &mut self.merged, bytes));
        self.long.merge(self.vocabulary, record(&mut self.memo, &mut self.merged, bytes));
        self.merged.resize(cuts.len() + 1, 0);
        let mut merged = 0;
        for (cut, tokens) in cuts.iter_mut().zip(&self.merged) {
            merged += tokens;
            cut.tokens_before += merged;
        }
        (known + self.merged.drain(..).sum::<usize>(), cuts)
    }

    #[inline(never)]
    fn defer(&mut self, text: &[u8], bytes: Range<usize>, tally: usize) {
        self.merged.resize(tally + 1, 0);
        let (length, ticket) = (bytes.len(), Ticket { bytes, tally });
        if length > LONG_BYTES {
            return self.merged[tally] += merge::count(self.vocabulary, &text[ticket.bytes]);
        }
        let done = record(&mut self.memo, &mut self.merged, text);
        match length {
            ..=SHORT_BYTES => self.short.add(self.vocabulary, text, ticket, done),
            _ => self.long.add(self.vocabulary, text, ticket, done),
        }
    }
}

fn record(memo: &mut Memo, merged: &mut [usize], text: &[u8]) -> impl FnMut(Ticket, usize) {
    move |Ticket { bytes, tally }, tokens| {
        memo.put(&text[bytes.start..], bytes.len(), tokens);
        merged[tally] += tokens;
    }
}
