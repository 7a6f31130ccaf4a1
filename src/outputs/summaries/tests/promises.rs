//! What holds for every description.

use proptest::prelude::*;
use proptest::sample::select;

use super::*;

#[test]
fn editing_a_body_changes_nothing() {
    let cases = [
        (
            "a.py",
            "def a():\n    BODY\ndef b(): ...\n",
            "pass",
            "import os\n    def inner(): ...\n    class C: ...\n    x = 1",
        ),
        (
            "a.ts",
            "export function a() { BODY }",
            "",
            "function inner() {} fetch('/x'); return { handler() {} }",
        ),
        (
            "A.tsx",
            "export function A() { BODY; return <p /> }",
            "",
            "const onClick = () => <Other />",
        ),
        ("a.rs", "pub fn a() { BODY }", "", "use std::fmt; pub struct Inner; fn inner() {}"),
        ("a_test.go", "package a\nfunc TestA(t *testing.T) { BODY }", "", "type b struct{}\n f()"),
    ];
    for (path, text, before, after) in cases {
        let describe = |body| file(path, &text.replace("BODY", body)).description;
        assert_eq!(describe(before), describe(after));
    }
}

#[test]
fn rearranging_keys_or_imports_changes_nothing() {
    let cases = [
        ("a.yml", ["port: 1\n", "host: a\n", "debug: true\n"], ""),
        ("a.toml", ["[web]\n", "[db]\n", "[cache]\n"], ""),
        ("Gemfile", ["gem 'rake'\n", "gem 'puma'\n", "gem 'rack'\n"], ""),
        ("a.js", ["import b from 'b';", "import c from './c';", "import d from 'd';"], "b(c, d);"),
    ];
    for (path, [first, second, third], rest) in cases {
        let describe = |lines: [&str; 3]| file(path, &(lines.concat() + rest)).description;
        assert_eq!(describe([first, second, third]), describe([third, first, second]));
    }
}

#[test]
fn a_full_list_keeps_its_words_when_a_variant_or_a_documented_helper_is_added() {
    let functions = |prefix: &str| -> String {
        ('a'..='z').map(|letter| format!("def {prefix}_{letter}{letter}_works(): ...\n")).collect()
    };
    let (tests, second) = (functions("test"), "def test_bb");
    let with_variant = tests.replace(second, &format!("def test_aa_works_twice(): ...\n{second}"));
    assert_eq!(file("test_a.py", &tests).description, file("test_a.py", &with_variant).description);

    let source = format!("def run():\n    \"Starts it.\"\n{}", functions("step"));
    let with_helper = format!("{source}def helper():\n    \"Helps.\"\n");
    assert_eq!(file("x.py", &source).description, file("x.py", &with_helper).description);
}

#[test]
fn no_secret_is_quoted() {
    let token = ["ghp", "_", "k3Jd9sLq0PzX7vB2nM4cR8tY1wE5uI6oAbCd"].concat();
    let cases = [
        (".env", "# was hunter2\nPASSWORD=hunter2\nKEY=\"a\nhunter2=\n\"\n"),
        ("a.json", r#"{"password": "hunter2", "TOKEN": 1}"#),
        ("a.yml", "# Log in with password: hunter2\nuser: hunter2\n"),
        ("a.ini", "[db]\npassword = hunter2\n"),
        ("a.xml", "<login user=\"hunter2\"><password>hunter2</password></login>"),
        ("a.sql", "INSERT INTO users VALUES ('from hunter2');"),
        (
            "a.py",
            "\"\"\"Connects to postgres://me:hunter2@db/main.\"\"\"\ndef a(key='hunter2'): ...",
        ),
        ("b.py", "# Signs in with TOKEN every day.\nx = 1"),
        ("a.md", "# Setup\n\nUse the key TOKEN to sign in.\n\n## TOKEN\n"),
        ("a.test.js", "it('accepts TOKEN', () => {})"),
        ("a.sh", "cat <<END\nhunter2\nEND\n"),
        ("password.txt", "Mine is hunter2 for now."),
        ("notes.txt", "hunter2\n"),
    ];
    for (path, text) in cases {
        let file = file(path, &text.replace("TOKEN", &token));
        let root = RepoPath::root();
        let files = std::slice::from_ref(&file);
        let summary = summarize_directory(&Directory { path: &root, files, subdirectories: &[] });
        for said in [&file.description, &summary] {
            assert!(!said.contains("hunter2") && !said.contains(&token[4..20]), "{path}: {said}");
        }
    }
}

#[rustfmt::skip]
const PATHS: &[&str] = &[
    "README.md", "a.rst", "a.txt", "a.json", "package.json", "a.ipynb", "a.yml", "a.toml", "Cargo.toml", ".env",
    "a.xml", "pom.xml", "a.svg", "a.html", "a.j2", "a.csv", "a.po", "a.sql", "a.lua", "a.tf", "a.gemspec",
    "Makefile", "Dockerfile", "go.mod", "LICENSE", "a.py", "a.test.js", "a.sh", "a.css", "unknown",
];

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n\n", " ", "  ", "\t", "é", "語。", "A word ", "longer_name", ". ", ": ", ":", "=", "===", "---", "- ",
    "# ", "// ", "/*", "*/", "`", "```", "\"", "'", "\\", "{", "}", "[", "]", "(", ")", "<", ">", "</", "<!--", ",",
    "{% block ", "{{ ", "name", "\"name\"", "description", "def a():", "FROM ", "table ", "\r", "<h1>",
];

proptest! {
    #![proptest_config(crate::testing::seeded(1500))]

    #[test]
    fn any_text_gets_one_short_line(path in select(PATHS), pieces in prop::collection::vec(select(PIECES), 0..120)) {
        let description = file(path, &pieces.concat()).description;
        prop_assert!(!description.is_empty() && !description.contains(char::is_control), "{description:?}");
        prop_assert!(description.chars().count() <= 200, "{description}");
    }
}

#[test]
fn private_helpers_leave_the_topics_of_a_file_with_many_public_names_alone() {
    let topics = "cookie proxy redirect header socket timeout stream retry".split(' ');
    let functions = topics.map(|topic| {
        ["read", "write", "check"].map(|verb| format!("def {verb}_{topic}(): ...\n")).concat()
    });
    let functions: String = functions.collect();
    let before = file("client.py", &functions).description;
    let helpers = ["a", "b", "c"].map(|it| format!("def _{it}_buffer(): ...\n")).concat();
    assert!(before.contains("Topics: "), "{before}");
    assert_eq!(file("client.py", &(functions + &helpers)).description, before);
}
