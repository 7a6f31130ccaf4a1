//! Plain text to one line of Markdown, and back.
//!
//! Agents read the raw file, so a character is escaped only where it could take effect:
//! punctuation with a backslash, control characters and outer spaces as `&#10;`.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

/// Where a text goes, which decides what could be taken for markup.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// A name outside a code span. Its backticks are ordinary characters.
    Name,
    /// A paragraph, whose first characters could open another kind of block.
    Summary,
    /// A table cell.
    Description,
}

/// `text` as inline Markdown. A cell also needs [`escape_pipes`].
pub(super) fn escape(text: &str, place: Place) -> String {
    let mut pieces = Vec::new();
    let mut done = 0;
    if place != Place::Name {
        let mut spans = CodeSpans::new(text);
        let mut at = 0;
        while let Some(offset) = text[at..].find('`') {
            let start = at + offset;
            let end = spans.end_of(start);
            at = end.unwrap_or_else(|| start + backticks(&text[start..]));
            if end.is_some() && fits_in_code(&text[start..at]) {
                pieces.push((done..start, &text[start..at]));
                done = at;
            }
        }
    }
    pieces.push((done..text.len(), ""));

    let hazards = Hazards::new(text, place, pieces.iter().map(|(prose, _)| prose.clone()));
    let mut markdown = String::with_capacity(text.len());
    for (prose, code) in pieces {
        hazards.push_escaped(&mut markdown, prose);
        markdown.push_str(code);
    }
    markdown
}

/// The inverse of [`escape`].
pub(super) fn unescape(markdown: &str) -> String {
    let mut text = String::with_capacity(markdown.len());
    let mut spans = CodeSpans::new(markdown);
    let mut at = 0;
    while let Some(offset) = markdown[at..].find(['\\', '&', '`']) {
        text.push_str(&markdown[at..at + offset]);
        at += offset;
        let rest = &markdown[at..];
        if let Some((character, length)) = escaped_character(rest) {
            text.push(character);
            at += length;
        } else {
            let end = match backticks(rest) {
                0 => at + 1,
                fence => spans.end_of(at).unwrap_or(at + fence),
            };
            text.push_str(&markdown[at..end]);
            at = end;
        }
    }
    text + &markdown[at..]
}

/// `name` as a code span, or as escaped text if no code span can hold it.
pub(super) fn quote_name(name: &str) -> String {
    if name.is_empty() || !fits_in_code(name) {
        return escape(name, Place::Name);
    }
    let fence = "`".repeat(runs(name, b'`').map(|run| run.len()).max().unwrap_or(0) + 1);
    let needs_padding = name.starts_with('`') || name.ends_with('`') || unpadded(name) != name;
    let padding = if needs_padding { " " } else { "" };
    [&fence, padding, name, padding, &fence].concat()
}

/// The inverse of [`quote_name`].
pub(super) fn unquote_name(markdown: &str) -> String {
    let fence = backticks(markdown);
    if fence > 0 && CodeSpans::new(markdown).end_of(0) == Some(markdown.len()) {
        unpadded(&markdown[fence..markdown.len() - fence]).to_owned()
    } else {
        unescape(markdown)
    }
}

/// A table is cut into cells before anything else is read, so this applies inside code spans too.
pub(super) fn escape_pipes(markdown: String) -> String {
    if markdown.contains('|') { markdown.replace('|', r"\|") } else { markdown }
}

pub(super) fn unescape_pipes(cell: &str) -> Cow<'_, str> {
    if cell.contains('|') { cell.replace(r"\|", "|").into() } else { cell.into() }
}

/// Whether a bare URL is left to become a link.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Urls {
    Keep,
    Break,
}

/// What a text holds that could combine into markup.
struct Hazards<'a> {
    text: &'a str,
    /// The punctuation that would make a heading, list, quote, row or the like of a paragraph.
    block_marker: Option<usize>,
    /// Those of `*`, `_` and `~` that occur often enough to form a pair.
    paired: Vec<u8>,
    last_tag_end: usize,
    has_link: bool,
}

impl<'a> Hazards<'a> {
    fn new(text: &'a str, place: Place, prose: impl Iterator<Item = Range<usize>> + Clone) -> Self {
        let can_pair = |mark: &u8| {
            let all = prose.clone().flat_map(|range| {
                let offset = range.start;
                runs(&text[range], *mark).map(move |run| offset + run.start..offset + run.end)
            });
            all.filter(|run| can_emphasise(text, run.clone())).nth(1).is_some()
        };
        Self {
            text,
            block_marker: block_marker(text).filter(|_| place == Place::Summary),
            paired: b"*_~".iter().copied().filter(can_pair).collect(),
            last_tag_end: text.rfind('>').unwrap_or(0),
            has_link: text.contains("]("),
        }
    }

    fn push_escaped(&self, markdown: &mut String, prose: Range<usize>) {
        let mut start = prose.start;
        for word in self.text[prose.clone()].split_inclusive(' ') {
            let (written, end) = (markdown.len(), start + word.len());
            self.push_word(markdown, start..end, Urls::Keep);
            // A bare URL takes in the rest of its word, with any escape or backtick there.
            let touches_code = !word.ends_with(' ') && prose.end < self.text.len();
            if touches_code || markdown.len() - written > word.len() {
                markdown.truncate(written);
                self.push_word(markdown, start..end, Urls::Break);
            }
            start = end;
        }
    }

