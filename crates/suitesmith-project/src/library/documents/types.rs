//! Documents for the types that derive `Deserialize`, laid out as serde's attributes say.

use std::collections::BTreeMap;

use heck::{
    ToKebabCase, ToLowerCamelCase, ToShoutyKebabCase, ToShoutySnakeCase, ToSnakeCase,
    ToUpperCamelCase,
};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Map, Value as Json, json};
use suitesmith_core::{Rng, stream};

use crate::library::description::{Crates, Description};
use crate::library::json::{inner, items, tagged, text};
use crate::library::lower::Lowering;
use crate::syntax::{Head, Name, Ty};

const PER_TYPE: usize = 6;
const MAX_DEPTH: u32 = 5;

const WORDS: &[&str] = &["a", "a@example.com", "/a"];
/// What the common types of other crates look like, by name.
const TEXTS: &[(&str, &str)] = &[
    ("Date", "2024-02-29"),
    ("DateTime", "2024-02-29T12:00:00Z"),
    ("Decimal", "19.99"),
    ("IpAddr", "192.0.2.1"),
    ("Ipv4Addr", "192.0.2.1"),
    ("NaiveDate", "2024-02-29"),
    ("NaiveDateTime", "2024-02-29T12:00:00"),
    ("NaiveTime", "12:00:00"),
    ("SocketAddr", "192.0.2.1:80"),
    ("Timestamp", "2024-02-29T12:00:00Z"),
    ("Url", "https://example.com/a"),
    ("Uuid", "67e55044-10b1-426f-9247-bb680e5fe0c8"),
    ("Version", "1.2.3"),
];

/// A few for each type and variant, and near misses. The description must have the private items.
pub fn by_types(own: &Description, crates: &Crates) -> Vec<(Option<Name>, Json)> {
    let reader = Lowering::new(own, crates);
    let is_type = |item: &Json| matches!(inner(item).0, "struct" | "enum");
    let types = own.items().into_iter().filter(|(_, it)| is_type(it));
    let types = types.filter_map(|(key, it)| Some((own.paths.items.get(key)?.0.as_str(), it)));
    let mut writer = Writer {
        types: types.collect(),
        reader: &reader,
        rng: stream(0, 0),
    };
    let mut documents = Vec::new();
    for (path, item) in writer.types.clone() {
        let mut impls = items(&inner(item).1["impls"])
            .iter()
            .map(|it| &inner(reader.item(it)).1["trait"]);
        if impls.any(|it| text(&it["path"]).rsplit("::").next() == Some("Deserialize")) {
            let count = PER_TYPE.max(items(&inner(item).1["variants"]).len());
            let all = Vec::from_iter((0..count).map(|n| writer.declared(item, n, MAX_DEPTH)));
            let all = all.iter().cloned().chain(near_misses(&all[0]));
            documents.extend(all.map(|it| (Some(path.into()), it)));
        }
    }
    documents
}

/// The object without its first key, and with a value of another kind there.
fn near_misses(document: &Json) -> Vec<Json> {
    let Some((key, _)) = document.as_object().and_then(|it| it.iter().next()) else {
        return Vec::new();
    };
    let mut wrong = document.clone();
    wrong[key] = json!([[]]);
    let mut lacking = document.as_object().cloned().unwrap_or_default();
    lacking.remove(key);
    vec![lacking.into(), wrong]
}

struct Writer<'a> {
    reader: &'a Lowering<'a>,
    types: BTreeMap<&'a str, &'a Json>,
    rng: Rng,
}

