//! Drawing and perturbing numbers.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::StandardNormal;

use super::Seeds;
use crate::{Constant, Rng};

const MAX_INT: f64 = 2048.0;
const MAX_DELTA: f64 = 20.0;

fn gaussian(rng: &mut Rng) -> f64 {
    rng.sample(StandardNormal)
}

pub(super) fn integer(min: i128, max: i128, seeds: &Seeds, rng: &mut Rng) -> i128 {
    let near = |number: i128, rng: &mut Rng| match rng.random_bool(0.6) {
        true => number,
        false => number.saturating_add(rng.random_range(-1..=1)),
    };
    let number = match rng.random_range(0..20) {
        // Indices, keys and lengths meet each other only if most numbers are small.
        0..=6 => rng.random_range(0..=4),
        7..=9 => (gaussian(rng) * MAX_DELTA) as i128,
        10..=12 => near(seeds.integers.choose(rng).copied().unwrap_or(-1), rng),
        13 | 14 => near(
            seeds
                .operands(rng)
                .and_then(|(_, it)| as_integer(it))
                .unwrap_or(1),
            rng,
        ),
        15 => near(if rng.random() { min } else { max }, rng),
        16 => (gaussian(rng) * MAX_INT) as i128,
        17 => rng.random_range(0..=300),
        18 => near(max >> rng.random_range(0..=max.max(1).ilog2()), rng),
        _ => rng.random_range(min..=max) >> rng.random_range(0..=max.max(1).ilog2()),
    };
    let number = if min >= 0 {
        number.saturating_abs()
    } else {
        number
    };
    match number {
        // In a range such as 1900..=2100 nearly every draw would be clamped to an end.
        _ if (min > 1 || max < 0) && !(min..=max).contains(&number) => rng.random_range(min..=max),
        _ if number > max && max > 0 => (number % max).max(min),
        _ => number.clamp(min, max),
    }
}

pub(super) fn vary_integer(old: i128, min: i128, max: i128, seeds: &Seeds, rng: &mut Rng) -> i128 {
    let new = match rng.random_range(0..10) {
        0..=2 => return integer(min, max, seeds, rng),
        3 | 4 => old.saturating_add(if rng.random() { 1 } else { -1 }),
        5 | 6 => old.saturating_add((gaussian(rng) * MAX_DELTA) as i128),
        7 => [old.saturating_mul(2), old / 2, old.saturating_neg()][rng.random_range(0..3)],
        8 => old ^ (1 << rng.random_range(0..=max.max(1).ilog2())),
        _ => {
            // What this number was compared with, or else the gap in some comparison.
            let mut pairs = (0..8).filter_map(|_| {
                let (seen, wanted) = seeds.operands(rng)?;
                as_integer(seen).zip(as_integer(wanted))
            });
            let first = pairs.next();
            let own = pairs.find(|(seen, _)| *seen == old);
            let (seen, wanted) = own.or(first).unwrap_or((0, 1));
            old.saturating_add(wanted.saturating_sub(seen))
        }
    };
    new.clamp(min, max)
}

pub(super) fn float(seeds: &Seeds, rng: &mut Rng) -> f64 {
    const SPECIAL: [f64; 8] = [
        f64::NAN,
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::MAX,
        f64::MIN,
        -0.0,
        5e-324,
        1e-310,
    ];
    match rng.random_range(0..10) {
        0 | 1 => f64::from(rng.random_range(-4..=8)) / 2.0,
        2 => f64::from(rng.random_range(0..=100)) / 100.0,
        3 => seeds.floats.choose(rng).copied().unwrap_or(1.0),
        4 => match seeds.operands(rng) {
            Some((_, Constant::Float(number))) => *number,
            _ => 0.0,
        },
        5 => SPECIAL[rng.random_range(0..SPECIAL.len())],
        6 => {
            let range = if rng.random() { 25 } else { 308 };
            let exponent = rng.random_range(-range..=range);
            // Parsing gives the number that prints as briefly; a power of ten would be off by a bit.
            format!("{}e{exponent}", rng.random_range(-99..=99))
                .parse()
                .unwrap_or(0.0)
        }
        7 => integer(i64::MIN.into(), i64::MAX.into(), seeds, rng) as f64,
        _ => (gaussian(rng) * MAX_INT * 100.0).round() / 100.0,
    }
}

pub(super) fn vary_float(old: f64, seeds: &Seeds, rng: &mut Rng) -> f64 {
    match rng.random_range(0..5) {
        0 if old.is_finite() => old + (gaussian(rng) * MAX_DELTA).round(),
        1 if old.is_finite() => old + gaussian(rng),
        2 if old.abs() < 1e15 => {
            let scale = f64::from(10_u32.pow(rng.random_range(0..7)));
            (old * scale).round() / scale
        }
        3 if old.is_finite() => old * [-1.0, 10.0, 0.1][rng.random_range(0..3)],
        _ => float(seeds, rng),
    }
}

fn as_integer(constant: &Constant) -> Option<i128> {
    match constant {
        Constant::Integer(number) => Some(*number),
        Constant::Char(character) => Some(u32::from(*character).into()),
        _ => None,
    }
}
