//! The snapshot as a file system for oxc_resolver, with workspace packages linked as if installed.
//!
//! oxc_resolver wants a file system that borrows nothing, so this one holds its own list of paths
//! and the text of the only files that are ever read: manifests and tsconfigs.

use std::io;
use std::path::{Component, Path, PathBuf};

use oxc_resolver::{FileMetadata, FileSystem, ResolveError};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::files::{Files, joined};
use crate::code::packages::npm;
use crate::path::RepoPath;

const ROOT: &str = if cfg!(windows) { r"C:\repository" } else { "/repository" };

/// The files outside `node_modules`, sorted. A committed package is still a package.
pub(super) struct Paths(Vec<RepoPath>);

#[derive(Default)]
pub(super) struct Tree {
    files: FxHashSet<RepoPath>,
    folders: FxHashSet<RepoPath>,
    texts: FxHashMap<RepoPath, String>,
    /// From a path below `node_modules` to a package's folder, for a tsconfig's `extends`.
    links: FxHashMap<String, String>,
}

impl Paths {
    pub fn new(files: &Files<'_>) -> Self {
        Self(files.below("").filter(|path| !npm::is_installed(path)).cloned().collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &RepoPath> {
        self.0.iter()
    }
}

impl Tree {
    pub fn new(files: &Files<'_>, paths: Paths, npm: npm::Reader<'_>) -> Self {
        let mut texts = tsconfigs(files, &paths);
        let text = |path: &RepoPath| Some((path.clone(), npm.at(path.directory())?.text.clone()));
        texts.extend(npm.manifests().filter_map(text));
        let members = npm.all().filter(|package| npm.workspace_of(package).is_some());
        let links = members
            .filter_map(|it| Some((format!("node_modules/{}", it.name()?), it.folder.to_string())));
        let mut folders = FxHashSet::default();
        for siblings in paths.0.chunk_by(|a, b| a.directory() == b.directory()) {
            siblings[0].ancestors().all(|folder| folders.insert(folder));
        }
        Self { files: paths.0.into_iter().collect(), folders, texts, links: links.collect() }
    }

    /// The repository path of `path`, through any link.
    fn locate(&self, path: &Path) -> io::Result<String> {
        let path = relative(path).ok_or(io::ErrorKind::NotFound)?;
        if !path.starts_with("node_modules/") {
            return Ok(path);
        }
        let mut ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
        let linked = ends.find_map(|end| joined(self.links.get(&path[..end])?, &path[end..]));
        Ok(linked.unwrap_or(path))
    }
}

impl FileSystem for Tree {
    fn new() -> Self {
        Self::default()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        self.texts.get(self.locate(path)?.as_str()).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        let folder = FileMetadata::new(false, true, false);
        if Path::new(ROOT).starts_with(path) {
            return Ok(folder);
        }
        let path = self.locate(path)?;
        let is_scope = path.strip_prefix("node_modules/@").is_some_and(|rest| !rest.contains('/'));
        if path == "node_modules" || is_scope || self.folders.contains(&*path) {
            return Ok(folder);
        }
        // A manifest that does not parse would fail every import below it.
        let is_broken =
            path.rsplit('/').next() == Some("package.json") && !self.texts.contains_key(&*path);
        let is_file = self.files.contains(&*path) && !is_broken;
        is_file.then(|| FileMetadata::new(true, false, false)).ok_or(io::ErrorKind::NotFound.into())
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        match relative(path) {
            Some(path) if self.links.contains_key(&path) => {
                Ok(FileMetadata::new(false, false, true))
            }
            _ => self.metadata(path),
        }
    }

    fn read_link(&self, path: &Path) -> Result<PathBuf, ResolveError> {
        Ok(self.canonicalize(path)?)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(absolute(&self.locate(path)?))
    }
}

pub(super) fn absolute(path: &str) -> PathBuf {
    let mut absolute = PathBuf::with_capacity(ROOT.len() + 1 + path.len());
    absolute.push(ROOT);
    absolute.extend(path.split_terminator('/'));
    absolute
}

pub(super) fn relative(path: &Path) -> Option<String> {
    let mut relative = String::with_capacity(path.as_os_str().len());
    for component in path.strip_prefix(ROOT).ok()?.components() {
        let Component::Normal(name) = component else { return None };
        relative.extend([if relative.is_empty() { "" } else { "/" }, name.to_str()?]);
    }
    Some(relative)
}

/// Whether a tsconfig may extend or refer to `path`, as to `typescript-config/base.json`.
pub(super) fn may_be_tsconfig(path: &RepoPath) -> bool {
    path.extension() == Some("json")
        && (path.stem() == "base"
            || ["config", "typescript"].iter().any(|w| path.as_str().contains(w)))
}

/// Every tsconfig and jsconfig, and the other candidates whose names those mention.
fn tsconfigs(files: &Files<'_>, paths: &Paths) -> FxHashMap<RepoPath, String> {
    let candidates =
        paths.iter().filter(|path| may_be_tsconfig(path) && path.name() != "package.json");
    let (mut wanted, mut others): (Vec<_>, Vec<_>) = candidates
        .partition(|path| ["tsconfig", "jsconfig"].iter().any(|n| path.name().contains(n)));
    let mut texts = FxHashMap::default();
    while !wanted.is_empty() {
        let read = wanted.iter().filter_map(|&path| Some((path.clone(), files.text(path)?)));
        let read: Vec<_> = read.collect();
        let strings = read.iter().flat_map(|(_, text)| text.split(['"', '/']));
        let mentioned: FxHashSet<_> = strings.map(|name| name.trim_end_matches(".json")).collect();
        wanted = others.extract_if(.., |path| mentioned.contains(path.stem())).collect();
        texts.extend(read);
    }
    texts
}
