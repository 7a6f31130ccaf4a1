//! Kotlin.

mod expressions;
mod references;

use std::ops::Range;

use tree_sitter::Node;

use super::builder::{Declaration, bare_type, binding};
use super::java::TEST_ANNOTATIONS;
use super::lexing::{closing_bracket, trailing_indent};
use super::recovery::lines;
use super::strip_bodies::Braces;
use super::walk::{Grammar, Step, Walk, child_of_kind, children_of_kind, named_children};
use super::{Binding, Detail, EntityKind, ImportKind, Outline};
use crate::text::head;

/// How far a class's head or an annotation's arguments are followed.
const MAX_HEAD_BYTES: usize = 1024;

/// One that documents an API may hold whole examples.
const MAX_ANNOTATION_BYTES: usize = 8192;

/// Each is followed to the end of its line, so a long line of them would cost quadratic time.
const MAX_STRINGS_IN_A_LINE: usize = 16;

const DECLARING_KEYWORDS: &[&str] = &[" class ", " object ", " interface ", " fun ", " val "];
const SOFT_MODIFIERS: &[&str] =
    &["actual", "annotation", "const", "data", "enum", "expect", "operator", "value"];

pub(super) const GRAMMAR: Grammar = Grammar {
    language: || tree_sitter_kotlin_ng::LANGUAGE.into(),
    line_comment: "//",
    braces: Some(Braces {
        type_keywords: &["class", "interface", "object"],
        has_directives: false,
        has_nested_comments: true,
    }),
    repair: |text| repaired(text).into(),
    visit,
    record: references::record,
    is_complete: false,
};

pub(super) fn outline(text: &str, detail: Detail) -> Outline {
    GRAMMAR.outline(text, detail)
}

/// Rewrites common constructs that would make the grammar lose a whole class.
fn repaired(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for (at, _) in text.match_indices(" }") {
        // The grammar needs a `;` after the last member when `}` is on the same line.
        if text[..at].ends_with(|c: char| !c.is_whitespace() && !"{;".contains(c)) {
            bytes[at] = b';';
        }
    }
    for (at, _) in text.match_indices(",\n") {
        // It takes no comma after the last type argument.
        if text[at + 2..].trim_start_matches([' ', '\t']).starts_with('>') {
            bytes[at] = b' ';
        }
    }
    for (at, _) in text.match_indices('@') {
        // The grammar mistakes an annotation with arguments for the start of an expression.
        if let Some(arguments) = annotation_arguments(text, at) {
            bytes[arguments].fill(b' ');
        }
    }
    for (at, _) in DECLARING_KEYWORDS.iter().flat_map(|keyword| text.match_indices(keyword)) {
        // It makes the same mistake before a modifier that could also be a name, so that is
        // replaced. The walk still reads the real modifier from the original text.
        if let Some(word) = SOFT_MODIFIERS.iter().find(|word| text[..at].ends_with(*word)) {
            let harmless: &[u8] = if word.len() == 5 { b"final" } else { b"open      " };
            bytes[at - word.len()..at].copy_from_slice(&harmless[..word.len()]);
        }
    }
    for (at, _) in text.match_indices("class ") {
        // A primary constructor must be on the line of its class.
        let rest = bytes[at..].iter().take(MAX_HEAD_BYTES);
        let length = rest.take_while(|byte| !b"({}/".contains(byte)).count();
        let head = &mut bytes[at..at + length];
        if head.trim_ascii_end().ends_with(b"constructor") {
            head.iter_mut().filter(|byte| **byte == b'\n').for_each(|byte| *byte = b' ');
        }
    }
    lines(text).for_each(|(line, range)| {
        newer_syntax(line, &text[range.start..], &mut bytes[range.start..])
    });
    let mut repaired = String::from_utf8(bytes).unwrap_or_else(|_| text.to_owned());
    // The grammar's scanner skips an annotation up to white space, and for ever if there is none.
    if repaired.rsplit('\n').next().is_some_and(|last_line| last_line.contains('@')) {
        repaired.push('\n');
    }
    repaired
}

