//! How the files of a crate name each other: as modules, by `include!`, or as text.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;

use crate::patch::Bytes;
use crate::syntax::{Source, is_punct};

/// The references among a crate's files.
pub(crate) struct Modules<'a> {
    files: BTreeMap<String, usize>,
    paths: &'a [String],
    /// For each file, the files that it brings in as code, and where it does so.
    children: Vec<Vec<(usize, Bytes)>>,
    texts: BTreeSet<usize>,
}

impl<'a> Modules<'a> {
    pub(crate) fn new(paths: &'a [String]) -> Self {
        Self {
            files: (paths.iter().enumerate())
                .map(|(file, path)| (joined("", path), file))
                .collect(),
            paths,
            children: vec![Vec::new(); paths.len()],
            texts: BTreeSet::new(),
        }
    }

    /// Reads tokens and not items, since macros declare modules too.
    pub(crate) fn add(&mut self, source: &Source, module: &syn::File) {
        self.scan(source, module.to_token_stream(), "");
    }

    pub(crate) fn children(&self, file: usize) -> &[(usize, Bytes)] {
        &self.children[file]
    }

    /// The files that another brings in as code.
    pub(crate) fn declared(&self) -> BTreeSet<usize> {
        let children = self.children.iter().flatten();
        children.map(|(child, _)| *child).collect()
    }

    /// Whether `include_str!` or `include_bytes!` names the file.
    pub(crate) fn is_text(&self, file: usize) -> bool {
        self.texts.contains(&file)
    }

    /// `inline` is the folder of the inline modules around the tokens, such as `a/b/`.
    fn scan(&mut self, source: &Source, tokens: TokenStream, inline: &str) {
        let tokens = Vec::from_iter(tokens);
        // The values of `#[path]` on the item that is being read.
        let mut paths = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            let before = |steps| tokens.get(index.wrapping_sub(steps));
            let word = |steps| before(steps).map(ToString::to_string).unwrap_or_default();
            let is_module = matches!(before(2), Some(TokenTree::Ident(it)) if it == "mod");
            match token {
                TokenTree::Punct(end) if end.as_char() == ';' && is_module => {
                    let place = source.bytes(end.span());
                    for child in self.module(source.file, inline, &word(1), &paths) {
                        self.children[source.file].push((child, place.clone()));
                    }
                    paths.clear();
                }
                TokenTree::Group(attribute) if is_punct(before(1), '#') => {
                    paths.extend(path_values(attribute.stream()));
                    self.scan(source, attribute.stream(), inline);
                }
                TokenTree::Group(body) if is_module && body.delimiter() == Delimiter::Brace => {
                    let folder = paths.pop().unwrap_or_else(|| word(1).replace("r#", ""));
                    self.scan(source, body.stream(), &format!("{inline}{folder}/"));
                    paths.clear();
                }
                TokenTree::Group(group) => {
                    if is_punct(before(1), '!') && matches!(before(2), Some(TokenTree::Ident(_))) {
                        self.invocation(source, &word(2), group);
                    }
                    self.scan(source, group.stream(), inline);
                }
                _ => {}
            }
        }
    }

    fn invocation(&mut self, source: &Source, name: &str, arguments: &proc_macro2::Group) {
        let named = arguments.stream().into_iter().next().and_then(string);
        let folder = folder_of(&self.paths[source.file]);
        let Some(&file) = named.and_then(|path| self.files.get(&joined(folder, &path))) else {
            return;
        };
        match name {
            "include" => self.children[source.file].push((file, source.bytes(arguments.span()))),
            "include_str" | "include_bytes" => _ = self.texts.insert(file),
            _ => {}
        }
    }

    /// The files of `mod name;`, by the Rust Reference's rules for module source file names.
    fn module(&self, parent: usize, inline: &str, name: &str, paths: &[String]) -> Vec<usize> {
        let (parent, name) = (&self.paths[parent], name.trim_start_matches("r#"));
        let beside = folder_of(parent);
        // A root, a `mod.rs` and a file named by `#[path]` have no folder of their own.
        let own = parent.strip_suffix(".rs").unwrap_or(parent);
        let find = |folders: &[&str], path: &str| {
            let mut paths = folders
                .iter()
                .map(|it| joined(it, &format!("{inline}{path}")));
            paths.find_map(|path| self.files.get(&path).copied())
        };
        let folders = match inline {
            "" => &[beside][..],
            _ => &[own, beside],
        };
        let named = Vec::from_iter(paths.iter().filter_map(|path| find(folders, path)));
        if !named.is_empty() {
            return named;
        }
        let in_folder = |folder| {
            let file = find(&[folder], &format!("{name}.rs"));
            file.or_else(|| find(&[folder], &format!("{name}/mod.rs")))
        };
        Vec::from_iter(in_folder(own).or_else(|| in_folder(beside)))
    }
}

/// Each `path = "…"` of an attribute, even under `cfg_attr`.
fn path_values(attribute: TokenStream) -> Vec<String> {
    let tokens = Vec::from_iter(crate::syntax::leaves(attribute));
    let pairs = tokens.windows(3).filter(|it| it[0].to_string() == "path");
    pairs.filter_map(|it| string(it[2].clone())).collect()
}

fn string(token: TokenTree) -> Option<String> {
    Some(syn::parse2::<syn::LitStr>(token.into()).ok()?.value())
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once(['/', '\\'])
        .map_or("", |(folder, _)| folder)
}

/// `path` as seen from `folder`, with no `.`, and `..` only at its start.
fn joined(folder: &str, path: &str) -> String {
    let mut names = Vec::new();
    for name in [folder, path].iter().flat_map(|it| it.split(['/', '\\'])) {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|last| *last != "..") => _ = names.pop(),
            _ => names.push(name),
        }
    }
    names.join("/")
}
