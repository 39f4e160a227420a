//! Probes that look at the operands of comparisons and of checks such as `starts_with`.

use suitesmith_core::sites::SiteId;
use syn::{BinOp, Expr, ExprBinary, ExprMethodCall};

use super::Body;
use super::borrows::Borrow;
use super::mutants::code_of;
use crate::patch::{Code, Form, Risk};
use crate::syntax::shape::{is_place, is_plain, only_reads, share_a_name, symbol, unparenthesised};

enum Check {
    /// With the runtime's code for the place.
    Contains(char),
    Empty,
    /// With the first and last character of each range.
    Class(&'static [u8]),
}

fn check(call: &ExprMethodCall) -> Option<Check> {
    Some(match (call.method.to_string().as_str(), call.args.len()) {
        ("starts_with", 1) => Check::Contains('^'),
        ("ends_with", 1) => Check::Contains('$'),
        ("contains", 1) => Check::Contains('*'),
        ("is_empty", 0) => Check::Empty,
        ("is_ascii_digit", 0) => Check::Class(b"09"),
        ("is_ascii_hexdigit", 0) => Check::Class(b"09AFaf"),
        ("is_ascii_lowercase", 0) => Check::Class(b"az"),
        ("is_ascii_uppercase", 0) => Check::Class(b"AZ"),
        ("is_ascii_alphabetic", 0) => Check::Class(b"AZaz"),
        ("is_ascii_alphanumeric", 0) => Check::Class(b"09AZaz"),
        _ => return None,
    })
}

pub(super) fn is_check(call: &ExprMethodCall) -> bool {
    check(call).is_some()
}

impl Body<'_> {
    /// Keeps the native operator, so that no bound is needed and types are inferred as before.
    pub(super) fn comparison(&mut self, site: SiteId, binary: &ExprBinary, bare: Form) {
        let mut patch = self.patch(&[site]);
        let value = self.mutate_comparison(&mut patch, binary);
        let relation = code_of(&symbol(binary.op));
        let close = Code::from(format!(
            ") {{ (__l, __r) => {}b'{relation}', ",
            self.open_probe("compare", site)
        )) + value
            + ", &__l, &__r) })";
        let (bytes, operator) = (self.binary_bytes(binary), self.source.node(&binary.op));
        let form = |risk, [left, right]: [(&str, &str); 2]| {
            let close = Code::from(right.1) + close.clone();
            let form = Form::new(risk).wrap(&bytes, format!("(match ({}", left.0), close);
            form.infix(bytes.start, &operator, format!("{}, {}", left.1, right.0))
        };

        // The right side may change what the left names. Safe code then fails to compile, but
        // through a raw pointer or a `static mut` the probe would read the new value.
        let may_change = is_place(&binary.left)
            && !only_reads(&binary.right)
            && (self.scope.is_unsafe || share_a_name(&binary.left, &binary.right));
        let sides = [&*binary.left, &*binary.right];
        let may_be_packed = self.context.facts.packs
            && self.can_retreat()
            && (sides.iter()).any(|side| matches!(unparenthesised(side), Expr::Field(_)));
        let may_be_static = sides.iter().any(|side| self.is_blind_static(side));
        let risk = if may_change || may_be_packed || may_be_static {
            Risk::Types
        } else {
            Risk::Slight
        };
        let left = self.borrow_before(&binary.left, &binary.right);
        let borrowed = self.ordering(site, binary, &left, risk).unwrap_or_else(|| {
            let right = self.borrow(&binary.right);
            let form = form(risk, [(&left.open, left.close), (&right.open, right.close)]);
            right.complete(left.complete(form))
        });
        let copy = format!("&{}::copy(", self.context.probe);
        let copied = form(Risk::Types, [(&copy, ")"); 2]);
        let borrowed = (!may_change || !self.scope.is_unsafe).then_some(borrowed);
        self.add(
            patch,
            borrowed.into_iter().chain([copied, bare.without_mutants()]),
        );
    }

