//! Which definitions mention which names. Two definitions of one name count as one.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::UseTree;

use crate::syntax::{is_punct, leaves};

/// Stands for I/O itself. No definition can have this name.
const IO: &str = "<io>";
/// Stands for code outside every definition.
const TOP: &str = "<top>";
const IO_MODULES: &[&str] = &["fs", "process", "net", "libc"];
/// What is in those modules and does no I/O.
const HARMLESS: &[&str] = &[
    "IpAddr",
    "Ipv4Addr",
    "Ipv6Addr",
    "SocketAddr",
    "SocketAddrV4",
    "SocketAddrV6",
    "AddrParseError",
    "ExitCode",
    "abort",
    "exit",
];
/// Methods of `Path` and `ToSocketAddrs`, and functions of `env` and `io`.
const IO_METHODS: &[&str] = &[
    "read_dir",
    "read_link",
    "symlink_metadata",
    "try_exists",
    "is_file",
    "is_dir",
    "to_socket_addrs",
    "set_current_dir",
    "stdin",
];

#[derive(Default)]
pub(crate) struct Names {
    mentions: BTreeMap<String, BTreeSet<String>>,
    pub(super) macros: BTreeSet<String>,
    /// Mentioned by every definition of the current file, so that a glob import can taint them.
    file: String,
}

impl Names {
    pub(super) fn start_file(&mut self, path: &str) {
        self.file = format!("<{path}>");
    }

    fn link(&mut self, from: &str, to: &str) {
        self.mentions
            .entry(from.to_owned())
            .or_default()
            .insert(to.to_owned());
    }

    pub(super) fn mention(&mut self, scope: &[String], name: String) {
        let file = self.file.clone();
        let from = scope.last().map_or(TOP, String::as_str);
        self.link(
            from,
            if IO_METHODS.contains(&name.as_str()) {
                IO
            } else {
                &name
            },
        );
        self.link(from, &file);
    }

    pub(super) fn mention_path(&mut self, scope: &[String], path: &syn::Path) {
        let segments: Vec<_> = path
            .segments
            .iter()
            .map(|segment| segment.ident.to_string())
            .collect();
        if is_io(&segments) {
            self.mention(scope, IO.to_owned());
        }
        segments
            .into_iter()
            .for_each(|segment| self.mention(scope, segment));
    }

    pub(super) fn mention_all(&mut self, scope: &[String], tokens: TokenStream) {
        let mut tokens = leaves(tokens).peekable();
        while let Some(token) = tokens.next() {
            if let TokenTree::Ident(name) = token {
                let is_module =
                    is_punct(tokens.peek(), ':') && IO_MODULES.iter().any(|module| name == module);
                self.mention(
                    scope,
                    if is_module {
                        IO.to_owned()
                    } else {
                        name.to_string()
                    },
                );
            }
        }
    }

    /// A method can use its type's fields, and a trait's methods run without being named.
    pub(super) fn method(&mut self, method: &Ident, self_type: &syn::Type, of_trait: bool) {
        let syn::Type::Path(path) = self_type else {
            return self.mention_all(&[method.to_string()], self_type.to_token_stream());
        };
        if let Some(last) = path.path.segments.last() {
            self.mention_path(&[method.to_string()], &path.path);
            if of_trait {
                self.link(&last.ident.to_string(), &method.to_string());
            }
        }
    }

    pub(super) fn foreign(&mut self, function: &Ident) {
        self.link(&function.to_string(), IO);
    }

    pub(super) fn import(&mut self, tree: &UseTree, path: &mut Vec<String>) {
        let (name, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                self.import(&step.tree, path);
                path.pop();
                return;
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(tree, path));
            }
            UseTree::Glob(_) => ("*".to_owned(), self.file.clone()),
            UseTree::Name(name) => (name.ident.to_string(), name.ident.to_string()),
            UseTree::Rename(rename) => (rename.ident.to_string(), rename.rename.to_string()),
        };
        // `use std::fs;` needs nothing, since `fs::write` is recognised where it is used.
        let renames_module = name != alias && IO_MODULES.contains(&name.as_str());
        let full = [&path[..], std::slice::from_ref(&name)].concat();
        if alias != "self" {
            self.link(
                &alias,
                if renames_module || is_io(&full) {
                    IO
                } else {
                    &name
                },
            );
        }
    }

    pub(super) fn define_macro(&mut self, name: &str, exported: bool) {
        self.macros.insert(name.to_owned());
        if exported {
            self.link(TOP, name);
        }
    }

    pub(super) fn used_macros(&self) -> BTreeSet<String> {
        let roots = self
            .mentions
            .iter()
            .filter(|(name, _)| !self.macros.contains(*name));
        let mentioned = roots.flat_map(|(_, mentions)| mentions).map(String::as_str);
        let reached = closure(mentioned.collect(), |name| {
            self.mentions
                .get(name)
                .into_iter()
                .flatten()
                .map(String::as_str)
                .collect()
        });
        let used = self
            .macros
            .iter()
            .filter(|name| reached.contains(name.as_str()));
        used.cloned().collect()
    }

    pub(crate) fn reaching_io(&self) -> BTreeSet<&str> {
        let mut users: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (user, names) in &self.mentions {
            names
                .iter()
                .for_each(|name| users.entry(name).or_default().push(user));
        }
        closure(vec![IO], |name| {
            users.get(name).cloned().unwrap_or_default()
        })
    }
}

fn is_io(path: &[String]) -> bool {
    path.windows(2)
        .any(|pair| IO_MODULES.contains(&pair[0].as_str()) && !HARMLESS.contains(&pair[1].as_str()))
}

fn closure<'a>(
    mut pending: Vec<&'a str>,
    next: impl Fn(&'a str) -> Vec<&'a str>,
) -> BTreeSet<&'a str> {
    let mut reached = BTreeSet::new();
    while let Some(name) = pending.pop() {
        if reached.insert(name) {
            pending.extend(next(name));
        }
    }
    reached
}
