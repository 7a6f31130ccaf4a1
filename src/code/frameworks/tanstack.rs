//! The file-based routes of TanStack Router and TanStack Start.

use super::{App, Conventions, Route, RouteKind, RoutedFile};
use crate::code::pattern::Syntax;

/// Each turns files into routes. The router alone may have its routes in code.
const GENERATORS: &[&str] = &[
    "@tanstack/react-start",
    "@tanstack/router-cli",
    "@tanstack/router-plugin",
    "@tanstack/router-vite-plugin",
    "@tanstack/solid-start",
    "@tanstack/vue-start",
];

pub(super) struct TanStack;

impl Conventions for TanStack {
    fn routed_folders(&self, app: &App) -> &'static [&'static str] {
        if GENERATORS.iter().any(|name| app.declares(name)) { &["routes"] } else { &[] }
    }

    /// The generator keeps the id in each file true, whatever its options make of file names.
    fn route(&self, file: &RoutedFile<'_>) -> Option<Route> {
        let id = file.id.or((file.rest == "__root").then_some("/_"))?;
        let is_pathless = |name: &str| name.starts_with(['_', '(']);
        let is_layout = id.rsplit('/').next().is_some_and(is_pathless);
        // A last underscore only takes a route out of its parent's layout.
        let names = id.split('/').filter(|name| !name.is_empty() && !is_pathless(name));
        let names = Vec::from_iter(names.map(|name| name.trim_end_matches('_')));
        Some(Route {
            kind: if is_layout { RouteKind::Layout } else { RouteKind::Page },
            url: format!("/{}", names.join("/")),
            syntax: Syntax::Dollars,
            export: Some("Route"),
        })
    }
}
