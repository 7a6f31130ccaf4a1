//! The working tree as a snapshot, with each file as git would store it.

use std::path::Path;
use std::{fs, io};

use gix::index::entry::Mode;
use gix::worktree::stack::state::ignore;
use miette::{IntoDiagnostic, WrapErr};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Repository;
use super::filters::{Filters, Unknown};
use super::index::Tracking;
use super::objects::{Blobs, Unstaged, hash_blob};
use super::scan::{OnDisk, Scan, Tracked, stranger};
use crate::config::Scope;
use crate::disk::{self, DiskError};
use crate::path::RepoPath;
use crate::snapshot::{Entry, Snapshot};

/// Each batch of files sets up git's filters once.
const FILES_PER_BATCH: usize = 64;

/// What becomes of untracked files. Lexi's own are always taken in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Untracked {
    Include,
    /// Unless nothing is tracked yet.
    LeaveOut,
}

impl Repository {
    pub fn worktree_snapshot(&self, untracked: Untracked) -> miette::Result<Snapshot> {
        let index = self.open_index()?;
        let mut tracked = Vec::with_capacity(index.entries().len());
        self.for_each_tracked(&index, |entry, tracking| {
            tracked.push(Tracked { entry, tracking, on_disk: OnDisk::Missing });
        })?;
        let is_source = |file: &Tracked| {
            !matches!(file.tracking, Tracking::IntentToAdd) && !Scope::is_own(&file.entry.path)
        };
        let takes_all = untracked == Untracked::Include || !tracked.iter().any(is_source);
        let strangers = self.scan(&index, &mut tracked)?;
        let (taken, left_out): (Vec<_>, Vec<_>) = (self.untracked_files(&index, strangers)?)
            .into_iter()
            .partition(|file| takes_all || Scope::is_own(&file.path));

        let (mut entries, mut unknown) = (Vec::with_capacity(tracked.len() + taken.len()), taken);
        let (mut missing, mut unmerged) = (Vec::new(), Vec::new());
        for Tracked { entry, tracking, on_disk } in tracked {
            if matches!(tracking, Tracking::Unmerged) {
                unmerged.push(entry.path.clone());
            }
            match (on_disk, tracking) {
                (OnDisk::AsStaged, _) | (OnDisk::Missing, Tracking::Assumed) => entries.push(entry),
                (OnDisk::Missing, _) => missing.push(entry.path),
                (OnDisk::Touched(kind), _) => {
                    let staged = matches!(tracking, Tracking::Checked(_)).then_some(entry.id);
                    unknown.push(Unknown { path: entry.path, kind, staged });
                }
            }
        }

        let mut unstaged_directories = FxHashSet::default();
        for path in missing.iter().chain(unknown.iter().map(|file| &file.path)) {
            path.ancestors().all(|directory| unstaged_directories.insert(directory));
        }
        let mut unstaged = FxHashMap::default();
        for (entry, content) in self.identify(&index, &unknown)? {
            // Filtered content serves every path with that id, whatever its own file looks like.
            match content {
                Some(Unstaged::OnDisk) if unstaged.contains_key(&entry.id) => {}
                Some(content) => drop(unstaged.insert(entry.id, content)),
                None => {}
            }
            entries.push(entry);
        }
        let contents = Blobs::new(self, &entries, unstaged);
        let mut snapshot = Snapshot::new(entries, contents);
        snapshot.status.unmerged = unmerged;
        snapshot.status.untracked = left_out.into_iter().map(|file| file.path).collect();
        self.compare_with_head(&mut snapshot, &index, &unstaged_directories)?;
        Ok(snapshot)
    }

    /// Those of `paths` that git ignores and does not track.
    pub fn ignored<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a RepoPath>,
    ) -> miette::Result<Vec<&'a RepoPath>> {
        let index = self.open_index()?;
        let mut is_ignored = self.ignore_rules(&index)?;
        let is_untracked =
            |path: &&RepoPath| index.entry_by_path((*path.to_bytes()).into()).is_none();
        Ok(paths
            .into_iter()
            .filter(is_untracked)
            .filter(|path| is_ignored(path, Mode::FILE))
            .collect())
    }

    fn scan(
        &self,
        index: &gix::index::State,
        tracked: &mut [Tracked],
    ) -> miette::Result<Vec<(RepoPath, fs::FileType)>> {
        let options = self.inner.stat_options().into_diagnostic()?;
        let scan = Scan {
            root: &self.root,
            index,
            // Without nanoseconds, every file of a fresh clone would have to be hashed.
            options: gix::index::entry::stat::Options { use_nsec: true, ..options },
            empty_blob: hash_blob(self.inner.object_hash(), b""),
            has_symlinks: self.inner.config_snapshot().boolean("core.symlinks") != Some(false),
            strangers: Default::default(),
        };
        scan.directory(&RepoPath::root(), tracked)?;
        scan.strangers.into_inner().into_diagnostic()
    }

    /// The files among and below `strangers` that git would offer to add, and lexi's own.
    fn untracked_files(
        &self,
        index: &gix::index::State,
        mut strangers: Vec<(RepoPath, fs::FileType)>,
    ) -> miette::Result<Vec<Unknown>> {
        let mut files = Vec::new();
        if strangers.is_empty() {
            return Ok(files);
        }
        let mut is_ignored = self.ignore_rules(index)?;
        // Neighbouring paths share the ignore files that the matcher has loaded.
        strangers.sort_by(|a, b| a.0.cmp(&b.0));
        while let Some((path, file_type)) = strangers.pop() {
            let mode = if file_type.is_dir() { Mode::DIR } else { Mode::FILE };
            if !Scope::is_own(&path) && is_ignored(&path, mode) {
                continue;
            }
            let location = path.under(&self.root);
            if let Some(kind) = disk::entry_kind(file_type) {
                files.push(Unknown { path, kind, staged: None });
            } else if file_type.is_dir() && !location.join(".git").exists() {
                // Git, too, passes over an untracked folder that it may not read.
                let listing = fs::read_dir(location).into_iter().flatten().flatten();
                strangers.extend(listing.filter_map(|found| stranger(&path, &found)));
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }

    fn ignore_rules(
        &self,
        index: &gix::index::State,
    ) -> miette::Result<impl FnMut(&RepoPath, Mode) -> bool> {
        let rules =
            self.inner.excludes(index, None, ignore::Source::WorktreeThenIdMappingIfNotSkipped);
        let mut rules = rules.into_diagnostic().wrap_err("cannot read git's ignore rules")?;
        Ok(move |path: &RepoPath, mode| {
            rules
                .at_path(path.under(Path::new("")), Some(mode))
                .is_ok_and(|found| found.is_excluded())
        })
    }

    /// The entries for `files`, each with where its content is, unless git holds it.
    fn identify(
        &self,
        index: &gix::index::State,
        files: &[Unknown],
    ) -> miette::Result<Vec<(Entry, Option<Unstaged>)>> {
        let (shared, root) = (self.inner.clone().into_sync(), &self.root);
        let batches = files.par_chunks(FILES_PER_BATCH).map(|files| {
            let repository = shared.to_thread_local();
            let mut filters = Filters::new(&repository, index)?;
            let mut entries = Vec::new();
            for file in files {
                let location = file.path.under(root);
                match filters.identify(file, &location) {
                    Ok((id, content)) => entries
                        .push((Entry { path: file.path.clone(), kind: file.kind, id }, content)),
                    // An editor's or a build's file that went away since the scan.
                    Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                    Err(error) => return Err(DiskError::on("read", &location)(error).into()),
                }
            }
            Ok(entries)
        });
        Ok(batches.collect::<miette::Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}
