//! Orders files by how likely a task is to concern them.
//!
//! All files are scored from the index, the history and what the task points at. The best few are
//! then read, to see whether their matches stand together, and lend some of their likelihood to the
//! files that go with them.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::calls::{self, Caller};
use super::history::PathKey;
use super::index::{self, Document, module_stem};
use super::leads::{self, Lead};
use super::literal::Intent;
use super::reading::Ranked;
use super::signals::Signals;
use super::statistics::Statistics;
use super::{Error, Search, Task, exact};
use crate::code::roles::{Role, tested_name};
use crate::path::RepoPath;
use crate::snapshot::ReadError;

/// How many files are read closely, unless more results are wanted.
const SHORTLIST: usize = 20;

/// How fast the favour for a kind of file wears off, so that its files don't crowd out the source.
const KIND_FADE: f32 = 0.16;

/// How surely words without quotes are meant letter for letter, where a string has them all.
const MESSAGE_EXACTNESS: f32 = 0.6;

pub(crate) struct Ranking<'a> {
    /// Best first.
    pub files: Vec<Ranked<'a>>,
    /// How many files match at all.
    pub matching: usize,
    /// The task's text, if it was meant letter for letter and no file has it.
    pub absent: Option<String>,
    /// Whether a file beyond `files` holds that text.
    pub has_more_holders: bool,
    pub unreadable: Vec<ReadError>,
}

/// A file by its position among the documents, with its signals so far.
type Weighed = (usize, Signals);

impl<'a> Search<'a, '_> {
    /// The best `limit` files for `task`. Equals are in the order of their paths.
    pub(crate) fn rank(&self, task: &Task, limit: usize) -> Ranking<'a> {
        let terms: Vec<_> = task.terms.keys().copied().collect();
        let ((documents, mut unreadable), records) =
            rayon::join(|| index::look_up(self, &terms), || self.history.records(task));
        let statistics = Statistics::new(task, &documents);
        let mut leads = leads::follow(self.code, task, &documents, &statistics);
        // Resolving references is worth its time only for the many names of a report.
        if task.is_report {
            self.follow_calls(&documents, &mut leads);
        }
        let weigh = |file: usize, lead: Option<Signals>| {
            let record = records.get(&PathKey::of(&documents[file].entry.path));
            let record = record.copied().unwrap_or_default();
            Some((file, statistics.signals(&documents[file], record, lead)?))
        };
        let lead = |file| leads.get(&file).map(|lead| lead.signals);
        let files = (0..documents.len()).into_par_iter();
        let mut weighed: Vec<_> = files.filter_map(|file| weigh(file, lead(file))).collect();
        weigh_namesakes(&documents, &mut weighed);
        sort(&mut weighed);

        let shortlist = limit.max(SHORTLIST);
        let (mut absent, mut holder_count) = (None, 0);
        // Where the text is the path of a file or a route, that is the answer, and not its mentions.
        let is_named = |(_, it): &Weighed| it.named_path + it.named_file + it.route > 0.0;
        if let Some(literal) = task.literal.as_ref().filter(|_| !weighed.iter().any(is_named)) {
            let order = weighed.iter().map(|(file, _)| *file);
            let holders = exact::holders(
                self.project,
                (task, literal),
                &documents,
                order,
                shortlist.saturating_add(1),
            );
            let is_defined = weighed.iter().any(|(_, signals)| signals.definition > 0.0);
            let is_exact = literal.intent == Intent::Exact;
            absent = (is_exact && holders.is_empty() && !is_defined).then(|| literal.text.clone());
            holder_count = if is_exact { holders.len() } else { 0 };
            let exact = if is_exact { 1.0 } else { MESSAGE_EXACTNESS };
            for file in holders {
                match weighed.iter_mut().find(|(other, _)| *other == file) {
                    Some((_, signals)) => signals.exact = exact,
                    None => {
                        weighed.extend(weigh(file, Some(Signals { exact, ..Signals::default() })))
                    }
                }
            }
            sort(&mut weighed);
        }
        let matching = weighed.len();
        let asked = weighed.iter_mut().filter(|(_, signals)| signals.asked_kind > 0.0);
        for (place, (_, signals)) in asked.enumerate() {
            signals.asked_kind /= 1.0 + KIND_FADE * place as f32;
        }
        sort(&mut weighed);
        weighed.truncate(shortlist);

        let matcher = statistics.passage_matcher();
        let read = |(file, signals): Weighed| {
            let spots = leads.get(&file).map_or(&[][..], |lead| &lead.spots);
            Ranked::read(self.project, (task, &matcher), documents[file].entry, signals, spots)
        };
        let mut files = Vec::new();
        for file in weighed.into_par_iter().map(read).collect::<Vec<_>>() {
            file.map_or_else(|error| unreadable.push(error), |file| files.push(file));
        }
        files.sort_by_cached_key(|file| best_first(&file.signals));
        self.weigh_related_files(&mut files);
        files.sort_by_cached_key(|file| best_first(&file.signals));
        files.truncate(limit);
        unreadable.sort_by(|a, b| a.path.cmp(&b.path));
        unreadable.dedup_by(|a, b| a.path == b.path);
        let has_more_holders =
            holder_count > files.iter().filter(|it| it.signals.exact > 0.0).count();
        Ranking { files, matching, absent, has_more_holders, unreadable }
    }

    fn follow_calls(&self, documents: &[Document<'a>], leads: &mut FxHashMap<usize, Lead>) {
        let spots =
            leads.iter().flat_map(|(file, lead)| lead.spots.iter().map(move |it| (*file, it)));
        let callers = spots.filter(|(_, spot)| spot.line.is_none()).filter_map(|(file, spot)| {
            Some(Caller {
                entry: documents[file].entry,
                name: spot.name.as_deref()?,
                weight: spot.weight,
            })
        });
        for (path, weight) in calls::called(self.code, callers.collect()) {
            if let Ok(file) = documents.binary_search_by(|it| it.entry.path.cmp(path)) {
                leads.entry(file).or_default().signals.called = weight.sqrt();
            }
        }
    }

    /// Favours the files that are beside, or change with, the likely ones. `files` are best first.
    fn weigh_related_files(&self, files: &mut [Ranked<'a>]) {
        let Some(best) = files.first() else { return };
        let odds =
            files.iter().take(SHORTLIST).map(|file| (&file.entry.path, file.odds_beside(best)));
        let mut likely: Vec<_> = odds.collect();
        let total: f32 = likely.iter().map(|(_, odds)| odds).sum();
        likely.iter_mut().for_each(|(_, odds)| *odds /= total);

        let companions = self.history.companions(&likely);
        for Ranked { entry, signals, .. } in files {
            let is_sibling = |other: &&(&RepoPath, f32)| {
                *other.0 != entry.path && other.0.directory() == entry.path.directory()
            };
            signals.siblings = likely.iter().filter(is_sibling).map(|(_, chance)| chance).sum();
            signals.companions =
                companions.get(&PathKey::of(&entry.path)).map_or(0.0, |sum| sum.sqrt());
        }
    }
}

impl<'a> Ranking<'a> {
    /// The files, for an answer that is no use without any.
    pub fn matches_for(self, task: &Task) -> Result<Vec<Ranked<'a>>, Error> {
        if self.files.is_empty() { Err(Error::NoMatch(task.text.clone())) } else { Ok(self.files) }
    }
}

