//! What recent commits say about where a task belongs. Reading them is left to `git`.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::task::Wanted;
use super::terms::{Analyzer, Term};
use crate::path::RepoPath;

/// A commit that touches more files is a sweep, and says nothing of any one of them.
const MAX_COMMIT_FILES: usize = 20;

/// In commits: how fast a change stops counting as work on this year's code, and on this week's.
const LONG_HALF_LIFE: f32 = 300.0;
const SHORT_HALF_LIFE: f32 = 8.0;

/// Recent commits, newest first, with files under their present paths. The default is no history.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct History {
    commits: Vec<Commit>,
}

/// One commit, reduced to what a search needs.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Commit {
    /// Of its subject, sorted.
    terms: Vec<Term>,
    files: Vec<PathKey>,
    /// From and to.
    renames: Vec<(PathKey, PathKey)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct PathKey(#[serde(with = "postcard::fixint::le")] u64);

/// What the history says of one file, for one task.
#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    /// Its changes, the older ones counting for less.
    pub changes: f32,
    pub latest_changes: f32,
    /// Over the task's terms, its share of the commits that have the term.
    pub share_of_terms: f32,
    /// How like the task the most similar of its commits is, from 0 to 1.
    pub likeness: f32,
}

impl History {
    /// From commits that come newest first.
    pub fn new(mut commits: Vec<Commit>) -> Self {
        let mut present = FxHashMap::<PathKey, PathKey>::default();
        for commit in &mut commits {
            for file in &mut commit.files {
                *file = *present.get(file).unwrap_or(file);
            }
            for (from, to) in std::mem::take(&mut commit.renames) {
                present.insert(from, *present.get(&to).unwrap_or(&to));
            }
        }
        commits.retain(|commit| !commit.files.is_empty());
        Self { commits }
    }

    pub(super) fn records(&self, terms: &[Wanted]) -> FxHashMap<PathKey, Record> {
        let has =
            |commit: &Commit, wanted: &Wanted| commit.terms.binary_search(&wanted.term).is_ok();
        let count = |wanted| self.commits.iter().filter(|commit| has(commit, wanted)).count();
        let weighed: Vec<_> = (terms.iter().map(|wanted| (wanted, count(wanted))))
            .filter(|(_, count)| *count > 0)
            .map(|(wanted, count)| {
                (wanted, count as f32, wanted.weight * super::rarity(count, self.commits.len()))
            })
            .collect();
        let total: f32 = weighed.iter().map(|(.., weight)| weight).sum();

        let mut records = FxHashMap::<PathKey, Record>::default();
        for (age, commit) in self.commits.iter().enumerate() {
            let (mut share, mut likeness) = (0.0, 0.0);
            for (_, count, weight) in weighed.iter().filter(|(wanted, ..)| has(commit, wanted)) {
                share += weight / (count + 1.0);
                likeness += weight / total;
            }
            let part = (commit.files.len() as f32).sqrt().recip();
            let left = |half_life: f32| (-(age as f32) / half_life).exp2();
            let (long, short) = (left(LONG_HALF_LIFE), left(SHORT_HALF_LIFE));
            for file in &commit.files {
                let record = records.entry(*file).or_default();
                record.changes += part * long;
                record.latest_changes += part * short;
                record.share_of_terms += part * share;
                record.likeness = record.likeness.max(part * likeness);
            }
        }
        records
    }
}

impl Commit {
    /// `files` are those that it added or changed; `renames` go from the old path to the new.
    pub fn new(subject: &str, files: &[&RepoPath], renames: &[(&RepoPath, &RepoPath)]) -> Self {
        let files = if files.len() > MAX_COMMIT_FILES { &[] } else { files };
        Self {
            terms: Analyzer::new().distinct(subject),
            files: files.iter().map(|path| PathKey::of(path)).collect(),
            renames: renames
                .iter()
                .map(|(from, to)| (PathKey::of(from), PathKey::of(to)))
                .collect(),
        }
    }
}

impl PathKey {
    pub fn of(path: &RepoPath) -> Self {
        Self(xxh3_64(path.as_str().as_bytes()))
    }
}
