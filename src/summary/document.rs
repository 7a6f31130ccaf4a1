//! Prose, manifests, settings and data: what each is, its own words, then its names.

use super::line::{Line, code, counted, width};
use super::{known, web, words};
use crate::lang::Outline;
use crate::lang::document::{Document, HEADING, List};
use crate::path::RepoPath;

const MAX_TITLE_CHARS: usize = 90;

pub(super) fn describe(line: &mut Line, path: &RepoPath, outline: &Outline) {
    let nothing = Document::default();
    let document = outline.document.as_deref().unwrap_or(&nothing);
    let lead = words::of_file(path, outline);
    let mut subject = subject(path, document, lead.as_deref());
    if let Some(lead) = &lead {
        let is_titled = document.kind.is_none() && document.title.is_some();
        let (prefix, lead) = match &subject {
            Some(subject) if is_titled && words::is_closed(subject) => {
                (format!("{subject} "), lead.clone())
            }
            Some(subject) if is_titled => (format!("{subject}. "), lead.clone()),
            Some(subject) => (format!("{subject}: "), words::uncapitalized(lead)),
            None => (String::new(), lead.clone()),
        };
        if line.quote(&prefix, &lead) {
            subject = None;
        }
    }
    if let Some(web) = &outline.web {
        web::describe_markup(line, web);
    }
    for list in &document.lists {
        if !add_list(line, subject.as_deref(), list) {
            break;
        }
        subject = None;
    }
    if let Some(subject) = subject {
        line.say(&subject);
    }
    if line.is_empty() {
        line.names("Loads ", outline.imports.iter().map(|import| &import.specifier));
    }
}

/// "npm package `left-pad`", "GitHub workflow "CI"", or a title.
fn subject(path: &RepoPath, document: &Document, lead: Option<&str>) -> Option<String> {
    let title = document.title.as_deref().and_then(|title| words::fit(title, MAX_TITLE_CHARS));
    let package = document.package.as_deref().filter(|name| !words::holds_secret(name));
    let kind = document.kind.clone().filter(|kind| !words::holds_secret(kind));
    match (kind.or_else(|| known::label(path).filter(|_| title.is_none())), package, title) {
        (Some(kind), Some(package), _) => Some(format!("{kind} {}", code(package))),
        (Some(kind), None, Some(title)) => Some(format!("{kind} \"{title}\"")),
        (Some(kind), None, None) => Some(kind),
        // The file's name or the lead may have said it already.
        (None, _, title) => title.filter(|title| {
            lead.is_none_or(|lead| {
                !words::is_same_name(title, path.stem()) && !opens_with(lead, title)
            })
        }),
    }
}

fn opens_with(lead: &str, title: &str) -> bool {
    lead.trim_start_matches('`').starts_with(title.trim_matches('`'))
}

fn add_list(line: &mut Line, subject: Option<&str>, list: &List) -> bool {
    // A lone name at the end of a full line is noise.
    if !line.is_empty() && line.room() < 32 + subject.map_or(0, width) {
        return false;
    }
    if list.noun == HEADING {
        let prefix = match subject {
            Some(subject) if words::is_closed(subject) => format!("{subject} Covers "),
            Some(subject) => format!("{subject}. Covers "),
            None => "Covers ".to_owned(),
        };
        return line.list(&prefix, list.names.iter().map(|name| format!("\"{name}\"")));
    }
    let noun = counted(&list.noun, list.names.len());
    let prefix = match subject {
        Some(subject) => format!("{subject}: {noun} "),
        None if list.noun == "definition" => "Defines ".to_owned(),
        None => format!("{} ", words::capitalized(&noun)),
    };
    line.names(&prefix, &list.names)
}
