//! `lexi graph`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use miette::miette;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

use super::ui::{BOLD, counted, grouped};
use super::{Outcome, Ui};
use crate::config::{CONFIG_FILE, Framework, MapFormat};
use crate::disk::{self, DiskError};
use crate::graph::maps::{self, Atlas, Counts, MapSet};
use crate::path::RepoPath;
use crate::project::Project;
use crate::sync::{Keeper, State};
use crate::toon::Delimiter;
use crate::workspace::{Source, Workspace};

const DIAGRAM_FILE: &str = "component-usage.mmd";

/// Map a front end's components, dependencies and data flow
///
/// Writes the `.ai` folder of each package that has components, as `lexi sync` does, and sums up
/// what it found. Flags replace the settings under `graph` in the config, for this run.
#[derive(clap::Args)]
pub struct Args {
    /// The folder to map, in this repository or any other [default: the current package]
    path: Option<PathBuf>,

    /// Use this framework and detect none: astro, next, vue, svelte, angular, solid or react
    #[arg(long, value_name = "NAME", value_parser = super::config_value::<Framework>)]
    framework: Option<Framework>,

    /// What to write; a Mermaid flowchart goes to stdout unless `--out` is given
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// What separates TOON's cells: comma, tab or pipe
    #[arg(long)]
    delimiter: Option<Delimiter>,

    /// Write one set of maps, for everything in PATH, directly into DIR
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Toon,
    Json,
    Mermaid,
}

#[derive(Serialize)]
struct Report<'a> {
    maps: Vec<Summary<'a>>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Summary<'a> {
    root: &'a RepoPath,
    framework: Framework,
    files: Vec<String>,
    statistics: Counts,
    tokens: Tokens,
    #[serde(skip_serializing_if = "Option::is_none")]
    mermaid: Option<String>,
}

/// Of all four maps, in each format.
#[derive(Serialize)]
struct Tokens {
    toon: usize,
    json: usize,
}

/// A file to write: `path` below `base`.
struct Output {
    base: PathBuf,
    path: RepoPath,
    /// How the user knows it.
    shown: String,
    text: String,
}

pub fn run(args: Args, ui: &Ui) -> miette::Result<Outcome> {
    let (workspace, folder) = locate(args.path.as_deref())?;
    let is_diagram = args.format == Some(Format::Mermaid);
    let is_in_place = args.out.is_none() && !is_diagram;
    // Maps that `sync` keeps must not take in untracked files, or `check` would fail.
    let is_synced = is_in_place && RepoPath::constant(CONFIG_FILE).under(&workspace.root).is_file();
    let project =
        workspace.project(if is_synced { &Source::Tracked } else { &Source::WorkingTree })?;
    let atlas = Atlas::new(&project, args.framework.or(project.config.graph.framework))?;

    let folder = if args.path.is_some() { folder } else { atlas.default_folder(&folder) };
    let sets = if is_in_place {
        atlas.by_package(&folder)
    } else {
        Vec::from_iter(atlas.of_folder(&folder))
    };
    let warnings = atlas.warnings(&folder);
    ui.warn_all(&warnings);
    if sets.is_empty() {
        return Err(nothing_found(&atlas, &folder, &workspace));
    }

    let mut report = Report { maps: Vec::new(), warnings };
    let mut outputs = Vec::new();
    for set in &sets {
        let own = args.outputs(set, &project, &workspace)?;
        report.maps.push(args.summary(set, &project, &own));
        outputs.extend(own);
    }
    if is_in_place {
        write_in_place(&outputs, &workspace, &project, ui)?;
    } else {
        outputs.iter().try_for_each(Output::check_replaceable)?;
        outputs.iter().try_for_each(Output::write)?;
    }

    if args.json {
        ui.json(&report)?;
    } else if let Some(diagram) = report.maps.iter().find_map(|summary| summary.mermaid.as_ref()) {
        ui.write(diagram)?;
    } else if !ui.is_quiet() {
        ui.show(report.text())?;
    }
    if is_synced && args.departs_from(&project) {
        ui.hint(format_args!(
            "`lexi sync` will undo this; to keep it, set it under `graph` in {CONFIG_FILE}"
        ));
    }
    Ok(Outcome::Done)
}

