//! Within each crate of the workspace, modules import each other in no circle.
//!
//! A use of what a parent re-exports counts as a use of the child that has it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};

type Module = Vec<String>;

/// The paths that one module names, and the names that its `use` lines give.
#[derive(Default)]
struct Mentions {
    paths: Vec<Vec<String>>,
    exports: BTreeMap<String, Vec<String>>,
    children: Vec<String>,
}

impl Mentions {
    fn add_use(&mut self, mut path: Vec<String>, tree: &syn::UseTree) {
        let (name, alias) = match tree {
            syn::UseTree::Path(it) => {
                path.push(it.ident.to_string());
                return self.add_use(path, &it.tree);
            }
            syn::UseTree::Group(it) => {
                return it
                    .items
                    .iter()
                    .for_each(|it| self.add_use(path.clone(), it));
            }
            syn::UseTree::Glob(_) => return self.paths.push(path),
            syn::UseTree::Name(it) => (&it.ident, &it.ident),
            syn::UseTree::Rename(it) => (&it.ident, &it.rename),
        };
        path.push(name.to_string());
        self.exports.insert(alias.to_string(), path.clone());
        self.paths.push(path);
    }
}

impl Visit<'_> for Mentions {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(
            path.segments
                .iter()
                .map(|it| it.ident.to_string())
                .collect(),
        );
        visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    /// Modules inside a file are its tests.
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if item.content.is_none() && item.ident != "tests" {
            self.children.push(item.ident.to_string());
        }
    }
}

fn read(file: &Path, folder: &Path, module: Module, all: &mut BTreeMap<Module, Mentions>) {
    let mut mentions = Mentions::default();
    mentions.visit_file(&syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap());
    for child in &mentions.children {
        let inner = folder.join(child);
        for file in [inner.with_extension("rs"), inner.join("mod.rs")]
            .iter()
            .filter(|it| it.exists())
        {
            read(
                file,
                &inner,
                [&module[..], std::slice::from_ref(child)].concat(),
                all,
            );
        }
    }
    all.insert(module, mentions);
}

/// The module that defines what `path` names, as seen from the module `at`.
fn resolve(all: &BTreeMap<Module, Mentions>, mut at: Module, path: &[String]) -> Option<Module> {
    for (position, name) in path.iter().enumerate() {
        match name.as_str() {
            "crate" => at.clear(),
            "super" => _ = at.pop(),
            "self" => {}
            _ if all.get(&at)?.children.contains(name) => at.push(name.clone()),
            _ if position == 0 => return None,
            _ => {
                let export = all[&at].exports.get(name).filter(|it| it[..] != *path);
                return export
                    .and_then(|it| resolve(all, at.clone(), it))
                    .or(Some(at));
            }
        }
    }
    Some(at)
}

/// The modules that are in a circle, or between two.
fn circles(all: &BTreeMap<Module, Mentions>) -> BTreeSet<(String, String)> {
    let mut edges = BTreeSet::new();
    for (from, mentions) in all {
        for to in mentions
            .paths
            .iter()
            .filter_map(|it| resolve(all, from.clone(), it))
        {
            // The edge is between the two siblings that hold them.
            if let Some(depth) = from.iter().zip(&to).position(|(a, b)| a != b) {
                edges.insert((from[..=depth].join("::"), to[..=depth].join("::")));
            }
        }
    }
    loop {
        let (sources, sinks): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        let before = edges.len();
        edges.retain(|(from, to)| sinks.contains(from) && sources.contains(to));
        if edges.len() == before {
            return edges;
        }
    }
}

fn circles_in(source: &Path) -> BTreeSet<(String, String)> {
    let mut all = BTreeMap::new();
    for root in ["lib.rs", "main.rs"]
        .map(|it| source.join(it))
        .iter()
        .filter(|it| it.exists())
    {
        read(root, source, Vec::new(), &mut all);
    }
    assert!(!all.is_empty(), "{source:?}");
    circles(&all)
}

#[test]
fn no_module_is_in_a_circle() {
    let crates = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).unwrap();
    let found = crates
        .map(|it| it.unwrap())
        .map(|it| (it.file_name(), circles_in(&it.path().join("src"))));
    let found = Vec::from_iter(found.filter(|(_, it)| !it.is_empty()));
    assert!(found.is_empty(), "{found:?}");
}

#[test]
fn a_circle_through_a_re_export_is_found() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("lib.rs", "mod a; mod b; mod c; pub use a::A;"),
        ("a.rs", "pub struct A(crate::b::B, crate::c::C);"),
        ("b.rs", "use crate::A; pub struct B;"),
        ("c.rs", "pub struct C;"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let expected = [("a", "b"), ("b", "a")].map(|(from, to)| (from.to_owned(), to.to_owned()));
    assert_eq!(circles_in(folder.path()), expected.into());
}
