//! Paths inside a repository, the same on every platform.
//!
//! Git's paths are bytes and lexi's outputs are UTF-8, so a byte that is not UTF-8 is spelled
//! `\xE9`. The spelling is reversible, which lets every other module treat a path as a `str`.

use std::borrow::{Borrow, Cow};
use std::fmt::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A `/`-separated path that cannot leave the repository or enter `.git`. The root is empty.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct RepoPath(Arc<str>);

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("`{0}` is not a path inside the repository")]
pub(crate) struct InvalidPath(String);

impl RepoPath {
    pub fn root() -> Self {
        Self::default()
    }

    pub fn new(path: &str) -> Result<Self, InvalidPath> {
        if path.is_empty() || path.split('/').all(is_plain_name) {
            Ok(Self(path.into()))
        } else {
            Err(InvalidPath(path.to_owned()))
        }
    }

    /// A path as git stores it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, InvalidPath> {
        Self::new(&escape(bytes))
    }

    /// A path relative to the repository's root, in the platform's spelling.
    pub fn from_relative(path: &Path) -> Result<Self, InvalidPath> {
        let mut names = Vec::new();
        for component in path.components() {
            match component {
                Component::Normal(name) => names.push(name.as_encoded_bytes()),
                Component::CurDir => {}
                _ => return Err(InvalidPath(path.display().to_string())),
            }
        }
        Self::from_bytes(&names.join(&b'/'))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The path as git stores it.
    pub fn to_bytes(&self) -> Cow<'_, [u8]> {
        unescape(&self.0)
    }

    /// Where the path is on disk, given the repository's root.
    pub fn under(&self, root: &Path) -> PathBuf {
        #[cfg(unix)]
        {
            use std::os::unix::ffi::OsStrExt;
            root.join(std::ffi::OsStr::from_bytes(&self.to_bytes()))
        }
        #[cfg(not(unix))]
        {
            self.components().fold(root.to_owned(), |path, name| path.join(name))
        }
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn components(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.0.split_terminator('/')
    }

    /// The last component; empty for the root.
    pub fn name(&self) -> &str {
        split_last(&self.0, b'/').map_or(&self.0, |(_, name)| name)
    }

    /// The name without its last extension. A leading dot starts no extension.
    pub fn stem(&self) -> &str {
        self.split_name().0
    }

    pub fn extension(&self) -> Option<&str> {
        self.split_name().1
    }

    /// The parent directory without allocating; empty at the top level.
    pub fn directory(&self) -> &str {
        directory_of(&self.0)
    }

    pub fn parent(&self) -> Option<Self> {
        (!self.is_root()).then(|| Self(self.directory().into()))
    }

    /// Every directory above this path, nearest first, ending with the root.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(self.parent(), Self::parent)
    }

    /// The ancestor, or this path, that has `depth` components.
    pub fn truncated(&self, depth: usize) -> Self {
        match depth.checked_sub(1).map(|slashes| self.0.match_indices('/').nth(slashes)) {
            None => Self::root(),
            Some(Some((end, _))) => Self(self.0[..end].into()),
            Some(None) => self.clone(),
        }
    }

    /// Follows `relative`, with its `.` and `..`, from this directory.
    pub fn join(&self, relative: &str) -> Result<Self, InvalidPath> {
        let mut names: Vec<&str> = self.components().collect();
        for name in relative.split('/') {
            match name {
                "" | "." => {}
                ".." => drop(names.pop().ok_or_else(|| InvalidPath(relative.to_owned()))?),
                _ => names.push(name),
            }
        }
        Self::new(&names.join("/"))
    }

    /// This directory with `path` below it.
    pub fn concat(&self, path: &Self) -> Self {
        match (self.is_root(), path.is_root()) {
            (true, _) => path.clone(),
            (_, true) => self.clone(),
            _ => Self([self.as_str(), path.as_str()].join("/").into()),
        }
    }

    /// A path written in lexi's own source.
    pub fn constant(path: &'static str) -> Self {
        debug_assert!(Self::new(path).is_ok());
        Self(path.into())
    }

    /// The rest of this path, if it is `directory` or lies below it.
    pub fn relative_to(&self, directory: &str) -> Option<&str> {
        match self.0.strip_prefix(directory)? {
            rest if directory.is_empty() || rest.is_empty() => Some(rest),
            rest => rest.strip_prefix('/'),
        }
    }

    pub fn is_within(&self, directory: &str) -> bool {
        self.relative_to(directory).is_some()
    }

    fn split_name(&self) -> (&str, Option<&str>) {
        let name = self.name();
        match split_last(name, b'.') {
            Some((stem, extension)) if !stem.is_empty() => (stem, Some(extension)),
            _ => (name, None),
        }
    }
}

