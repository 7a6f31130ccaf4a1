//! [`Repo::pack`]: files into sandwiches, as one text or as a folder with indexes.

mod clock;
mod extras;
mod files;
mod folder;
mod task;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use miette::{Result, bail};

use self::clock::Clock;
pub(crate) use self::extras::ExtraOptions;
use self::extras::Extras;
use self::files::{Base, Files};
use self::folder::Folder;
use super::Repo;
use super::reading::Reading;
use crate::answers::search::Task;
use crate::code::Code;
use crate::pack::{
    Contents, DEEP_INDEX_FILE, DEFAULT_MAX_SIZE, INDEX_FILE, Item, Job, Limits, Options, Style,
};
use crate::text::grouped;
use crate::threads;

/// Each field does what the flag of its name does in `lexi pack`.
pub(crate) struct PackOptions {
    /// None stands for the whole repository.
    pub paths: Vec<PathArgument>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub revision: Option<String>,
    pub since: Option<String>,
    pub diff: bool,
    pub outline: bool,
    pub task: Option<String>,
    /// The config decides by default. A pack for a task is always lean.
    pub lean: Option<bool>,
    pub allow_secrets: bool,
    pub destination: Destination,
    pub style: Style,
    pub line_numbers: bool,
    pub max_size: Option<NonZeroUsize>,
    pub max_tokens: Option<NonZeroUsize>,
    pub budget: Option<usize>,
    pub extras: ExtraOptions,
}

pub(crate) enum PathArgument {
    /// The user named it, so it has to exist, and even a lean pack keeps it.
    Named(PathBuf),
    /// Another program listed these, so deleted or ignored files among them are only warned of.
    Listed(Vec<PathBuf>),
}

#[derive(PartialEq)]
pub(crate) enum Destination {
    /// Return the sandwiches without the indexes, and write nothing.
    Text,
    /// Write into this folder, or else into the default one.
    Folder(Option<PathBuf>),
}

pub(crate) struct PackReport {
    pub contents: Contents,
    pub output: PackOutput,
    /// How many more files would be packed if they were not in collapsed trees.
    pub collapsed: usize,
}

pub(crate) enum PackOutput {
    /// The text of each sandwich.
    Text(Vec<String>),
    /// The folder that was written, as the user would type it.
    Folder(PathBuf),
}

/// A pack whose sandwiches are made, but whose indexes are not.
struct Draft {
    contents: Contents,
    collapsed: usize,
    sandwiches: Sandwiches,
    extras: Extras,
    clock: Clock,
}

enum Sandwiches {
    Held(Vec<String>),
    Staged(Folder),
}

struct Packing<'a> {
    options: &'a PackOptions,
    project: &'a Reading<'a>,
    code: &'a Code<'a>,
    items: Vec<Item<'a>>,
}

impl Repo {
    /// `on_packed` sees the contents before they are refused for being empty or over the budget.
    ///
    /// This takes the repository in order to close it early. The indexes take the most memory, and
    /// need none of the git objects that are mapped in.
    pub(crate) fn pack(
        self,
        options: &PackOptions,
        on_packed: impl FnOnce(&Contents) + Send,
    ) -> Result<PackReport> {
        let Draft { mut contents, collapsed, sandwiches, extras, clock } =
            self.run(|| self.draft_pack(options, on_packed))?;
        drop(self.workspace);
        let output = match sandwiches {
            Sandwiches::Held(texts) => PackOutput::Text(texts),
            Sandwiches::Staged(mut folder) => {
                let (index, deep_index) =
                    threads::run(|| contents.indexes(&extras.metadata(&clock)))?;
                folder.stage(DEEP_INDEX_FILE, &deep_index)?;
                folder.stage(INDEX_FILE, &index)?;
                drop((index, deep_index));
                PackOutput::Folder(threads::run(|| folder.commit(&*self.observer))??)
            }
        };
        Ok(PackReport { contents, output, collapsed })
    }

