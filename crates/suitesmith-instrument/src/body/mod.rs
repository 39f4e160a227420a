//! Walks one function in the order of evaluation, and plans its sites, edges and patches.

mod borrows;
mod branches;
mod decisions;
mod expressions;
mod flow;
mod macros;
mod measures;
mod mutants;
mod patterns;
mod statements;

use std::collections::BTreeSet;

use suitesmith_core::sites::{Function, FunctionId, MutantId, Site, SiteId, SiteKind};
use syn::{Block, Expr, Item, Safety, Signature, Stmt};

use self::flow::Flow;
use crate::Options;
use crate::patch::{Bytes, Code, Form, Patch, Plan, Risk};
use crate::skips::Skip;
use crate::survey::Facts;
use crate::syntax::Source;

/// What surrounds a function.
#[derive(Clone)]
pub(crate) struct Context<'a> {
    pub source: &'a Source<'a>,
    pub options: &'a Options,
    pub facts: &'a Facts,
    pub skips: &'a [Skip],
    /// The path of the runtime's probes.
    pub probe: String,
    pub mutates: bool,
    pub exported: bool,
    /// Inside `macro_rules!`, the repetitions of the rule.
    pub repetitions: Option<Vec<Bytes>>,
}

impl<'a> Context<'a> {
    /// That of the top of a file.
    pub(crate) fn new(
        source: &'a Source,
        options: &'a Options,
        facts: &'a Facts,
        skips: &'a [Skip],
    ) -> Self {
        let runtime = match &options.embedding {
            Some(runtime) => runtime,
            // There, a leading `::` means the crate's root.
            None if options.edition == 2015 => "__suitesmith",
            None => "::__suitesmith",
        };
        Self {
            source,
            options,
            facts,
            skips,
            probe: format!("{runtime}::probe"),
            mutates: options.mutants && options.embedding.is_none(),
            exported: false,
            repetitions: None,
        }
    }
}

pub(crate) struct Body<'a> {
    context: &'a Context<'a>,
    source: &'a Source<'a>,
    plan: &'a mut Plan,
    function: FunctionId,
    flow: Flow,
    /// Items declared inside, which are walked afterwards so that sites stay consecutive.
    nested: Vec<Item>,
    /// Variables whose type only a later use may give.
    untyped: BTreeSet<String>,
    scope: Scope,
}

/// What holds for a stretch of the walk.
#[derive(Clone, Default)]
struct Scope {
    /// The innermost statement. A probe that needs a variable declares it before this.
    statement: (SiteId, Bytes),
    /// The first site of the innermost function or closure.
    body: SiteId,
    depth: u16,
    mutates: bool,
    is_unsafe: bool,
    /// The zero of the return type, if that is a number.
    zero: Option<&'static str>,
}

impl<'a> Body<'a> {
    /// Gives the items that are declared inside.
    pub(crate) fn function(
        context: &'a Context,
        plan: &'a mut Plan,
        name: String,
        signature: &Signature,
        block: &Block,
    ) -> Vec<Item> {
        let (head, braces) = (context.source.node(signature), context.source.block(block));
        let (mut body, entry) = Self::enter(context, plan, name, &head, head.start..braces.end);
        body.scope.is_unsafe = matches!(signature.safety, Safety::Unsafe(_));
        body.mutate_returns(signature, block);
        body.block(block, true);
        body.leave(entry, &braces)
    }

    /// A closure in a constant or a static, which has no function around it.
    pub(crate) fn closure(
        context: &'a Context,
        plan: &'a mut Plan,
        name: String,
        closure: &syn::ExprClosure,
    ) -> Vec<Item> {
        let (whole, inside) = (
            context.source.node(closure),
            context.source.attributed(&closure.body),
        );
        let head = whole.start..inside.start;
        let (mut body, entry) = Self::enter(context, plan, name, &head, whole);
        body.arm_body(&closure.body, false);
        body.leave(entry, &inside)
    }

