//! A project's front ends: which files are components, what they are called, and who uses whom.

mod kinds;
mod module;
mod names;
mod source;
mod uses;

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub(crate) use self::kinds::Kind;
pub(crate) use self::module::Module;
pub(crate) use self::names::{own_name, word};
pub(crate) use self::source::{Source, web_language};
use self::uses::Origins;
use super::frameworks::{App, FRAMEWORKS, Supplied, Unbound};
use super::symbols::Symbols;
use super::{Code, FileId};
use crate::config::Treatment;
use crate::lang::ImportKind;
use crate::path::RepoPath;
use crate::snapshot::ReadError;

/// Sources are known by their positions, and each list has one item for each of them.
#[derive(Default)]
pub(crate) struct FrontEnd<'a> {
    /// The files of front-end packages, and those that they reach by imports. Sorted by path.
    pub sources: Vec<Source<'a>>,
    /// The sources that declare the values that each imports, seen through barrels. Sorted.
    imported: Vec<Vec<usize>>,
    /// Each source with one that a framework supplies to it without an import.
    implicit: Vec<(usize, usize)>,
}

impl<'a> FrontEnd<'a> {
    /// Without a front-end package, no source is read.
    pub fn read(code: &'a Code<'a>) -> Result<Self, ReadError> {
        if !code.has_front_end() {
            return Ok(Self::default());
        }
        let sources = read_sources(code)?;
        let tables = sources.iter().map(|source| (source.file, source.table.clone()));
        let symbols = Symbols::among(tables);
        let origins = Origins { sources: &sources, symbols: &symbols };
        let imported: Vec<_> = sources.par_iter().map(|it| origins.of_imports(it)).collect();

        let implicit = implicit_uses(&origins, &imported);
        Ok(Self { sources, imported, implicit })
    }

    /// Each file with another that it uses without an import, sorted.
    pub fn implicit_uses(code: &'a Code<'a>) -> Result<Vec<(FileId, FileId)>, ReadError> {
        if !code.apps().any(App::has_implicit_uses) {
            return Ok(Vec::new());
        }
        let Self { sources, implicit, .. } = Self::read(code)?;
        let files = implicit.iter().map(|&(user, used)| (sources[user].file, sources[used].file));
        Ok(Vec::from_iter(files.filter(|(user, used)| user != used).collect::<BTreeSet<_>>()))
    }

    /// The sources that each one uses, with an import or without, sorted. Types are left out.
    pub fn uses(&self) -> Vec<Vec<usize>> {
        let mut uses = self.imported.clone();
        self.implicit.iter().for_each(|&(user, used)| uses[user].push(used));
        for (own, used) in uses.iter_mut().enumerate() {
            used.retain(|&other| other != own);
            used.sort_unstable();
            used.dedup();
        }
        uses
    }

    /// A component's name, or any other file's path, as a word. Names differ among the apps whose
    /// components use each other, and among those within the folder `together`.
    pub fn names(&self, uses: &[Vec<usize>], together: Option<&RepoPath>) -> Vec<String> {
        names::of_all(&self.sources, uses, together)
    }

    /// The components that maps call `name`, and those whose file or folder is called so.
    pub fn components_named(&self, name: &str) -> Vec<FileId> {
        let (names, wanted) = (self.names(&self.uses(), None), word(name));
        let components = self.sources.iter().zip(names).filter(|(it, _)| it.is_component());
        let found = components
            .filter(|(it, known)| *known == name || *known == wanted || own_name(&it.path) == name);
        found.map(|(it, _)| it.file).collect()
    }

    /// The groups of sources that load each other, so that the order of loading matters.
    pub fn cycles(&self) -> Vec<Vec<usize>> {
        let position = |file: &FileId| source::position(&self.sources, *file);
        let edges = self.sources.iter().enumerate().flat_map(|(from, source)| {
            let eager = source.imports().filter(|(import, _)| {
                !import.is_type_only
                    && matches!(import.kind, ImportKind::Module | ImportKind::Reexport)
            });
            let targets = eager.flat_map(|(_, targets)| targets).filter_map(position);
            targets.map(move |to| (from, to))
        });
        super::cycles::among(edges)
    }
}

fn implicit_uses(origins: &Origins<'_>, imported: &[Vec<usize>]) -> Vec<(usize, usize)> {
    let sources = origins.sources;
    if sources.iter().all(|source| source.module.unbound == Unbound::default()) {
        return Vec::new();
    }
    let registered: Vec<_> = sources.iter().map(|it| origins.of_registered(it)).collect();
    let linked: Vec<_> =
        sources.iter().map(|it| origins.positions(it.targets.iter().flatten())).collect();
    let supplied = sources.iter().enumerate().map(|(at, source)| Supplied {
        path: &source.path,
        language: source.language,
        app: source.app,
        is_component: source.is_component(),
        unbound: &source.module.unbound,
        exports: &source.module.exports,
        angular: &source.module.angular,
        linked: &linked[at],
        imported: &imported[at],
        registered: &registered[at],
    });
    let supplied: Vec<_> = supplied.collect();
    FRAMEWORKS.iter().flat_map(|it| it.implicit_uses(&supplied)).collect()
}

fn read_sources<'a>(code: &'a Code<'a>) -> Result<Vec<Source<'a>>, ReadError> {
    let (project, files) = (code.project, code.files());
    let is_front_end = |file: &FileId| {
        let path = files.path(*file);
        web_language(path).is_some() && code.app_of(path).is_some_and(|it| it.framework.is_some())
    };
    let mut wave: Vec<_> =
        Vec::from_iter(files.listed()).into_par_iter().filter(is_front_end).collect();
    let mut seen: FxHashSet<_> = wave.iter().copied().collect();
    let mut sources: Vec<Source<'_>> = Vec::new();
    while !wave.is_empty() {
        let found = wave.par_iter().filter_map(|&file| Source::read(code, file).transpose());
        let known = sources.len();
        sources.append(&mut found.collect::<Result<_, _>>()?);
        let reached = sources[known..].iter().flat_map(|source| source.targets.iter().flatten());
        let is_listed = |file: &FileId| project.scope.treat(files.path(*file)) == Treatment::Listed;
        wave = reached.copied().filter(|file| seen.insert(*file)).filter(is_listed).collect();
    }
    sources.sort_unstable_by_key(|source| source.file);
    Ok(sources)
}
