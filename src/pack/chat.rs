//! Posts and users, from a JSON or JSON Lines file.

use jiff::Timestamp;
use miette::{NamedSource, SourceOffset};
use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, Error as _, IgnoredAny};

use super::{Item, Post, User, parse_time};

const POST_SHAPE: &str = r#"a post is like {"post_id": 1, "user_id": 1, "text": "Hello"}"#;
const USER_SHAPE: &str = r#"a user is like {"user_id": 1, "username": "ada", "role": "admin"}"#;

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("{}: {cause}", .file.name())]
struct ChatError {
    cause: serde_json::Error,
    #[source_code]
    file: NamedSource<String>,
    #[label("here")]
    place: SourceOffset,
    #[help]
    shape: &'static str,
}

/// Other keys are ignored, as the exports of chat programs have many.
#[derive(Deserialize)]
#[serde(expecting = "a post")]
struct PostRecord {
    post_id: Integer,
    #[serde(alias = "content_text", alias = "content", alias = "message")]
    text: String,
    chat_id: Option<Integer>,
    user_id: Option<Integer>,
    relevance: Option<Integer>,
    #[serde(alias = "file_name")]
    src: Option<String>,
    #[serde(default, alias = "mod_time", deserialize_with = "time")]
    timestamp: Option<Timestamp>,
}

#[derive(Deserialize)]
#[serde(expecting = "a user")]
struct UserRecord {
    user_id: Integer,
    username: String,
    role: Option<String>,
}

/// Exports quote ids that JavaScript's numbers cannot hold, and data frames write `1.0`.
#[derive(Deserialize)]
#[serde(try_from = "serde_json::Value")]
struct Integer(i64);

/// One file for both: `{"posts": […], "users": […]}`.
#[derive(Deserialize)]
struct Chat<P, U> {
    posts: Option<Vec<P>>,
    users: Option<Vec<U>>,
}

/// The posts in the file called `name`, and its users if it lists any.
/// A post without a timestamp has `default_time`.
pub(crate) fn posts(
    name: &str,
    text: &str,
    default_time: Timestamp,
) -> miette::Result<(Vec<Item<'static>>, Vec<User>)> {
    let (posts, users) = match is_chat(text) {
        true => serde_json::from_str(text)
            .map(|Chat { posts, users }| (posts.unwrap_or_default(), users.unwrap_or_default())),
        false => list(text).map(|posts| (posts, Vec::new())),
    }
    .map_err(|cause| ChatError::new(name, text, cause, POST_SHAPE))?;
    let item = |record: PostRecord| {
        let [chat_id, user_id, relevance] =
            [record.chat_id, record.user_id, record.relevance].map(|id| id.map_or(0, |id| id.0));
        let post = Post { post_id: record.post_id.0, chat_id, user_id, relevance };
        let name = record.src.unwrap_or_else(|| format!("chat_{chat_id}_post_{}", post.post_id));
        Item::post(name, record.text, post, record.timestamp.unwrap_or(default_time))
    };
    Ok((
        posts.into_iter().map(item).collect(),
        users.into_iter().map(UserRecord::into_user).collect(),
    ))
}

/// The users in the file called `name`.
pub(crate) fn users(name: &str, text: &str) -> miette::Result<Vec<User>> {
    let users = match is_chat(text) {
        true => serde_json::from_str(text)
            .map(|chat: Chat<IgnoredAny, _>| chat.users.unwrap_or_default()),
        false => list(text),
    };
    let users = users.map_err(|cause| ChatError::new(name, text, cause, USER_SHAPE))?;
    Ok(users.into_iter().map(UserRecord::into_user).collect())
}

impl UserRecord {
    fn into_user(self) -> User {
        User::new(self.user_id.0, self.username, self.role.unwrap_or_else(|| "user".to_owned()))
    }
}

impl TryFrom<serde_json::Value> for Integer {
    type Error = String;

    fn try_from(value: serde_json::Value) -> Result<Self, String> {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let parsed = text.strip_suffix(".0").unwrap_or(&text).parse();
        parsed.map(Self).map_err(|_| format!("{value} is not a whole number"))
    }
}

impl ChatError {
    fn new(name: &str, text: &str, cause: serde_json::Error, shape: &'static str) -> Self {
        let place = SourceOffset::from_location(text, cause.line(), cause.column());
        Self { cause, file: NamedSource::new(name, text.to_owned()), place, shape }
    }
}

fn is_chat(text: &str) -> bool {
    let chat = serde_json::from_str::<Chat<IgnoredAny, IgnoredAny>>(text);
    !is_array(text) && chat.is_ok_and(|chat| chat.posts.is_some() || chat.users.is_some())
}

fn is_array(text: &str) -> bool {
    text.trim_start().starts_with('[')
}

/// An array, or one value after another.
fn list<T: DeserializeOwned>(text: &str) -> serde_json::Result<Vec<T>> {
    match is_array(text) {
        true => serde_json::from_str(text),
        false => serde_json::Deserializer::from_str(text).into_iter().collect(),
    }
}

/// RFC 3339, or seconds since 1970.
fn time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Timestamp>, D::Error> {
    let value = serde_json::Value::deserialize(deserializer)?;
    let time = match &value {
        serde_json::Value::Null => return Ok(None),
        serde_json::Value::String(text) => parse_time(text).ok(),
        _ => value.as_f64().and_then(|seconds| Timestamp::from_second(seconds as i64).ok()),
    };
    let expected = "a time like \"2025-07-15 08:00:00Z\", or seconds since 1970";
    time.map(Some).ok_or_else(|| D::Error::custom(format_args!("{value} is not {expected}")))
}
