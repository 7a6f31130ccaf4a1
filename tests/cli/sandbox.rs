//! A temporary folder with a cleared environment and a git config of its own.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::{fmt, fs};

use tempfile::TempDir;

pub const LEXI: &str = env!("CARGO_BIN_EXE_lexi");

const GIT_CONFIG: &str = "[user]\nname = Test\nemail = test@example.com\n\
    [init]\ndefaultBranch = main\n[protocol \"file\"]\nallow = always\n[maintenance]\nauto = false\n";

/// One working folder. Others made with [`Sandbox::at`] share its home.
#[derive(Clone)]
pub struct Sandbox {
    pub root: PathBuf,
    pub home: PathBuf,
    _temporary: Rc<TempDir>,
}

/// What a finished command showed. It displays as one text, for snapshots.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// A plain folder holding `fixture`, where a line `--- PATH` starts each file.
    pub fn folder(fixture: &str) -> Self {
        let temporary = TempDir::new().unwrap();
        let home = dunce::canonicalize(temporary.path()).unwrap();
        fs::write(home.join(".gitconfig"), GIT_CONFIG).unwrap();
        let sandbox = Self { root: home.join("repo"), home, _temporary: Rc::new(temporary) };
        fs::create_dir(&sandbox.root).unwrap();
        sandbox.write_all(fixture);
        sandbox
    }

    /// A repository with `fixture` committed on `main`.
    pub fn repository(fixture: &str) -> Self {
        let sandbox = Self::folder(fixture);
        sandbox.git(["init", "-q"]);
        sandbox.commit_all("Start");
        sandbox
    }

    /// The same sandbox, working in `directory` relative to this one.
    pub fn at(&self, directory: &str) -> Self {
        Self { root: dunce::canonicalize(self.path(directory)).unwrap(), ..self.clone() }
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn write_all(&self, fixture: &str) {
        for file in
            format!("\n{}", fixture.trim_start()).replace("\n--- ", "\n\0").split('\0').skip(1)
        {
            let (path, content) = file.split_once('\n').unwrap_or((file, ""));
            self.write(path, content);
        }
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn exists(&self, path: &str) -> bool {
        self.path(path).symlink_metadata().is_ok()
    }

    /// `program`, ready to run here, with the `lexi` under test first on its `PATH`.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let ours = Path::new(LEXI).parent().unwrap().to_owned();
        let path =
            std::env::join_paths([ours].into_iter().chain(std::env::split_paths(&inherited)));
        let mut command = Command::new(program);
        command.current_dir(&self.root).env_clear().env("PATH", path.unwrap());
        command.envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
        command.env("HOME", &self.home).env("GIT_CEILING_DIRECTORIES", &self.home);
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_EDITOR", "true");
        command
            .env("GIT_AUTHOR_DATE", "1700000000 +0000")
            .env("GIT_COMMITTER_DATE", "1700000000 +0000");
        command
    }

    /// Runs `command` to its end. The sandbox's own path shows as `$HOME`.
    pub fn run(&self, command: &mut Command, input: &[u8]) -> Run {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let text =
            |bytes| String::from_utf8_lossy(bytes).replace(self.home.to_str().unwrap(), "$HOME");
        Run {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    pub fn lexi(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
        self.run(self.command(LEXI).args(args), b"")
    }

    pub fn try_git(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
        self.run(self.command("git").args(args), b"")
    }

    /// The output of a git command that must succeed.
    #[track_caller]
    pub fn git(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
        self.try_git(args).ok().stdout
    }

    #[track_caller]
    pub fn commit_all(&self, message: &str) {
        self.git(["add", "-A"]);
        self.git(["commit", "-q", "--allow-empty", "-m", message]);
    }
}

impl Run {
    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{self}");
        self
    }

    /// Asserts that stdout or stderr has `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stdout.contains(text) || self.stderr.contains(text), "no {text:?} in\n{self}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in\n{self}"))
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.stdout)?;
        if !self.stderr.is_empty() {
            write!(f, "[stderr]\n{}", self.stderr)?;
        }
        write!(f, "[exit {}]", self.code)
    }
}
