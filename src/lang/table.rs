//! The one table of languages.

use super::{
    Detail, Outline, c, csharp, css, go, java, javascript, kotlin, markup, php, python, ruby, rust,
    shell, swift,
};
use crate::path::RepoPath;

pub(crate) struct Language {
    /// Unique, because facts are stored by it.
    pub name: &'static str,
    /// The tag around its files in a sandwich.
    pub tag: &'static str,
    /// Whether it is a programming language whose entities lexi outlines.
    pub is_code: bool,
    extensions: &'static [&'static str],
    interpreters: &'static [&'static str],
    pub(super) outline: fn(&str, Detail) -> Outline,
}

static LANGUAGES: &[Language] = &[
    code("rust", "rustc", &["rs"], rust::outline),
    code("python", "python", &["py", "pyi", "pyw"], python::outline).run_by(&["python"]),
    code("javascript", "jss", &["js", "jsx", "mjs", "cjs"], javascript::outline).run_by(&["node"]),
    code("typescript", "tss", &["ts", "mts", "cts"], javascript::outline_typescript)
        .run_by(&["deno", "bun", "tsx", "ts-node"]),
    code("tsx", "tss", &["tsx"], javascript::outline_tsx),
    code("vue", "vue", &["vue"], markup::outline_vue),
    code("svelte", "svelte", &["svelte"], markup::outline_svelte),
    code("astro", "astro", &["astro"], markup::outline_astro),
    code("php", "php", &["php"], php::outline).run_by(&["php"]),
    code("shell", "shell", &["sh", "bash", "zsh", "ksh"], shell::outline)
        .run_by(&["sh", "bash", "dash", "zsh", "ksh"]),
    code("go", "go", &["go"], go::outline),
    code("java", "java", &["java"], java::outline),
    code("c", "c", &["c"], c::outline),
    code("c-header", "c", &["h"], c::outline_header),
    code("cpp", "cpp", &["cc", "cpp", "cxx", "hh", "hpp", "hxx"], c::outline_cpp),
    code("csharp", "csharp", &["cs"], csharp::outline),
    code("ruby", "ruby", &["rb", "rake"], ruby::outline).run_by(&["ruby"]),
    code("kotlin", "kotlin", &["kt", "kts"], kotlin::outline),
    code("swift", "swift", &["swift"], swift::outline),
    data("css", "css", &["css", "pcss"], css::outline),
    data("scss", "scss", &["scss", "sass", "less"], css::outline_scss),
    data("html", "html", &["html", "htm"], markup::outline_html),
];

impl Language {
    pub fn of_path(path: &RepoPath) -> Option<&'static Self> {
        let extension = path.extension()?;
        LANGUAGES.iter().find(|language| language.extensions.contains(&extension))
    }

    pub fn of_shebang(text: &str) -> Option<&'static Self> {
        let line = text.strip_prefix("#!")?.lines().next()?;
        let mut words = line.split_whitespace().filter_map(|word| word.rsplit('/').next());
        let program =
            words.find(|word| *word != "env" && !word.contains('=') && !word.starts_with('-'))?;
        let program = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        LANGUAGES.iter().find(|language| language.interpreters.contains(&program))
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        LANGUAGES.iter().find(|language| language.name == name)
    }

    const fn run_by(self, interpreters: &'static [&'static str]) -> Self {
        Self { interpreters, ..self }
    }
}

const fn code(
    name: &'static str,
    tag: &'static str,
    extensions: &'static [&'static str],
    outline: fn(&str, Detail) -> Outline,
) -> Language {
    Language { name, tag, is_code: true, extensions, interpreters: &[], outline }
}

const fn data(
    name: &'static str,
    tag: &'static str,
    extensions: &'static [&'static str],
    outline: fn(&str, Detail) -> Outline,
) -> Language {
    Language { is_code: false, ..code(name, tag, extensions, outline) }
}
