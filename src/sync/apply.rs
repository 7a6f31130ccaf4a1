//! Carries out a plan on disk and in git's index, losing nothing of the user's.

use std::path::PathBuf;
use std::{fs, io};

use miette::miette;
use rayon::prelude::*;

use super::{Action, OutputChange, Plan, State};
use crate::config::{CONFIG_FILE, OUTPUT_REVISION, Scope, Workflow};
use crate::disk::{self, DiskError};
use crate::path::RepoPath;
use crate::project::Project;
use crate::snapshot::{EntryKind, Snapshot};
use crate::workspace::{Source, Workspace, WriteLock};

/// What the user should hear beyond the plan's changes.
#[derive(Default)]
pub(crate) struct Applied {
    /// Files whose content was neither lexi's nor in git, each with where its copy is.
    pub kept: Vec<(RepoPath, PathBuf)>,
    /// Whether git ignores the new indexes, although the workflow commits them.
    pub is_ignored: bool,
}

/// Copies what would otherwise be lost.
struct Keeper<'a> {
    workspace: &'a Workspace,
    snapshot: &'a Snapshot,
    /// Says what lexi wrote.
    state: Option<&'a State>,
}

impl Plan {
    /// Makes the changes, and stages them if the plan is for the staged files.
    pub fn apply(
        &self,
        workspace: &Workspace,
        project: &Project,
        lock: &WriteLock,
    ) -> miette::Result<Applied> {
        self.check_revision(project)?;
        let keeper =
            Keeper { workspace, snapshot: &project.snapshot, state: self.previous.as_ref() };
        let mut applied = Applied::default();
        for change in &self.changes {
            applied.kept.extend(keeper.keep(&change.path, change.new.as_deref())?);
        }

        let root = &workspace.root;
        let (deleted, written): (Vec<_>, Vec<_>) =
            self.changes.iter().partition(|change| change.new.is_none());
        // An orphan outside a sparse checkout exists only in the index.
        let is_off_disk = |path: &&RepoPath| path.under(root).symlink_metadata().is_err();
        let off_disk: Vec<_> =
            deleted.iter().map(|change| &change.path).filter(is_off_disk).collect();
        deleted.iter().try_for_each(|change| disk::remove(root, &change.path))?;
        written.par_iter().try_for_each(|OutputChange { path, new, .. }| {
            disk::write_by_way_of(
                &lock.scratch,
                root,
                path,
                new.as_deref().unwrap_or_default().as_bytes(),
            )
        })?;

        if let Some(git) = &workspace.git {
            if self.request.source == Source::Staged {
                git.stage(self.changes.iter().map(|change| &change.path))?;
            } else {
                let unmerged = project
                    .snapshot
                    .status
                    .unmerged
                    .iter()
                    .filter(|path| super::is_kept(project, path));
                git.stage(unmerged.chain(off_disk))?;
                applied.is_ignored = self.reveal_ignored(git, project)?;
            }
        }
        self.remember(workspace);
        Ok(applied)
    }

    fn check_revision(&self, project: &Project) -> miette::Result<()> {
        match project.config.revision {
            Some(revision) if revision > OUTPUT_REVISION => Err(miette!(
                help = "upgrade lexi",
                "these indexes have output revision {revision}, and this lexi writes only {OUTPUT_REVISION}"
            )),
            // Staging the config would take the user's other edits to it along.
            Some(revision)
                if revision < OUTPUT_REVISION && self.request.source == Source::Staged =>
            {
                Err(miette!(
                    help = format!("run `lexi sync`, then commit the outputs with {CONFIG_FILE}"),
                    "these indexes have output revision {revision}, and this lexi writes {OUTPUT_REVISION}"
                ))
            }
            _ => Ok(()),
        }
    }

    /// A tracked directory may match an ignore rule, and `git add` would then pass its new index by.
    /// Returns whether the rules ignore indexes as such, which is left for the user to settle.
    fn reveal_ignored(
        &self,
        git: &crate::git::Repository,
        project: &Project,
    ) -> miette::Result<bool> {
        let created = self.changes.iter().filter(|change| change.action() == Action::Create);
        let mut created = created.map(|change| &change.path).peekable();
        if project.config.workflow == Workflow::Local || created.peek().is_none() {
            return Ok(false);
        }
        let root_index = project.scope.index_path(&RepoPath::root());
        let ignored = git.ignored(created.chain([&root_index]))?;
        if ignored.contains(&&root_index) {
            return Ok(true);
        }
        git.mark_intent_to_add(ignored).map(|()| false)
    }
}

/// Deletes the `outputs` of `snapshot`, the cache and the state. Kept copies stay.
pub(crate) fn clean(
    workspace: &Workspace,
    snapshot: &Snapshot,
    outputs: &[&RepoPath],
) -> miette::Result<Applied> {
    let state = State::load(workspace);
    let keeper = Keeper { workspace, snapshot, state: state.as_ref() };
    let mut applied = Applied::default();
    for path in outputs {
        applied.kept.extend(keeper.keep(path, None)?);
        disk::remove(&workspace.root, path)?;
    }
    let ignore_absence = |error: io::Error| {
        if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) }
    };
    let state_file = State::file(workspace);
    fs::remove_file(&state_file)
        .or_else(ignore_absence)
        .map_err(DiskError::on("remove", &state_file))?;
    if let Some(cache) = workspace.cache_directory() {
        fs::remove_dir_all(&cache)
            .or_else(ignore_absence)
            .map_err(DiskError::on("remove", &cache))?;
    }
    // Outside git, the local files are in the user's folder.
    let local = workspace.state_directory();
    if workspace.git.is_none() && !local.join(KEPT_FOLDER).exists() {
        fs::remove_dir_all(&local)
            .or_else(ignore_absence)
            .map_err(DiskError::on("remove", &local))?;
        local.parent().map(fs::remove_dir);
    }
    Ok(applied)
}

const KEPT_FOLDER: &str = "kept";

impl Keeper<'_> {
    /// Copies the file at `path`, which is about to become `replacement`, unless nothing is lost.
    fn keep(
        &self,
        path: &RepoPath,
        replacement: Option<&str>,
    ) -> miette::Result<Option<(RepoPath, PathBuf)>> {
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
        let text = crate::text::decode(&bytes).filter(|_| kind == EntryKind::File);
        let is_safe = |bytes: &[u8]| {
            let id = self.snapshot.id_of(bytes);
            self.state.is_some_and(|state| state.outputs.get(path) == Some(&id))
                || self.workspace.git.as_ref().is_some_and(|git| git.has_blob(&id))
        };
        if is_safe(&bytes)
            || text.is_some_and(|text| Some(&*text) == replacement || is_safe(text.as_bytes()))
        {
            return Ok(None);
        }
        // Named by content, so that no copy replaces another.
        let version = format!("{KEPT_FOLDER}/{:016x}", xxhash_rust::xxh3::xxh3_64(&bytes));
        let (folder, copy) =
            (self.workspace.state_directory(), RepoPath::new(&version)?.concat(path));
        disk::write(&folder, &copy, &bytes)?;
        Ok(Some((path.clone(), copy.under(&folder))))
    }
}
