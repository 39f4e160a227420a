//! Evaluating `cfg`, and pruning what it turns off.

use std::collections::BTreeSet;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Meta};

use super::{is_metavariable, is_punct, macro_name, recovery};

/// The settings that are on, each as `name` or `name="value"`.
#[derive(Debug, Clone)]
pub(crate) struct Cfg {
    settings: BTreeSet<String>,
    /// Whether every other setting is known to be off.
    complete: bool,
}

impl Cfg {
    pub(crate) fn new(printed: &str) -> Self {
        let settings = printed
            .lines()
            .map(str::trim)
            .filter(|setting| *setting != "test");
        Self {
            settings: settings.map(str::to_owned).collect(),
            complete: true,
        }
    }

    /// Knows only that `test` is off.
    pub(crate) fn unknown() -> Self {
        Self {
            settings: BTreeSet::new(),
            complete: false,
        }
    }

    /// `None` if it cannot be told, as when a macro's argument decides.
    pub(crate) fn holds(&self, predicate: TokenStream) -> Option<bool> {
        self.evaluate(split(predicate).first()?)
    }

    fn evaluate(&self, predicate: &[TokenTree]) -> Option<bool> {
        match predicate {
            [TokenTree::Ident(name), TokenTree::Group(group)] => {
                let values: Vec<_> = split(group.stream())
                    .iter()
                    .map(|part| self.evaluate(part))
                    .collect();
                let deciding = name != "all" && name != "cfg";
                let known = values.iter().all(Option::is_some).then_some(!deciding);
                let value = if values.contains(&Some(deciding)) {
                    deciding
                } else {
                    known?
                };
                Some(value != (name == "not"))
            }
            [TokenTree::Ident(name)] if name == "true" || name == "false" || name == "test" => {
                Some(name == "true")
            }
            _ if !self.complete => None,
            [TokenTree::Ident(name)] if !is_metavariable(name) => {
                Some(self.settings.contains(&name.to_string()))
            }
            [TokenTree::Ident(name), _, TokenTree::Literal(value)] if !is_metavariable(name) => {
                let value: syn::LitStr = syn::parse2(value.to_token_stream()).ok()?;
                Some(
                    self.settings
                        .contains(&format!("{name}=\"{}\"", value.value())),
                )
            }
            _ => None,
        }
    }

    /// False for test code and configured-out code.
    pub(crate) fn keeps(&self, attributes: &[Attribute]) -> bool {
        attributes
            .iter()
            .all(|attribute| self.allows(&attribute.meta))
    }

    fn allows(&self, meta: &Meta) -> bool {
        match meta {
            Meta::List(list) if list.path.is_ident("cfg") => {
                self.holds(list.tokens.clone()) != Some(false)
            }
            Meta::List(list) if list.path.is_ident("cfg_attr") => {
                let parts = split(list.tokens.clone()).into_iter().skip(1);
                let mut metas =
                    parts.filter_map(|part| syn::parse2(part.into_iter().collect()).ok());
                self.holds(list.tokens.clone()) != Some(true)
                    || metas.all(|meta| self.allows(&meta))
            }
            _ => meta
                .path()
                .segments
                .last()
                .is_none_or(|last| last.ident != "test" && last.ident != "bench"),
        }
    }

    /// The last name of each path that an attribute derives.
    pub(crate) fn derived(&self, meta: &Meta) -> Vec<String> {
        let Meta::List(list) = meta else {
            return Vec::new();
        };
        let parts = split(list.tokens.clone()).into_iter();
        if list.path.is_ident("derive") {
            let names = parts.filter_map(|path| match path.last() {
                Some(TokenTree::Ident(name)) if !is_metavariable(name) => Some(name.to_string()),
                _ => None,
            });
            return names.collect();
        }
        if !list.path.is_ident("cfg_attr") || self.holds(list.tokens.clone()) == Some(false) {
            return Vec::new();
        }
        let metas = parts
            .skip(1)
            .filter_map(|it| syn::parse2(it.into_iter().collect()).ok());
        metas.flat_map(|meta| self.derived(&meta)).collect()
    }

    /// The items of the branch that a `cfg_if!` or `cfg_select!` takes, if that can be told.
    fn selected_items(&self, item: &syn::Item) -> Option<Vec<syn::Item>> {
        let syn::Item::Macro(syn::ItemMacro { mac, .. }) = item else {
            return None;
        };
        if !["cfg_if", "cfg_select"].contains(&macro_name(mac).as_str()) {
            return None;
        }
        let tokens = Vec::from_iter(mac.tokens.clone());
        for branch in recovery::items(&tokens) {
            let (TokenTree::Group(body), head) = branch.split_last()? else {
                return None;
            };
            let head = &head[usize::from(is_punct(head.first(), ','))..];
            let is_taken = match head {
                [_otherwise] => true,
                [.., hash, TokenTree::Group(attribute)] if is_punct(Some(hash), '#') => {
                    self.holds(attribute.stream())?
                }
                [TokenTree::Ident(wild), _, _] if wild == "_" => true,
                [predicate @ .., _, _] => self.evaluate(predicate)?,
                [] => return None,
            };
            if is_taken {
                return Some(syn::parse2::<syn::File>(body.stream()).ok()?.items);
            }
        }
        Some(Vec::new())
    }

