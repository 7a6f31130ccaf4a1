//! The rows of the four maps, for one selection of sources.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::map::{self, Map, MapKind, Table, list};
use crate::code::frameworks::{Route, RouteKind};
use crate::code::frontend::{FrontEnd, Kind, Source, own_name, word};
use crate::config::{Digits, Treatment};
use crate::path::RepoPath;
use crate::project::Project;

/// Each list but `cycles` has one item for each source of the front end.
pub(super) struct Relations {
    uses: Vec<Vec<usize>>,
    used_by: Vec<Vec<usize>>,
    names: Vec<String>,
    cycles: Vec<Vec<usize>>,
    /// The position among `cycles` of the one that each source is in.
    cycle_of: Vec<Option<usize>>,
}

pub(super) struct Selection<'a> {
    pub project: &'a Project,
    /// The folder that holds the members.
    pub root: &'a RepoPath,
    pub all: &'a [Source<'a>],
    pub relations: &'a Relations,
    /// Positions among all sources, sorted.
    pub members: &'a [usize],
}

impl Relations {
    /// The components within the folder `together` get different names, whatever their apps.
    pub fn new(front_end: &FrontEnd<'_>, together: Option<&RepoPath>) -> Self {
        let uses = front_end.uses();
        let (names, cycles) =
            rayon::join(|| front_end.names(&uses, together), || front_end.cycles());
        let (mut used_by, mut cycle_of) = (vec![Vec::new(); uses.len()], vec![None; uses.len()]);
        for (user, used) in uses.iter().enumerate() {
            used.iter().for_each(|&used| used_by[used].push(user));
        }
        for (position, cycle) in cycles.iter().enumerate() {
            cycle.iter().for_each(|&at| cycle_of[at] = Some(position));
        }
        Self { uses, used_by, names, cycles, cycle_of }
    }
}

type Tabulate<'a> = fn(&Selection<'a>) -> Table;

impl<'a> Selection<'a> {
    pub fn maps(&self) -> Vec<Map> {
        let tables: [&[Tabulate<'a>]; 3] = [
            &[Self::components, Self::routes, Self::metadata, Self::external],
            &[Self::packages, Self::utilities, Self::styles, Self::cycles],
            &[Self::queries, Self::api_routes, Self::env],
        ];
        let kinds = [MapKind::ComponentUsage, MapKind::Dependencies, MapKind::DataFlow];
        let each = kinds.into_par_iter().zip(tables).map(|(kind, tables)| {
            Map::of_tables(kind, tables.par_iter().map(|table| table(self)).collect())
        });
        each.collect()
    }

    fn sources(&self) -> impl Iterator<Item = (usize, &'a Source<'a>)> + use<'a> {
        let sources = self.all;
        self.members.iter().map(move |&at| (at, &sources[at]))
    }

    fn has(&self, at: usize) -> bool {
        self.members.binary_search(&at).is_ok()
    }

