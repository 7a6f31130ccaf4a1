//! Orders files by how likely a task is to concern them.
//!
//! A score is a weighted sum of signals. All files are scored from the index and the history; the
//! best few are then read, to see whether their matches stand together.

use rayon::prelude::*;

use super::history::{PathKey, Record};
use super::index::{self, Document, Kind, Place, Presence};
use super::passages::{Lens, Passage};
use super::task::{Shape, Symbol, Task};
use super::{History, rarity};
use crate::facts::Facts;
use crate::lang::{Entity, Origin};
use crate::path::RepoPath;
use crate::project::{Progress, Project};
use crate::snapshot::{Entry, ReadError};

/// How many files are read closely, unless more results are wanted.
const SHORTLIST: usize = 20;

macro_rules! signals {
    ($($(#[$doc:meta])* $name:ident: $weight:expr,)*) => {
        /// The evidence for one file.
        #[derive(Clone, Copy, Default, serde::Serialize)]
        pub(crate) struct Signals {
            $($(#[$doc])* $name: f32,)*
        }

        impl Signals {
            fn score(&self) -> f32 {
                0.0 $(+ self.$name * $weight)*
            }
        }
    };
}

signals! {
    text: 4.0,
    coverage: 1.0,
    compounds: 2.0,
    phrases: 1.0,
    declarations: 1.5,
    declared_compounds: 1.0,
    symbols: 1.0,
    name: 2.0,
    name_coverage: 1.0,
    name_compounds: 1.0,
    abbreviations: 0.5,
    directory: 1.0,
    description: 0.5,
    size: 0.1,
    changes: 0.7,
    latest_changes: 0.5,
    share_of_terms: 2.0,
    likeness: 1.0,
    passage: 1.0,
    line: 1.0,
    entity_name: 0.5,
    source: 5.0,
    asked_kind: 5.5,
    named_path: 10.0,
    definition: 30.0,
    mass: 0.0,
}

pub(super) struct Ranking<'a> {
    /// Best first.
    pub files: Vec<Ranked<'a>>,
    /// How many files match at all.
    pub matching: usize,
    pub unreadable: Vec<ReadError>,
}

pub(super) struct Ranked<'a> {
    pub entry: &'a Entry,
    pub score: f32,
    pub signals: Signals,
    pub facts: Facts,
    /// Empty unless it is text that a person wrote or could read.
    pub text: String,
    pub passages: Vec<Passage>,
    /// The entities that have the very name that the task is.
    pub definitions: Vec<usize>,
}

/// The statistics that turn one file's matches into signals.
struct Scales<'a> {
    task: &'a Task,
    /// For each term of the task.
    terms: Vec<TermScale>,
    /// Signals are divided by this, so that a long task does not drown the history and the kind.
    mass: f32,
    usual_tokens: f32,
    usual_entities: f32,
}

/// A term's weight times its rarity in each place.
struct TermScale {
    is_known: bool,
    text: f32,
    declarations: f32,
    name: f32,
    directory: f32,
}

/// The best `limit` files for `task`.
pub(super) fn rank<'a>(
    project: &'a Project,
    history: &History,
    task: &Task,
    limit: usize,
    progress: &dyn Progress,
) -> Ranking<'a> {
    let terms: Vec<_> = task.terms.iter().map(|wanted| wanted.term).collect();
    let ((documents, mut unreadable), records) =
        rayon::join(|| index::look_up(project, &terms, progress), || history.records(&task.terms));
    let scales = Scales::new(task, &documents);
    let score = |document: &Document<'a>| {
        let record = records.get(&PathKey::of(&document.entry.path)).copied().unwrap_or_default();
        let signals = scales.signals(document, record)?;
        Some((signals.score(), signals, document.entry))
    };
    let mut scored: Vec<_> = documents.iter().filter_map(score).collect();
    let matching = scored.len();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.truncate(limit.max(SHORTLIST));

    let lens = scales.lens();
    let read = |(_, signals, entry)| read_closely(project, task, &lens, entry, signals);
    let mut files = Vec::new();
    for file in scored.into_par_iter().map(read).collect::<Vec<_>>() {
        file.map_or_else(|error| unreadable.push(error), |file| files.push(file));
    }
    files.sort_by(|a, b| b.score.total_cmp(&a.score));
    files.truncate(limit);
    unreadable.sort_by(|a, b| a.path.cmp(&b.path));
    unreadable.dedup_by(|a, b| a.path == b.path);
    Ranking { files, matching, unreadable }
}

