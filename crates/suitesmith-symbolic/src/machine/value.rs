//! What the machine computes with.

use suitesmith_core::sequence::Value as Plain;

use super::Frame;
use crate::ir::{Closure, Int};
use crate::term::{Op, Term, Terms};

/// The width of a variant's position.
pub const TAG_BITS: u32 = 16;

#[derive(Debug, Clone)]
pub enum Value<'p> {
    /// It can be moved, and nothing else.
    Inert(Plain),
    Scalar(Scalar),
    /// The position of the variant, and the fields of each variant that it may be.
    Data(Term, Vec<(u32, Vec<Value<'p>>)>),
    /// The length, and at least that many items.
    List(Term, Vec<Value<'p>>),
    Reference(Place),
    Iter(Box<Iter<'p>>),
    Closure(&'p Closure, Frame<'p>),
}

/// An integer, `bool` or `char`.
#[derive(Debug, Clone, Copy)]
pub struct Scalar {
    pub term: Term,
    pub int: Int,
}

/// Where a value lies. Only the length of a slice can depend on the inputs.
#[derive(Debug, Clone)]
pub struct Place {
    pub slot: usize,
    pub steps: Vec<Step>,
    /// For a part of a list, its start and length.
    pub window: Option<(usize, Term)>,
}

#[derive(Debug, Clone, Copy)]
pub enum Step {
    /// A variant, and one of its fields.
    Field(u32, usize),
    Item(usize),
}

impl Place {
    pub fn new(slot: usize) -> Self {
        Self {
            slot,
            steps: Vec::new(),
            window: None,
        }
    }

    pub fn start(&self) -> usize {
        self.window.map_or(0, |(start, _)| start)
    }

    pub fn field(&self, variant: u32, position: usize) -> Self {
        self.then(Step::Field(variant, position))
    }

    pub fn item(&self, index: usize) -> Self {
        self.then(Step::Item(self.start() + index))
    }

    pub fn part(&self, start: usize, length: Term) -> Self {
        Self {
            window: Some((self.start() + start, length)),
            ..self.clone()
        }
    }

    fn then(&self, step: Step) -> Self {
        Self {
            slot: self.slot,
            steps: [&self.steps[..], &[step]].concat(),
            window: None,
        }
    }
}

impl<'p> Value<'p> {
    pub const OPAQUE: Self = Self::Inert(Plain::Opaque);

    pub fn scalar(term: Term, int: Int) -> Self {
        Self::Scalar(Scalar { term, int })
    }

    pub fn truth(term: Term) -> Self {
        Self::scalar(term, Int::BOOL)
    }

    pub fn size(term: Term) -> Self {
        Self::scalar(term, Int::USIZE)
    }

    pub fn variant(terms: &mut Terms, position: u32, fields: Vec<Self>) -> Self {
        Self::Data(
            terms.constant(position.into(), TAG_BITS),
            vec![(position, fields)],
        )
    }

    pub fn unit(terms: &mut Terms) -> Self {
        Self::variant(terms, 0, Vec::new())
    }

    /// The second variant if `test` holds, and otherwise the first.
    pub fn either(terms: &mut Terms, test: Term, [first, second]: [Vec<Self>; 2]) -> Self {
        Self::Data(
            terms.resize(test, TAG_BITS, false),
            vec![(0, first), (1, second)],
        )
    }

    /// `test.then_some(content)`.
    pub fn some_if(terms: &mut Terms, test: Term, content: Self) -> Self {
        Self::either(terms, test, [Vec::new(), vec![content]])
    }

    pub fn option(terms: &mut Terms, content: Option<Self>) -> Self {
        Self::variant(terms, content.is_some().into(), Vec::from_iter(content))
    }

    pub fn list(terms: &mut Terms, items: Vec<Self>) -> Self {
        Self::List(terms.size(items.len()), items)
    }

    pub fn fields(&self, variant: u32) -> Option<&[Self]> {
        let Self::Data(_, variants) = self else {
            return None;
        };
        variants
            .iter()
            .find(|it| it.0 == variant)
            .map(|it| &it.1[..])
    }

    /// How many values it is made of.
    pub fn weight(&self) -> u64 {
        1 + match self {
            Self::Data(_, variants) => variants.iter().flat_map(|it| &it.1).map(Self::weight).sum(),
            Self::List(_, items) => items.iter().map(Self::weight).sum(),
            _ => 0,
        }
    }

    pub fn child(&self, step: Step) -> Option<&Self> {
        match (self, step) {
            (Self::List(_, items), Step::Item(index)) => items.get(index),
            (_, Step::Field(variant, position)) => self.fields(variant)?.get(position),
            _ => None,
        }
    }

    pub fn child_mut(&mut self, step: Step) -> Option<&mut Self> {
        match (self, step) {
            (Self::List(_, items), Step::Item(index)) => items.get_mut(index),
            (Self::Data(_, variants), Step::Field(variant, position)) => variants
                .iter_mut()
                .find(|it| it.0 == variant)?
                .1
                .get_mut(position),
            _ => None,
        }
    }
}

#[derive(Debug, Clone)]
pub enum Iter<'p> {
    /// `more` says whether any item is left. `last` is included.
    Range {
        first: Term,
        last: Term,
        more: Term,
        int: Int,
    },
    Items {
        list: Place,
        front: usize,
        back: Term,
        yields: Yield,
    },
    Adapted(Box<Iter<'p>>, Adapter<'p>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Yield {
    References,
    Values,
    Chars,
}

#[derive(Debug, Clone)]
pub enum Adapter<'p> {
    Rev,
    Copied,
    Enumerate(usize),
    Zip(Box<Iter<'p>>),
    Map(Value<'p>),
    Filter(Value<'p>),
    Take(Term),
    /// How many items to pass over before the next one, and before each later one.
    Skip(usize, usize),
}

impl Iter<'_> {
    pub fn range(terms: &mut Terms, first: Term, end: Term, int: Int, closed: bool) -> Self {
        let (last, more) = match closed {
            true => (end, terms.at_most(first, end, int.is_signed())),
            false => (
                terms.with(Op::Sub, end, 1),
                terms.binary(Op::Lt(int.is_signed()), first, end),
            ),
        };
        Self::Range {
            first,
            last,
            more,
            int,
        }
    }
}
