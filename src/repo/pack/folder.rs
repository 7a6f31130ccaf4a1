//! The folder that a pack is written to, which may hold an earlier pack and the user's own files.
//!
//! A pack is gathered in a file without a name, which the system removes however lexi ends. The
//! folder is touched only once the pack is whole.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use miette::{Result, bail};
use rayon::prelude::*;
use signal_hook::consts::{SIGINT, SIGTERM};
use tempfile::TempPath;

use crate::disk::{self, DiskError, Lock};
use crate::pack::{DEEP_INDEX_FILE, INDEX_FILE, Style, is_pack_file};
use crate::path::RepoPath;
use crate::repo::Observer;
use crate::sync::Kept;
use crate::workspace::Workspace;

const DEFAULT_FOLDER: &str = "sandwiches";
const STAGING_PREFIX: &str = ".lexi-tmp-pack-";

/// Names lexi's files and no others, in case the user keeps some of their own here later.
const GITIGNORE: &str = "/.gitignore\n/.lexi-tmp-*\n/sandwich_*.md\n/sandwich_*.txt\n\
    /sandwiches_index.json\n/sandwiches_structure.json\n";

pub(super) struct Folder {
    path: PathBuf,
    /// The path as the user would type it.
    shown: PathBuf,
    /// The workspace's root.
    root: PathBuf,
    /// The name and length of each file in `staging`, in order.
    staged: Vec<(String, u64)>,
    staging: File,
}

/// What the folder holds before a pack is written to it.
#[derive(Default)]
struct ExistingFiles {
    /// The files of the earlier pack.
    earlier: Vec<PathBuf>,
    /// What a pack that was killed left behind.
    abandoned: Vec<PathBuf>,
    has_other_files: bool,
}

impl Folder {
    pub fn open(workspace: &Workspace, out: Option<&Path>) -> Result<Self> {
        let default = RepoPath::constant(DEFAULT_FOLDER);
        let path = out.map_or_else(|| default.under(&workspace.root), Path::to_owned);
        // The repository decides what has the default name, so a symlink there is refused.
        if out.is_none() && path.is_symlink() {
            disk::create_directories(&workspace.root, &default)?;
        }
        // This is on the pack's own file system, where the system's temporary folder may be memory.
        let nearest = path.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."));
        let staging = tempfile::tempfile_in(nearest).map_err(DiskError::on("write into", &path))?;
        let shown = match out {
            Some(out) => out.to_owned(),
            None => workspace
                .locate(".".as_ref())?
                .components()
                .map(|_| "..")
                .chain([DEFAULT_FOLDER])
                .collect(),
        };
        Ok(Self { path, shown, root: workspace.root.clone(), staged: Vec::new(), staging })
    }

    pub fn stage(&mut self, name: &str, text: &str) -> Result<()> {
        let file = self.path.join(name);
        self.staging.write_all(text.as_bytes()).map_err(DiskError::on("write", &file))?;
        self.staged.push((name.to_owned(), text.len() as u64));
        Ok(())
    }

    /// Replaces the earlier pack with the staged one, and returns the folder's path for people.
    pub fn commit(self, observer: &dyn Observer) -> Result<PathBuf> {
        let is_new = !self.path.exists();
        fs::create_dir_all(&self.path).map_err(DiskError::on("write into", &self.path))?;
        let _lock = Lock::on_folder(&self.path);
        let found = self.existing_files()?;
        for file in self.edited(&found.earlier) {
            let bytes = fs::read(file).map_err(DiskError::on("keep a copy of", file))?;
            let copy = Kept::copy_of_file(&Workspace::discover(&self.root)?, file, &bytes)?;
            observer.alert(&copy.to_string());
        }
        without_interruption(|| -> Result<()> {
            self.replace(&found)?;
            if !found.has_other_files && (is_new || self.path.ends_with(DEFAULT_FOLDER)) {
                disk::write_file(&self.path.join(".gitignore"), GITIGNORE.as_bytes())?;
            }
            Ok(())
        })?;
        Ok(self.shown)
    }

