//! The files that maps are made of, with their imports resolved.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::kinds::{File, Kind};
use super::module::{Module, language_of, web_language};
use super::packages::{Package, Packages};
use super::routes::Route;
use crate::config::Treatment;
use crate::graph::resolve::{Resolution, Resolver};
use crate::lang::{Flaw, Import, ImportKind};
use crate::path::RepoPath;
use crate::project::Project;
use crate::snapshot::{Entry, ReadError};

pub(super) struct Survey {
    pub packages: Packages,
    /// The files of front-end packages, and those that they reach by imports. Sorted by path.
    pub sources: Vec<Source>,
}

pub(super) struct Source {
    pub path: RepoPath,
    pub language: &'static str,
    /// A position in [`Packages::all`].
    pub package: Option<usize>,
    pub module: Module,
    pub kind: Kind,
    pub route: Option<Route>,
    pub flaw: Option<Flaw>,
    /// For each import, the positions of the sources that it names.
    pub targets: Vec<Vec<usize>>,
    /// The third-party packages that it imports.
    pub dependencies: Vec<String>,
}

/// A source whose targets are still paths.
type Unlinked = (Source, Vec<Vec<RepoPath>>);

struct Loader<'a> {
    project: &'a Project,
    packages: &'a Packages,
    resolver: Resolver<'a>,
}

impl Survey {
    pub fn new(project: &Project, packages: Packages) -> Result<Self, ReadError> {
        let loader = Loader { project, packages: &packages, resolver: Resolver::new(project) };
        let is_front_end = |entry: &&Entry| {
            web_language(&entry.path).is_some()
                && packages.of(&entry.path).is_some_and(|package| package.framework.is_some())
        };
        let mut wave: Vec<_> = project.listed().filter(is_front_end).collect();
        let mut seen: FxHashSet<_> = wave.iter().map(|entry| entry.path.clone()).collect();
        let mut loaded = Vec::new();
        while !wave.is_empty() {
            let found: Vec<_> = wave.par_iter().map(|entry| loader.load(entry)).collect();
            let known = loaded.len();
            for source in found {
                loaded.extend(source?);
            }
            let reached = loaded[known..].iter().flat_map(|(_, targets)| targets).flatten();
            wave = reached
                .filter(|path| seen.insert((*path).clone()))
                .filter(|path| project.scope.treat(path) == Treatment::Listed)
                .filter_map(|path| project.snapshot.get(path.as_str()))
                .collect();
        }
        Ok(Self { sources: link(loaded), packages })
    }

    pub fn package_of(&self, source: &Source) -> Option<&Package> {
        source.package.map(|position| &self.packages.all[position])
    }
}

impl Source {
    pub fn is_component(&self) -> bool {
        matches!(self.kind, Kind::Component { .. })
    }

    /// Each import with the sources that it names.
    pub fn imports(&self) -> impl Iterator<Item = (&Import, &[usize])> {
        self.module.imports.iter().zip(self.targets.iter().map(Vec::as_slice))
    }
}

impl Loader<'_> {
    fn load(&self, entry: &Entry) -> Result<Option<Unlinked>, ReadError> {
        let (path, package) = (&entry.path, self.packages.of(&entry.path));
        let Some(language) = language_of(path, package).filter(|_| entry.is_file()) else {
            return Ok(None);
        };
        let facts = self.project.facts(entry)?;
        let module = facts.outline().map(|it| Module::new(it, package)).unwrap_or_default();
        let route = package.and_then(|package| Route::of(path, package));
        let kind = match package.filter(|package| package.framework.is_some()) {
            Some(package) => {
                File { path, language, module: &module, package, route: route.as_ref() }.kind()
            }
            None => Kind::Other,
        };
        let (mut targets, mut dependencies) = (Vec::new(), Vec::new());
        for import in &module.imports {
            let resolution = self.resolver.resolve(path, language, import);
            dependencies.extend(self.dependency(import, &resolution, package));
            targets.push(match resolution {
                Resolution::Files(paths) => paths,
                _ => Vec::new(),
            });
        }
        let source = Source {
            path: path.clone(),
            language,
            package: self.packages.position_of(path),
            module,
            kind,
            route,
            flaw: facts.outline().and_then(|outline| outline.flaw),
            targets: Vec::new(),
            dependencies,
        };
        Ok(Some((source, targets)))
    }

    /// For what may be an asset, such as `icons/close.svg`, only the manifest decides, so that adding
    /// or deleting an asset changes no map.
    fn dependency(
        &self,
        import: &Import,
        resolution: &Resolution,
        package: Option<&Package>,
    ) -> Option<String> {
        let specifier = import.specifier.split('?').next()?.trim_start_matches('~');
        let file = RepoPath::new(specifier.rsplit('/').next()?).ok();
        let is_asset =
            file.is_some_and(|it| it.extension().is_some() && web_language(&it).is_none());
        match resolution {
            Resolution::Package(name) if !is_asset => Some(name.clone()),
            Resolution::Files(paths) if paths.iter().any(|it| web_language(it).is_some()) => None,
            _ if is_asset && import.kind != ImportKind::Glob => {
                let parts = if specifier.starts_with('@') { 2 } else { 1 };
                let name = specifier.split('/').take(parts).collect::<Vec<_>>().join("/");
                let is_local = self.packages.all.iter().any(|it| it.name.as_ref() == Some(&name));
                (package?.declares(&name) && !is_local).then_some(name)
            }
            _ => None,
        }
    }
}

fn link(mut loaded: Vec<Unlinked>) -> Vec<Source> {
    loaded.sort_unstable_by(|(a, _), (b, _)| a.path.cmp(&b.path));
    let paths = loaded.iter().map(|(source, _)| source.path.clone());
    let positions: FxHashMap<_, _> = paths.zip(0..).collect();
    let find =
        |paths: &Vec<RepoPath>| paths.iter().filter_map(|it| positions.get(it).copied()).collect();
    let each = loaded.into_iter();
    each.map(|(source, targets)| Source { targets: targets.iter().map(find).collect(), ..source })
        .collect()
}
