//! A folder outside git as a snapshot.

use std::io;
use std::path::{Path, PathBuf};

use miette::{IntoDiagnostic, WrapErr};
use rayon::prelude::*;

use super::DiskError;
use crate::path::RepoPath;
use crate::snapshot::{BlobId, Change, Contents, Entry, EntryKind, Snapshot};

struct Folder(PathBuf);

/// The files below `root` that its own `.gitignore` files leave in.
pub(crate) fn folder_snapshot(root: &Path) -> miette::Result<Snapshot> {
    let entries = walk(root)?.into_par_iter().map(|(path, kind)| {
        let file = path.under(root);
        let id = match super::read(&file, kind) {
            Ok(bytes) => BlobId::of(&bytes),
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => BlobId::TOO_LARGE,
            Err(error) => return Err(DiskError::on("read", &file)(error)),
        };
        Ok(Entry { path, kind, id })
    });
    let entries = entries.collect::<Result<_, _>>()?;
    let mut snapshot = Snapshot::new(entries, Box::new(Folder(root.to_owned())));
    snapshot.status.uncommitted = snapshot.entries().iter().map(Change::addition).collect();
    Ok(snapshot)
}

/// The files and symlinks below `root`. Ignore rules from outside it never apply.
fn walk(root: &Path) -> miette::Result<Vec<(RepoPath, EntryKind)>> {
    let walk = ignore::WalkBuilder::new(root)
        .standard_filters(false)
        .git_ignore(true)
        .require_git(false)
        .filter_entry(|found| !found.file_name().eq_ignore_ascii_case(".git"))
        .build();
    let mut files = Vec::new();
    for found in walk {
        let found = found.into_diagnostic().wrap_err("cannot list the folder's files")?;
        if let Some(kind) = found.file_type().and_then(super::entry_kind)
            && let Ok(relative) = found.path().strip_prefix(root)
        {
            files.push((RepoPath::from_relative(relative)?, kind));
        }
    }
    Ok(files)
}

impl Contents for Folder {
    fn read(&self, entry: &Entry) -> io::Result<Vec<u8>> {
        super::read(&entry.path.under(&self.0), entry.kind)
    }
}
