//! What a pack holds beside files: rules, posts, users and facts about the project.

use std::path::{Path, PathBuf};

use miette::{Result, miette};
use serde_json::Value;

use super::Clock;
use crate::config::parse_yaml;
use crate::disk::DiskError;
use crate::pack::{Item, Metadata, User, chat};
use crate::project::Project;
use crate::workspace::Workspace;

#[derive(clap::Args)]
#[command(next_help_heading = "Context")]
#[group(id = "extras")]
pub struct Args {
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

pub struct Extras {
    pub rules: Vec<Item<'static>>,
    pub posts: Vec<Item<'static>>,
    users: Vec<User>,
    project_name: String,
    datasheet: Option<Value>,
    system_prompt: Option<String>,
}

impl Extras {
    pub fn read(
        args: &Args,
        workspace: &Workspace,
        project: &Project,
        clock: &Clock,
    ) -> Result<Self> {
        let name = |file: &Path| file.display().to_string();
        let rules = args.rules.iter().map(|file| {
            let name = file.file_name().unwrap_or_default().display().to_string();
            Ok(Item::rules(name, read_text(file)?, clock.of_file(file)))
        });
        let (posts, mut users) = match &args.posts {
            Some(file) => chat::posts(&name(file), &read_text(file)?, clock.of_file(file))?,
            None => Default::default(),
        };
        if let Some(file) = &args.users {
            users = chat::users(&name(file), &read_text(file)?)?;
        }
        let config = &project.config;
        let datasheet = match &args.datasheet {
            Some(file) => datasheet(&name(file), &read_text(file)?)?,
            None => config.pack.datasheet.clone(),
        };
        let names = [&args.project_name, &config.pack.project_name, &config.name];
        let folder = || workspace.root.file_name().unwrap_or_default().display().to_string();
        Ok(Self {
            rules: rules.collect::<Result<_>>()?,
            posts,
            users,
            project_name: names.into_iter().flatten().next().cloned().unwrap_or_else(folder),
            datasheet,
            system_prompt: args.system_prompt.clone().or_else(|| config.pack.system_prompt.clone()),
        })
    }

    pub fn system_prompt_item(&self, clock: &Clock) -> Option<Item<'_>> {
        Some(Item::rules("system_prompt".to_owned(), self.system_prompt.as_ref()?, clock.now))
    }

    pub fn metadata(&self, clock: &Clock) -> Metadata<'_> {
        Metadata {
            context_date: clock.now,
            project_name: &self.project_name,
            system_prompt: self.system_prompt.as_deref(),
            datasheet: self.datasheet.as_ref(),
            users: &self.users,
        }
    }
}

/// The text of a file that the user named.
fn read_text(file: &Path) -> Result<String> {
    let bytes = std::fs::read(file).map_err(DiskError::on("read", file))?;
    let text = crate::text::decode(&bytes).map(String::from);
    text.ok_or_else(|| miette!(help = "save it as UTF-8", "{} is not a text file", file.display()))
}

/// Nearly all JSON is YAML, but not the escapes that it spells an emoji with.
fn datasheet(name: &str, text: &str) -> Result<Option<Value>> {
    serde_json::from_str(text).or_else(|_| parse_yaml(name, text))
}
