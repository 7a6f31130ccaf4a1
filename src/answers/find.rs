//! The answer of `lexi find`: files, best first, with the entities that match.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;

use super::search::{MAX_PASSAGE_LINES, Ranked, Search, Task, description};
use crate::lang::Lines;
use crate::secrets::{credential_file, mask};
use crate::snapshot::ReadError;
use crate::text::{counted, head, is_word_character, printable};

const MAX_ENTITIES: usize = 4;

/// Of a longer line, only the part around the match is shown.
const MAX_LINE_BYTES: usize = 160;

/// The answer of [`Repo::find`](crate::Repo::find). It displays as the text that `lexi find`
/// prints, and serialises as its JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FindReport {
    /// The files that match, best first.
    pub results: Vec<FoundFile>,
    /// The name, key or quoted string that was asked for, if no file has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    absent: Option<String>,
}

/// A file that matches a task.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FoundFile {
    /// The path from the repository's root, with `/` between its names.
    pub path: String,
    /// Higher is better. Scores can be compared only within one report.
    pub score: f64,
    /// The tokens of the whole file.
    pub tokens: usize,
    /// The description that the file has in its index.
    pub description: String,
    /// The few entities that match best, best first.
    pub entities: Vec<FoundEntity>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lines: Vec<FoundLine>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    signals: IndexMap<&'static str, f64>,
    /// Whether it defines or holds the exact text that was asked for.
    #[serde(skip)]
    is_exact: bool,
    /// How many more lines than `lines` hold that text.
    #[serde(skip)]
    further_lines: usize,
}

/// A line that holds the text that was asked for, or a report's message or code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct FoundLine {
    line: u32,
    /// `None` in a file of credentials.
    text: Option<String>,
}

/// A function, class or other entity that matches a task.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FoundEntity {
    /// The name with those of the entities around it, such as `Session::save`.
    pub name: String,
    /// The first line, counted from 1.
    pub start: u32,
    /// The last line.
    pub end: u32,
    /// The line that matches best, if the entity is long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

impl FoundFile {
    /// The name of each signal and what it gave to the score, the largest first. There are none
    /// unless [`FindOptions::explain`](crate::FindOptions::explain) is set. The names may change.
    pub fn signals(&self) -> impl Iterator<Item = (&str, f64)> {
        self.signals.iter().map(|(name, part)| (*name, *part))
    }
}

impl Search<'_, '_> {
    /// The best `limit` files, and the errors of those that could not be read.
    pub fn find(&self, task: &Task, limit: usize, explain: bool) -> (FindReport, Vec<ReadError>) {
        let ranking = self.rank(task, limit);
        let found = |file: &Ranked<'_>| FoundFile {
            path: mask(file.entry.path.as_str()).into_owned(),
            score: rounded(file.signals.score()),
            tokens: file.facts.tokens,
            description: mask(&description(self.code, file.entry, &file.facts)).into_owned(),
            entities: found_entities(file),
            lines: found_lines(file, task.literal_text()),
            signals: if explain { explanation(file) } else { IndexMap::new() },
            is_exact: task.is_exact() && file.signals.exact + file.signals.definition > 0.0,
            further_lines: file.further_lines,
        };
        let results: Vec<_> = ranking.files.iter().map(found).collect();
        // A plain word is a topic, and is said to be absent only if nothing like it is there either.
        let is_word = |text: &&str| results.is_empty() && limit > 0 && !text.contains(' ');
        let absent = ranking.absent.as_deref().or(task.literal_text().filter(is_word));
        let absent = absent.map(|text| mask(text).into_owned());
        (FindReport { results, absent }, ranking.unreadable)
    }
}

fn found_lines(file: &Ranked<'_>, literal: Option<&str>) -> Vec<FoundLine> {
    if file.lines.is_empty() {
        return Vec::new();
    }
    let is_shown = credential_file(&file.entry.path, &file.text).is_none();
    let text = mask(&file.text);
    let lines = Lines::new(&text);
    let found = |&line: &u32| FoundLine {
        line,
        text: is_shown.then(|| shortened(lines.slice(line, line).trim(), literal)),
    };
    file.lines.iter().map(found).collect()
}

