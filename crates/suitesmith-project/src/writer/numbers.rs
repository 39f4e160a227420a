//! Numbers as people write them. `name` is that of their type, and their suffix if they need one.

use crate::syntax::{Expr, Ty};

/// One near a limit of its type is written from that limit.
pub(super) fn integer(number: i128, name: &str, has_suffix: bool) -> Expr {
    let ty = Ty::primitive(name);
    // A `u128` past `i128::MAX` comes as a negative number.
    let (min, max) = ty
        .integer_range()
        .filter(|_| name != "u128")
        .unwrap_or((0, -1));
    let reach = match name {
        "u8" | "i8" => 0,
        "u16" | "i16" => 1,
        _ => 100,
    };
    let near = |limit: &str, sign: &'static str, gap: i128| match gap {
        0 => Expr::associated(&ty, limit),
        _ => Expr::associated(&ty, limit).binary(sign, Expr::token(gap)),
    };
    match (max.wrapping_sub(number), number.wrapping_sub(min)) {
        (gap, _) if (0..reach).contains(&gap) => near("MAX", "-", gap),
        (_, gap) if (0..reach).contains(&gap) && min < 0 => near("MIN", "+", gap),
        _ => digits(number, name, has_suffix),
    }
}

pub(super) fn digits(number: i128, name: &str, has_suffix: bool) -> Expr {
    let is_negative = number < 0 && name != "u128";
    let mut digits = if is_negative {
        number.unsigned_abs()
    } else {
        number as u128
    }
    .to_string();
    if digits.len() > 5 {
        for position in (1..digits.len() - 2).rev().step_by(3) {
            digits.insert(position, '_');
        }
    }
    signed(is_negative, digits, name, has_suffix)
}

pub(super) fn float(number: f64, name: &str, has_suffix: bool) -> Expr {
    let (digits, [max, least, epsilon]) = match name {
        "f32" => (
            format!("{:?}", number.abs() as f32),
            [f32::MAX, f32::MIN_POSITIVE, f32::EPSILON].map(f64::from),
        ),
        _ => (
            format!("{:?}", number.abs()),
            [f64::MAX, f64::MIN_POSITIVE, f64::EPSILON],
        ),
    };
    let constant = match number {
        _ if number.is_nan() => "NAN",
        f64::INFINITY => "INFINITY",
        f64::NEG_INFINITY => "NEG_INFINITY",
        _ if number == max => "MAX",
        _ if number == -max => "MIN",
        _ if number == least => "MIN_POSITIVE",
        _ if number == epsilon => "EPSILON",
        _ => return signed(number.is_sign_negative(), digits, name, has_suffix),
    };
    Expr::associated(&Ty::primitive(name), constant)
}

fn signed(is_negative: bool, digits: String, name: &str, has_suffix: bool) -> Expr {
    let magnitude = Expr::token(if has_suffix {
        format!("{digits}_{name}")
    } else {
        digits
    });
    if is_negative {
        magnitude.unary("-")
    } else {
        magnitude
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_are_named_near_their_limits_and_grouped_when_long() {
        for (number, name, text) in [
            (255, "u8", "255_u8"),
            (-1_234_567, "i32", "-1_234_567_i32"),
            (123_456, "i32", "123_456_i32"),
            (u32::MAX as i128 - 1, "u32", "u32::MAX - 1"),
            (i64::MIN.into(), "i64", "i64::MIN"),
            (-1, "u128", "u128::MAX"),
        ] {
            let library = Default::default();
            assert_eq!(
                crate::printer::Printer::short(&library).expr(&integer(number, name, true)),
                text
            );
        }
    }
}
