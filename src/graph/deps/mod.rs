//! The import graph of a project, and the questions that `lexi deps` and the MCP server ask of it.
//!
//! A file is known by its position in [`Snapshot::entries`](crate::snapshot::Snapshot::entries).

mod answer;
mod orphans;
mod siblings;
mod subject;
#[cfg(test)]
mod tests;
mod text;
mod walk;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

pub(crate) use self::answer::{Answer, Question};
pub(crate) use self::subject::Subject;
use super::maps::{self, Routes};
use super::resolve::{self, Resolution, Resolver};
use crate::config::{Scope, Treatment};
use crate::lang::{Binding, Flaw, Import, ImportKind, Language, Outline};
use crate::path::RepoPath;
use crate::project::{Progress, Project};
use crate::snapshot::{Entry, ReadError};

/// A position in the snapshot's entries.
pub(crate) type FileId = u32;

pub(crate) struct ImportGraph<'a> {
    project: &'a Project,
    /// `None` for a file that was not read for imports.
    nodes: Vec<Option<Node>>,
    /// For each file, the files that use it, sorted.
    users: Vec<Vec<FileId>>,
    routes: Routes,
}

#[derive(Default, Serialize, Deserialize)]
struct Node {
    links: Vec<Link>,
    is_test: bool,
    flaw: Option<Flaw>,
}

/// One use of one target.
#[derive(Serialize, Deserialize)]
struct Link {
    target: Target,
    kind: LinkKind,
    /// `None` where a framework supplies the target.
    line: Option<u32>,
    names: Vec<Binding>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Target {
    File(FileId),
    Package(String),
    Unresolved(String),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum LinkKind {
    Import,
    Reexport,
    /// Erased before the code runs.
    Type,
    /// Loaded only when some code asks for it.
    Lazy,
    /// Rust's `mod name;`.
    Submodule,
    /// A framework supplies the target without an import.
    Implicit,
    /// The target is in the same package, and needs no import.
    Sibling,
}

/// How many steps to follow, as a person writes it.
pub(crate) fn parse_depth(text: &str) -> Result<usize, &'static str> {
    let number = if text == "all" { Some(usize::MAX) } else { text.parse().ok() };
    number.filter(|&steps| steps > 0).ok_or("give a number from 1 up, or `all`")
}

/// For each of the snapshot's entries, the files that it uses, sorted.
///
/// For an unchanged tree this is one read from the store; after an edit, one for each source file.
pub(crate) fn edges(project: &Project) -> miette::Result<Vec<Vec<FileId>>> {
    let tree = digest(project, |_| true);
    project.remember_by("edges", &[&tree], || {
        let graph = ImportGraph::new(project, &[], &())?;
        Ok(graph.files().map(|file| graph.uses(file)).collect())
    })
}

impl<'a> ImportGraph<'a> {
    /// Reads the files that indexes list, and those of `subjects` wherever they are.
    pub fn new(
        project: &'a Project,
        subjects: &[Subject],
        progress: &dyn Progress,
    ) -> miette::Result<Self> {
        let entries = project.snapshot.entries();
        let treated = project.scope.treat_all(entries);
        let mut is_wanted: Vec<_> = treated.map(|(_, how)| how == Treatment::Listed).collect();
        subjects.iter().for_each(|subject| is_wanted[subject.file as usize] = true);
        let sources: Vec<_> =
            (0..entries.len()).filter(|&at| is_wanted[at] && may_import(&entries[at])).collect();
        progress.expect(sources.len());

        let resolver = Resolver::new(project);
        let layout = digest(project, resolve::is_configuration);
        let declarations = digest(project, resolve::declares_modules);
        let read = sources.par_iter().map(|&at| {
            let Entry { path, id, .. } = &entries[at];
            let others: &[u8] = if resolve::declares_modules(path) { &declarations } else { &[] };
            let inputs = [&layout, others, path.as_str().as_bytes(), id.as_bytes()];
            let node = project.remember_by("links", &inputs, || {
                let facts = project.facts(&entries[at])?;
                Ok(Node::of(project, &resolver, path, facts.outline()))
            });
            progress.advance(1);
            node
        });
        let read = read.collect::<Result<Vec<_>, ReadError>>()?;

        let mut nodes: Vec<Option<Node>> = entries.iter().map(|_| None).collect();
        sources.iter().zip(read).for_each(|(&at, node)| nodes[at] = node);
        let implicit = implicit_uses(project)?.into_iter().map(|(user, used)| {
            let (target, kind) = (Target::File(used), LinkKind::Implicit);
            (user, Link { target, kind, line: None, names: Vec::new() })
        });
        for (user, link) in implicit.chain(siblings::links(project, &sources)?) {
            nodes[user as usize].get_or_insert_default().links.push(link);
        }
        let users = vec![Vec::new(); entries.len()];
        let mut graph = Self { project, nodes, users, routes: Routes::new(project)? };
        for user in graph.files() {
            graph.uses(user).into_iter().for_each(|used| graph.users[used as usize].push(user));
        }
        Ok(graph)
    }