impl Writer<'_> {
    fn value(&mut self, ty: &Ty, depth: u32) -> Json {
        let ty = ty.peeled();
        let args = Vec::from_iter(ty.type_args());
        if let Some(&item) = ty.path().and_then(|it| self.types.get(it)) {
            let variant = self.rng.random_range(0..64);
            return depth
                .checked_sub(1)
                .map_or(Json::Null, |it| self.declared(item, variant, it));
        }
        match (&ty.head, ty.name(), &args[..]) {
            (_, "Option", _) if depth < 2 || self.rng.random_ratio(1, 4) => Json::Null,
            (_, "Option" | "Box" | "Rc" | "Arc" | "Cow" | "NonZero", [inner]) => {
                self.value(inner, depth)
            }
            (Head::Tuple, _, parts) => parts.iter().map(|it| self.value(it, depth)).collect(),
            (_, name, [_, value, ..]) if name.ends_with("Map") => {
                json!({ "a": self.value(value, depth) })
            }
            (Head::Slice | Head::Array, _, [item, ..])
            | (_, "Vec" | "VecDeque" | "HashSet" | "BTreeSet", [item, ..]) => {
                (0..usize::from(depth > 1))
                    .map(|_| self.value(item, depth))
                    .collect()
            }
            (_, "bool", _) => json!(self.rng.random::<bool>()),
            (_, "f32" | "f64", _) => json!(1.5),
            (_, "Duration", _) => json!({ "secs": 1, "nanos": 0 }),
            _ if ty.integer_range().is_some() => json!(self.rng.random_range(0..4)),
            (_, "String" | "str", _) => json!(WORDS.choose(&mut self.rng)),
            (_, name, _) => json!(TEXTS.iter().find(|it| it.0 == name).map_or("a", |it| it.1)),
        }
    }

    /// A struct, or the variant of an enum at `position`, counted round.
    fn declared(&mut self, item: &Json, position: usize, depth: u32) -> Json {
        let style = setting(item, "rename_all");
        let variants = items(&inner(item).1["variants"]);
        if variants.is_empty() {
            return self.fields(item, style.as_deref(), depth);
        }
        let variant = self.reader.item(&variants[position % variants.len()]);
        let name = name(variant, style.as_deref());
        let style = setting(variant, "rename_all").or(setting(item, "rename_all_fields"));
        match (
            setting(item, "tag"),
            setting(item, "content"),
            self.fields(variant, style.as_deref(), depth),
        ) {
            (.., content) if setting(item, "untagged").is_some() => content,
            (Some(tag), Some(key), content) => json!({ tag: name, key: content }),
            (Some(tag), None, content) => {
                let mut entries = content.as_object().cloned().unwrap_or_default();
                entries.insert(tag, json!(name));
                entries.into()
            }
            (.., Json::Null) => json!(name),
            (.., content) => json!({ name: content }),
        }
    }

    fn fields(&mut self, item: &Json, style: Option<&str>, depth: u32) -> Json {
        let (kind, details) = tagged(&inner(item).1["kind"]);
        let ids = items(if kind == "tuple" {
            details
        } else {
            &details["fields"]
        });
        let (mut values, mut entries) = (Vec::new(), Map::new());
        for field in ids.iter().map(|it| self.reader.item(it)) {
            let value = self.value(&self.reader.ty(inner(field).1), depth);
            values.push(value.clone());
            match value {
                _ if setting(field, "skip").is_some() => {}
                _ if setting(field, "default").is_some() && self.rng.random_ratio(1, 3) => {}
                Json::Object(more) if setting(field, "flatten").is_some() => entries.extend(more),
                _ => _ = entries.insert(name(field, style), value),
            }
        }
        match &values[..] {
            [only] if kind == "tuple" || setting(item, "transparent").is_some() => only.clone(),
            _ if kind == "tuple" => values.into(),
            _ if details.is_null() => Json::Null,
            _ => entries.into(),
        }
    }
}

/// The value of `#[serde(key = "value")]`, which is empty for a bare key.
fn setting(item: &Json, key: &str) -> Option<String> {
    let attributes = items(&item["attrs"]).iter().map(|it| text(&it["other"]));
    let lists = attributes.filter_map(|it| it.strip_prefix("#[serde("));
    lists.flat_map(|it| it.split(',')).find_map(|it| {
        let rest = it.trim().strip_prefix(key)?.trim_start();
        let rest = rest
            .strip_prefix("(deserialize")
            .unwrap_or(rest)
            .trim_start();
        let is_it = rest.is_empty() || rest.starts_with(['=', ')']);
        is_it.then(|| rest.split('"').nth(1).unwrap_or_default().to_owned())
    })
}

fn name(item: &Json, style: Option<&str>) -> String {
    let name = text(&item["name"]);
    setting(item, "rename").unwrap_or_else(|| match style.unwrap_or_default() {
        "lowercase" => name.to_lowercase(),
        "UPPERCASE" => name.to_uppercase(),
        "PascalCase" => name.to_upper_camel_case(),
        "camelCase" => name.to_lower_camel_case(),
        "snake_case" => name.to_snake_case(),
        "SCREAMING_SNAKE_CASE" => name.to_shouty_snake_case(),
        "kebab-case" => name.to_kebab_case(),
        "SCREAMING-KEBAB-CASE" => name.to_shouty_kebab_case(),
        _ => name.to_owned(),
    })
}
