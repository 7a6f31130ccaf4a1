//! A directory's summary: its own words if it has any, and else what it holds.
//!
//! A summary is a row of the parent's index too, so each change is a second place to conflict. Lists
//! are therefore short, chosen by a coarse weight and shown in the order of their names, and they use
//! the names of subdirectories but not their summaries.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::line::{Line, code, counted, enumerate, width};
use super::role::{self, Role, role};
use super::symbols::{self, ENTRY_STEMS};
use super::{Directory, File, abridge, known, test_file, words};
use crate::facts::Content;
use crate::path::RepoPath;
use crate::snapshot::Entry;

const MAX_WORDS_CHARS: usize = 200;

/// Own words shorter than this need the contents beside them.
const TERSE_CHARS: usize = 64;

const MAX_LISTED: usize = 7;
const MAX_LIST_CHARS: usize = 130;

/// Manifests, in the order in which they name a project.
const MANIFESTS: &[&str] =
    &["cargo", "pyproject", "setup-cfg", "go-mod", "maven", "composer", "gemspec", "npm", "yaml"];

/// Stems that say nothing of what their file holds.
const VAGUE_STEMS: &[&str] = &["", "apps", "base", "models", "page", "route", "layout", "+page"];

pub(crate) fn summarize_directory(directory: &Directory<'_>) -> String {
    let own_words = own_words(directory);
    let mut line = Line::default();
    if let Some(text) = &own_words {
        line.say(text);
    }
    let sentences = own_words.as_deref().map_or(0, |text| words::sentence_ends(text).count() + 1);
    if own_words.is_none_or(|text| width(&text) < TERSE_CHARS) {
        for sentence in contents(directory, sentences == 0).iter().take(2 - sentences.min(1)) {
            line.say(sentence);
        }
    }
    line.finish().unwrap_or_else(|| "Holds only empty files.".to_owned())
}

/// The summary of a tree that is one row, from the paths of its `entries` alone.
pub(crate) fn summarize_collapsed(path: &RepoPath, entries: &[&Entry]) -> String {
    let is_catalog = |entry: &&Entry| matches!(entry.path.extension(), Some("po" | "mo"));
    if entries.iter().any(is_catalog) && path.directory().ends_with("locale") {
        return format!("Translations into {}.", code(path.name()));
    }
    let inside = entries.iter().filter_map(|entry| entry.path.relative_to(path.as_str()));
    let names: BTreeSet<_> = inside.filter_map(|rest| rest.split('/').next()).collect();
    let label = known::collapsed(path).unwrap_or("Files");
    match listed(names.into_iter().filter(|name| !name.starts_with(['.', '_'])).map(code).collect())
    {
        Some(names) => format!("{label}, not indexed: {names}."),
        None => format!("{label}, not indexed."),
    }
}

/// The name in the manifest among the root's `files`.
pub(crate) fn project_name(files: &[File]) -> Option<String> {
    let name = manifests(files)
        .find_map(|file| file.facts.outline()?.document.as_ref()?.package.as_deref())?;
    // A scope, a vendor or a host comes before the name, and Go puts a major version after it.
    let is_version =
        |part: &&str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    name.rsplit('/').find(|part| !part.is_empty() && !is_version(part)).map(str::to_owned)
}

fn manifests(files: &[File]) -> impl Iterator<Item = &File> {
    MANIFESTS.iter().flat_map(move |language| {
        files.iter().filter(move |file| {
            file.facts.outline().is_some_and(|outline| {
                outline.language.as_deref() == Some(language)
                    && outline.document.as_ref().is_some_and(|document| document.package.is_some())
            })
        })
    })
}

fn own_words(directory: &Directory<'_>) -> Option<String> {
    let files = directory.files;
    let readmes = files.iter().filter(|file| file.path.stem().eq_ignore_ascii_case("readme"));
    let entries = files.iter().filter(|file| is_entry(file, directory.path));
    let mut sources = manifests(files).chain(readmes.clone()).chain(entries.clone());
    let lead = sources.find_map(|file| {
        let text = words::of_file(&file.path, file.facts.outline()?)?;
        words::fit(&text, MAX_WORDS_CHARS)
            .filter(|text| !words::is_same_name(text, directory.path.name()))
    });
    let title = readmes.chain(entries).find_map(|file| {
        let title = file.facts.outline()?.document.as_ref()?.title.as_deref()?;
        words::fit(title, MAX_WORDS_CHARS)
            .filter(|title| !words::is_same_name(title, directory.path.name()))
    });
    lead.or(title)
}

