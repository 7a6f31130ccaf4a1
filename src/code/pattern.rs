//! The path of a route in one form, whichever way its framework spells parameters.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Enclose the name of a part that can't be known, in the text that [`Pattern::parse`] is given.
/// No framework gives these characters a meaning.
const UNKNOWN_START: char = '\u{1}';
const UNKNOWN_END: char = '\u{2}';

/// Matching takes time in proportion to the lengths of both the pattern and the URL.
const MAX_URL_BYTES: usize = 2048;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Pattern(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
enum Part {
    Literal(char),
    /// Stays within one segment.
    Parameter(String),
    /// The same, but it may be left out with the slash before it.
    Optional(String),
    /// Takes any number of segments.
    Rest(String),
    /// Whatever is below a last slash, which no route spells out.
    Subtree,
    /// What only the running program knows, with its name in the code if it has one.
    Unknown(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// `:id`, `:id?`, `:id(\d+)` and `*rest`.
    Colons,
    /// `{id}`, `{id:int}`, `{id?}`, `{*rest}` and `{rest...}`.
    Braces,
    /// `<id>`, `<int:id>` and `<path:rest>`.
    Angles,
    /// `[id]`, `[[id]]` and `[...rest]`.
    Brackets,
    /// `$id`, `{$id}`, `{-$id}` for an optional one, and `$` alone for the rest.
    Dollars,
    /// `^users/(?P<id>\d+)/$`.
    Regex,
}

/// The text that stands for a part that can't be known.
pub(super) fn unknown(name: &str) -> String {
    format!("{UNKNOWN_START}{name}{UNKNOWN_END}")
}

pub(super) fn has_unknown(text: &str) -> bool {
    text.contains(UNKNOWN_START)
}

/// What follows the last unknown part of `text`.
pub(super) fn after_unknown(text: &str) -> &str {
    text.rsplit(UNKNOWN_END).next().unwrap_or(text)
}

/// `text` with its unknown parts as a route shows them.
pub(super) fn shown(text: &str) -> String {
    text.replace(UNKNOWN_START, "{?").replace(UNKNOWN_END, "}")
}

impl Pattern {
    pub fn parse(text: &str, syntax: Syntax) -> Self {
        let (mut parts, mut rest) = (Vec::new(), text);
        while let Some(first) = rest.chars().next() {
            let after = &rest[first.len_utf8()..];
            let (part, next) = match (first, syntax) {
                (UNKNOWN_START, _) => {
                    let (name, next) = after.split_once(UNKNOWN_END).unwrap_or((after, ""));
                    (Some(Part::Unknown(name.to_owned())), next)
                }
                (_, Syntax::Regex) => regex_part(first, rest),
                ('\\', Syntax::Colons) => escaped(after),
                (':', Syntax::Colons) if !word(after).is_empty() => colon_parameter(after),
                // Express 5 puts what is optional in braces.
                ('{' | '}', Syntax::Colons) => (None, after),
                ('(', Syntax::Colons) if after.starts_with(".*)") => {
                    (Some(Part::Rest(String::new())), &after[3..])
                }
                ('*', Syntax::Colons | Syntax::Braces) => {
                    let after = after.trim_start_matches('*');
                    (Some(Part::Rest(word(after).to_owned())), &after[word(after).len()..])
                }
                ('{', Syntax::Braces) => enclosed(rest, '{', '}', brace_parameter),
                ('<', Syntax::Angles) => enclosed(rest, '<', '>', angle_parameter),
                ('[', Syntax::Brackets) => enclosed(rest, '[', ']', bracket_parameter),
                ('{', Syntax::Dollars) => enclosed(rest, '{', '}', dollar_parameter),
                ('$', Syntax::Dollars) => {
                    let (segment, next) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
                    (dollar_parameter(segment), next)
                }
                _ => (Some(Part::Literal(first)), after),
            };
            parts.extend(part);
            rest = next;
        }
        Self(parts)
    }

    /// This path and then `inner`, with one slash between them unless `inner` is empty.
    pub(super) fn join(&self, inner: &Self) -> Self {
        let slash = (!inner.0.is_empty()).then_some(Part::Literal('/'));
        self.concat(&Self(slash.into_iter().collect())).concat(inner)
    }

    /// This path and then `inner`, with nothing between them.
    pub(super) fn concat(&self, inner: &Self) -> Self {
        let mut parts = [self.0.as_slice(), &inner.0].concat();
        parts.dedup_by(|later, kept| *later == Part::Literal('/') && later == kept);
        Self(parts)
    }

    /// The same from the server's root.
    pub(super) fn rooted(&self) -> Self {
        Self(vec![Part::Literal('/')]).concat(self)
    }

    pub(super) fn without_last_slash(mut self) -> Self {
        if self.0.len() > 1 {
            self.0.pop_if(|last| *last == Part::Literal('/'));
        }
        self
    }

    /// The same, and every path below it.
    pub(super) fn with_subtree(mut self) -> Self {
        self.0.push(Part::Subtree);
        self
    }

    /// What is left where every unknown part is empty.
    pub(super) fn known_parts(&self) -> Self {
        let known = self.0.iter().filter(|part| !matches!(part, Part::Unknown(_)));
        Self(known.cloned().collect()).rooted().without_last_slash()
    }

    pub(super) fn is_root(&self) -> bool {
        self.0.iter().all(|part| *part == Part::Literal('/'))
    }

    pub fn is_complete(&self) -> bool {
        !self.0.iter().any(|part| matches!(part, Part::Unknown(_)))
    }

    /// Orders the patterns that match one URL: the greatest is the one that says most about it.
    pub fn precision(&self) -> (bool, usize) {
        let is_open =
            |part: &Part| matches!(part, Part::Rest(_) | Part::Subtree | Part::Unknown(_));
        let literals = self.0.iter().filter(|part| matches!(part, Part::Literal(_)));
        (!self.0.iter().any(is_open), literals.count())
    }

    pub fn matches(&self, url: &str) -> bool {
        let says_something = |part: &Part| matches!(part, Part::Literal(it) if *it != '/');
        if url.len() > MAX_URL_BYTES || !self.is_complete() && !self.0.iter().any(says_something) {
            return false;
        }
        let url: Vec<_> = path_of(url).trim_end_matches('/').chars().collect();
        let parts = self.0.strip_suffix(&[Part::Literal('/')]).unwrap_or(&self.0);
        // Whether the parts so far can take exactly that many characters.
        let mut reached = vec![false; url.len() + 1];
        reached[0] = true;
        let mut before_slash = None;
        for part in parts {
            let mut next = vec![false; url.len() + 1];
            for (at, &character) in url.iter().enumerate() {
                next[at + 1] = match part {
                    Part::Literal(own) => reached[at] && own.eq_ignore_ascii_case(&character),
                    Part::Parameter(_) | Part::Optional(_) => {
                        (reached[at] || next[at]) && character != '/'
                    }
                    Part::Rest(_) | Part::Subtree | Part::Unknown(_) => reached[at] || next[at],
                };
            }
            if !matches!(part, Part::Literal(_) | Part::Parameter(_)) {
                let without = before_slash.as_ref().unwrap_or(&reached);
                next.iter_mut().zip(without).for_each(|(next, without)| *next |= without);
            }
            let earlier = std::mem::replace(&mut reached, next);
            before_slash = (*part == Part::Literal('/')).then_some(earlier);
        }
        reached[url.len()]
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|part| match part {
            Part::Literal(character) => write!(f, "{character}"),
            Part::Rest(name) if name.is_empty() => write!(f, "*"),
            Part::Parameter(name) | Part::Optional(name) | Part::Rest(name) => {
                write!(f, "{{{name}}}")
            }
            Part::Subtree => Ok(()),
            Part::Unknown(name) => write!(f, "{{?{name}}}"),
        })
    }
}

/// A URL without its scheme, host, query and fragment.
fn path_of(url: &str) -> &str {
    let url = url.split(['?', '#']).next().unwrap_or(url);
    match url.split_once("://") {
        Some((_, rest)) => rest.find('/').map_or("", |at| &rest[at..]),
        None => url,
    }
}

/// A part, if the text makes one, and the text after it.
type Step<'a> = (Option<Part>, &'a str);