    /// `<` and its like reborrow a `&mut` on their right, which they cannot through a shared
    /// reference. So without a retreat, a variable there stays as it is.
    fn ordering(
        &self,
        site: SiteId,
        binary: &ExprBinary,
        left: &Borrow,
        risk: Risk,
    ) -> Option<Form> {
        if self.can_retreat() || matches!(binary.op, BinOp::Eq(_) | BinOp::Ne(_)) {
            return None;
        }
        let (right, operator) = (self.second_look(&binary.right)?, symbol(binary.op));
        let (probe, relation) = (self.open_probe("compare", site), code_of(&operator));
        let middle = format!(
            "{} {{ __l => {probe}b'{relation}', *__l {operator}",
            left.close
        );
        let bytes = self.binary_bytes(binary);
        let close = format!(", &__l, &{right}) }})");
        let form = Form::new(risk).wrap(&bytes, format!("(match {}", left.open), close);
        Some(left.complete(form.infix(bytes.start, &self.source.node(&binary.op), middle)))
    }

    /// A condition that may be a call such as `starts_with` or `is_empty`.
    pub(super) fn measure_check(&mut self, site: SiteId, expr: &Expr) {
        let Expr::MethodCall(call) = expr else { return };
        let id = self.id(site);
        let (risk, probe) = match check(call) {
            Some(Check::Contains(place)) => return self.measure_contains(site, place, call),
            Some(Check::Empty) => (Risk::Types, self.probe("empty", format_args!("{id}, &__s"))),
            Some(Check::Class(ranges)) => {
                let ranges: String = ranges
                    .as_chunks()
                    .0
                    .iter()
                    .map(|[first, last]| format!("({id}, {first}, {last}), "))
                    .collect();
                (
                    Risk::Slight,
                    self.probe("ranges", format_args!("&__s, [0, 0], &[{ranges}]")),
                )
            }
            None => return,
        };
        self.measure_receiver(call, risk, &probe);
    }

    /// Runs `probe` before a call, with `__s` for a reference to its receiver.
    fn measure_receiver(&mut self, call: &ExprMethodCall, risk: Risk, probe: &str) {
        let receiver = self.source.expr(&call.receiver);
        let whole = receiver.start..self.source.bytes(call.paren_token.span.join()).end;
        let middle = format!(") {{ __s => {{ {probe}; (*__s)");
        let form = Form::new(risk).wrap(&whole, "(match &(", "} })");
        self.add_new(
            &[],
            form.infix(
                whole.start,
                &self.source.bytes(call.dot_token.span),
                middle + ".",
            ),
        );
    }

    /// A call such as `strip_prefix`, whose `Some` makes the condition at `site` true.
    pub(super) fn measure_search(&mut self, site: SiteId, expr: &Expr) {
        let Expr::MethodCall(call) = unparenthesised(expr) else {
            return;
        };
        match call.method.to_string().as_str() {
            _ if call.args.len() != 1 => {}
            "strip_prefix" => self.measure_contains(site, '^', call),
            "strip_suffix" => self.measure_contains(site, '$', call),
            "split_once" | "rsplit_once" => self.measure_contains(site, '*', call),
            "find" | "rfind" if matches!(call.args[0], Expr::Lit(_)) => {
                self.measure_contains(site, '*', call)
            }
            _ => {}
        }
    }

    fn measure_contains(&mut self, site: SiteId, place: char, call: &ExprMethodCall) {
        let part = &call.args[0];
        // A closure takes the types of its parameters from the method.
        if call.turbofish.is_some()
            || matches!(unparenthesised(part), Expr::Closure(_))
            || self.scope.is_unsafe && !only_reads(part)
        {
            return;
        }
        let (receiver, argument) = (self.source.expr(&call.receiver), self.source.expr(part));
        let parentheses = self.source.bytes(call.paren_token.span.join());
        let probe = |part: &str| {
            self.probe(
                "contains",
                format_args!("{}, b'{place}', &__s, &&{part}", self.id(site)),
            )
        };
        // Other types' `find` often takes `&mut self`.
        let risk = if only_reads(part) && call.method != "find" {
            Risk::Slight
        } else {
            Risk::Types
        };
        // Binding a variable would move it, where the call only reborrows it.
        if let Expr::Path(path) = part
            && path.path.get_ident().is_some()
            && is_plain(part, false)
        {
            let probe = probe(self.source.slice(&argument));
            return self.measure_receiver(call, risk, &probe);
        }
        let probe = probe("__p");
        let form = Form::new(risk)
            .wrap(&(receiver.start..parentheses.end), "(match (&(", "")
            .infix(
                receiver.start,
                &(self.source.bytes(call.dot_token.span).start..argument.start),
                "), ",
            )
            .replace(
                &(argument.end..parentheses.end),
                format!(
                    ") {{ (__s, __p) => {{ {probe}; (*__s).{}(__p) }} }})",
                    call.method
                ),
            );
        self.add_new(&[], form);
    }
}