/// Whether the file speaks for its directory.
fn is_entry(file: &File, directory: &RepoPath) -> bool {
    let (stem, Some(outline)) = (file.path.stem(), file.facts.outline()) else { return false };
    match outline.language.as_deref() {
        Some("go") => outline
            .doc
            .as_ref()
            .is_some_and(|doc| doc.starts_with("Package ") || doc.starts_with("Command ")),
        Some("markdown" | "restructuredtext" | "text") => matches!(stem, "index" | "_index"),
        _ => {
            role::is_code(outline)
                && (ENTRY_STEMS.contains(&stem)
                    || stem == "package-info"
                    || stem == directory.name())
        }
    }
}

/// Up to two sentences, the more telling first.
fn contents(directory: &Directory<'_>, is_opening: bool) -> Vec<String> {
    let (role, files) = main_files(directory);
    let visible = directory
        .subdirectories
        .iter()
        .filter(|folder| !folder.path.name().starts_with(['.', '_']));
    let mut folders: Vec<_> = visible.collect();
    if folders.is_empty() {
        folders.extend(directory.subdirectories);
    }
    if let ([], [only]) = (&files[..], &folders[..]) {
        return vec![passed_through(only.path.name(), abridge(&only.summary))];
    }
    let label = known::folder(directory.path)
        .filter(|label| is_opening && (*label != "Tests" || role != Role::Source));
    let folders_lead = folders.len() > files.len() * 2
        || role > Role::Doc && !folders.is_empty() && label.is_none();
    let folder_names =
        listed(folders.iter().map(|folder| code(&format!("{}/", folder.path.name()))).collect());
    let of_folders = folder_names.map(|names| match label.filter(|_| folders_lead) {
        Some(label) => format!("{label}: {names}"),
        None if folders_lead => format!("Holds {names}"),
        None => format!("{} {names}", counted("Folder", folders.len())),
    });
    let of_files = match files[..] {
        [only] if role != Role::Asset && !folders_lead => {
            Some(first_sentence(&only.description).to_owned())
        }
        _ if folders_lead && role > Role::Doc => None,
        _ => file_list(role, &files, label.filter(|_| !folders_lead)),
    };
    let sentences = if folders_lead { [of_folders, of_files] } else { [of_files, of_folders] };
    sentences.into_iter().flatten().collect()
}

/// The files that the directory is for, all in one role, weightiest first.
fn main_files<'a>(directory: &Directory<'a>) -> (Role, Vec<&'a File>) {
    let files = directory.files.iter().filter(|file| file.facts.content != Content::Blank);
    let files: Vec<_> = files.map(|file| (role(&file.path, &file.facts), file)).collect();
    let share = |wanted: Role| files.iter().filter(|(role, _)| *role == wanted).count();
    let roles = [
        (Role::Source, 8),
        (Role::Test, 2),
        (Role::Doc, 2),
        (Role::Config, 1),
        (Role::Generated, 1),
        (Role::Asset, 1),
    ];
    let (main, _) = roles
        .into_iter()
        .min_by_key(|(role, weight)| Reverse(share(*role) * weight))
        .unwrap_or(roles[0]);
    let mut files: Vec<_> =
        files.iter().filter(|(role, _)| *role == main).map(|(_, file)| *file).collect();
    let has_cases = |file: &&File| file.facts.outline().is_some_and(test_file::has_cases);
    if main == Role::Test && files.iter().any(has_cases) {
        files.retain(has_cases);
    }
    files.sort_by_cached_key(|file| (Reverse(weight(file)), file.path.name()));
    (main, files)
}

/// Grows in steps with what a file declares. A new file is usually small, and so ranks low.
fn weight(file: &File) -> u32 {
    let Some(outline) = file.facts.outline() else { return 0 };
    let public =
        outline.entities.iter().filter(|entity| entity.is_public || entity.is_test).count();
    let lists = outline.document.iter().flat_map(|document| &document.lists);
    (1 + public + outline.test_titles.len() + lists.map(|list| list.names.len()).sum::<usize>())
        .ilog(3)
}

