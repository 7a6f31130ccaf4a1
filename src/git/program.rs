//! Running the `git` program.

use std::ffi::OsStr;
use std::io::Write;
use std::process::{Command, ExitStatus, Stdio};

use miette::{WrapErr, miette};

use super::Repository;
use crate::path::RepoPath;

/// The oldest git that has every option that lexi passes.
const MINIMUM_VERSION: (u32, u32) = (2, 34);

/// Git failed and gave no reason, which is how some of its commands answer no.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("git failed with {0}")]
pub(super) struct SilentFailure(ExitStatus);

impl Repository {
    /// Fails if the `git` program is too old. It costs a process, so commits don't call it.
    pub fn check_version(&self) -> miette::Result<()> {
        too_old().map_or(Ok(()), Err)
    }

    /// `git`, set to run at the root, on the same repository and index as this process.
    pub fn command(&self) -> Command {
        command(&self.inner)
    }

    /// The standard output of a git command that must succeed.
    pub fn run(
        &self,
        args: impl IntoIterator<Item = impl AsRef<OsStr>>,
        input: &[u8],
    ) -> miette::Result<Vec<u8>> {
        output(self.command().args(args), input)
    }

    /// Makes the index agree with the disk for these paths, whether they are there or gone.
    pub fn stage<'a>(&self, paths: impl IntoIterator<Item = &'a RepoPath>) -> miette::Result<()> {
        let args = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
        self.run_on_paths(&args, paths).wrap_err("cannot stage lexi's files")
    }

    pub(super) fn run_on_paths<'a>(
        &self,
        args: &[&str],
        paths: impl IntoIterator<Item = &'a RepoPath>,
    ) -> miette::Result<()> {
        let mut input = Vec::new();
        for path in paths {
            input.extend_from_slice(&path.to_bytes());
            input.push(0);
        }
        if !input.is_empty() {
            let options = ["--literal-pathspecs", "-c", super::NO_SAFE_CRLF];
            self.run_when_unlocked(&[&options, args].concat(), &input)?;
        }
        Ok(())
    }
}

pub(super) fn command(repository: &gix::Repository) -> Command {
    let absolute = |path: &std::path::Path| repository.current_dir().join(path);
    let mut command = Command::new("git");
    command.env("GIT_DIR", absolute(repository.git_dir()));
    // By default git maps 1 GiB of a pack at a time, which a cap on address space may not allow.
    command.args(["-c", "core.packedGitWindowSize=32m", "-c", "core.packedGitLimit=256m"]);
    command.env("GIT_NO_REPLACE_OBJECTS", "1");
    command.env("GIT_INDEX_FILE", absolute(&repository.index_path()));
    if let Some(root) = repository.workdir().map(absolute) {
        command.env("GIT_WORK_TREE", &root).current_dir(root);
    }
    command
}

/// Has git read an object that gix could not. Gix maps a pack whole, which a cap on address space
/// may not allow, and git can map it piece by piece.
pub(super) fn cat_file(
    repository: &gix::Repository,
    what: &str,
    object: &str,
) -> miette::Result<Vec<u8>> {
    output(command(repository).args(["cat-file", what, object]), b"")
}

pub(super) fn output(command: &mut Command, input: &[u8]) -> miette::Result<Vec<u8>> {
    let cannot_run =
        |error| miette!(help = "lexi needs git on the PATH", "cannot run git: {error}");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(cannot_run)?;
    let stdin = child.stdin.take();
    // Writing from here could deadlock against a full output pipe.
    let finished = std::thread::scope(|scope| {
        if let Some(mut stdin) = stdin.filter(|_| !input.is_empty()) {
            scope.spawn(move || stdin.write_all(input));
        }
        child.wait_with_output()
    });
    let finished = finished.map_err(cannot_run)?;
    if finished.status.success() {
        return Ok(finished.stdout);
    }
    Err(match String::from_utf8_lossy(&finished.stderr).trim() {
        "" => SilentFailure(finished.status).into(),
        message => {
            let error = miette!("git: {}", message.trim_start_matches("fatal: "));
            // An old git answers an option that it lacks with its whole usage text.
            let first_line = message.lines().next().unwrap_or_default().to_owned();
            too_old().map_or(error, |too_old| too_old.wrap_err(format!("git: {first_line}")))
        }
    })
}

/// The error for a git that is older than [`MINIMUM_VERSION`]. A git whose version can't be read is
/// accepted.
fn too_old() -> Option<miette::Report> {
    let answer = Command::new("git").arg("--version").output().ok()?.stdout;
    let version = str::from_utf8(&answer).ok()?.split_whitespace().nth(2)?;
    let mut numbers = version.split('.').map(|number| number.parse().ok());
    let (major, minor) = MINIMUM_VERSION;
    ((numbers.next()??, numbers.next()??) < MINIMUM_VERSION).then(|| {
        miette!(
            help = "upgrade git",
            "lexi needs git {major}.{minor} or later, and this is {version}"
        )
    })
}
