//! The path by which a test can name each item, which is seldom where the item is defined.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde_json::Value as Json;

use super::json::{id, inner, items, text};

/// The shortest public path of each item that has one, re-exports followed.
pub fn public_paths(document: &Json, crate_name: &str) -> BTreeMap<String, String> {
    let index = &document["index"];
    let mut paths = BTreeMap::new();
    let mut seen = BTreeSet::new();
    let mut modules = VecDeque::from([(id(&document["root"]), crate_name.to_owned())]);
    while let Some((module, prefix)) = modules.pop_front() {
        if !seen.insert(module.clone()) {
            continue;
        }
        for member in items(&index[&module]["inner"]["module"]["items"]) {
            let item = &index[id(member)];
            let (target, name) = match inner(item) {
                _ if item["visibility"] != "public" => continue,
                ("use", import) if import["is_glob"] == true => {
                    modules.push_front((id(&import["id"]), prefix.clone()));
                    continue;
                }
                ("use", import) => (id(&import["id"]), text(&import["name"])),
                _ => (id(member), text(&item["name"])),
            };
            if name == "_" || name.is_empty() {
                continue;
            }
            let path = format!("{prefix}::{}", identifier(name));
            if inner(&index[&target]).0 == "module" {
                modules.push_back((target, path));
            } else {
                paths.entry(target).or_insert(path);
            }
        }
    }
    paths
}

/// A guess at the public path of another crate's item, from where it is defined.
///
/// The compiler checks each guess, and a wrong one costs only the calls that need it.
pub fn foreign_path(defined: &[&str]) -> String {
    let name = defined.last().copied().unwrap_or_default();
    let module = match defined {
        ["core" | "alloc" | "std", rest @ ..] => match rest {
            ["collections", kind @ ("hash" | "btree"), container, _] if !is_collection(name) => {
                format!("std::collections::{kind}_{container}")
            }
            ["collections", container, .., _] if !is_collection(name) => {
                format!("std::collections::{container}")
            }
            ["sync", inner @ ("atomic" | "mpsc"), .., _] => format!("std::sync::{inner}"),
            [module, .., _] => format!("std::{module}"),
            _ => "std".to_owned(),
        },
        [krate, ..] => (*krate).to_owned(),
        [] => String::new(),
    };
    format!("{module}::{name}")
}

fn is_collection(name: &str) -> bool {
    ["Map", "Set", "Deque", "Heap", "List"]
        .iter()
        .any(|suffix| name.ends_with(suffix))
}

/// The name as source spells it in every edition.
pub fn identifier(name: &str) -> String {
    if is_keyword(name) {
        format!("r#{name}")
    } else {
        name.to_owned()
    }
}

pub fn is_keyword(name: &str) -> bool {
    "abstract as async await become box break const continue do dyn else enum extern false final \
     fn for gen if impl in let loop macro match mod move mut override priv pub ref return static \
     struct trait true try type typeof unsafe unsized use virtual where while yield"
        .split(' ')
        .any(|keyword| keyword == name)
}
