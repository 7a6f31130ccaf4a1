//! Carries out a plan on disk and in git's index, losing nothing of the user's.

use miette::miette;
use rayon::prelude::*;

use super::{Action, Keeper, Kept, OutputChange, Plan};
use crate::config::{CONFIG_FILE, OUTPUT_REVISION, Workflow};
use crate::disk;
use crate::git::Repository;
use crate::path::RepoPath;
use crate::project::Project;
use crate::workspace::{Source, Workspace, WriteLock};

/// What the user should hear beyond the plan's changes.
#[derive(Default)]
pub(crate) struct Applied {
    pub kept: Vec<Kept>,
    /// Whether git ignores the new indexes, although the workflow commits them.
    pub is_ignored: bool,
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
        let keeper = Keeper::new(workspace, &project.snapshot, self.previous.as_ref());
        let mut applied = Applied::default();
        for change in &self.changes {
            applied.kept.extend(keeper.keep(&change.path, change.new.as_deref())?);
        }
        for OutputChange { path, old, .. } in self.uncommitted_edits(project) {
            let kept = keeper.keep_text(path, old.as_deref().unwrap_or_default())?;
            if applied.kept.iter().all(|other| other.path != *path) {
                applied.kept.push(kept);
            }
        }

        let root = &workspace.root;
        let (deleted, written): (Vec<_>, Vec<_>) =
            self.changes.iter().partition(|change| change.new.is_none());
        let to_unstage = super::clean::only_in_index(
            workspace,
            &project.snapshot,
            deleted.iter().map(|change| &change.path),
        );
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
                git.stage(unmerged.chain(to_unstage))?;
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
    fn reveal_ignored(&self, git: &Repository, project: &Project) -> miette::Result<bool> {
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
