//! Angular's selectors, as far as tags and the names of attributes decide them.

use crate::lang::web::Element;

/// One alternative, such as `button[appTip]:not([disabled])`.
pub(super) struct Selector<'a> {
    /// Empty for any.
    tag: &'a str,
    attributes: Vec<&'a str>,
    excluded: Vec<Selector<'a>>,
}

impl<'a> Selector<'a> {
    pub fn parse_list(list: &'a str) -> impl Iterator<Item = Self> {
        list.split(',').filter_map(|text| {
            let mut parts = text.trim().split(":not(");
            let mut selector = Self::parse(parts.next()?)?;
            for (negated, after) in parts.filter_map(|part| part.split_once(')')) {
                // Without the attribute's value, its absence can't be told.
                selector.excluded.extend(Self::parse(negated).filter(|_| !negated.contains('=')));
                selector.attributes.extend(attributes(after));
            }
            Some(selector)
        })
    }

    /// `None` for a selector that needs a class: templates are not read for classes.
    fn parse(text: &'a str) -> Option<Self> {
        let tag = text.split('[').next()?.trim();
        let selector = Self { tag, attributes: attributes(text).collect(), excluded: Vec::new() };
        (!tag.contains('.') && !selector.key().is_empty()).then_some(selector)
    }

    /// An attribute or a tag that every matching element has.
    pub fn key(&self) -> &'a str {
        self.attributes.first().unwrap_or(&self.tag)
    }

    pub fn matches(&self, element: &Element) -> bool {
        (self.tag.is_empty() || self.tag == element.tag)
            && self.attributes.iter().all(|name| element.attributes.iter().any(|it| it == name))
            && !self.excluded.iter().any(|excluded| excluded.matches(element))
    }
}

fn attributes(text: &str) -> impl Iterator<Item = &str> {
    text.split('[').skip(1).filter_map(|rest| rest.split([']', '=']).next()).map(str::trim)
}
