//! What a question is about: a file, or a component or symbol found by its name.

use miette::miette;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{FileId, ImportGraph, Link, LinkKind, id_of, may_import};
use crate::config::Treatment;
use crate::graph::maps;
use crate::lang::{Binding, Entity, EntityKind};
use crate::path::RepoPath;
use crate::project::Project;
use crate::snapshot::{Entry, ReadError};
use crate::summary::is_entry_module;
use crate::text::printable;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Subject {
    pub(super) file: FileId,
    pub(super) part: Part,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    /// The file was named itself.
    Whole,
    /// It was one of a folder's.
    InFolder,
    /// Only what uses this top-level name counts as its user.
    Symbol(String),
}

impl Subject {
    /// The file at `path`, or those in the folder; none if there is neither. A collapsed or
    /// excluded tree counts only if it is the one named.
    pub fn at(project: &Project, path: &RepoPath) -> Vec<Self> {
        if let Some(file) = id_of(project, path) {
            return vec![Self { file, part: Part::Whole }];
        }
        let named = project.scope.treat_directory(path);
        let treated = project.scope.treat_all(project.snapshot.below(path.as_str()));
        let wanted = treated.filter(|(_, how)| *how == named || *how == Treatment::Listed);
        let files = wanted.filter_map(|(entry, _)| id_of(project, &entry.path));
        files.map(|file| Self { file, part: Part::InFolder }).collect()
    }

    /// The declarations or components called `name`, or else the files whose paths end so.
    pub fn named(project: &Project, name: &str) -> miette::Result<Vec<Self>> {
        let sources: Vec<_> = project.listed().filter(|entry| may_import(entry)).collect();
        let declared = sources.par_iter().map(|entry| declaration(project, entry, name));
        let declared = declared.collect::<Result<Vec<_>, ReadError>>()?;
        let best = declared.iter().flatten().map(|(rank, _)| *rank).min();
        let subject = |path, part| id_of(project, path).map(|file| Self { file, part });
        let components = match best {
            Some(Rank::Exported) => Vec::new(),
            _ => maps::components_named(project, name)?,
        };
        if !components.is_empty() {
            return Ok(components.iter().filter_map(|path| subject(path, Part::Whole)).collect());
        }
        let best = best.ok_or_else(|| unknown(name, &sources))?;
        let found = sources.iter().zip(declared).filter_map(|(entry, declaration)| {
            let (_, part) = declaration.filter(|(rank, _)| *rank == best)?;
            subject(&entry.path, part)
        });
        Ok(found.collect())
    }
}

fn unknown(name: &str, sources: &[&Entry]) -> miette::Report {
    let file_name = name.rsplit('/').next().unwrap_or(name);
    let stem = file_name.split('.').next().unwrap_or(file_name).to_lowercase();
    let typos =
        |entry: &Entry| strsim::osa_distance(&module_name(&entry.path).to_lowercase(), &stem);
    let close = sources.iter().filter(|entry| typos(entry) <= stem.len().div_ceil(4));
    let nearest =
        close.min_by_key(|entry| (typos(entry), strsim::levenshtein(entry.path.as_str(), name)));
    let help = match nearest {
        Some(entry) => format!("did you mean {}?", entry.path),
        None => "`lexi find` searches by topic; files that git ignores are not read".to_owned(),
    };
    miette!(help = help, "no file, component or symbol is called `{}`", printable(name))
}

/// How well a file answers to a name, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Exported,
    FileName,
    Private,
    Member,
}

fn declaration(
    project: &Project,
    entry: &Entry,
    name: &str,
) -> Result<Option<(Rank, Part)>, ReadError> {
    let facts = project.facts(entry)?;
    let entities = facts.outline().map_or(&[][..], |outline| &outline.entities);
    let spelled = |name: &str| name.replace(['.', '\\', '#'], "::");
    let qualified = spelled(name);
    let namespace = facts.outline().and_then(|outline| outline.namespace.as_deref());
    let qualified = qualified.trim_start_matches(':');
    let in_namespace = |namespace| qualified.strip_prefix(&spelled(namespace))?.strip_prefix("::");
    let qualified = namespace.and_then(in_namespace).unwrap_or(qualified);
    let ranked = entities.iter().filter_map(|entity| {
        let scope = spelled(&entity.scope);
        let is_named = entity.name == name || qualified.strip_suffix(&entity.name) == Some(&scope);
        // `mod name;` stands for a file, which is the better answer.
        let is_pointer = entity.kind == EntityKind::Module && entity.start == entity.end;
        (is_named && !is_pointer).then(|| rank(entity, &scope))
    });
    let path = &entry.path;
    let extensionless = path.as_str().rsplit_once('.').map_or(path.as_str(), |(rest, _)| rest);
    let is_tail = |whole: &str| {
        whole.strip_suffix(name).is_some_and(|head| head.is_empty() || head.ends_with('/'))
    };
    let is_file_name = is_tail(path.as_str())
        || is_tail(extensionless)
        || module_name(path) != path.stem() && is_tail(path.directory());
    let is_component = matches!(path.extension(), Some("vue" | "svelte" | "astro"));
    let file_rank = if is_component { Rank::Exported } else { Rank::FileName };
    Ok(ranked.chain(is_file_name.then_some((file_rank, Part::Whole))).min())
}

