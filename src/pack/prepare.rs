//! One item to its finished blocks. Its text is read, parsed and tokenised here, once.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::ops::Range;

use jiff::Timestamp;
use md5::{Digest, Md5};

use super::item::{Reader, Subject};
use super::markup::{self, Attribute, DOCUMENT_TAG, Frame, Label};
use super::split::{Seam, split};
use super::symbols::{Source, Symbols};
use super::tally::Tally;
use super::view::{self, Body};
use super::{Error, Item, Job, Post, View, diff};
use crate::lang::{self, Detail, Flaw, Language, Lines, Outline};
use crate::path::RepoPath;
use crate::secrets::{self, Finding};
use crate::snapshot::{Entry, EntryKind, Snapshot};
use crate::text::{self, printable};

/// A block that is not in the pack. It displays as its name and the reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOut {
    name: String,
    pub(crate) reason: Reason,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Secrets(Vec<Finding>),
    /// A diff would show what the file held before.
    EarlierSecrets(Vec<Finding>),
    Binary,
    TooLarge,
    LfsPointer,
    Symlink,
    Submodule,
    EarlierPack,
    Unreadable(String),
}

pub(super) struct Prepared {
    pub parts: Vec<Part>,
    pub record: Record,
}

/// One block, from its opening tag to its closing one.
pub(super) struct Part {
    pub text: String,
    pub tokens: usize,
}

/// What the indexes and the report need of an item once its text is gone.
pub(crate) struct Record {
    pub name: String,
    pub path: Option<RepoPath>,
    /// Of its blocks, tags included.
    pub packed_tokens: usize,
    pub flaw: Option<Flaw>,
    pub post: Option<Post>,
    /// Rules alone are nothing to read.
    pub is_rules: bool,
    pub(super) time: Timestamp,
    pub(super) md5: String,
    pub(super) tokens: usize,
    pub(super) symbols: Symbols,
}