fn word(text: &str) -> &str {
    &text[..text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len())]
}

fn escaped(text: &str) -> Step<'_> {
    let mut rest = text.chars();
    (rest.next().map(Part::Literal), rest.as_str())
}

/// What is within the bracket at the start of `text`, and what follows its partner.
fn balanced(text: &str, open: char, close: char) -> Option<(&str, &str)> {
    let (inner, mut depth, mut is_escaped) = (text.strip_prefix(open)?, 1, false);
    let (end, _) = inner.char_indices().find(|&(_, character)| {
        if !is_escaped {
            depth += i32::from(character == open) - i32::from(character == close);
        }
        is_escaped = !is_escaped && character == '\\';
        depth == 0
    })?;
    Some((&inner[..end], &inner[end + 1..]))
}

fn enclosed(text: &str, open: char, close: char, part: fn(&str) -> Option<Part>) -> Step<'_> {
    balanced(text, open, close).map_or_else(|| escaped(text), |(inner, next)| (part(inner), next))
}

/// A parameter whose values must match `regex`.
fn constrained(name: &str, regex: &str) -> Part {
    let spans_segments = [".*", ".+"].iter().any(|any| regex.starts_with(any));
    if spans_segments { Part::Rest(name.to_owned()) } else { Part::Parameter(name.to_owned()) }
}