    pub(crate) fn prune_file(&self, file: &mut syn::File) {
        Pruner(self).visit_file_mut(file);
    }

    pub(crate) fn prune_block(&self, block: &mut syn::Block) {
        Pruner(self).visit_block_mut(block);
    }

    pub(crate) fn prune_expr(&self, expr: &mut syn::Expr) {
        Pruner(self).visit_expr_mut(expr);
    }
}

fn split(tokens: TokenStream) -> Vec<Vec<TokenTree>> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let parts = tokens.split(|token| is_punct(Some(token), ','));
    parts
        .filter(|part| !part.is_empty())
        .map(<[_]>::to_vec)
        .collect()
}

/// The attributes before a node of any kind.
pub(crate) fn outer_attributes(node: &impl ToTokens) -> Vec<Attribute> {
    let tokens = node.to_token_stream();
    if !is_punct(tokens.clone().into_iter().next().as_ref(), '#') {
        return Vec::new();
    }
    let leading = |input: ParseStream| {
        let attributes = Attribute::parse_outer(input)?;
        input.parse::<TokenStream>()?;
        Ok(attributes)
    };
    leading.parse2(tokens).unwrap_or_default()
}

struct Pruner<'a>(&'a Cfg);

impl Pruner<'_> {
    fn keeps(&self, node: &impl ToTokens) -> bool {
        self.0.keeps(&outer_attributes(node))
    }

    fn keeps_item(&self, item: &syn::Item) -> bool {
        match item {
            // These have inner attributes too.
            syn::Item::Mod(syn::ItemMod { attrs, .. })
            | syn::Item::Fn(syn::ItemFn { attrs, .. })
            | syn::Item::Impl(syn::ItemImpl { attrs, .. }) => self.0.keeps(attrs),
            _ => self.keeps(item),
        }
    }

    fn prune_items(&self, items: &mut Vec<syn::Item>) {
        for item in std::mem::take(items) {
            if !self.keeps_item(&item) {
                continue;
            }
            match self.0.selected_items(&item) {
                Some(mut selected) => {
                    self.prune_items(&mut selected);
                    items.append(&mut selected);
                }
                None => items.push(item),
            }
        }
    }

    fn prune<T: ToTokens>(&self, list: &mut Punctuated<T, syn::Token![,]>) {
        *list = std::mem::take(list)
            .into_pairs()
            .filter(|pair| self.keeps(pair.value()))
            .collect();
    }
}

macro_rules! prune {
    ($($visit:ident($node:ident: $type:ident) |$pruner:ident| $prune:expr;)*) => {$(
        fn $visit(&mut self, $node: &mut syn::$type) {
            let $pruner = &*self;
            $prune;
            visit_mut::$visit(self, $node);
        }
    )*};
}

impl VisitMut for Pruner<'_> {
    prune! {
        visit_file_mut(file: File) |p| p.prune_items(&mut file.items);
        visit_item_mod_mut(module: ItemMod) |p| if let Some((_, items)) = &mut module.content {
            p.prune_items(items);
        };
        visit_item_impl_mut(block: ItemImpl) |p| block.items.retain(|item| p.keeps(item));
        visit_item_trait_mut(block: ItemTrait) |p| block.items.retain(|item| p.keeps(item));
        visit_item_enum_mut(item: ItemEnum) |p| p.prune(&mut item.variants);
        visit_fields_named_mut(fields: FieldsNamed) |p| p.prune(&mut fields.named);
        visit_block_mut(block: Block) |p| block.stmts.retain(|statement| match statement {
            syn::Stmt::Item(item) => p.keeps_item(item),
            _ => p.keeps(statement),
        });
        visit_expr_match_mut(expr: ExprMatch) |p| expr.arms.retain(|arm| p.0.keeps(&arm.attrs));
        visit_expr_struct_mut(expr: ExprStruct) |p| p.prune(&mut expr.fields);
        visit_expr_array_mut(expr: ExprArray) |p| p.prune(&mut expr.elems);
        visit_expr_tuple_mut(expr: ExprTuple) |p| p.prune(&mut expr.elems);
        visit_expr_call_mut(expr: ExprCall) |p| p.prune(&mut expr.args);
        visit_expr_method_call_mut(expr: ExprMethodCall) |p| p.prune(&mut expr.args);
    }
}
