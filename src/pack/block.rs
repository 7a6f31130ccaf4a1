//! What a caller of the library hands to a packer.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use jiff::Timestamp;

use super::Error;
use crate::lang::{self, EntityKind, Outline};

/// One file, post or set of rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub(super) text: String,
    pub(super) content_type: String,
    pub(super) name: String,
    pub(super) timestamp: String,
    pub(super) post: Option<Post>,
}

/// Where a post belongs in a chat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Post {
    pub(super) post_id: i64,
    pub(super) chat_id: i64,
    pub(super) user_id: i64,
    pub(super) relevance: i64,
}

/// A participant of a chat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct User {
    pub(super) user_id: i64,
    pub(super) username: String,
    pub(super) role: String,
}

/// How to pack a kind of content of the caller's own; see [`Packer::register`](super::Packer::register).
#[derive(Clone)]
pub struct ContentType {
    pub(super) tag: String,
    parser: Option<Arc<Parser>>,
}

type Parser = dyn Fn(&str) -> Vec<Entity> + Send + Sync;

/// A declaration that the parser of a [`ContentType`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entity {
    kind: String,
    name: String,
    lines: RangeInclusive<u32>,
    is_public: bool,
}

impl Block {
    /// `content_type` is an extension such as `.rs`, or else `:rules` or a registered type.
    /// A file's `name` is its path in the project. `timestamp` is like `2025-07-15 08:00:00Z`.
    pub fn new(
        text: impl Into<String>,
        content_type: impl Into<String>,
        name: impl Into<String>,
        timestamp: impl Into<String>,
    ) -> Self {
        Self {
            text: text.into(),
            content_type: content_type.into(),
            name: name.into(),
            timestamp: timestamp.into(),
            post: None,
        }
    }

    /// A block of the type `:post`.
    pub fn post(
        text: impl Into<String>,
        name: impl Into<String>,
        timestamp: impl Into<String>,
        post: Post,
    ) -> Self {
        Self { post: Some(post), ..Self::new(text, ":post", name, timestamp) }
    }

    /// A block of the type `:rules`.
    pub fn rules(
        text: impl Into<String>,
        name: impl Into<String>,
        timestamp: impl Into<String>,
    ) -> Self {
        Self::new(text, ":rules", name, timestamp)
    }
}

impl Post {
    /// A post whose chat, user and relevance are all 0.
    pub fn new(post_id: i64) -> Self {
        Self { post_id, chat_id: 0, user_id: 0, relevance: 0 }
    }

    /// Sets the chat that holds the post.
    #[must_use]
    pub fn chat_id(self, chat_id: i64) -> Self {
        Self { chat_id, ..self }
    }

    /// Sets the [`User`] who wrote it.
    #[must_use]
    pub fn user_id(self, user_id: i64) -> Self {
        Self { user_id, ..self }
    }

    /// Sets its relevance, on a scale of the caller's choice.
    #[must_use]
    pub fn relevance(self, relevance: i64) -> Self {
        Self { relevance, ..self }
    }
}

impl User {
    /// A row of the index's `users`.
    pub fn new(user_id: i64, username: impl Into<String>, role: impl Into<String>) -> Self {
        Self { user_id, username: username.into(), role: role.into() }
    }
}

impl ContentType {
    /// Content that goes between `<tag>` and `</tag>`, and has no entities.
    pub fn new(tag: impl Into<String>) -> Self {
        Self { tag: tag.into(), parser: None }
    }

    /// Sets the function that finds the entities of a block's text.
    #[must_use]
    pub fn parser(self, parser: impl Fn(&str) -> Vec<Entity> + Send + Sync + 'static) -> Self {
        Self { parser: Some(Arc::new(parser)), ..self }
    }

    /// The outline of `text`, and the caller's word for the kind of each entity in it.
    pub(super) fn outline(&self, text: &str) -> (Outline, Vec<String>) {
        let mut found = self.parser.as_ref().map(|parser| parser(text)).unwrap_or_default();
        found.sort_by_key(|entity| *entity.lines.start());
        let last_line = lang::Lines::new(text).count().max(1);
        let convert = |Entity { kind, name, lines, is_public }| {
            let start = (*lines.start()).clamp(1, last_line);
            let end = (*lines.end()).clamp(start, last_line);
            let entity = lang::Entity { name, is_public, start, end, ..Default::default() };
            (lang::Entity { kind: EntityKind::Object, ..entity }, kind)
        };
        let (entities, kinds) = found.into_iter().map(convert).unzip();
        (Outline { entities, ..Outline::default() }, kinds)
    }
}

impl fmt::Debug for ContentType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ContentType").field("tag", &self.tag).finish_non_exhaustive()
    }
}

impl Entity {
    /// A public entity. `kind` is a plain word, such as `table`. Lines count from 1, and are
    /// clamped to those that the text has.
    pub fn new(
        kind: impl Into<String>,
        name: impl Into<String>,
        lines: RangeInclusive<u32>,
    ) -> Self {
        Self { kind: kind.into(), name: name.into(), lines, is_public: true }
    }

    /// Lists it as `prv`.
    #[must_use]
    pub fn private(self) -> Self {
        Self { is_public: false, ..self }
    }
}

/// Reads RFC 3339, with a space or a `T`. A time without an offset is in UTC.
pub(crate) fn parse_time(text: &str) -> Result<Timestamp, Error> {
    let in_utc = |_| jiff::tz::Offset::UTC.to_timestamp(text.parse()?);
    text.parse().or_else(in_utc).map_err(|_| Error::Timestamp(text.to_owned()))
}
