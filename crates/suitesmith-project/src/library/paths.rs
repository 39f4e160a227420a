//! The path by which a test can name each item, which is seldom where the item is defined.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde_json::Value as Json;

use super::json::{id, inner, items, text};
use super::visibility::Visibility;
use crate::syntax::Name;

/// Modules that export each other give paths without end.
const MAX_NESTING: usize = 8;

/// Which of a crate's items tests may name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Public,
    /// Those of a library too that only a test inside it can.
    Private,
    /// All of a binary's, which no test outside it can.
    Binary,
}

impl Reach {
    pub fn with_private(self) -> Self {
        if self == Self::Public {
            Self::Private
        } else {
            self
        }
    }
}

#[derive(Default)]
pub struct Paths {
    /// By id, the most visible and then the shortest path of each item that has one.
    pub items: BTreeMap<String, (String, Visibility)>,
    /// The file of each module that has one of its own.
    pub module_files: BTreeMap<Name, String>,
}

impl Paths {
    pub fn new(document: &Json, crate_name: &str, reach: Reach) -> Self {
        let mut paths = Self::default();
        let root = match reach {
            Reach::Binary => Visibility::Within(crate_name.into()),
            _ => Visibility::Public,
        };
        paths.add(document, crate_name, &root, false);
        if reach != Reach::Public {
            paths.add(document, crate_name, &root, true);
            paths.add_files(document, &document["root"], crate_name, "");
        }
        paths
    }

    /// Walks the modules, and follows public re-exports.
    fn add(&mut self, document: &Json, crate_name: &str, root: &Visibility, with_private: bool) {
        let index = &document["index"];
        let mut seen = BTreeSet::new();
        let first = (id(&document["root"]), crate_name.to_owned(), root.clone());
        let mut modules = VecDeque::from([first]);
        while let Some((module, prefix, outer)) = modules.pop_front() {
            // A re-export of a whole module leaves its private items behind.
            let defined = items(&document["paths"][&module]["path"])
                .iter()
                .skip(1)
                .map(text);
            let is_own_path = defined.map(identifier).eq(prefix.split("::").skip(1));
            let shows_private = with_private && is_own_path;
            if !seen.insert((module.clone(), with_private.then(|| prefix.clone())))
                || prefix.matches("::").count() > MAX_NESTING
            {
                continue;
            }
            for member in items(&index[&module]["inner"]["module"]["items"]) {
                let item = &index[id(member)];
                let visible = visibility(item, crate_name).and(&outer);
                let (target, name) = match inner(item) {
                    (kind, _)
                        if item["visibility"] != "public" && (kind == "use" || !shows_private) =>
                    {
                        continue;
                    }
                    ("use", import) if import["is_glob"] == true => {
                        modules.push_front((id(&import["id"]), prefix.clone(), visible));
                        continue;
                    }
                    ("use", import) => (id(&import["id"]), text(&import["name"])),
                    _ => (id(member), text(&item["name"])),
                };
                if name == "_" || name.is_empty() || visible == Visibility::Nowhere {
                    continue;
                }
                let path = format!("{prefix}::{}", identifier(name));
                let is_wider = |(_, old): &(String, Visibility)| {
                    *old != visible && old.clone().and(&visible) == *old
                };
                if inner(&index[&target]).0 == "module" {
                    modules.push_back((target, path, visible));
                } else if self.items.get(&target).is_none_or(is_wider) {
                    self.items.insert(target, (path, visible));
                }
            }
        }
    }

    fn add_files(&mut self, document: &Json, module: &Json, path: &str, parent_file: &str) {
        let module = &document["index"][id(module)];
        let file = text(&module["span"]["filename"]);
        if file != parent_file {
            self.module_files.insert(path.into(), file.to_owned());
        }
        for member in items(&module["inner"]["module"]["items"]) {
            let item = &document["index"][id(member)];
            if inner(item).0 == "module" {
                let path = format!("{path}::{}", text(&item["name"]));
                self.add_files(document, member, &path, file);
            }
        }
    }
}

/// What an item's own `pub` allows.
pub fn visibility(item: &Json, crate_name: &str) -> Visibility {
    match &item["visibility"] {
        it if it == "crate" => Visibility::Within(crate_name.into()),
        it if it.is_object() => {
            Visibility::Within(format!("{crate_name}{}", text(&it["restricted"]["path"])).into())
        }
        _ => Visibility::Public,
    }
}

/// A guess at the public path of another crate's item, from where it is defined.
///
/// The compiler checks each guess, and a wrong one costs only the calls that need it.
pub fn foreign_path(defined: &[&str], crate_name: Option<&str>) -> String {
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
            ["os", "fd", ..] => "std::os::fd".to_owned(),
            ["os", system, module, .., _] => format!("std::os::{system}::{module}"),
            [module, .., _] => format!("std::{module}"),
            _ => "std".to_owned(),
        },
        [krate, ..] => crate_name.unwrap_or(krate).to_owned(),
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
