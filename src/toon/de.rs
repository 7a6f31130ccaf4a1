//! A tree to any `Deserialize` type, with errors that point into the source.

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::error::Error;
use super::number;
use super::tree::{Entry, Node, Text, Tree};

impl<'de> Tree<'de> {
    pub(super) fn deserialize<T: Deserialize<'de>>(&self) -> Result<T, Error> {
        let root = Deserializer { tree: self, node: self.root, is_key: false };
        T::deserialize(root).map_err(|error| error.or_at(self.source, 0))
    }
}

#[derive(Clone, Copy)]
struct Deserializer<'t, 'de> {
    tree: &'t Tree<'de>,
    node: Node,
    /// A key is a string, which may stand for a number or a boolean.
    is_key: bool,
}

/// The entries of an array or an object that have not been visited yet.
struct Entries<'t, 'de> {
    tree: &'t Tree<'de>,
    rest: &'t [Entry],
}

impl<'t, 'de> Deserializer<'t, 'de> {
    /// The text of a value that only the wanted type can parse.
    fn unparsed(self) -> Option<&'t str> {
        match self.node {
            Node::Wide(text) => Some(self.tree.text(text)),
            Node::String(text) if self.is_key => Some(self.tree.text(text)),
            _ => None,
        }
    }

    fn visit_text<V: Visitor<'de>>(self, text: Text, visitor: V) -> Result<V::Value, Error> {
        match self.tree.borrowed(text) {
            Some(text) => visitor.visit_borrowed_str(text),
            None => visitor.visit_str(self.tree.text(text)),
        }
    }
}

macro_rules! deserialize_parsed {
    ($($method:ident => $visit:ident),* $(,)?) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            match self.unparsed().map(|text| (text, text.parse())) {
                Some((_, Ok(value))) => visitor.$visit(value),
                Some((text, Err(_))) => {
                    Err(de::Error::invalid_value(de::Unexpected::Other(text), &visitor))
                }
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Deserializer<'_, 'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let tree = self.tree;
        match self.node {
            Node::Null => visitor.visit_unit(),
            Node::Bool(value) => visitor.visit_bool(value),
            Node::Unsigned(value) => visitor.visit_u64(value),
            Node::Negative(value) => visitor.visit_i64(value),
            Node::Float(value) => visitor.visit_f64(value),
            Node::Wide(text) => match number::lossless_float(tree.text(text)) {
                Some(value) => visitor.visit_f64(value),
                None => self.visit_text(text, visitor),
            },
            Node::String(text) => self.visit_text(text, visitor),
            Node::Array(items) => {
                let items = tree.children(items);
                let mut entries = Entries { tree, rest: items };
                let value = visitor.visit_seq(&mut entries)?;
                match entries.rest {
                    [] => Ok(value),
                    _ => Err(de::Error::invalid_length(items.len(), &"fewer items")),
                }
            }
            Node::Object(fields) => {
                visitor.visit_map(Entries { tree, rest: tree.children(fields) })
            }
        }
    }

    deserialize_parsed! {
        deserialize_bool => visit_bool, deserialize_f32 => visit_f32, deserialize_f64 => visit_f64,
        deserialize_i8 => visit_i8, deserialize_i16 => visit_i16, deserialize_i32 => visit_i32,
        deserialize_u8 => visit_u8, deserialize_u16 => visit_u16, deserialize_u32 => visit_u32,
        deserialize_i64 => visit_i64, deserialize_i128 => visit_i128,
        deserialize_u64 => visit_u64, deserialize_u128 => visit_u128,
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.node {
            Node::Wide(text) => self.visit_text(text, visitor),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.node {
            Node::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let tree = self.tree;
        match (self.node, tree.fields(self.node)) {
            (Node::String(name), _) => visitor.visit_enum(tree.text(name).into_deserializer()),
            (_, Some(rest @ [_])) => {
                visitor.visit_enum(MapAccessDeserializer::new(Entries { tree, rest }))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        char bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier
    }
}

impl<'de> Entries<'_, 'de> {
    fn visit_next<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let Some(entry) = self.rest.split_off_first() else { return Ok(None) };
        let value = Deserializer { tree: self.tree, node: entry.value, is_key: false };
        seed.deserialize(value).map(Some).map_err(|error| error.or_at(self.tree.source, entry.at))
    }
}

impl<'de> de::SeqAccess<'de> for Entries<'_, 'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.visit_next(seed)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let Some(entry) = self.rest.first() else { return Ok(None) };
        let key = Deserializer { tree: self.tree, node: Node::String(entry.key), is_key: true };
        seed.deserialize(key).map(Some).map_err(|error| error.or_at(self.tree.source, entry.at))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.visit_next(seed)?.ok_or_else(|| de::Error::custom("a value without a key"))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}
