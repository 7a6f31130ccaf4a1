//! What a review asks of history: where a branch began, and its commits.
//!
//! Only plumbing commands run here, and diffs are made in process, so no external diff, text
//! conversion or signature check from a repository's config is ever started.

use gix::bstr::ByteSlice;
use jiff::Timestamp;
use miette::{IntoDiagnostic, WrapErr, miette};

use super::program::SilentFailure;
use super::{Repository, commit_object_id};
use crate::pack::review::Commit;
use crate::snapshot::CommitId;
use crate::text::printable;

impl Repository {
    /// Where the history of `tip` left that of `revision`.
    pub fn merge_base(&self, revision: &str, tip: &CommitId) -> miette::Result<CommitId> {
        let other = self.resolve_commit(revision)?;
        if other == *tip {
            return Ok(other);
        }
        let base =
            self.run(["merge-base", other.as_str(), tip.as_str()], b"").map_err(|error| {
                if !error.is::<SilentFailure>() {
                    return error;
                }
                miette!(
                    help = "in a shallow clone, run `git fetch --unshallow` first",
                    "`{}` has no history in common with the commit that is read",
                    printable(revision)
                )
            })?;
        Ok(CommitId::new(base.trim().to_str_lossy().into_owned()))
    }

    /// The commits that `tip` has and `base` lacks, oldest first and without merges.
    pub fn commits_between(&self, base: &CommitId, tip: &CommitId) -> miette::Result<Vec<Commit>> {
        const FORMAT: &str = "--format=%x00%h%x00%an%x00%at%x00%B%x00";
        let range = format!("{base}..{tip}");
        let options = ["--reverse", "--topo-order", "--no-merges", "--encoding=UTF-8", FORMAT];
        let output =
            self.run(["rev-list"].into_iter().chain(options).chain([&*range, "--"]), b"")?;
        let fields: Vec<_> = output.split_str("\0").map(|field| field.to_str_lossy()).collect();
        let commit = |[_header, short_id, author, seconds, message]: &[std::borrow::Cow<'_, str>;
                           5]| Commit {
            short_id: short_id.to_string(),
            author: author.to_string(),
            time: seconds.parse().map(time).unwrap_or_default(),
            message: message.to_string(),
        };
        Ok(fields.as_chunks().0.iter().map(commit).collect())
    }

    pub fn commit_time(&self, commit: &CommitId) -> miette::Result<Timestamp> {
        let context = || format!("cannot read the commit {commit}");
        let found = self.inner.find_commit(commit_object_id(commit)?);
        let found = found.into_diagnostic().wrap_err_with(context)?;
        Ok(time(found.time().into_diagnostic().wrap_err_with(context)?.seconds))
    }
}

/// A path as git prints it without `-z`, which quotes any that is not plain ASCII.
pub(crate) fn unquote(line: &[u8]) -> Vec<u8> {
    match gix::quote::ansi_c::undo(line.as_bstr()) {
        Ok((path, length)) if length == line.len() => path.to_vec(),
        _ => line.to_vec(),
    }
}

fn time(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap_or_default()
}
