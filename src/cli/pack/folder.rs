//! The folder that a pack is written to, which may hold an earlier pack and the user's own files.
//!
//! A pack is gathered in a temporary folder inside it, so one that fails leaves it as it was.

use std::fs;
use std::path::{Path, PathBuf};

use miette::{Result, bail};
use tempfile::TempDir;

use crate::disk::{self, DiskError};
use crate::pack::{Style, is_pack_file};
use crate::path::RepoPath;
use crate::workspace::Workspace;

const DEFAULT_FOLDER: &str = "sandwiches";
const STAGING_PREFIX: &str = ".lexi-tmp-pack-";

/// Names lexi's files and no others, in case the user keeps some of their own here later.
const GITIGNORE: &str = "/.gitignore\n/.lexi-tmp-*\n/sandwich_*.md\n/sandwich_*.txt\n\
    /sandwiches_index.json\n/sandwiches_structure.json\n";

pub struct Folder {
    path: PathBuf,
    /// The path as the user would type it.
    shown: PathBuf,
    staged: Vec<String>,
    // Dropped in this order, so that a folder made in vain is empty when its turn comes.
    staging: TempDir,
    made: Made,
}

/// Folders that did not exist, innermost first. Those still empty go again when this is dropped.
struct Made(Vec<PathBuf>);

impl Folder {
    pub fn open(workspace: &Workspace, out: Option<&Path>) -> Result<Self> {
        let default = RepoPath::constant(DEFAULT_FOLDER);
        let path = out.map_or_else(|| default.under(&workspace.root), Path::to_owned);
        let missing = path.ancestors().take_while(|folder| folder.symlink_metadata().is_err());
        let made =
            Made(missing.filter(|folder| *folder != Path::new("")).map(Path::to_owned).collect());
        match out {
            Some(_) => fs::create_dir_all(&path).map_err(DiskError::on("write into", &path))?,
            // The repository decides what has this name, so a symlink is not followed.
            None => disk::create_directories(&workspace.root, &default)?,
        }
        let staging = tempfile::Builder::new().prefix(STAGING_PREFIX).tempdir_in(&path);
        let staging = staging.map_err(DiskError::on("write into", &path))?;
        let shown = match out {
            Some(out) => out.to_owned(),
            None => workspace
                .locate(".".as_ref())?
                .components()
                .map(|_| "..")
                .chain([DEFAULT_FOLDER])
                .collect(),
        };
        Ok(Self { path, shown, staged: Vec::new(), staging, made })
    }

    pub fn stage(&mut self, name: &str, text: &str) -> Result<()> {
        let file = self.path.join(name);
        fs::write(self.staging.path().join(name), text).map_err(DiskError::on("write", &file))?;
        self.staged.push(name.to_owned());
        Ok(())
    }

    /// Replaces the earlier pack with the staged one, and returns the folder's path for people.
    pub fn commit(self) -> Result<PathBuf> {
        let (mut leftovers, mut is_shared) = (Vec::new(), false);
        for found in fs::read_dir(&self.path).map_err(DiskError::on("read", &self.path))? {
            let file = found.map_err(DiskError::on("read", &self.path))?.path();
            let name = file.file_name().and_then(|name| name.to_str()).unwrap_or_default();
            let is_replaced = self.staged.iter().any(|staged| staged == name);
            if name.starts_with(STAGING_PREFIX) || Style::is_file_name(name) && is_ours(&file, name)
            {
                let is_in_use = is_replaced || file.file_name() == self.staging.path().file_name();
                leftovers.extend((!is_in_use).then_some(file));
            } else if is_replaced {
                let help = "move that file, or choose another folder with --out";
                bail!(
                    help = help,
                    "{} is not from lexi, and would be overwritten",
                    self.shown.join(name).display()
                );
            } else {
                is_shared = true;
            }
        }
        for name in &self.staged {
            let file = self.path.join(name);
            fs::rename(self.staging.path().join(name), &file)
                .map_err(DiskError::on("write", &file))?;
        }
        for file in leftovers {
            let removed =
                if file.is_dir() { fs::remove_dir_all(&file) } else { fs::remove_file(&file) };
            removed.map_err(DiskError::on("remove", &file))?;
        }
        if !is_shared && (!self.made.0.is_empty() || self.path.ends_with(DEFAULT_FOLDER)) {
            disk::write_file(&self.path.join(".gitignore"), GITIGNORE.as_bytes())?;
        }
        Ok(self.shown)
    }
}

impl Drop for Made {
    fn drop(&mut self) {
        let _ = self.0.iter().try_for_each(fs::remove_dir);
    }
}

/// Whether `path` is in the temporary folder of a pack that is running or was killed.
pub fn is_staged(path: &RepoPath) -> bool {
    path.components().any(|name| name.starts_with(STAGING_PREFIX))
}

fn is_ours(file: &Path, name: &str) -> bool {
    let is_regular = file.symlink_metadata().is_ok_and(|found| found.is_file());
    let text = is_regular.then(|| fs::read_to_string(file).ok()).flatten();
    text.zip(RepoPath::new(name).ok()).is_some_and(|(text, name)| is_pack_file(&name, &text))
}
