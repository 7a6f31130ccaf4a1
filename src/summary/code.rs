//! Source files: their own words, then their main names.

use super::line::{Line, code, counted};
use super::symbols::{self, Symbol};
use super::{known, web, words};
use crate::lang::{EntityKind, ImportKind, Outline};
use crate::path::RepoPath;

pub(super) fn describe(line: &mut Line, path: &RepoPath, outline: &Outline) {
    let symbols = symbols::ranked(path, outline);
    let own_words = words::of_file(path, outline);
    if web::describe(line, path, outline, &symbols, own_words.as_deref()) {
        return;
    }
    if let Some(label) = known::label(path) {
        line.say(&label);
    }
    let has_words = own_words.is_some_and(|text| line.quote("", &text));
    let is_facade = !has_public(&symbols) && symbols::topic(path) != path.stem();
    if is_facade && reexports(line, path, outline) {
        return;
    }
    let has_names = match symbols::main(&symbols) {
        Some(main) => describe_main(line, main, &symbols[1..], has_words),
        None => describe_several(line, &symbols, has_words),
    };
    if !reexports(line, path, outline) && !submodules(line, outline) && !has_names && !has_words {
        imports(line, outline);
    }
}

/// The public ones, if there are any.
pub(super) fn notable<'a>(symbols: &[Symbol<'a>]) -> Vec<&'a str> {
    let shows_all = !has_public(symbols);
    symbols
        .iter()
        .filter(|symbol| shows_all || symbol.is_public())
        .map(|symbol| symbol.name)
        .collect()
}

fn has_public(symbols: &[Symbol<'_>]) -> bool {
    symbols.first().is_some_and(Symbol::is_public)
}

fn describe_main(
    line: &mut Line,
    main: &Symbol<'_>,
    others: &[Symbol<'_>],
    has_words: bool,
) -> bool {
    let members = main.member_names();
    let others = notable(others);
    // Beside several other names, members would crowd them out.
    let shows_members = others.len() < 3 || members.len() > others.len() * 2;
    let members = if shows_members { members } else { Vec::new() };
    if !has_words && explain(line, main) {
        line.names("Has ", &members);
    } else if main.entity.is_none() {
        line.names(&format!("Methods of {}: ", code(main.name)), main.member_names());
    } else if !line.names(&format!("{}, with ", introduction(main)), &members) {
        if !others.is_empty() || !line.is_empty() {
            return line.names("Defines ", [main.name].into_iter().chain(others));
        }
        line.say(&signature(main).unwrap_or_else(|| introduction(main)));
    }
    line.names("Also ", others);
    true
}

fn describe_several(line: &mut Line, symbols: &[Symbol<'_>], has_words: bool) -> bool {
    let has_names = line.names("Defines ", notable(symbols));
    if let Some(first) = symbols.first().filter(|_| has_names && !has_words) {
        let _ = explain(line, first)
            || line.names(&format!("{} has ", code(first.name)), first.member_names());
    }
    has_names
}

/// Adds a symbol's name and its documentation.
fn explain(line: &mut Line, symbol: &Symbol<'_>) -> bool {
    let Some(doc) = symbol.doc().filter(|doc| !words::is_same_name(doc, symbol.name)) else {
        return false;
    };
    let name = code(symbol.name);
    // Go's comments start with the name, and many others do.
    let after_name = doc.strip_prefix(&name).or_else(|| doc.strip_prefix(symbol.name));
    let is_verb = |rest: &&str| rest.split(' ').next().is_some_and(|word| word.ends_with('s'));
    match after_name.and_then(|rest| rest.strip_prefix(' ')).filter(is_verb) {
        Some(rest) => line.quote(&format!("{name} "), rest),
        None => {
            line.quote(&format!("{name}: "), &words::uncapitalized(words::without_preamble(doc)))
        }
    }
}

/// "Class `Job` (a `Task`)".
fn introduction(symbol: &Symbol<'_>) -> String {
    let name = code(symbol.name);
    let Some(entity) = symbol.entity else { return name };
    let kind = words::capitalized(&entity.kind.to_string());
    match entity.bases.first().filter(|base| base.len() < 40 && *base != "object") {
        Some(base) => format!("{kind} {name} based on {}", code(base)),
        None => format!("{kind} {name}"),
    }
}

/// For a lone function, whose name may be no more than the file's.
fn signature(symbol: &Symbol<'_>) -> Option<String> {
    let entity = symbol.entity.filter(|entity| entity.kind == EntityKind::Function)?;
    let call = &entity.signature[entity.signature.find(symbol.name)?..];
    // A default value could be anything.
    let is_plain = call.len() <= 72 && call.contains('(') && !call.contains(['"', '\'', '`', '=']);
    is_plain.then(|| format!("Function {}", code(call.trim_end_matches([':', '{', ' ']))))
}

fn reexports(line: &mut Line, path: &RepoPath, outline: &Outline) -> bool {
    let is_package = path.stem() == "__init__" && outline.exports.is_empty();
    let imports = outline.imports.iter().filter(|import| match import.kind {
        ImportKind::Reexport => true,
        ImportKind::Module => is_package && import.specifier.starts_with('.'),
        _ => false,
    });
    let is_whole = |name: &&str| matches!(*name, "*" | "default");
    let named =
        imports.clone().flat_map(|import| &import.names).map(|binding| binding.bound_name());
    let declared: rustc_hash::FxHashSet<_> =
        outline.entities.iter().map(|entity| entity.name.as_str()).collect();
    let listed = outline.exports.iter().filter(|export| !declared.contains(export.name.as_str()));
    let names =
        named.chain(listed.map(|export| export.bound_name())).filter(|name| !is_whole(name));
    let modules =
        imports.filter(|import| import.names.iter().all(|name| is_whole(&name.bound_name())));
    line.names("Re-exports ", names.chain(modules.map(|import| import.specifier.as_str())))
}

fn submodules(line: &mut Line, outline: &Outline) -> bool {
    let modules = outline
        .entities
        .iter()
        .filter(|e| e.kind == EntityKind::Module && e.start == e.end && !e.is_test);
    let names: Vec<_> = modules.map(|module| &module.name).collect();
    line.names(&format!("Declares {} ", counted("module", names.len())), names)
}

/// What a script works with is the only hint to what it does.
fn imports(line: &mut Line, outline: &Outline) {
    let imports = outline.imports.iter().filter(|import| import.kind != ImportKind::Dynamic);
    let prefix = if line.is_empty() { "Top-level code that uses " } else { "Uses " };
    line.names(prefix, imports.map(|import| &import.specifier));
}
