//! A close reading of one of the best files: its passages, and the lines that the task quotes.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::leads::Spot;
use super::literal::Intent;
use super::passages::{Passage, PassageMatcher};
use super::signals::Signals;
use super::terms::{quoted_part, triples};
use super::{Task, entities_of};
use crate::facts::Facts;
use crate::lang::{Entity, Origin, enclosing};
use crate::project::Project;
use crate::snapshot::{Entry, ReadError};

/// An entity is listed if it matches at least this well, beside the best one in its file.
const MIN_RELATIVE_MATCH: f32 = 0.6;

/// A line is taken for the source of a message if the two share this many triples of words.
const MIN_SHARED_TRIPLES: usize = 2;

/// The most lines of one file that lead to their passages.
const MAX_LINES: usize = 3;

/// A file that sets a key counts for this much more than one that reads it.
const ASSIGNMENT_FACTOR: f32 = 1.25;

/// A file that has been read for a task.
pub(crate) struct Ranked<'a> {
    pub entry: &'a Entry,
    pub signals: Signals,
    pub facts: Facts,
    /// Empty unless it is text that a person could read.
    pub text: String,
    pub passages: Vec<Passage>,
    /// The entities that have the very name that the task is.
    pub definitions: Vec<usize>,
    /// The lines that hold the task's message or code, or all with its exact text. Best first.
    pub lines: Vec<u32>,
}

impl<'a> Ranked<'a> {
    pub(super) fn read(
        project: &Project,
        (task, matcher): (&Task, &PassageMatcher),
        entry: &'a Entry,
        signals: Signals,
        spots: &[Spot],
    ) -> Result<Self, ReadError> {
        let facts = project.facts(entry)?;
        let text = match facts.outline().filter(|outline| outline.origin != Origin::Minified) {
            Some(_) => project.snapshot.text(entry)?.unwrap_or_default(),
            None => String::new(),
        };
        let passages = matcher.read(&text, entities_of(&facts));
        let (definitions, lines) = Default::default();
        let mut file = Self { entry, signals, facts, text, passages, definitions, lines };
        file.weigh_passages();
        file.find_definitions(task);
        file.find_quoted_lines(task);
        file.find_literal(task);
        spots.iter().for_each(|spot| file.point_at(spot));
        Ok(file)
    }

    /// The positions of the entities that match the task, best first.
    pub fn matching_entities(&self) -> Vec<usize> {
        if !self.definitions.is_empty() {
            return self.definitions.clone();
        }
        let mut scored: Vec<_> =
            self.passages.iter().filter_map(|p| Some((p.standing(), p.entity?))).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        // A constant's one line matches so densely that it would crowd out every function.
        let entities = entities_of(&self.facts);
        let is_longer = |(_, at): &&(f32, usize)| entities[*at].end > entities[*at].start;
        let best = scored.first().filter(|(score, _)| *score == f32::MAX);
        let best = best.or_else(|| scored.iter().find(is_longer)).or(scored.first());
        let least = best.map_or(0.0, |best| best.0 * MIN_RELATIVE_MATCH);
        let mut seen = FxHashSet::default();
        scored.retain(|&(score, entity)| score > least && seen.insert(entity));
        scored.into_iter().map(|(_, entity)| entity).collect()
    }

    /// Its odds against a `better` file, which are kept from rounding to zero.
    pub fn odds_beside(&self, better: &Self) -> f32 {
        (self.signals.score() - better.signals.score()).max(-60.0).exp()
    }

    /// Whether the entity at `position` is one of the definitions, or lies inside one.
    pub fn is_in_definition(&self, position: usize) -> bool {
        let entities = entities_of(&self.facts);
        let parent = |&inner: &usize| Some(entities[inner].parent? as usize);
        std::iter::successors(Some(position), parent).any(|at| self.definitions.contains(&at))
    }

