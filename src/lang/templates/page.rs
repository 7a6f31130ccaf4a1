//! What a template shows: its heading, the fields of its forms and its first phrases.

use super::tags::{Engine, Kind, Tag};
use crate::lang::doc;
use crate::lang::document::{is_identifier, quoted, scanned};
use crate::lang::html::{self, Token, Tokens};
use crate::text::head;

/// Stands for a value that is known only when the template is rendered.
const VALUE: &str = "…";

/// The elements that can head a page, best first. `h0` is a title that the template's code sets.
const HEADINGS: &[&str] = &["h0", "PageTitle", "h1", "h2", "title", "h3", "h4", "h5", "legend"];

/// From this position on, an element that a page has several of heads a section.
const SECTION_RANK: usize = 3;

/// The elements that a heading may hold.
const INLINE: &[&str] = &["a", "b", "br", "code", "em", "i", "img", "small", "span", "strong"];

/// The functions, tags and filters that translate a text or a key.
#[rustfmt::skip]
const TRANSLATORS: &[&str] = &[
    "I18n.t", "L", "Localizer", "T", "_", "__", "gettext", "i18n", "lang", "t", "trans", "trans_choice", "translate",
];

/// How a page's title is set, in the code that starts with one of these.
#[rustfmt::skip]
const TITLE_SETTERS: &[&str] = &[
    "section('title',", "content_for :title,", "content_for(:title,", "content_for :page_title,",
    "content_for(:page_title,", "provide(:title,", "provide :title,", "@title =", "@title ||=", "@page_title =", "set title =",
];

/// The endings of the names of Rails's helpers that make a form's field.
const FIELD_HELPERS: &[&str] =
    &["_area", "_box", "_button", "_field", "checkbox", "input", "select", "textarea"];

const MAX_PHRASES: usize = 4;
const MAX_PHRASE_BYTES: usize = 76;
const MAX_NAMES: usize = 32;

#[derive(Default)]
pub(super) struct Page {
    pub title: Option<String>,
    /// The headings of its sections, where it has several and none above them.
    pub headings: Vec<String>,
    pub fields: Vec<String>,
    pub phrases: Vec<String>,
    /// The values that Thymeleaf's attributes show.
    pub bound: Vec<String>,
    pub classes: Vec<String>,
    /// The names of the scripts that it loads.
    pub assets: Vec<String>,
    /// The position in [`HEADINGS`] of the best heading so far.
    rank: usize,
    /// The heading that is being read, with its text so far.
    open: Option<(usize, String)>,
}

