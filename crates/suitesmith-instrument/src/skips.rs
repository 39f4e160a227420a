//! The code that cargo-mutants' attributes keep from being mutated.

use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::visit::{self, Visit};

use crate::patch::Bytes;
use crate::survey::Modules;
use crate::syntax::{self, Arguments, Cfg, Source, leaves};

/// One attribute, and all that it encloses.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Skip {
    pub bytes: Bytes,
    /// That of `mutants::exclude_re`. `mutants::skip` has none.
    pub pattern: Option<String>,
}

impl Skip {
    pub(crate) fn holds(&self, bytes: &Bytes) -> bool {
        self.bytes.start <= bytes.start && bytes.end <= self.bytes.end
    }

    /// Whether it leaves these bytes no mutant at all.
    pub(crate) fn forbids(&self, bytes: &Bytes) -> bool {
        self.pattern.is_none() && self.holds(bytes)
    }
}

/// The attributes that stand in one file.
pub(crate) fn in_file(source: &Source, cfg: &Cfg, file: &syn::File) -> Vec<Skip> {
    let mut finder = Finder {
        source,
        cfg,
        unplaced: Vec::new(),
        skips: Vec::new(),
    };
    if source.text.contains("mutants") {
        finder.visit_file(file);
        finder.place(0, || 0..source.text.len());
    }
    finder.skips
}

/// Gives each file the attributes that enclose its `mod` or `include!`.
pub(crate) fn inherit(skips: &mut [Vec<Skip>], modules: &Modules, sources: &[Source]) {
    let mut parents = Vec::from_iter(0..skips.len());
    while let Some(parent) = parents.pop() {
        for (child, place) in modules.children(parent) {
            let around = skips[parent].iter().filter(|skip| skip.holds(place));
            for pattern in Vec::from_iter(around.map(|skip| skip.pattern.clone())) {
                let bytes = 0..sources[*child].text.len();
                let skip = Skip { bytes, pattern };
                if !skips[*child].contains(&skip) {
                    skips[*child].push(skip);
                    parents.push(*child);
                }
            }
        }
    }
}

struct Finder<'a> {
    source: &'a Source<'a>,
    cfg: &'a Cfg,
    /// The patterns of attributes whose node is still being visited.
    unplaced: Vec<Option<String>>,
    skips: Vec<Skip>,
}

impl Finder<'_> {
    /// Inner nodes have taken their own attributes, so those from `first` on are this node's.
    fn place(&mut self, first: usize, bytes: impl Fn() -> Bytes) {
        for pattern in self.unplaced.drain(first..) {
            let bytes = bytes();
            self.skips.push(Skip { bytes, pattern });
        }
    }
}

macro_rules! nodes {
    ($($visit:ident: $type:ident,)*) => {$(
        fn $visit(&mut self, node: &syn::$type) {
            let (first, source) = (self.unplaced.len(), self.source);
            visit::$visit(self, node);
            self.place(first, || source.attributed(node));
        }
    )*};
}

impl Visit<'_> for Finder<'_> {
    nodes! {
        visit_item: Item,
        visit_impl_item: ImplItem,
        visit_trait_item: TraitItem,
        visit_stmt: Stmt,
        visit_expr: Expr,
        visit_arm: Arm,
        visit_field_value: FieldValue,
        visit_variant: Variant,
    }

    /// Like cargo-mutants, this does not evaluate the condition of a `cfg_attr`.
    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        let tokens = leaves(attribute.meta.to_token_stream());
        let words = Vec::from_iter(tokens.filter(|it| !matches!(it, TokenTree::Punct(_))));
        for (index, pair) in words.windows(2).enumerate() {
            match [&pair[0], &pair[1]]
                .map(ToString::to_string)
                .each_ref()
                .map(String::as_str)
            {
                ["mutants", "skip"] => self.unplaced.push(None),
                ["mutants", "exclude_re"] => {
                    let pattern =
                        syn::parse2::<syn::LitStr>(words.get(index + 2).to_token_stream());
                    self.unplaced.extend(pattern.map(|it| Some(it.value())));
                }
                _ => {}
            }
        }
    }

    fn visit_macro(&mut self, invocation: &syn::Macro) {
        if invocation.path.is_ident("macro_rules") {
            for rule in syntax::transcribers(&invocation.tokens, self.cfg) {
                self.visit_block(&rule.block);
            }
        } else if let Some(arguments) = Arguments::parse(invocation, self.cfg) {
            arguments.values.iter().for_each(|it| self.visit_expr(it));
        }
    }
}