    /// The value of a constant, a static or a variant.
    pub(crate) fn initialiser(
        context: &'a Context,
        plan: &'a mut Plan,
        name: String,
        value: &Expr,
    ) -> Vec<Item> {
        let whole = context.source.attributed(value);
        let (mut body, entry) = Self::enter(context, plan, name, &whole, whole.clone());
        body.arm_body(value, false);
        body.leave(entry, &whole)
    }

    /// Ends a function or closure, whose `entry` goes at the start of its `body`.
    fn leave(mut self, entry: Patch, body: &Bytes) -> Vec<Item> {
        let sites = self.finish();
        let enter = format!("{}{sites}, ", self.open_probe("enter", entry.sites[0]));
        let enter = Code::from(enter) + Code::routes(self.function) + "); ";
        self.add(entry, [Form::new(Risk::None).lead(body, enter)]);
        self.nested
    }

    /// The rule of a macro, unless it has no code that a probe can go into.
    pub(crate) fn rule(
        context: &'a Context,
        plan: &'a mut Plan,
        name: String,
        block: &Block,
    ) -> Option<Vec<Item>> {
        let source = context.source;
        let is_code = |statement: &Stmt| match statement {
            Stmt::Item(_) | Stmt::Macro(_) | Stmt::Expr(Expr::Macro(_) | Expr::Path(_), _) => false,
            Stmt::Local(_) | Stmt::Expr(..) => true,
        };
        let lone = match &block.stmts[..] {
            // A block around it would copy a place, and is no pattern or type.
            [Stmt::Expr(expr, None)] if !computes(expr) => return None,
            [Stmt::Expr(expr, None)] => Some(expr),
            statements if statements.iter().any(is_code) => None,
            _ => return None,
        };
        let whole = source.block(block);
        let (mut body, entry) = Self::enter(context, plan, name, &whole, whole.clone());
        body.plan.table.functions[body.function as usize].is_macro = true;
        let hit = Code::from(body.open_probe("expand", entry.sites[0]))
            + Code::routes(body.function)
            + "); ";
        let inside = whole.start + 1..whole.end - 1;
        let form = match lone {
            Some(expr) => {
                body.arm_body(expr, false);
                Form::new(Risk::None).lead(&inside, hit)
            }
            None => {
                body.block(block, false);
                Form::new(Risk::None).before(&inside, hit)
            }
        };
        body.finish();
        body.add(entry, [form]);
        Some(body.nested)
    }

    fn enter(
        context: &'a Context,
        plan: &'a mut Plan,
        name: String,
        head: &Bytes,
        whole: Bytes,
    ) -> (Self, Patch) {
        let source = context.source;
        let mut function = Function::default();
        function.name = name;
        function.span = source.span(&whole);
        function.sites.start = plan.table.sites.len() as SiteId;
        plan.table.functions.push(function);
        plan.extents.push((source.file, whole));
        let mut body = Self {
            context,
            source,
            function: plan.table.functions.len() as FunctionId - 1,
            flow: Flow::default(),
            nested: Vec::new(),
            untyped: BTreeSet::new(),
            scope: Scope {
                body: plan.table.sites.len() as SiteId,
                depth: 1,
                mutates: context.mutates,
                ..Scope::default()
            },
            plan,
        };
        let entry = body.site(SiteKind::Entry, head);
        body.scope.statement = (entry, head.clone());
        body.flow.step(entry);
        let patch = body.patch(&[entry]);
        (body, patch)
    }

    /// Gives the number of sites.
    fn finish(&mut self) -> usize {
        let end = self.flow.take();
        self.flow.abort(end);
        let table = &mut self.plan.table;
        self.flow
            .edges
            .sort_by_key(|edge| (edge.from, edge.outcome, edge.to));
        self.flow.edges.dedup();
        table.edges.append(&mut self.flow.edges);
        let sites = &mut table.functions[self.function as usize].sites;
        sites.end = table.sites.len() as SiteId;
        sites.len()
    }

