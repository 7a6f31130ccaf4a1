//! `lexi init`.

mod question;

use std::fmt::Write;

use self::question::Merging;
use super::ui::{counted, grouped};
use super::{Outcome, Ui, config_value};
use crate::config::{CONFIG_FILE, Digits, Layout, Workflow};
use crate::path::RepoPath;
use crate::repo::Files;
use crate::repo::init::{Options, Report};
use crate::setup::agents::Client;
use crate::setup::hooks::Hook;
use crate::setup::init::advice::FolderCount;
use crate::setup::init::packaging::Packaging;
use crate::setup::init::{self, Choices, WORKFLOW_FILE};
use crate::text::printable;

/// How many top folders are named before the rest become one line.
const MAX_FOLDERS: usize = 8;

/// Set a repository up: config, first indexes, hooks and merge driver
///
/// Safe to run again, as when changing the workflow: an existing config keeps its text, and only
/// the values that are asked for change. On a terminal, the first run asks how changes are merged,
/// unless --team or --workflow says so.
#[derive(clap::Args)]
pub struct Args {
    /// Set up for a team that merges pull requests on the server: one-digit counts, hooks that
    /// stage nothing after a pull, and a workflow that gates pull requests and repairs after merges
    #[arg(long, conflicts_with = "workflow")]
    team: bool,

    /// Where outputs are committed: with each change (commit, the default), on the default branch
    /// only (main), or nowhere (local)
    #[arg(long, value_name = "commit|main|local", value_parser = config_value::<Workflow>)]
    workflow: Option<Workflow>,

    /// Put each index in its directory (beside, the default), or all under .lexi/index (mirror)
    #[arg(long, value_name = "beside|mirror", value_parser = config_value::<Layout>)]
    layout: Option<Layout>,

    /// Round token counts to this many significant digits, so that they conflict less often
    #[arg(long, value_name = "exact|1|2")]
    digits: Option<Digits>,

    /// Index untracked files too
    #[arg(long)]
    untracked: bool,

    /// Install no hooks and no merge driver
    #[arg(long)]
    no_hooks: bool,

    /// Also write .github/workflows/lexi.yml
    #[arg(long)]
    github_workflow: bool,

    /// Also tell coding agents about the indexes, in a marked paragraph of AGENTS.md
    #[arg(long)]
    agents_md: bool,

    /// Also give these clients lexi's MCP server and that paragraph: claude, codex, cursor, gemini,
    /// vscode
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = config_value::<Client>)]
    agents: Vec<Client>,

    /// Show what would be added, and write nothing
    #[arg(long)]
    dry_run: bool,

    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(mut args: Args, ui: &Ui) -> miette::Result<Outcome> {
    let repo = super::repo(ui)?;
    let is_undecided = !args.team && args.workflow.is_none() && repo.lacks_workflow();
    if is_undecided && !args.json && !args.dry_run && !ui.is_quiet() {
        match question::ask()? {
            Some(Merging::OnServer) => args.team = true,
            Some(Merging::Locally) => args.workflow = Some(Workflow::Commit),
            Some(Merging::WithoutIndexes) => args.workflow = Some(Workflow::Local),
            None => {}
        }
    }
    let Args { team, workflow, layout, digits, github_workflow, agents_md, .. } = args;
    let agents = std::mem::take(&mut args.agents);
    let report = repo.init(&Options {
        choices: Choices { team, workflow, layout, digits, github_workflow, agents_md, agents },
        files: if args.untracked { Files::WithUntracked } else { Files::Tracked },
        installs_hooks: !args.no_hooks,
        dry_run: args.dry_run,
    })?;
    if args.json {
        ui.json(&report)?;
    } else if !ui.is_quiet() || args.dry_run {
        ui.show(report.text())?;
    }
    advise_on_outputs(&report, ui);
    advise_on_git(&args, &report, ui);
    Ok(Outcome::Done)
}

fn advise_on_outputs(report: &Report, ui: &Ui) {
    if report.setup.mirrors_for_xcode {
        ui.hint("the indexes are under .lexi/index, since Xcode may copy stray files into an app");
    }
    if !report.collapsible.is_empty() {
        let size = |tree: &FolderCount| format!("{} ({})", tree.directory, grouped(tree.outputs));
        let trees: Vec<String> = report.collapsible.iter().map(size).collect();
        ui.hint(format_args!(
            "for fewer files, list any of these under `collapse` in {CONFIG_FILE}: {}",
            printable(&trees.join(", "))
        ));
    }
    for Packaging { manifests, package, remedy } in &report.packaging {
        let named = match manifests.as_slice() {
            [first, others @ ..] if !others.is_empty() => {
                format!("{first} (and {} more)", others.len())
            }
            only => only.iter().map(RepoPath::to_string).collect(),
        };
        ui.hint(format_args!("to keep indexes out of the {package} of {named}, {remedy}"));
    }
}

