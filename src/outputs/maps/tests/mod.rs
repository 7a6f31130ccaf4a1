//! A small project in, its maps out.

mod changes;
mod formats;
mod frameworks;
mod uses;

use super::map::{Map, MapKind, Schema};
use super::render_all;
use crate::code::Code;
use crate::testing::project;

/// `fixture` in a package that has only these dependencies.
fn app(dependencies: &str, fixture: &str) -> String {
    let declared: Vec<_> =
        dependencies.split(' ').map(|name| format!("\"{name}\": \"1\"")).collect();
    format!(
        "--- package.json\n{{\"dependencies\": {{{}}}}}\n{}",
        declared.join(", "),
        fixture.trim_start()
    )
}

/// The text of every map, each after a line `--- PATH`.
fn maps(fixture: &str) -> String {
    let all = render_all(&Code::new(&project(fixture))).unwrap();
    all.iter().map(|(path, text)| format!("--- {path}\n{text}")).collect()
}

/// The rows of one table, in every folder.
fn rows(schema: Schema, fixture: &str) -> Vec<Vec<String>> {
    let all = render_all(&Code::new(&project(fixture))).unwrap();
    let tables = all.iter().filter_map(|(path, text)| {
        let (kind, format) = MapKind::of_file(path.name()).unwrap();
        Map::parse(kind, format, text).unwrap().table(schema).cloned()
    });
    tables.flat_map(|table| table.rows).collect()
}

fn table(schema: Schema, fixture: &str) -> String {
    let lines: Vec<_> =
        rows(schema, fixture).iter().map(|row| row.join(" | ").trim_end().to_owned()).collect();
    lines.join("\n")
}

/// `User: Used Used`, for each component that uses any.
fn uses(fixture: &str) -> String {
    let components = rows(super::map::COMPONENTS, fixture);
    let users = components.iter().filter(|row| !row[4].is_empty());
    users.map(|row| format!("{}: {}", row[0], row[4])).collect::<Vec<_>>().join("\n")
}

/// `Name type`, for each component.
fn types(fixture: &str) -> String {
    let components = rows(super::map::COMPONENTS, fixture);
    components.iter().map(|row| format!("{} {}", row[0], row[2])).collect::<Vec<_>>().join(", ")
}