/// Tests, examples and docs speak of a file as its users do, and are often named after it. So the
/// ones that match best pass their chances on to the source of the same name.
fn weigh_namesakes(documents: &[Document<'_>], weighed: &mut [Weighed]) {
    let name = |file: usize| {
        let stem = module_stem(&documents[file].entry.path);
        tested_name(stem).replace(['-', '_'], "").to_lowercase()
    };
    let is_about_source = |(file, _): &&Weighed| {
        matches!(documents[*file].profile.kind, Role::Test | Role::Example | Role::Doc)
    };
    let mut best: Vec<_> =
        weighed.iter().filter(is_about_source).map(|(file, it)| (*file, it.score())).collect();
    best.sort_by(|a, b| b.1.total_cmp(&a.1));
    best.truncate(SHORTLIST);
    let mut chances = FxHashMap::<String, f32>::default();
    for (place, (file, _)) in best.iter().enumerate() {
        chances.entry(name(*file)).or_insert(((1 + place) as f32).sqrt().recip());
    }
    for (file, signals) in weighed.iter_mut().filter(|(_, signals)| signals.source > 0.0) {
        signals.namesake = chances.get(&name(*file)).copied().unwrap_or_default();
    }
}

fn sort(weighed: &mut [Weighed]) {
    weighed.sort_by_cached_key(|(file, signals)| (best_first(signals), *file));
}

/// Scores are never negative, so their bits sort as they do.
fn best_first(signals: &Signals) -> std::cmp::Reverse<u32> {
    std::cmp::Reverse(signals.score().to_bits())
}
