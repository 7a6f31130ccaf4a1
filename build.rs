//! Gives the build an identity, and derives the token counter's tables.

#[path = "src/tokens/layout.rs"]
mod layout;
#[path = "build/tables.rs"]
mod tables;

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    // The cache drops facts from any other build, whose analysis may have differed.
    println!("cargo::rustc-env=LEXI_BUILD_ID={}", watched_digest(&["src", "build", "Cargo.lock"])?);

    // Any edit under src/ runs this script again, so tables from the same generator are kept.
    let generator = watched_digest(&["build", "src/tokens/layout.rs", "Cargo.lock"])?;
    let directory = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let stamp = directory.join("tables.stamp");
    if !fs::read_to_string(&stamp).is_ok_and(|found| found == generator) {
        // Emptied first, so that an interrupted run vouches for nothing.
        fs::write(&stamp, "")?;
        tables::write(&directory)?;
        fs::write(&stamp, generator)?;
    }
    Ok(())
}

/// A digest of those of `paths` that exist. Cargo runs this script again when one changes.
fn watched_digest(paths: &[&str]) -> io::Result<String> {
    let mut hasher = DefaultHasher::new();
    for path in paths.iter().map(Path::new) {
        hash_tree(path, &mut hasher)?;
    }
    Ok(format!("{:016x}", hasher.finish()))
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut children = entries.collect::<io::Result<Vec<_>>>()?;
        children.sort();
        children.iter().try_for_each(|child| hash_tree(child, hasher))?;
    } else if path.extension().is_some_and(|extension| extension == "rs" || extension == "lock")
        && path.is_file()
    {
        // Watching the folder would rebuild lexi whenever it rewrote one of its own indexes.
        println!("cargo::rerun-if-changed={}", path.display());
        (path, fs::read(path)?).hash(hasher);
    }
    Ok(())
}
