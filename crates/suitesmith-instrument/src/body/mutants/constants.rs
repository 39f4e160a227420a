//! Mutants that change a number by one: a rate, a limit, or an argument.

use suitesmith_core::sites::Operator;
use syn::{Expr, Lit};

use crate::body::Body;
use crate::patch::{Code, Form, Risk};
use crate::syntax::shape::unparenthesised;

impl Body<'_> {
    /// Mutates each operand that is a number. A limit moves both ways.
    pub(in crate::body) fn mutate_constants<'e>(
        &mut self,
        operands: impl IntoIterator<Item = &'e Expr>,
        is_limit: bool,
    ) {
        // These mutants take no ids unless asked for, so that those of the others stay.
        if !self
            .context
            .options
            .operators
            .contains(&Operator::Constants)
        {
            return;
        }
        for operand in operands {
            if let Expr::Lit(literal) = unparenthesised(operand) {
                self.mutate_constant(&literal.lit, is_limit);
            }
        }
    }

    fn mutate_constant(&mut self, literal: &Lit, is_limit: bool) {
        let bytes = self.source.node(literal);
        let mut others = neighbours(literal);
        others.truncate(if is_limit { 2 } else { 1 });
        if others.is_empty() || self.flow.is_dead() || !self.mutates(&bytes) {
            return;
        }
        let mut patch = self.patch(&[]);
        let mut open = Code::from("(");
        for other in others {
            let id = self.mutant(&mut patch, Operator::Constants, &bytes, &other);
            let branch = format!("if {} {{ {other} }} else ", self.is_active(id));
            open = open + Code::mutant(id, branch, "");
        }
        let form = Form::new(Risk::Types).wrap(&bytes, open + "{ ", "})");
        self.add(patch, [form]);
    }
}

/// The next number and the one before, as far as they fit every type that the literal fits.
fn neighbours(literal: &Lit) -> Vec<String> {
    match literal {
        Lit::Int(number) => {
            let Ok(value) = number.base10_parse::<u128>() else {
                return Vec::new();
            };
            let next = value.checked_add(1);
            let next = next.filter(|it| *it < 128 || !it.is_power_of_two());
            let both = next.into_iter().chain(value.checked_sub(1));
            both.map(|it| format!("{it}{}", number.suffix())).collect()
        }
        Lit::Float(number) => {
            let value: f64 = number.base10_parse().unwrap_or(f64::NAN);
            let both = [value + 1.0, value - 1.0].into_iter();
            both.filter(|it| *it >= 0.0 && *it != value)
                .map(|it| format!("{it:?}{}", number.suffix()))
                .collect()
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_neighbour_fits_the_type_of_the_literal() {
        let of = |text: &str| neighbours(&syn::parse_str(text).unwrap());
        assert_eq!(of("19"), ["20", "18"]);
        assert_eq!(of("0_u8"), ["1u8"]);
        assert_eq!(of("0xFF"), ["254"]);
        assert_eq!(of("0.5f32"), ["1.5f32"]);
        assert!(of("1e300").is_empty() && of("'a'").is_empty());
    }
}
