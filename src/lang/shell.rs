//! Shell scripts, read as Bash.

use rustc_hash::FxHashSet;
use tree_sitter::Node;

use super::builder::binding;
use super::walk::{Callee, Grammar, Step, Walk, children_of_kind, named_children};
use super::{Detail, EntityKind, ImportKind, Outline};

const GRAMMAR: Grammar = Grammar {
    language: || tree_sitter_bash::LANGUAGE.into(),
    line_comment: "#",
    braces: None,
    mend: |text| text.into(),
    visit,
    callee,
    // It stumbles on much of zsh, and on some of Bash.
    is_complete: false,
};

pub(super) fn outline(text: &str, detail: Detail) -> Outline {
    let mut outline = GRAMMAR.outline(text, detail);
    let exported: FxHashSet<_> = outline.exports.iter().map(|export| &export.name).collect();
    for entity in &mut outline.entities {
        entity.is_public = exported.contains(&entity.name);
    }
    outline
}

fn visit<'a>(walk: &mut Walk<'a>, node: Node<'_>) -> Step<'a> {
    match node.kind() {
        // A function that another defines is global all the same, so bodies are no scopes.
        "function_definition" => {
            walk.leaf(walk.declaration(node, EntityKind::Function));
        }
        "declaration_command" => declaration(walk, node),
        "command" => {
            if matches!(walk.field(node, "name"), "source" | "." | "\\.") {
                let path = walk.field(node, "argument").replace(['"', '\''], "");
                walk.builder.import(ImportKind::File, &path, None, node.start_byte());
            }
            return Step::Skip;
        }
        _ => {}
    }
    Step::Descend
}

/// `export -f NAME` and `readonly NAME=…`.
fn declaration(walk: &mut Walk<'_>, node: Node<'_>) {
    let keyword = node.child(0).map_or("", |keyword| keyword.kind());
    let words = || named_children(node).map(|word| walk.text(word));
    let has_flag = |flag| words().any(|word| word.starts_with('-') && word.contains(flag));
    if has_flag('f') && (keyword == "export" && !has_flag('n') || has_flag('x')) {
        let names: Vec<_> = words().filter(|word| !word.starts_with('-')).collect();
        walk.builder.outline.exports.extend(names.into_iter().map(|name| binding(name, None)));
    } else if node.start_position().column == 0 && (keyword == "readonly" || has_flag('r')) {
        for assignment in children_of_kind(node, &["variable_assignment"]) {
            let mut constant = walk.declaration(assignment, EntityKind::Constant);
            constant.span.body = constant.span.start + constant.name.len();
            walk.leaf(constant);
        }
    }
}

fn callee(node: Node<'_>) -> Option<Callee<'_>> {
    let name = (node.kind() == "command_name").then(|| node.named_child(0))??;
    (name.kind() == "word").then(|| Callee::plain(name))?
}

#[cfg(test)]
mod tests {
    use insta::assert_snapshot;

    use crate::lang::testing::{calls, declarations};

    #[test]
    fn functions_and_sourced_files() {
        assert_snapshot!(declarations("shell", r#"
#!/bin/bash
source "$(dirname "$0")/lib.sh"
readonly LIMIT=10

# Uploads the build to the server.
deploy() {
  . ./secrets.sh
  cat <<END
phantom() { :; }
END
}

if true; then
  function clean-up { rm -r build; }
fi
export -f deploy
"#), @"
        2 import file $(dirname $0)/lib.sh
        7 import file ./secrets.sh
        exports deploy
        3-3 prv constant LIMIT | LIMIT
        6-11 pub function deploy | deploy() | Uploads the build to the server.
        14-14 prv function clean-up | function clean-up
        ");
    }

    #[test]
    fn commands_are_calls() {
        assert_snapshot!(calls("shell", "f() {\n  build \"$(version)\" | $PAGER\n}\n"), @"2:build 2:version");
    }
}
