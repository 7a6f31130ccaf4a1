//! An npm package as its frameworks see it.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::route::{Route, RoutedFile};
use super::{Conventions, FRAMEWORKS};
use crate::code::files::upwards;
use crate::code::packages::Packages;
use crate::code::packages::npm::{EXPECTED, INSTALLED, MANIFEST, Package};
use crate::code::roles::{self, Location};
use crate::config::{Framework, Treatment};
use crate::lang::Language;
use crate::path::RepoPath;

/// Scripts in these folders are served or shipped as they are, and are no part of the app.
const SERVED_FOLDERS: [&str; 3] = ["public/", "static/", "dist/"];

pub(crate) struct App {
    pub package: Arc<Package>,
    /// The front-end framework that it uses, or else that of the package around it.
    pub framework: Option<Framework>,
    /// Some monorepos declare every dependency at their root.
    outer: Option<Arc<App>>,
    /// Each folder of file-based routes, with the framework that reads it.
    routers: Vec<(&'static dyn Conventions, &'static str)>,
}

pub(in crate::code) struct Apps {
    /// Replaces detection.
    chosen: Option<Framework>,
    /// By the folder of each manifest that indexes list.
    by_folder: OnceLock<FxHashMap<String, OnceLock<Option<Arc<App>>>>>,
}

impl Apps {
    pub fn new(chosen: Option<Framework>) -> Self {
        Self { chosen, by_folder: OnceLock::new() }
    }

    /// The innermost app that is or holds `folder`.
    pub fn at(&self, packages: &Packages<'_>, folder: &str) -> Option<&App> {
        upwards(folder).find_map(|folder| self.exactly(packages, folder)).map(Arc::as_ref)
    }

    pub fn all<'a>(&'a self, packages: &'a Packages<'_>) -> impl Iterator<Item = &'a App> {
        let mut folders = Vec::from_iter(self.slots(packages).keys());
        folders.sort_unstable();
        folders.into_iter().filter_map(|folder| self.exactly(packages, folder)).map(Arc::as_ref)
    }

    fn exactly(&self, packages: &Packages<'_>, folder: &str) -> Option<&Arc<App>> {
        let load = || {
            let is_listed = |package: &&Arc<Package>| {
                let manifest = package.folder.concat(&RepoPath::constant(MANIFEST));
                !package.is_only_options()
                    && packages.files.project().scope.treat(&manifest) == Treatment::Listed
            };
            let package = packages.npm().at(folder).filter(is_listed).cloned();
            let package = package.or_else(|| self.is_root(folder).then(Arc::default))?;
            let outer = upwards(folder).skip(1).find_map(|above| self.exactly(packages, above));
            let framework = (self.chosen)
                .or_else(|| detect(&package, INSTALLED))
                .or_else(|| detect(&package, EXPECTED))
                .or_else(|| outer?.framework);
            Some(Arc::new(App::new(package, framework, outer.cloned())))
        };
        self.slots(packages).get(folder)?.get_or_init(load).as_ref()
    }

    fn slots(&self, packages: &Packages<'_>) -> &FxHashMap<String, OnceLock<Option<Arc<App>>>> {
        self.by_folder.get_or_init(|| {
            let folders = packages.npm().manifests().map(RepoPath::directory);
            let folders = folders.chain(self.is_root("").then_some(""));
            folders.map(|folder| (folder.to_owned(), OnceLock::new())).collect()
        })
    }

    /// Whether `folder` is an app only because a framework was chosen for the whole project.
    fn is_root(&self, folder: &str) -> bool {
        folder.is_empty() && self.chosen.is_some()
    }
}

impl App {
    fn new(package: Arc<Package>, framework: Option<Framework>, outer: Option<Arc<Self>>) -> Self {
        let app = Self { package, framework, outer, routers: Vec::new() };
        let routers = FRAMEWORKS.iter().flat_map(|&framework| {
            framework.routed_folders(&app).iter().map(move |&folder| (framework, folder))
        });
        Self { routers: routers.collect(), ..app }
    }

    pub fn folder(&self) -> &RepoPath {
        &self.package.folder
    }

    /// The version of `dependency` that this package, or the nearest one around it, asks for.
    pub fn version_of(&self, dependency: &str) -> Option<&str> {
        let mut outwards = std::iter::successors(Some(self), |app| app.outer.as_deref());
        outwards.find_map(|app| app.package.version_of(dependency))
    }

    pub fn declares(&self, dependency: &str) -> bool {
        self.version_of(dependency).is_some()
    }

    /// `path` from the package's folder.
    pub fn inner<'p>(&self, path: &'p RepoPath) -> &'p str {
        path.relative_to(self.folder().as_str()).unwrap_or(path.as_str())
    }

    /// Whether the file at `path` is part of the app, and not one of its tests, stories, type
    /// declarations or served scripts.
    pub(in crate::code) fn includes(&self, path: &RepoPath, has_test_cases: bool) -> bool {
        let is_served = SERVED_FOLDERS.iter().any(|folder| self.inner(path).starts_with(folder))
            && Language::of_path(path).is_some_and(Language::is_script);
        let (root, routes) = (self.folder().as_str(), self.routed_folder(path));
        !is_served && is_shipped(Location { path, root, routes }, has_test_cases)
    }

    /// Whether any framework supplies names to its files without an import.
    pub(in crate::code) fn has_implicit_uses(&self) -> bool {
        FRAMEWORKS.iter().any(|framework| framework.supplies_to(self))
    }

    pub(in crate::code) fn route(
        &self,
        path: &RepoPath,
        language: Language,
        id: Option<&str>,
    ) -> Option<Route> {
        let (framework, folder) = self.router_of(path).filter(|_| self.includes(path, false))?;
        framework.route(&RoutedFile { id, ..RoutedFile::new(path, language, folder)? })
    }

    /// The folder of file-based routes that holds `path`.
    pub fn routed_folder<'p>(&self, path: &'p RepoPath) -> Option<&'p str> {
        Some(self.router_of(path)?.1)
    }

    fn router_of<'p>(&self, path: &'p RepoPath) -> Option<(&'static dyn Conventions, &'p str)> {
        let inner = self.inner(path);
        let inner = inner.strip_prefix("src/").unwrap_or(inner);
        self.routers.iter().find_map(|&(framework, folder)| {
            let rest = inner.strip_prefix(folder)?.strip_prefix('/')?;
            Some((framework, &path.as_str()[..path.as_str().len() - rest.len() - 1]))
        })
    }
}

/// Whether a file is none of the tests, stories and type declarations that surround an app.
pub(in crate::code) fn is_shipped(location: Location<'_>, has_test_cases: bool) -> bool {
    let path = location.path;
    !location.is_test(has_test_cases) && !roles::is_story(path) && !roles::is_type_stub(path)
}

/// Whether two versions of a manifest give every file the same role and route. A new version of a
/// dependency changes neither.
pub(in crate::code) fn has_same_conventions(old: &Package, new: &Package) -> bool {
    let mut lists = INSTALLED.iter().chain(&EXPECTED);
    old.is_only_options() == new.is_only_options()
        && lists.all(|list| old.listed_in(list).eq(new.listed_in(list)))
}

fn detect(package: &Package, lists: [&str; 2]) -> Option<Framework> {
    let is_listed =
        |name: &&str| lists.iter().any(|list| package.manifest[list].get(name).is_some());
    let mut known = FRAMEWORKS.iter().filter_map(|framework| framework.detection());
    known.find(|(_, signs)| signs.iter().any(is_listed)).map(|(framework, _)| framework)
}
