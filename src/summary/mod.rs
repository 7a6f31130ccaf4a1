//! A file's one-line description, and a directory's summary.

use crate::facts::Facts;
use crate::path::RepoPath;
use crate::snapshot::Entry;

/// All that a directory's summary may depend on.
pub(crate) struct Directory<'a> {
    pub path: &'a RepoPath,
    pub files: &'a [File],
    pub subdirectories: &'a [Subdirectory],
}

pub(crate) struct File {
    pub path: RepoPath,
    pub facts: Facts,
    /// Written, or else derived.
    pub description: String,
}

pub(crate) struct Subdirectory {
    pub path: RepoPath,
    /// Its whole summary.
    pub summary: String,
}

pub(crate) fn describe_file(path: &RepoPath, _facts: &Facts) -> String {
    path.name().to_owned()
}

pub(crate) fn summarize_directory(directory: &Directory<'_>) -> String {
    directory.path.name().to_owned()
}

/// The summary of a tree that is one row, from the paths of its `entries` alone.
pub(crate) fn summarize_collapsed(path: &RepoPath, _entries: &[&Entry]) -> String {
    path.name().to_owned()
}

/// The start of a summary, for the directory's row in its parent.
pub(crate) fn abridge(summary: &str) -> &str {
    summary
}

/// The name in the manifest among the root's `files`.
pub(crate) fn project_name(_files: &[File]) -> Option<String> {
    None
}