impl<'a> Scales<'a> {
    fn new(task: &'a Task, documents: &[Document<'_>]) -> Self {
        // Tests and docs often outnumber the source, and would decide which words are rare.
        let is_source = |document: &&Document<'_>| document.profile.kind == Kind::Source;
        let mut sample: Vec<_> = documents.iter().filter(is_source).collect();
        if sample.is_empty() {
            sample.extend(documents);
        }
        let mut counts = vec![[0; 4]; task.terms.len()];
        for (term, presence) in sample.iter().flat_map(|document| &document.matches) {
            let places = [
                presence.in_text > 0,
                presence.in_declarations > 0,
                presence.is_in(Place::Name),
                presence.is_in(Place::Directory),
            ];
            counts[*term].iter_mut().zip(places).for_each(|(count, is)| *count += usize::from(is));
        }
        let mut known = vec![false; task.terms.len()];
        documents.iter().flat_map(|document| &document.matches).for_each(|m| known[m.0] = true);

        let scale = |((wanted, counts), is_known): ((&super::task::Wanted, [usize; 4]), bool)| {
            let [text, declarations, name, directory] =
                counts.map(|count| wanted.weight * rarity(count.max(1), sample.len()));
            TermScale { is_known, text, declarations, name, directory }
        };
        let terms: Vec<_> = task.terms.iter().zip(counts).zip(known).map(scale).collect();
        let words = task.terms.iter().zip(&terms);
        let words = words.filter(|(wanted, scale)| wanted.shape == Shape::Word && scale.is_known);
        let mean = |measure: fn(&Document<'_>) -> u32| {
            let total: f32 = sample.iter().map(|document| measure(document) as f32).sum();
            (total / sample.len().max(1) as f32).max(1.0)
        };
        Self {
            task,
            mass: words.map(|(_, scale)| scale.text).sum::<f32>().max(1.0),
            terms,
            usual_tokens: mean(|document| document.profile.tokens),
            usual_entities: mean(|document| document.profile.entities),
        }
    }

    /// `None` for a file that has nothing to do with the task.
    fn signals(&self, document: &Document<'_>, record: Record) -> Option<Signals> {
        let (task, kind) = (self.task, document.profile.kind);
        let is_named = task.paths.iter().any(|named| names(named, &document.entry.path));
        let is_match =
            |(term, _): &(usize, Presence)| task.terms[*term].shape != Shape::Abbreviation;
        if !(is_named || record.likeness > 0.5 || document.matches.iter().any(is_match)) {
            return None;
        }
        let is_asked = task.kinds.contains(&kind);
        let mut signals = Signals {
            size: (document.profile.tokens as f32 / self.usual_tokens).ln_1p(),
            changes: record.changes.ln_1p(),
            latest_changes: record.latest_changes.ln_1p(),
            share_of_terms: record.share_of_terms / self.mass,
            likeness: record.likeness,
            source: f32::from(kind == Kind::Source),
            asked_kind: f32::from(is_asked),
            named_path: f32::from(is_named),
            mass: self.mass,
            ..Signals::default()
        };
        for &(term, presence) in &document.matches {
            self.add_match(&mut signals, document, term, presence);
        }
        // A plain word is more often meant as a word than as the name of some test's helper.
        let may_define = |symbol: &Symbol| kind == Kind::Source || symbol.looks_like_code();
        let declares = |(term, _): &(usize, Presence)| task.terms[*term].shape == Shape::Symbol;
        if task.symbol.as_ref().is_some_and(may_define) && document.matches.iter().any(declares) {
            signals.definition = 1.0;
        }
        Some(signals)
    }

    fn add_match(
        &self,
        signals: &mut Signals,
        document: &Document<'_>,
        term: usize,
        presence: Presence,
    ) {
        let (scale, profile) = (&self.terms[term], document.profile);
        // BM25: repeats count for less and less, and for less still in a long file.
        let saturated = |count: u8, length: f32| {
            f32::from(count) / (f32::from(count) + 1.2 * (0.25 + 0.75 * length)) / self.mass
        };
        let in_text =
            scale.text * saturated(presence.in_text, profile.tokens as f32 / self.usual_tokens);
        let declared = scale.declarations
            * saturated(presence.in_declarations, profile.entities as f32 / self.usual_entities);
        let placed = |place, weight: f32| f32::from(presence.is_in(place)) * weight / self.mass;
        match self.task.terms[term].shape {
            Shape::Word => {
                signals.text += in_text;
                signals.coverage += f32::from(presence.in_text > 0) * scale.text / self.mass;
                signals.declarations += declared;
                signals.name += placed(Place::Name, scale.name);
                signals.name_coverage +=
                    placed(Place::Name, self.mass * self.task.terms[term].weight)
                        / profile.name_words.max(1) as f32;
                signals.directory += placed(Place::Directory, scale.directory);
                signals.description += placed(Place::Description, scale.text);
            }
            shape @ (Shape::Compound | Shape::Phrase) => {
                match shape {
                    Shape::Compound => signals.compounds += in_text,
                    _ => signals.phrases += in_text,
                }
                signals.declared_compounds += declared;
                signals.name_compounds += placed(Place::Name, scale.name);
            }
            Shape::Symbol => signals.symbols += scale.declarations / self.mass,
            Shape::Abbreviation => signals.abbreviations += placed(Place::Name, scale.name),
        }
    }

    fn lens(&self) -> Lens {
        let terms = self.task.terms.iter().zip(&self.terms).filter(|(wanted, scale)| {
            scale.is_known && matches!(wanted.shape, Shape::Word | Shape::Compound | Shape::Phrase)
        });
        // A word that every file has can still tell the parts of one file apart.
        let weights = terms.map(|(wanted, scale)| (wanted.term, scale.text + 0.5 * wanted.weight));
        Lens::new(weights.collect(), self.task.openings)
    }
}