/// Rewrites what Kotlin 2 added, on one `line`. `rest` and its copy, `bytes`, start where it does.
fn newer_syntax(line: &str, rest: &str, bytes: &mut [u8]) {
    let code = line.trim_start();
    let indent = line.len() - code.len();
    // Context parameters. A call of a function `context` has no declaration after it.
    if let Some(parameters) = rest[indent..].strip_prefix("context")
        && let Some(last) = closing_bracket(head(parameters, MAX_HEAD_BYTES), b'(', b')')
        && parameters[last + 1..].trim_start().starts_with(|c: char| c.is_lowercase() || c == '@')
    {
        let whole = &mut bytes[indent..=indent + "context".len() + last];
        whole.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    // The target `all` of an annotation becomes an older one.
    for (at, _) in line.match_indices("@all:") {
        bytes[at..at + 4].copy_from_slice(b"@get");
    }
    // An explicit backing field becomes the initial value of its property.
    if line.contains("val ") && !line.contains(['=', '{', '(']) {
        let next = &rest[line.len()..];
        let field = next.trim_start_matches([' ', '\t']);
        let value = field.lines().next().and_then(|it| it.find('='));
        if let Some(value) =
            value.filter(|_| field.starts_with("field:") || field.starts_with("field ="))
        {
            let start = rest.len() - field.len();
            bytes[start..start + value].fill(b' ');
        }
    }
    // The guard of a `when` branch becomes one more condition.
    if let Some((condition, _)) = line.split_once(" ->")
        && let Some(at) = condition.find(" if ")
        && !condition[..at].contains(['=', '{', '(', '"'])
        && !matches!(condition[..at].trim(), "" | "else" | "return" | "} else")
    {
        bytes[at..at + 3].copy_from_slice(b",  ");
    }
    for (at, _) in line.match_indices("$$\"").take(MAX_STRINGS_IN_A_LINE) {
        let dollars = line[..at].bytes().rev().take(8).take_while(|byte| *byte == b'$').count();
        if line[..at - dollars].ends_with([' ', '(', '=']) {
            bytes[at - dollars..at + 2].fill(b' ');
            // A single dollar in such a string starts no template.
            let dollars = line[at + 2..].match_indices("${").map(|(offset, _)| at + 2 + offset);
            dollars.filter(|&it| !line[..it].ends_with('$')).for_each(|it| bytes[it] = b' ');
        }
    }
}

/// The parentheses after the `@` at `at`, if it starts a line.
pub(super) fn annotation_arguments(text: &str, at: usize) -> Option<Range<usize>> {
    trailing_indent(&text[..at])?;
    let after_name = text[at + 1..].trim_start_matches(|c: char| c.is_alphanumeric() || c == '.');
    let last = closing_bracket(head(after_name, MAX_ANNOTATION_BYTES), b'(', b')')?;
    let start = text.len() - after_name.len();
    Some(start..start + last + 1)
}

fn visit<'a>(walk: &mut Walk<'a>, node: Node<'_>) -> Step<'a> {
    let path = || walk.child_text(node, &["qualified_identifier"]);
    match node.kind() {
        // A companion's members are called through their class, so they are listed as its own.
        "class_body" | "enum_class_body" | "companion_object" => return Step::Descend,
        "package_header" => walk.builder.namespace(path()),
        "import" => {
            let path = path();
            let last = path.rsplit('.').next().unwrap_or(path);
            let name = if child_of_kind(node, &["*"]).is_some() { Binding::WHOLE } else { last };
            let alias = child_of_kind(node, &["identifier"]).map(|alias| walk.text(alias));
            let name = Some(binding(name, alias));
            walk.builder.import(ImportKind::Module, path, name, node.start_byte());
        }
        "class_declaration" | "object_declaration" => return class(walk, node),
        "function_declaration" => {
            let is_test = walk.has_annotation(node, TEST_ANNOTATIONS);
            walk.leaf(Declaration { is_test, ..member(walk, node, EntityKind::Function) });
        }
        "secondary_constructor" => {
            let constructor = member(walk, node, EntityKind::Function);
            walk.leaf(Declaration { name: "constructor".into(), ..constructor });
        }
        "type_alias" => return walk.leaf(member(walk, node, EntityKind::Type)),
        "property_declaration" => property(walk, node),
        _ => {}
    }
    Step::Skip
}

fn class<'a>(walk: &mut Walk<'a>, node: Node<'_>) -> Step<'a> {
    let keywords = [
        ("interface", EntityKind::Interface),
        ("enum", EntityKind::Enum),
        ("object", EntityKind::Object),
    ];
    let keyword = keywords.into_iter().find(|(keyword, _)| walk.has_modifier(node, &[keyword]));
    let kind = keyword.map_or(EntityKind::Class, |(_, kind)| kind);
    let bases = children_of_kind(node, &["delegation_specifiers"]).flat_map(named_children);
    let bases = bases.map(|base| bare_type(walk.text(base))).filter(|base| !base.is_empty());
    let bases = bases.map(str::to_owned).collect();
    walk.container(Declaration { bases, ..member(walk, node, kind) }, None)
}

/// Adds a constant or a top-level value. Ordinary fields are not entities.
fn property(walk: &mut Walk<'_>, node: Node<'_>) {
    let Some(variable) = child_of_kind(node, &["variable_declaration"]) else { return };
    if walk.has_modifier(node, &[if walk.scope.parent.is_none() { "val" } else { "const" }]) {
        let mut constant = member(walk, node, EntityKind::Constant);
        constant.name = variable.named_child(0).map_or("", |name| walk.text(name)).into();
        constant.span.body = variable.end_byte();
        walk.leaf(constant);
    }
}

fn member<'a>(walk: &Walk<'a>, node: Node<'_>, kind: EntityKind) -> Declaration<'a> {
    let mut member = walk.declaration(node, kind);
    let name = walk.child_text(node, &["identifier"]);
    let body = child_of_kind(node, &["class_body", "enum_class_body", "function_body", "block"]);
    member.name = name.trim_matches('`').into();
    member.span.body = body.map_or(member.span.end, |body| body.start_byte());
    member.is_public = !walk.has_modifier(node, &["private", "protected", "internal"]);
    member
}

#[cfg(test)]
mod tests {
    use insta::assert_snapshot;

    use crate::lang::testing::declarations;

    #[test]
    fn declarations_and_imports() {
        assert_snapshot!(declarations("kotlin", r#"
package com.shop

import com.shop.data.Row as Record
import kotlin.math.*

/** Holds what a visitor picked. */
@Serializable
internal data class Cart<T>(val size: Int) : Record(size), Saver<T> by saver {
    constructor() : this(0)

    companion object {
        const val LIMIT = 10
    }

    @Test
    fun `adds one item`() = check(size < LIMIT)
}

enum class State { OPEN; fun isOpen() = true }
fun interface Saver<T> { fun save() }
object Empty { private fun clear() {} }
typealias Carts = List<Cart<Int>>
fun String.toCart(): Cart<Int> {
    return Cart(length)
}
"#), @"
        namespace com.shop
        3 import com.shop.data.Row (Row as Record)
        4 import kotlin.math (*)
        8-17 prv class Cart : Record, Saver | internal data class Cart<T>(val size: Int) : Record(size), Saver<T> by saver | Holds what a visitor picked.
          9-9 pub method Cart::constructor | constructor() : this(0)
          12-12 pub constant Cart::LIMIT | const val LIMIT
          16-16 pub test method Cart::adds one item | fun `adds one item`()
        19-19 pub enum State | enum class State
          19-19 pub method State::isOpen | fun isOpen()
        20-20 pub interface Saver | fun interface Saver<T>
          20-20 pub method Saver::save | fun save()
        21-21 pub object Empty | object Empty
          21-21 prv method Empty::clear | private fun clear()
        22-22 pub type Carts | typealias Carts = List<Cart<Int>>
        23-25 pub function toCart | fun String.toCart(): Cart<Int>
        ");
    }

    #[test]
    fn what_kotlin_2_added() {
        let outline = declarations(
            "kotlin",
            r#"
class Pay {
    context(log: Logger)
    fun charge() {}
    context(log: Logger) val fee: Int get() = 1
    val items: List<Int>
        field: MutableList<Int> = mutableListOf()
    val cards: List<Int>
        field = mutableListOf()
    val schema = $$"""{"$id": "$$name"}""" + port($$"${server.port:#{null}}")
    fun kind(it: Any) = when (it) {
        is Card if it.isValid -> 1
        else -> 0
    }
    @all:Saved data object Done
    fun refund() = 0..<3
}
"#,
        );
        let names =
            ["1-16 pub class Pay", "charge", "10-13 pub method Pay::kind", "Done", "Pay::refund"];
        assert!(names.iter().all(|name| outline.contains(name)), "{outline}");
    }

    #[test]
    fn what_the_grammar_alone_would_lose() {
        assert_snapshot!(declarations("kotlin", r#"
@Target(CLASS)
annotation class Saved
@Table("states")
enum class State { OPEN }
class Cart
@Inject internal constructor(size: Int) {
    fun add() { while (!final) {} }
}
"#), @"
        2-2 pub class Saved | annotation class Saved
        4-4 pub enum State | enum class State
        5-8 pub class Cart | class Cart @Inject internal constructor(size: Int)
          7-7 pub method Cart::add | fun add()
        ");
    }
}
