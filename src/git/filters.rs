//! What git does to a file on its way in: line ends, `ident`, encodings, and drivers such as LFS.
//!
//! Drivers come from the user's git config, never from the tree, and `git status` runs them too.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use gix::filter::plumbing::pipeline::convert::ToGitOutcome;
use gix::index::entry::Mode;
use gix::worktree::stack::state::attributes;
use miette::{IntoDiagnostic, WrapErr};

use super::objects::{Unstaged, hash_blob};
use crate::disk;
use crate::path::RepoPath;
use crate::snapshot::{BlobId, EntryKind, MAX_FILE_BYTES};

/// A file whose content has to be read to learn its id.
pub(super) struct Unknown {
    pub path: RepoPath,
    pub kind: EntryKind,
    pub staged: Option<BlobId>,
}

pub(super) struct Filters<'a> {
    repository: &'a gix::Repository,
    index: &'a gix::index::State,
    pipeline: gix::filter::Pipeline<'a>,
}

impl<'a> Filters<'a> {
    pub fn new(
        repository: &'a gix::Repository,
        index: &'a gix::index::State,
    ) -> miette::Result<Self> {
        let rules = repository.attributes_only(index, attributes::Source::WorktreeThenIdMapping);
        let pipeline =
            rules.and_then(|rules| gix::filter::Pipeline::new(repository, rules.detach()));
        let pipeline = pipeline.into_diagnostic().wrap_err("cannot read git's attributes")?;
        Ok(Self { repository, index, pipeline })
    }

    /// The id of the file at `location`, and where its content is, unless git holds it.
    pub fn identify(
        &mut self,
        file: &Unknown,
        location: &Path,
    ) -> io::Result<(BlobId, Option<Unstaged>)> {
        let hash = self.repository.object_hash();
        let filtered = match disk::read(location, file.kind) {
            Ok(bytes) => {
                let id = hash_blob(hash, &bytes);
                if Some(id) == file.staged {
                    return Ok((id, None));
                }
                let filtered = match file.kind {
                    EntryKind::Symlink => None,
                    _ => self.apply(&file.path, &bytes[..])?.filter(|filtered| *filtered != bytes),
                };
                let Some(filtered) = filtered else { return Ok((id, Some(Unstaged::OnDisk))) };
                Some(filtered)
            }
            Err(error) if error.kind() != io::ErrorKind::FileTooLarge => return Err(error),
            Err(_) if self.has_driver(&file.path) => {
                self.apply(&file.path, File::open(location)?)?
            }
            Err(_) => None,
        };
        Ok(match filtered.filter(|bytes| bytes.len() as u64 <= MAX_FILE_BYTES) {
            Some(bytes) => {
                let id = hash_blob(hash, &bytes);
                (id, (Some(id) != file.staged).then_some(Unstaged::Filtered(bytes)))
            }
            None => (BlobId::TOO_LARGE, Some(Unstaged::OnDisk)),
        })
    }

    /// `None` if no filter applies.
    fn apply(&mut self, path: &RepoPath, content: impl Read) -> io::Result<Option<Vec<u8>>> {
        let outcome = self.pipeline.convert_to_git(content, &path.under(Path::new("")), self.index);
        match outcome.map_err(io::Error::other)? {
            ToGitOutcome::Unchanged(_) => Ok(None),
            mut filtered => {
                let mut bytes = Vec::new();
                (&mut filtered).take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
                // A long-running driver expects its whole answer to be read.
                io::copy(&mut filtered, &mut io::sink())?;
                Ok(Some(bytes))
            }
        }
    }

    fn has_driver(&self, path: &RepoPath) -> bool {
        let rules =
            self.repository.attributes_only(self.index, attributes::Source::WorktreeThenIdMapping);
        rules.is_ok_and(|mut rules| {
            let mut found = rules.selected_attribute_matches(["filter"]);
            let at_path = rules.at_path(path.under(Path::new("")), Some(Mode::FILE));
            at_path.is_ok_and(|at_path| at_path.matching_attributes(&mut found))
        })
    }
}
