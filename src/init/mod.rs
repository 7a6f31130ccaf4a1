//! What `lexi init` decides and writes, ahead of the first sync.
//!
//! Everything is decided before anything is written, so that a refusal leaves nothing half done.

pub(crate) mod advice;
mod extras;
mod overlay;
mod settings;

use miette::bail;

pub(crate) use self::extras::{UNKNOWN_REPOSITORY, action_repository};
use crate::config::{CONFIG_FILE, Config, Digits, Layout, OUTPUT_REVISION, Workflow};
use crate::disk;
use crate::git::Repository;
use crate::hooks::block::{self, HASH, MARKDOWN, Markers};
use crate::hooks::{self, ATTRIBUTES, LOCAL_IGNORE_FILE};
use crate::path::RepoPath;
use crate::project::Project;
use crate::snapshot::{Child, Snapshot};
use crate::summary::{self, File};
use crate::workspace::{Source, Workspace};

pub(crate) const WORKFLOW_FILE: &str = ".github/workflows/lexi.yml";

/// What the user asked for. `None` keeps what the config says, or lets lexi choose.
pub(crate) struct Options {
    pub workflow: Option<Workflow>,
    pub layout: Option<Layout>,
    pub digits: Option<Digits>,
    pub github_workflow: bool,
    pub agents_md: bool,
}

pub(crate) struct Setup {
    pub config: Config,
    /// The files that are not yet as they should be.
    pub edits: Vec<Edit>,
    /// Whether there was no config before.
    pub is_first: bool,
    /// Whether lexi chose the mirror, because Xcode copies stray files into what it builds.
    pub mirrors_for_xcode: bool,
    /// Whether a GitHub workflow was asked for, and one that someone edited is in its place.
    pub spares_workflow: bool,
}

pub(crate) struct Edit {
    pub path: RepoPath,
    pub is_new: bool,
    /// Empty to delete the file.
    pub text: String,
}

impl Setup {
    pub fn decide(workspace: &Workspace, options: &Options) -> miette::Result<Self> {
        let project = workspace.project(&Source::Tracked)?;
        let old_text = read(workspace, CONFIG_FILE)?;
        if old_text.is_none() && project.snapshot.get(CONFIG_FILE).is_some() {
            bail!(
                help = "run `git sparse-checkout add .lexi`, or just `lexi hooks install`",
                "{CONFIG_FILE} is outside this sparse checkout"
            );
        }
        let old = hooks::checked_out_config(workspace)?.filter(|_| old_text.is_some());
        let mirrors_for_xcode =
            old.is_none() && options.layout.is_none() && has_xcode_project(&project.snapshot);
        let mut config = choose(workspace, &project, old.clone().unwrap_or_default(), options)?;
        if mirrors_for_xcode || (old.is_none() && config.workflow == Workflow::Local) {
            config.layout = Layout::Mirror;
        }
        let text = match old_text.as_deref().zip(old.as_ref()) {
            Some((text, old)) => settings::edited_text(text, old, &config)?,
            None => settings::new_text(&config),
        };

        let is_first = old.is_none();
        let mut setup =
            Self { config, edits: Vec::new(), is_first, mirrors_for_xcode, spares_workflow: false };
        setup.edit(CONFIG_FILE, old_text, text);
        if workspace.git.is_some() {
            let is_local = setup.config.workflow == Workflow::Local;
            setup.edit_block(
                workspace,
                ".gitattributes",
                HASH,
                (!is_local).then_some(ATTRIBUTES),
            )?;
            setup.edit_block(
                workspace,
                LOCAL_IGNORE_FILE,
                HASH,
                is_local.then_some("/index/\n"),
            )?;
        }
        if options.agents_md {
            let paragraph = extras::agents_paragraph(&setup.config);
            setup.edit_block(workspace, "AGENTS.md", MARKDOWN, Some(&paragraph))?;
        }
        if options.github_workflow {
            setup.add_github_workflow(workspace)?;
        }
        Ok(setup)
    }

    /// The project as it will be once [`Self::write`] has run.
    pub fn preview(&self, workspace: &Workspace, source: &Source) -> miette::Result<Project> {
        let snapshot = overlay::with_edits(workspace.snapshot(source)?, &self.edits);
        let store = workspace.store(&snapshot);
        Project::open(snapshot, store)
    }

