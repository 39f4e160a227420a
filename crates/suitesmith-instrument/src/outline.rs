//! The items of a file as tokens, which are the same however the file is laid out.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{ImplItem, Item, TraitItem};

use crate::program::on_large_stack;
use crate::syntax::{self, Source};
use crate::{Error, Options};

/// A function, constant, type or macro.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Definition {
    /// The type and trait of the impl that it stands in, if it does.
    pub owner: String,
    /// Its name. That of a call of a macro is the macro's.
    pub name: String,
    /// Whether code that names it behaves by what it is, as by a constant or a macro.
    pub is_inlined: bool,
    /// Each token with its line. Documentation and commas at the end of a list are left out.
    pub tokens: Vec<(String, u32)>,
}

/// The definitions that the configuration keeps, without the file's tests.
pub fn outline(text: &str, options: &Options) -> Result<Vec<Definition>, Error> {
    on_large_stack(|| {
        let mut outliner = Outliner::default();
        if let Ok(Some(file)) = syntax::parse(&Source::new(0, text), options.edition, &options.cfg)
        {
            outliner.visit_file(&file);
        }
        outliner.definitions
    })
}

#[derive(Default)]
struct Outliner {
    owner: String,
    definitions: Vec<Definition>,
}

impl Outliner {
    fn add(&mut self, name: &impl ToTokens, is_inlined: bool, item: &impl ToTokens) {
        let mut tokens = Vec::new();
        flatten(item.to_token_stream(), &mut tokens);
        self.definitions.push(Definition {
            owner: self.owner.clone(),
            name: name.to_token_stream().to_string(),
            is_inlined,
            tokens,
        });
    }
}

impl Visit<'_> for Outliner {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Fn(it) => self.add(&it.sig.ident, false, it),
            Item::Const(it) => self.add(&it.ident, true, it),
            Item::Static(it) => self.add(&it.ident, true, it),
            Item::Macro(it) if it.ident.is_some() => self.add(&it.ident, true, it),
            Item::Macro(it) => self.add(&it.mac.path, false, it),
            Item::Struct(it) => self.add(&it.ident, false, it),
            Item::Enum(it) => self.add(&it.ident, false, it),
            Item::Type(it) => self.add(&it.ident, false, it),
            Item::Mod(it) => visit::visit_item_mod(self, it),
            Item::Trait(it) => {
                self.owner = it.ident.to_string();
                it.items.iter().for_each(|it| self.visit_trait_item(it));
            }
            Item::Impl(it) => {
                let of = it.trait_.as_ref().map(|it| it.0.to_token_stream());
                self.owner = format!(
                    "{} {}",
                    it.self_ty.to_token_stream(),
                    of.unwrap_or_default()
                );
                it.items.iter().for_each(|it| self.visit_impl_item(it));
            }
            _ => {}
        }
        self.owner.clear();
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        match item {
            ImplItem::Fn(it) => self.add(&it.sig.ident, false, it),
            ImplItem::Const(it) => self.add(&it.ident, true, it),
            ImplItem::Macro(it) => self.add(&it.mac.path, false, it),
            _ => {}
        }
    }

    fn visit_trait_item(&mut self, item: &TraitItem) {
        match item {
            TraitItem::Fn(it) => self.add(&it.sig.ident, false, it),
            TraitItem::Const(it) => self.add(&it.ident, true, it),
            _ => {}
        }
    }
}

fn flatten(stream: TokenStream, tokens: &mut Vec<(String, u32)>) {
    let ends_with =
        |tokens: &[(String, u32)], text: &str| tokens.last().is_some_and(|it| it.0 == text);
    for tree in stream {
        let TokenTree::Group(group) = tree else {
            tokens.push((tree.to_string(), tree.span().start().line as u32));
            continue;
        };
        let is_doc = group
            .stream()
            .into_iter()
            .next()
            .is_some_and(|it| it.to_string() == "doc");
        if is_doc && ends_with(tokens, "#") {
            tokens.pop();
            continue;
        }
        let [open, close] = match group.delimiter() {
            Delimiter::Parenthesis => ["(", ")"],
            Delimiter::Bracket => ["[", "]"],
            _ => ["{", "}"],
        };
        tokens.push((open.to_owned(), group.span().start().line as u32));
        flatten(group.stream(), tokens);
        if ends_with(tokens, ",") {
            tokens.pop();
        }
        tokens.push((close.to_owned(), group.span().end().line as u32));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layout_comments_and_tests_do_not_count() {
        let words = |text: &str| {
            let all = outline(text, &Options::new(2021, "")).unwrap().into_iter();
            Vec::from_iter(
                all.map(|it| Vec::from_iter(it.tokens.into_iter().map(|it| it.0)).join(" ")),
            )
        };
        let spread = "/// Adds.\nfn add(\n    a: u8, // One.\n) {}\n#[cfg(test)] fn helper() {}";
        assert_eq!(words(spread), ["fn add ( a : u8 ) { }"]);
    }
}
