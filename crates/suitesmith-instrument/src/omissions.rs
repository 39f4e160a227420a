//! Lists the code of a file that the plan leaves without probes or mutants.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use suitesmith_core::sites::{Omission, Unmeasured};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, Macro, Token};

use crate::body::Context;
use crate::patch::Bytes;
use crate::syntax::{self, Arguments, UNPARSED, is_punct, macro_name};

/// The compiler writes these from a type's fields alone.
const BUILT_IN_DERIVES: &[&str] = &[
    "Clone",
    "Copy",
    "Debug",
    "Default",
    "Eq",
    "Hash",
    "Ord",
    "PartialEq",
    "PartialOrd",
];
/// Their arguments are never run.
const INERT_MACROS: &[&str] = &["cfg", "compile_error", "concat", "stringify"];

/// `measured` has the first byte of each of the file's functions in the plan.
pub(crate) fn in_file(
    context: &Context,
    path: &str,
    file: &syn::File,
    measured: &BTreeSet<usize>,
) -> Vec<Unmeasured> {
    let mut auditor = Auditor {
        context,
        path,
        measured,
        found: Vec::new(),
    };
    auditor.visit_file(file);
    for skip in context.skips.iter().filter(|it| it.pattern.is_none()) {
        if context.mutates {
            auditor.note(&skip.bytes, "#[mutants::skip]", Omission::Skipped);
        }
    }
    auditor.found
}

struct Auditor<'a> {
    context: &'a Context<'a>,
    path: &'a str,
    measured: &'a BTreeSet<usize>,
    found: Vec<Unmeasured>,
}

impl Auditor<'_> {
    fn note(&mut self, bytes: &Bytes, item: &str, reason: Omission) {
        let line = self.context.source.span(bytes).start.line;
        self.found
            .push(Unmeasured::new(self.path, line, item, reason));
    }

    fn initialiser(&mut self, name: &str, value: &Expr) {
        let bytes = self.context.source.expr(value);
        let is_measured = self.context.options.initialisers && self.measured.contains(&bytes.start);
        if !is_measured && Work::Constant.is_in(|it| it.visit_expr(value)) {
            self.note(&bytes, name, Omission::CompileTime);
        }
        self.visit_expr(value);
    }

    fn definition(&mut self, name: &str, rules: &TokenStream) {
        let Context { source, facts, .. } = self.context;
        if !facts.used_macros.contains(name) {
            return;
        }
        for rule in syntax::transcribers(rules, &self.context.options.cfg) {
            let bytes = source.block(&rule.block);
            let is_probed = self.measured.contains(&bytes.start);
            let has_loose_code = match &rule.unparsed {
                Some(tokens) => looks_like_code(tokens.clone(), false),
                None => !is_probed && Work::Constant.is_in(|it| it.visit_block(&rule.block)),
            };
            if has_loose_code {
                self.note(&bytes, &format!("{name}!"), Omission::MacroRule);
            }
            self.visit_block(&rule.block);
        }
    }

    fn function(&mut self, signature: &syn::Signature, body: &syn::Block) {
        let head = self.context.source.node(signature);
        if !self.measured.contains(&head.start) {
            let name = self.context.source.name(&signature.ident);
            self.note(&head, &name, Omission::MacroRule);
        }
        self.visit_block(body);
    }
}

