//! Gives the build an identity.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    // The cache drops facts from any other build, whose analysis may have differed.
    println!("cargo::rustc-env=LEXI_BUILD_ID={}", watched_digest(&["src", "Cargo.lock"])?);
    Ok(())
}

/// A digest of those of `paths` that exist. Cargo runs this script again when one changes.
fn watched_digest(paths: &[&str]) -> io::Result<String> {
    let mut hasher = DefaultHasher::new();
    for path in paths.iter().map(Path::new).filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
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
    } else if path.is_file() {
        (path, fs::read(path)?).hash(hasher);
    }
    Ok(())
}