impl Page {
    pub fn read(text: &str, tags: &[Tag<'_>], engine: Engine) -> Self {
        let mut page = Self { rank: HEADINGS.len(), ..Self::default() };
        let markup = without_code(scanned(text), tags, engine);
        for token in Tokens::new(&markup, 0) {
            match token {
                Token::Comment(_) => {}
                Token::Tag(element) => page.element(&element),
                Token::Text(text) => page.text(text, engine),
            }
        }
        page.close();
        let is_section = page.rank >= SECTION_RANK && HEADINGS.get(page.rank) != Some(&"title");
        if !is_section || page.headings.len() == 1 {
            page.title = std::mem::take(&mut page.headings).into_iter().next();
        }
        page
    }

    fn element(&mut self, element: &html::Tag<'_>) {
        let rank = HEADINGS.iter().position(|name| *name == element.name);
        if rank.is_some() || !INLINE.contains(&element.name) {
            self.close();
        }
        if let Some(rank) = rank.filter(|rank| *rank <= self.rank) {
            self.open = Some((rank, element.content.replace("<h0>", "").replace("</h0>", "")));
        }
        let script = element.attribute("src").filter(|_| element.name == "script");
        let script = script.and_then(|it| it.rsplit('/').next()).filter(|it| is_identifier(it));
        self.assets.extend(script.map(str::to_owned));
        let keys = ["asp-for", "th:field", "@bind-Value", "formControlName"];
        let is_field = matches!(element.name, "input" | "select" | "textarea")
            && element.attribute("type") != Some("hidden");
        let field = keys.iter().find_map(|key| element.attribute(key));
        let field = field.or_else(|| element.attribute("name").filter(|_| is_field));
        let field =
            field.map(|it| it.trim_matches(['*', '{', '}', '[', ']']).trim_start_matches("Input."));
        let bound = element.attribute("th:text").and_then(|it| it.strip_prefix(['$', '*', '#']));
        let class = element.attribute("class").and_then(|it| it.split(' ').next());
        let bound = bound.map(|it| it.trim_matches(['{', '}']));
        for (names, name) in
            [(&mut self.fields, field), (&mut self.bound, bound), (&mut self.classes, class)]
        {
            let is_kept = |name: &&str| is_identifier(name) && names.len() < MAX_NAMES;
            names.extend(name.filter(is_kept).map(str::to_owned));
        }
    }

    fn text(&mut self, mut text: &str, engine: Engine) {
        if let Some(closing) = text.strip_prefix("</").or_else(|| text.strip_prefix("<!")) {
            let name;
            (name, text) = closing.split_once('>').unwrap_or_default();
            if !INLINE.contains(&name) {
                self.close();
            }
        }
        if let Some((_, heading)) = &mut self.open {
            heading.push_str(head(text, MAX_PHRASE_BYTES * 4));
        } else if self.phrases.len() < MAX_PHRASES {
            let is_code = |line: &&str| match engine {
                // Between a block's braces, Razor's code needs no `@`.
                Engine::Razor => line.contains(['{', '}', ';', '=']),
                // Angular's blocks, such as `@if (open) {` and `} @else {`.
                _ => line.trim_start().starts_with(['@', '}']),
            };
            let lines =
                Vec::from_iter(head(text, MAX_PHRASE_BYTES * 8).lines().filter(|it| !is_code(it)));
            self.phrases.extend(phrase(&lines.join(" ")).filter(|it| it.len() > "else".len()));
        }
    }

    fn close(&mut self) {
        if let Some((rank, text)) = self.open.take()
            && let Some(title) = phrase(&text)
        {
            if rank < std::mem::replace(&mut self.rank, rank) {
                self.headings.clear();
            }
            if self.headings.len() < MAX_NAMES && !self.headings.contains(&title) {
                self.headings.push(title);
            }
        }
    }
}

/// `text` on one short line, if it has words.
fn phrase(text: &str) -> Option<String> {
    let text = Some(doc::plain(head(text.trim_start(), MAX_PHRASE_BYTES * 4)));
    let text = text.filter(|text| !doc::is_legal(text) && !text.contains('©'))?;
    let mut words =
        Vec::from_iter(text.split(' ').filter(|word| !(word.contains('&') && word.contains(';'))));
    words.dedup_by(|later, kept| later == kept && *kept == VALUE);
    let text = words.join(" ").replace(['"', '`'], "");
    let text = text.replace(" (…)", "");
    // A value that ends a sentence is marked, as in "Settings for…".
    let is_open = text.strip_suffix(" …").is_some_and(|it| it.ends_with(char::is_lowercase));
    let text = text.trim_matches(|c: char| !c.is_alphanumeric() && !")?!".contains(c));
    let text = text.split(". ").next().unwrap_or(text);
    let shortened = match head(text, MAX_PHRASE_BYTES) {
        start if start.len() == text.len() => [text, if is_open { VALUE } else { "" }].concat(),
        start => format!("{}…", start.rsplit_once(' ').map_or(start, |(kept, _)| kept)),
    };
    (text.chars().filter(|c| c.is_alphabetic()).count() > 1).then_some(shortened)
}

/// The markup with each tag replaced by what it stands for, as far as that is known.
fn without_code(text: &str, tags: &[Tag<'_>], engine: Engine) -> String {
    let (mut markup, mut copied, mut is_in_title) = (String::new(), 0, false);
    for tag in tags.iter().take_while(|tag| tag.range.end <= text.len()) {
        markup.push_str(&text[copied..tag.range.start]);
        copied = tag.range.end;
        let (keyword, rest) = tag.keyword();
        let opens_title = matches!(keyword, "block" | "content_for" | "define" | "section")
            && matches!(
                rest.trim_end_matches(" do").trim_matches(['(', ')', '"', '\'', ':']),
                "title" | "page_title"
            );
        match tag.kind {
            Kind::Comment => {}
            _ if opens_title => {
                is_in_title = true;
                markup.push_str("<h0>");
            }
            _ if is_in_title && matches!(keyword, "end" | "endblock" | "endsection" | "stop") => {
                is_in_title = false;
                markup.push_str("</h0>");
            }
            _ => markup.push_str(&replacement(tag, engine)),
        }
    }
    markup + &text[copied..]
}

fn replacement(tag: &Tag<'_>, engine: Engine) -> String {
    let code = tag.code.trim_start_matches(['-', ' ']);
    let clean = |text: &str| text.replace(['<', '>', '"'], " ");
    let is_ruby = matches!(engine, Engine::Erb | Engine::Indented);
    if let Some(title) = title_set(code) {
        format!("<h0>{}</h0>", clean(title))
    } else if let Some(field) = is_ruby.then(|| ruby_field(code)).flatten() {
        format!("<input name=\"{field}\">")
    } else if engine == Engine::Indented {
        let (name, text) = indented_element(tag).unwrap_or(("p", ""));
        format!("<{name}>{}</{name}>", clean(text))
    } else if let Some(text) = translation(code).or_else(|| link_text(code)) {
        clean(text)
    } else {
        (if tag.kind == Kind::Output { VALUE } else { " " }).to_owned()
    }
}

/// The text or key that `code` translates.
pub(super) fn translation(code: &str) -> Option<&str> {
    if let Some(text) = quoted(code) {
        let filter =
            code.trim_start()[text.len() + 2..].trim_start().strip_prefix('|')?.trim_start();
        return (filter.starts_with("trans") || filter == "t").then_some(text);
    }
    let (function, argument) = code.split_once(['(', '[', ' '])?;
    let is_translator = TRANSLATORS.contains(&function)
        || function.ends_with(".Tr")
        || function.ends_with("Localizer");
    quoted(argument).filter(|_| is_translator).map(|key| key.trim_start_matches('.'))
}

fn link_text(code: &str) -> Option<&str> {
    literal(code.strip_prefix("link_to")?.trim_start_matches(['(', ' ']))
}

fn title_set(code: &str) -> Option<&str> {
    let in_razor = || {
        ["ViewData[\"Title\"] =", "ViewBag.Title ="]
            .iter()
            .find_map(|it| Some(code.split_once(it)?.1))
    };
    let value = TITLE_SETTERS.iter().find_map(|setter| code.strip_prefix(setter));
    literal(value.or_else(|| code.starts_with('{').then(in_razor)?)?.trim_start())
}

/// A translated text, or a string up to its first interpolation.
fn literal(code: &str) -> Option<&str> {
    translation(code).or_else(|| quoted(code)?.split("#{").next())
}

/// `email` of `f.text_field :email`.
fn ruby_field(code: &str) -> Option<&str> {
    let (helper, arguments) = code.split_once([' ', '('])?;
    let helper = helper.trim_end_matches("_tag");
    let is_field = FIELD_HELPERS.iter().any(|it| helper.ends_with(it))
        && !helper.contains("hidden")
        && helper.contains(['.', '_']);
    let name =
        quoted(arguments).or_else(|| arguments.strip_prefix(':')?.split([',', ' ', ')']).next());
    name.filter(|name| is_field && is_identifier(name))
}

/// The element and the text of a line such as `%h1.big= t(".title")` or `h1 Welcome`.
fn indented_element<'a>(tag: &Tag<'a>) -> Option<(&'a str, &'a str)> {
    if tag.kind == Kind::Output {
        return Some(("p", translation(tag.code)?));
    }
    let (element, rest) = tag.code.split_once(' ')?;
    let name = element.trim_start_matches('%').split(['.', '#', '=']).next()?;
    let name = HEADINGS.iter().chain(&["p", "label", "li", "th"]).find(|known| **known == name)?;
    let is_code = element.ends_with('=') || rest.starts_with('=');
    Some((
        name,
        if is_code {
            literal(rest.trim_start_matches(['=', ' ']))?
        } else {
            rest.split("#{").next()?
        },
    ))
}
