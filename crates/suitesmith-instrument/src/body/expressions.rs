//! Sends each kind of expression to the code that knows it.

use suitesmith_core::sites::DecisionKind;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, UnOp};

use super::Body;
use crate::patch::{Bytes, Form, Risk};
use crate::syntax::shape::{
    is_assignment, is_comparison, is_logical, is_promotable, unparenthesised,
};

impl Body<'_> {
    pub(super) fn expr(&mut self, expr: &Expr, returned: bool) {
        match expr {
            _ if self.flow.is_dead() => {}
            _ if self.is_decision(expr) => {
                let failed = self.decision(DecisionKind::Value, expr).failed;
                self.flow.join(failed);
            }
            Expr::Assign(assign) => {
                self.expr(&assign.right, false);
                self.expr(&assign.left, false);
            }
            Expr::Binary(binary) => self.arithmetic(binary, None),
            Expr::Unary(unary) => {
                self.mutate_unary(unary);
                self.expr(&unary.expr, false);
            }
            // A literal takes its type from a cast only if nothing stands between them.
            Expr::Cast(cast) if is_signed_literal(&cast.expr) => {}
            // A probe would make a temporary of what the compiler keeps for ever.
            Expr::Reference(borrow) if !self.can_retreat() && is_promotable(&borrow.expr) => {}
            Expr::Block(block) if block.label.is_some() => {
                self.flow.open(block.label.as_ref(), false);
                self.block(&block.block, returned);
                self.flow.close(Vec::new());
            }
            Expr::Block(block) => self.block(&block.block, returned),
            Expr::Unsafe(block) => self.scoped(|body| {
                body.scope.is_unsafe = true;
                body.block(&block.block, returned);
            }),
            Expr::Closure(closure) => {
                self.deferred(&self.source.attributed(&closure.body), |body| {
                    body.arm_body(&closure.body, false)
                });
            }
            Expr::Async(block) => self.deferred(&self.source.block(&block.block), |body| {
                body.block(&block.block, false)
            }),
            Expr::If(branch) => self.if_else(branch, returned),
            Expr::Match(branch) => self.match_arms(branch, returned),
            Expr::Loop(repeat) => self.endless_loop(repeat),
            Expr::While(repeat) => self.while_loop(repeat),
            Expr::ForLoop(repeat) => self.for_loop(repeat),
            Expr::Break(jump) => {
                visit::visit_expr_break(self, jump);
                self.flow.jump(jump.label.as_ref(), true);
            }
            Expr::Continue(jump) => self.flow.jump(jump.label.as_ref(), false),
            Expr::Return(jump) => {
                jump.expr.iter().for_each(|value| self.expr(value, true));
                let exits = self.flow.take();
                self.flow.leave(exits);
            }
            Expr::Try(attempt) => self.attempt(
                &attempt.expr,
                &self.source.bytes(attempt.question_token.span),
            ),
            Expr::Macro(invocation) => self.invocation(&invocation.mac),
            // The rest of these is evaluated at compile time.
            Expr::Repeat(repeat) => self.expr(&repeat.expr, false),
            Expr::Const(block) => {
                let span = block.const_token.span;
                self.nested
                    .push(syn::parse_quote_spanned!(span=> const _: _ = #block;));
            }
            _ => {
                self.mutate_constants(arguments(expr), false);
                visit::visit_expr(self, expr);
            }
        }
    }

    /// `parent` is the binding power of the operator next to it, if no parentheses protect it.
    pub(super) fn arithmetic(&mut self, binary: &syn::ExprBinary, parent: Option<u8>) {
        if is_assignment(binary.op) {
            self.mutate_assignment(binary);
            self.mutate_constants([&*binary.right], false);
            self.expr(&binary.right, false);
            return self.expr(&binary.left, false);
        }
        self.mutate_arithmetic(binary, parent);
        self.operands(binary);
    }

    pub(super) fn operands(&mut self, binary: &syn::ExprBinary) {
        let is_limit = matches!(
            binary.op,
            BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_)
        );
        self.mutate_constants([&*binary.left, &*binary.right], is_limit);
        for (operand, power) in super::mutants::operands(binary) {
            match operand {
                Expr::Binary(inner) if !self.is_decision(operand) && !self.flow.is_dead() => {
                    self.arithmetic(inner, Some(power))
                }
                _ => self.expr(operand, false),
            }
        }
    }

    fn is_decision(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Binary(binary) => is_logical(binary.op) || is_comparison(binary.op),
            Expr::Unary(unary) => {
                matches!(unary.op, UnOp::Not(_)) && self.is_decision(unparenthesised(&unary.expr))
            }
            Expr::Macro(invocation) => self.matches_arguments(&invocation.mac).is_some(),
            _ => false,
        }
    }

    /// The operand of the `?` or `try!` at `mark`.
    pub(super) fn attempt(&mut self, operand: &Expr, mark: &Bytes) {
        let site = self.lone_condition(DecisionKind::Try, mark);
        let form = Form::new(Risk::Slight).wrap(
            &self.source.expr(operand),
            self.open_probe("attempt", site),
            ")",
        );
        self.add_new(&[site], form);
        self.measure_search(site, operand);
        self.expr(operand, false);
        let failed = self.flow.branch(site);
        self.flow.leave(failed);
    }
}

/// What is passed to a call, or makes up a struct or a range.
fn arguments(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Call(call) => call.args.iter().collect(),
        Expr::MethodCall(call) => call.args.iter().collect(),
        Expr::Struct(value) => value.fields.iter().map(|it| &it.expr).collect(),
        Expr::Range(range) => range
            .start
            .iter()
            .chain(&range.end)
            .map(|it| &**it)
            .collect(),
        _ => Vec::new(),
    }
}

fn is_signed_literal(expr: &Expr) -> bool {
    match unparenthesised(expr) {
        Expr::Unary(unary) => is_signed_literal(&unary.expr),
        other => matches!(other, Expr::Lit(_)),
    }
}

impl Visit<'_> for Body<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        self.expr(expr, false);
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.block(block, false);
    }

    // Expressions in these are evaluated at compile time.
    fn visit_attribute(&mut self, _: &syn::Attribute) {}
    fn visit_generic_argument(&mut self, _: &syn::GenericArgument) {}
    fn visit_pat(&mut self, _: &syn::Pat) {}
    fn visit_type(&mut self, _: &syn::Type) {}
}