    fn name(&self, at: usize) -> &'a str {
        &self.relations.names[at]
    }

    fn only_components(&self, all: &'a [usize]) -> impl Iterator<Item = usize> + use<'a> {
        let sources = self.all;
        all.iter().copied().filter(move |&at| sources[at].is_component())
    }

    /// A user from outside goes by its path, since its name may mean another component here.
    fn users(&self, at: usize) -> String {
        list(self.relations.used_by[at].iter().map(|&user| {
            if self.has(user) {
                self.name(user).to_owned()
            } else {
                word(self.all[user].path.as_str())
            }
        }))
    }

    fn components(&self) -> Table {
        let names = |all| list(self.only_components(all).map(|at| self.name(at)));
        let rows = self.sources().filter_map(|(at, source)| {
            let Kind::Component { type_name, framework } = source.kind else { return None };
            Some(vec![
                self.name(at).to_owned(),
                source.path.to_string(),
                type_name.to_owned(),
                framework.to_string(),
                names(&self.relations.uses[at]),
                names(&self.relations.used_by[at]),
            ])
        });
        Table::new(map::COMPONENTS, rows)
    }

    fn routes(&self) -> Table {
        let rows = self.sources().filter_map(|(at, source)| {
            let route = source.route.as_ref().filter(|route| route.kind == RouteKind::Page)?;
            source.is_component().then(|| vec![route.url.clone(), self.name(at).to_owned()])
        });
        Table::new(map::ROUTES, rows)
    }

    fn metadata(&self) -> Table {
        let components = self.sources().filter(|(_, source)| source.is_component());
        // Few projects have any, and one pass is cheaper than two look-ups for each component.
        let mut nearby = self.project.snapshot.below(self.root.as_str()).iter();
        let has_any = nearby.any(|entry| entry.path.as_str().ends_with(".metadata.json"));
        let rows = components.take_while(|_| has_any).filter_map(|(at, Source { path, .. })| {
            let folder = path.parent()?;
            let beside = [path.stem(), own_name(path)].map(|name| format!("{name}.metadata.json"));
            let found = beside.iter().filter_map(|name| folder.join(name).ok()).find(|file| {
                self.project.snapshot.get(file.as_str()).is_some_and(|entry| entry.is_file())
                    && self.project.scope.treat(file) == Treatment::Listed
            })?;
            Some(vec![self.name(at).to_owned(), found.to_string()])
        });
        Table::new(map::METADATA, rows)
    }

    /// The components outside the selection that its own use or are used by.
    fn external(&self) -> Table {
        let Relations { uses, used_by, .. } = self.relations;
        let own = self.sources().filter(|(_, source)| source.is_component());
        let related = own.flat_map(|(at, _)| [&uses[at], &used_by[at]]);
        let outside = related.flat_map(|all| self.only_components(all)).filter(|&at| !self.has(at));
        let row = |at| vec![self.name(at).to_owned(), self.all[at].path.to_string()];
        Table::new(map::EXTERNAL, outside.map(row))
    }

    fn packages(&self) -> Table {
        let mut found = BTreeMap::<&str, (BTreeSet<String>, Vec<&str>)>::new();
        let is_rounded = self.project.config.tokens.digits == Digits::One;
        let shown = |version: &str| {
            release_line(version).filter(|_| is_rounded).unwrap_or_else(|| version.to_owned())
        };
        for (at, source) in self.sources() {
            for name in &source.dependencies {
                let (versions, users) = found.entry(name).or_default();
                let version = source.app.and_then(|app| app.version_of(name));
                versions.extend(version.map(shown));
                users.push(self.name(at));
            }
        }
        let rows = found.into_iter().map(|(name, (versions, users))| {
            // A version may be a URL with a login in it.
            let versions = crate::secrets::mask_requests(&Vec::from_iter(versions).join(" || "));
            vec![name.to_owned(), versions, list(users)]
        });
        Table::new(map::PACKAGES, rows)
    }

    fn utilities(&self) -> Table {
        let utilities = self.sources().filter(|(_, source)| source.kind == Kind::Utility);
        let rows = utilities.map(|(at, source)| {
            vec![source.path.to_string(), list(source.module.own_names().map(word)), self.users(at)]
        });
        Table::new(map::UTILITIES, rows)
    }

    fn styles(&self) -> Table {
        let rows = self.sources().filter_map(|(at, source)| {
            let (classes, tokens) = (&source.module.classes, &source.module.tokens);
            let users = match source.language {
                language if language.is_style() => self.users(at),
                _ if classes.is_empty() && tokens.is_empty() => return None,
                _ => self.name(at).to_owned(),
            };
            let cell = |names: &BTreeSet<String>| list(names.iter().map(|name| word(name)));
            let row = vec![source.path.to_string(), cell(classes), cell(tokens), users];
            row[1..].iter().any(|cell| !cell.is_empty()).then_some(row)
        });
        Table::new(map::STYLES, rows)
    }

    fn cycles(&self) -> Table {
        let Relations { cycles, cycle_of, .. } = self.relations;
        let touching: BTreeSet<_> = self.members.iter().filter_map(|&at| cycle_of[at]).collect();
        let touching = touching.into_iter().map(|position| &cycles[position]);
        let path = |&at: &usize| word(self.all[at].path.as_str());
        Table::new(map::CYCLES, touching.map(|cycle| vec![list(cycle.iter().map(path))]))
    }

    fn queries(&self) -> Table {
        let rows = self.sources().flat_map(|(_, source)| {
            source.module.queries.iter().map(|it| {
                vec![
                    source.path.to_string(),
                    it.client.clone(),
                    it.method.clone(),
                    it.target.clone(),
                ]
            })
        });
        Table::new(map::QUERIES, rows)
    }

    fn api_routes(&self) -> Table {
        let mut rows = Vec::new();
        for (_, source) in self.sources() {
            let mut add = |url: &str, method: &str| {
                rows.push(vec![url.to_owned(), method.to_owned(), source.path.to_string()]);
            };
            if let Some(Route { kind: RouteKind::Handler(method), url, .. }) = &source.route {
                add(url, method);
            }
            for handler in &source.module.handlers {
                if let Some(url) =
                    handler.route.as_ref().or(source.route.as_ref().map(|it| &it.url))
                {
                    add(url, &handler.method);
                }
            }
        }
        Table::new(map::API_ROUTES, rows)
    }

    fn env(&self) -> Table {
        let mut users = BTreeMap::<_, Vec<_>>::new();
        for (at, source) in self.sources() {
            for name in &source.module.env {
                users.entry(name).or_default().push(self.name(at));
            }
        }
        Table::new(map::ENV, users.into_iter().map(|(name, users)| vec![name.clone(), list(users)]))
    }
}

/// A plain version up to its first number that is not zero, which only a breaking release changes.
fn release_line(version: &str) -> Option<String> {
    let numbers: Vec<_> = version.trim_start_matches(['^', '~']).split('.').collect();
    let is_plain = numbers.len() == 3 && numbers.iter().all(|it| it.parse::<u64>().is_ok());
    match numbers[..] {
        [major, ..] if is_plain && major != "0" => Some(format!("{major}.x")),
        [_, minor, _] if is_plain && minor != "0" => Some(format!("0.{minor}.x")),
        _ => None,
    }
}
