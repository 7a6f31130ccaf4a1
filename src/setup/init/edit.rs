//! One change that `init` makes to a file other than an output, and whether it is staged.

use miette::WrapErr;

use crate::disk::Editable;
use crate::git::Standing;
use crate::path::RepoPath;
use crate::workspace::Workspace;

pub(crate) struct Edit {
    pub path: RepoPath,
    pub is_new: bool,
    /// Empty to delete the file.
    pub bytes: Vec<u8>,
    /// Where the file stood before the edit; `None` outside git.
    pub(super) standing: Option<Standing>,
    /// Whether the file holds nothing but lexi's settings.
    pub(super) is_lexis: bool,
    /// Whether text of the user's gives way, as it does inside lexi's block.
    pub(super) replaces_users_text: bool,
    pub(super) is_needed: bool,
}

impl Edit {
    /// Gives the file at `path`, which reads as `old`, the content `text` in the file's own encoding.
    pub fn new(
        workspace: &Workspace,
        path: &'static str,
        old: Option<&Editable>,
        text: &str,
    ) -> miette::Result<Self> {
        let path = RepoPath::constant(path);
        let bytes = old.map_or_else(|| Ok(text.into()), |old| old.encode(text));
        Ok(Self {
            bytes: bytes.wrap_err_with(|| format!("cannot edit {path}"))?,
            standing: workspace.git.as_ref().map(|git| git.standing(&path)).transpose()?,
            is_new: old.is_none(),
            is_lexis: true,
            replaces_users_text: false,
            is_needed: old.map_or("", |old| &old.text) != text,
            path,
        })
    }

    /// Whether git's index should follow the disk: for a file that lexi creates, or that it created
    /// earlier and that no commit holds yet. A file of the user's is never staged, because
    /// `git reset --hard` would then delete it.
    pub(super) fn is_staged(&self) -> bool {
        match self.standing {
            Some(Standing::Untracked) => self.is_new && self.is_needed,
            Some(Standing::IntentToAdd) => self.is_lexis,
            Some(Standing::Added) => self.is_lexis && self.is_needed,
            Some(Standing::Ignored | Standing::Tracked) | None => false,
        }
    }

    /// Whether it changes a tracked file, which is left unstaged and so misses a plain commit.
    pub fn is_of_tracked_file(&self) -> bool {
        self.standing == Some(Standing::Tracked)
    }

    /// The command that the file needs before a commit takes it, if it needs one.
    pub fn command_to_add(&self) -> Option<&'static str> {
        match self.standing.filter(|_| !self.bytes.is_empty() && !self.is_staged())? {
            Standing::Ignored => Some("git add --force"),
            Standing::Untracked | Standing::IntentToAdd => Some("git add"),
            Standing::Added | Standing::Tracked => None,
        }
    }
}
