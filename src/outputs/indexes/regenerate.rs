//! Regenerates the indexes that changes reach, climbing to a parent only while a summary changes.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Listing;
use crate::aindex::Index;
use crate::code::Code;
use crate::config::{Scope, Treatment};
use crate::outputs::summaries::{File, Subdirectory};
use crate::outputs::{Artifact, Baseline, Cause, Regenerated};
use crate::path::RepoPath;
use crate::project::{Progress, Project};
use crate::snapshot::{Entry, ReadError};

struct Walk<'a> {
    code: &'a Code<'a>,
    baseline: Option<&'a Baseline>,
    dirty: Dirty,
    progress: &'a dyn Progress,
    regenerated: Mutex<Regenerated>,
}

/// The directories that the changes since a baseline touch.
#[derive(Default)]
struct Dirty {
    /// The directories whose own rows may have changed.
    directories: FxHashSet<RepoPath>,
    /// The changed directories and their ancestors.
    with_ancestors: FxHashSet<RepoPath>,
}

/// What a directory tells its parent.
enum Summary {
    /// Its index in the snapshot has the summary.
    Unchanged,
    /// `None` if it has nothing to list.
    Changed(Option<String>),
}

/// Without a `baseline`, regenerates every index.
pub(super) fn regenerate(
    code: &Code<'_>,
    baseline: Option<&Baseline>,
    progress: &dyn Progress,
) -> Result<Regenerated, ReadError> {
    progress.expect(
        baseline.map_or_else(|| code.project.listed().count(), |baseline| baseline.sources.len()),
    );
    let dirty = baseline.map(|baseline| Dirty::since(baseline, code.project)).unwrap_or_default();
    let walk = Walk { code, baseline, dirty, progress, regenerated: Mutex::default() };
    walk.visit(&RepoPath::root())?;
    let mut regenerated = walk.regenerated.into_inner().unwrap_or_else(PoisonError::into_inner);
    regenerated.problems.sort_by(|a, b| a.0.cmp(&b.0));
    regenerated.directories = regenerated.artifacts.len();
    let dirty = walk.dirty.directories.iter();
    regenerated.superseded.extend(dirty.map(|directory| code.project.scope.index_path(directory)));
    regenerated.causes = baseline.map(|it| it.sources.iter().map(Cause::from).collect());
    Ok(regenerated)
}

impl Dirty {
    fn since(baseline: &Baseline, project: &Project) -> Self {
        let Baseline { sources, touched, redescribed, .. } = baseline;
        let of_sources = sources.iter().filter_map(|change| change.path.parent());
        let of_outputs = touched.iter().filter_map(Scope::indexed_directory);
        let mut dirty = FxHashSet::default();
        for mut directory in of_sources.chain(of_outputs).chain(redescribed.iter().cloned()) {
            // A file, or a directory that is gone or has no index, shows in the one above it.
            while dirty.insert(directory.clone())
                && let Some(parent) = directory.parent()
                && !(project.snapshot.is_directory(directory.as_str())
                    && project.scope.treat_directory(&directory) == Treatment::Listed)
            {
                directory = parent;
            }
        }
        let mut with_ancestors = dirty.clone();
        for directory in &dirty {
            directory.ancestors().all(|above| with_ancestors.insert(above));
        }
        Self { directories: dirty, with_ancestors }
    }
}

impl Walk<'_> {
    fn visit(&self, directory: &RepoPath) -> Result<Summary, ReadError> {
        let index_path = self.code.project.scope.index_path(directory);
        let is_intact = self.baseline.is_some_and(|baseline| baseline.is_intact(&index_path));
        if is_intact && !self.dirty.with_ancestors.contains(directory) {
            return Ok(Summary::Unchanged);
        }
        let listing = Listing::of(self.code.project, directory);
        let is_stale = !is_intact || self.dirty.directories.contains(directory);
        let read_files = || listing.files.par_iter().map(|entry| self.file(entry)).collect();
        let visit_all = || listing.subdirectories.par_iter().map(|path| self.visit(path)).collect();
        // The largest files are often at the root, and one thread would be left to read them last.
        let (files, summaries): (_, Result<Vec<_>, _>) =
            rayon::join(|| is_stale.then(read_files), visit_all);
        let summaries = summaries?;
        if !is_stale && summaries.iter().all(|summary| matches!(summary, Summary::Unchanged)) {
            return Ok(Summary::Unchanged);
        }

        let subdirectories = (listing.subdirectories.par_iter().zip(summaries))
            .filter_map(|(path, summary)| self.subdirectory(path, summary).transpose())
            .collect::<Result<_, _>>()?;
        let files: Result<Vec<_>, _> = files.unwrap_or_else(read_files);
        let Some(index) = listing.index(self.code.project, &files?, subdirectories) else {
            self.record(|regenerated| regenerated.superseded.push(index_path));
            return Ok(Summary::Changed(None));
        };

        let artifact = Artifact::new(self.code.project, index_path, index.render())?;
        let has_same_summary =
            |old: &str| Index::parse(old).is_ok_and(|old| old.summary == index.summary);
        let is_unchanged = is_intact
            && (artifact.change.as_ref())
                .is_none_or(|change| change.old.as_deref().is_some_and(has_same_summary));
        self.record(|regenerated| regenerated.artifacts.push(artifact));
        Ok(if is_unchanged { Summary::Unchanged } else { Summary::Changed(Some(index.summary)) })
    }

    fn file(&self, entry: &Entry) -> Result<File, ReadError> {
        let file = super::file(self.code, entry)?;
        // A problem is worth one warning, not one with every change next to it.
        if self.baseline.is_none_or(|baseline| baseline.has_changed(&entry.path)) {
            self.progress.advance(1);
            if let Some(problem) = file.facts.problem() {
                self.record(|regenerated| regenerated.problems.push((entry.path.clone(), problem)));
            }
        }
        Ok(file)
    }

    fn subdirectory(
        &self,
        path: &RepoPath,
        summary: Summary,
    ) -> Result<Option<Subdirectory>, ReadError> {
        let summary = match summary {
            Summary::Changed(summary) => summary,
            Summary::Unchanged => self.stored_index(path)?.map(|index| index.summary),
        };
        Ok(summary.map(|summary| Subdirectory { path: path.clone(), summary }))
    }

    fn stored_index(&self, directory: &RepoPath) -> Result<Option<Index>, ReadError> {
        let Project { snapshot, scope, .. } = self.code.project;
        let entry = snapshot.get(scope.index_path(directory).as_str());
        let text = entry.map(|entry| snapshot.text(entry)).transpose()?.flatten();
        match text.and_then(|text| Index::parse(&text).ok()) {
            Some(index) => Ok(Some(index)),
            // `--since` takes an index on trust that may not be one.
            None => Ok(super::indexes_below(self.code, directory, &())?.remove(directory)),
        }
    }

    fn record(&self, add: impl FnOnce(&mut Regenerated)) {
        add(&mut self.regenerated.lock().unwrap_or_else(PoisonError::into_inner));
    }
}
