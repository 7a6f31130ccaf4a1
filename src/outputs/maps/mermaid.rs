//! The components and their uses as a Mermaid flowchart.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::map::{COMPONENTS, EXTERNAL, Map, words};

pub(super) fn render(usage: &Map) -> String {
    let rows = |schema| usage.table(schema).into_iter().flat_map(|table| &table.rows);
    let mut text = "flowchart LR\n".to_owned();
    // Names make poor ids: `end` is a keyword, and `[id]` a shape.
    let mut ids = BTreeMap::new();
    for (id, row) in rows(COMPONENTS).chain(rows(EXTERNAL)).enumerate() {
        ids.insert(row[0].as_str(), id);
        let (open, close) = match row.get(2).map(String::as_str) {
            None => ("[[", "]]"),
            Some("page" | "layout") => ("([", "])"),
            Some(_) => ("[", "]"),
        };
        let _ = writeln!(text, "  c{id}{open}\"{}\"{close}", label(&row[0]));
    }
    let uses = rows(COMPONENTS).flat_map(|row| words(&row[4]).map(|used| (row[0].as_str(), used)));
    let own_count = rows(COMPONENTS).count();
    let is_external = |name: &str| ids[name] >= own_count;
    let from_outside = rows(COMPONENTS).flat_map(|row| {
        words(&row[5]).filter(|user| is_external(user)).map(|user| (user, row[0].as_str()))
    });
    for (user, used) in uses.chain(from_outside) {
        let _ = writeln!(text, "  c{} --> c{}", ids[user], ids[used]);
    }
    text
}

/// `name` with Mermaid's entity codes for whatever it could read as markup. Some releases read every
/// label as Markdown, where `__init__` is bold and `1. intro` is a list.
pub(crate) fn label(name: &str) -> String {
    let escaped = name.char_indices().map(|(at, character)| {
        let (before, after) = (&name[..at], &name[at + character.len_utf8()..]);
        let is_markup = match character {
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            '.' | ')' | '-' | '+' => after.starts_with(' '),
            _ => "\"#<>&`\\%*".contains(character) || character.is_control(),
        };
        if is_markup { format!("#{};", u32::from(character)) } else { character.to_string() }
    });
    escaped.collect()
}
