//! Any `Serialize` value to a tree.

use serde::ser::{self, Serialize};

use super::error::{Error, Problem};
use super::tree::{Builder, Duplicates, NOWHERE, Node, Open, Text, Tree};
use super::{json, number};

/// The struct that a `serde_json::value::RawValue` passes for. Its one field is its JSON.
const RAW_VALUE: &str = "$serde_json::private::RawValue";

impl Tree<'static> {
    pub(super) fn from_serialize<T: Serialize + ?Sized>(value: &T) -> Result<Self, Error> {
        let mut builder = Builder::new("");
        let root = value.serialize(Serializer(&mut builder))?;
        Ok(builder.finish(root))
    }
}

struct Serializer<'b>(&'b mut Builder<'static>);

/// An array or an object that is being serialized.
struct Container<'b> {
    builder: &'b mut Builder<'static>,
    open: Open,
    /// The key of the next value.
    key: Text,
    /// For an enum's variant: the object around this container, and its one key.
    variant: Option<(Open, Text)>,
}

enum Struct<'b> {
    Fields(Container<'b>),
    RawValue(&'b mut Builder<'static>, Node),
}

impl<'b> Serializer<'b> {
    fn container(self, variant: Option<&str>) -> Result<Container<'b>, Error> {
        let builder = self.0;
        let variant = match variant {
            Some(name) => Some((builder.open(NOWHERE)?, builder.text(name))),
            None => None,
        };
        Ok(Container { open: builder.open(NOWHERE)?, builder, key: Text::default(), variant })
    }
}

macro_rules! serialize_as {
    ($convert:expr => $($method:ident($type:ty)),*) => {$(
        fn $method(self, value: $type) -> Result<Node, Error> {
            Ok($convert(value.into()))
        }
    )*};
}

impl<'b> ser::Serializer for Serializer<'b> {
    type Ok = Node;
    type Error = Error;
    type SerializeSeq = Container<'b>;
    type SerializeTuple = Container<'b>;
    type SerializeTupleStruct = Container<'b>;
    type SerializeTupleVariant = Container<'b>;
    type SerializeMap = Container<'b>;
    type SerializeStruct = Struct<'b>;
    type SerializeStructVariant = Container<'b>;

    serialize_as!(Node::Bool => serialize_bool(bool));
    serialize_as!(number::float => serialize_f64(f64));
    serialize_as!(number::signed => serialize_i8(i8), serialize_i16(i16));
    serialize_as!(number::signed => serialize_i32(i32), serialize_i64(i64));
    serialize_as!(Node::Unsigned => serialize_u8(u8), serialize_u16(u16));
    serialize_as!(Node::Unsigned => serialize_u32(u32), serialize_u64(u64));

    fn serialize_i128(self, value: i128) -> Result<Node, Error> {
        Ok(number::integer(itoa::Buffer::new().format(value), self.0))
    }

    fn serialize_u128(self, value: u128) -> Result<Node, Error> {
        Ok(number::integer(itoa::Buffer::new().format(value), self.0))
    }

    fn serialize_f32(self, value: f32) -> Result<Node, Error> {
        // Widened directly, 0.1 would print as 0.10000000149011612.
        Ok(value.to_string().parse().map_or(Node::Null, number::float))
    }

    fn serialize_char(self, value: char) -> Result<Node, Error> {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, value: &str) -> Result<Node, Error> {
        Ok(self.0.string(value))
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<Node, Error> {
        self.collect_seq(value)
    }

    fn serialize_none(self) -> Result<Node, Error> {
        Ok(Node::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Node, Error> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<Node, Error> {
        Ok(Node::Null)
    }

    fn serialize_unit_struct(self, _: &str) -> Result<Node, Error> {
        Ok(Node::Null)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Result<Node, Error> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &str,
        value: &T,
    ) -> Result<Node, Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Result<Node, Error> {
        self.collect_map([(variant, value)])
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Container<'b>, Error> {
        self.container(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Container<'b>, Error> {
        self.container(None)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Container<'b>, Error> {
        self.container(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        variant: &str,
        _: usize,
    ) -> Result<Container<'b>, Error> {
        self.container(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Container<'b>, Error> {
        self.container(None)
    }

    fn serialize_struct(self, name: &str, _: usize) -> Result<Struct<'b>, Error> {
        match name {
            RAW_VALUE => Ok(Struct::RawValue(self.0, Node::Null)),
            _ => self.container(None).map(Struct::Fields),
        }
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        variant: &str,
        _: usize,
    ) -> Result<Container<'b>, Error> {
        self.container(Some(variant))
    }
}

impl Container<'_> {
    fn push<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        let value = value.serialize(Serializer(self.builder))?;
        self.builder.push_field(self.key, value, NOWHERE);
        Ok(())
    }

    fn end_array(self) -> Result<Node, Error> {
        let array = self.builder.close_array(self.open);
        Ok(in_variant(self.builder, self.variant, array))
    }

    fn end_object(self) -> Result<Node, Error> {
        let object = self.builder.close_object(self.open, Duplicates::KeepLast)?;
        Ok(in_variant(self.builder, self.variant, object))
    }
}

fn in_variant(builder: &mut Builder, variant: Option<(Open, Text)>, content: Node) -> Node {
    let Some((open, name)) = variant else { return content };
    builder.push_field(name, content, NOWHERE);
    builder.close_distinct(open)
}

macro_rules! serialize_as_array {
    ($($trait:ident::$method:ident),*) => {$(
        impl ser::$trait for Container<'_> {
            type Ok = Node;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
                self.push(value)
            }

            fn end(self) -> Result<Node, Error> {
                self.end_array()
            }
        }
    )*};
}

serialize_as_array!(SerializeSeq::serialize_element, SerializeTuple::serialize_element);
serialize_as_array!(SerializeTupleStruct::serialize_field, SerializeTupleVariant::serialize_field);

impl ser::SerializeMap for Container<'_> {
    type Ok = Node;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.key = match key.serialize(Serializer(self.builder))? {
            Node::String(text) | Node::Wide(text) => text,
            Node::Bool(key) => self.builder.text(&key.to_string()),
            Node::Unsigned(key) => self.builder.text(itoa::Buffer::new().format(key)),
            Node::Negative(key) => self.builder.text(itoa::Buffer::new().format(key)),
            Node::Float(key) => self.builder.text(&key.to_string()),
            Node::Null | Node::Array(_) | Node::Object(_) => {
                return Err(Problem::Expected("a string, a number or a boolean as a key").into());
            }
        };
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.push(value)
    }

    fn end(self) -> Result<Node, Error> {
        self.end_object()
    }
}

impl ser::SerializeStructVariant for Container<'_> {
    type Ok = Node;
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        key: &str,
        value: &T,
    ) -> Result<(), Error> {
        self.key = self.builder.text(key);
        self.push(value)
    }

    fn end(self) -> Result<Node, Error> {
        self.end_object()
    }
}

impl ser::SerializeStruct for Struct<'_> {
    type Ok = Node;
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        key: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        match self {
            Self::Fields(fields) => {
                ser::SerializeStructVariant::serialize_field(fields, key, value)
            }
            Self::RawValue(builder, node) => {
                if let Node::String(text) = value.serialize(Serializer(builder))? {
                    let text = builder.tree.text(text).to_owned();
                    *node = json::read_embedded(&text, builder)?;
                }
                Ok(())
            }
        }
    }

    fn end(self) -> Result<Node, Error> {
        match self {
            Self::Fields(fields) => fields.end_object(),
            Self::RawValue(_, node) => Ok(node),
        }
    }
}
