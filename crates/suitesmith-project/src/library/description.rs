//! rustdoc's JSON of one crate, and of the crates around it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;

use super::json::{id, inner, items, text};
use super::paths::{Paths, Reach, identifier};
use super::visibility::Visibility;
use crate::Error;

/// The format of Rust 1.95. Later ones are read as long as they keep the fields used here.
const OLDEST_FORMAT: u64 = 57;

pub struct Description {
    pub(super) document: Json,
    /// What the crate calls itself.
    pub(super) crate_name: String,
    /// How the paths of its items start in a test.
    pub(super) name: String,
    pub(super) paths: Paths,
    /// The id of each type and trait, by the path at which it is defined.
    ids: BTreeMap<String, String>,
}

/// The crates whose items stand in another's signatures.
#[derive(Default)]
pub struct Crates {
    pub(super) described: Vec<Description>,
    /// What a test calls each crate that it can name.
    names: BTreeMap<String, String>,
}

impl Description {
    /// A test calls the crate `name`, if that is not its own.
    pub fn parse(json: &[u8], name: Option<&str>, reach: Reach) -> Result<Self, Error> {
        // Types may nest as deeply as rustc allows.
        let mut parser = serde_json::Deserializer::from_slice(json);
        parser.disable_recursion_limit();
        let document =
            Json::deserialize(&mut parser).map_err(|it| Error::RustdocSyntax(it.to_string()))?;
        let version = document["format_version"].as_u64().unwrap_or(0);
        let root = &document["index"][id(&document["root"])];
        let has_moved = |item: &Json| match inner(item) {
            ("function", details) => !details["sig"]["inputs"].is_array(),
            _ => false,
        };
        if version < OLDEST_FORMAT
            || !root["inner"]["module"]["items"].is_array()
            || entries(&document["index"]).any(|(_, it)| has_moved(it))
        {
            return Err(Error::RustdocFormat(version));
        }
        let crate_name = text(&root["name"]).to_owned();
        let name = name.map_or_else(|| identifier(&crate_name), str::to_owned);
        let is_type = |it: &Json| !matches!(text(&it["kind"]), "function" | "macro" | "module");
        let own = entries(&document["paths"]).filter(|(_, it)| it["crate_id"] == 0 && is_type(it));
        Ok(Self {
            ids: own
                .map(|(id, it)| (defined(it).join("::"), id.clone()))
                .collect(),
            paths: Paths::new(&document, &name, reach),
            crate_name,
            name,
            document,
        })
    }

    /// The crate's own items in source order, which no change to rustdoc's numbering can disturb.
    pub(super) fn items(&self) -> Vec<(&String, &Json)> {
        let own = entries(&self.document["index"]).filter(|(_, it)| it["crate_id"] == 0);
        let mut own = Vec::from_iter(own);
        own.sort_by_cached_key(|(key, item)| {
            (super::json::location(item), key.parse::<u64>().ok())
        });
        own
    }

    /// Where the item with this id is defined, from its crate's name on.
    pub(super) fn defined(&self, key: &str) -> Vec<&str> {
        defined(&self.document["paths"][key])
    }
}

impl Crates {
    pub fn new(names: BTreeMap<String, String>) -> Self {
        let described = Vec::new();
        Self { described, names }
    }

    /// What a test calls a crate. One such as `clap_builder` is reached through its facade.
    pub fn name(&self, crate_name: &str) -> Option<&str> {
        let facade = || self.names.get(crate_name.rsplit_once('_')?.0);
        self.names
            .get(crate_name)
            .or_else(facade)
            .map(String::as_str)
    }

    /// Adds a crate. What `user` exports of it goes by that name.
    pub fn add(&mut self, mut other: Description, user: &Description) {
        if self.name(&other.crate_name).is_none() {
            other.paths.items.clear();
        }
        for (key, exported) in &user.paths.items {
            if let Some(id) = other.ids.get(&user.defined(key).join("::"))
                && exported.1 == Visibility::Public
                && user.document["paths"][key]["crate_id"] != 0
            {
                other.paths.items.insert(id.clone(), exported.clone());
            }
        }
        self.described.push(other);
    }

    /// Adds the crate under test, for what uses it.
    pub fn add_own(&mut self, own: Description) {
        self.described.push(own);
    }

    /// The crate that defines an item, and the item's id there.
    pub(super) fn find(&self, defined: &[&str]) -> Option<(&Description, &str)> {
        let (path, mut all) = (defined.join("::"), self.described.iter());
        all.find_map(|it| Some((it, it.ids.get(&path)?.as_str())))
    }
}

fn entries(object: &Json) -> impl Iterator<Item = (&String, &Json)> {
    object.as_object().into_iter().flatten()
}

fn defined(summary: &Json) -> Vec<&str> {
    items(&summary["path"]).iter().map(text).collect()
}
