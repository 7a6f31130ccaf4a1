//! The three-way merge of a map, by row and by list item.
//!
//! It never conflicts. Where both sides changed one cell, ours stands until the next sync.

use std::collections::BTreeSet;

use serde_json::Value;

use super::map::{ENV, Map, MapKind, PACKAGES, Table, is_list, list, words};
use crate::toon::Delimiter;

/// The merge of the map called `file_name`, or `None` if a side is no such map. `base` may be empty.
pub(crate) fn merge(file_name: &str, base: &str, ours: &str, theirs: &str) -> Option<String> {
    let (kind, format) = MapKind::of_file(file_name)?;
    let [base_delimiter, our_delimiter, their_delimiter] = [base, ours, theirs].map(delimiter_of);
    let (mut merged, theirs) = (Map::parse(kind, format, ours)?, Map::parse(kind, format, theirs)?);
    let base = Map::parse(kind, format, base);
    for (position, table) in merged.tables.iter_mut().enumerate() {
        let base = base.as_ref().map(|base| &base.tables[position]);
        *table = merge_tables(base, table, &theirs.tables[position]);
    }
    for (key, ours) in &mut merged.fields {
        let base = base.as_ref().and_then(|base| base.fields.get(key));
        if let Some(theirs) = theirs.fields.get(key) {
            *ours = merge_fields(base, ours, theirs);
        }
    }
    Some(merged.render(format, pick(Some(base_delimiter), our_delimiter, their_delimiter)))
}

fn merge_tables(base: Option<&Table>, ours: &Table, theirs: &Table) -> Table {
    let schema = ours.schema;
    // Such a row exists for as long as it has a user, and its users are its last cell.
    let lives_by_users = schema == PACKAGES || schema == ENV;
    let keys: BTreeSet<_> =
        ours.rows.iter().chain(&theirs.rows).map(|row| schema.key(row)).collect();
    let rows = keys.into_iter().filter_map(|key| {
        let base = base.and_then(|base| base.row(key));
        let cell = |position: usize, ours: &str, theirs: &str| {
            let base = base.map(|base| base[position].as_str());
            if is_list(schema.columns[position]) {
                list(merge_sets(words(base.unwrap_or_default()), words(ours), words(theirs)))
            } else {
                pick(base, ours, theirs).to_owned()
            }
        };
        let row: Vec<_> = match (ours.row(key), theirs.row(key)) {
            (Some(ours), Some(theirs)) => {
                (0..ours.len()).map(|at| cell(at, &ours[at], &theirs[at])).collect()
            }
            (Some(only), None) | (None, Some(only)) if base.is_none() => only.clone(),
            (Some(only), None) | (None, Some(only)) if lives_by_users => {
                let (users, others) = only.split_last()?;
                others.iter().cloned().chain([cell(others.len(), users, "")]).collect()
            }
            _ => return None,
        };
        (!lives_by_users || row.last().is_some_and(|users| !users.is_empty())).then_some(row)
    });
    Table::new(schema, rows)
}

fn merge_fields(base: Option<&Value>, ours: &Value, theirs: &Value) -> Value {
    fn items(value: Option<&Value>) -> impl Iterator<Item = &str> {
        value.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }
    if ours.is_array() && theirs.is_array() {
        merge_sets(items(base), items(Some(ours)), items(Some(theirs))).into_iter().collect()
    } else {
        pick(base, ours, theirs).clone()
    }
}

/// What both sides kept, and what either added.
fn merge_sets<'a>(
    base: impl Iterator<Item = &'a str>,
    ours: impl Iterator<Item = &'a str>,
    theirs: impl Iterator<Item = &'a str>,
) -> BTreeSet<&'a str> {
    let [base, ours, theirs]: [BTreeSet<_>; 3] = [base.collect(), ours.collect(), theirs.collect()];
    let is_kept =
        |item: &&str| !base.contains(item) || (ours.contains(item) && theirs.contains(item));
    ours.union(&theirs).copied().filter(is_kept).collect()
}

fn pick<T: PartialEq>(base: Option<T>, ours: T, theirs: T) -> T {
    if base.as_ref() == Some(&ours) { theirs } else { ours }
}

/// What the first header, such as `components[2|]`, declares.
fn delimiter_of(toon: &str) -> Delimiter {
    let keys = toon.lines().filter_map(|line| line.split(':').next());
    match keys
        .filter_map(|key| key.split_once(']'))
        .next()
        .and_then(|(head, _)| head.chars().last())
    {
        Some('|') => Delimiter::Pipe,
        Some('\t') => Delimiter::Tab,
        _ => Delimiter::Comma,
    }
}
