//! A file cut into its functions and the rest, as tokens that no change of layout alters.
//!
//! It reads tokens and no syntax, so it keeps tests and every configuration, and whatever it does
//! not understand stays in the rest.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Group, Spacing, TokenTree};
use suitesmith_core::sites::Span;

use crate::Error;
use crate::program::on_large_stack;
use crate::syntax::{self, Source, is_punct};

/// Attributes that do not make a function matter to code which never names it.
const INERT: &[&str] = &[
    "allow",
    "cfg",
    "clippy",
    "cold",
    "deny",
    "deprecated",
    "doc",
    "expect",
    "ignore",
    "inline",
    "must_use",
    "rustfmt",
    "should_panic",
    "track_caller",
    "warn",
];

/// Some code, without its comments and layout.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Tokens {
    /// All of them, one after another.
    pub text: String,
    /// Its names, and the words in its strings, which a macro may turn into names.
    pub words: BTreeSet<String>,
    /// The values of its strings.
    pub strings: BTreeSet<String>,
}

/// A function with a body, outside any other.
#[derive(Debug, Clone)]
pub struct FunctionText {
    /// Its bare name.
    pub name: String,
    /// Where it is, with its attributes.
    pub span: Span,
    /// The heads of the modules and the impl around it, and then its attributes and signature.
    pub head: Tokens,
    /// What follows.
    pub body: Tokens,
    /// Whether only code that names it can tell that it is there. That is not so for a method of
    /// a trait, `main`, or one that a macro may change.
    pub is_plain: bool,
    /// Whether its body can matter to a test that never runs it.
    pub acts_unrun: bool,
    /// Whether it is a `#[test]`.
    pub is_test: bool,
}

/// What [`dissect`] gives.
#[derive(Debug, Clone, Default)]
pub struct Dissection {
    /// In the order of the source.
    pub functions: Vec<FunctionText>,
    /// Types, constants, macros, imports and the heads of impls.
    pub rest: Tokens,
}

/// Cuts a file up. One that is no Rust is all rest.
pub fn dissect(text: &str) -> Result<Dissection, Error> {
    on_large_stack(|| {
        let (source, mut dissection) = (Source::new(0, text), Dissection::default());
        match syntax::tokens(&source) {
            Some(tokens) => dissection.items(&source, &Vec::from_iter(tokens), &Around::default()),
            None => dissection.rest.text = text.to_owned(),
        }
        dissection
    })
}

#[derive(Clone, Default)]
struct Around {
    heads: String,
    /// In a trait, an impl of one, or anything that a macro may change.
    is_special: bool,
}

impl Dissection {
    fn items(&mut self, source: &Source, tokens: &[TokenTree], around: &Around) {
        let ends_item = |it: &TokenTree| is_punct(Some(it), ';') || braces(it).is_some();
        for item in tokens.split_inclusive(ends_item) {
            let (inner, item) = split_attributes(item, true);
            self.rest.add_undocumented(inner);
            let (attributes, bare) = split_attributes(item, false);
            let words = Vec::from_iter(bare.iter().map(word));
            let has = |keyword: &str| words.iter().any(|it| it == keyword);
            let is_inert = |it: &Vec<String>| is_test(it) || INERT.contains(&&*it[0]);
            let is_changed = !paths(attributes).iter().all(is_inert);
            let name = words
                .windows(2)
                .find(|it| it[0] == "fn" && !it[1].is_empty());
            let keyword = words
                .iter()
                .find(|it| !["", "pub", "unsafe"].contains(&it.as_str()));
            let is_scope =
                keyword.is_some_and(|it| ["mod", "impl", "trait"].contains(&it.as_str()));

            match (item.split_last(), name) {
                (Some((last, head)), Some(name)) if let Some(block) = braces(last) => {
                    let mut function = FunctionText::new(source, &name[1], head, block, around);
                    function.is_plain &= !is_changed;
                    function.acts_unrun |= words
                        .iter()
                        .take_while(|it| *it != "fn")
                        .any(|it| it == "const");
                    self.functions.push(function);
                }
                (Some((last, head)), None) if is_scope && let Some(block) = braces(last) => {
                    let mut own = Tokens::default();
                    own.add_undocumented(head);
                    let inside = Around {
                        heads: around.heads.clone() + &own.text,
                        is_special: around.is_special || is_changed || has("for") || has("trait"),
                    };
                    self.rest.add_undocumented(head);
                    self.items(source, &Vec::from_iter(block.stream()), &inside);
                    self.rest.text += "} ";
                }
                // A derive or another macro may read the docs.
                _ if is_changed || has("!") => self.rest.add(item),
                _ => self.rest.add_undocumented(item),
            }
        }
    }
}

impl FunctionText {
    fn new(
        source: &Source,
        name: &str,
        head: &[TokenTree],
        block: &Group,
        around: &Around,
    ) -> Self {
        let (mut signature, mut body) = (Tokens::default(), Tokens::default());
        signature.text.clone_from(&around.heads);
        signature.add_undocumented(head);
        body.add(&Vec::from_iter(block.stream()));
        let start = source
            .bytes(head.first().map_or(block.span(), TokenTree::span))
            .start;
        // These count throughout the crate, wherever they stand.
        let global = ["impl", "macro_export", "no_mangle"];
        let declares = global
            .iter()
            .any(|it| body.text.split(' ').any(|word| word == *it));
        Self {
            name: name.to_owned(),
            span: source.span(&(start..source.bytes(block.span()).end)),
            head: signature,
            body,
            is_plain: !(around.is_special || declares || name == "main"),
            acts_unrun: declares,
            is_test: paths(split_attributes(head, false).0)
                .iter()
                .any(|it| is_test(it)),
        }
    }
}

