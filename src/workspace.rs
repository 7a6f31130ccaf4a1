//! The repository or folder that a command runs in.

use std::path::{Path, PathBuf};

use crate::disk;
use crate::facts::NoStore;
use crate::git::Repository;
use crate::path::RepoPath;
use crate::project::Project;

pub(crate) struct Workspace {
    pub root: PathBuf,
    /// `None` in a plain folder.
    pub git: Option<Repository>,
    current_directory: PathBuf,
}

/// Which version of the files to read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// The tracked files as they are on disk; all files while nothing is tracked.
    Tracked,
    /// The tracked and the untracked files as they are on disk.
    WorkingTree,
    Staged,
    Revision(String),
}

impl Workspace {
    pub fn discover(current_directory: &Path) -> miette::Result<Self> {
        let root = current_directory.to_owned();
        Ok(Self { root, git: None, current_directory: current_directory.to_owned() })
    }

    pub fn project(&self, _source: &Source) -> miette::Result<Project> {
        Project::open(disk::folder_snapshot(&self.root)?, Box::new(NoStore))
    }

    /// The repository path of a command's argument, which need not exist.
    pub fn locate(&self, argument: &Path) -> miette::Result<RepoPath> {
        Ok(RepoPath::from_relative(argument)?)
    }
}
