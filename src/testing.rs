//! What the unit tests of every module share.

use proptest::test_runner::{Config, RngSeed};

use crate::facts::NoStore;
use crate::path::RepoPath;
use crate::project::Project;
use crate::snapshot::Snapshot;

/// A property test that tries the same `cases` inputs on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A small project in one string, where a line `--- PATH` starts each file.
pub fn project(fixture: &str) -> Project {
    let mut files: Vec<(RepoPath, Vec<u8>)> = Vec::new();
    for line in fixture.trim_start().split_inclusive('\n') {
        match line.strip_prefix("--- ") {
            Some(path) => files.push((RepoPath::new(path.trim()).unwrap(), Vec::new())),
            None => files.last_mut().expect("a `--- PATH` line").1.extend(line.as_bytes()),
        }
    }
    Project::open(Snapshot::in_memory(files), Box::new(NoStore)).unwrap()
}