/// Whether a word of the task is this path, its end, or an absolute path that ends with it.
fn names(named: &str, path: &RepoPath) -> bool {
    let ends_with = |long: &str, short: &str| {
        long.strip_suffix(short).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
    };
    ends_with(path.as_str(), named) || named.starts_with('/') && ends_with(named, path.as_str())
}

fn read_closely<'a>(
    project: &Project,
    task: &Task,
    lens: &Lens,
    entry: &'a Entry,
    mut signals: Signals,
) -> Result<Ranked<'a>, ReadError> {
    let facts = project.facts(entry)?;
    let outline = facts.outline().filter(|outline| outline.origin != Origin::Minified);
    let text = match outline {
        Some(_) => project.snapshot.text(entry)?.unwrap_or_default(),
        None => String::new(),
    };
    let entities = outline.map_or(&[][..], |outline| &outline.entities);
    let passages = lens.read(&text, entities);
    let best = |measure: fn(&Passage) -> f32| passages.iter().map(measure).fold(0.0, f32::max);
    signals.passage = best(|passage| passage.text_match);
    signals.line = best(|passage| passage.line_match);
    signals.entity_name = best(|passage| passage.name_match);

    let mut definitions = Vec::new();
    if let Some(symbol) = task.symbol.as_ref().filter(|_| signals.definition > 0.0) {
        let fit = |entity| symbol.fit(&entry.path, entity);
        signals.definition = entities.iter().map(fit).fold(0.0, f32::max);
        let is_best = |position: &usize| fit(&entities[*position]) == signals.definition;
        definitions
            .extend((0..entities.len()).filter(is_best).filter(|_| signals.definition > 0.0));
    }
    Ok(Ranked { entry, score: signals.score(), signals, facts, text, passages, definitions })
}

impl Symbol {
    /// How surely `entity` is what this names, from 0 to 1.
    pub(super) fn fit(&self, path: &RepoPath, entity: &Entity) -> f32 {
        if entity.name != self.name || !index::is_definition(entity) {
            return 0.0;
        }
        let scope = entity.scope.rsplit([':', '.']).find(|part| !part.is_empty());
        match self.owner.as_deref() {
            None if scope.is_none() => 1.0,
            None => 0.9,
            Some(owner) if scope == Some(owner) => 1.0,
            Some(owner) if path.stem() == owner || path.components().any(|name| name == owner) => {
                0.8
            }
            Some(_) => 0.0,
        }
    }
}
