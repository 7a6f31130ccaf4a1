//! Uses within a package, which Go, Java, Kotlin and PHP allow without an import.
//!
//! They are found by name, so a local variable that shadows a declaration counts as a use of it.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{FileId, Link, LinkKind, Target};
use crate::lang::{self, Binding, EntityKind, Language, Lines, Outline};
use crate::path::RepoPath;
use crate::project::Project;
use crate::snapshot::{Entry, ReadError};

/// A name, and whether it follows a qualifier, as a method's does.
type Name = (String, bool);

/// The files that see each other's declarations.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Package<'a> {
    family: &'static str,
    namespace: Option<String>,
    /// Empty where a namespace spans folders, as those of the source and its tests.
    directory: &'a str,
}

struct Member<'a> {
    file: FileId,
    entry: &'a Entry,
    declared: Vec<Name>,
    /// An import wins over the package.
    imported: FxHashSet<String>,
}

/// Each link from one of `files` to another in its package.
pub(super) fn links(project: &Project, files: &[usize]) -> Result<Vec<(FileId, Link)>, ReadError> {
    let read = |&at: &usize| member(project, at as FileId).transpose();
    let mut packages = BTreeMap::<_, Vec<_>>::new();
    for (package, member) in files.par_iter().filter_map(read).collect::<Result<Vec<_>, _>>()? {
        packages.entry(package).or_default().push(member);
    }
    let shared = packages.par_iter().filter(|(_, members)| members.len() > 1);
    let links = shared.map(|(_, members)| links_among(project, members));
    Ok(links.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

fn member(project: &Project, file: FileId) -> Result<Option<(Package<'_>, Member<'_>)>, ReadError> {
    let entry = &project.snapshot.entries()[file as usize];
    let family = match Language::of_path(&entry.path).map(|language| language.name) {
        Some("java" | "kotlin") => "jvm",
        Some(family @ ("go" | "php")) => family,
        _ => return Ok(None),
    };
    let facts = project.facts(entry)?;
    Ok(facts.outline().map(|outline| {
        let is_by_folder = family == "go" || outline.namespace.is_none();
        let directory = if is_by_folder { entry.path.directory() } else { "" };
        let imported = outline.imports.iter().flat_map(|import| &import.names);
        let imported = imported.map(|name| name.bound_name().to_owned()).collect();
        let member = Member { file, entry, declared: declared(outline, family == "go"), imported };
        (Package { family, namespace: outline.namespace.clone(), directory }, member)
    }))
}

fn declared(outline: &Outline, is_go: bool) -> Vec<Name> {
    let top_level = || outline.entities.iter().filter(|entity| entity.parent.is_none());
    let own: FxHashSet<_> = top_level().map(|entity| entity.name.as_str()).collect();
    // A use of a Go method shows only by its name where its type is in another file.
    let names = top_level().filter_map(|entity| match entity.kind {
        _ if entity.is_test || ["init", "main"].contains(&&*entity.name) => None,
        EntityKind::Method if own.contains(entity.scope.trim_end_matches(':')) => None,
        EntityKind::Method => Some((entity.name.clone(), true)),
        _ => (is_go || entity.kind != EntityKind::Function || entity.is_public)
            .then(|| (entity.name.clone(), false)),
    });
    names.collect()
}

fn links_among(
    project: &Project,
    members: &[Member<'_>],
) -> Result<Vec<(FileId, Link)>, ReadError> {
    let mut declarers = FxHashMap::<&Name, Vec<&Member<'_>>>::default();
    for member in members {
        member.declared.iter().for_each(|name| declarers.entry(name).or_default().push(member));
    }
    let of_user = |user: &Member<'_>| {
        let path = &user.entry.path;
        let link = |(name, line): (Name, u32)| {
            let visible = declarers.get(&name)?.iter().filter(|it| may_use(path, &it.entry.path));
            // Modules and platforms may each declare the name, and the user itself is the nearest.
            let used = visible.max_by_key(|it| shared_bytes(path, &it.entry.path))?;
            (used.file != user.file && !user.imported.contains(&name.0)).then(|| Link {
                target: Target::File(used.file),
                kind: LinkKind::Sibling,
                line: Some(line),
                names: vec![Binding { name: name.0, ..Binding::default() }],
            })
        };
        let links = mentions(project, user.entry)?.into_iter().filter_map(link);
        Ok(links.map(|link| (user.file, link)).collect::<Vec<_>>())
    };
    let links = members.par_iter().map(of_user).collect::<Result<Vec<_>, _>>()?;
    Ok(links.into_iter().flatten().collect())
}

/// Each name in the file's code, with the line on which it first stands.
fn mentions(project: &Project, entry: &Entry) -> Result<Vec<(Name, u32)>, ReadError> {
    project.remember("mentions", entry, || {
        let text = project.snapshot.text(entry)?.unwrap_or_default();
        let (lines, mut seen) = (Lines::new(&text), FxHashSet::default());
        let first = lang::words(&text).filter(|word| seen.insert((word.text, word.is_qualified)));
        Ok(first
            .map(|it| ((it.text.to_owned(), it.is_qualified), lines.line_at(it.offset)))
            .collect())
    })
}

/// Go builds a test file only with the tests.
fn may_use(user: &RepoPath, used: &RepoPath) -> bool {
    let is_go_test = |path: &RepoPath| path.as_str().ends_with("_test.go");
    is_go_test(user) || !is_go_test(used)
}

fn shared_bytes(one: &RepoPath, other: &RepoPath) -> usize {
    one.as_str().bytes().zip(other.as_str().bytes()).take_while(|(a, b)| a == b).count()
}
