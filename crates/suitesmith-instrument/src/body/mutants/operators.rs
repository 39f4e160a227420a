//! Mutants that swap one binary operator for another.

use suitesmith_core::sites::{MutantId, Operator};
use syn::{Expr, ExprBinary};

use super::precedence;
use crate::body::Body;
use crate::patch::{Bytes, Code, Form, Patch, Risk};
use crate::syntax::shape::{is_plain, only_reads, symbol, unparenthesised};

/// PIT's swaps, and those that cargo-mutants adds.
fn swaps(symbol: &str) -> &'static [(&'static str, Operator)] {
    use Operator::{
        Arithmetic, Bitwise, ConditionalsBoundary, Math, NegateConditionals, Relational, Shifts,
    };
    match symbol {
        "==" => &[("!=", NegateConditionals)],
        "!=" => &[("==", NegateConditionals)],
        "<" => &[
            ("<=", ConditionalsBoundary),
            (">=", NegateConditionals),
            ("==", Relational),
            (">", Relational),
        ],
        ">" => &[
            (">=", ConditionalsBoundary),
            ("<=", NegateConditionals),
            ("==", Relational),
            ("<", Relational),
        ],
        "<=" => &[("<", ConditionalsBoundary), (">", NegateConditionals)],
        ">=" => &[(">", ConditionalsBoundary), ("<", NegateConditionals)],
        "+" => &[("-", Math), ("*", Arithmetic)],
        "-" => &[("+", Math), ("/", Arithmetic)],
        "*" => &[("/", Math), ("+", Arithmetic)],
        "/" => &[("*", Math), ("%", Arithmetic)],
        "%" => &[("*", Math), ("/", Arithmetic), ("+", Arithmetic)],
        "&" => &[("|", Bitwise), ("^", Bitwise)],
        "|" => &[("&", Bitwise), ("^", Bitwise)],
        "^" => &[("&", Bitwise), ("|", Bitwise)],
        "<<" => &[(">>", Shifts)],
        ">>" => &[("<<", Shifts)],
        _ => &[],
    }
}

/// The runtime's one-byte code for an operator.
pub(in crate::body) fn code_of(symbol: &str) -> char {
    match symbol {
        "<=" => 'l',
        ">=" => 'g',
        _ => symbol.chars().next().unwrap_or('_'),
    }
}

type Swapped = Vec<(MutantId, String)>;

