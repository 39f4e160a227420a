//! Ranges, the iterators of sequences, and their adapters. Each item is a fork.

use super::value::{Adapter, Iter, Place, Value, Yield};
use super::{Flow, Machine};
use crate::Slip;
use crate::ir::{Arithmetic, Int, Method, Overflow, Type};
use crate::term::Op;

impl<'p> Machine<'p, '_> {
    pub(super) fn iterator_method(
        &mut self,
        method: Method,
        receiver: &Value<'p>,
        arguments: &[Value<'p>],
        ty: &Type,
    ) -> Flow<'p> {
        let place = self.locate(receiver)?;
        let mut iter = self.iterator(receiver)?;
        let adapter = match (method, arguments) {
            (Method::IntoIter, []) => return Ok(receiver.clone()),
            (Method::Rev, []) => Adapter::Rev,
            (Method::Copied, []) => Adapter::Copied,
            (Method::Enumerate, []) => Adapter::Enumerate(0),
            (Method::Zip, [other]) => Adapter::Zip(self.iterator(other)?),
            (Method::Map, [closure]) => Adapter::Map(closure.clone()),
            (Method::Filter, [closure]) => Adapter::Filter(closure.clone()),
            (Method::Take, [count]) => Adapter::Take(self.typed(count, Int::USIZE)?),
            (Method::Skip, [count]) => Adapter::Skip(self.count(count)?, 0),
            (Method::StepBy, [step]) => {
                let is_zero = self.terms.with(Op::Eq, self.typed(step, Int::USIZE)?, 0);
                self.check(is_zero, Slip::Argument)?;
                Adapter::Skip(0, self.count(step)? - 1)
            }
            _ => {
                let result = self.consume(method, &mut iter, arguments, ty)?;
                *self.get_mut(&place)? = Value::Iter(iter);
                return Ok(result);
            }
        };
        Ok(Value::Iter(Iter::Adapted(iter, adapter).into()))
    }

    fn iterator(&self, value: &Value<'p>) -> Flow<'p, Box<Iter<'p>>> {
        match self.peeled(value)? {
            Value::Iter(iter) => Ok(iter.clone()),
            _ => Err(self.mistyped()),
        }
    }

    fn consume(
        &mut self,
        method: Method,
        iter: &mut Iter<'p>,
        arguments: &[Value<'p>],
        ty: &Type,
    ) -> Flow<'p> {
        let mut total = match (method, arguments, &*iter, ty.scalar()) {
            (Method::Next, [], ..) => {
                return self
                    .next(iter, false)
                    .map(|item| Value::option(self.terms, item));
            }
            (
                Method::Contains,
                [value],
                &Iter::Range {
                    first,
                    last,
                    more,
                    int,
                },
                _,
            ) => {
                let (value, signed) = (self.typed(value, int)?, int.is_signed());
                let (low, high) = (
                    self.terms.at_most(first, value, signed),
                    self.terms.at_most(value, last, signed),
                );
                let between = self.terms.and(low, high);
                return Ok(Value::truth(self.terms.and(more, between)));
            }
            (Method::Any | Method::All | Method::Position, [test], ..) => {
                let found = self.find(iter, test, method != Method::All)?;
                let position = found.map(|index| Value::size(self.terms.size(index)));
                return Ok(match method {
                    Method::Position => Value::option(self.terms, position),
                    _ => Value::truth(self.terms.truth(found.is_some() == (method == Method::Any))),
                });
            }
            (Method::Fold, [start, _], ..) => start.clone(),
            (Method::Sum | Method::Count, [], _, Some(int)) => self.number(0, int),
            _ => return Err(self.mistyped()),
        };
        while let Some(item) = self.next(iter, false)? {
            let item = if method == Method::Count {
                self.number(1, Int::USIZE)
            } else {
                item
            };
            total = match arguments {
                [_, closure] => self.invoke(closure, vec![total, item])?,
                _ => self.arithmetic(Arithmetic::Add, Overflow::Panic, &[total, item])?,
            };
        }
        Ok(total)
    }

    /// The position of the first item for which `test` gives `wanted`.
    fn find(
        &mut self,
        iter: &mut Iter<'p>,
        test: &Value<'p>,
        wanted: bool,
    ) -> Flow<'p, Option<usize>> {
        let mut index = 0;
        while let Some(item) = self.next(iter, false)? {
            let verdict = self.invoke(test, vec![item])?;
            if self.is_true(&verdict)? == wanted {
                return Ok(Some(index));
            }
            index += 1;
        }
        Ok(None)
    }

    fn next(&mut self, iter: &mut Iter<'p>, from_back: bool) -> Flow<'p, Option<Value<'p>>> {
        self.spend(1)?;
        match iter {
            Iter::Range {
                first,
                last,
                more,
                int,
            } => {
                if !self.branch(*more)? {
                    return Ok(None);
                }
                *more = self.terms.binary(Op::Lt(int.is_signed()), *first, *last);
                let (end, step) = if from_back {
                    (last, Op::Sub)
                } else {
                    (first, Op::Add)
                };
                let item = std::mem::replace(end, self.terms.with(step, *end, 1));
                Ok(Some(Value::scalar(item, *int)))
            }
            Iter::Items {
                list,
                front,
                back,
                yields,
            } => {
                let more = self.has_item(*back, *front);
                if !self.branch(more)? {
                    return Ok(None);
                }
                let mut index = *front;
                if from_back {
                    index = self.pin(*back, usize::MAX)? - 1;
                    *back = self.terms.size(index);
                } else {
                    *front += 1;
                }
                self.yielded(list.item(index), *yields).map(Some)
            }
            Iter::Adapted(inner, adapter) => self.adapt(inner, adapter, from_back),
        }
    }

    fn yielded(&mut self, item: Place, yields: Yield) -> Flow<'p> {
        match yields {
            Yield::References => Ok(Value::Reference(item)),
            Yield::Values => self.load(&item),
            Yield::Chars => match self.typed(self.get(&item)?, Int::U8)? {
                byte if self.terms.value(byte) > 0x7f => {
                    Err(self.unsupported("text that is not ASCII"))
                }
                byte => Ok(Value::scalar(self.terms.resize(byte, 32, false), Int::U32)),
            },
        }
    }

    fn adapt(
        &mut self,
        inner: &mut Iter<'p>,
        adapter: &mut Adapter<'p>,
        from_back: bool,
    ) -> Flow<'p, Option<Value<'p>>> {
        match adapter {
            Adapter::Rev => return self.next(inner, !from_back),
            Adapter::Copied | Adapter::Map(_) | Adapter::Filter(_) => {}
            _ if from_back => return Err(self.unsupported("`rev` of an iterator that counts")),
            Adapter::Take(left) => {
                let more = self.has_item(*left, 0);
                if !self.branch(more)? {
                    return Ok(None);
                }
                *left = self.terms.with(Op::Sub, *left, 1);
            }
            Adapter::Skip(now, later) => {
                for _ in 0..std::mem::replace(now, *later) {
                    if self.next(inner, false)?.is_none() {
                        return Ok(None);
                    }
                }
            }
            Adapter::Enumerate(_) | Adapter::Zip(_) => {}
        }
        while let Some(item) = self.next(inner, from_back)? {
            return Ok(match (&mut *adapter, item) {
                (Adapter::Copied, Value::Reference(place)) => Some(self.load(&place)?),
                (Adapter::Enumerate(count), item) => {
                    let index = Value::size(self.terms.size(*count));
                    *count += 1;
                    Some(Value::variant(self.terms, 0, vec![index, item]))
                }
                (Adapter::Zip(other), item) => self
                    .next(other, false)?
                    .map(|other| Value::variant(self.terms, 0, vec![item, other])),
                (Adapter::Map(closure), item) => Some(self.invoke(closure, vec![item])?),
                (Adapter::Filter(test), item) => {
                    let borrowed = Value::Reference(self.store(item.clone()));
                    let verdict = self.invoke(test, vec![borrowed])?;
                    if !self.is_true(&verdict)? {
                        continue;
                    }
                    Some(item)
                }
                (_, item) => Some(item),
            });
        }
        Ok(None)
    }
}
