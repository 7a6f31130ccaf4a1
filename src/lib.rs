//! Keeps a repository's AI-readable indexes committed and true.
//!
//! [`Repo`] opens a repository or folder, to sync or check its indexes and to ask about its code.
//! The modules are the parts that are useful alone:
//!
//! - [`aindex`] reads, writes and merges `.aindex` files.
//! - [`pack`] turns source text into sandwiches with entity and dependency indexes.
//! - [`tokens`] counts tokens exactly.
//! - [`toon`] encodes and decodes TOON.
//!
//! The default feature, `cli`, is the `lexi` program. Everything above works without it.

// Much of the shared code serves commands that only the program has. The default build, which has
// every caller, is the one that finds dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// A module imports only from the groups above it; docs/architecture.md has the map.
pub mod tokens;
pub mod toon;

mod line_diff;
mod text;

mod path;

mod snapshot;

mod changes;
mod config;

mod lang;

mod threads;

mod descriptions;
mod facts;
mod secrets;

mod project;

mod code;

pub mod aindex;

mod outputs;

pub mod pack;

mod answers;

// From here on, modules may use the disk, git and the environment.
mod disk;

mod cache;
mod git;

mod workspace;

mod sync;

#[cfg(feature = "cli")]
mod llm;
#[cfg(feature = "cli")]
mod setup;
#[cfg(feature = "cli")]
mod watch;

#[cfg(feature = "cli")]
mod describe;

mod repo;

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod mcp;

pub use answers::deps::{
    AffectedRoute, DepsReport, FileDeps, ImportCycle, ImportStep, TransitiveDeps, UseLines, Uses,
};
pub use answers::find::{FindReport, FoundEntity, FoundFile};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use outputs::{CauseKind, Fault};
pub use repo::{
    Cause, CheckOptions, CheckReport, Error, Files, OutputStatus, Repo, StaleOutput, SyncOptions,
    SyncReport,
};
pub use repo::{DepsOptions, DepsQuestion, FindOptions};
pub use sync::Extent;

#[cfg(test)]
mod testing;

/// Runs the manual's examples as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryManual;
