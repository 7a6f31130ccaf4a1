//! Look-ups among the files of a snapshot.

use std::cmp::Reverse;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::config::Treatment;
use crate::lang::{Language, Outline};
use crate::path::{RepoPath, directory_of};
use crate::project::Project;
use crate::snapshot::{Child, Entry, EntryKind, ReadError};

/// A position in the snapshot's entries.
pub(crate) type FileId = u32;

pub(crate) struct Files<'a> {
    project: &'a Project,
    /// The regular files of each name, sorted.
    by_name: OnceLock<FxHashMap<Box<str>, Vec<FileId>>>,
    /// Resolving an import tries many paths, and a hash is several times quicker than a search.
    by_path: OnceLock<FxHashMap<RepoPath, FileId>>,
}

impl<'a> Files<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, by_name: OnceLock::new(), by_path: OnceLock::new() }
    }

    pub fn project(&self) -> &'a Project {
        self.project
    }

    pub fn ids(&self) -> std::ops::Range<FileId> {
        0..self.project.snapshot.entries().len() as FileId
    }

    /// The files that have a row in an index.
    pub fn listed(&self) -> impl Iterator<Item = FileId> + use<'a> {
        let treated = (0..).zip(self.project.scope.treat_all(self.project.snapshot.entries()));
        treated.filter(|(_, (_, how))| *how == Treatment::Listed).map(|(file, _)| file)
    }

    pub fn id_of(&self, path: &RepoPath) -> Option<FileId> {
        self.id_at(path.as_str())
    }

    /// The file at `path`, or those in the folder. A collapsed or excluded tree counts only if it is
    /// the one named.
    pub fn at_or_below(&self, path: &RepoPath) -> Vec<FileId> {
        if let Some(file) = self.id_of(path) {
            return vec![file];
        }
        let Project { scope, snapshot, .. } = self.project;
        let named = scope.treat_directory(path);
        let treated = scope.treat_all(snapshot.below(path.as_str()));
        let wanted = treated.filter(|(_, how)| *how == named || *how == Treatment::Listed);
        wanted.filter_map(|(entry, _)| self.id_of(&entry.path)).collect()
    }

    /// The regular file at exactly this path.
    pub fn regular(&self, path: &str) -> Option<&'a RepoPath> {
        self.target(path).filter(|entry| entry.is_file()).map(|entry| &entry.path)
    }

    pub fn entry(&self, file: FileId) -> &'a Entry {
        &self.project.snapshot.entries()[file as usize]
    }

    /// Whether the file may be in a language with imports and references. One with no extension may
    /// be a script, which only its first line tells.
    pub fn may_be_code(&self, file: FileId) -> bool {
        let entry = self.entry(file);
        let language = Language::of_path(&entry.path);
        entry.is_file()
            && language.map_or(entry.path.extension().is_none(), |it| it.family().is_some())
    }

    pub fn path(&self, file: FileId) -> &'a RepoPath {
        &self.entry(file).path
    }

    /// The regular files at any depth below `directory`, sorted.
    pub fn below(&self, directory: &str) -> impl Iterator<Item = &'a RepoPath> + use<'a> {
        let entries = self.project.snapshot.below(directory).iter();
        entries.filter(|entry| entry.is_file()).map(|entry| &entry.path)
    }

    /// All that an import can name: every file and symlink.
    pub fn targets(&self) -> impl Iterator<Item = &'a RepoPath> + use<'a> {
        let entries = self.project.snapshot.entries().iter();
        entries.filter(|entry| entry.kind != EntryKind::Submodule).map(|entry| &entry.path)
    }

    /// The regular files directly in `directory`, sorted.
    pub fn inside(&self, directory: &RepoPath) -> impl Iterator<Item = &'a RepoPath> + use<'a> {
        self.project.snapshot.children(directory).filter_map(|child| match child {
            Child::Entry(entry) if entry.is_file() => Some(&entry.path),
            _ => None,
        })
    }

    /// Like [`Self::named`], but by one pass over the paths, which is quicker for a single name.
    pub fn named_once(&self, name: &'a str) -> impl Iterator<Item = &'a RepoPath> + use<'a> {
        self.below("").filter(move |path| path.as_str().ends_with(name) && path.name() == name)
    }

    /// Every regular file called `name`, sorted.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &'a RepoPath> + use<'a, '_> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            for file in self.ids().filter(|&file| self.entry(file).is_file()) {
                by_name.entry(self.path(file).name().into()).or_default().push(file);
            }
            by_name
        });
        by_name.get(name).into_iter().flatten().map(|&file| self.path(file))
    }

    /// The file that `relative`, with its `.` and `..`, leads to from `directory`. A symlink counts
    /// as a file itself, and is not followed.
    pub fn at(&self, directory: &str, relative: &str) -> Option<RepoPath> {
        self.target(&joined(directory, relative)?).map(|entry| entry.path.clone())
    }

    pub fn is_directory(&self, path: &str) -> bool {
        self.project.snapshot.is_directory(path)
    }

    /// The files whose last components are `tail`.
    pub fn ending_with<'s>(&'s self, tail: &'s str) -> impl Iterator<Item = &'a RepoPath> + 's {
        self.named(tail.rsplit('/').next().unwrap_or(tail)).filter(move |path| {
            let head = path.as_str().strip_suffix(tail);
            head.is_some_and(|head| head.is_empty() || head.ends_with('/'))
        })
    }

    /// A file that cannot be read steers nothing; whoever lists it reports the fault.
    pub fn text(&self, path: &RepoPath) -> Option<String> {
        self.project.snapshot.text(self.target(path.as_str())?).ok()?
    }

    pub fn json(&self, path: &RepoPath) -> Option<serde_json::Value> {
        serde_json::from_str(&self.text(path)?).ok()
    }

    /// Like [`Self::text`], for a small file that most commits need. The store is quicker than git.
    pub fn remembered_text(&self, entry: &Entry) -> Option<String> {
        let read = || self.project.snapshot.text(entry);
        self.project.remember::<_, ReadError>("text", entry, read).ok()?
    }

    pub fn outline(&self, path: &RepoPath) -> Option<Outline> {
        self.project.facts(self.target(path.as_str())?).ok()?.into_outline()
    }

    /// The file or symlink at exactly this path.
    pub fn target(&self, path: &str) -> Option<&'a Entry> {
        Some(self.entry(self.id_at(path)?)).filter(|entry| entry.kind != EntryKind::Submodule)
    }

    fn id_at(&self, path: &str) -> Option<FileId> {
        let all = || self.ids().map(|file| (self.path(file).clone(), file)).collect();
        self.by_path.get_or_init(all).get(path).copied()
    }
}

