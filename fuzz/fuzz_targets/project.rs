//! Every parser of source, templates, manifests and settings, and all that is derived from them.
//!
//! The input is a small project, in which a line `--- PATH` starts each file. So the fixtures in
//! lexi's tests make good seeds. A panic counts even where lexi would survive it.

#![no_main]

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use lexi::pack::{Block, Packer};
use lexi::{CheckOptions, DepsOptions, DepsQuestion, FindOptions, Repo};

const TIME: &str = "2025-07-15 08:00:00Z";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let folder = tempfile::tempdir().unwrap();
    let mut files = files(text);
    files.retain(|path, text| write(&folder.path().join(path), text).is_ok());

    // An error is a fair answer to a broken config.
    let repo = Repo::open(&folder).unwrap();
    let _ = repo.check(&CheckOptions::default());
    let _ = repo.find(&FindOptions::new("list the users"));
    let _ = repo.deps(&DepsOptions::new(DepsQuestion::Transitive(usize::MAX), files.keys()));

    let block = |(path, text): (&&str, &String)| {
        let extension = path.rfind('.').map_or("", |dot| &path[dot..]);
        Block::new(text, extension, format!("/{path}"), TIME)
    };
    let _ = Packer::new().max_size(2000).pack(&Vec::from_iter(files.iter().map(block)));
});

/// The files of `text` whose paths stay inside a folder.
fn files(text: &str) -> BTreeMap<&str, String> {
    let is_plain = |name: &str| !matches!(name, "" | "." | ".." | ".git");
    let (mut files, mut path) = (BTreeMap::<_, String>::new(), "");
    for line in text.split_inclusive('\n') {
        match line.strip_prefix("--- ") {
            Some(next) => path = next.trim(),
            None => files.entry(path).or_default().push_str(line),
        }
    }
    files.retain(|path, _| !path.contains(['\\', ':']) && path.split('/').all(is_plain));
    files
}

fn write(path: &Path, text: &str) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, text)
}
