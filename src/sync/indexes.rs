//! Generates the `.aindex` of each directory that needs it, children before parents.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::Artifact;
use super::baseline::Baseline;
use crate::aindex::{DirEntry, FileEntry, Index};
use crate::config::Treatment;
use crate::lang::Flaw;
use crate::path::RepoPath;
use crate::project::{Progress, Project};
use crate::snapshot::{Child, Entry};
use crate::summary::{self, Directory, File, Subdirectory};

#[derive(Default)]
pub(super) struct Regenerated {
    pub artifacts: Vec<Artifact>,
    /// Directories that turned out to have nothing to list.
    pub emptied: Vec<RepoPath>,
    pub flaws: Vec<(RepoPath, Flaw)>,
}

struct Walk<'a> {
    project: &'a Project,
    baseline: Option<&'a Baseline>,
    progress: &'a dyn Progress,
    regenerated: Mutex<Regenerated>,
}

/// What a directory tells its parent.
enum Summary {
    /// Its index stands, and has the summary.
    Unchanged,
    /// `None` if it has nothing to list.
    Changed(Option<String>),
}

/// Without a `baseline`, regenerates every index.
pub(super) fn regenerate(
    project: &Project,
    baseline: Option<&Baseline>,
    progress: &dyn Progress,
) -> miette::Result<Regenerated> {
    progress.expect(
        baseline.map_or(project.snapshot.entries().len(), |baseline| baseline.sources.len()),
    );
    let walk = Walk { project, baseline, progress, regenerated: Mutex::default() };
    walk.visit(&RepoPath::root())?;
    let mut regenerated = walk.regenerated.into_inner().unwrap_or_else(PoisonError::into_inner);
    regenerated.flaws.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(regenerated)
}