    fn draft_pack(
        &self,
        options: &PackOptions,
        on_packed: impl FnOnce(&Contents),
    ) -> Result<Draft> {
        let (workspace, revision) = (&self.workspace, options.revision.as_deref());
        let task = options.task.as_deref().map(Task::new).transpose()?;
        let arguments: Vec<_> = options.paths.iter().map(PathArgument::as_typed).collect();
        let project = Reading::open(self, revision)?.about(&arguments);
        let clock = Clock::new(workspace, revision)?;
        let extras = Extras::read(&options.extras, workspace, &project, &clock)?;
        let since = options.since.as_deref().map(|since| Base::new(workspace, since, revision));
        let since = since.transpose()?;
        let Files { items: files, collapsed } =
            Files::choose(options, &project, since.as_ref(), &clock)?;

        // Without an index to hold it, the system prompt goes first.
        let prompt =
            extras.system_prompt_item(&clock).filter(|_| options.destination == Destination::Text);
        let mut items: Vec<_> = prompt.into_iter().chain(extras.rules.iter().cloned()).collect();
        items.extend(files.into_iter().chain(extras.posts.iter().cloned()));

        let code = Code::new(&project);
        let mut packing = Packing { options, project: &project, code: &code, items };
        if let Some(task) = &task {
            packing.narrow_to(task, &clock)?;
        }
        let mut sandwiches = match &options.destination {
            Destination::Text => Sandwiches::Held(Vec::new()),
            Destination::Folder(out) => {
                Sandwiches::Staged(Folder::open(workspace, out.as_deref())?)
            }
        };
        let emit = |name: &str, text: String| sandwiches.add(name, text);
        let contents =
            packing.job().run(&packing.items, &*self.observer.progress("Packing"), emit)?;
        on_packed(&contents);
        refuse_unless_useful(&contents, options)?;
        Ok(Draft { contents, collapsed, sandwiches, extras, clock })
    }
}

impl PathArgument {
    fn as_typed(&self) -> &Path {
        match self {
            Self::Named(path) => path,
            Self::Listed(_) => Path::new("-"),
        }
    }
}

impl Sandwiches {
    fn add(&mut self, name: &str, text: String) -> Result<()> {
        match self {
            Self::Held(texts) => texts.push(text),
            Self::Staged(folder) => folder.stage(name, &text)?,
        }
        Ok(())
    }
}

impl<'a> Packing<'a> {
    fn job(&self) -> Job<'a> {
        let (options, config) = (self.options, &self.project.config);
        // One text has no need to split files.
        let usual = match options.destination {
            Destination::Text => Limits::NONE.bytes,
            Destination::Folder(_) => config.pack.max_size.unwrap_or(DEFAULT_MAX_SIZE),
        };
        let settings = Options {
            limits: Limits {
                bytes: options.max_size.map_or(usual, NonZeroUsize::get),
                tokens: options.max_tokens.map_or(Limits::NONE.tokens, NonZeroUsize::get),
            },
            style: options.style,
            encoding: config.tokens.encoding,
            allows_secrets: options.allow_secrets,
            is_lean: options.task.is_some() || options.lean.unwrap_or(config.pack.lean),
        };
        Job::new(self.code, settings)
    }
}

/// Fails for a pack that holds nothing to read, or is over its budget.
fn refuse_unless_useful(contents: &Contents, options: &PackOptions) -> Result<()> {
    if contents.records.iter().all(|record| record.is_rules) {
        let help = match contents.left_out.first() {
            Some(left_out) if left_out.credentials().is_some() => {
                format!("every file was left out: {left_out}; --allow-secrets packs it")
            }
            Some(left_out) => format!("every file was left out: {left_out}"),
            None if options.since.is_some() => "no file to pack has changed since then".to_owned(),
            None => "check the paths, the globs and what `.lexiignore` excludes".to_owned(),
        };
        bail!(help = help, "nothing to pack");
    }
    if let Some(budget) = options.budget.filter(|&budget| contents.tokens() > budget) {
        let heaviest = contents.heaviest_files();
        bail!(
            help = format!(
                "name fewer paths, or use --for, --lean, --exclude or --outline\n{}",
                heaviest.trim_end()
            ),
            "the pack has {} tokens, over the budget of {}; nothing was written",
            grouped(contents.tokens()),
            grouped(budget)
        );
    }
    Ok(())
}
