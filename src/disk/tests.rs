//! Writing an index to disk and reading it back.

use std::path::{Path, PathBuf};
use std::{fs, io};

use proptest::prelude::*;
use tempfile::TempDir;

use super::{read, write_file};
use crate::aindex::tests::awkward_index;
use crate::aindex::{DirEntry, FileEntry, Index};
use crate::snapshot::EntryKind;
use crate::testing::seeded;

/// An empty folder, and the path of its index.
fn folder() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join(".aindex");
    (folder, file)
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[track_caller]
fn check_round_trip(index: &Index) {
    let (_folder, file) = folder();
    write_file(&file, index.render().as_bytes()).unwrap();
    let text = String::from_utf8(read(&file, EntryKind::File).unwrap()).unwrap();
    assert_eq!(Index::parse(&text).as_ref(), Ok(index), "{text}");
}

fn index(name: &str, text: &str) -> Index {
    Index {
        directory_name: format!("{name}/"),
        summary: text.into(),
        files: vec![FileEntry { name: format!("{name}.py"), tokens: 12, description: text.into() }],
        subdirectories: vec![DirEntry { name: format!("{name}/"), description: text.into() }],
    }
}

#[test]
fn a_missing_index_is_not_found() {
    let (_folder, file) = folder();
    assert_eq!(read(&file, EntryKind::File).unwrap_err().kind(), io::ErrorKind::NotFound);
}

#[test]
fn writing_creates_the_file_and_no_other() {
    let (folder, file) = folder();
    write_file(&file, b"").unwrap();
    assert_eq!(names_in(folder.path()), [".aindex"]);
}

#[test]
fn the_file_holds_exactly_what_was_written() {
    let (_folder, file) = folder();
    write_file(&file, "# é/\r\n\n".as_bytes()).unwrap();
    assert_eq!(fs::read_to_string(file).unwrap(), "# é/\r\n\n");
}

#[test]
fn writing_again_replaces_the_file_whole() {
    let (_folder, file) = folder();
    write_file(&file, b"the first text").unwrap();
    let reader = cfg!(unix).then(|| fs::File::open(&file).unwrap());
    write_file(&file, b"second").unwrap();
    assert_eq!(fs::read_to_string(file).unwrap(), "second");
    // Had it been written in place, a reader could have seen a part of each.
    if let Some(reader) = reader {
        assert_eq!(io::read_to_string(reader).unwrap(), "the first text");
    }
}

#[test]
fn a_failed_write_leaves_nothing_behind() {
    let (folder, file) = folder();
    // With a directory in the way it is the last step that fails, after the bytes are written.
    fs::create_dir(&file).unwrap();
    fs::write(file.join("kept"), "kept").unwrap();
    let error = write_file(&file, b"text").unwrap_err();
    assert_eq!(error.to_string(), format!("cannot write {}", file.display()));
    assert_eq!(names_in(folder.path()), [".aindex"]);
    assert_eq!(fs::read_to_string(file.join("kept")).unwrap(), "kept");
}

#[test]
fn an_index_round_trips() {
    check_round_trip(&index("app", "Defines `main`."));
}

#[test]
fn an_empty_index_round_trips() {
    check_round_trip(&Index { files: Vec::new(), subdirectories: Vec::new(), ..index("app", "") });
}

#[test]
fn unicode_round_trips() {
    check_round_trip(&index("données_日本語", "Привет, 世界 🦀"));
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_names_and_descriptions_round_trip(index in awkward_index()) {
        check_round_trip(&index);
    }
}