    /// New files are marked intent-to-add, so that they are indexed and `git commit -a` takes them.
    pub fn write(&self, workspace: &Workspace) -> miette::Result<()> {
        for Edit { path, text, .. } in &self.edits {
            if text.is_empty() {
                disk::remove(&workspace.root, path)?;
            } else {
                disk::write(&workspace.root, path, text.as_bytes())?;
            }
        }
        let Some(repository) = &workspace.git else { return Ok(()) };
        if self.config.workflow == Workflow::Local {
            // An ignore rule has no hold on what an earlier workflow committed.
            repository.untrack(".lexi/index")?;
        }
        let written = self.edits.iter().filter(|edit| !edit.text.is_empty());
        repository.mark_intent_to_add(written.map(|edit| &edit.path))
    }

    fn add_github_workflow(&mut self, workspace: &Workspace) -> miette::Result<()> {
        let branch = self.config.branch.clone().or_else(|| default_branch(workspace));
        let text =
            |workflow| extras::github_workflow(workflow, branch.as_deref().unwrap_or("main"));
        let is_as_written =
            |old: &String| [Workflow::Commit, Workflow::Main].map(text).contains(old);
        match read(workspace, WORKFLOW_FILE)? {
            Some(theirs) if !is_as_written(&theirs) => self.spares_workflow = true,
            old => self.edit(WORKFLOW_FILE, old, text(self.config.workflow)),
        }
        Ok(())
    }

    /// Makes `body` the file's block; with none, takes the block out.
    fn edit_block(
        &mut self,
        workspace: &Workspace,
        path: &'static str,
        markers: Markers,
        body: Option<&str>,
    ) -> miette::Result<()> {
        let old = read(workspace, path)?;
        let new = markers.edit(old.as_deref().unwrap_or_default(), body);
        self.edit(path, old, new);
        Ok(())
    }

    fn edit(&mut self, path: &'static str, old: Option<String>, text: String) {
        if old.as_deref().unwrap_or_default() != text {
            self.edits.push(Edit { path: RepoPath::constant(path), is_new: old.is_none(), text });
        }
    }
}

/// `config` with the user's choices, and with what must not vary between clones pinned.
fn choose(
    workspace: &Workspace,
    project: &Project,
    mut config: Config,
    options: &Options,
) -> miette::Result<Config> {
    config.workflow = options.workflow.unwrap_or(config.workflow);
    config.layout = options.layout.unwrap_or(config.layout);
    config.tokens.digits = options.digits.unwrap_or(config.tokens.digits);
    if *config.revision.get_or_insert(OUTPUT_REVISION) > OUTPUT_REVISION {
        bail!(help = "upgrade lexi", "{CONFIG_FILE} was written for a newer output revision");
    }
    if config.name.is_none() {
        let folder = || Some(workspace.root.file_name()?.to_string_lossy().into_owned());
        config.name = manifest_name(project)?.or_else(folder);
    }
    match config.workflow {
        Workflow::Main if config.branch.is_none() => config.branch = default_branch(workspace),
        Workflow::Local if options.layout == Some(Layout::Beside) => bail!(
            help = "leave out `--layout`",
            "the `local` workflow always keeps its outputs in the mirror"
        ),
        Workflow::Local if options.github_workflow => bail!(
            help = "leave out `--github-workflow`, or choose `--workflow main`",
            "the `local` workflow commits no outputs for CI to look after"
        ),
        _ => {}
    }
    Ok(config)
}

fn manifest_name(project: &Project) -> miette::Result<Option<String>> {
    let mut files = Vec::new();
    for child in project.snapshot.children(&RepoPath::root()) {
        if let Child::Entry(entry) = child {
            let facts = project.facts(entry)?;
            files.push(File { path: entry.path.clone(), facts, description: String::new() });
        }
    }
    Ok(summary::project_name(&files).filter(|name| !name.trim().is_empty()))
}

fn has_xcode_project(snapshot: &Snapshot) -> bool {
    // Deeper ones are mostly samples and fixtures, in repositories that Xcode does not build.
    let is_near_root = |path: &RepoPath| path.components().count() <= 3;
    let mut paths = snapshot.entries().iter().map(|entry| &entry.path);
    paths.any(|path| path.directory().ends_with(".xcodeproj") && is_near_root(path))
}

fn default_branch(workspace: &Workspace) -> Option<String> {
    workspace.git.as_ref().and_then(Repository::likely_default_branch)
}

fn read(workspace: &Workspace, path: &'static str) -> miette::Result<Option<String>> {
    block::read_text(&RepoPath::constant(path).under(&workspace.root))
}
