//! A map as fields and tables, and its text in TOON and JSON.

use std::collections::BTreeMap;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map as Object, Value, json};

use crate::config::MapFormat;
use crate::toon::{self, DecodeOptions, Delimiter};

/// The columns that hold a list: an array in JSON, and one cell with spaces in TOON.
const LISTS: [&str; 7] = ["uses", "usedBy", "users", "exports", "classes", "tokens", "files"];

pub(super) const COMPONENTS: Schema =
    Schema::new("components", &["name", "path", "type", "framework", "uses", "usedBy"], 1);
pub(super) const ROUTES: Schema = Schema::new("routes", &["route", "component"], 2).optional();
pub(super) const METADATA: Schema = Schema::new("metadata", &["name", "path"], 1).optional();
pub(super) const EXTERNAL: Schema = Schema::new("external", &["name", "path"], 1).optional();
pub(super) const PACKAGES: Schema = Schema::new("packages", &["name", "version", "users"], 1);
pub(super) const UTILITIES: Schema = Schema::new("utilities", &["path", "exports", "users"], 1);
pub(super) const STYLES: Schema = Schema::new("styles", &["path", "classes", "tokens", "users"], 1);
pub(super) const CYCLES: Schema = Schema::new("cycles", &["files"], 1);
pub(super) const QUERIES: Schema =
    Schema::new("queries", &["file", "client", "method", "target"], 4);
pub(super) const API_ROUTES: Schema = Schema::new("apiRoutes", &["route", "method", "file"], 3);
pub(super) const ENV: Schema = Schema::new("env", &["name", "users"], 1);

/// One of the four files of a map folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MapKind {
    Index,
    ComponentUsage,
    Dependencies,
    DataFlow,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Schema {
    pub name: &'static str,
    pub columns: &'static [&'static str],
    /// How many leading columns identify a row.
    key_length: usize,
    /// Whether a table without rows is left out.
    is_optional: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Map {
    pub kind: MapKind,
    /// Only the index has any.
    pub fields: Object<String, Value>,
    /// In the order of [`MapKind::schemas`].
    pub tables: Vec<Table>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Table {
    pub schema: Schema,
    /// Sorted by their keys, which all differ.
    pub rows: Vec<Vec<String>>,
}

/// A map, a table or some cells of a row, as one format writes it.
struct Written<T>(T, MapFormat);

/// Cells with the names of their columns.
struct Cells<'a>(&'a [&'static str], &'a [String]);

impl MapKind {
    pub const ALL: [Self; 4] =
        [Self::Index, Self::ComponentUsage, Self::Dependencies, Self::DataFlow];

    /// Its path within a map folder.
    pub fn path(self, format: MapFormat) -> String {
        let stem = match self {
            Self::Index => "index",
            Self::ComponentUsage => "relationships/component-usage",
            Self::Dependencies => "relationships/dependencies",
            Self::DataFlow => "relationships/data-flow",
        };
        format!("{stem}.{}", if format == MapFormat::Json { "json" } else { "toon" })
    }

    /// What a file of this name or path holds.
    pub fn of_file(path: &str) -> Option<(Self, MapFormat)> {
        let name = path.rsplit('/').next();
        let formats = [MapFormat::Toon, MapFormat::Json];
        let mut all = Self::ALL.into_iter().flat_map(|kind| formats.map(|format| (kind, format)));
        all.find(|(kind, format)| kind.path(*format).rsplit('/').next() == name)
    }

    fn schemas(self) -> &'static [Schema] {
        match self {
            Self::Index => &[],
            Self::ComponentUsage => &[COMPONENTS, ROUTES, METADATA, EXTERNAL],
            Self::Dependencies => &[PACKAGES, UTILITIES, STYLES, CYCLES],
            Self::DataFlow => &[QUERIES, API_ROUTES, ENV],
        }
    }
}

impl Schema {
    const fn new(name: &'static str, columns: &'static [&'static str], key_length: usize) -> Self {
        Self { name, columns, key_length, is_optional: false }
    }

    const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    pub fn key(self, row: &[String]) -> &[String] {
        &row[..self.key_length]
    }
}

pub(super) fn is_list(column: &str) -> bool {
    LISTS.contains(&column)
}

/// The cell that holds `words`, sorted. No word may hold a space.
pub(super) fn list(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let words: Vec<_> = words.into_iter().collect();
    let mut sorted: Vec<_> = words.iter().map(AsRef::as_ref).collect();
    sorted.sort_unstable();
    sorted.dedup();
    sorted.join(" ")
}

pub(super) fn words(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(' ').filter(|word| !word.is_empty())
}

impl Table {
    /// Of several rows with one key, the last stands.
    pub fn new(schema: Schema, rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let mut rows = Vec::from_iter(rows);
        rows.reverse();
        rows.sort_by(|a, b| schema.key(a).cmp(schema.key(b)));
        rows.dedup_by(|a, b| schema.key(a) == schema.key(b));
        Self { schema, rows }
    }

    pub fn row(&self, key: &[String]) -> Option<&Vec<String>> {
        let found = self.rows.binary_search_by(|row| self.schema.key(row).cmp(key));
        found.ok().map(|position| &self.rows[position])
    }

