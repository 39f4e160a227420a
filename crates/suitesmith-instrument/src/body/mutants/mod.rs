//! Mutants, each compiled in beside the original code behind a switch.

mod constants;
mod operators;
mod precedence;
mod returns;

use suitesmith_core::sites::{Mutant, MutantId, Operator};
use syn::{Expr, Pat, UnOp};

pub(super) use self::operators::code_of;
pub(super) use self::precedence::operands;
use super::Body;
use crate::patch::{Bytes, Code, Form, Patch, Risk};
use crate::syntax::shape::{binds, unparenthesised};
use crate::syntax::{leaves, macro_name};

impl Body<'_> {
    /// Adds the next mutant of `patch`.
    fn mutant(
        &mut self,
        patch: &mut Patch,
        operator: Operator,
        bytes: &Bytes,
        replacement: impl Into<String>,
    ) -> MutantId {
        let id = self.plan.table.mutants.len() as MutantId;
        let mut mutant = Mutant::default();
        mutant.span = self.source.span(bytes);
        mutant.replacement = replacement.into();
        // `return-x` must not become `returnx`.
        let is_word = |character: char| character.is_alphanumeric() || character == '_';
        let mut next = mutant
            .replacement
            .chars()
            .chain(self.source.text[bytes.end..].chars());
        if self.source.text[..bytes.start].ends_with(is_word) && next.next().is_some_and(is_word) {
            mutant.replacement.insert(0, ' ');
        }
        mutant.site = self.scope.statement.0;
        mutant.viable = self.context.options.operators.contains(&operator);
        mutant.operator = operator;
        self.plan.table.mutants.push(mutant);
        patch.mutants = if patch.mutants.is_empty() {
            id
        } else {
            patch.mutants.start
        }..id + 1;
        id
    }

    /// A patch for one mutant, and the test of whether that is active.
    fn lone_mutant(
        &mut self,
        operator: Operator,
        bytes: &Bytes,
        replacement: impl Into<String>,
    ) -> (Patch, String) {
        let mut patch = self.patch(&[]);
        let id = self.mutant(&mut patch, operator, bytes, replacement);
        (patch, self.is_active(id))
    }

    fn is_active(&self, mutant: MutantId) -> String {
        self.probe("mutated", format_args!("{}", self.mutant_id(mutant)))
    }

    pub(super) fn mutate_unary(&mut self, unary: &syn::ExprUnary) {
        let (operator, symbol) = match unary.op {
            _ if !self.mutates(&self.source.node(&unary.op)) => return,
            UnOp::Neg(_) => (Operator::InvertNegatives, '-'),
            UnOp::Not(_) => (Operator::Not, '!'),
            _ => return,
        };
        let (sign, operand) = (self.source.node(&unary.op), self.source.expr(&unary.expr));
        let bytes = sign.start..operand.end;
        let (patch, active) = self.lone_mutant(operator, &sign, "");
        let form = Form::new(Risk::Types);
        let form = if let Expr::Lit(_) = unparenthesised(&unary.expr) {
            // `-128i8` cannot be computed from `128i8`.
            let literal = self.source.one_line(&operand).unwrap_or_default();
            form.wrap(
                &bytes,
                format!("(if !{active} {{ "),
                format!("}} else {{ {literal} }})"),
            )
        } else {
            let id = self.mutant_id(patch.mutants.start);
            let negation = self.probe("negation", format_args!("{id}, &&__v"));
            let active = if symbol == '-' { negation } else { active };
            let close = format!(") {{ __v => if !{active} {{ {symbol}__v }} else {{ __v }} }})");
            form.wrap(&bytes, "", close).replace(&sign, "(match (")
        };
        self.add(patch, [form]);
    }

    /// A statement that may be a call whose result is not used.
    pub(super) fn mutate_call(&mut self, expr: &Expr, statement: &Bytes) {
        if !matches!(expr, Expr::Call(_) | Expr::MethodCall(_))
            || !self.mutates(&self.source.expr(expr))
        {
            return;
        }
        // Without the call, the edited source might not tell the compiler a variable's type.
        let mut words = leaves(quote::ToTokens::to_token_stream(expr));
        let infers = words.any(|word| self.untyped.contains(&word.to_string()));
        let replacement = if infers {
            format!("if false {{ {} }}", self.source.slice(statement))
        } else {
            String::new()
        };
        let (patch, active) = self.lone_mutant(Operator::VoidCalls, statement, replacement);
        self.add(
            patch,
            [Form::new(Risk::Flow).wrap(statement, format!("if !{active} {{ "), "}")],
        );
    }

    pub(super) fn note_untyped(&mut self, pattern: &Pat, value: &Expr) {
        let is_empty_container = match value {
            Expr::Call(call) => {
                matches!(&*call.func, Expr::Path(function) if function.path.segments.len() > 1)
            }
            Expr::Macro(invocation) => {
                macro_name(&invocation.mac) == "vec" && invocation.mac.tokens.is_empty()
            }
            Expr::Path(path) => path.path.is_ident("None"),
            _ => false,
        };
        if let (Pat::Ident(name), true) = (pattern, is_empty_container) {
            self.untyped.insert(name.ident.to_string());
        }
    }

    pub(super) fn mutate_guard(&mut self, guard: &Expr) {
        if !self.mutates(&self.source.expr(guard)) || binds(guard) {
            return;
        }
        let (mut patch, bytes) = (self.patch(&[]), self.source.expr(guard));
        let mut open = Code::from("(");
        for value in ["true", "false"] {
            let id = self.mutant(&mut patch, Operator::MatchGuards, &bytes, value);
            open = open
                + Code::mutant(
                    id,
                    format!("if {} {{ {value} }} else ", self.is_active(id)),
                    "",
                );
        }
        self.add(
            patch,
            [Form::new(Risk::Flow).wrap(&bytes, open + "{ ", "})")],
        );
    }

    /// An arm without a guard, in a `match` that ends with `_`.
    pub(super) fn mutate_arm(&mut self, arm: &syn::Arm) {
        if self.mutates(&self.source.node(&arm.pat)) {
            let (patch, active) =
                self.lone_mutant(Operator::MatchArms, &self.source.attributed(arm), "");
            // It wraps the pattern, so as to be blamed for what that borrows.
            self.add(
                patch,
                [Form::new(Risk::Flow).wrap(
                    &self.source.node(&arm.pat),
                    "",
                    format!("if !{active}"),
                )],
            );
        }
    }
}