impl Job<'_> {
    pub(super) fn prepare(&self, item: &Item<'_>) -> Result<Result<Prepared, LeftOut>, Error> {
        match self.read(item) {
            Ok((text, earlier)) => self.prepare_text(item, &text, &earlier).map(Ok),
            Err(reason) => Ok(Err(LeftOut { name: item.name().to_owned(), reason })),
        }
    }

    /// The item's text, and for a diff the text that it had before.
    fn read<'i>(&self, item: &'i Item<'_>) -> Result<(Cow<'i, str>, String), Reason> {
        let vet = |path: Option<&RepoPath>, text: &str| {
            let findings = match path {
                _ if self.options.allows_secrets => Vec::new(),
                Some(path) => secrets::scan(path, text),
                None => secrets::scan_text(text),
            };
            if findings.is_empty() { Ok(()) } else { Err(findings) }
        };
        let text = match &item.subject {
            Subject::File { entry, .. } => read_text(&self.project.snapshot, entry)?.into(),
            Subject::Text { text, .. } if text.contains('\r') => text.replace("\r\n", "\n").into(),
            Subject::Text { text, .. } => Cow::Borrowed(&**text),
        };
        if item.path().is_some_and(|path| markup::is_pack_file(path, &text)) {
            return Err(Reason::EarlierPack);
        }
        vet(item.path(), &text).map_err(Reason::Secrets)?;
        let View::Diff(Some(before)) = &item.view else { return Ok((text, String::new())) };
        let earlier = match read_text(before.snapshot, before.entry) {
            Err(reason @ Reason::Unreadable(_)) => return Err(reason),
            read => read.unwrap_or_default(),
        };
        vet(Some(&before.entry.path), &earlier).map_err(Reason::EarlierSecrets)?;
        Ok((text, earlier))
    }

    pub(super) fn prepare_text(
        &self,
        item: &Item<'_>,
        text: &str,
        earlier: &str,
    ) -> Result<Prepared, Error> {
        let (outline, kinds) = outline(item, text);
        let lines = Lines::new(text);
        let body = match &item.view {
            View::Whole => Body::whole(text, item.is_numbered),
            View::Lines(ranges) => Body::lines(&lines, ranges, item.is_numbered),
            View::Outline(within) => Body::outline(&outline, within.as_deref()),
            View::Diff(_) => diff::body(earlier, text, &outline.entities),
        };
        let (frame, written) =
            Frame::around(&body.text, &label(item, &outline, &body), self.options.style);

        let encoding = self.options.encoding;
        let tally = Tally::new(text, encoding);
        let other = (written != text).then(|| Tally::new(&written, encoding));
        let parts = self.parts(&frame, other.as_ref().unwrap_or(&tally), &body, &outline);
        let (parts, first_lines): (Vec<_>, Vec<_>) =
            parts.ok_or_else(|| Error::LimitTooSmall(item.name().to_owned()))?.into_iter().unzip();

        let (listed, tokens) = match (&body.excerpt, &other) {
            (None, _) => (text, tally.total()),
            (Some(_), Some(other)) if written == body.text => (&*body.text, other.total()),
            (Some(_), _) => (&*body.text, encoding.count(&body.text)),
        };
        let source =
            Source { path: item.path(), lines: &lines, tally: &tally, body: &body, first_lines };
        let record = Record {
            name: item.name().to_owned(),
            path: item.path().cloned(),
            packed_tokens: parts.iter().map(|part: &Part| part.tokens).sum(),
            flaw: outline.flaw,
            post: if let Subject::Text { post, .. } = item.subject { post } else { None },
            is_rules: matches!(item.subject, Subject::Text { tag: markup::RULES_TAG, .. }),
            time: item.time,
            md5: md5(listed),
            tokens,
            symbols: Symbols::new(&outline, kinds, &source, &self.resolver),
        };
        Ok(Prepared { parts, record })
    }

    /// The blocks for a tallied text, each with the first line of the file that it shows.
    fn parts(
        &self,
        frame: &Frame,
        tally: &Tally<'_>,
        body: &Body<'_>,
        outline: &Outline,
    ) -> Option<Vec<(Part, u32)>> {
        let (text, limits) = (tally.text, self.options.limits);
        let fits = |opening: &str, range: Range<usize>| {
            let closing = frame.closing(&text[range.clone()]);
            opening.len() + range.len() + closing.len() <= limits.bytes
                && (limits.tokens == usize::MAX
                    || tally.count_between(opening, range, closing) <= limits.tokens)
        };
        let part = |opening: String, range: Range<usize>| {
            let closing = frame.closing(&text[range.clone()]);
            let tokens = tally.count_between(&opening, range.clone(), closing);
            Part { text: [&opening, &text[range], closing].concat(), tokens }
        };
        let opening = frame.opening(&[]);
        if fits(&opening, 0..text.len()) {
            return Some(vec![(part(opening, 0..text.len()), 1)]);
        }

        let lines = Lines::new(text);
        let of_part = |number: usize, count: usize, first_line: u32| {
            let position: Attribute = ("part", format!("{number}/{count}"));
            match body.excerpt {
                None => frame.opening(&[("first_line", first_line.to_string()), position]),
                Some(_) => frame.opening(&[position]),
            }
        };
        // No number in a real opening has more digits, and so none has more tokens.
        let widest = of_part(text.len(), text.len(), lines.count());
        let ranges =
            split(text, &seams(outline, body, &lines), limits, |range| fits(&widest, range))?;
        let count = ranges.len();
        let numbered = ranges.into_iter().zip(1..).map(|(range, number)| {
            let first_line = body.origin_of(lines.line_at(range.start));
            (part(of_part(number, count, first_line), range), first_line)
        });
        Some(numbered.collect())
    }
}

impl LeftOut {
    /// The block's name; for a file, its path without the leading slash.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", printable(&self.name))?;
        let mut list = |verb, findings: &[Finding]| {
            let first: Vec<_> = findings.iter().take(3).map(Finding::to_string).collect();
            write!(f, "{verb} {}", first.join(", "))?;
            let more = findings.len() - first.len();
            if more > 0 { write!(f, " and {more} more") } else { Ok(()) }
        };
        match &self.reason {
            Reason::Secrets(findings) => list("has", findings),
            Reason::EarlierSecrets(findings) => list("used to have", findings),
            Reason::Binary => f.write_str("is binary"),
            Reason::TooLarge => f.write_str("is too large to read"),
            Reason::LfsPointer => f.write_str("is kept in Git LFS"),
            Reason::Symlink => f.write_str("is a symlink"),
            Reason::Submodule => f.write_str("is a submodule"),
            Reason::EarlierPack => f.write_str("is an earlier pack"),
            Reason::Unreadable(cause) => write!(f, "cannot be read: {cause}"),
        }
    }
}