fn colon_parameter(text: &str) -> Step<'_> {
    let (name, rest) = text.split_at(word(text).len());
    let constraint = balanced(rest, '(', ')').or_else(|| {
        // Hono's constraint is in braces, which in Express 5 would start an optional part.
        balanced(rest, '{', '}')
            .filter(|(inner, _)| !inner.starts_with('/') && !inner.contains(':'))
    });
    let (regex, rest) = constraint.unwrap_or(("", rest));
    match rest.chars().next() {
        Some('?') => (Some(Part::Optional(name.to_owned())), &rest[1..]),
        Some('*' | '+') => (Some(Part::Rest(name.to_owned())), &rest[1..]),
        _ => (Some(constrained(name, regex)), rest),
    }
}

fn brace_parameter(inner: &str) -> Option<Part> {
    let (head, constraint) = inner.split_once(':').unwrap_or((inner, ""));
    let name = head.split('=').next()?.trim_matches(['*', '.', '?', ' ']).to_owned();
    Some(match inner {
        // Go's mark for the end of a path.
        "$" => return None,
        _ if head.starts_with('*') || head.ends_with("...") || constraint == "path" => {
            Part::Rest(name)
        }
        _ if inner.ends_with('?') || head.contains('=') => Part::Optional(name),
        _ => constrained(&name, constraint),
    })
}

fn angle_parameter(inner: &str) -> Option<Part> {
    Some(match inner.rsplit_once(':') {
        Some(("path", name)) => Part::Rest(name.to_owned()),
        Some((_, name)) => Part::Parameter(name.to_owned()),
        None => Part::Parameter(inner.to_owned()),
    })
}

fn bracket_parameter(inner: &str) -> Option<Part> {
    let name = inner.split('=').next()?.trim_matches(['[', ']', '.']).to_owned();
    Some(match inner {
        _ if inner.contains("...") => Part::Rest(name),
        _ if inner.starts_with('[') => Part::Optional(name),
        _ => Part::Parameter(name),
    })
}

fn dollar_parameter(inner: &str) -> Option<Part> {
    Some(match inner.split_once('$')? {
        (_, "") => Part::Rest(String::new()),
        ("-", name) => Part::Optional(name.to_owned()),
        (_, name) => Part::Parameter(name.to_owned()),
    })
}

