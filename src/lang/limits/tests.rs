//! Every language on text that is built to overflow a stack or to take for ever.

use proptest::prelude::*;

use crate::lang::{Detail, Language, Outline, ParseProblem, STACK_BYTES};

/// `(before, opener, middle, closer)`: the opener and the closer are repeated.
type Shape = (&'static str, &'static str, &'static str, &'static str);

const COMMON: &[Shape] = &[
    ("x = ", "(", "a", ")"),
    ("x = ", "[", "a", "]"),
    ("x = ", "f(", "a", ")"),
    ("x = ", "{a:", "a", "}"),
    ("x = ", "-", "a", ""),
    ("x = ", "a+", "a", ""),
    ("x = ", "a**", "a", ""),
    ("x = a", ".b", "", ""),
    ("x = a", "()", "", ""),
    ("x = a", ".b[0]", "", ""),
    ("x = ", "(')',", "a", ")"),
    ("x = ", "await ", "a", ""),
];

const SCRIPT: &[Shape] = &[
    ("", "{", "", "}"),
    ("", "!", "a", ""),
    ("", "a=", "a", ""),
    ("", "a||\n", "a", ""),
    ("", "x=>", "a", ""),
    ("", "async x=>\n", "a", ""),
    ("", "a?b:", "a", ""),
    ("", "new ", "a", ""),
    ("", "a:", "a", ""),
    ("", "if(a)\n", "a", ""),
    ("", "if(a)b,c;\nelse ", "a", ""),
    ("", "if(a){}else ", "{}", ""),
    ("", "do ", "a;", "while(a);"),
    ("", "function f(){", "", "}"),
    ("", "class A{m(){", "", "}}"),
    ("x=", "class extends ", "A", "{}"),
    ("", "`${", "a", "}`"),
    ("a", "``", "", ""),
    ("", "(a=", "a", ")"),
    ("", "{if(a)/}/;", "", "}"),
    ("", "(/*)*/", "a", ")"),
];

const JSX: &[Shape] = &[
    ("x=", "<a>", "", "</a>"),
    ("x=", "<a>b, c; d\n", "", "</a>"),
    ("x=", "<a b={", "c", "}/>"),
    ("x=<a>it's {", "!", "a}'</a>", ""),
];

const TYPESCRIPT: &[Shape] = &[
    ("type T=", "A<B,", "C", ">"),
    ("type T=", "keyof ", "A", ""),
    ("type T=", "()=>", "A", ""),
    ("type T=A", "[]", "", ""),
    ("type T=", "A extends B?C:", "D", ""),
    ("a", " as B", "", ""),
    ("a", "!", "", ""),
    ("", "a<", "a", ""),
    ("x=", "<T>", "a", ""),
    ("", "f<(a=", "b", ")>"),
    ("", "f<{[", "b", "]:c}"),
    ("namespace a", ".b", "{}", ""),
];

const PYTHON: &[Shape] = &[
    ("", "not ", "a", ""),
    ("", "lambda a,b:", "a", ""),
    ("", "a if b else ", "a", ""),
    ("(", "a if b\nelse ", "a)", ""),
    ("", "a+\\\n", "a", ""),
    ("", "f'{", "a", "}'"),
    ("x = ", "(#)\n", "a", ")"),
];

/// Pieces of every language, for the parsers that bound themselves.
const PIECES: &[&str] = &[
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "<",
    ">",
    "\"",
    "'",
    "`",
    "/*",
    "*/",
    "//",
    "#",
    "\\",
    "\n",
    " ",
    ";",
    ",",
    "::",
    "=",
    "a",
    "é",
    "\0",
    "*",
    "a(",
    "class A {",
    "struct ",
    "typedef ",
    "def a\n",
    "fun ",
    "func ",
    "fn ",
    "mod a {",
    "namespace a {",
    "template<",
    "operator",
    "#if 0\n",
    "#else\n",
    "#define ",
    "#include ",
    "<<A\n",
    "\"${",
    "\"#{",
    "$(",
    "R\"(",
    "<?php ",
    "<script>",
    "<a ",
    "{{",
    "@media{",
    "import ",
    "<<<<<<< a\n",
    "=======\n",
    ">>>>>>> b\n",
];

