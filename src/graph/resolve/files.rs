//! The look-ups in a snapshot that the resolvers of all languages share.

use std::cmp::Reverse;
use std::sync::OnceLock;

use crate::facts::Content;
use crate::lang::Outline;
use crate::path::RepoPath;
use crate::project::Project;
use crate::snapshot::{Child, Entry, EntryKind};

pub(super) struct Files<'a> {
    project: &'a Project,
    /// The positions of the snapshot's files, sorted by name.
    by_name: OnceLock<Vec<usize>>,
}

impl<'a> Files<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, by_name: OnceLock::new() }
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

    /// Every regular file called `name`, sorted.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &'a RepoPath> + use<'a, '_> {
        let entries = self.project.snapshot.entries();
        let by_name = self.by_name.get_or_init(|| {
            let mut files: Vec<_> =
                (0..entries.len()).filter(|&at| entries[at].is_file()).collect();
            files.sort_by_cached_key(|&at| entries[at].path.name());
            files
        });
        let rest = &by_name[by_name.partition_point(|&at| entries[at].path.name() < name)..];
        let count = rest.partition_point(|&at| entries[at].path.name() == name);
        rest[..count].iter().map(move |&at| &entries[at].path)
    }

    /// The file that `relative`, with its `.` and `..`, leads to from `directory`. A symlink counts
    /// as a file itself, and is not followed.
    pub fn at(&self, directory: &str, relative: &str) -> Option<RepoPath> {
        self.entry(&joined(directory, relative)?).map(|entry| entry.path.clone())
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
        self.project.snapshot.text(self.entry(path.as_str())?).ok()?
    }

    pub fn json(&self, path: &RepoPath) -> Option<serde_json::Value> {
        serde_json::from_str(&self.text(path)?).ok()
    }

    pub fn outline(&self, path: &RepoPath) -> Option<Box<Outline>> {
        match self.project.facts(self.entry(path.as_str())?).ok()?.content {
            Content::Text(outline) => Some(outline),
            _ => None,
        }
    }

    fn entry(&self, path: &str) -> Option<&'a Entry> {
        self.project.snapshot.get(path).filter(|entry| entry.kind != EntryKind::Submodule)
    }
}

/// `relative` followed from `directory`; `None` if it leaves the repository.
pub(super) fn joined(directory: &str, relative: &str) -> Option<String> {
    let mut path = String::with_capacity(directory.len() + relative.len() + 1);
    path.push_str(directory);
    for name in relative.split('/') {
        match name {
            "" | "." => {}
            ".." if path.is_empty() => return None,
            ".." => path.truncate(path.rfind('/').unwrap_or(0)),
            _ if path.is_empty() => path.push_str(name),
            _ => path.extend(["/", name]),
        }
    }
    Some(path)
}

/// `directory` and each one above it, ending with the root.
pub(super) fn upwards(directory: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::successors(Some(directory), |directory| {
        (!directory.is_empty()).then(|| directory.rsplit_once('/').map_or("", |(above, _)| above))
    })
}

/// A sort key: most directories shared with `from`, then the shallowest.
pub(super) fn distance(from: &RepoPath, to: &str) -> impl Ord + use<> {
    let shared = from.components().zip(to.split('/')).take_while(|(a, b)| a == b).count();
    (Reverse(shared), to.matches('/').count())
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
