//! Keeps the rest of a file in which the parser rejects an item.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::quote_spanned;

use super::is_punct;

/// The macro whose argument a rejected item becomes, so that it can be listed.
pub(crate) const UNPARSED: &str = "__unparsed";

/// The same items, with those that do not parse inside [`UNPARSED`]. A module, trait or `impl` that
/// does not parse keeps those of its own that do.
pub(super) fn sound_items(tokens: TokenStream) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let parses = |item: &TokenStream| syn::parse2::<syn::File>(item.clone()).is_ok();
    let repaired = |item: &[TokenTree]| {
        let (TokenTree::Group(body), head) = item.split_last()? else {
            return None;
        };
        let mut members = Group::new(Delimiter::Brace, sound_items(body.stream()));
        members.set_span(body.span());
        Some(head.iter().cloned().chain([members.into()]).collect()).filter(parses)
    };
    items(&tokens)
        .map(|item| {
            let whole = Some(item.iter().cloned().collect()).filter(parses);
            let sound = whole.or_else(|| holds_items(item).then(|| repaired(item))?);
            sound.unwrap_or_else(|| unparsed(item))
        })
        .collect()
}

fn unparsed(item: &[TokenTree]) -> TokenStream {
    let span = item[0].span();
    let name = Ident::new(UNPARSED, span);
    quote_spanned!(span=> #name! { #(#item)* })
}

/// Splits after each `;` and each pair of braces.
pub(super) fn items(tokens: &[TokenTree]) -> impl Iterator<Item = &[TokenTree]> {
    tokens.split_inclusive(|token| match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        _ => is_punct(Some(token), ';'),
    })
}

/// Whether it is a module, trait or `impl`.
pub(super) fn holds_items(item: &[TokenTree]) -> bool {
    let mut words = item.iter().map(ToString::to_string);
    let keyword = words.find(|word| ["fn", "impl", "mod", "trait"].contains(&word.as_str()));
    keyword.is_some_and(|keyword| keyword != "fn")
}