    fn push_word(&self, markdown: &mut String, mut word: Range<usize>, urls: Urls) {
        while let Some(character) = self.text[word.clone()].chars().next() {
            let rest = &self.text[word.clone()];
            let plain = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
            if plain > 0 {
                markdown.push_str(&rest[..plain]);
                word.start += plain;
                continue;
            }
            let length = match character {
                '*' | '_' | '~' => rest.len() - rest.trim_start_matches(character).len(),
                _ => character.len_utf8(),
            };
            self.push_run(markdown, word.start..word.start + length, urls);
            word.start += length;
        }
    }

    /// Writes one character, or one run of emphasis marks.
    fn push_run(&self, markdown: &mut String, run: Range<usize>, urls: Urls) {
        let (before, after) = (&self.text[..run.start], &self.text[run.end..]);
        let is_markup = match self.text.as_bytes()[run.start] {
            _ if self.block_marker == Some(run.start) => true,
            b'`' => true,
            b'\\' => !after.starts_with(char::is_alphanumeric),
            b'<' => run.start < self.last_tag_end && !after.starts_with(' '),
            b'[' => self.has_link,
            b'&' => starts_with_reference_name(after),
            b':' => urls == Urls::Break && after.starts_with("//"),
            b'.' => urls == Urls::Break && before.ends_with("www"),
            mark => self.paired.contains(&mark) && can_emphasise(self.text, run.clone()),
        };
        let is_outermost = before.is_empty() || after.is_empty();
        for character in self.text[run].chars() {
            if is_unprintable(character) || (is_outermost && character.is_whitespace()) {
                markdown.extend(["&#", itoa::Buffer::new().format(u32::from(character)), ";"]);
            } else {
                markdown.extend(is_markup.then_some('\\'));
                markdown.push(character);
            }
        }
    }
}

fn block_marker(text: &str) -> Option<usize> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let is_marker = match &text.as_bytes()[digits..] {
        [b'.' | b')'] | [b'.' | b')', b' ', ..] => digits > 0,
        [first, ..] => digits == 0 && b"#>-+*_~=|<[".contains(first),
        [] => false,
    };
    is_marker.then_some(digits)
}

/// Whether a run of `*`, `_` or `~` could open or close a span: not in `a * b`, nor in `my_var`.
fn can_emphasise(text: &str, run: Range<usize>) -> bool {
    let (before, after) = (&text[..run.start], &text[run.end..]);
    // An outermost space is written as a reference, which is no space to the emphasis rules.
    let is_spaced =
        before.len() > 1 && before.ends_with(' ') && after.len() > 1 && after.starts_with(' ');
    let is_in_word =
        before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
    !(is_spaced || (is_in_word && text[run].starts_with('_')))
}

/// Whether `text` would complete a character reference after an `&`.
fn starts_with_reference_name(text: &str) -> bool {
    let name = text.strip_prefix('#').unwrap_or(text);
    let rest = name.trim_start_matches(|character: char| character.is_ascii_alphanumeric());
    rest.len() < name.len() && rest.starts_with(';')
}

/// The character that an escape at the start of `markdown` stands for, and the escape's length.
fn escaped_character(markdown: &str) -> Option<(char, usize)> {
    if let [b'\\', mark, ..] = markdown.as_bytes() {
        return mark.is_ascii_punctuation().then_some((char::from(*mark), 2));
    }
    let number = markdown.strip_prefix("&#")?;
    let (digits, rest) = number.split_at(number.bytes().take_while(u8::is_ascii_digit).count());
    let character = char::from_u32(digits.parse().ok()?)?;
    rest.starts_with(';').then_some((character, "&#;".len() + digits.len()))
}

fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{FEFF}')
}

/// Code spans have no escapes, and renderers disagree on whether `\\|` ends a cell.
fn fits_in_code(text: &str) -> bool {
    !text.contains(is_unprintable) && !text.contains(r"\|")
}

/// What a code span displays: one space is dropped from each end, unless there is nothing else.
fn unpadded(code: &str) -> &str {
    let inner = code.strip_prefix(' ').and_then(|rest| rest.strip_suffix(' '));
    inner.filter(|inner| inner.bytes().any(|byte| byte != b' ')).unwrap_or(code)
}

fn backticks(text: &str) -> usize {
    text.bytes().take_while(|&byte| byte == b'`').count()
}

/// The unbroken runs of the ASCII character `mark`.
fn runs(text: &str, mark: u8) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + memchr::memchr(mark, &bytes[end..])?;
        end = start + bytes[start..].iter().take_while(|&&byte| byte == mark).count();
        Some(start..end)
    })
}

/// Pairs runs of backticks, from left to right, in linear time.
struct CodeSpans<'a> {
    text: &'a str,
    /// Where the last run of each length starts. Filled by the first search that fails, so that
    /// no other has to read to the end.
    last_runs: Option<FxHashMap<usize, usize>>,
}

impl<'a> CodeSpans<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, last_runs: None }
    }

    /// Where the span that the backticks at `start` open ends, if it is closed.
    fn end_of(&mut self, start: usize) -> Option<usize> {
        let fence = backticks(&self.text[start..]);
        if let Some(last_runs) = &self.last_runs {
            last_runs.get(&fence).filter(|&&last| last > start)?;
        }
        let content = start + fence;
        let closer = runs(&self.text[content..], b'`').find(|run| run.len() == fence);
        if closer.is_none() {
            self.last_runs =
                Some(runs(self.text, b'`').map(|run| (run.len(), run.start)).collect());
        }
        closer.map(|run| content + run.end)
    }
}
