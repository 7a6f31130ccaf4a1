//! The `.aindex` format: one directory's summary, files and subdirectories, in Markdown.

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
