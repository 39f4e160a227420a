//! Code on which a careless probe would not compile.

#![deny(warnings)]
#![forbid(dead_code, unreachable_code, unused_braces, unused_mut, unused_parens)]

use suitesmith::in_process::Explorer;

#[repr(C, packed)]
struct Header {
    kind: u8,
    length: u32,
}

fn header(length: u32) -> Header {
    Header { kind: 1, length }
}

#[suitesmith::instrument]
fn class(own: &self::Header, names: &(String, String)) -> u8 {
    match own.length {
        70_001 => 1,
        _ if own.length / 3 == 123_456 && own.kind == 1 => 2,
        _ if header(own.length / 5).length == 765_432 => 3,
        _ if matches!(own.length, 9_000_001) && names.0 != names.1 => 4,
        _ if 55_555_555 == own.length => 5,
        _ => 0,
    }
}

#[test]
fn a_packed_field_is_compared_and_measured() {
    let names = ("a".into(), "b".into());
    let call = |length| class(&header(length), &names);
    let inputs = Explorer::new(class::PROBES).cover(call).unwrap().inputs;
    let classes = std::collections::BTreeSet::from_iter(inputs.into_iter().map(call));
    assert!(classes.is_superset(&[1, 2, 3, 4, 5].into()), "{classes:?}");
}

static mut COUNT: u32 = 3;

#[suitesmith::instrument]
#[expect(unsafe_code)]
fn count_is(number: u32) -> bool {
    // SAFETY: nothing writes to it.
    unsafe {
        match COUNT {
            3 => COUNT == number && matches!(COUNT, 1..=5),
            _ => false,
        }
    }
}

#[suitesmith::instrument]
fn promoted(first: bool) -> &'static bool {
    if first { &(1 > 0) } else { &(u8::MAX == 7) }
}

#[suitesmith::instrument]
async fn is_same(pair: &(String, u8)) -> bool {
    pair.0 == std::future::ready(String::new()).await
}

#[test]
fn statics_constants_and_futures_are_as_they_were() {
    assert_eq!([count_is(3), count_is(4)], [true, false]);
    assert_eq!([promoted(true), promoted(false)], [&true, &false]);
    let pair = (String::new(), 0);
    let mut future: std::pin::Pin<Box<dyn Future<Output = bool> + Send>> = Box::pin(is_same(&pair));
    let context = &mut std::task::Context::from_waker(std::task::Waker::noop());
    assert_eq!(future.as_mut().poll(context), true.into());
}

mod half {
    pub fn of(number: u8) -> u8 {
        number / 2
    }
}

#[suitesmith::instrument]
fn half(number: u8) -> u8 {
    half::of(number)
}

mod twice {
    pub const FACTOR: u8 = 2;
}

#[suitesmith::instrument(probes = TWICE)]
fn twice(number: u8) -> u8 {
    number * twice::FACTOR
}

#[test]
fn a_function_may_have_the_name_of_a_module() {
    assert_eq!(half(9), 4);
    let broken = Explorer::new(TWICE)
        .falsify(|it: u8| twice(it / 2) < 200)
        .unwrap();
    assert_eq!(broken.unwrap().input, 200);
}

#[suitesmith::instrument]
fn settle(stack: &mut [usize], low: &mut u8, high: &mut u8) -> [bool; 2] {
    let top = &mut stack[0];
    *top += 1;
    [*top < stack.iter().sum(), low > high]
}

#[test]
fn a_comparison_borrows_no_more_than_it_did() {
    assert_eq!(settle(&mut [1, 1], &mut 3, &mut 4), [true, false]);
}

#[suitesmith::instrument]
fn bumped(numbers: [u8; 2]) -> [u8; 2] {
    numbers.map(|it| if it > 4 { 10 } else { 20 } + it)
}

#[test]
fn a_closure_may_go_on_after_a_block() {
    assert_eq!(bumped([1, 5]), [21, 15]);
}