    /// Sorts out what the folder holds. It fails if a file of the user's is in the way.
    fn existing_files(&self) -> Result<ExistingFiles> {
        let mut found = ExistingFiles::default();
        for entry in fs::read_dir(&self.path).map_err(DiskError::on("read", &self.path))? {
            let file = entry.map_err(DiskError::on("read", &self.path))?.path();
            let name = file.file_name().and_then(|name| name.to_str()).unwrap_or_default();
            if name.starts_with(STAGING_PREFIX) {
                found.abandoned.push(file);
            } else if Style::is_file_name(name) && is_ours(&file, name) {
                found.earlier.push(file);
            } else if self.writes(&file) {
                let help = "move that file, or choose another folder with --out";
                bail!(
                    help = help,
                    "{} is not from lexi, and would be overwritten",
                    self.shown.join(name).display()
                );
            } else {
                found.has_other_files = true;
            }
        }
        Ok(found)
    }

    /// The files of the `earlier` pack that were saved after it was written. No file of a pack is
    /// newer than its indexes, and the format has no checksum of a whole sandwich to go by.
    fn edited<'a>(&self, earlier: &'a [PathBuf]) -> impl Iterator<Item = &'a PathBuf> {
        let modified = |file: &Path| fs::metadata(file).and_then(|found| found.modified()).ok();
        let indexes = [INDEX_FILE, DEEP_INDEX_FILE].map(|name| modified(&self.path.join(name)));
        let written = indexes.into_iter().flatten().min();
        earlier.iter().filter(move |file| modified(file) > written)
    }

    fn replace(&self, found: &ExistingFiles) -> Result<(), DiskError> {
        // Every file is whole before the first is replaced, so a full disk spares the earlier pack.
        let temporaries =
            self.temporary_files().map_err(DiskError::on("write into", &self.path))?;
        for (temporary, (name, _)) in temporaries.into_iter().zip(&self.staged) {
            let file = self.path.join(name);
            let moved = temporary.persist(&file).map_err(|failure| failure.error);
            moved.map_err(DiskError::on("write", &file))?;
        }
        for file in found.earlier.iter().filter(|file| !self.writes(file)).chain(&found.abandoned) {
            let removed =
                if file.is_dir() { fs::remove_dir_all(file) } else { fs::remove_file(file) };
            removed.map_err(DiskError::on("remove", file))?;
        }
        Ok(())
    }

    /// A file in the folder for each staged one, all with the same time of modification.
    fn temporary_files(&self) -> io::Result<Vec<TempPath>> {
        let mut staging = &self.staging;
        let written = staging.metadata()?.modified()?;
        staging.rewind()?;
        let texts = self.staged.iter().enumerate().map(|(position, (name, length))| {
            let mut text = Vec::with_capacity(*length as usize);
            staging.take(*length).read_to_end(&mut text).map(|_| (position, name, text))
        });
        let files = texts.par_bridge().map(|read| {
            let (position, name, text) = read?;
            let mut file =
                disk::replacement_for(&self.path.join(name), &self.path, STAGING_PREFIX)?;
            file.as_file_mut().write_all(&text)?;
            // Where times cannot be set, the next pack only makes a needless copy.
            let _ = file.as_file().set_modified(written);
            Ok((position, file.into_temp_path()))
        });
        Ok(files.collect::<io::Result<BTreeMap<_, _>>>()?.into_values().collect())
    }

    fn writes(&self, file: &Path) -> bool {
        self.staged.iter().any(|(name, _)| file.ends_with(name))
    }
}

/// Runs `work` to its end, and only then obeys a Ctrl-C or a request to terminate.
fn without_interruption<T>(work: impl FnOnce() -> T) -> T {
    let (is_over, received) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
    for signal in [SIGINT, SIGTERM] {
        // Without these, the signal ends lexi at once, and the next pack removes what is left.
        let _ = signal_hook::flag::register_conditional_default(signal, is_over.clone());
        let _ = signal_hook::flag::register_usize(signal, received.clone(), signal as usize);
    }
    let result = work();
    is_over.store(true, Ordering::SeqCst);
    if let signal @ 1.. = received.load(Ordering::SeqCst) {
        let _ = signal_hook::low_level::raise(signal as i32);
    }
    result
}

/// Whether `path` is a temporary file of a pack that is running or was killed.
pub(super) fn is_staged(path: &RepoPath) -> bool {
    path.components().any(|name| name.starts_with(STAGING_PREFIX))
}

fn is_ours(file: &Path, name: &str) -> bool {
    let is_regular = file.symlink_metadata().is_ok_and(|found| found.is_file());
    let text = is_regular.then(|| fs::read_to_string(file).ok()).flatten();
    text.zip(RepoPath::new(name).ok()).is_some_and(|(text, name)| is_pack_file(&name, &text))
}
