//! Go packages, by the `go.mod` files in the repository. An import names every file of a package.

use super::Resolution;
use super::files::{Files, after, distance, joined};
use crate::lang::Import;
use crate::path::RepoPath;

pub(super) struct Modules(Vec<Module>);

struct Module {
    folder: String,
    path: String,
    requires: Vec<String>,
}

impl Modules {
    pub fn new(files: &Files<'_>) -> Self {
        let read = |path: &RepoPath| Module::parse(path.directory(), &files.text(path)?);
        Self(files.named("go.mod").filter_map(read).collect())
    }

    pub fn resolve(&self, files: &Files<'_>, from: &RepoPath, import: &Import) -> Resolution {
        let path = import.specifier.as_str();
        if path.starts_with('.') {
            return package(files, joined(from.directory(), path));
        }
        let own = self.0.iter().filter(|module| from.is_within(&module.folder));
        let own = own.max_by_key(|module| module.folder.len());
        let requires = own.into_iter().flat_map(|module| &module.requires);
        let required =
            requires.filter(|name| after(path, name, '/').is_some()).max_by_key(|n| n.len());
        let local = self.0.iter().filter_map(|m| Some((m, after(path, &m.path, '/')?)));
        let local = local.min_by_key(|(module, rest)| (rest.len(), distance(from, &module.folder)));
        match (local, required) {
            (Some((module, rest)), _) if required.is_none_or(|r| r.len() <= module.path.len()) => {
                package(files, joined(&module.folder, rest))
            }
            (_, Some(required)) => Resolution::Package(required.clone()),
            _ if path.split('/').next().is_some_and(|host| host.contains('.')) => {
                Resolution::Package(path.split('/').take(3).collect::<Vec<_>>().join("/"))
            }
            _ => Resolution::Builtin,
        }
    }
}

impl Module {
    fn parse(folder: &str, text: &str) -> Option<Self> {
        let (mut path, mut requires, mut in_block) = (None, Vec::new(), false);
        for line in text.lines() {
            let mut words = line.split_whitespace().map(|word| word.trim_matches('"'));
            match (words.next(), words.next()) {
                (Some("module"), Some(name)) => path = Some(name.to_owned()),
                (Some("require"), Some("(")) => in_block = true,
                (Some(")"), _) => in_block = false,
                (Some("require"), Some(name)) => requires.push(name.to_owned()),
                (Some(name), _) if in_block => requires.push(name.to_owned()),
                _ => {}
            }
        }
        Some(Self { folder: folder.to_owned(), path: path?, requires })
    }
}

fn package(files: &Files<'_>, folder: Option<String>) -> Resolution {
    let Some(folder) = folder.and_then(|folder| RepoPath::new(&folder).ok()) else {
        return Resolution::Unresolved;
    };
    let is_source =
        |path: &&RepoPath| path.extension() == Some("go") && !path.stem().ends_with("_test");
    let sources = files.inside(&folder).filter(is_source);
    let sources: Vec<_> = sources.cloned().collect();
    if sources.is_empty() { Resolution::Unresolved } else { Resolution::Files(sources) }
}