    fn files(&self) -> std::ops::Range<FileId> {
        0..self.nodes.len() as FileId
    }

    fn entry(&self, file: FileId) -> &'a Entry {
        &self.project.snapshot.entries()[file as usize]
    }

    fn path(&self, file: FileId) -> &'a RepoPath {
        &self.entry(file).path
    }

    fn node(&self, file: FileId) -> Option<&Node> {
        self.nodes[file as usize].as_ref()
    }

    fn links(&self, file: FileId) -> &[Link] {
        self.node(file).map_or(&[], |node| &node.links)
    }

    fn links_between(&self, user: FileId, used: FileId) -> impl Iterator<Item = &Link> {
        self.links(user).iter().filter(move |link| link.target == Target::File(used))
    }

    fn uses(&self, file: FileId) -> Vec<FileId> {
        self.uses_where(file, |_| true)
    }

    fn uses_where(&self, file: FileId, is_wanted: impl Fn(LinkKind) -> bool) -> Vec<FileId> {
        let used = self.links(file).iter().filter_map(|link| match link.target {
            Target::File(used) if is_wanted(link.kind) => Some(used),
            _ => None,
        });
        let mut used: Vec<_> = used.collect();
        used.sort_unstable();
        used.dedup();
        used
    }

    fn users(&self, file: FileId) -> &[FileId] {
        &self.users[file as usize]
    }
}

impl Node {
    /// `None` unless the file is in a language whose imports name files.
    fn of(
        project: &Project,
        resolver: &Resolver<'_>,
        path: &RepoPath,
        outline: Option<&Outline>,
    ) -> Option<Self> {
        let Some(outline) = outline else {
            return Language::of_path(path).map(|_| Self::default());
        };
        let language = outline.language.as_deref().filter(|name| resolve::resolves(name))?;
        let mut links = Vec::new();
        for import in &outline.imports {
            let targets = match resolver.resolve(path, language, import) {
                Resolution::Files(files) => {
                    files.iter().filter_map(|file| id_of(project, file)).map(Target::File).collect()
                }
                Resolution::Package(name) => vec![Target::Package(name)],
                Resolution::Unresolved => vec![Target::Unresolved(import.specifier.clone())],
                Resolution::Builtin => Vec::new(),
            };
            links.extend(targets.into_iter().map(|target| Link::new(import, language, target)));
        }
        let is_test = crate::summary::is_test(path, Some(outline));
        Some(Self { links, is_test, flaw: outline.flaw })
    }
}

impl Link {
    fn new(import: &Import, language: &str, target: Target) -> Self {
        let names_only_types =
            !import.names.is_empty() && import.names.iter().all(|name| name.is_type_only);
        let kind = match import.kind {
            ImportKind::File if language == "rust" && !import.names.is_empty() => {
                LinkKind::Submodule
            }
            ImportKind::Submodule => LinkKind::Submodule,
            ImportKind::Reexport if !import.is_type_only => LinkKind::Reexport,
            _ if import.is_type_only || names_only_types => LinkKind::Type,
            ImportKind::Dynamic | ImportKind::Glob => LinkKind::Lazy,
            _ => LinkKind::Import,
        };
        let has_names = matches!(target, Target::File(_)) && import.kind != ImportKind::Glob;
        let names = if has_names { import.names.clone() } else { Vec::new() };
        Self { target, kind, line: Some(import.line), names }
    }
}

/// A template anywhere can change these, so they are stored for the whole tree.
fn implicit_uses(project: &Project) -> miette::Result<Vec<(FileId, FileId)>> {
    project.remember_by("implicit uses", &[&digest(project, |_| true)], || {
        let ids = |(user, used): &(_, _)| id_of(project, user).zip(id_of(project, used));
        Ok(maps::implicit_uses(project)?.iter().filter_map(ids).collect())
    })
}

/// A file with no extension may be a script, which only its first line tells.
fn may_import(entry: &Entry) -> bool {
    let by_language = |language: &Language| resolve::resolves(language.name);
    entry.is_file()
        && Language::of_path(&entry.path).map_or(entry.path.extension().is_none(), by_language)
}

fn id_of(project: &Project, path: &RepoPath) -> Option<FileId> {
    let position = project.snapshot.entries().binary_search_by(|entry| entry.path.cmp(path));
    position.ok().map(|position| position as FileId)
}

/// A digest of every path, and of the content of the files that `matters` picks.
fn digest(project: &Project, matters: impl Fn(&RepoPath) -> bool) -> [u8; 16] {
    let mut digest = Xxh3Default::new();
    for entry in project.snapshot.entries() {
        digest.update(entry.path.as_str().as_bytes());
        digest.update(&[0, entry.kind as u8]);
        if matters(&entry.path) && !Scope::is_output(&entry.path) {
            digest.update(entry.id.as_bytes());
        }
    }
    digest.digest128().to_le_bytes()
}