/// `relative` followed from `directory`; `None` if it leaves the repository.
pub(crate) fn joined(directory: &str, relative: &str) -> Option<String> {
    let mut path = String::with_capacity(directory.len() + relative.len() + 1);
    path.push_str(directory);
    for name in relative.split('/') {
        match name {
            "" | "." => {}
            ".." if path.is_empty() => return None,
            ".." => path.truncate(directory_of(&path).len()),
            _ if path.is_empty() => path.push_str(name),
            _ => path.extend(["/", name]),
        }
    }
    Some(path)
}

/// `directory` and each one above it, ending with the root.
pub(super) fn upwards(directory: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::successors(Some(directory), |directory| {
        (!directory.is_empty()).then(|| directory_of(directory))
    })
}

/// A sort key: most directories shared with `from`, then the shallowest.
pub(super) fn distance(from: &RepoPath, to: &str) -> impl Ord + use<> {
    (Reverse(shared_folders(from, to)), to.matches('/').count())
}

/// How many names the two paths have in common at their start.
pub(super) fn shared_folders(one: &RepoPath, other: &str) -> usize {
    one.components().zip(other.split('/')).take_while(|(a, b)| a == b).count()
}

pub(super) fn nearest<'a>(
    from: &RepoPath,
    candidates: impl Iterator<Item = &'a RepoPath>,
) -> Option<RepoPath> {
    candidates.min_by_key(|path| distance(from, path.as_str())).cloned()
}

/// What follows `prefix` in `name`, if that is nothing or starts with `separator`.
pub(super) fn after<'a>(name: &'a str, prefix: &str, separator: char) -> Option<&'a str> {
    name.strip_prefix(prefix).filter(|rest| rest.is_empty() || rest.starts_with(separator))
}

/// Whether `word` is in a list that has spaces between its words.
pub(super) fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}