pub(super) fn md5(text: &str) -> String {
    Md5::digest(text).iter().fold(String::with_capacity(32), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}

fn read_text(snapshot: &Snapshot, entry: &Entry) -> Result<String, Reason> {
    match entry.kind {
        EntryKind::Symlink => return Err(Reason::Symlink),
        EntryKind::Submodule => return Err(Reason::Submodule),
        EntryKind::File | EntryKind::Executable => {}
    }
    let bytes = snapshot.read(entry).map_err(|error| match error.is_too_large() {
        true => Reason::TooLarge,
        false => Reason::Unreadable(error.source.to_string()),
    })?;
    let text = text::decode(&bytes).ok_or(Reason::Binary)?;
    if crate::facts::is_lfs_pointer(&text) {
        Err(Reason::LfsPointer)
    } else {
        Ok(text.into_owned())
    }
}

/// With it, the words for its entities' kinds where a caller's parser chose them.
fn outline(item: &Item<'_>, text: &str) -> (Outline, Vec<String>) {
    let (Subject::File { reader, .. } | Subject::Text { reader, .. }) = item.subject;
    let outline = match (reader, &item.view) {
        (Reader::Registered(content_type), _) => return content_type.outline(text),
        (Reader::Language(language), View::Outline(_)) => {
            lang::outline(text, language, Detail::Declarations)
        }
        // Prose and data have no entities or imports, so only an outline has a use for parsing them.
        (Reader::Language(language), _) => match language.or_else(|| Language::of_shebang(text)) {
            Some(language) if language.tag != DOCUMENT_TAG => {
                lang::outline(text, Some(language), Detail::Calls)
            }
            _ => Outline::default(),
        },
        (Reader::None, _) => Outline::default(),
    };
    (outline, Vec::new())
}

fn label<'a>(item: &'a Item<'_>, outline: &Outline, body: &Body<'_>) -> Label<'a> {
    let language = outline.language.as_deref().and_then(Language::named);
    let (tag, post) = match &item.subject {
        Subject::Text { tag, post, .. } => (*tag, *post),
        Subject::File { reader: Reader::Registered(content_type), .. } => {
            (&*content_type.tag, None)
        }
        Subject::File { .. } => (language.map_or(DOCUMENT_TAG, |language| language.tag), None),
    };
    let extension = item.path().and_then(RepoPath::extension).filter(|e| markup::is_tag_name(e));
    let syntax = match item.view {
        View::Diff(_) => "diff",
        View::Outline(_) => "",
        View::Whole | View::Lines(_) => extension.or(language.map(|l| l.name)).unwrap_or(""),
    };
    let of_post = post.into_iter().flat_map(|Post { post_id, chat_id, user_id, relevance }| {
        [("post_id", post_id), ("chat_id", chat_id), ("user_id", user_id), ("relevance", relevance)]
    });
    let attributes = of_post.map(|(key, id)| (key, id.to_string())).chain(body.attributes.clone());
    let (name, is_file) = (item.name(), item.path().is_some());
    Label { tag, syntax, name, is_file, time: item.time, attributes: attributes.collect() }
}

/// Where entities end among the `lines` of a body.
fn seams(outline: &Outline, body: &Body<'_>, lines: &Lines<'_>) -> Vec<Seam> {
    let entities = outline.entities.iter().zip(view::depths(&outline.entities));
    let offset = |last_line| lines.slice(1, body.lines_through(last_line)).len();
    let mut seams: Vec<_> =
        entities.map(|(entity, depth)| Seam { offset: offset(entity.end), depth }).collect();
    seams.sort_unstable();
    seams
}
