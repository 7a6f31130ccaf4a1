//! The `.ai/` relationship maps.
//!
//! `sets` divides a front end into the folders that get maps, `tables` makes the rows, and `map`
//! the text.

mod change;
mod map;
mod merge;
pub(crate) mod mermaid;
mod sets;
mod tables;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use self::change::ChangeFilter;
use self::map::{Map, MapKind};
use self::merge::merge;
pub(crate) use self::sets::{Counts, MapSet, Mapper};
use super::{Artifact, Baseline, Cause, Output, Regenerated};
use crate::code::Code;
use crate::config::{Config, MapFormat, Scope};
use crate::path::RepoPath;
use crate::project::Progress;
use crate::snapshot::{Change, Version};

/// The files in each front end's `.ai` folder.
pub(super) struct Maps;

impl Output for Maps {
    fn patterns(&self) -> &'static [&'static str] {
        &[
            "**/.ai/index.toon",
            "**/.ai/index.json",
            "**/.ai/relationships/*.toon",
            "**/.ai/relationships/*.json",
        ]
    }

    fn owns(&self, path: &RepoPath) -> bool {
        Scope::is_map(path)
    }

    fn directory(&self, path: &RepoPath) -> Option<RepoPath> {
        Scope::mapped_directory(path)
    }

    /// Any package can show in the maps of another, so either all are regenerated or none.
    fn regenerate(
        &self,
        code: &Code<'_>,
        baseline: Option<&Baseline>,
        _progress: &dyn Progress,
    ) -> miette::Result<Regenerated> {
        let mut regenerated = Regenerated::default();
        if let Some(Baseline { sources, touched, outputs, .. }) = baseline {
            let causes = regenerated.causes.insert(changes_that_show(code, sources));
            if causes.is_empty() && !touched.iter().any(Scope::is_map) {
                return Ok(regenerated);
            }
            regenerated.superseded.extend(outputs.keys().filter(|it| self.owns(it)).cloned());
        }
        let artifact = |(path, text)| Artifact::new(code.project, path, text);
        regenerated.artifacts =
            render_all(code)?.into_par_iter().map(artifact).collect::<Result<_, _>>()?;
        Ok(regenerated)
    }

    /// A map with a merge conflict in it is still lexi's.
    fn is_rendered(&self, path: &RepoPath, text: &str) -> bool {
        crate::text::has_conflict(text) || is_well_formed(path.as_str(), text)
    }

    /// A component goes by its path, since another's arrival can change its name.
    fn listed(&self, path: &RepoPath, text: &str) -> Option<BTreeSet<String>> {
        let (kind, format) = MapKind::of_file(path.as_str())?;
        let map = Map::parse_miscounted(kind, format, text)?;
        let rows = map.table(map::COMPONENTS).into_iter().flat_map(|table| &table.rows);
        Some(rows.map(|row| row[1].clone()).collect())
    }

    fn merge(&self, path: &RepoPath, versions: [&str; 3], _config: &Config) -> Option<String> {
        let [base, ours, theirs] = versions;
        merge(path.as_str(), base, ours, theirs)
    }

    fn is_enabled(&self, path: &RepoPath, config: &Config) -> bool {
        let is_json = path.extension() == Some("json");
        config.graph.formats.contains(if is_json { &MapFormat::Json } else { &MapFormat::Toon })
    }

    fn has_common_name(&self) -> bool {
        true
    }

    fn suffix<'a>(&self, path: &'a RepoPath) -> &'a str {
        let path = path.as_str();
        &path[path.rfind(".ai/").unwrap_or(0)..]
    }
}

/// The changes among `sources` that may show in a map.
fn changes_that_show(code: &Code<'_>, sources: &[Change]) -> Vec<Cause> {
    let filter = ChangeFilter::new(code);
    let may_show = |change: &&Change| {
        let entry = |version: Option<Version>| version.map(|it| it.at(change.path.clone()));
        filter.may_show(entry(change.old).as_ref(), entry(change.new).as_ref())
    };
    sources.par_iter().filter(may_show).map(Cause::from).collect()
}

/// Every map that `sync` keeps, by its path.
fn render_all(code: &Code<'_>) -> miette::Result<Vec<(RepoPath, String)>> {
    let (project, settings) = (code.project, &code.project.config.graph);
    if settings.formats.is_empty() {
        return Ok(Vec::new());
    }
    let mapper = Mapper::new(code)?;
    let sets = mapper.by_package(&RepoPath::root());
    let render = || {
        let mut rendered = BTreeMap::new();
        for set in sets {
            let folder = project.scope.map_folder(&set.home);
            for &format in &settings.formats {
                for (name, text) in set.render(format, settings.delimiter) {
                    rendered.insert(folder.join(&name)?, text);
                }
            }
        }
        Ok(rendered.into_iter().collect())
    };
    // Freeing a large front end takes as long as rendering its maps.
    rayon::join(render, || drop(mapper)).0
}

/// Whether `text` is what lexi could have written to the map called `file_name`.
pub(crate) fn is_well_formed(file_name: &str, text: &str) -> bool {
    MapKind::of_file(file_name).and_then(|(kind, format)| Map::parse(kind, format, text)).is_some()
}
