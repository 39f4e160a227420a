//! The mutant switch, and infection distances.
//!
//! The mutants of one expression have consecutive ids. A switch gives 0 for the original code, and
//! `n` if the `n`th of them is active. `operators` has a byte for the original and for each mutant,
//! which is `_` if that mutant did not compile. A distance is above 0 only where it is certain
//! that the mutant would have computed the same value.

use std::cmp::Ordering;

use super::distance::{self, missed};
use super::view::{Value, View};
use crate::record::memory::Memory;
use crate::record::{Channels, flags, with};

probes! {
    /// Whether a mutant is active. To reach it counts as infection.
    fn mutated(mutant: u32) -> bool, or false => flagging {
        flags::mutant() == mutant + 1
    } else {
        switch(mutant, b"??", || (), |(), _| 0.0) != 0
    }

    /// The switch of a negation, which does nothing to an integer 0.
    fn negation(mutant: u32, operand: &dyn Value) -> bool, or false => flagging {
        flags::mutant() == mutant + 1
    } else {
        switch(mutant, b"??", || View::of(operand), |view, _| f64::from(matches!(view, View::Integer(0)))) != 0
    }

    /// The switch of a comparison.
    fn relation(first: u32, operators: &[u8], left: &dyn Value, right: &dyn Value) -> u32, or 0 => flagging {
        choice(flags::mutant(), first, operators)
    } else {
        let look = || distance::numbers(View::of(left), View::of(right));
        switch(first, operators, look, |seen, mutant| match seen {
            Some((Some(order), gap)) => to_disagreeing(operators[0], mutant, order, gap),
            _ => 0.0,
        })
    }

    /// The switch of an arithmetic or bit operator. Shifts are `<` and `>`.
    fn arithmetic(first: u32, operators: &[u8], left: &dyn Value, right: &dyn Value) -> u32, or 0 => flagging {
        choice(flags::mutant(), first, operators)
    } else {
        switch(first, operators, || (View::of(left), View::of(right)), |(left, right), mutant| {
            let original = result(operators[0], left, right);
            f64::from(original.is_some() && original == result(mutant, left, right))
        })
    }
}

#[inline(always)]
fn switch<T: Copy>(
    first: u32,
    operators: &[u8],
    look: impl Fn() -> T,
    distance: impl Fn(T, u8) -> f64,
) -> u32 {
    let chosen = with(|memory| {
        if memory.channels().contains(Channels::INFECTIONS) {
            infect(memory, first, operators, look, distance);
        }
        match choice(memory.header.mutant.get(), first, operators) {
            0 => choice(memory.header.fault.get(), first, operators),
            chosen => chosen,
        }
    });
    chosen.unwrap_or(0)
}

/// `active` is the active mutant plus one.
#[inline(always)]
fn choice(active: u32, first: u32, operators: &[u8]) -> u32 {
    let chosen = active.wrapping_sub(first);
    if (chosen as usize) < operators.len() {
        chosen
    } else {
        0
    }
}

#[inline(always)]
fn infect<T: Copy>(
    memory: Memory,
    first: u32,
    operators: &[u8],
    look: impl Fn() -> T,
    distance: impl Fn(T, u8) -> f64,
) {
    let mut seen = None;
    for (mutant, &operator) in (first..).zip(operators.iter().skip(1)) {
        if let Some(least) = memory.infections.get(mutant as usize)
            && !least.is_zero()
            && operator != b'_'
        {
            memory.touch_infection(mutant);
            least.lower_atomically(distance(*seen.get_or_insert_with(&look), operator));
        }
    }
}

fn holds(relation: u8, order: Ordering) -> bool {
    match relation {
        b'=' => order.is_eq(),
        b'!' => order.is_ne(),
        b'<' => order.is_lt(),
        b'>' => order.is_gt(),
        b'l' => order.is_le(),
        _ => order.is_ge(),
    }
}

/// The distance to operands on which two relations disagree.
fn to_disagreeing(original: u8, mutant: u8, order: Ordering, gap: f64) -> f64 {
    let disagree = |order| holds(original, order) != holds(mutant, order);
    if disagree(order) {
        0.0
    } else if disagree(Ordering::Equal) {
        missed(gap)
    } else {
        missed(gap + 1.0)
    }
}

/// The exact result, or its bits, unless the operation might panic or depends on the width.
fn result(operator: u8, left: View, right: View) -> Option<i128> {
    match (left, right) {
        (View::Integer(a), View::Integer(b)) => match operator {
            b'+' => a.checked_add(b),
            b'-' => a.checked_sub(b),
            b'*' => a.checked_mul(b),
            // `MIN % -1` overflows although its result fits.
            b'/' | b'%' if b == -1 => None,
            b'/' => a.checked_div(b),
            b'%' => a.checked_rem(b),
            b'&' => Some(a & b),
            b'|' => Some(a | b),
            b'^' => Some(a ^ b),
            _ => (b == 0 || a == 0 && (0..8).contains(&b)).then_some(a),
        },
        (View::Float(a), View::Float(b)) => {
            let value = match operator {
                b'+' => a + b,
                b'-' => a - b,
                b'*' => a * b,
                b'/' => a / b,
                _ => a % b,
            };
            (!value.is_nan()).then(|| value.to_bits().into())
        }
        _ => None,
    }
}