    fn from_value(schema: Schema, value: Option<Value>) -> Option<Self> {
        let row = |name: Option<&String>, object: &Value| -> Option<Vec<String>> {
            let columns = schema.columns.iter().skip(usize::from(name.is_some()));
            let cells = columns.map(|&column| match object.get(column)? {
                Value::Array(items) => Some(list(items.iter().filter_map(Value::as_str))),
                other => other.as_str().map(str::to_owned),
            });
            name.cloned().map(Some).into_iter().chain(cells).collect()
        };
        let rows: Option<Vec<_>> = match &value {
            None => schema.is_optional.then(Vec::new),
            Some(Value::Array(rows)) => rows.iter().map(|object| row(None, object)).collect(),
            Some(Value::Object(rows)) => {
                rows.iter().map(|(name, it)| row(Some(name), it)).collect()
            }
            Some(_) => None,
        };
        Some(Self::new(schema, rows?))
    }

    /// Of the components table: the total, a count for each type, and the number of uses.
    fn statistics(&self) -> Value {
        let mut types = BTreeMap::<_, usize>::new();
        for row in &self.rows {
            let plural = if row[2] == "ui" { "ui".to_owned() } else { format!("{}s", row[2]) };
            *types.entry(plural).or_default() += 1;
        }
        let mut statistics = json!({ "totalComponents": self.rows.len() });
        for (plural, count) in types {
            statistics[plural] = count.into();
        }
        statistics["totalRelationships"] = self.relationships().into();
        statistics
    }

    /// Of the components table: the number of uses.
    pub fn relationships(&self) -> usize {
        self.rows.iter().map(|row| words(&row[4]).count()).sum()
    }
}

impl Map {
    pub fn of_tables(kind: MapKind, tables: Vec<Table>) -> Self {
        Self { kind, fields: Object::new(), tables }
    }

    pub fn table(&self, schema: Schema) -> Option<&Table> {
        self.tables.iter().find(|table| table.schema == schema)
    }

    pub fn render(&self, format: MapFormat, delimiter: Delimiter) -> String {
        let map = Written(self, format);
        let text = match format {
            MapFormat::Toon => toon::encode_portable(&map, delimiter),
            MapFormat::Json => serde_json::to_string_pretty(&map).expect("every key is a string"),
        };
        text + "\n"
    }

    /// `None` unless `text` is a map of this kind.
    pub fn parse(kind: MapKind, format: MapFormat, text: &str) -> Option<Self> {
        Self::decode(kind, format, text, &DecodeOptions::default())
    }

    /// [`Self::parse`], whatever lengths the tables declare. When two branches each add a row, git
    /// merges both rows and keeps the length that the two agree on.
    pub fn parse_miscounted(kind: MapKind, format: MapFormat, text: &str) -> Option<Self> {
        let map = Self::decode(kind, format, text, &DecodeOptions::default().strict(false));
        map.filter(|_| !crate::text::has_conflict(text))
    }

    fn decode(
        kind: MapKind,
        format: MapFormat,
        text: &str,
        options: &DecodeOptions,
    ) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let value = match format {
            MapFormat::Toon => toon::decode(&text, options).ok()?,
            MapFormat::Json => serde_json::from_str(&text).ok()?,
        };
        let Value::Object(mut fields) = value else { return None };
        let take = |schema: &Schema| Table::from_value(*schema, fields.shift_remove(schema.name));
        let tables = kind.schemas().iter().map(take).collect::<Option<_>>()?;
        fields.shift_remove("statistics");
        let is_whole = match kind {
            MapKind::Index => fields.contains_key("framework") && fields.contains_key("maps"),
            _ => fields.is_empty(),
        };
        is_whole.then_some(Self { kind, fields, tables })
    }
}

impl Serialize for Written<&Map> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Self(map, format), mut object) = (self, serializer.serialize_map(None)?);
        map.fields.iter().try_for_each(|(key, value)| object.serialize_entry(key, value))?;
        for table in map.tables.iter().filter(|it| !it.schema.is_optional || !it.rows.is_empty()) {
            object.serialize_entry(table.schema.name, &Written(table, *format))?;
        }
        if let Some(components) = map.table(COMPONENTS) {
            object.serialize_entry("statistics", &components.statistics())?;
        }
        object.end()
    }
}

impl Serialize for Written<&Table> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(Table { schema, rows }, format) = self;
        let cells = |first: usize, row| Written(Cells(&schema.columns[first..], row), format);
        if *schema == COMPONENTS && format == MapFormat::Json {
            serializer.collect_map(rows.iter().map(|row| (&row[0], cells(1, &row[1..]))))
        } else {
            serializer.collect_seq(rows.iter().map(|row| cells(0, row)))
        }
    }
}

impl Serialize for Written<Cells<'_>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(Cells(columns, cells), format) = self;
        let mut object = serializer.serialize_map(Some(cells.len()))?;
        for (column, cell) in columns.iter().zip(*cells) {
            if *format == MapFormat::Json && is_list(column) {
                object.serialize_entry(column, &Vec::from_iter(words(cell)))?;
            } else {
                object.serialize_entry(column, cell)?;
            }
        }
        object.end()
    }
}
