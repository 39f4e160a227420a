//! Users' own types as inputs.

use std::collections::{BTreeMap, HashSet, VecDeque};

use suitesmith::in_process::{Cause, Error, Explorer, Input, Machine};
use suitesmith::search::Budget;

#[suitesmith::instrument]
fn yes(value: bool) -> bool {
    value
}

fn explorer(evaluations: u64) -> Explorer {
    Explorer::new(yes::PROBES).budget(Budget::evaluations(evaluations))
}

fn least<T: Input>(mut is_wanted: impl FnMut(T) -> bool + Send) -> T {
    let failure = explorer(20_000).falsify(|it| !yes(is_wanted(it)));
    failure.unwrap().expect("there is such a value").input
}

#[derive(Debug, PartialEq, Input)]
#[input(filter = |it| it.year != 2000)]
struct Booking {
    #[input(range = 1900..=2100)]
    year: i32,
    #[input(range = -9..-2)]
    floor: i8,
    #[input(range = 'a'..='f')]
    wing: char,
    #[input(range = 0.25..0.5)]
    share: f64,
    #[input(range = 2.., filter = |it| it % 2 == 0)]
    beds: u128,
}

#[test]
fn fields_keep_to_their_ranges_and_filters() {
    let mut years = HashSet::new();
    let checked = explorer(2000).check(|it: Booking| {
        years.insert(it.year);
        yes((1900..=2100).contains(&it.year) && it.year != 2000)
            && (-9..-2).contains(&it.floor)
            && ('a'..='f').contains(&it.wing)
            && (0.25..0.5).contains(&it.share)
            && it.beds >= 2
            && it.beds.is_multiple_of(2)
    });
    let evidence = checked.unwrap().assert_holds();
    assert!(
        evidence.rejected > 0 && evidence.finished > 200,
        "{evidence}"
    );
    assert!(years.len() > 50);

    let Booking {
        year, floor, wing, ..
    } = least(|_: Booking| true);
    assert_eq!((year, floor, wing), (1900, -3, 'a'));
}

#[derive(Debug, PartialEq, Input)]
enum Tree<T> {
    Node { left: Box<Self>, right: Box<Self> },
    Leaf(T),
}

impl<T> Tree<T> {
    fn depth(&self) -> usize {
        match self {
            Self::Node { left, right } => 1 + left.depth().max(right.depth()),
            Self::Leaf(_) => 0,
        }
    }

    fn leaves(&self) -> Vec<&T> {
        match self {
            Self::Node { left, right } => [left.leaves(), right.leaves()].concat(),
            Self::Leaf(value) => vec![value],
        }
    }
}

#[test]
fn a_recursive_generic_type_grows_and_shrinks() {
    let tree = least(|it: Tree<u8>| it.depth() >= 4);
    assert_eq!(tree.leaves(), [&0; 5]);
    let tree = least(|it: Tree<u8>| it.leaves().iter().any(|it| **it > 99));
    assert_eq!(tree, Tree::Leaf(100));
}

#[test]
fn every_level_of_a_deep_type_gets_values() {
    #[derive(Debug, PartialEq, Input)]
    struct Wrap<T>(Vec<Option<T>>);
    let innermost = |it: Wrap<Wrap<Wrap<bool>>>| {
        let middle = it.0.into_iter().flatten().flat_map(|it| it.0).flatten();
        middle.flat_map(|it| it.0).any(|it| it == Some(true))
    };
    assert_eq!(
        least(innermost),
        Wrap(vec![Some(Wrap(vec![Some(Wrap(vec![Some(true)]))]))])
    );
}

#[test]
fn maps_sets_and_results_are_inputs() {
    let map = least(|it: BTreeMap<u8, Result<(), bool>>| it.get(&3) == Some(&Err(true)));
    assert_eq!(map, [(3, Err(true))].into());
    assert_eq!(least(|it: HashSet<u8>| it.len() == 2), [0, 1].into());
}

#[test]
fn the_upper_half_of_u128_is_tried_and_shrunk() {
    assert_eq!(least(|it: u128| it > (1 << 127) + 4), (1 << 127) + 5);
}

#[test]
fn a_type_with_no_values_is_an_error() {
    #[derive(Debug, Input)]
    struct Empty(#[input(range = 3..3)] u8);
    #[derive(Debug, Input)]
    struct Endless(Box<Endless>);
    #[derive(Debug, Input)]
    struct Refused(#[input(filter = |_| false)] u8);

    let error = explorer(9).falsify(|it: Empty| yes(it.0 > 0)).unwrap_err();
    assert!(error.to_string().ends_with("has an empty range"), "{error}");
    let error = explorer(9).falsify(|it: Endless| yes(size_of_val(&it.0) > 0));
    assert!(matches!(error, Err(Error::Input(_))));
    let error = explorer(9).falsify(|it: Refused| yes(it.0 > 0));
    assert!(matches!(
        error,
        Err(Error::NoneFinished { rejected: 9, .. })
    ));
}

#[suitesmith::instrument]
mod ring {
    #[derive(Default)]
    pub struct Ring {
        items: [u8; 16],
        head: usize,
        length: usize,
    }

    impl Ring {
        pub fn push(&mut self, item: u8) -> Option<u8> {
            if self.length == 16 {
                return Some(item);
            }
            // The bug: the last slot is never used.
            self.items[(self.head + self.length) % 15] = item;
            self.length += 1;
            None
        }

        pub fn pop(&mut self) -> Option<u8> {
            self.length = self.length.checked_sub(1)?;
            let item = self.items[self.head];
            self.head = (self.head + 1) % 15;
            Some(item)
        }
    }
}

#[derive(Debug, Clone, PartialEq, Input)]
enum Op {
    Push(u8),
    Pop,
}

impl Machine<Op> for ring::Ring {
    type Output = Option<u8>;

    fn apply(&mut self, operation: &Op) -> Option<u8> {
        match operation {
            Op::Push(item) => self.push(*item),
            Op::Pop => self.pop(),
        }
    }
}

impl Machine<Op> for VecDeque<u8> {
    type Output = Option<u8>;

    fn apply(&mut self, operation: &Op) -> Option<u8> {
        match *operation {
            Op::Push(item) if self.len() == 16 => Some(item),
            Op::Push(item) => {
                self.push_back(item);
                None
            }
            Op::Pop => self.pop_front(),
        }
    }
}

#[test]
fn a_machine_that_differs_from_its_model_gets_the_shortest_sequence() {
    let explorer = Explorer::new(ring::PROBES);
    let checked = explorer.check_model::<Op, _, _>(ring::Ring::default, VecDeque::new);
    let failure = checked.unwrap().failure.unwrap();
    assert_eq!(
        (failure.input.len(), failure.input.last()),
        (17, Some(&Op::Pop))
    );
    assert!(matches!(failure.cause, Cause::Differs { step: 16, .. }));

    let explorer = explorer.budget(Budget::evaluations(300));
    let same = explorer.check_model::<Op, _, _>(ring::Ring::default, ring::Ring::default);
    assert_eq!(same.unwrap().assert_holds().finished, 300);
}