fn file_list(role: Role, files: &[&File], label: Option<&str>) -> Option<String> {
    let mut names: Vec<String> = Vec::new();
    for name in files.iter().flat_map(|file| topics(role, file)) {
        if names.len() <= MAX_LISTED && !names.contains(&name) {
            names.push(name);
        }
    }
    let names = listed(names)?;
    Some(match (label, role) {
        (None | Some("Tests"), Role::Test) if has_tests(files) => format!("Tests {names}"),
        (Some(label), _) => format!("{label}: {names}"),
        (None, _) => format!("{}: {names}", collective(role, files)),
    })
}

fn has_tests(files: &[&File]) -> bool {
    files.iter().any(|file| file.facts.outline().is_some_and(test_file::has_cases))
}

/// What stands for a file in a list: its stem, or if that is vague, its main names.
fn topics(role: Role, file: &File) -> Vec<String> {
    let stem = if role == Role::Test { role::subject(file.path.stem()) } else { file.path.stem() };
    match file.facts.outline().filter(|outline| role::is_code(outline)) {
        Some(outline) if VAGUE_STEMS.contains(&stem) || ENTRY_STEMS.contains(&stem) => {
            let groups = test_file::groups(outline);
            let symbols = symbols::ranked(&file.path, outline);
            let names =
                symbols.iter().filter(|symbol| symbol.is_public()).map(|symbol| code(symbol.name));
            let mut names: Vec<_> = groups.into_iter().chain(names).take(3).collect();
            names.extend(names.is_empty().then(|| code(file.path.stem())));
            names
        }
        None if role > Role::Doc && role != Role::Asset => vec![code(file.path.name())],
        _ => vec![code(stem)],
    }
}

/// A plural noun for files of one role, after the weightiest.
fn collective(role: Role, files: &[&File]) -> &'static str {
    let Some(first) = files.first() else { return "Files" };
    let outline = first.facts.outline();
    let has_components =
        outline.and_then(|o| o.web.as_ref()).is_some_and(|web| !web.components.is_empty());
    match (role, outline.and_then(|outline| outline.language.as_deref())) {
        (Role::Doc, _) => "Documents",
        (Role::Config, Some("gettext")) => "Translations",
        (Role::Config, _) => "Settings and data",
        (Role::Generated, _) => "Generated files",
        (Role::Asset, _) => match first.path.extension().unwrap_or_default() {
            "png" | "jpg" | "jpeg" | "gif" | "svg" | "webp" | "avif" | "ico" => "Images",
            "woff" | "woff2" | "ttf" | "otf" => "Fonts",
            _ => "Assets",
        },
        _ if has_components => "Components",
        (_, Some("css" | "scss")) => "Style sheets",
        (_, Some("html" | "template")) => "Pages and templates",
        (_, Some("shell" | "batch" | "powershell")) => "Scripts",
        (_, Some("java" | "kotlin" | "csharp" | "php" | "swift")) => "Types",
        (Role::Test, _) => "Test support",
        _ => "Modules",
    }
}

/// The first few `names`, in alphabetical order.
fn listed(mut names: Vec<String>) -> Option<String> {
    let mut used = 0;
    let fitting = names.iter().take(MAX_LISTED).take_while(|name| {
        used += width(name) + ", ".len();
        used <= MAX_LIST_CHARS
    });
    let kept = fitting.count().max(1);
    let is_cut = names.len() > kept;
    names.truncate(kept);
    names.sort_by_cached_key(|name| name.to_lowercase());
    enumerate(names.into_iter().chain(is_cut.then(|| "more".to_owned())), usize::MAX)
}

/// A directory that only leads to another, as `src/main/java` does, says what is at the end.
fn passed_through(name: &str, summary: &str) -> String {
    let deeper =
        summary.strip_prefix("In `").filter(|rest| rest.contains("/`: ") && !name.contains('`'));
    match deeper {
        Some(rest) => format!("In `{name}/{rest}"),
        None => format!("In {}: {}", code(&format!("{name}/")), words::uncapitalized(summary)),
    }
}

fn first_sentence(text: &str) -> &str {
    words::sentence_ends(text).next().map_or(text, |end| &text[..end])
}
