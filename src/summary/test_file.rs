//! Test files: what they test.

use super::line::{Line, code, enumerate};
use super::role::subject;
use super::words;
use crate::lang::{EntityKind, Outline, doc};
use crate::path::RepoPath;

/// With this many groups, their names say more than the first few cases.
const MANY_GROUPS: usize = 3;
const MAX_TITLE_CHARS: usize = 70;

/// Returns `false`, and adds nothing, if the file only supports tests.
pub(super) fn describe(line: &mut Line, path: &RepoPath, outline: &Outline) -> bool {
    let (groups, mut cases) = (groups(outline), cases(outline).peekable());
    if groups.is_empty() && cases.peek().is_none() {
        return false;
    }
    if let Some(text) = words::of_file(path, outline) {
        line.quote("", &text);
    }
    let subjects =
        enumerate(groups.iter().cloned(), line.room() / 2).filter(|_| groups.len() < MANY_GROUPS);
    let _ = subjects.is_some_and(|subjects| line.list(&format!("Tests {subjects}: "), &mut cases))
        || line.list("Tests ", groups)
        || line.list("Tests: ", cases);
    !line.is_empty()
}

/// The subjects of its `describe` blocks or test classes.
pub(super) fn groups(outline: &Outline) -> Vec<String> {
    let titles = outline.test_titles.iter().filter(|test| test.is_group);
    let titles = titles
        .filter_map(|test| title(&test.title))
        .map(|title| if title.contains([' ', '`']) { title } else { code(&title) });
    let classes = outline
        .entities
        .iter()
        .filter(|e| e.kind == EntityKind::Class && e.parent.is_none_or(|_| e.is_test));
    let classes = classes.filter(|class| class.is_test || class.name.ends_with("Tests"));
    let classes = classes.map(|class| subject(&class.name)).filter(|name| !name.is_empty());
    titles.chain(classes.map(code)).collect()
}

fn cases(outline: &Outline) -> impl Iterator<Item = String> {
    let titles = outline
        .test_titles
        .iter()
        .filter(|test| !test.is_group)
        .filter_map(|test| title(&test.title));
    let functions = outline.entities.iter().filter(|entity| {
        // Helpers in a test module or class count as tests too, so a marked name is preferred.
        entity.is_test && matches!(entity.kind, EntityKind::Function | EntityKind::Method)
    });
    let has_marked = functions.clone().any(|function| subject(&function.name) != function.name);
    let is_rust = outline.language.as_deref() == Some("rust");
    let functions = functions.filter(move |f| is_rust || !has_marked || subject(&f.name) != f.name);
    titles.chain(functions.map(|function| words::spelled_out(subject(&function.name))))
}

fn title(text: &str) -> Option<String> {
    let text = doc::plain(text);
    let text = ["should ", "Test ", "test "]
        .iter()
        .find_map(|word| text.strip_prefix(word))
        .unwrap_or(&text);
    Some(words::fit(text, MAX_TITLE_CHARS)?.trim_end_matches('.').to_owned())
}

pub(super) fn has_cases(outline: &Outline) -> bool {
    !outline.test_titles.is_empty() || outline.entities.iter().any(|entity| entity.is_test)
}