    fn site(&mut self, kind: SiteKind, bytes: &Bytes) -> SiteId {
        let mut site = Site::default();
        site.kind = kind;
        site.span = self.source.span(bytes);
        site.function = self.function;
        site.depth = self.scope.depth;
        self.plan.table.sites.push(site);
        self.plan.bodies.push(self.scope.body);
        self.plan.table.sites.len() as SiteId - 1
    }

    /// The number by which probes name a site.
    fn id(&self, site: SiteId) -> u64 {
        self.context.options.first_site.wrapping_add(site.into())
    }

    /// The same for a mutant.
    fn mutant_id(&self, mutant: MutantId) -> MutantId {
        self.context.options.first_mutant + mutant
    }

    fn probe(&self, name: &str, arguments: std::fmt::Arguments) -> String {
        format!("{}::{name}({arguments})", self.context.probe)
    }

    /// A probe's call up to its last argument.
    fn open_probe(&self, name: &str, site: SiteId) -> String {
        format!("{}::{name}({}, ", self.context.probe, self.id(site))
    }

    /// A statement that records an outcome.
    fn outcome(&self, site: SiteId, outcome: bool) -> String {
        format!("{}{outcome}); ", self.open_probe("condition", site))
    }

    /// Starts a patch. It encloses those that are started later.
    fn patch(&mut self, sites: &[SiteId]) -> Patch {
        self.plan.started += 1;
        Patch {
            file: self.source.file,
            function: self.function,
            order: self.plan.started,
            sites: sites.to_vec(),
            exported: self.context.exported,
            ..Patch::default()
        }
    }

    /// Adds a patch with those of its forms, strongest first, that are possible here.
    fn add(&mut self, mut patch: Patch, forms: impl IntoIterator<Item = Form>) {
        let can_retreat = self.can_retreat();
        let is_possible = |form: &Form| {
            (can_retreat || form.risk <= Risk::Slight)
                && form.wholes.iter().all(|bytes| self.is_whole(bytes))
        };
        patch.forms = forms.into_iter().filter(is_possible).collect();
        self.plan.patches.push(patch);
    }

    fn add_new(&mut self, sites: &[SiteId], form: Form) {
        let patch = self.patch(sites);
        self.add(patch, [form]);
    }

    /// Whether these bytes get mutants.
    fn mutates(&self, bytes: &Bytes) -> bool {
        self.scope.mutates && !self.context.skips.iter().any(|skip| skip.forbids(bytes))
    }

    /// Whether both ends lie in the same repetitions of a macro's rule.
    fn is_whole(&self, bytes: &Bytes) -> bool {
        let inside =
            |repetition: &Bytes, offset| repetition.start < offset && offset < repetition.end;
        let mut repetitions = self.context.repetitions.iter().flatten();
        !bytes.is_empty()
            && repetitions
                .all(|repetition| inside(repetition, bytes.start) == inside(repetition, bytes.end))
    }

    /// Runs `walk` with a scope that it may change.
    fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let result = walk(self);
        self.scope = outer;
        result
    }

    /// Runs `walk` inside a branch, loop or closure.
    fn deeper(&mut self, walk: impl FnOnce(&mut Self)) {
        self.scoped(|body| {
            body.scope.depth = body.scope.depth.saturating_add(1);
            walk(body);
        });
    }
}

/// Whether it can only be a value.
fn computes(expr: &Expr) -> bool {
    use Expr::{
        Assign, Binary, Block, Cast, Closure, ForLoop, If, Loop, Match, MethodCall, Paren, Return,
        Try, Unsafe, While,
    };
    match expr {
        Paren(inner) => computes(&inner.expr),
        // `'a' | 'b'` is more likely a pattern.
        Binary(binary) if matches!(binary.op, syn::BinOp::BitOr(_)) => {
            computes(&binary.left) || computes(&binary.right)
        }
        // `A + B` may be bounds, which then costs one retreat.
        Assign(_) | Binary(_) | Block(_) | Cast(_) | Closure(_) | ForLoop(_) | If(_) | Loop(_)
        | Match(_) | MethodCall(_) | Return(_) | Try(_) | Unsafe(_) | While(_) => true,
        _ => false,
    }
}
