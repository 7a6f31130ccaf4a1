//! The strings that name a module, or something in one, for a framework to load.
//!
//! A dotted string may as well be a file, a host or a logger, so it counts only in a setting, or as
//! the first argument of a function that is known to load it.

use super::scan::Scan;
use crate::lang::lexing::{is_name_character, split_trailing};
use crate::lang::{Import, ImportKind, Lines};

/// Functions whose first argument is a module.
const MODULE_LOADERS: &[&str] = &["__import__", "import_module", "include"];

/// Functions whose first argument is something in a module, or the label of a Django model.
const LOADERS: &[&str] = &[
    "ForeignKey",
    "ManyToManyField",
    "OneToOneField",
    "config_from_object",
    "from_object",
    "get_model",
    "import_string",
    "monkeypatch.delattr",
    "monkeypatch.setattr",
    "patch",
    "patch.dict",
    "patch.multiple",
    "resolve_name",
    "uvicorn.run",
];

/// Settings that hold modules, whose names need no dot.
const MODULE_SETTINGS: &[&str] = &["INSTALLED_APPS", "ROOT_URLCONF", "pytest_plugins"];

/// How the names of settings end, other than those in capitals, and the calls that change some.
const SETTING_ENDINGS: &[&str] = &[
    "_class",
    "_classes",
    "default_app_config",
    "default_auto_field",
    "environ.setdefault",
    "handler400",
    "handler403",
    "handler404",
    "handler500",
    "modify_settings",
    "override_settings",
    "self.settings",
];

/// A string that ends in one of these is a file or a host.
const NOT_NAMES: &[&str] = &[
    "cfg", "com", "conf", "css", "csv", "db", "html", "ini", "io", "js", "json", "log", "md",
    "net", "org", "png", "py", "sqlite3", "toml", "txt", "xml", "yaml", "yml",
];

pub(super) fn imports(scan: &Scan<'_>, text: &str) -> Vec<Import> {
    let lines = std::cell::LazyCell::new(|| Lines::new(text));
    let loaded = scan.names_in_strings().filter(|(statement, string)| {
        let (before, after) = (&text[*statement..string.start - 1], &text[string.end + 1..]);
        is_loaded(before, &text[string.clone()], after)
    });
    let import = |(_, string): (_, std::ops::Range<usize>)| {
        Import::new(ImportKind::Named, &text[string.clone()], lines.line_at(string.start))
    };
    loaded.map(import).collect()
}

/// `before` is the start of the string's statement, and `after` the rest of the text.
fn is_loaded(before: &str, path: &str, after: &str) -> bool {
    let is_dotted = |character| is_name_character(character) || character == '.';
    let callee = before.trim_end().strip_suffix('(').map(|it| {
        // Django also takes the module with the name of its app: `include(("shop.urls", "shop"))`.
        let outer = it.trim_end().strip_suffix('(').filter(|it| it.ends_with("include"));
        split_trailing(outer.unwrap_or(it), is_dotted).1
    });
    let calls = |names: &[&str]| {
        let qualifiers = names.iter().filter_map(|name| callee?.strip_suffix(name));
        qualifiers.into_iter().any(|it| it.is_empty() || it.ends_with('.'))
    };
    let head = before.trim_start_matches('@').trim_start_matches("with ");
    let head = head.split(|character| !is_dotted(character)).next().unwrap_or_default();
    let is_part = || after.trim_start().starts_with(['%', '+', '.']);
    if calls(MODULE_LOADERS) || MODULE_SETTINGS.contains(&head) {
        return !is_part();
    }
    let Some((_, last)) = path.rsplit_once(['.', ':']) else { return false };
    let variable = head.rsplit('.').next().unwrap_or(head);
    let is_setting = variable.contains(char::is_uppercase)
        && !variable.contains(char::is_lowercase)
        || SETTING_ENDINGS.iter().any(|ending| head.ends_with(ending));
    // A key in a setting is mostly the name of a logger, unless it is that of a class.
    let is_logger = callee.is_some_and(|it| it.ends_with("ogger"))
        || after.starts_with(':') && !last.starts_with(char::is_uppercase);
    (calls(LOADERS) || is_setting && !is_logger && !NOT_NAMES.contains(&last)) && !is_part()
}
