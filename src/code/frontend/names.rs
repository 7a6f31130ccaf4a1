//! The names of components: a file's stem, with as much of its path as tells it apart.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::source::Source;
use crate::path::RepoPath;

/// The stem, or the folder's name for an `index` file.
pub(crate) fn own_name(path: &RepoPath) -> &str {
    let full = full_name(path);
    full.rsplit('/').next().unwrap_or(full)
}

/// See [`super::FrontEnd::names`].
pub(super) fn of_all(
    sources: &[Source<'_>],
    uses: &[Vec<usize>],
    together: Option<&RepoPath>,
) -> Vec<String> {
    // Each app, and the folder that is mapped as one, is known by its first component.
    let (mut groups, mut firsts) = (UnionFind::new(sources.len()), FxHashMap::default());
    let components = || sources.iter().enumerate().filter(|(_, source)| source.is_component());
    for (at, source) in components() {
        let is_together = together.is_some_and(|folder| source.path.is_within(folder.as_str()));
        for group in
            [source.app.map(|app| app.folder())].into_iter().chain(is_together.then_some(None))
        {
            groups.union(at, *firsts.entry(group).or_insert(at));
        }
        for &used in uses[at].iter().filter(|&&used| sources[used].is_component()) {
            groups.union(at, used);
        }
    }
    let mut members = BTreeMap::<_, Vec<_>>::new();
    components().for_each(|(at, _)| members.entry(groups.find(at)).or_default().push(at));
    let path = |it: &Source| if it.is_component() { String::new() } else { word(it.path.as_str()) };
    let mut names: Vec<_> = sources.iter().map(path).collect();
    for group in members.values() {
        let paths: Vec<_> = group.iter().map(|&at| &sources[at].path).collect();
        group.iter().zip(distinct(&paths)).for_each(|(&at, name)| names[at] = name);
    }
    names
}

/// A different name for each of `paths`, in their order.
fn distinct(paths: &[&RepoPath]) -> Vec<String> {
    // For each suffix, how many paths have it, and how many of those have nothing before it.
    let mut counts = FxHashMap::<&str, (u32, u32)>::default();
    for (suffix, is_whole) in paths.iter().flat_map(|path| candidates(path)) {
        let (all, whole) = counts.entry(suffix).or_default();
        *all += 1;
        *whole += u32::from(is_whole);
    }
    let name = |path: &&RepoPath| {
        let is_free = |&(suffix, is_whole): &(&str, bool)| match counts[suffix] {
            (_, whole) if is_whole => whole == 1,
            (all, _) => all == 1,
        };
        word(candidates(path).find(is_free).map_or(path.as_str(), |(suffix, _)| suffix))
    };
    paths.iter().map(name).collect()
}

/// `text` as one item of a space-separated list.
pub(crate) fn word(text: &str) -> String {
    if text.bytes().any(|byte| matches!(byte, b' ' | b'%')) {
        text.replace("%20", "%2520").replace(' ', "%20")
    } else {
        text.to_owned()
    }
}

/// Shortest first, and with the extension only as a last resort.
fn candidates(path: &RepoPath) -> impl Iterator<Item = (&str, bool)> {
    [full_name(path), path.as_str()].into_iter().flat_map(|text| {
        let shorter = text.rmatch_indices('/').map(|(at, _)| (&text[at + 1..], false));
        shorter.chain([(text, true)])
    })
}

fn full_name(path: &RepoPath) -> &str {
    if path.stem() == "index" && !path.directory().is_empty() {
        return path.directory();
    }
    let text = path.as_str();
    &text[..text.len() - (path.name().len() - path.stem().len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(paths: &str) -> String {
        let paths: Vec<_> = paths.split(',').map(|path| RepoPath::new(path).unwrap()).collect();
        distinct(&paths.iter().collect::<Vec<_>>()).join(",")
    }

    #[test]
    fn colliding_names_take_the_shortest_suffix_that_differs() {
        assert_eq!(names("a/Card/index.tsx,a/My List.vue,index.tsx"), "Card,My%20List,index");
        assert_eq!(
            names("app/page.tsx,app/a/page.tsx,app/b/a/page.tsx"),
            "app/page,app/a/page,b/a/page"
        );
        assert_eq!(names("a/page.tsx,x/a/page.tsx"), "a/page,x/a/page");
        assert_eq!(names("a/B.tsx,a/B.vue,a/B/index.tsx"), "B.tsx,B.vue,index.tsx");
        assert_eq!(names("a b.tsx,a%20b.tsx"), "a%20b,a%2520b");
    }
}
