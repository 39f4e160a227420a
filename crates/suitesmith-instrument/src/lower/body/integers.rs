//! The signatures of the methods of integers and characters.

use suitesmith_symbolic::ir::{Arithmetic, Expr, Int, Method, Operator, Overflow, Pattern};

use super::super::types::{Head, Ty};
use super::calls::{Call, bytes_of};
use super::{Body, Lowered};

impl Body<'_, '_> {
    pub(super) fn integer_method(&mut self, call: Call) -> Lowered {
        let (own, word, truth) = (call.ty.clone(), Ty::int(Int::U32), Head::Bool.ty());
        let int = match own.head() {
            Some(Head::Int(int)) => Some(int),
            _ => None,
        };
        let unsigned = int.map_or(Ty::Opaque, |int| Ty::int(int.to_unsigned()));
        if let Some(ranges) = ascii_class(call.name) {
            return self.standard(call, Operator::Within(ranges), &[], truth);
        } else if let Some((operation, overflow)) = arithmetic(call.name) {
            let parameter = match operation {
                Arithmetic::Neg | Arithmetic::Abs => None,
                Arithmetic::Shl | Arithmetic::Shr | Arithmetic::Pow => Some(word),
                _ => Some(own.clone()),
            };
            let result = match overflow {
                Overflow::Checked => own.optional(),
                Overflow::Overflowing => Head::Tuple.of([own, truth]),
                _ => own,
            };
            return self.standard(
                call,
                Operator::Arithmetic(operation, overflow),
                parameter.as_slice(),
                result,
            );
        } else if call.name == "unsigned_abs" {
            let size = self.standard(
                call,
                Operator::Arithmetic(Arithmetic::Abs, Overflow::Wrapping),
                &[],
                own,
            )?;
            return self.convert(size, unsigned);
        } else if call.name == "is_digit" {
            let digit = self.integer_method(Call {
                name: "to_digit",
                ..call
            })?;
            return Ok(self.matches(Pattern::Variant(1, Vec::new()), digit));
        }

        use Method::*;
        let Some(method) = Method::named(call.name) else {
            return call.unknown();
        };
        let (parameters, result) = match (method, int) {
            (Min | Max | DivCeil, _) => (vec![own.clone()], own),
            (Clamp, _) => (vec![own.clone(); 2], own),
            (AbsDiff, _) => (vec![own], unsigned),
            (IsMultipleOf, _) => (vec![own], truth),
            (RotateLeft | RotateRight, _) => (vec![word], own),
            (ToDigit, _) => (vec![word.clone()], word.optional()),
            (Signum | SwapBytes | ReverseBits | ToAsciiLowercase | ToAsciiUppercase, _) => {
                (Vec::new(), own)
            }
            (IsPositive | IsNegative | IsPowerOfTwo, _) => (Vec::new(), truth),
            (CountOnes | CountZeros | LeadingZeros | TrailingZeros, _) => (Vec::new(), word),
            (ToLeBytes | ToBeBytes, Some(int)) => (Vec::new(), bytes_of(int)),
            _ => return call.unknown(),
        };
        self.standard(call, Operator::Method(method), &parameters, result)
    }

    /// Applies `operator` to a reference to the receiver, and to arguments of these types.
    pub(super) fn standard(
        &mut self,
        call: Call,
        operator: Operator,
        parameters: &[Ty],
        result: Ty,
    ) -> Lowered {
        if call.arguments.len() != parameters.len() {
            return call.unknown();
        }
        let mut operands = vec![self.with_references(call.receiver, 1)];
        for (argument, ty) in call.arguments.iter().zip(parameters) {
            let argument = self.expecting(argument, ty);
            // A range as an index, say, or a character as a pattern.
            if !self.inference.unify(&self.ty(&argument), ty) {
                return Err(format!("the method `{}` with such an argument", call.name));
            }
            operands.push(argument);
        }
        Ok(self.apply(operator, operands, result))
    }

    /// `try_from` or `try_into`.
    pub(super) fn try_convert(&mut self, value: Expr, ty: Ty) -> Lowered {
        let from = self.target(&value);
        if !self.inference.is_integer(&from) && !matches!(from.head(), Some(Head::Sequence(_))) {
            return Err(self.blame(&value, "a conversion from a type that is no integer"));
        }
        self.conversions.push((ty.clone(), self.at));
        Ok(self.apply(
            Operator::TryCast,
            [value],
            Head::Result.of([ty, Ty::Opaque]),
        ))
    }
}

fn arithmetic(name: &str) -> Option<(Arithmetic, Overflow)> {
    let (overflow, operation) = match name.split_once('_') {
        Some(("wrapping", rest)) => (Overflow::Wrapping, rest),
        Some(("checked", rest)) => (Overflow::Checked, rest),
        Some(("saturating", rest)) => (Overflow::Saturating, rest),
        Some(("overflowing", rest)) => (Overflow::Overflowing, rest),
        _ => (Overflow::Panic, name),
    };
    let operation = match operation {
        "div_euclid" => Arithmetic::DivEuclid,
        "rem_euclid" => Arithmetic::RemEuclid,
        "pow" => Arithmetic::Pow,
        "abs" => Arithmetic::Abs,
        // These come from traits, and their argument may be of any type.
        _ if overflow == Overflow::Panic => return None,
        "add" => Arithmetic::Add,
        "sub" => Arithmetic::Sub,
        "mul" => Arithmetic::Mul,
        "div" => Arithmetic::Div,
        "rem" => Arithmetic::Rem,
        "shl" => Arithmetic::Shl,
        "shr" => Arithmetic::Shr,
        "neg" => Arithmetic::Neg,
        _ => return None,
    };
    Some((operation, overflow))
}

fn ascii_class(name: &str) -> Option<&'static [(u8, u8)]> {
    Some(match name.strip_prefix("is_ascii")? {
        "" => &[(0, 0x7f)],
        "_digit" => &[(b'0', b'9')],
        "_hexdigit" => &[(b'0', b'9'), (b'a', b'f'), (b'A', b'F')],
        "_lowercase" => &[(b'a', b'z')],
        "_uppercase" => &[(b'A', b'Z')],
        "_alphabetic" => &[(b'a', b'z'), (b'A', b'Z')],
        "_alphanumeric" => &[(b'0', b'9'), (b'a', b'z'), (b'A', b'Z')],
        "_punctuation" => &[(b'!', b'/'), (b':', b'@'), (b'[', b'`'), (b'{', b'~')],
        "_graphic" => &[(b'!', b'~')],
        "_whitespace" => &[(b'\t', b'\n'), (0x0c, b'\r'), (b' ', b' ')],
        "_control" => &[(0, 0x1f), (0x7f, 0x7f)],
        _ => return None,
    })
}