/// The workspace that holds `path`, and `path` within it.
fn locate(path: Option<&Path>) -> miette::Result<(Workspace, RepoPath)> {
    let path = path.unwrap_or(Path::new("."));
    let folder = dunce::canonicalize(path).map_err(DiskError::on("find", path))?;
    if !folder.is_dir() {
        miette::bail!(
            help = "name a folder; `lexi deps` tells what one file uses",
            "{} is not a folder",
            path.display()
        );
    }
    let mut workspace = Workspace::discover(&folder)?;
    if workspace.git.is_none()
        && !RepoPath::constant(CONFIG_FILE).under(&workspace.root).is_file()
        && let Some(package) =
            workspace.root.ancestors().find(|it| it.join("package.json").is_file())
    {
        workspace = Workspace::discover(package)?;
    }
    let folder = workspace.locate(&folder)?;
    Ok((workspace, folder))
}

/// Keeps a copy of any content that is neither in git nor known to be lexi's, as `sync` does.
fn write_in_place(
    outputs: &[Output],
    workspace: &Workspace,
    project: &Project,
    ui: &Ui,
) -> miette::Result<()> {
    let _lock = workspace.lock()?;
    let state = State::load(workspace);
    let keeper = Keeper::new(workspace, &project.snapshot, state.as_ref());
    // The state knows only what `sync` wrote, so the cache remembers what this command did.
    let written = workspace.store(&project.snapshot);
    for output in outputs {
        let is_known =
            output.existing().is_some_and(|bytes| written.get(xxh3_128(&bytes)).is_some());
        if !is_known && let Some(kept) = keeper.keep(&output.path, Some(&output.text))? {
            ui.alert(kept);
        }
        output.write()?;
        written.put(xxh3_128(output.text.as_bytes()), b"map");
    }
    Ok(())
}

fn nothing_found(atlas: &Atlas, folder: &RepoPath, workspace: &Workspace) -> miette::Report {
    let place = folder.under(&workspace.root);
    if atlas.has_framework(folder) {
        miette!(
            help = "tests, stories, and ignored, excluded or collapsed files are left out",
            "found no components in {}",
            place.display()
        )
    } else {
        miette!(
            help = "name one with `--framework`, or add it to the dependencies in package.json",
            "found no front-end framework in {}",
            place.display()
        )
    }
}

impl Args {
    fn delimiter(&self, project: &Project) -> Delimiter {
        self.delimiter.unwrap_or(project.config.graph.delimiter)
    }

    fn formats<'a>(&self, project: &'a Project) -> &'a [MapFormat] {
        match (self.format, project.config.graph.formats.as_slice()) {
            (Some(Format::Mermaid), _) => &[],
            (Some(Format::Json), _) => &[MapFormat::Json],
            (Some(Format::Toon), _) | (None, []) => &[MapFormat::Toon],
            (None, configured) => configured,
        }
    }

    /// Whether a flag changes a file that `sync` keeps.
    fn departs_from(&self, project: &Project) -> bool {
        let settings = &project.config.graph;
        self.formats(project).iter().filter(|format| settings.formats.contains(format)).any(|&it| {
            self.framework.is_some_and(|framework| settings.framework != Some(framework))
                || (it == MapFormat::Toon && self.delimiter(project) != settings.delimiter)
        })
    }

    fn outputs(
        &self,
        set: &MapSet,
        project: &Project,
        workspace: &Workspace,
    ) -> miette::Result<Vec<Output>> {
        let formats = self.formats(project).iter();
        let mut files: Vec<_> =
            formats.flat_map(|&it| set.render(it, self.delimiter(project))).collect();
        if self.format == Some(Format::Mermaid) && self.out.is_some() {
            files.push((DIAGRAM_FILE.to_owned(), set.mermaid()));
        }
        let folder = project.scope.map_folder(&set.home);
        let output = |(name, text): (String, String)| {
            Ok(match &self.out {
                Some(out) => {
                    let path = RepoPath::new(&name)?;
                    Output {
                        base: out.clone(),
                        shown: path.under(out).display().to_string(),
                        path,
                        text,
                    }
                }
                None => {
                    let path = folder.join(&name)?;
                    Output { base: workspace.root.clone(), shown: path.to_string(), path, text }
                }
            })
        };
        files.into_iter().map(output).collect()
    }

    fn summary<'a>(&self, set: &'a MapSet, project: &Project, outputs: &[Output]) -> Summary<'a> {
        let tokens = |format| {
            let files = set.render(format, self.delimiter(project));
            files.iter().map(|(_, text)| project.config.tokens.encoding.count(text)).sum()
        };
        Summary {
            root: &set.root,
            framework: set.framework,
            files: outputs.iter().map(|output| output.shown.clone()).collect(),
            statistics: set.counts(),
            tokens: Tokens { toon: tokens(MapFormat::Toon), json: tokens(MapFormat::Json) },
            mermaid: outputs.is_empty().then(|| set.mermaid()),
        }
    }
}