impl Tokens {
    fn add(&mut self, tokens: &[TokenTree]) {
        for (index, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => {
                    self.text += &format!("{:?} ", group.delimiter());
                    self.add(&Vec::from_iter(group.stream()));
                    self.text += ") ";
                }
                TokenTree::Punct(punct) => {
                    self.text.push(punct.as_char());
                    self.text
                        .extend((punct.spacing() == Spacing::Alone).then_some(' '));
                }
                TokenTree::Ident(_) => {
                    let name = word(token);
                    self.text += &format!("{name} ");
                    if ["line", "column"].contains(&&*name) && is_punct(tokens.get(index + 1), '!')
                    {
                        self.text += &format!("{:?} ", token.span().start());
                    }
                    self.words.insert(name);
                }
                TokenTree::Literal(literal) => {
                    self.text += &format!("{literal} ");
                    if let syn::Lit::Str(string) = syn::Lit::new(literal.clone()) {
                        self.add_string(string.value());
                    }
                }
            }
        }
    }

    fn add_string(&mut self, value: String) {
        let words = value.split(|it: char| !it.is_alphanumeric() && it != '_');
        self.words.extend(words.map(str::to_owned));
        self.strings.insert(value);
    }

    /// Adds an item without the docs at its start.
    fn add_undocumented(&mut self, item: &[TokenTree]) {
        let (inner, item) = split_attributes(item, true);
        let (outer, bare) = split_attributes(item, false);
        for attribute in inner.chunks(3).chain(outer.chunks(2)) {
            if paths(attribute) != [["doc"]] {
                self.add(attribute);
            }
        }
        self.add(bare);
    }
}

fn braces(token: &TokenTree) -> Option<&Group> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group),
        _ => None,
    }
}

/// A name or a `!` as text, and any other token as none.
fn word(token: &TokenTree) -> String {
    match token {
        TokenTree::Ident(name) => name.to_string().trim_start_matches("r#").to_owned(),
        TokenTree::Punct(punct) if punct.as_char() == '!' => punct.to_string(),
        _ => String::new(),
    }
}

/// The inner or outer attributes at the start of some tokens, and what follows them.
fn split_attributes(tokens: &[TokenTree], are_inner: bool) -> (&[TokenTree], &[TokenTree]) {
    let length = if are_inner { 3 } else { 2 };
    let is_one =
        |it: &&[TokenTree]| is_punct(it.first(), '#') && is_punct(it.get(1), '!') == are_inner;
    tokens.split_at(length * tokens.chunks_exact(length).take_while(is_one).count())
}

/// The path of each attribute, such as `["tokio", "test"]`.
fn paths(attributes: &[TokenTree]) -> Vec<Vec<String>> {
    let path = |token: &TokenTree| {
        let TokenTree::Group(group) = token else {
            return None;
        };
        let is_part = |it: &TokenTree| matches!(it, TokenTree::Ident(_)) || is_punct(Some(it), ':');
        let parts = group.stream().into_iter().take_while(is_part);
        let names = Vec::from_iter(parts.map(|it| word(&it)).filter(|it| !it.is_empty()));
        Some(names).filter(|it| !it.is_empty())
    };
    attributes.iter().filter_map(path).collect()
}

fn is_test(path: &[String]) -> bool {
    path.last().is_some_and(|it| it == "test")
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "//! Docs.
        const N: u8 = { 1 };
        /// Adds.
        #[inline] pub fn add(a: u8) -> u8 { a + N }
        const fn two() -> u8 { 2 }
        impl S { fn new() -> S { S } }
        impl Drop for S { fn drop(&mut self) {} }
        fn hides() { impl S { fn shown() {} } }
        #[no_mangle] fn exported() {}
        #[cfg(test)] mod tests { #[test] fn t() {} }";

    #[test]
    fn functions_are_told_by_how_they_can_matter() {
        let functions = dissect(TEXT).unwrap().functions.into_iter();
        let kinds = functions.map(|it| {
            format!(
                "{} {} {} {}",
                it.name, it.is_plain, it.acts_unrun, it.is_test
            )
        });
        let expected = [
            "add true false false",
            "two true true false",
            "new true false false",
            "drop false false false",
            "hides false true false",
            "exported false false false",
            "t true false true",
        ];
        assert_eq!(Vec::from_iter(kinds), expected);
    }

    #[test]
    fn only_tokens_change_the_rest() {
        let rest = |from: &str, to: &str| dissect(&TEXT.replace(from, to)).unwrap().rest;
        let before = dissect(TEXT).unwrap().rest;
        assert_eq!(rest("Docs.", "Others.\n\n// More."), before);
        assert_eq!(rest("a + N", "a - N"), before);
        assert_ne!(rest("{ 1 }", "{ 2 }"), before);
        assert_ne!(rest("impl Drop", "impl Other"), before);
    }
}
