//! Who uses whom, and what each file is called.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::implicit::Ambient;
use super::names;
use super::survey::Survey;
use crate::lang::ImportKind;

/// Each list has one item for each source of the survey.
pub(super) struct Relations {
    /// Seen through barrels, and without types.
    pub uses: Vec<BTreeSet<usize>>,
    pub used_by: Vec<BTreeSet<usize>>,
    /// A component's name, or any other file's path, as a word.
    pub names: Vec<String>,
}

impl Relations {
    /// Names differ among packages whose components use each other, and among those `together`.
    pub fn new(survey: &Survey, together: &[usize]) -> Self {
        let ambient = Ambient::new(survey);
        let each = survey.sources.par_iter().enumerate().map(|(at, source)| {
            let mut uses = survey.imported_by(source);
            uses.extend(ambient.used_by(source));
            uses.remove(&at);
            uses
        });
        let uses: Vec<_> = each.collect();
        let mut used_by = vec![BTreeSet::new(); uses.len()];
        for (user, used) in edges(&uses) {
            used_by[used].insert(user);
        }
        Self { names: name_all(survey, &uses, together), uses, used_by }
    }
}

fn edges(uses: &[BTreeSet<usize>]) -> impl Iterator<Item = (usize, usize)> {
    uses.iter().enumerate().flat_map(|(user, used)| used.iter().map(move |&used| (user, used)))
}

fn name_all(survey: &Survey, uses: &[BTreeSet<usize>], together: &[usize]) -> Vec<String> {
    let sources = &survey.sources;
    let home = |at: usize| sources[at].package.filter(|_| sources[at].is_component());
    let mut circles = UnionFind::new(survey.packages.all.len());
    let linked = edges(uses).filter_map(|(user, used)| home(user).zip(home(used)));
    for (a, b) in linked.chain(together.iter().copied().zip(together.iter().copied().skip(1))) {
        circles.union(a, b);
    }
    let mut members = BTreeMap::<_, Vec<_>>::new();
    for (at, package) in (0..sources.len()).filter_map(|at| Some((at, home(at)?))) {
        members.entry(circles.find(package)).or_default().push(at);
    }
    let mut all: Vec<_> = sources.iter().map(|source| names::word(source.path.as_str())).collect();
    for circle in members.values() {
        let paths: Vec<_> = circle.iter().map(|&at| &sources[at].path).collect();
        for (&at, name) in circle.iter().zip(names::distinct(&paths)) {
            all[at] = name;
        }
    }
    all
}

/// The groups of sources that load each other, so that the order of loading matters.
pub(super) fn cycles(survey: &Survey) -> Vec<Vec<usize>> {
    let edges = survey.sources.iter().enumerate().flat_map(|(from, source)| {
        let eager = source.imports().filter(|(import, _)| {
            !import.is_type_only && matches!(import.kind, ImportKind::Module | ImportKind::Reexport)
        });
        eager.flat_map(|(_, targets)| targets).map(move |&to| (from, to))
    });
    let groups = kosaraju_scc(&DiGraph::<(), (), usize>::from_edges(edges)).into_iter();
    let cycles = groups.filter(|group| group.len() > 1);
    cycles.map(|group| group.into_iter().map(|node| node.index()).collect()).collect()
}