fn text((before, opener, middle, closer): Shape, repeats: usize) -> String {
    [before, &opener.repeat(repeats), middle, &closer.repeat(repeats)].concat()
}

fn language(name: &str) -> Language {
    Language::named(name)
}

fn languages() -> impl Iterator<Item = Language> {
    let names = "rust python javascript typescript tsx vue svelte astro php shell go java c c-header cpp csharp ruby kotlin swift css scss html objc dart elixir lua scala sql protobuf graphql terraform blade erb haml razor template mdx";
    names.split(' ').map(language)
}

/// Goes past the check for minified text, which would spare the parsers most of these.
fn outline(text: &str, language: Language) -> Outline {
    let outline = || match exceeded(text, language) {
        Some(problem) => Outline { problem: Some(problem), ..Outline::default() },
        None => (language.row().outline)(text, Detail::References),
    };
    // Half the real stack, which leaves room for other compilers and platforms.
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES / 2);
    std::thread::scope(|scope| thread.spawn_scoped(scope, outline).unwrap().join().unwrap())
}

/// Each shape is refused at some size, and its parser takes it at nearly that size.
fn assert_bounded(name: &str, shapes: &[&[Shape]]) {
    for &shape in shapes.iter().copied().flatten() {
        let is_refused = |repeats| exceeded(&text(shape, repeats), language(name)).is_some();
        let sizes = [10, 100, 300, 900, 4_000, 8_000, 12_000, 24_000, 49_000, 99_000, 200_000];
        let largest = sizes.into_iter().take_while(|&size| !is_refused(size)).last().unwrap();
        assert!(largest < 200_000, "{name} takes any number of {shape:?}");
        outline(&text(shape, largest), language(name));
    }
}

/// Every limit that stands before the parser of `language`.
fn exceeded(text: &str, language: Language) -> Option<ParseProblem> {
    let of_python = || (language == Language::Python).then(|| super::python_exceeded(text))?;
    (language.row().limit)(text).or_else(of_python)
}

#[test]
fn javascript_stays_within_the_stack() {
    assert_bounded("javascript", &[COMMON, SCRIPT, JSX]);
}

#[test]
fn typescript_stays_within_the_stack() {
    assert_bounded("typescript", &[TYPESCRIPT]);
}

#[test]
fn python_stays_within_the_stack() {
    assert_bounded("python", &[COMMON, PYTHON]);
}

#[test]
fn scripts_in_markup_are_measured() {
    let deep = text(("", "(", "a", ")"), 2_000);
    let script = format!("<p>It's here.</p><script>{deep}</script>");
    for name in ["vue", "svelte", "astro", "html"] {
        assert_eq!(exceeded(&script, language(name)), Some(ParseProblem::TooDeep), "{name}");
    }
    assert_eq!(
        exceeded(&format!("---\n{deep}\n---"), language("astro")),
        Some(ParseProblem::TooDeep)
    );
    assert_eq!(exceeded(&"<p>1) a (b<br>".repeat(20_000), language("html")), None);
    assert_bounded("vue", &[&[("<template>{{", "!", "a}}</template>", "")]]);
}