impl Body<'_> {
    pub(in crate::body) fn binary_bytes(&self, binary: &ExprBinary) -> Bytes {
        self.source.expr(&binary.left).start..self.source.expr(&binary.right).end
    }

    fn mutates_operator(&self, binary: &ExprBinary) -> bool {
        self.mutates(&self.source.node(&binary.op))
    }

    /// Adds the mutants of an operator, and gives their symbols. `suffix` is the `=` of `+=`.
    fn swap(
        &mut self,
        patch: &mut Patch,
        binary: &ExprBinary,
        parent: Option<u8>,
        suffix: &str,
    ) -> Swapped {
        let original = symbol(binary.op);
        let is_step = !suffix.is_empty()
            && matches!(unparenthesised(&binary.right), Expr::Lit(_))
            && original.starts_with(['+', '-']);
        let swaps = swaps(original.strip_suffix(suffix).unwrap_or_default())
            .iter()
            .map(|&(new, operator)| {
                let new = format!("{new}{suffix}");
                let operator = if is_step && operator == Operator::Math {
                    Operator::Increments
                } else {
                    operator
                };
                let (bytes, replacement) = precedence::edit(self.source, binary, &new, parent);
                (self.mutant(patch, operator, &bytes, replacement), new)
            });
        swaps.collect()
    }

    /// A `match` on the runtime's switch. The original comes first, so that it fixes the type and
    /// errors point at the mutants. Arms assign the result, since an ill-typed arm would otherwise
    /// hide the errors in whatever uses it until the next round.
    fn switch(
        &self,
        probe: &str,
        binary: &ExprBinary,
        swapped: &Swapped,
        views: &str,
        [left, right]: [&str; 2],
    ) -> Code {
        let original = symbol(binary.op);
        let Some((first, _)) = swapped.first() else {
            return format!("{left} {original} {right}").into();
        };
        let first = self.mutant_id(*first);
        let mut codes = Code::from(format!(
            "{{ let __o; match {}::{probe}({first}, b\"{}",
            self.context.probe,
            code_of(&original)
        ));
        let mut unchanged = Code::from(format!("\", {views}) {{ 0"));
        let mut arms = Code::from(format!(
            " | {}..={} => __o = {left} {original} {right}, ",
            swapped.len() + 1,
            u32::MAX
        ));
        for (number, (id, new)) in (1..).zip(swapped) {
            codes = codes + Code::mutant(*id, code_of(new), "_");
            unchanged = unchanged + Code::mutant(*id, "", format!(" | {number}"));
            arms =
                arms + Code::mutant(*id, format!("{number} => __o = {left} {new} {right}, "), "");
        }
        codes + unchanged + arms + "}; __o }"
    }

    /// The comparison of `*__l` with `*__r`, with its mutants.
    pub(in crate::body) fn mutate_comparison(
        &mut self,
        patch: &mut Patch,
        binary: &ExprBinary,
    ) -> Code {
        let swapped = if self.mutates_operator(binary) {
            self.swap(patch, binary, None, "")
        } else {
            Vec::new()
        };
        self.switch("relation", binary, &swapped, "&__l, &__r", ["*__l", "*__r"])
    }

    pub(in crate::body) fn mutate_arithmetic(&mut self, binary: &ExprBinary, parent: Option<u8>) {
        if !self.mutates_operator(binary) || is_text(&binary.right) {
            return;
        }
        let mut patch = self.patch(&[]);
        let swapped = self.swap(&mut patch, binary, parent, "");
        let switch = self.switch(
            "arithmetic",
            binary,
            &swapped,
            "&&__l, &&__r",
            ["__l", "__r"],
        );
        let bytes = self.binary_bytes(binary);
        let form = Form::new(Risk::Types).wrap(
            &bytes,
            "(match (",
            Code::from(") { (__l, __r) => ") + switch + " })",
        );
        self.add(
            patch,
            [form.infix(bytes.start, &self.source.node(&binary.op), ",")],
        );
    }

    pub(in crate::body) fn mutate_assignment(&mut self, binary: &ExprBinary) {
        let (left, right) = (
            self.source.expr(&binary.left),
            self.source.expr(&binary.right),
        );
        let Some(place) = self
            .source
            .one_line(&left)
            .filter(|_| self.mutates_operator(binary) && !is_text(&binary.right))
        else {
            return;
        };
        let mut patch = self.patch(&[]);
        let swapped = self.swap(&mut patch, binary, None, "=");
        let bytes = left.start..right.end;

        // Numbers evaluate the right side first and other types the left, so the operands can be
        // bound only where the order makes no difference.
        let is_orderless = is_plain(&binary.left, false)
            || is_plain(&binary.left, true) && is_plain(&binary.right, false);
        let bound =
            (is_orderless && (!self.scope.is_unsafe || only_reads(&binary.right))).then(|| {
                let switch = self.switch(
                    "arithmetic",
                    binary,
                    &swapped,
                    "&&*__l, &&__r",
                    ["*__l", "__r"],
                );
                let close = Code::from(format!(") {{ __r => match &mut ({place}) {{ __l => "))
                    + switch
                    + " } })";
                Form::new(Risk::Types)
                    .wrap(&bytes, "", close)
                    .replace(&(left.start..self.source.node(&binary.op).end), "(match (")
            });
        let repeated = self.source.one_line(&right).map(|value| {
            let open = swapped.iter().fold(Code::from("("), |open, (id, new)| {
                open + Code::mutant(
                    *id,
                    format!(
                        "if {} {{ {place} {new} {value} }} else ",
                        self.is_active(*id)
                    ),
                    "",
                )
            });
            Form::new(Risk::Types).wrap(&bytes, open + "{ ", "})")
        });
        self.add(patch, bound.into_iter().chain(repeated));
    }

    /// By De Morgan's law, negating both operands and the result swaps `&&` and `||`.
    pub(in crate::body) fn mutate_logical(&mut self, binary: &ExprBinary, parent: Option<u8>) {
        if !self.mutates_operator(binary) {
            return;
        }
        let original = symbol(binary.op);
        let (edited, replacement) = precedence::edit(
            self.source,
            binary,
            if original == "&&" { "||" } else { "&&" },
            parent,
        );
        let (patch, active) = self.lone_mutant(Operator::Logical, &edited, replacement);
        let bytes = self.binary_bytes(binary);
        let form = Form::new(Risk::Flow).wrap(
            &bytes,
            format!("(match {active} {{ __m => __m != (__m != ("),
            ")) })",
        );
        self.add(
            patch,
            [form.infix(
                bytes.start,
                &self.source.node(&binary.op),
                format!(") {original} __m != ("),
            )],
        );
    }
}

/// Strings have no operator but `+`.
fn is_text(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::Lit(syn::ExprLit {
            lit: syn::Lit::Str(_),
            ..
        })
    )
}