impl Walk<'_> {
    fn visit(&self, directory: &RepoPath) -> miette::Result<Summary> {
        let Project { snapshot, scope, .. } = self.project;
        let index_path = scope.index_path(directory);
        let intact = self.baseline.filter(|baseline| baseline.is_intact(&index_path));
        if intact.is_some_and(|baseline| !baseline.has_changes_within(directory)) {
            return Ok(Summary::Unchanged);
        }

        let (mut entries, mut listed, mut collapsed) = (Vec::new(), Vec::new(), Vec::new());
        for child in snapshot.children(directory) {
            match child {
                Child::Entry(entry) => entries.push(entry),
                Child::Directory(path) => {
                    match scope.treat_subdirectory(&path, Treatment::Listed) {
                        Treatment::Listed => listed.push(path),
                        Treatment::Collapsed => collapsed.push(path),
                        Treatment::Hidden => {}
                    }
                }
            }
        }
        let summaries: Vec<Summary> =
            listed.par_iter().map(|path| self.visit(path)).collect::<Result<_, _>>()?;
        if intact.is_some_and(|baseline| !baseline.is_dirty(directory))
            && summaries.iter().all(|summary| matches!(summary, Summary::Unchanged))
        {
            return Ok(Summary::Unchanged);
        }

        let listed =
            listed.into_par_iter().zip(summaries).map(|(path, summary)| self.listed(path, summary));
        let mut subdirectories: Vec<_> =
            listed.filter_map(Result::transpose).collect::<Result<_, _>>()?;
        subdirectories.extend(collapsed.into_iter().filter_map(|path| self.collapsed(path)));
        subdirectories.sort_by(|a, b| a.path.cmp(&b.path));
        let files = self.files(entries)?;
        if files.is_empty() && subdirectories.is_empty() {
            self.record(|regenerated| regenerated.emptied.push(directory.clone()));
            return Ok(Summary::Changed(None));
        }

        let index = self.index(&Directory {
            path: directory,
            files: &files,
            subdirectories: &subdirectories,
        });
        let artifact = Artifact::new(self.project, index_path, index.render())?;
        let has_same_summary =
            |old: &String| Index::parse(old).is_ok_and(|old| old.summary == index.summary);
        let is_unchanged = intact.is_some()
            && artifact
                .change
                .as_ref()
                .is_none_or(|change| change.old.as_ref().is_some_and(has_same_summary));
        self.record(|regenerated| regenerated.artifacts.push(artifact));
        Ok(if is_unchanged { Summary::Unchanged } else { Summary::Changed(Some(index.summary)) })
    }

    fn files(&self, entries: Vec<&Entry>) -> miette::Result<Vec<File>> {
        let describe = |entry: &Entry| {
            let is_new = self.baseline.is_none_or(|baseline| baseline.has_changed(&entry.path));
            self.progress.advance(is_new.into());
            if self.project.scope.treat_file(&entry.path, Treatment::Listed) != Treatment::Listed {
                return Ok(None);
            }
            let facts = self.project.facts(entry)?;
            if let Some(flaw) = facts.flaw().filter(|_| is_new) {
                self.record(|regenerated| regenerated.flaws.push((entry.path.clone(), flaw)));
            }
            let description = summary::describe_file(&entry.path, &facts);
            Ok(Some(File { path: entry.path.clone(), facts, description }))
        };
        entries.into_par_iter().map(describe).filter_map(Result::transpose).collect()
    }

    fn listed(&self, path: RepoPath, summary: Summary) -> miette::Result<Option<Subdirectory>> {
        let summary = match summary {
            Summary::Changed(summary) => summary,
            Summary::Unchanged => match self.stored_summary(&path)? {
                Some(summary) => Some(summary),
                // Only `--since` takes an index on trust that may not be one.
                None => match (Walk { baseline: None, regenerated: Mutex::default(), ..*self })
                    .visit(&path)?
                {
                    Summary::Changed(summary) => summary,
                    Summary::Unchanged => None,
                },
            },
        };
        Ok(summary.map(|summary| Subdirectory { path, summary }))
    }

    fn stored_summary(&self, directory: &RepoPath) -> miette::Result<Option<String>> {
        let Project { snapshot, scope, .. } = self.project;
        let Some(entry) = snapshot.get(scope.index_path(directory).as_str()) else {
            return Ok(None);
        };
        Ok(snapshot
            .text(entry)?
            .and_then(|text| Index::parse(&text).ok())
            .map(|index| index.summary))
    }

    fn collapsed(&self, path: RepoPath) -> Option<Subdirectory> {
        let below = self.project.snapshot.below(path.as_str());
        self.progress.advance(self.baseline.map_or(below.len(), |_| 0));
        let shown = self
            .project
            .scope
            .treat_all(below)
            .filter(|(_, treatment)| *treatment != Treatment::Hidden);
        let entries: Vec<&Entry> = shown.map(|(entry, _)| entry).collect();
        let summary =
            (!entries.is_empty()).then(|| summary::summarize_collapsed(&path, &entries))?;
        Some(Subdirectory { path, summary })
    }

    fn index(&self, directory: &Directory<'_>) -> Index {
        let config = &self.project.config;
        let name = if directory.path.is_root() {
            let name = config.name.clone().or_else(|| summary::project_name(directory.files));
            name.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| ".".to_owned())
        } else {
            directory.path.name().to_owned()
        };
        let file_row = |file: &File| FileEntry {
            name: file.path.name().to_owned(),
            tokens: config.tokens.digits.round(file.facts.tokens),
            description: file.description.clone(),
        };
        let directory_row = |subdirectory: &Subdirectory| DirEntry {
            name: format!("{}/", subdirectory.path.name()),
            description: summary::abridge(&subdirectory.summary).to_owned(),
        };
        Index {
            directory_name: format!("{}/", name.trim_end_matches('/')),
            summary: summary::summarize_directory(directory),
            files: directory.files.iter().map(file_row).collect(),
            subdirectories: directory.subdirectories.iter().map(directory_row).collect(),
        }
    }

    fn record(&self, add: impl FnOnce(&mut Regenerated)) {
        add(&mut self.regenerated.lock().unwrap_or_else(PoisonError::into_inner));
    }
}
