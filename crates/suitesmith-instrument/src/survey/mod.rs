//! What is learnt by reading the whole crate before any of it is changed.

mod inputs;
mod literals;
mod modules;
mod names;

use std::collections::BTreeSet;

use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Expr, Lit, UnOp};

pub use self::inputs::literals_in;
use self::literals::{Examples, Pool};
pub(crate) use self::modules::Modules;
use self::names::Names;
use crate::syntax::{self, Arguments, Call, Cfg, leaves, macro_name};

/// What the walk of one function needs to know about the rest of the crate.
pub(crate) struct Facts {
    /// The crate's own `macro_rules!`.
    pub macros: BTreeSet<String>,
    /// Those that are exported, or expanded outside tests.
    pub used_macros: BTreeSet<String>,
    /// Whether any struct is `packed`, so that its fields cannot be borrowed.
    pub packs: bool,
}

pub(crate) struct Survey<'a> {
    cfg: &'a Cfg,
    pub constants: Pool,
    pub examples: Examples,
    pub names: Names,
    pub has_unsafe: bool,
    packs: bool,
    /// Definitions whose syntax is being visited, innermost last.
    scope: Vec<String>,
    in_macro_rules: bool,
}

impl<'a> Survey<'a> {
    pub(crate) fn new(cfg: &'a Cfg) -> Self {
        Self {
            cfg,
            constants: Pool::default(),
            examples: Examples::default(),
            names: Names::default(),
            has_unsafe: false,
            packs: false,
            scope: Vec::new(),
            in_macro_rules: false,
        }
    }

    pub(crate) fn add(&mut self, index: usize, path: &str, file: &syn::File) {
        self.constants.file = index as u32;
        self.names.start_file(path);
        for token in leaves(file.to_token_stream()) {
            if let TokenTree::Ident(word) = token {
                self.has_unsafe |= word == "unsafe";
                self.packs |= word == "packed";
            }
        }
        self.visit_file(file);
    }

    pub(crate) fn facts(&self) -> Facts {
        Facts {
            macros: self.names.macros.clone(),
            used_macros: self.names.used_macros(),
            packs: self.packs,
        }
    }

    fn within(&mut self, name: String, visit: impl FnOnce(&mut Self)) {
        self.scope.push(name);
        visit(self);
        self.scope.pop();
    }

    fn define_macro(&mut self, name: String, item: &syn::ItemMacro) {
        self.names.define_macro(&name, syntax::is_exported(item));
        self.in_macro_rules = true;
        self.within(name, |survey| {
            for transcriber in syntax::transcribers(&item.mac.tokens, survey.cfg) {
                if transcriber.block.stmts.is_empty() {
                    survey
                        .names
                        .mention_all(&survey.scope, item.mac.tokens.clone());
                }
                survey.visit_block(&transcriber.block);
            }
        });
        self.in_macro_rules = false;
    }
}

macro_rules! definitions {
    ($($visit:ident($node:ident: $type:ident) $name:expr;)*) => {$(
        fn $visit(&mut self, $node: &syn::$type) {
            self.within($name.to_string(), |survey| visit::$visit(survey, $node));
        }
    )*};
}

impl Visit<'_> for Survey<'_> {
    definitions! {
        visit_item_fn(item: ItemFn) item.sig.ident;
        visit_impl_item_fn(item: ImplItemFn) item.sig.ident;
        visit_trait_item_fn(item: TraitItemFn) item.sig.ident;
        visit_item_struct(item: ItemStruct) item.ident;
        visit_item_enum(item: ItemEnum) item.ident;
        visit_item_type(item: ItemType) item.ident;
        visit_item_const(item: ItemConst) item.ident;
        visit_item_static(item: ItemStatic) item.ident;
    }

    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        for item in &block.items {
            if let syn::ImplItem::Fn(method) = item {
                self.names
                    .method(&method.sig.ident, &block.self_ty, block.trait_.is_some());
            }
        }
        visit::visit_item_impl(self, block);
    }

    fn visit_foreign_item_fn(&mut self, function: &syn::ForeignItemFn) {
        self.names.foreign(&function.sig.ident);
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.names.import(&item.tree, &mut Vec::new());
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.names.mention_path(&self.scope, path);
        visit::visit_path(self, path);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.names.mention(&self.scope, call.method.to_string());
        if call.method == "expect" && matches!(call.args.first(), Some(Expr::Lit(_))) {
            self.visit_expr(&call.receiver);
        } else {
            visit::visit_expr_method_call(self, call);
        }
    }

    fn visit_expr_unary(&mut self, unary: &syn::ExprUnary) {
        match (unary.op, &*unary.expr) {
            (UnOp::Neg(_), Expr::Lit(literal)) => self.constants.literal(&literal.lit, true),
            _ => visit::visit_expr_unary(self, unary),
        }
    }

    fn visit_lit(&mut self, literal: &Lit) {
        self.constants.literal(literal, false);
    }

    fn visit_abi(&mut self, _: &syn::Abi) {}

    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        if let syn::Meta::NameValue(pair) = &attribute.meta
            && pair.path.is_ident("doc")
            && let Expr::Lit(syn::ExprLit {
                lit: Lit::Str(text),
                ..
            }) = &pair.value
        {
            self.examples.read(&text.value());
        }
    }

    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        item.attrs
            .iter()
            .for_each(|attribute| self.visit_attribute(attribute));
        match &item.ident {
            Some(name) if !self.in_macro_rules => self.define_macro(name.to_string(), item),
            _ => self.visit_macro(&item.mac),
        }
    }

    fn visit_macro(&mut self, invocation: &syn::Macro) {
        let name = macro_name(invocation);
        self.names.mention(&self.scope, name.clone());
        self.names
            .mention_all(&self.scope, invocation.tokens.clone());
        let Some(arguments) = Arguments::parse(invocation, self.cfg) else {
            match name.as_str() {
                "cfg" | "env" | "option_env" | "include" | "include_str" | "include_bytes"
                | "compile_error" => {}
                _ => self.constants.tokens(invocation.tokens.clone()),
            }
            return;
        };
        let wanted = match arguments.call {
            Call::Panic => 0,
            Call::Assert | Call::Ensure => 1,
            Call::AssertPair => 2,
            _ => usize::MAX,
        };
        let mut awaits_format = arguments.call == Call::Format;
        for value in arguments.values.iter().take(wanted) {
            match value {
                Expr::Lit(syn::ExprLit {
                    lit: Lit::Str(format),
                    ..
                }) if awaits_format => {
                    awaits_format = false;
                    self.constants.format_string(&format.value());
                }
                _ => self.visit_expr(value),
            }
        }
        if let Some((pattern, guard)) = &arguments.pattern {
            self.visit_pat(pattern);
            guard.iter().for_each(|guard| self.visit_expr(guard));
        }
    }
}
