//! Copies of outputs whose content would otherwise be lost.

use std::fmt;
use std::path::PathBuf;

use super::State;
use crate::config::Scope;
use crate::disk::{self, DiskError};
use crate::path::RepoPath;
use crate::snapshot::{EntryKind, Snapshot};
use crate::workspace::Workspace;

pub(super) const KEPT_FOLDER: &str = "kept";

pub(crate) struct Keeper<'a> {
    workspace: &'a Workspace,
    snapshot: &'a Snapshot,
    /// Says what lexi wrote.
    state: Option<&'a State>,
}

/// An output that held content which was neither lexi's nor committed.
pub(crate) struct Kept {
    pub(super) path: RepoPath,
    copy: PathBuf,
}

impl<'a> Keeper<'a> {
    pub fn new(workspace: &'a Workspace, snapshot: &'a Snapshot, state: Option<&'a State>) -> Self {
        Self { workspace, snapshot, state }
    }

    /// Copies the file at `path`, which is about to become `replacement`, unless nothing is lost.
    pub fn keep(&self, path: &RepoPath, replacement: Option<&str>) -> miette::Result<Option<Kept>> {
        let root = &self.workspace.root;
        let file = path.under(root);
        let metadata = disk::metadata(&file).map_err(DiskError::on("read", &file))?;
        let Some(kind) = metadata.and_then(|found| disk::entry_kind(found.file_type())) else {
            return Ok(None);
        };
        // The config only has its revision moved, and nothing is written behind a symlink.
        if !Scope::is_output(path)
            || !disk::is_real_directory(root, &path.parent().unwrap_or_default())
        {
            return Ok(None);
        }
        let bytes = disk::read(&file, kind).map_err(DiskError::on("keep a copy of", &file))?;
        let is_safe = |bytes: &[u8]| {
            let id = self.snapshot.id_of(bytes);
            self.state.is_some_and(|state| state.outputs.get(path) == Some(&id))
                || self.workspace.git.as_ref().is_some_and(|git| git.has_blob(&id))
        };
        let text = crate::text::decode(&bytes).filter(|_| kind == EntryKind::File);
        if is_safe(&bytes)
            || text.is_some_and(|text| Some(&*text) == replacement || is_safe(text.as_bytes()))
        {
            return Ok(None);
        }
        Ok(Some(Kept { path: path.clone(), copy: self.copy(path, &bytes)? }))
    }

    /// Copies `text` whether or not git holds it.
    pub fn keep_text(&self, path: &RepoPath, text: &str) -> miette::Result<Kept> {
        Ok(Kept { path: path.clone(), copy: self.copy(path, text.as_bytes())? })
    }

    fn copy(&self, path: &RepoPath, bytes: &[u8]) -> miette::Result<PathBuf> {
        // Named by content, so that no copy replaces another.
        let version = format!("{KEPT_FOLDER}/{:016x}", xxhash_rust::xxh3::xxh3_64(bytes));
        let (folder, copy) =
            (self.workspace.state_directory(), RepoPath::new(&version)?.concat(path));
        std::fs::create_dir_all(&folder).map_err(DiskError::on("write into", &folder))?;
        disk::write(&folder, &copy, bytes)?;
        Ok(copy.under(&folder))
    }
}

impl fmt::Display for Kept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} had content that no commit holds; a copy is at {}",
            self.path,
            self.copy.display()
        )
    }
}
