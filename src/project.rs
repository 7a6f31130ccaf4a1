//! A snapshot read under its own config: the input of every index, map, pack and query.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::Xxh3Default;

use crate::config::{Config, Scope, Treatment, settings_text};
use crate::descriptions::{DESCRIPTIONS_FILE, Descriptions, Orphans};
use crate::facts::{Content, Facts, Store};
use crate::lang::Language;
use crate::lang::references::References;
use crate::path::RepoPath;
use crate::snapshot::{Entry, EntryKind, Notice, Problem, ReadError, Snapshot};

pub(crate) struct Project {
    pub snapshot: Snapshot,
    pub config: Config,
    pub scope: Scope,
    pub descriptions: Descriptions,
    /// Filled by `indexing`, when it first needs them.
    pub orphans: OnceLock<Orphans>,
    store: Box<dyn Store>,
    files_analysed: AtomicUsize,
}

/// Receives reports on the progress of long work. `()` ignores them.
pub(crate) trait Progress: Sync {
    /// Adds to the work that is to be done.
    fn expect(&self, _steps: usize) {}
    fn advance(&self, _steps: usize) {}
}

impl Progress for () {}

impl Project {
    pub fn open(snapshot: Snapshot, store: Box<dyn Store>) -> miette::Result<Self> {
        let config = Config::load(&snapshot)?;
        Self::with_config(snapshot, config, store)
    }

    pub fn with_config(
        snapshot: Snapshot,
        config: Config,
        store: Box<dyn Store>,
    ) -> miette::Result<Self> {
        let scope = Scope::new(&config, &snapshot)?;
        let (descriptions, orphans, files_analysed) = Default::default();
        let mut project =
            Self { snapshot, config, scope, descriptions, orphans, store, files_analysed };
        if let Some(entry) = project.snapshot.get(DESCRIPTIONS_FILE) {
            // Parsing thousands of entries would take longer than the rest of a commit's sync.
            let parse = || Descriptions::parse(&settings_text(&project.snapshot, entry)?);
            project.descriptions =
                project.remember_by("descriptions", &[entry.id.as_bytes()], parse)?;
        }
        Ok(project)
    }

    /// The entries that have a row of their own in an index, sorted by path.
    pub fn listed(&self) -> impl Iterator<Item = &Entry> {
        let treated = self.scope.treat_all(self.snapshot.entries());
        treated.filter(|(_, treatment)| *treatment == Treatment::Listed).map(|(entry, _)| entry)
    }

    /// The files that a folder stands for when a user names it. A collapsed or excluded tree counts
    /// only if it is the one named.
    pub fn files_below(&self, folder: &RepoPath) -> impl Iterator<Item = &Entry> {
        let named = self.scope.treat_directory(folder);
        let treated = self.scope.treat_all(self.snapshot.below(folder.as_str()));
        treated.filter(move |(_, how)| *how == named || *how == Treatment::Listed).map(|it| it.0)
    }

    pub fn facts(&self, entry: &Entry) -> Result<Facts, ReadError> {
        match entry.kind {
            EntryKind::Submodule => Ok(Content::Submodule.into()),
            EntryKind::Symlink => {
                let target = String::from_utf8_lossy(&self.snapshot.read(entry)?).into_owned();
                Ok(Content::Symlink { target }.into())
            }
            EntryKind::File | EntryKind::Executable => self.remember("facts", entry, || {
                self.files_analysed.fetch_add(1, Ordering::Relaxed);
                let language = Language::of_path(&entry.path);
                let encoding = self.config.tokens.encoding;
                match self.snapshot.analyse(entry, |bytes| Facts::of(bytes, language, encoding)) {
                    Err(error) if error.is_too_large() => Ok(Content::TooLarge.into()),
                    result => result,
                }
            }),
        }
    }

    /// The names that a file uses. They are stored apart from its facts, since no commit needs them.
    pub fn references(&self, entry: &Entry) -> Result<References, ReadError> {
        self.remember("references", entry, || {
            let language = Language::of_path(&entry.path);
            self.snapshot.analyse_text(entry, |text| crate::facts::references(text, language))
        })
    }

    /// The stored value of `kind` for this file, or else the result of `compute`, which may depend
    /// only on the file's content, its language and the token encoding.
    pub fn remember<T: Serialize + DeserializeOwned, E>(
        &self,
        kind: &str,
        entry: &Entry,
        compute: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let language = Language::of_path(&entry.path).map_or("", Language::name);
        let encoding = self.config.tokens.encoding.name();
        let inputs = [entry.id.as_bytes(), language.as_bytes(), encoding.as_bytes()];
        self.remember_by(kind, &inputs, compute)
    }

    /// Like [`Self::remember`], for a value that depends only on `inputs`.
    pub fn remember_by<T: Serialize + DeserializeOwned, E>(
        &self,
        kind: &str,
        inputs: &[&[u8]],
        compute: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let mut digest = Xxh3Default::new();
        for part in [kind.as_bytes()].iter().chain(inputs) {
            digest.update(&(part.len() as u64).to_le_bytes());
            digest.update(part);
        }
        let key = digest.digest128();
        if let Some(value) = self.store.get(key).and_then(|bytes| postcard::from_bytes(&bytes).ok())
        {
            return Ok(value);
        }
        let value = compute()?;
        if !self.snapshot.has_drifted()
            && let Ok(bytes) = postcard::to_stdvec(&value)
        {
            self.store.put(key, &bytes);
        }
        Ok(value)
    }

    /// A digest of every path, and of the content of the files that `matters` picks.
    pub fn digest(&self, matters: impl Fn(&RepoPath) -> bool) -> [u8; 16] {
        let mut digest = Xxh3Default::new();
        for entry in self.snapshot.entries() {
            digest.update(entry.path.as_str().as_bytes());
            digest.update(&[0, entry.kind as u8]);
            if matters(&entry.path) && !Scope::is_output(&entry.path) {
                digest.update(entry.id.as_bytes());
            }
        }
        digest.digest128().to_le_bytes()
    }

    /// The warnings about paths that the snapshot does not show as they are, unless excluded.
    pub fn notices(&self) -> Vec<Notice> {
        let mut notices = self.snapshot.notices();
        notices.retain(|Notice { path, problem }| match problem {
            _ if Scope::is_own(path) => true,
            Problem::NestedRepository => self.scope.treat_directory(path) != Treatment::Hidden,
            _ => self.scope.treat(path) != Treatment::Hidden,
        });
        notices
    }

    /// How many files had to be read because the store lacked their facts.
    pub fn files_analysed(&self) -> usize {
        self.files_analysed.load(Ordering::Relaxed)
    }
}