/// The directory that holds `path`; empty at the top level.
pub(crate) fn directory_of(path: &str) -> &str {
    split_last(path, b'/').map_or("", |(directory, _)| directory)
}

/// `str::rsplit_once` for an ASCII `separator`. Paths are split all the time, and are too short to
/// repay the set-up of its search.
fn split_last(text: &str, separator: u8) -> Option<(&str, &str)> {
    let at = text.bytes().rposition(|byte| byte == separator)?;
    Some((&text[..at], &text[at + 1..]))
}

fn is_plain_name(name: &str) -> bool {
    let is_reserved = matches!(name, "" | "." | "..") || name.eq_ignore_ascii_case(".git");
    let is_forbidden = |byte| byte == 0 || cfg!(windows) && matches!(byte, b'\\' | b':');
    !is_reserved && !name.bytes().any(is_forbidden)
}

/// The byte that an escape at the start of `text` stands for.
fn escaped_byte(text: &[u8]) -> Option<u8> {
    let [b'\\', b'x', high, low, ..] = *text else { return None };
    let digit = |byte: u8| char::from(byte).to_digit(16).filter(|_| !byte.is_ascii_lowercase());
    let byte = u8::try_from(digit(high)? * 16 + digit(low)?).ok()?;
    // Only these are ever escaped, so no escape can spell a separator or a dot.
    (byte == b'\\' || !byte.is_ascii()).then_some(byte)
}

fn escape(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes)
        && !text.contains('\\')
    {
        return text.into();
    }
    let mut escaped = String::new();
    for chunk in bytes.utf8_chunks() {
        for (at, character) in chunk.valid().char_indices() {
            match escaped_byte(&chunk.valid().as_bytes()[at..]) {
                Some(_) => escaped.push_str(r"\x5C"),
                None => escaped.push(character),
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(escaped, r"\x{byte:02X}");
        }
    }
    escaped.into()
}

/// The bytes that a path, or a part of one, stands for.
pub(crate) fn unescape(text: &str) -> Cow<'_, [u8]> {
    let mut rest = text.as_bytes();
    if !text.contains('\\') {
        return rest.into();
    }
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some(&first) = rest.first() {
        let (byte, length) = escaped_byte(rest).map_or((first, 1), |byte| (byte, 4));
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes.into()
}

impl Borrow<str> for RepoPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for RepoPath {
    type Error = InvalidPath;

    fn try_from(path: String) -> Result<Self, InvalidPath> {
        Self::new(&path)
    }
}

impl Serialize for RepoPath {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

/// For messages: the root is `.`, and control characters cannot break a line or drive a terminal.
impl fmt::Display for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&shown(&self.0))
    }
}

/// A repository path as messages show it.
pub(crate) fn shown(path: &str) -> std::borrow::Cow<'_, str> {
    if path.is_empty() { ".".into() } else { crate::text::printable(path) }
}

impl fmt::Debug for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn paths_cannot_leave_the_repository_or_enter_git() {
        for path in ["/etc", "../a", "a/../b", "a//b", "a/", ".git/config", "a/.GIT/b", "a\0"] {
            assert!(RepoPath::new(path).is_err(), "{path:?}");
        }
        let src = RepoPath::constant("src");
        assert_eq!(src.join("../docs/./a.md").unwrap().as_str(), "docs/a.md");
        assert!(src.join("../../a").is_err());
        assert_eq!(unescape(r"\x2E\x2E\x2Fa"), br"\x2E\x2E\x2Fa".as_slice());
    }

    #[test]
    fn parts_of_a_path() {
        let path = RepoPath::constant("a/b/c.test.ts");
        assert_eq!(
            (path.directory(), path.stem(), path.extension()),
            ("a/b", "c.test", Some("ts"))
        );
        assert_eq!(RepoPath::constant("a/.env").extension(), None);
        assert_eq!(path.ancestors().map(|p| p.to_string()).collect::<Vec<_>>(), ["a/b", "a", "."]);
        assert_eq!(path.truncated(2).as_str(), "a/b");
        assert_eq!(path.relative_to("a"), Some("b/c.test.ts"));
        assert!(!RepoPath::constant("ab/c").is_within("a"));
    }

    #[test]
    fn bytes_that_are_not_utf8_are_spelled_out() {
        assert_eq!(escape(b"caf\xE9.txt"), r"caf\xE9.txt");
        assert_eq!(escape(br"caf\xE9.txt"), r"caf\x5CxE9.txt");
        assert_eq!(escape(br"a\b"), r"a\b");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn escaping_is_reversible(
            bytes in prop::collection::vec(prop::sample::select(b"\\x5CE9a\xE9\xC3\xA9".to_vec()), 0..12),
        ) {
            prop_assert_eq!(unescape(&escape(&bytes)).into_owned(), bytes);
        }
    }
}
