//! The names of macros, and those that stand for their metavariables.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::Macro;
use syn::ext::IdentExt;

use super::leaves;

/// Starts the placeholder for an identifier.
pub(super) const NAME: &str = "__name_";

/// Starts the placeholder for any other fragment.
pub(super) const FRAGMENT: &str = "__fragment_";

pub(crate) fn is_metavariable(ident: &Ident) -> bool {
    ident.to_string().starts_with(NAME) || is_fragment(ident)
}

/// Whether it may stand for any code at all.
pub(crate) fn is_fragment(ident: &Ident) -> bool {
    ident.to_string().starts_with(FRAGMENT)
}

pub(crate) fn macro_name(invocation: &Macro) -> String {
    invocation
        .path
        .segments
        .last()
        .map(|last| last.ident.unraw().to_string())
        .unwrap_or_default()
}

pub(crate) fn is_exported(definition: &syn::ItemMacro) -> bool {
    let attributes = definition.attrs.iter();
    let mut words = attributes.flat_map(|it| leaves(it.meta.to_token_stream()));
    words.any(|word| word.to_string() == "macro_export")
}
