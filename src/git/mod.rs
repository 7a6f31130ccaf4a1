//! Everything that lexi asks of git, and the only user of gix.

pub(crate) mod history;
pub(crate) mod review;
pub(crate) mod setup;

pub(crate) struct Repository {
    inner: gix::Repository,
}
