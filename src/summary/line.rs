//! One line of bounded length, built a sentence at a time.

use super::words;

const MAX_CHARS: usize = 160;

/// A longer name is cut.
const MAX_NAME_CHARS: usize = 72;

/// With less room than this, words would be cut to nothing.
const MIN_QUOTE_CHARS: usize = 40;

const MORE: &str = " and more";

#[derive(Default)]
pub(super) struct Line {
    text: String,
}

impl Line {
    pub fn room(&self) -> usize {
        MAX_CHARS.saturating_sub(width(&self.text) + usize::from(!self.text.is_empty()))
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Adds a sentence of our own, whatever room is left.
    pub fn say(&mut self, sentence: &str) {
        if !self.text.is_empty() {
            self.text.push(' ');
        }
        self.text.push_str(sentence);
        if !words::is_closed(sentence) {
            self.text.push('.');
        }
    }

    /// Adds `prefix` and as much of a file's own `text` as fits. Returns whether any did.
    pub fn quote(&mut self, prefix: &str, text: &str) -> bool {
        let room = self.room().saturating_sub(width(prefix));
        let quoted =
            words::fit(text, room).filter(|cut| room >= MIN_QUOTE_CHARS || !cut.ends_with('…'));
        quoted.inspect(|quoted| self.say(&format!("{prefix}{quoted}"))).is_some()
    }

    /// Adds `prefix` and as many `names` as fit, as code. Returns whether any did.
    pub fn names(
        &mut self,
        prefix: &str,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> bool {
        self.list(prefix, names.into_iter().map(|name| code(name.as_ref())))
    }

    /// Adds `prefix` and as many `items` as fit. Returns whether any did.
    pub fn list(&mut self, prefix: &str, items: impl IntoIterator<Item = String>) -> bool {
        let list = enumerate(items, self.room().saturating_sub(width(prefix) + 1));
        list.inspect(|list| self.say(&format!("{prefix}{list}"))).is_some()
    }

    pub fn finish(self) -> Option<String> {
        (!self.text.is_empty()).then_some(self.text)
    }
}

/// "a, b and c", or "a, b and more", within `room`. Repeats and secrets are left out.
pub(super) fn enumerate(items: impl IntoIterator<Item = String>, room: usize) -> Option<String> {
    let mut kept: Vec<String> = Vec::new();
    let (mut used, mut is_cut) = (0, false);
    for item in items {
        if item.is_empty() || kept.contains(&item) || words::holds_secret(&item) {
            continue;
        }
        let separator = if kept.is_empty() { 0 } else { ", ".len() };
        let last_separator = if kept.is_empty() { 0 } else { " and ".len() };
        if used + last_separator + width(&item) > room {
            is_cut = true;
            break;
        }
        used += separator + width(&item);
        kept.push(item);
    }
    while is_cut && used + MORE.len() > room {
        used = used.saturating_sub(width(&kept.pop()?) + ", ".len());
    }
    let separator = if kept.iter().any(|item| item.contains(", ")) { "; " } else { ", " };
    match kept.split_last()? {
        _ if is_cut => Some(kept.join(separator) + MORE),
        (only, []) => Some(only.clone()),
        (last, others) => Some(format!("{} and {last}", others.join(separator))),
    }
}

/// `name` as a Markdown code span.
pub(super) fn code(name: &str) -> String {
    let name = crate::text::printable(name);
    let name = match name.char_indices().nth(MAX_NAME_CHARS) {
        Some((end, _)) => format!("{}…", &name[..end]).into(),
        None => name,
    };
    if name.contains('`') { format!("`` {name} ``") } else { format!("`{name}`") }
}

/// `noun`, in the plural unless `count` is one.
pub(super) fn counted(noun: &str, count: usize) -> String {
    match noun.strip_suffix('y') {
        _ if count == 1 => noun.to_owned(),
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{stem}ies"),
        _ if noun.ends_with(['s', 'x']) => format!("{noun}es"),
        _ => format!("{noun}s"),
    }
}

pub(super) fn width(text: &str) -> usize {
    text.chars().count()
}
