//! Text to an index: tolerant of layout, strict wherever a row could be lost or misread.

use super::escape::{unescape, unescape_pipes, unquote_name};
use super::{
    DirEntry, FILES_HEADING, FileEntry, Index, SUBDIRECTORIES_HEADING, with_trailing_slash,
};

/// Why a text is not an index.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, miette::Diagnostic)]
#[error("line {line}: {kind}")]
#[diagnostic(help("`lexi sync` writes the index afresh"))]
#[non_exhaustive]
pub struct ParseError {
    /// The line at fault, counted from 1.
    pub line: usize,
    /// What is wrong with it.
    pub kind: ParseErrorKind,
}

/// What is wrong with a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// The first line with any text is not `# name`.
    #[error("expected a title such as `# src/`")]
    MissingTitle,
    /// A merge left one of its markers.
    #[error("found a merge conflict marker")]
    ConflictMarker,
    /// A row under `## Files` lacks a cell, or its count is no whole number.
    #[error("expected a row with a file name, a token count and a description")]
    BadFileRow,
    /// A row under `## Subdirectories` lacks a cell.
    #[error("expected a row with a directory name and a description")]
    BadDirectoryRow,
}

#[derive(Clone, Copy)]
enum Section {
    Summary,
    Files,
    Subdirectories,
    Unknown,
}

impl Index {
    /// Reads the text of an `.aindex` file, in linear time. Rows keep the order of the text.
    ///
    /// It accepts what editors and formatters make of the file: a BOM, CRLF, blank lines, a wrapped
    /// summary, padded or aligned tables, and names without their backticks or trailing slash.
    /// A missing section is empty. Other sections, and notes around a table, are skipped.
    ///
    /// # Errors
    ///
    /// If the title is missing, a row cannot be read, or the text holds a conflict marker.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
        if let Some((line, _)) = numbered_lines(text).find(|(_, line)| is_conflict_marker(line)) {
            return Err(ParseError { line, kind: ParseErrorKind::ConflictMarker });
        }

        let mut lines = numbered_lines(text).peekable();
        let (line, first) = lines.next().unwrap_or((1, ""));
        let Some((1, title)) = heading(first) else {
            return Err(ParseError { line, kind: ParseErrorKind::MissingTitle });
        };
        let directory_name = with_trailing_slash(&unescape(title)).into_owned();
        let mut index = Self { directory_name, ..Self::default() };

        let mut summary = Vec::new();
        let mut section = Section::Summary;
        let mut rows_in_section = 0;
        while let Some((line, content)) = lines.next() {
            if let Some((2.., name)) = heading(content) {
                section = Section::named(name);
                rows_in_section = 0;
            } else if matches!(section, Section::Summary) {
                summary.push(content);
            } else if content.contains('|') && !is_delimiter_row(content) {
                let is_header = rows_in_section == 0
                    && !content.contains('`')
                    && lines.peek().is_some_and(|(_, next)| is_delimiter_row(next));
                if !is_header {
                    index.push_row(section, content).map_err(|kind| ParseError { line, kind })?;
                }
                rows_in_section += 1;
            }
        }
        index.summary = unescape(&summary.join(" "));
        Ok(index)
    }

    fn push_row(&mut self, section: Section, row: &str) -> Result<(), ParseErrorKind> {
        match section {
            Section::Files => self.files.push(file_row(row).ok_or(ParseErrorKind::BadFileRow)?),
            Section::Subdirectories => {
                self.subdirectories
                    .push(directory_row(row).ok_or(ParseErrorKind::BadDirectoryRow)?);
            }
            Section::Summary | Section::Unknown => {}
        }
        Ok(())
    }
}

impl Section {
    fn named(name: &str) -> Self {
        if name.eq_ignore_ascii_case(FILES_HEADING) {
            Self::Files
        } else if name.eq_ignore_ascii_case(SUBDIRECTORIES_HEADING) {
            Self::Subdirectories
        } else {
            Self::Unknown
        }
    }
}

/// The lines that hold any text, trimmed. In Markdown a lone CR ends a line too.
fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r')).map(str::trim);
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

fn is_conflict_marker(line: &str) -> bool {
    ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker))
}

/// A heading's level and text.
fn heading(line: &str) -> Option<(usize, &str)> {
    let text = line.trim_start_matches('#');
    text.starts_with([' ', '\t']).then(|| (line.len() - text.len(), text.trim_start()))
}

fn is_delimiter_row(line: &str) -> bool {
    line.contains('-') && line.bytes().all(|byte| b"|-: \t".contains(&byte))
}

fn file_row(row: &str) -> Option<FileEntry> {
    let (name, rest) = split_cell(without_outer_pipes(row))?;
    let (tokens, description) = split_cell(rest)?;
    Some(FileEntry {
        name: unquote_name(&unescape_pipes(name)),
        tokens: tokens.parse().ok()?,
        description: unescape(&unescape_pipes(description)),
    })
}

fn directory_row(row: &str) -> Option<DirEntry> {
    let (name, description) = split_cell(without_outer_pipes(row))?;
    Some(DirEntry {
        name: with_trailing_slash(&unquote_name(&unescape_pipes(name))).into_owned(),
        description: unescape(&unescape_pipes(description)),
    })
}

fn without_outer_pipes(row: &str) -> &str {
    let row = row.strip_prefix('|').unwrap_or(row);
    row.strip_suffix('|').filter(|rest| !rest.ends_with('\\')).unwrap_or(row)
}

/// The first cell and all the rest, so that a description keeps a pipe that nobody escaped.
fn split_cell(cells: &str) -> Option<(&str, &str)> {
    let (pipe, _) = cells.match_indices('|').find(|&(at, _)| !cells[..at].ends_with('\\'))?;
    Some((cells[..pipe].trim(), cells[pipe + 1..].trim()))
}
