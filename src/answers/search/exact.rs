//! Which files hold a text letter for letter. The index says which may, and only their text can
//! say which do.

use indexmap::IndexSet;
use rayon::prelude::*;

use super::index::Document;
use super::literal::{Intent, Literal};
use super::task::Task;
use crate::code::roles::Role;
use crate::project::Project;

/// The positions of the first `limit` or so of the `documents` that hold `literal`, with the `likely`
/// ones tried first. If there is none, no file has it, unless it is only a topic.
pub(super) fn holders(
    project: &Project,
    (task, literal): (&Task, &Literal),
    documents: &[Document<'_>],
    likely: impl Iterator<Item = usize>,
    limit: usize,
) -> Vec<usize> {
    if literal.intent == Intent::Topic {
        return Vec::new();
    }
    let terms: Vec<_> = literal.terms.iter().filter_map(|it| task.terms.get_index_of(it)).collect();
    let is_exact = literal.intent == Intent::Exact;
    let may_hold = |file: &usize| {
        let document @ Document { profile, .. } = &documents[*file];
        // Tests and docs have sentences on any topic.
        (is_exact || matches!(profile.kind, Role::Source | Role::Config))
            && profile.tokens > 0
            && terms.iter().all(|&term| document.has(term))
    };
    // A file that can't be read has already been reported by the index.
    let holds = |file: &usize| {
        let entry = documents[*file].entry;
        project
            .snapshot
            .analyse_text(entry, |text| !literal.lines_in(text).is_empty())
            .unwrap_or(false)
    };

    let candidates: IndexSet<_> = likely.chain(0..documents.len()).filter(may_hold).collect();
    let mut holders = Vec::new();
    for batch in Vec::from_iter(candidates).chunks(limit) {
        if holders.len() < limit {
            holders.par_extend(batch.par_iter().copied().filter(holds));
        }
    }
    if holders.is_empty() && is_exact {
        let is_partial = |file: &usize| documents[*file].profile.is_partial;
        holders.par_extend((0..documents.len()).into_par_iter().filter(is_partial).filter(holds));
    }
    holders
}
