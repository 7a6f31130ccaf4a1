//! From paths, globs and narrowings such as `PATH::Class::method` to the files of a pack.

use std::collections::BTreeMap;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use miette::{Result, bail, miette};

use super::{LineRange, View};
use crate::code::symbols::QualifiedName;
use crate::config::Treatment;
use crate::lang::{Entity, Lines};
use crate::path::RepoPath;
use crate::project::Project;
use crate::snapshot::Entry;
use crate::text::printable;

/// What a comment, decorator or attribute above a declaration starts with.
const PREAMBLE_MARKS: [&str; 6] = ["//", "/*", "*", "#", "@", "["];

/// What the user asked for.
pub(crate) struct Selection {
    /// `None` stands for a whole file or directory.
    targets: BTreeMap<RepoPath, Option<Vec<Narrowing>>>,
    included: Option<Gitignore>,
    excluded: Gitignore,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Narrowing {
    Entity(String),
    /// One entity that the caller has already found, by the lines of its declaration.
    EntityAt(LineRange),
    Lines(Vec<LineRange>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Chosen,
    /// Asked for only through a directory above its collapsed tree.
    Collapsed,
    Passed,
}

impl Selection {
    /// The globs have gitignore syntax, and are relative to the project's root.
    pub fn new(include: &[String], exclude: &[String]) -> Result<Self> {
        let included = (!include.is_empty()).then(|| globs(include)).transpose()?;
        Ok(Self { targets: BTreeMap::new(), included, excluded: globs(exclude)? })
    }

    pub fn add(&mut self, path: RepoPath, narrowing: Option<Narrowing>) {
        let target = self.targets.entry(path).or_insert_with(|| Some(Vec::new()));
        match (target, narrowing) {
            (Some(narrowings), Some(narrowing)) => narrowings.push(narrowing),
            (target, _) => *target = None,
        }
    }

    pub fn judge(&self, project: &Project, path: &RepoPath, treatment: Treatment) -> Verdict {
        let matches =
            |globs: &Gitignore| globs.matched_path_or_any_parents(path.as_str(), false).is_ignore();
        let is_globbed = self.included.as_ref().is_none_or(matches) && !matches(&self.excluded);
        let nearest = self.targets_over(path).next().map(|(target, _)| target);
        if treatment == Treatment::Hidden || !is_globbed || nearest.is_none() {
            return Verdict::Passed;
        }
        let names_it = |target: &RepoPath| {
            target == path || project.scope.treat_directory(target) == treatment
        };
        if treatment == Treatment::Listed || nearest.is_some_and(names_it) {
            Verdict::Chosen
        } else {
            Verdict::Collapsed
        }
    }

    /// The lines that `entry` is narrowed to, unless some target takes in all of it.
    pub fn narrowed(&self, project: &Project, entry: &Entry) -> Result<Option<View<'static>>> {
        let Some(Some(narrowings)) = self.targets.get(&entry.path) else { return Ok(None) };
        let Some(text) = project.snapshot.text(entry)? else { return Ok(None) };
        let lines = Lines::new(&text);
        let mut ranges = Vec::new();
        for narrowing in narrowings {
            match narrowing {
                Narrowing::Entity(name) => {
                    let found = entity_lines(project, entry, name)?;
                    ranges.extend(found.into_iter().map(|range| with_preamble(range, &lines)));
                }
                Narrowing::EntityAt(range) => ranges.push(with_preamble(*range, &lines)),
                Narrowing::Lines(asked) => {
                    if let Some(range) =
                        asked.iter().find(|r| !(1..=r.last.min(lines.count())).contains(&r.first))
                    {
                        let help =
                            format!("lines count from 1, and the file has {}", lines.count());
                        bail!(help = help, "{} has no lines {range}", entry.path);
                    }
                    ranges.extend(asked);
                }
            }
        }
        let is_whole = self.targets_over(&entry.path).any(|(_, narrowings)| narrowings.is_none());
        Ok((!is_whole).then_some(View::Lines(ranges)))
    }

    /// Nearest first.
    fn targets_over<'a>(
        &'a self,
        path: &'a RepoPath,
    ) -> impl Iterator<Item = (&'a RepoPath, &'a Option<Vec<Narrowing>>)> {
        let path = path.as_str();
        let above = path.rmatch_indices('/').map(|(at, _)| &path[..at]);
        [path]
            .into_iter()
            .chain(above)
            .chain([""])
            .filter_map(|path| self.targets.get_key_value(path))
    }
}

