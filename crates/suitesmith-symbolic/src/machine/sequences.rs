//! The methods of arrays, slices, vectors and strings.

use super::value::{Iter, Yield};
use super::value::{Place, Value};
use super::{Flow, Machine};
use crate::ir::{Comparison, Int, Method};
use crate::term::{Op, Term};

impl<'p> Machine<'p, '_> {
    pub(super) fn has_item(&mut self, length: Term, index: usize) -> Term {
        let index = self.terms.size(index);
        self.terms.binary(Op::Lt(false), index, length)
    }

    pub(super) fn sequence_method(
        &mut self,
        method: Method,
        receiver: &Value<'p>,
        arguments: &[Value<'p>],
    ) -> Flow<'p> {
        use Method::*;
        let list = self.locate(receiver)?;
        let length = self.items(&list)?.0;
        Ok(match (method, arguments) {
            (Len, []) => Value::size(length),
            (IsEmpty, []) => Value::truth(self.terms.with(Op::Eq, length, 0)),
            (Get, [index]) => self.get_item(&list, self.typed(index, Int::USIZE)?)?,
            (First | Last, []) => {
                let index = if method == First {
                    self.terms.size(0)
                } else {
                    self.terms.with(Op::Sub, length, 1)
                };
                self.get_item(&list, index)?
            }
            (Contains, [wanted]) => Value::truth(self.contains(&list, wanted)?),
            (StartsWith | EndsWith, [part]) => {
                Value::truth(self.has_end(&list, part, method == StartsWith)?)
            }
            (Swap, [a, b]) => {
                let a = self.item(&list, self.typed(a, Int::USIZE)?)?;
                let b = self.item(&list, self.typed(b, Int::USIZE)?)?;
                let first = self.load(&a)?;
                *self.get_mut(&a)? = self.load(&b)?;
                *self.get_mut(&b)? = first;
                Value::unit(self.terms)
            }
            (Push, [item]) => {
                self.resize(&list, |items| items.push(item.clone()))?;
                Value::unit(self.terms)
            }
            (Pop, []) => {
                let last = self.resize(&list, Vec::pop)?;
                Value::option(self.terms, last)
            }
            (IntoIter | Chars, []) => {
                let yields = match receiver {
                    _ if method == Chars => Yield::Chars,
                    Value::Reference(_) => Yield::References,
                    _ => Yield::Values,
                };
                Value::Iter(
                    Iter::Items {
                        list,
                        front: 0,
                        back: length,
                        yields,
                    }
                    .into(),
                )
            }
            _ => return Err(self.mistyped()),
        })
    }

    fn get_item(&mut self, list: &Place, index: Term) -> Flow<'p> {
        let inside = self.terms.binary(Op::Lt(false), index, self.items(list)?.0);
        let item = self
            .branch(inside)?
            .then(|| self.item(list, index))
            .transpose()?;
        Ok(Value::option(self.terms, item.map(Value::Reference)))
    }

    fn contains(&mut self, list: &Place, wanted: &Value<'p>) -> Flow<'p, Term> {
        let (length, items) = self.items(list)?;
        let (items, mut any) = (items.to_vec(), self.terms.truth(false));
        for (index, item) in items.iter().enumerate() {
            let (there, equal) = (
                self.has_item(length, index),
                self.compare(Comparison::Eq, item, wanted)?,
            );
            let found = self.terms.and(there, equal);
            any = self.terms.or(any, found);
        }
        Ok(any)
    }

    fn has_end(&mut self, list: &Place, part: &Value<'p>, at_start: bool) -> Flow<'p, Term> {
        let place = self.locate(part)?;
        let (length, wanted) = (self.items(list)?.0, self.items(&place)?.0);
        let fits = self.terms.at_most(wanted, length, false);
        let start = match at_start {
            true => 0,
            false if !self.branch(fits)? => return Ok(self.terms.truth(false)),
            false => {
                let spare = self.terms.binary(Op::Sub, length, wanted);
                self.pin(spare, usize::MAX)?
            }
        };
        let equal = self.compare(
            Comparison::Eq,
            &Value::Reference(list.part(start, wanted)),
            part,
        )?;
        Ok(self.terms.and(fits, equal))
    }

    /// Changes the items of a vector, whose length is then fixed.
    fn resize<T>(
        &mut self,
        list: &Place,
        change: impl FnOnce(&mut Vec<Value<'p>>) -> T,
    ) -> Flow<'p, T> {
        let length = self.pin(self.items(list)?.0, usize::MAX)?;
        let Value::List(_, mut items) = std::mem::replace(self.get_mut(list)?, Value::OPAQUE)
        else {
            return Err(self.mistyped());
        };
        items.truncate(length);
        let result = change(&mut items);
        *self.get_mut(list)? = Value::list(self.terms, items);
        Ok(result)
    }
}