fn shortened(line: &str, literal: Option<&str>) -> String {
    let place = literal.and_then(|literal| line.find(literal)).unwrap_or(0);
    let start =
        place.saturating_sub(MAX_LINE_BYTES / 4).min(line.len().saturating_sub(MAX_LINE_BYTES));
    let rest = &line[line.floor_char_boundary(start)..];
    let kept = head(rest, MAX_LINE_BYTES);
    let mark = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{kept}{}", mark(rest.len() < line.len()), mark(kept.len() < rest.len()))
}

fn found_entities(file: &Ranked<'_>) -> Vec<FoundEntity> {
    let Some(outline) = file.facts.outline() else { return Vec::new() };
    let found = |position: usize| {
        let entity = &outline.entities[position];
        let name = mask(&outline.qualified_name(entity, &file.entry.path)).into_owned();
        let own = file.passages.iter().filter(|passage| passage.entity == Some(position));
        let best = own.max_by(|a, b| a.standing().total_cmp(&b.standing()));
        let is_long = entity.end - entity.start >= MAX_PASSAGE_LINES && file.definitions.is_empty();
        let line = best.filter(|_| is_long).map(|passage| passage.best_line);
        FoundEntity { name, start: entity.start, end: entity.end, line }
    };
    file.matching_entities().into_iter().take(MAX_ENTITIES).map(found).collect()
}

fn explanation(file: &Ranked<'_>) -> IndexMap<&'static str, f64> {
    let parts = file.signals.parts().map(|(name, part)| (name, rounded(part)));
    let mut parts: IndexMap<_, _> = parts.filter(|(_, part)| *part > 0.0).collect();
    parts.sort_by(|_, a, _, b| b.total_cmp(a));
    parts
}

fn rounded(score: f32) -> f64 {
    (f64::from(score) * 100.0).round() / 100.0
}

impl fmt::Display for FindReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(text) = &self.absent {
            let others =
                if self.results.is_empty() { "" } else { " These files have similar words:" };
            let how = if text.chars().all(is_word_character) { " as a whole word" } else { "" };
            writeln!(f, "`{}` occurs nowhere{how}.{others}", printable(text))?;
        }
        // Beside the files that have the very text, those with similar words would only mislead.
        let is_exact = self.results.first().is_some_and(|file| file.is_exact);
        let mut shown = self.results.iter().filter(|file| file.is_exact || !is_exact);
        shown.try_for_each(|file| write_file(f, file))
    }
}

fn write_file(f: &mut fmt::Formatter<'_>, file: &FoundFile) -> fmt::Result {
    let FoundFile { path, score, tokens, description, entities, lines, signals, .. } = file;
    write!(f, "{} ({tokens} tokens)", printable(path))?;
    if !file.is_exact || lines.is_empty() {
        write!(f, ": {}", printable(description))?;
    }
    writeln!(f)?;
    for FoundEntity { name, start, end, line } in entities {
        let place = line.filter(|line| lines.iter().all(|shown| shown.line != *line));
        let place = place.map(|line| format!(", at {line}")).unwrap_or_default();
        writeln!(f, "  {start}-{end} {}{place}", printable(name))?;
    }
    for FoundLine { line, text } in lines {
        let text = text.as_deref().unwrap_or("(not shown, as the file holds credentials)");
        writeln!(f, "  {line}| {}", printable(&text.replace('\t', " ")))?;
    }
    if file.further_lines > 0 {
        writeln!(f, "  and {}", counted(file.further_lines, "more line"))?;
    }
    if !signals.is_empty() {
        let parts = signals.iter().map(|(name, part)| format!("{name} {part:.2}"));
        writeln!(f, "  score {score:.2}: {}", parts.collect::<Vec<_>>().join(", "))?;
    }
    Ok(())
}