    fn weigh_passages(&mut self) {
        let Self { passages, signals, .. } = self;
        let best = |measure: fn(&Passage) -> f32| passages.iter().map(measure).fold(0.0, f32::max);
        signals.passage = best(|passage| passage.text_match);
        signals.line = best(|passage| passage.line_match);
        signals.entity_name = best(|passage| passage.name_match);
        signals.body_passage = best(|passage| passage.body_match);
    }

    fn find_definitions(&mut self, task: &Task) {
        let Some(symbol) = task.symbol.as_ref().filter(|_| self.signals.definition > 0.0) else {
            return;
        };
        let entities = entities_of(&self.facts);
        let fits = entities.iter().map(|entity| symbol.fit(&self.entry.path, entity));
        let best = fits.clone().fold(0.0, f32::max);
        let found = fits.enumerate().filter(|&(_, fit)| fit > 0.0 && fit == best);
        self.definitions.extend(found.map(|(position, _)| position));
        self.signals.definition = best;
    }

    /// Finds the line that gives a report's message, and those that its code was copied from.
    fn find_quoted_lines(&mut self, task: &Task) {
        let has_strings = self.signals.message > 0.0;
        if !has_strings && task.quoted.is_empty() {
            return;
        }
        let wanted: FxHashSet<_> = task.quoted.iter().map(String::as_str).collect();
        let mut copied = IndexMap::<&str, u32>::new();
        let mut message = (0, 0);
        for (number, line) in (1..).zip(self.text.lines()) {
            if wanted.contains(line.trim()) {
                copied.entry(line.trim()).or_insert(number);
            }
            if has_strings {
                let mut shared = 0;
                triples(quoted_part(line), |it, _| {
                    shared += usize::from(task.triples.contains(&it))
                });
                message = if shared > message.0 { (shared, number) } else { message };
            }
        }
        self.signals.quoted = (copied.len().min(8) as f32).ln_1p();
        self.lines.extend((message.0 >= MIN_SHARED_TRIPLES).then_some(message.1));
        self.lines.extend(copied.first().map(|(_, number)| *number).filter(|it| *it != message.1));
        for line in self.lines.clone() {
            self.point_at(&Spot { line: Some(line), name: None, weight: 0.4 });
        }
    }

    fn find_literal(&mut self, task: &Task) {
        let Some(literal) = &task.literal else { return };
        let found = literal.lines_in(&self.text);
        let entities = entities_of(&self.facts);
        // `Session.save` is defined on a line that has only `save`.
        let defined = self.definitions.iter().map(|&position| entities[position].start);
        let mut lines: Vec<_> = defined.chain(found.iter().map(|(line, _)| *line)).collect();
        let mut seen = FxHashSet::default();
        lines.retain(|line| seen.insert(*line));
        if found.first().is_some_and(|(_, is_assignment)| *is_assignment) {
            self.signals.exact *= ASSIGNMENT_FACTOR;
        }
        match literal.intent {
            Intent::Exact => {}
            Intent::Message => lines.truncate(MAX_LINES),
            Intent::Topic => lines.truncate(1),
        }
        if self.signals.exact > 0.0 {
            for &line in lines.iter().take(MAX_LINES) {
                self.point_at(&Spot { line: Some(line), name: None, weight: 1.0 });
            }
        }
        if !lines.is_empty() {
            self.lines = lines;
        }
    }

    fn point_at(&mut self, Spot { line, name, weight }: &Spot) {
        let entities = entities_of(&self.facts);
        let is_named = |entity: &Entity| name.as_ref() == Some(&entity.name);
        let is_there = |line: &u32| {
            enclosing(entities, *line).any(|at| is_named(&entities[at]))
                || !entities.iter().any(is_named)
        };
        let line = line.filter(is_there);
        for passage in &mut self.passages {
            let is_meant = match line {
                Some(line) => passage.lines.contains(&line),
                None => passage.entity.is_some_and(|at| is_named(&entities[at])),
            };
            if is_meant && *weight > passage.pointed {
                passage.pointed = *weight;
                passage.best_line = line.unwrap_or(passage.best_line);
            }
        }
    }
}
