//! A snapshot as it would be after some edits, for a dry run.

use std::io;

use rustc_hash::FxHashMap;

use super::Edit;
use crate::path::RepoPath;
use crate::snapshot::{BlobId, Contents, Entry, EntryKind, Snapshot};

struct Overlay {
    base: Snapshot,
    edited: FxHashMap<RepoPath, Vec<u8>>,
}

pub(super) fn with_edits(mut base: Snapshot, edits: &[&Edit]) -> Snapshot {
    let edited: FxHashMap<_, _> =
        edits.iter().map(|edit| (edit.path.clone(), edit.bytes.clone())).collect();
    let untouched = base.entries().iter().filter(|entry| !edited.contains_key(&entry.path));
    let written = edits.iter().filter(|edit| !edit.bytes.is_empty()).map(|edit| Entry {
        path: edit.path.clone(),
        kind: EntryKind::File,
        id: base.id_of(&edit.bytes),
    });
    let entries = untouched.cloned().chain(written).collect();
    let status = std::mem::take(&mut base.status);
    let mut snapshot = Snapshot::new(entries, Box::new(Overlay { base, edited }));
    snapshot.status = status;
    snapshot
}

impl Contents for Overlay {
    fn read(&self, entry: &Entry, _: &dyn Fn(u64)) -> io::Result<Vec<u8>> {
        match self.edited.get(&entry.path) {
            Some(bytes) => Ok(bytes.clone()),
            None => self.base.read(entry).map_err(|error| error.source),
        }
    }

    fn id_of(&self, bytes: &[u8]) -> BlobId {
        self.base.id_of(bytes)
    }
}