impl Output {
    fn existing(&self) -> Option<Vec<u8>> {
        let file = self.path.under(&self.base);
        file.symlink_metadata().ok().filter(|found| found.is_file())?;
        std::fs::read(file).ok()
    }

    /// `index.json` in particular may be a file of the user's.
    fn check_replaceable(&self) -> miette::Result<()> {
        let is_ours = |bytes: Vec<u8>| {
            let text = String::from_utf8_lossy(&bytes);
            match self.path.name() {
                DIAGRAM_FILE => text.starts_with("flowchart LR"),
                name => maps::is_well_formed(name, &text),
            }
        };
        let is_absent = self.path.under(&self.base).symlink_metadata().is_err();
        miette::ensure!(
            is_absent || self.existing().is_some_and(is_ours),
            help = "move or delete it, or choose another folder with `--out`",
            "{} is not a map that lexi wrote, so nothing was written",
            self.shown
        );
        Ok(())
    }

    fn write(&self) -> Result<(), DiskError> {
        if self.existing().is_some_and(|bytes| bytes == self.text.as_bytes()) {
            return Ok(());
        }
        std::fs::create_dir_all(&self.base).map_err(DiskError::on("create", &self.base))?;
        disk::write(&self.base, &self.path, self.text.as_bytes())
    }
}

impl Report<'_> {
    fn text(&self) -> String {
        let mut text = self.maps.iter().map(Summary::text).collect::<Vec<_>>().join("\n");
        if !self.warnings.is_empty() {
            let _ = writeln!(
                text,
                "\n{} could not be read in full.",
                counted(self.warnings.len(), "file")
            );
        }
        text
    }
}

impl Summary<'_> {
    fn text(&self) -> String {
        let Self { root, framework, files, statistics: counts, tokens, .. } = self;
        let place = if root.is_root() { String::new() } else { format!(" in {root}") };
        let mut text = format!("{BOLD}Framework: {framework}{place}{BOLD:#}\n");
        for file in files {
            let _ = writeln!(text, "  wrote {file}");
        }
        let lines = [
            &[(counts.components, "component"), (counts.relationships, "relationship")][..],
            &[
                (counts.packages, "package"),
                (counts.utilities, "utility"),
                (counts.styles, "style"),
                (counts.cycles, "import cycle"),
            ],
            &[
                (counts.queries, "query"),
                (counts.api_routes, "API route"),
                (counts.env, "environment variable"),
            ],
        ];
        for line in lines {
            let counted: Vec<_> = line.iter().map(|&(count, noun)| counted(count, noun)).collect();
            let _ = writeln!(text, "  {}", counted.join(", "));
        }
        let saving = tokens.json.saturating_sub(tokens.toon) * 100 / tokens.json.max(1);
        let (toon, json) = (grouped(tokens.toon), grouped(tokens.json));
        text + &format!("  {toon} tokens as TOON, {saving}% fewer than the {json} as JSON\n")
    }
}
