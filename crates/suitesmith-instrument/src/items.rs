//! Finds the functions, the closures outside functions, and the macro rules of a file.

use syn::visit::{self, Visit};
use syn::{Block, Expr, ImplItem, Item, Signature, Stmt, TraitItem, Type};

use crate::body::{Body, Context};
use crate::patch::Plan;
use crate::render::EXPORTED_RUNTIME;
use crate::syntax::{self, Transcriber, is_exported};

pub(crate) struct Items<'a> {
    context: Context<'a>,
    plan: &'a mut Plan,
    /// The bare name of each function, by which calls mention it.
    names: &'a mut Vec<String>,
}

impl<'a> Items<'a> {
    pub(crate) fn new(
        context: Context<'a>,
        plan: &'a mut Plan,
        names: &'a mut Vec<String>,
    ) -> Self {
        Self {
            context,
            plan,
            names,
        }
    }

    pub(crate) fn file(&mut self, file: &syn::File) {
        file.items.iter().for_each(|item| self.item("", item));
    }

    fn item(&mut self, prefix: &str, item: &Item) {
        match item {
            Item::Fn(function) => self.function(prefix, &function.sig, &function.block),
            Item::Mod(module) => {
                let content = module.content.iter().flat_map(|(_, content)| content);
                content.for_each(|item| self.item(prefix, item));
            }
            Item::Impl(block) => self.implementation(block),
            Item::Trait(block) => self.defaults(block),
            Item::Const(it) => self.initialiser(prefix, &it.ident, &it.expr),
            Item::Static(it) => self.initialiser(prefix, &it.ident, &it.expr),
            Item::Enum(it) if self.context.options.initialisers => self.discriminants(it),
            Item::Macro(definition) => self.macro_rules(definition),
            _ => {}
        }
    }

    fn implementation(&mut self, block: &syn::ItemImpl) {
        let source = self.context.source;
        let prefix = match (&block.trait_, &*block.self_ty) {
            (Some((path, _)), own) => format!(
                "<{} as {}>::",
                source.name(own),
                source.name(&path.segments.last())
            ),
            (None, Type::Path(own)) => format!(
                "{}::",
                source.name(&own.path.segments.last().map(|last| &last.ident))
            ),
            (None, own) => format!("<{}>::", source.name(own)),
        };
        for item in &block.items {
            match item {
                ImplItem::Fn(method) => self.function(&prefix, &method.sig, &method.block),
                ImplItem::Const(it) => self.initialiser(&prefix, &it.ident, &it.expr),
                _ => {}
            }
        }
    }

    fn defaults(&mut self, block: &syn::ItemTrait) {
        let prefix = format!("{}::", self.context.source.name(&block.ident));
        for item in &block.items {
            match item {
                TraitItem::Fn(method) if let Some(body) = &method.default => {
                    self.function(&prefix, &method.sig, body);
                }
                TraitItem::Const(it) if let Some((_, value)) = &it.default => {
                    self.initialiser(&prefix, &it.ident, value);
                }
                _ => {}
            }
        }
    }

    fn discriminants(&mut self, item: &syn::ItemEnum) {
        let prefix = format!("{}::", self.context.source.name(&item.ident));
        for variant in &item.variants {
            if let Some((_, value)) = &variant.discriminant {
                self.initialiser(&prefix, &variant.ident, value);
            }
        }
    }

    /// The compiler evaluates `value`, but the closures and functions in it run later.
    fn initialiser(&mut self, prefix: &str, name: &syn::Ident, value: &Expr) {
        if self.context.options.initialisers {
            self.names.push(name.to_string());
            let name = format!("{prefix}{}", self.context.source.name(name));
            for item in Body::initialiser(&self.context, self.plan, name, value) {
                self.item(prefix, &item);
            }
            return;
        }
        let mut deferred = Deferred::default();
        deferred.visit_expr(value);
        for item in deferred.items {
            self.item(prefix, item);
        }
        let owner = match name == "_" {
            true => prefix.to_owned(),
            false => format!("{prefix}{}::", self.context.source.name(name)),
        };
        for closure in deferred.closures {
            self.names.push(name.to_string());
            let name = format!("{owner}{{closure}}");
            for item in Body::closure(&self.context, self.plan, name, closure) {
                self.item(&owner, &item);
            }
        }
    }

    fn declared_in(&mut self, prefix: &str, block: &Block) {
        for statement in &block.stmts {
            if let Stmt::Item(item) = statement {
                self.item(prefix, item);
            }
        }
    }

    fn function(&mut self, prefix: &str, signature: &Signature, block: &Block) {
        if signature.constness.is_some() && self.context.options.embedding.is_some() {
            return;
        }
        let name = format!("{prefix}{}", self.context.source.name(&signature.ident));
        self.names.push(signature.ident.to_string());
        for item in Body::function(&self.context, self.plan, name.clone(), signature, block) {
            self.item(&format!("{name}::"), &item);
        }
    }

    fn macro_rules(&mut self, definition: &syn::ItemMacro) {
        let Context { options, facts, .. } = self.context;
        let name = definition
            .ident
            .as_ref()
            .map(ToString::to_string)
            .unwrap_or_default();
        // How a macro will be expanded is unknown, so its probes may need a retreat.
        if !facts.used_macros.contains(&name)
            || self.context.repetitions.is_some()
            || options.embedding.is_some()
        {
            return;
        }
        let outer = self.context.clone();
        if is_exported(definition) {
            self.context.exported = true;
            self.context.probe = format!("$crate::{EXPORTED_RUNTIME}::probe");
        }
        for transcriber in syntax::transcribers(&definition.mac.tokens, &options.cfg) {
            self.rule(&name, &transcriber);
        }
        self.context = outer;
    }

    fn rule(&mut self, name: &str, transcriber: &Transcriber) {
        let source = self.context.source;
        self.context.repetitions = Some(
            transcriber
                .repetitions
                .iter()
                .map(|span| source.bytes(*span))
                .collect(),
        );
        match Body::rule(
            &self.context,
            self.plan,
            format!("{name}!"),
            &transcriber.block,
        ) {
            Some(nested) => {
                self.names.push(name.to_owned());
                nested.iter().for_each(|item| self.item("", item));
            }
            None => self.declared_in("", &transcriber.block),
        }
    }
}

/// The outermost closures and items of an expression.
#[derive(Default)]
struct Deferred<'a> {
    closures: Vec<&'a syn::ExprClosure>,
    items: Vec<&'a Item>,
}

impl<'a> Visit<'a> for Deferred<'a> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Closure(closure) => self.closures.push(closure),
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_item(&mut self, item: &'a Item) {
        self.items.push(item);
    }
}
