//! The words that recur in the names of a large file, for which a line has too little room.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::identifiers::spelled_out;
use super::line::Line;
use super::symbols;
use crate::lang::Outline;
use crate::path::RepoPath;

/// A word in fewer names would come and go with single functions.
const MIN_NAMES: usize = 3;
/// With fewer topics, whole names say more in the same room.
const MIN_TOPICS: usize = 2;
const MAX_TOPICS: usize = 8;
/// A file with fewer declarations has most of them named.
const MIN_DECLARATIONS: usize = 12;

/// The room that a description keeps for its other sentences, if it ends with topics.
const LEADING_CHARS: usize = 132;
const MAX_CHARS: usize = 176;

/// Words that names have whatever they are about.
#[rustfmt::skip]
const ROUTINE: &[&str] = &[
    "add", "all", "and", "any", "are", "can", "create", "default", "fmt", "for", "from", "func", "get", "handle", "has",
    "impl", "init", "inner", "into", "make", "maybe", "mut", "new", "not", "out", "ref", "self", "set", "should", "test",
    "the", "try", "use", "when", "with",
];

/// The line that `describe` writes, or a shorter one of its followed by the file's topics.
pub(super) fn with_topics(
    path: &RepoPath,
    outline: &Outline,
    describe: impl Fn(Line) -> Line,
) -> Line {
    let recurring = recurring(outline);
    if recurring.len() >= MIN_TOPICS {
        let mut line = describe(Line::with_room(LEADING_CHARS));
        let said: FxHashSet<_> =
            words(&format!("{path} {line}")).map(|word| singular(&word).to_owned()).collect();
        let news = recurring.into_iter().filter(|word| !said.contains(singular(word)));
        let topics = Vec::from_iter(news.take(MAX_TOPICS));
        line.widen(MAX_CHARS);
        if topics.len() >= MIN_TOPICS && line.words("Topics: ", topics) {
            return line;
        }
    }
    describe(Line::default())
}

/// The most frequent come first, on a logarithmic scale so that their order seldom changes.
fn recurring(outline: &Outline) -> Vec<String> {
    if outline.entities.len() < MIN_DECLARATIONS {
        return Vec::new();
    }
    let (mut counts, mut seen) = (IndexMap::<String, (String, usize)>::new(), FxHashSet::default());
    // Private helpers come and go, so they count only in a file that shows little else.
    let has_api = outline.entities.iter().filter(|it| it.is_public).count() >= MIN_DECLARATIONS;
    let entities = symbols::declarations(outline).map(|(entity, _)| entity);
    let entities = entities.filter(|it| !it.is_test && (it.is_public || !has_api));
    for entity in entities.filter(|it| seen.insert(&it.name)) {
        for word in
            words(&entity.name).filter(|word| word.len() > 2 && !ROUTINE.contains(&word.as_str()))
        {
            counts.entry(singular(&word).to_owned()).or_insert((word, 0)).1 += 1;
        }
    }
    let mut counted = Vec::from_iter(counts.into_values().filter(|(_, count)| *count >= MIN_NAMES));
    counted.sort_by_key(|(_, count)| Reverse((count / MIN_NAMES).ilog2()));
    counted.into_iter().map(|(word, _)| word).collect()
}

fn words(text: &str) -> impl Iterator<Item = String> + use<> {
    let spelled = spelled_out(text).to_lowercase();
    Vec::from_iter(spelled.split(|c: char| !c.is_alphabetic()).map(str::to_owned)).into_iter()
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}
