//! The `.aindex` format: one directory's summary, files and subdirectories, in Markdown.
//!
//! ```
//! use lexi::aindex::{FileEntry, Index};
//!
//! let index = Index {
//!     directory_name: "src/".into(),
//!     summary: "The command-line program.".into(),
//!     files: vec![FileEntry { name: "main.rs".into(), tokens: 42, description: "Runs it.".into() }],
//!     subdirectories: Vec::new(),
//! };
//! let text = index.render();
//! assert!(text.contains("| `main.rs` | 42 | Runs it. |\n"));
//! assert_eq!(Index::parse(&text)?, index);
//! # Ok::<(), lexi::aindex::ParseError>(())
//! ```
//!
//! Every string in the model is plain text, and any string survives [`Index::render`] followed by
//! [`Index::parse`]. Code spans in summaries and descriptions display as code. Any other markup
//! is escaped, and only where GitHub Flavored Markdown would act on it.

mod escape;
mod merge;
mod parse;
mod render;
#[cfg(test)]
pub(crate) mod tests;

use std::borrow::Cow;
use std::collections::BTreeMap;

pub use self::merge::merge;
pub use self::parse::{ParseError, ParseErrorKind};

const FILES_HEADING: &str = "Files";
const SUBDIRECTORIES_HEADING: &str = "Subdirectories";

/// The contents of one `.aindex` file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Index {
    /// The directory's name, with a trailing slash.
    pub directory_name: String,
    /// One to three sentences.
    pub summary: String,
    /// The files, in any order.
    pub files: Vec<FileEntry>,
    /// The subdirectories, in any order.
    pub subdirectories: Vec<DirEntry>,
}

impl Index {
    /// The row of the file called `name`. For many look-ups, use [`Index::files_by_name`].
    pub fn file(&self, name: &str) -> Option<&FileEntry> {
        self.files.iter().find(|file| file.name == name)
    }

    /// The files' rows by name. Of rows with the same name, the first is kept.
    pub fn files_by_name(&self) -> BTreeMap<&str, &FileEntry> {
        self.files.iter().rev().map(|file| (file.name.as_str(), file)).collect()
    }
}

/// A file's row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileEntry {
    /// The file's name.
    pub name: String,
    /// Zero for a binary file.
    pub tokens: usize,
    /// One line.
    pub description: String,
}

/// A subdirectory's row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DirEntry {
    /// The directory's name, with a trailing slash.
    pub name: String,
    /// The start of its summary.
    pub description: String,
}

fn with_trailing_slash(name: &str) -> Cow<'_, str> {
    if name.ends_with('/') { name.into() } else { format!("{name}/").into() }
}
