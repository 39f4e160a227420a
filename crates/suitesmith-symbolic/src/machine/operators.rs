//! Sends each operator and method to the code that knows it.

use super::arithmetic::is_negative;
use super::value::Iter;
use super::value::{Scalar, Value};
use super::{Flow, Machine};
use crate::Slip;
use crate::ir::{Int, Method, Operator, Type};
use crate::term::Op;

impl<'p> Machine<'p, '_> {
    /// `ty` is the type of the result.
    pub(super) fn apply(
        &mut self,
        operator: Operator,
        operands: Vec<Value<'p>>,
        ty: &Type,
    ) -> Flow<'p> {
        match (operator, &operands[..]) {
            (Operator::Arithmetic(operation, overflow), _) => {
                self.arithmetic(operation, overflow, &operands)
            }
            (Operator::Method(method), [receiver, arguments @ ..]) => {
                self.method(method, receiver, arguments, ty)
            }
            (Operator::Invoke, [closure, arguments @ ..]) => {
                self.invoke(closure, arguments.to_vec())
            }
            (Operator::Compare(comparison), [a, b]) => {
                self.compare(comparison, a, b).map(Value::truth)
            }
            (Operator::TryCast, [a]) => self.try_cast(a, ty),
            (Operator::Unwrap(variant), [a]) => self.unwrap(a, variant),
            (Operator::Tag, [Value::Data(tag, _)]) => {
                Ok(Value::size(self.terms.resize(*tag, usize::BITS, false)))
            }
            (_, [a, rest @ ..]) => self.on_scalar(operator, self.scalar(a)?, rest, ty),
            _ => Err(self.mistyped()),
        }
    }

    fn on_scalar(
        &mut self,
        operator: Operator,
        Scalar { term: a, int }: Scalar,
        rest: &[Value<'p>],
        ty: &Type,
    ) -> Flow<'p> {
        let b = rest.first().map(|b| self.typed(b, int)).transpose()?;
        let terms = &mut *self.terms;
        Ok(match (operator, b, ty.scalar()) {
            (Operator::Not, ..) => Value::scalar(terms.not(a), int),
            (Operator::BitAnd, Some(b), _) => Value::scalar(terms.and(a, b), int),
            (Operator::BitOr, Some(b), _) => Value::scalar(terms.or(a, b), int),
            (Operator::BitXor, Some(b), _) => Value::scalar(terms.binary(Op::Xor, a, b), int),
            (Operator::Cast, _, Some(to)) => {
                Value::scalar(terms.resize(a, to.bits(), int.is_signed()), to)
            }
            (Operator::Range(closed), Some(end), _) => {
                Value::Iter(Iter::range(terms, a, end, int, closed).into())
            }
            (Operator::Within(ranges), ..) => {
                let mut any = terms.truth(false);
                for &(low, high) in ranges {
                    let inside = terms.within(a, low.into(), high.into());
                    any = terms.or(any, inside);
                }
                Value::truth(any)
            }
            _ => return Err(self.mistyped()),
        })
    }

    fn method(
        &mut self,
        method: Method,
        receiver: &Value<'p>,
        arguments: &[Value<'p>],
        ty: &Type,
    ) -> Flow<'p> {
        match (method, receiver, arguments, ty.scalar()) {
            (Method::Clone, Value::Reference(place), [], _) => self.load(place),
            (Method::Replace, Value::Reference(place), [new], _) => {
                Ok(std::mem::replace(self.get_mut(place)?, new.clone()))
            }
            (Method::Cmp, _, [other], _) => self.ordering(receiver, other),
            (Method::FromLeBytes | Method::FromBeBytes, _, [], Some(int)) => {
                self.join_bytes(receiver, int, method == Method::FromBeBytes)
            }
            _ => match *self.peeled(receiver)? {
                Value::Scalar(scalar) => self.integer_method(method, scalar, arguments),
                Value::List(..) => self.sequence_method(method, receiver, arguments),
                Value::Iter(_) => self.iterator_method(method, receiver, arguments, ty),
                _ => Err(self.mistyped()),
            },
        }
    }

    pub(super) fn unwrap(&mut self, value: &Value<'p>, variant: u32) -> Flow<'p> {
        let Value::Data(tag, _) = value else {
            return Err(self.mistyped());
        };
        let is_it = self.terms.with(Op::Eq, *tag, variant.into());
        let is_other = self.terms.not(is_it);
        self.check(is_other, Slip::Unwrap)?;
        value
            .fields(variant)
            .and_then(<[_]>::first)
            .cloned()
            .ok_or_else(|| self.mistyped())
    }

    /// `ty` is the `Result`.
    fn try_cast(&mut self, value: &Value<'p>, ty: &Type) -> Flow<'p> {
        let Type::Variants(variants) = ty else {
            return Err(self.mistyped());
        };
        let (fits, converted) = match variants.first().and_then(|ok| ok.first()) {
            Some(&Type::Int(to)) => {
                let Scalar { term, int } = self.scalar(value)?;
                let terms = &mut *self.terms;
                let cast = terms.resize(term, to.bits(), int.is_signed());
                let back = terms.resize(cast, int.bits(), to.is_signed());
                let signs = (is_negative(terms, term, int), is_negative(terms, cast, to));
                let (same_bits, same_sign) = (
                    terms.binary(Op::Eq, back, term),
                    terms.binary(Op::Eq, signs.0, signs.1),
                );
                (terms.and(same_bits, same_sign), Value::scalar(cast, to))
            }
            Some(&Type::Sequence(_, Some(wanted))) => {
                let (list, length) = (self.locate(value)?, self.terms.size(wanted));
                let fits = self.terms.binary(Op::Eq, self.items(&list)?.0, length);
                (fits, self.load(&list.part(0, length))?)
            }
            _ => return Err(self.mistyped()),
        };
        let fails = self.terms.not(fits);
        Ok(Value::either(
            self.terms,
            fails,
            [vec![converted], vec![Value::OPAQUE]],
        ))
    }

    /// A `usize`, with a fork for each smaller value.
    pub(super) fn count(&mut self, value: &Value<'p>) -> Flow<'p, usize> {
        self.pin(self.typed(value, Int::USIZE)?, usize::MAX)
    }
}