#[test]
fn long_flat_code_is_not_refused() {
    let flat: &[(&str, Shape)] = &[
        ("javascript", ("", "a.b(c)\n", "", "")),
        ("javascript", ("", "if (a < b) { c() }\n", "", "")),
        ("javascript", ("", "function f() {}\n", "", "")),
        ("javascript", ("x = [a < b, ", "-1, ", "]", "")),
        ("javascript", ("x = {", "a: 1 << 2, ", "}", "")),
        ("javascript", ("switch (a) {", "case 1:\n", "}", "")),
        ("javascript", ("x = [", "'\\x1b[0m', ", "]", "")),
        ("javascript", ("x = '", "ab+c/", "'", "")),
        ("tsx", ("x = <svg>", "<path d=\"M\" />\n", "</svg>", "")),
        ("tsx", ("x = <div>", "{a && <p>don't</p>}\n", "</div>", "")),
        ("typescript", ("type Icon =", "\n | 'a'", "", "")),
        ("python", ("x = {", "'a': lambda b, c: -1,\n", "}", "")),
        ("python", ("x = (", "'a(' # (\n", ")", "")),
    ];
    let is_refused =
        |(name, shape): &&(&str, Shape)| exceeded(&text(*shape, 20_000), language(name)).is_some();
    let refused: Vec<_> = flat.iter().filter(is_refused).collect();
    assert!(refused.is_empty(), "{refused:?}");
}

#[test]
fn lines_that_mislead_the_bare_reading_may_be_thousands() {
    for (name, shape) in [
        ("javascript", ("", "a = /[(]/ // {\n", "", "")),
        ("typescript", ("interface A {", "'a': B<C, D>\n", "}", "")),
        ("typescript", ("interface A {", "a(): B<C>\n", "}", "")),
        ("python", ("", "if a: b = f'{c:#x} {{('\n", "", "")),
    ] {
        assert_eq!(exceeded(&text(shape, 4_000), language(name)), None, "{name} {shape:?}");
    }
}

#[test]
fn deeply_nested_types_are_not_refused() {
    let query = text(("type Query = ", "Array<{ id: string, items: ", "null", "}>"), 40);
    assert_eq!(exceeded(&query, language("typescript")), None);
}

#[test]
fn size_is_limited_but_for_c() {
    let large = " ".repeat((4 << 20) + 1);
    let problems = ["go", "c-header"].map(|name| exceeded(&large, language(name)));
    assert_eq!(problems, [Some(ParseProblem::TooLarge), None]);
}

#[test]
fn deep_trees_are_reported() {
    for (name, shape) in [
        ("go", ("package a\nvar x = ", "(", "a", ")")),
        ("java", ("", "class A {", "", "}")),
        ("cpp", ("", "namespace a {", "", "}")),
    ] {
        let problem = outline(&text(shape, 25_000), language(name)).problem;
        assert_eq!(problem, Some(ParseProblem::TooDeep), "{name}");
    }
}

#[test]
fn kotlin_may_end_in_the_middle_of_an_annotation() {
    for text in ["class A\n@B", "val a = 1\n@B", "val a = 1\n@B(c d", "class A\n@B class C"] {
        let outline = crate::lang::outline(text, Some(language("kotlin")), Detail::References);
        assert!(!outline.entities.is_empty(), "{text}");
        assert_lines_exist(&outline, text);
    }
}

#[test]
#[ignore = "takes minutes; run it after changing a parser or a grammar"]
fn every_language_takes_every_piece_repeated() {
    for language in languages() {
        let before = match language.name() {
            "php" => "<?php ",
            "vue" | "svelte" | "astro" | "html" => "<script>",
            _ => "",
        };
        for piece in PIECES {
            let text = [before, &piece.repeat(40_000 / piece.len())].concat();
            assert_lines_exist(&outline(&text, language), &text);
        }
    }
}

fn assert_lines_exist(outline: &Outline, text: &str) {
    let lines = text.lines().count() as u32;
    for (position, entity) in outline.entities.iter().enumerate() {
        assert!(
            1 <= entity.start && entity.start <= entity.end && entity.end <= lines,
            "{entity:?}"
        );
        assert!(entity.parent.is_none_or(|parent| (parent as usize) < position), "{entity:?}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn garbage_gives_a_sound_outline(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..40)) {
        let text = pieces.concat();
        for language in languages() {
            assert_lines_exist(&crate::lang::outline(&text, Some(language), Detail::References), &text);
        }
        // Short Python is not measured at all.
        prop_assert_eq!(exceeded(&(" ".repeat(1001) + &text), language("python")), None);
    }
}