impl Visit<'_> for Auditor<'_> {
    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.function(&item.sig, &item.block);
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.function(&item.sig, &item.block);
    }

    fn visit_trait_item_fn(&mut self, item: &syn::TraitItemFn) {
        if let Some(body) = &item.default {
            self.function(&item.sig, body);
        }
    }

    fn visit_item_const(&mut self, item: &syn::ItemConst) {
        self.initialiser(&self.context.source.name(&item.ident), &item.expr);
    }

    fn visit_item_static(&mut self, item: &syn::ItemStatic) {
        self.initialiser(&self.context.source.name(&item.ident), &item.expr);
    }

    fn visit_impl_item_const(&mut self, item: &syn::ImplItemConst) {
        self.initialiser(&self.context.source.name(&item.ident), &item.expr);
    }

    fn visit_trait_item_const(&mut self, item: &syn::TraitItemConst) {
        if let Some((_, value)) = &item.default {
            self.initialiser(&self.context.source.name(&item.ident), value);
        }
    }

    fn visit_variant(&mut self, variant: &syn::Variant) {
        if let Some((_, value)) = &variant.discriminant {
            self.initialiser(&self.context.source.name(&variant.ident), value);
        }
    }

    fn visit_expr_const(&mut self, constant: &syn::ExprConst) {
        if Work::Constant.is_in(|it| it.visit_block(&constant.block)) {
            let bytes = self.context.source.block(&constant.block);
            self.note(&bytes, "const { … }", Omission::CompileTime);
        }
        self.visit_block(&constant.block);
    }

    fn visit_expr_repeat(&mut self, repeat: &syn::ExprRepeat) {
        self.visit_expr(&repeat.expr);
        self.initialiser("the length of an array", &repeat.len);
    }

    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        match &item.ident {
            Some(name) => self.definition(&name.to_string(), &item.mac.tokens),
            None => self.visit_macro(&item.mac),
        }
    }

    fn visit_macro(&mut self, invocation: &Macro) {
        let (name, tokens) = (macro_name(invocation), invocation.tokens.clone());
        let is_own = self.context.facts.macros.contains(&name);
        let source = self.context.source;
        match Arguments::parse(invocation, &self.context.options.cfg).filter(|_| !is_own) {
            Some(arguments) => arguments.values.iter().for_each(|it| self.visit_expr(it)),
            None if INERT_MACROS.contains(&name.as_str()) || !holds_code(tokens.clone()) => {}
            None if name == UNPARSED => {
                let bytes = source.node(&tokens);
                let first = source.slice(&bytes).lines().next().unwrap_or_default();
                let head = String::from_iter(first.chars().take(40));
                self.note(&bytes, head.trim_end_matches([' ', '{']), Omission::Syntax);
            }
            None => {
                let bytes = source.node(&invocation.path);
                let item = format!("{}!", source.name(&invocation.path));
                self.note(&bytes, &item, Omission::MacroArgument);
            }
        }
    }

    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        let cfg = &self.context.options.cfg;
        let derived = cfg.derived(&attribute.meta).into_iter();
        let names = Vec::from_iter(derived.filter(|it| !BUILT_IN_DERIVES.contains(&it.as_str())));
        if !names.is_empty() {
            let bytes = self.context.source.attributed(attribute);
            let item = format!("derive({})", names.join(", "));
            self.note(&bytes, &item, Omission::Derived);
        }
    }
}

/// What a probe or a mutant could go into.
#[derive(Clone, Copy, PartialEq)]
enum Work {
    Any,
    /// Not closures, items and macros, which are accounted for by themselves.
    Constant,
}

impl Work {
    fn is_in(self, visit: impl FnOnce(&mut Search)) -> bool {
        let mut search = Search {
            work: self,
            is_found: false,
        };
        visit(&mut search);
        search.is_found
    }
}

struct Search {
    work: Work,
    is_found: bool,
}

impl Visit<'_> for Search {
    fn visit_expr(&mut self, expr: &Expr) {
        use Expr::{Async, Binary, Closure, ForLoop, If, Loop, Match, Try, While};
        match expr {
            Closure(_) if self.work == Work::Constant => {}
            Async(_) | Binary(_) | Closure(_) | ForLoop(_) | If(_) | Loop(_) | Match(_)
            | Try(_) | While(_) => self.is_found = true,
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_item(&mut self, item: &syn::Item) {
        self.is_found |= self.work == Work::Any && looks_like_code(item.to_token_stream(), true);
    }

    fn visit_macro(&mut self, invocation: &Macro) {
        self.is_found |= self.work == Work::Any && holds_code(invocation.tokens.clone());
    }
}

/// Whether the arguments of a macro hold a function, a closure, a branch or an operator.
fn holds_code(tokens: TokenStream) -> bool {
    match Punctuated::<Expr, Token![,]>::parse_terminated.parse2(tokens.clone()) {
        Ok(values) => values
            .iter()
            .any(|value| Work::Any.is_in(|it| it.visit_expr(value))),
        Err(_) => looks_like_code(tokens, true),
    }
}

/// A guess, for tokens that do not parse. Without `with_functions` it passes over their bodies.
fn looks_like_code(tokens: TokenStream, with_functions: bool) -> bool {
    let tokens = Vec::from_iter(tokens);
    let mut awaits_body = false;
    (0..tokens.len()).any(|index| {
        let (before, after) = (tokens.get(index.wrapping_sub(1)), tokens.get(index + 1));
        match &tokens[index] {
            TokenTree::Ident(word) => {
                awaits_body |= word == "fn";
                ["if", "match", "while", "loop"].iter().any(|it| word == it)
            }
            TokenTree::Group(_) if is_punct(before, '#') => false,
            TokenTree::Group(body) if awaits_body && body.delimiter() == Delimiter::Brace => {
                awaits_body = false;
                with_functions
            }
            TokenTree::Group(group) => looks_like_code(group.stream(), with_functions),
            TokenTree::Punct(punct) => {
                awaits_body &= punct.as_char() != ';';
                let is_joint = punct.spacing() == Spacing::Joint;
                let has_number = [before, after]
                    .iter()
                    .any(|it| matches!(it, Some(TokenTree::Literal(_))));
                // The rest of these are found in types too.
                match punct.as_char() {
                    '|' | '/' | '%' | '^' => true,
                    '=' | '!' => is_joint && is_punct(after, '='),
                    '+' | '*' | '<' | '&' => has_number,
                    _ => false,
                }
            }
            TokenTree::Literal(_) => false,
        }
    })
}