/// A member is imported by way of what holds it.
fn rank(entity: &Entity, scope: &str) -> (Rank, Part) {
    match scope.split_once("::") {
        Some((outermost, _)) => (Rank::Member, Part::Symbol(outermost.to_owned())),
        None if entity.is_public => (Rank::Exported, Part::Symbol(entity.name.clone())),
        None => (Rank::Private, Part::Symbol(entity.name.clone())),
    }
}

/// The name by which other code knows the file as a whole.
fn module_name(path: &RepoPath) -> &str {
    match path.stem() {
        "index" | "__init__" | "mod" if is_entry_module(path) => {
            path.directory().rsplit('/').next().unwrap_or_default()
        }
        stem => stem,
    }
}

impl ImportGraph<'_> {
    /// The users of `subject` with their links, which for a symbol may lead to a barrel.
    pub(super) fn users_of(&self, subject: &Subject) -> Vec<(FileId, &Link)> {
        let links_to = |file| {
            let users = self.users(file).iter();
            users
                .flat_map(move |&user| self.links_between(user, file).map(move |link| (user, link)))
        };
        let Part::Symbol(symbol) = &subject.part else { return links_to(subject.file).collect() };
        let mut found = Vec::new();
        let mut pending = vec![(subject.file, symbol.clone())];
        let mut seen = FxHashSet::default();
        while let Some((file, name)) = pending.pop() {
            if !seen.insert((file, name.clone())) {
                continue;
            }
            pending.extend(self.exported_as(file, &name).into_iter().map(|other| (file, other)));
            for (user, link) in links_to(file).filter(|(user, _)| *user != subject.file) {
                let by_name = link.names.iter().find(|binding| binding.name == name);
                let has_star = link.names.iter().any(|it| it.name == "*" && it.alias.is_none());
                let by_star = has_star && name != "default" && self.passes_on(user, link);
                // Any import can be exported again by a later statement, as all are in Python.
                let bound = by_name.map(Binding::bound_name).or(by_star.then_some(&name));
                pending.extend(bound.map(|bound| (user, bound.to_owned())));
                if bound.is_some() || self.takes_with_the_module(user, link, file, &name) {
                    found.push((user, link));
                }
            }
        }
        found
    }

    /// Whether `link` is there for the sake of those who import `user`.
    pub(super) fn passes_on(&self, user: FileId, link: &Link) -> bool {
        let is_barrel = matches!(self.path(user).stem(), "index" | "__init__");
        link.kind == LinkKind::Reexport
            || link.kind == LinkKind::Type && is_barrel
            || link.kind == LinkKind::Import && self.path(user).stem() == "__init__"
    }

    /// `b` and `default` for `a`, given `export { a as b }` and `export default a`.
    fn exported_as(&self, file: FileId, name: &str) -> Vec<String> {
        let Ok(facts) = self.project.facts(self.entry(file)) else { return Vec::new() };
        let exports = facts.outline().into_iter().flat_map(|outline| &outline.exports);
        exports.filter(|export| export.name == name).filter_map(|e| e.alias.clone()).collect()
    }

    fn takes_with_the_module(&self, user: FileId, link: &Link, used: FileId, name: &str) -> bool {
        let is_whole =
            |binding: &Binding| ["*", module_name(self.path(used))].contains(&&*binding.name);
        match link.kind {
            LinkKind::Implicit => true,
            LinkKind::Lazy if name == "default" => link.names.is_empty(),
            _ if name == "default" => false,
            _ => {
                (link.names.is_empty() || link.names.iter().any(is_whole))
                    && self.mentions(user, name)
            }
        }
    }

    /// An import of a whole module does not say what it is for, so the text has to.
    fn mentions(&self, file: FileId, word: &str) -> bool {
        let Ok(Some(text)) = self.project.snapshot.text(self.entry(file)) else { return false };
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        text.match_indices(word).any(|(at, _)| {
            !text[..at].ends_with(is_in_word) && !text[at + word.len()..].starts_with(is_in_word)
        })
    }
}
