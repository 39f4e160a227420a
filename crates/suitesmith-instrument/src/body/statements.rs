//! Blocks, statements and closures. `returned` says that a value is the function's result.

use suitesmith_core::sites::{DecisionKind, SiteId, SiteKind};
use syn::{Block, Expr, Local, Stmt};

use super::Body;
use crate::patch::{Bytes, Form, Risk};
use crate::syntax::outer_attributes;
use crate::syntax::shape::outlasts_its_block;

impl Body<'_> {
    pub(super) fn block(&mut self, block: &Block, returned: bool) {
        for (index, statement) in block.stmts.iter().enumerate() {
            match statement {
                Stmt::Item(item) => self.nested.push(item.clone()),
                Stmt::Local(Local { init: None, .. }) => {}
                // A stray semicolon.
                Stmt::Expr(Expr::Verbatim(_), _) => {}
                _ if self.flow.is_dead() => {}
                _ => self.scoped(|body| {
                    body.statement(statement, returned && index + 1 == block.stmts.len())
                }),
            }
        }
    }

    fn statement(&mut self, statement: &Stmt, returned: bool) {
        let (bytes, attributed) = (
            self.source.node(statement),
            self.source.attributed(statement),
        );
        let attributes = if bytes == attributed {
            Vec::new()
        } else {
            outer_attributes(statement)
        };
        // The same text is also compiled for tests, where a `cfg` may come out otherwise.
        let conditions = attributes
            .iter()
            .filter(|attribute| attribute.path().is_ident("cfg"));
        let conditions: String = conditions
            .filter_map(|attribute| self.source.one_line(&self.source.attributed(attribute)))
            .collect();

        let (site, hit) = self.start_statement(&bytes);
        self.add_new(
            &[site],
            Form::new(Risk::None).before(&attributed, format!("{conditions}{hit}")),
        );
        self.scope.statement.1 = attributed;
        match statement {
            Stmt::Local(local) => self.local(local, &bytes),
            Stmt::Expr(expr, None) => self.result(expr, returned),
            Stmt::Expr(expr, Some(_)) => {
                self.mutate_call(expr, &bytes);
                self.result(expr, false);
            }
            Stmt::Macro(statement) => self.invocation(&statement.mac),
            Stmt::Item(_) => {}
        }
    }

    /// Gives the site and its probe.
    fn start_statement(&mut self, bytes: &Bytes) -> (SiteId, String) {
        let site = self.site(SiteKind::Statement, bytes);
        self.flow.step(site);
        self.scope.statement = (site, bytes.clone());
        (
            site,
            self.probe("hit", format_args!("{}", self.id(site))) + "; ",
        )
    }

    /// An expression that is a whole statement.
    fn result(&mut self, expr: &Expr, returned: bool) {
        match expr {
            Expr::Return(syn::ExprReturn {
                expr: Some(value), ..
            }) => self.mutate_result(value),
            _ if returned => self.mutate_result(expr),
            _ => {}
        }
        self.expr(expr, returned);
    }

    /// The body of an arm or closure, which need not be a block.
    pub(super) fn arm_body(&mut self, expr: &Expr, returned: bool) {
        match expr {
            _ if self.flow.is_dead() => {}
            Expr::Block(block) if !block.block.stmts.is_empty() => self.expr(expr, returned),
            _ => self.scoped(|body| {
                let bytes = body.source.attributed(expr);
                let (site, hit) = body.start_statement(&bytes);
                body.add_new(&[site], Form::new(Risk::None).lead(&bytes, hit));
                // As a statement, `{ f }(x)` would end at its brace.
                if outlasts_its_block(expr) {
                    body.add_new(&[], Form::new(Risk::None).wrap(&bytes, "(", ")"));
                }
                body.result(expr, returned);
            }),
        }
    }

    fn local(&mut self, local: &Local, bytes: &Bytes) {
        let Some(init) = &local.init else { return };
        self.note_untyped(&local.pat, &init.expr);
        let Some((_, otherwise)) = &init.diverge else {
            return self.expr(&init.expr, false);
        };
        let head = bytes.start..self.source.expr(&init.expr).end;
        let site = self.lone_condition(DecisionKind::If, &head);
        let form =
            Form::new(Risk::None).lead(&self.source.expr(otherwise), self.outcome(site, false));
        self.add_new(&[site], form.after(bytes, self.outcome(site, true)));
        self.scrutinee(site, &local.pat, &init.expr);

        let failed = self.flow.branch(site);
        let matched = std::mem::replace(&mut self.flow.here, failed);
        self.deeper(|body| body.expr(otherwise, false));
        // The block diverges, though perhaps inside a call or macro.
        let rest = std::mem::replace(&mut self.flow.here, matched);
        self.flow.abort(rest);
    }

    /// Code that runs later, any number of times: a closure or an `async` block.
    pub(super) fn deferred(&mut self, bytes: &Bytes, walk: impl FnOnce(&mut Self)) {
        self.add_new(&[], Form::new(Risk::None).lead(bytes, self.tick()));
        self.flow.open_closure();
        self.deeper(|body| {
            body.scope.zero = None;
            body.scope.body = body.plan.table.sites.len() as SiteId;
            walk(body);
        });
        self.flow.close_closure();
    }

    pub(super) fn tick(&self) -> String {
        self.probe("tick", format_args!("")) + "; "
    }
}
