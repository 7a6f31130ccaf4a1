use std::fmt::Write;

use insta::assert_snapshot;

use super::*;

/// Every import of the fixture on a line, with what it resolves to.
pub(super) fn resolved(fixture: &str) -> String {
    let project = crate::testing::project(fixture);
    let resolver = Resolver::new(&project);
    let mut lines = String::new();
    for entry in project.snapshot.entries() {
        let facts = project.facts(entry).unwrap();
        let Some(outline) = facts.outline() else { continue };
        for import in &outline.imports {
            let language = outline.language.as_deref().unwrap();
            let target = match resolver.resolve(&entry.path, language, import) {
                Resolution::Files(files) if files.is_empty() => "nothing".to_owned(),
                Resolution::Files(files) => {
                    files.iter().map(RepoPath::as_str).collect::<Vec<_>>().join(" ")
                }
                Resolution::Package(name) => format!("package {name}"),
                other => format!("{other:?}").to_lowercase(),
            };
            writeln!(lines, "{}: {} -> {target}", entry.path, import.specifier).unwrap();
        }
    }
    lines
}

#[test]
fn python_packages_in_a_src_layout() {
    assert_snapshot!(resolved("
--- pyproject.toml
--- src/shop/__init__.py
VERSION = 1
--- src/shop/json.py
import json
--- src/shop/cart/items.py
from .. import VERSION, json
from . import prices
from .....far import away
import shop.missing
import yaml, requests.auth
--- src/shop/cart/prices.py
--- tests/helpers.py
--- tests/unit/test_cart.py
import helpers
from shop.cart import items
from billing import invoice
--- libs/billing/pyproject.toml
--- libs/billing/billing/__init__.py
--- libs/billing/billing/invoice.pyi
--- scripts/celery.py
import celery
"), @r"
    scripts/celery.py: celery -> package celery
    src/shop/cart/items.py: .. -> src/shop/__init__.py src/shop/json.py
    src/shop/cart/items.py: . -> src/shop/cart/prices.py
    src/shop/cart/items.py: .....far -> unresolved
    src/shop/cart/items.py: shop.missing -> unresolved
    src/shop/cart/items.py: yaml -> package PyYAML
    src/shop/cart/items.py: requests.auth -> package requests
    src/shop/json.py: json -> builtin
    tests/unit/test_cart.py: helpers -> tests/helpers.py
    tests/unit/test_cart.py: shop.cart -> src/shop/cart/items.py
    tests/unit/test_cart.py: billing -> libs/billing/billing/invoice.pyi
    ");
}

#[test]
fn rust_modules_and_workspace_crates() {
    assert_snapshot!(resolved(r#"
--- Cargo.toml
[workspace]
[workspace.dependencies]
app-core = { path = "core" }
--- app/Cargo.toml
[package]
name = "app"
[dependencies]
app-core.workspace = true
json = { package = "serde_json", version = "1" }
--- app/src/lib.rs
--- app/src/main.rs
mod cli;
mod gone;
use app_core::io::{Read, util};
--- app/src/cli.rs
use crate::Options;
use {json::Value, std::fs, Kind::*};
--- app/tests/run.rs
mod support;
use app::start;
--- app/tests/support/mod.rs
--- core/Cargo.toml
[package]
name = "app-core"
--- core/src/lib.rs
cfg_io! { pub mod io; }
#[path = "sys/unix.rs"]
mod os;
mod inline { mod deep; }
--- core/src/inline/deep.rs
use crate::io;
--- core/src/sys/unix.rs
--- core/src/io.rs
pub mod util;
use util::copy;
--- core/src/io/util.rs
use super::Read;
fn copy() { crate::os::open(); crate::inline::deep::run(); }
"#), @r"
    app/src/cli.rs: crate -> app/src/main.rs
    app/src/cli.rs: json -> package serde_json
    app/src/cli.rs: std -> builtin
    app/src/cli.rs: Kind -> nothing
    app/src/main.rs: cli -> app/src/cli.rs
    app/src/main.rs: gone -> unresolved
    app/src/main.rs: app_core::io -> core/src/io.rs core/src/io/util.rs
    app/tests/run.rs: support -> app/tests/support/mod.rs
    app/tests/run.rs: app -> app/src/lib.rs
    core/src/inline/deep.rs: crate -> core/src/io.rs
    core/src/io.rs: util -> core/src/io/util.rs
    core/src/io.rs: util -> core/src/io/util.rs
    core/src/io/util.rs: super -> core/src/io.rs
    core/src/io/util.rs: crate::os -> core/src/sys/unix.rs
    core/src/io/util.rs: crate::inline::deep -> core/src/inline/deep.rs
    core/src/lib.rs: io -> core/src/io.rs
    core/src/lib.rs: sys/unix.rs -> core/src/sys/unix.rs
    core/src/lib.rs: inline::deep -> core/src/inline/deep.rs
    ");
}