/// The next piece of a regular expression, which starts with `first`.
fn regex_part(first: char, text: &str) -> Step<'_> {
    let after = &text[first.len_utf8()..];
    let unnamed = || Some(Part::Parameter("_".to_owned()));
    let (part, rest) = match first {
        '^' | '$' | '?' | ')' | '*' | '+' => (None, after),
        '.' if after.starts_with(['*', '+']) => (Some(Part::Rest(String::new())), &after[1..]),
        '\\' if after.starts_with(['A', 'Z', 'z']) => (None, &after[1..]),
        '\\' if after.starts_with(['d', 'w', 'S']) => (unnamed(), &after[1..]),
        '\\' => escaped(after),
        '[' => balanced(text, '[', ']').map_or((None, after), |(_, rest)| (unnamed(), rest)),
        '(' => match balanced(text, '(', ')') {
            Some((inner, rest)) => {
                let named = inner.strip_prefix("?P<").or_else(|| inner.strip_prefix("?<"));
                match named.and_then(|it| it.split_once('>')) {
                    Some((name, regex)) => (Some(constrained(name, regex)), rest),
                    // A group that only holds other parts together is read as those parts.
                    None if inner.starts_with("?:") && !inner.contains('|') => (None, &after[2..]),
                    None if inner.starts_with(['?']) && !inner.starts_with("?:") => (None, rest),
                    None => (Some(constrained("_", inner)), rest),
                }
            }
            None => (None, after),
        },
        _ => (Some(Part::Literal(first)), after),
    };
    let is_count = |(inner, _): &(&str, &str)| inner.starts_with(|it: char| it.is_ascii_digit());
    (part, balanced(rest, '{', '}').filter(is_count).map_or(rest, |(_, rest)| rest))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Syntax::*;
    use super::*;

    #[test]
    fn every_spelling_of_a_parameter_is_shown_alike() {
        let cases = [
            (r"/a/:id(\d+)/b", Colons),
            ("/a/:id{[0-9]+}/b", Colons),
            ("/a{/:id}/b", Colons),
            ("/a/{id:[0-9]{2}}/b", Braces),
            ("/a/{id=1}/b{$}", Braces),
            ("/a/<int:id>/b", Angles),
            ("/a/[id=integer]/b", Brackets),
            (r"^/a/(?P<id>(\d|-)+)(?:/b)?$", Regex),
        ];
        for (text, syntax) in cases {
            assert_eq!(Pattern::parse(text, syntax).to_string(), "/a/{id}/b", "{text}");
        }
    }

    #[test]
    fn a_url_matches_by_segments() {
        let matches = |pattern: &str, url| Pattern::parse(pattern, Braces).matches(url);
        assert!(matches("/orders/{id}", "https://shop.example/orders/7/?full=1"));
        assert!(!matches("/orders/{id}", "/orders/7/lines") && !matches("/orders/{id}", "/orders"));
        assert!(matches("/orders/{id?}", "/orders") && matches("/{name}.json", "/a.b.json"));
        assert!(matches("/files/{*rest}", "/files/a/b") && !matches("/files/{*rest}", "/filesa"));
        assert!(matches("/", "/") && !matches("/", "/a"));
        let prefixed = format!("/{}/orders", unknown("base"));
        assert!(matches(&prefixed, "/api/v1/orders") && matches(&prefixed, "/orders"));
        assert!(!matches(&format!("/{}", unknown("")), "/orders"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]
        #[test]
        fn any_text_joins_and_matches(text in r"[a/:*?(){}<>\[\]\\.+é^$P\x01\x02]{0,16}") {
            for syntax in [Colons, Braces, Angles, Brackets, Regex] {
                let pattern = Pattern::default().join(&Pattern::parse(&text, syntax)).rooted();
                prop_assert!(pattern.to_string().starts_with('/'));
                prop_assert_eq!(pattern.matches("/a/"), pattern.matches("/a?b"));
            }
        }
    }
}
