//! `lexi pack`.

mod report;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use miette::Result;

use super::arguments::{read_standard_input, text_or_standard_input};
use super::{Outcome, Ui};
use crate::git::review::unquote;
use crate::pack::Style;
use crate::repo::{Destination, ExtraOptions, PackOptions, PackOutput, PathArgument};

/// Pack files into sandwiches for a model to read, with indexes of entities and dependencies
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lexi pack                                the whole repository, into sandwiches/
  lexi pack src/app.py::App::run --stdout  one method
  lexi pack src --outline --stdout         signatures only
  lexi pack --for 'retry uploads' --stdout what a task needs, in 8,000 tokens
  lexi pack --since main --diff --stdout   this branch, for review")]
pub struct Args {
    /// Files or folders, PATH::Class::method, PATH:10-40, or - to read paths from stdin
    /// [default: the whole repository]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Pack only files that match GLOB (gitignore syntax; repeatable)
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,

    /// Leave out files that match GLOB (gitignore syntax; repeatable)
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// Pack the files of this commit, not those on disk
    #[arg(long, value_name = "REV")]
    rev: Option<String>,

    /// Pack only what changed since the merge base with REV
    #[arg(long, value_name = "REV")]
    since: Option<String>,

    /// Pack for review: commit messages, renames, deletions, and each hunk within its function
    #[arg(long, requires = "since", conflicts_with_all = ["outline", "line_numbers"])]
    diff: bool,

    /// Pack signatures, with line ranges and the first sentence of each doc
    #[arg(long)]
    outline: bool,

    /// Pack the code that TASK concerns, as far as --budget allows; - reads TASK from stdin
    #[arg(long = "for", value_name = "TASK", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["diff", "outline"])]
    task: Option<String>,

    /// Leave out lock files, bundles, source maps and generated files unless a PATH names them,
    /// and the outputs of notebooks. --for is always lean
    #[arg(long, overrides_with = "no_lean")]
    lean: bool,

    /// Keep what --lean leaves out, even if the config sets `pack.lean`
    #[arg(long, overrides_with = "lean", conflicts_with = "task")]
    no_lean: bool,

    /// Mask no secrets, and pack files such as .env too
    #[arg(long)]
    allow_secrets: bool,

    /// Print the report as JSON
    #[arg(long, conflicts_with = "stdout")]
    json: bool,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    context: Box<Context>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct Output {
    /// Write into DIR [default: sandwiches/ in the repository's root]
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Print the pack as one text, without the indexes, and write nothing
    #[arg(long, conflicts_with = "out")]
    stdout: bool,

    /// `sandwich`, or `markdown` with a file tree
    #[arg(long, value_name = "STYLE", default_value = "sandwich")]
    #[arg(value_parser = super::config_value::<Style>)]
    style: Style,

    /// Start each line with its number
    #[arg(long)]
    line_numbers: bool,

    /// The most bytes in a sandwich [default: 80000]
    #[arg(long, value_name = "BYTES")]
    max_size: Option<NonZeroUsize>,

    /// The most tokens in a sandwich; --max-size holds too
    #[arg(long, value_name = "TOKENS")]
    max_tokens: Option<NonZeroUsize>,

    /// The most tokens in all sandwiches together. --for chooses to fit, within 8000 by default;
    /// any other pack that is over fails, and writes nothing
    #[arg(long, value_name = "TOKENS")]
    budget: Option<usize>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Context")]
#[group(id = "extras")]
struct Context {
    /// Put the text of FILE ahead of the files, as rules (repeatable)
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,

    /// Add the chat posts in FILE, which is JSON or JSON Lines
    #[arg(long, value_name = "FILE")]
    posts: Option<PathBuf>,

    /// List the users in FILE, which is JSON or JSON Lines
    #[arg(long, value_name = "FILE")]
    users: Option<PathBuf>,

    /// The project's name in the index [default: from the config, else the folder's]
    #[arg(long, value_name = "NAME")]
    project_name: Option<String>,

    /// Put the JSON or YAML in FILE into the index, as facts about the project
    #[arg(long, value_name = "FILE")]
    datasheet: Option<PathBuf>,

    /// Put TEXT into the index, or with --stdout ahead of everything
    #[arg(long, value_name = "TEXT")]
    system_prompt: Option<String>,
}

pub fn run(mut args: Args, ui: &Ui) -> Result<Outcome> {
    if args.task.as_deref() == Some("-") && args.paths.iter().any(|path| path.as_os_str() == "-") {
        miette::bail!("standard input can give the task or the paths, but not both");
    }
    args.task = args.task.map(|task| text_or_standard_input(task, ui)).transpose()?;
    let (json, options) = (args.json, args.into_options()?);
    let pack = super::repo(ui)?.pack(&options, |contents| {
        report::warn(contents, ui);
        report::lean(contents, ui);
        if options.lean != Some(false) {
            report::suggest_lean(contents, ui);
        }
    })?;
    // The process ends next, and so frees the entities far sooner than dropping each would.
    let pack = std::mem::ManuallyDrop::new(pack);
    let contents = &pack.contents;
    match &pack.output {
        PackOutput::Text(texts) => {
            texts.iter().try_for_each(|text| ui.write_unmasked(text))?;
            report::secrets(contents, ui);
            ui.note(report::totals(contents, None).trim_end());
        }
        PackOutput::Folder(directory) => {
            report::secrets(contents, ui);
            match json {
                true => ui.json(&report::Json::new(contents, directory, pack.collapsed))?,
                false => ui.show(report::totals(contents, Some(directory)))?,
            }
        }
    }
    report::collapsed(pack.collapsed, ui);
    Ok(Outcome::Done)
}

impl Args {
    fn into_options(self) -> Result<PackOptions> {
        let argument = |path: PathBuf| match path.as_os_str() == "-" {
            true => paths_on_stdin().map(PathArgument::Listed),
            false => Ok(PathArgument::Named(path)),
        };
        let Output { out, stdout, style, line_numbers, max_size, max_tokens, budget } = self.output;
        let Context { rules, posts, users, project_name, datasheet, system_prompt } = *self.context;
        Ok(PackOptions {
            paths: self.paths.into_iter().map(argument).collect::<Result<_>>()?,
            include: self.include,
            exclude: self.exclude,
            revision: self.rev,
            since: self.since,
            diff: self.diff,
            outline: self.outline,
            task: self.task,
            lean: (self.lean || self.no_lean).then_some(self.lean),
            allow_secrets: self.allow_secrets,
            destination: if stdout { Destination::Text } else { Destination::Folder(out) },
            style,
            line_numbers,
            max_size,
            max_tokens,
            budget,
            extras: ExtraOptions { rules, posts, users, project_name, datasheet, system_prompt },
        })
    }
}

/// The paths on standard input, which has one on each line or ends each with a NUL.
fn paths_on_stdin() -> Result<Vec<PathBuf>> {
    let input = read_standard_input()?;
    let paths: Vec<_> = if input.contains(&0) {
        input.split(|&byte| byte == 0).map(<[u8]>::to_vec).collect()
    } else {
        let lines = input
            .strip_prefix("\u{FEFF}".as_bytes())
            .unwrap_or(&input)
            .split(|&byte| byte == b'\n');
        lines.map(|line| unquote(line.strip_suffix(b"\r").unwrap_or(line))).collect()
    };
    #[cfg(unix)]
    let path =
        |bytes| <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into();
    #[cfg(not(unix))]
    let path = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned().into();
    Ok(paths.into_iter().filter(|bytes| !bytes.is_empty()).map(path).collect())
}
