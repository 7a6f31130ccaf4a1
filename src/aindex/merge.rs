//! The three-way merge of indexes, row by row.

use std::collections::BTreeMap;

use super::{DirEntry, FileEntry, Index};

/// Predicts the index of a merged directory from its three versions. It never conflicts.
///
/// - What one side changed is taken. Where both changed a text differently, `ours` wins.
/// - Where both changed a count differently, the result is `round(ours + theirs - base)`. Pass the
///   rounding that the counts were written with, or [`std::convert::identity`] if they are exact.
/// - A row that one side deleted stays deleted. If that side has the same row under one new name,
///   the file was renamed, and the other side's changes follow it as they do in git.
///
/// For an index that both sides added, `base` is [`Index::default`].
pub fn merge(base: &Index, ours: &Index, theirs: &Index, round: impl Fn(usize) -> usize) -> Index {
    let versions = [base, ours, theirs];
    let mut files: Vec<_> = merge_rows(versions.map(file_rows), &round)
        .map(|(name, Row { tokens, description })| FileEntry {
            name: name.into(),
            tokens,
            description: description.into(),
        })
        .collect();
    files.sort_by_cached_key(FileEntry::sort_key);
    let mut subdirectories: Vec<_> = merge_rows(versions.map(directory_rows), &round)
        .map(|(name, row)| DirEntry { name: name.into(), description: row.description.into() })
        .collect();
    subdirectories.sort_by_cached_key(DirEntry::sort_key);
    Index {
        directory_name: merge_text(versions.map(|index| &*index.directory_name)).into(),
        summary: merge_text(versions.map(|index| &*index.summary)).into(),
        files,
        subdirectories,
    }
}

/// A row of either table, without its name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Row<'a> {
    tokens: usize,
    description: &'a str,
}

type Rows<'a> = BTreeMap<&'a str, Row<'a>>;

fn file_rows(index: &Index) -> Rows<'_> {
    let rows = index.files.iter().rev();
    rows.map(|file| (&*file.name, Row { tokens: file.tokens, description: &file.description }))
        .collect()
}

fn directory_rows(index: &Index) -> Rows<'_> {
    let rows = index.subdirectories.iter().rev();
    rows.map(|entry| (&*entry.name, Row { tokens: 0, description: &entry.description })).collect()
}

fn merge_rows<'a>(
    [mut base, mut ours, mut theirs]: [Rows<'a>; 3],
    round: &impl Fn(usize) -> usize,
) -> impl Iterator<Item = (&'a str, Row<'a>)> {
    follow_renames(&ours, &mut base, &mut theirs);
    follow_renames(&theirs, &mut base, &mut ours);

    let mut merged = Rows::new();
    for (&name, &base) in &base {
        if let (Some(ours), Some(theirs)) = (ours.remove(name), theirs.remove(name)) {
            let versions = [base, ours, theirs];
            let tokens = merge_count(versions.map(|row| row.tokens), round);
            let description = merge_text(versions.map(|row| row.description));
            merged.insert(name, Row { tokens, description });
        }
    }
    // What is left was added.
    merged.extend(theirs);
    merged.extend(ours);
    merged.into_iter()
}

/// Renames in `base` and `other` the rows that `side` renamed without changing them.
fn follow_renames<'a>(side: &Rows<'a>, base: &mut Rows<'a>, other: &mut Rows<'a>) {
    let added = names_only_in(side, base);
    for (row, old_names) in names_only_in(base, side) {
        if let ([old], Some([new])) = (&old_names[..], added.get(&row).map(Vec::as_slice))
            && !other.contains_key(new)
            && let Some(edited) = other.remove(old)
        {
            other.insert(new, edited);
            base.remove(old);
            base.insert(new, row);
        }
    }
}

/// The names that `rows` has and `others` lacks, grouped by what their rows say.
fn names_only_in<'a>(rows: &Rows<'a>, others: &Rows<'a>) -> BTreeMap<Row<'a>, Vec<&'a str>> {
    let mut names = BTreeMap::<_, Vec<_>>::new();
    for (&name, &row) in rows.iter().filter(|(name, _)| !others.contains_key(*name)) {
        names.entry(row).or_default().push(name);
    }
    names
}

fn merge_text([base, ours, theirs]: [&str; 3]) -> &str {
    if ours == base { theirs } else { ours }
}

fn merge_count([base, ours, theirs]: [usize; 3], round: &impl Fn(usize) -> usize) -> usize {
    // Equal counts far more often mean one change on both sides than two changes of one size.
    if ours == base || ours == theirs {
        theirs
    } else if theirs == base {
        ours
    } else {
        round(ours.saturating_add(theirs).saturating_sub(base))
    }
}