impl Narrowing {
    /// Splits `PATH::NAME`, `PATH:10`, `PATH:10-40` or `PATH:10-40,70-80`.
    pub fn split_off(argument: &str) -> Option<(&str, Self)> {
        if let Some((path, name)) = argument.split_once("::") {
            return Some((path, Self::Entity(name.to_owned())));
        }
        let (path, ranges) = argument.rsplit_once(':')?;
        let range = |text: &str| {
            let (first, last) = text.split_once('-').unwrap_or((text, text));
            Some(LineRange { first: first.parse().ok()?, last: last.parse().ok()? })
        };
        Some((path, Self::Lines(ranges.split(',').map(range).collect::<Option<_>>()?)))
    }
}

/// The entities called `wanted`, with the members that are declared outside them.
fn entity_lines(project: &Project, entry: &Entry, wanted: &str) -> Result<Vec<LineRange>> {
    let facts = project.facts(entry)?;
    let entities = facts.outline().into_iter().flat_map(|outline| {
        outline.entities.iter().map(|entity| (outline.qualified_name(entity, &entry.path), entity))
    });
    let entities: Vec<_> = entities.collect();
    let path = QualifiedName::parse(wanted);
    let matching = |is_it: fn(usize) -> bool| -> Vec<_> {
        let range = |entity: &Entity| LineRange { first: entity.start, last: entity.end };
        let has_it = |name| QualifiedName::parse(name).position_of(&path).is_some_and(is_it);
        entities.iter().filter(|(name, _)| has_it(name)).map(|(_, entity)| range(entity)).collect()
    };
    // The full name wins over one that merely ends the same way.
    let candidates = [matching(|position| position == 0), matching(|_| true)];
    candidates.into_iter().find(|ranges| !ranges.is_empty()).ok_or_else(|| {
        let distance = |name: &str| strsim::levenshtein(name, wanted);
        let nearest =
            entities.iter().min_by_key(|(name, entity)| distance(name).min(distance(&entity.name)));
        let help = match nearest {
            Some((name, _)) => {
                format!("did you mean `{}`? `lexi outline` lists them all", printable(name))
            }
            None => "lexi finds no entities in this file; give lines, as in PATH:10-40".to_owned(),
        };
        miette!(help = help, "{} declares no `{}`", entry.path, printable(wanted))
    })
}

/// An entity's lines start at its declaration, but its reader wants the comments and decorators too.
fn with_preamble(range: LineRange, lines: &Lines<'_>) -> LineRange {
    let is_preamble = |&line: &u32| is_preamble(lines.slice(line, line));
    LineRange {
        first: (1..range.first).rev().take_while(is_preamble).last().unwrap_or(range.first),
        ..range
    }
}

/// Whether a line right above a declaration belongs to it.
pub(crate) fn is_preamble(line: &str) -> bool {
    PREAMBLE_MARKS.iter().any(|mark| line.trim_start().starts_with(mark))
}

fn globs(patterns: &[String]) -> Result<Gitignore> {
    let invalid = |error| miette!(help = "globs use gitignore syntax", "{error}");
    let mut builder = GitignoreBuilder::new(".");
    for pattern in patterns {
        builder
            .add_line(
                None,
                pattern.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(pattern),
            )
            .map_err(invalid)?;
    }
    builder.build().map_err(invalid)
}