fn advise_on_git(args: &Args, report: &Report, ui: &Ui) {
    let setup = &report.setup;
    setup.undeclared.iter().for_each(|reason| ui.alert(reason));
    if setup.spares_workflow {
        ui.warn(format_args!("{WORKFLOW_FILE} is there already; delete it to get a new one"));
    }
    let writes_workflow = report.files.iter().any(|path| path.as_str() == WORKFLOW_FILE);
    if writes_workflow && init::action_repository() == init::UNKNOWN_REPOSITORY {
        ui.warn(format_args!(
            "in {WORKFLOW_FILE}, replace {} with the repository that you got lexi from",
            init::UNKNOWN_REPOSITORY
        ));
    }
    let Some(hosting) = &report.hosting else {
        return ui.hint("this is not a git repository, so run `lexi sync` after each change");
    };
    for edit in setup.files().filter(|_| setup.stages) {
        if let Some(command) = edit.command_to_add() {
            ui.hint(format_args!(
                "{0} is not staged; to commit it, run `{command} {0}`",
                edit.path
            ));
        }
    }
    match &report.hooks {
        Some(installed) => super::hooks::warn_of_install(installed, ui),
        None if args.dry_run && !args.no_hooks && !Hook::needed_by(report.workflow).is_empty() => {
            ui.hint("a real run installs git hooks too, unless you pass `--no-hooks`");
        }
        None => {}
    }
    match report.workflow {
        Workflow::Commit if args.team && !hosting.has_workflow && !writes_workflow => ui.hint(
            "CI must gate merge requests and repair the default branch; add the two GitLab jobs \
             from lexi's docs/teams.md to .gitlab-ci.yml",
        ),
        Workflow::Commit if args.team && writes_workflow => {
            ui.hint(
                "once this is merged, make the `gate` job a required check of the default branch",
            );
        }
        Workflow::Commit if setup.is_first && hosting.is_github && !report.team => ui.hint(
            "GitHub's merge button, bots and web edits run no hooks; if you merge pull requests \
             there, run `lexi init --team`",
        ),
        Workflow::Main if !args.github_workflow && !hosting.has_workflow => {
            ui.hint("CI must keep these indexes fresh; on GitHub, add `--github-workflow`");
        }
        _ => {}
    }
    let has_changes = !report.files.is_empty()
        || (report.workflow != Workflow::Local && report.outputs + report.outputs_changed > 0);
    if has_changes && !args.dry_run {
        let teammates = match report.workflow {
            Workflow::Main => "",
            _ if report.hooks.as_ref().is_some_and(|hooks| hooks.declared_in.is_some()) => {
                " Other clones get the hooks from their hook manager."
            }
            _ => " Each other clone needs `lexi hooks install` once.",
        };
        let has_unstaged = setup.edits.iter().any(init::Edit::is_of_tracked_file);
        let how = if has_unstaged { ", with `git commit -a`" } else { "" };
        ui.note(format_args!("Next, review and commit these files{how}.{teammates}"));
    }
}

impl Report {
    fn text(&self) -> String {
        let verb = |would: &'static str, did: &'static str| if self.dry_run { would } else { did };
        let mut text = String::new();
        for edit in &self.setup.edits {
            let verb = match (edit.is_new, edit.bytes.is_empty()) {
                (true, _) => verb("Would create", "Created"),
                (_, true) => verb("Would delete", "Deleted"),
                _ => verb("Would update", "Updated"),
            };
            let _ = writeln!(text, "{verb} {}.", edit.path);
        }
        if self.outputs > 0 {
            let outputs = counted(self.outputs, "output");
            let _ = writeln!(text, "{} {outputs}:", verb("Would add", "Added"));
            text += &self.folder_lines();
        }
        if self.outputs_changed > 0 {
            let verb = verb("Would rewrite or delete", "Rewrote or deleted");
            let _ = writeln!(text, "{verb} {}.", counted(self.outputs_changed, "stale output"));
        } else if self.outputs == 0 {
            text += "The indexes are fresh.\n";
        }
        if let Some(installed) = &self.hooks {
            let _ = writeln!(text, "{}", super::hooks::summary(installed));
        }
        text
    }

    fn folder_lines(&self) -> String {
        let (named, others) = self.directories.split_at(self.directories.len().min(MAX_FOLDERS));
        let line = |count, name: &str| format!("{:>7}  {name}\n", grouped(count).to_string());
        let mut text: String = named
            .iter()
            .map(|folder| line(folder.outputs, &printable(&folder.directory)))
            .collect();
        if !others.is_empty() {
            let count = others.iter().map(|folder| folder.outputs).sum();
            text += &line(count, &format!("in {}", counted(others.len(), "other folder")));
        }
        text
    }
}
