//! Invocations of the standard macros.

use suitesmith_core::sites::{DecisionKind, SiteId};
use syn::{Expr, Macro};

use super::Body;
use crate::patch::{Form, Risk};
use crate::syntax::shape::only_reads;
use crate::syntax::{Arguments, Call, macro_name};

impl Body<'_> {
    fn arguments(&self, invocation: &Macro) -> Option<Arguments> {
        let is_own = self.context.facts.macros.contains(&macro_name(invocation));
        Arguments::parse(invocation, &self.context.options.cfg).filter(|_| !is_own)
    }

    pub(super) fn matches_arguments(&self, invocation: &Macro) -> Option<Arguments> {
        (macro_name(invocation) == "matches")
            .then(|| self.arguments(invocation))?
            .filter(|arguments| arguments.pattern.is_some())
    }

    pub(super) fn invocation(&mut self, invocation: &Macro) {
        let Some(Arguments { call, values, .. }) = self.arguments(invocation) else {
            return self.flow.unknown_macro();
        };
        let is_off = self
            .context
            .options
            .cfg
            .holds(quote::quote!(debug_assertions))
            == Some(false);
        match (call, &values[..]) {
            _ if is_off && macro_name(invocation).starts_with("debug_") => {}
            (Call::Try, [operand]) => self.attempt(operand, &self.source.node(&invocation.path)),
            (Call::Ensure, [condition, ..]) => {
                let failed = self.decision(DecisionKind::If, condition).failed;
                self.flow.leave(failed);
            }
            (Call::Format | Call::Vec | Call::Matches | Call::Try, _) => {
                values.iter().for_each(|value| self.expr(value, false))
            }
            // A mutant here would only test the assertion.
            _ => self.scoped(|body| {
                body.scope.mutates = false;
                match (call, &values[..]) {
                    (Call::Assert, [condition, message @ ..]) => {
                        body.assertion(invocation, condition, message.is_empty())
                    }
                    (Call::AssertPair, _) => values
                        .iter()
                        .take(2)
                        .for_each(|value| body.expr(value, false)),
                    _ => {
                        values.iter().for_each(|value| body.expr(value, false));
                        let exits = body.flow.take();
                        body.flow.abort(exits);
                    }
                }
            }),
        }
    }

    fn assertion(&mut self, invocation: &Macro, condition: &Expr, quotes_condition: bool) {
        let (bytes, whole) = (self.source.expr(condition), self.source.node(invocation));
        let mut keeper = self.patch(&[]);
        let (first_patch, first_site) = (self.plan.patches.len(), self.plan.table.sites.len());
        let Some(text) = self.source.one_line(&bytes) else {
            return;
        };
        let failed = self.decision(DecisionKind::Assertion, condition).failed;
        self.flow.abort(failed);
        if !quotes_condition || self.plan.table.sites.len() == first_site {
            return;
        }

        // The message would quote the probes. If it is safe to test again, the original assertion
        // gives its own message. Otherwise only the spacing of the message may differ.
        let form = if only_reads(condition) && !self.source.slice(&whole).contains('\n') {
            Form::new(Risk::Slight).wrap(&bytes, "(", format!(") || {{ assert!({text}); false }}"))
        } else {
            Form::new(Risk::None).after(
                &bytes,
                format!(r#", "{{}}", concat!("assertion failed: ", stringify!({text}))"#),
            )
        };
        keeper.guards = first_patch..self.plan.patches.len();
        self.add(keeper, [form]);
    }

    /// A macro that is the condition at `site`.
    pub(super) fn macro_condition(&mut self, site: SiteId, invocation: &Macro) {
        let Some(Arguments {
            values,
            pattern: Some((pattern, guard)),
            ..
        }) = self.matches_arguments(invocation)
        else {
            return self.invocation(invocation);
        };
        self.scrutinee(site, &pattern, &values[0]);
        if let Some(guard) = guard {
            let unmatched = self.flow.here.clone();
            let failed = self.decision(DecisionKind::Guard, &guard).failed;
            self.flow.join(failed);
            self.flow.join(unmatched);
        }
    }
}
