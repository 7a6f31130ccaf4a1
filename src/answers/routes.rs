//! The answer of `lexi routes`: every endpoint, or those that a URL or some words ask for.

use std::fmt;

use serde::Serialize;

use crate::code::Code;
use crate::code::frameworks::routing_names;
use crate::code::routes::Endpoint;
use crate::path::RepoPath;
use crate::text::{counted, printable};

/// A longer route does not widen its column, so that one can't push every handler out of sight.
const MAX_ROUTE_COLUMN: usize = 56;

const METHODS: &[&str] = &["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "ANY"];

#[derive(Serialize)]
pub(crate) struct RoutesReport {
    routes: Vec<Row>,
    /// How many the project has, and what was asked for.
    #[serde(skip)]
    total: usize,
    #[serde(skip)]
    query: String,
    #[serde(skip)]
    pub problems: Vec<String>,
}

/// What is shown of an [`Endpoint`].
#[derive(Serialize)]
struct Row {
    method: String,
    route: String,
    path: RepoPath,
    line: u32,
    handler: String,
    #[serde(skip)]
    is_complete: bool,
}

impl Row {
    fn new(endpoint: &Endpoint) -> Self {
        let Endpoint { method, route, path, line, handler, .. } = endpoint.clone();
        Self { method, route, path, line, handler, is_complete: endpoint.pattern.is_complete() }
    }
}

/// `query` may start with a method. The rest is a URL, or words of a route, a handler or a file.
pub(crate) fn answer(code: &Code<'_>, query: &str) -> RoutesReport {
    let all = code.routes();
    let mut words: Vec<_> = query.split_whitespace().collect();
    let is_method = |word: &&&str| {
        METHODS.iter().any(|it| it == *word || words.len() > 1 && it.eq_ignore_ascii_case(word))
    };
    let method = words.first().filter(is_method).map(|word| word.to_ascii_uppercase());
    words.drain(..usize::from(method.is_some()));
    let candidates = all.endpoints.iter().filter(|it| {
        method.as_ref().is_none_or(|method| it.method == *method || it.method == Endpoint::ANY)
    });
    let mut routes = match words[..] {
        [url] if url.starts_with('/') || url.contains("://") => serving(candidates.collect(), url),
        _ => candidates.filter(|it| words.iter().all(|word| mentions(it, word))).collect(),
    };
    // The methods of one route are in their usual order.
    for same in routes.chunk_by_mut(|one, other| one.route == other.route) {
        same.sort_by_key(|it| METHODS.iter().position(|method| *method == it.method));
    }
    let problems = all.unfinished.iter().map(|path| {
        format!("{path} could not be parsed or followed in full, so routes may be missing")
    });
    RoutesReport {
        routes: routes.into_iter().map(Row::new).collect(),
        total: all.endpoints.len(),
        query: query.trim().to_owned(),
        problems: problems.collect(),
    }
}

/// The routes that a URL reaches, the most exact first. Where only wildcards take it, it may as well
/// be the start of the routes that are wanted, so those come first.
fn serving<'a>(all: Vec<&'a Endpoint>, url: &str) -> Vec<&'a Endpoint> {
    let (mut served, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| it.serves(url));
    served.sort_by_key(|it| std::cmp::Reverse(it.pattern.precision()));
    let is_exact = |it: &&Endpoint| it.pattern.precision().0;
    if served.iter().any(is_exact) {
        served.retain(is_exact);
        return served;
    }
    let url = url.to_lowercase();
    others.into_iter().filter(|it| it.route.to_lowercase().contains(&url)).chain(served).collect()
}

fn mentions(endpoint: &Endpoint, word: &str) -> bool {
    let word = word.to_lowercase();
    let table = endpoint.registered_in.as_ref().unwrap_or(&endpoint.path);
    let texts = [&endpoint.route, &endpoint.handler, endpoint.path.as_str(), table.as_str()];
    texts.iter().any(|text| text.to_lowercase().contains(&word))
}

impl fmt::Display for RoutesReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.routes.is_empty(), self.total) {
            (true, 0) => {
                return writeln!(
                    f,
                    "No routes found. lexi reads those of {}, and of file-based routers.",
                    routing_names().join(", ")
                );
            }
            (true, total) => {
                let (query, total) = (printable(&self.query), counted(total, "route"));
                return writeln!(
                    f,
                    "`{query}` matches nothing among {total}. If a framework that lexi does not \
                    read serves it, `lexi find` a part of its path in quotes."
                );
            }
            _ => {}
        }
        let widest = |width: fn(&Row) -> usize| {
            self.routes.iter().map(width).filter(|it| *it <= MAX_ROUTE_COLUMN).max().unwrap_or(0)
        };
        let (methods, routes) =
            (widest(|it| it.method.len()), widest(|it| it.route.chars().count()));
        for Row { method, route, path, line, handler, .. } in &self.routes {
            let row = format!("{method:methods$}  {route:routes$}  {path}:{line}  {handler}");
            writeln!(f, "{}", printable(row.trim_end()))?;
        }
        if self.routes.iter().any(|it| !it.is_complete) {
            writeln!(f, "\n{{?…}} marks a part of a path that lexi can't tell from the code.")?;
        }
        Ok(())
    }
}
