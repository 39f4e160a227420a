//! What a worker does in place of the assertion that states a law.

use std::fmt::Debug;

/// Less than an [`Observer`](super::Observer) shows of a text.
const MAX_SHOWN: usize = 380;

/// Gives `Ok` with whether the premise is met and the distance to a breach. Or gives `Err` with
/// the position of the first symptom that is true, and both sides and the other values as text.
#[macro_export]
#[doc(hidden)]
macro_rules! __law {
    (
        $premise:expr, $left:expr, $right:expr,
        [$to_premise:expr, $to_breach:expr], [$($symptom:expr),*], [$($other:expr),*]
    ) => {
        if $premise {
            match (&$left, &$right) {
                (left, right) if $crate::worker::differ(left, right) => {
                    let symptoms: &[bool] = &[$($symptom),*];
                    let first = symptoms.iter().take_while(|it| !**it).count();
                    Err((first as u8, vec![shown!(*left), shown!(*right), $(shown!($other)),*]))
                }
                _ => Ok((true, $to_breach)),
            }
        } else {
            Ok((false, $to_premise))
        }
    };
}

/// The `Debug` text of a value, or an empty one if its type has none.
#[macro_export]
#[doc(hidden)]
macro_rules! __shown {
    ($value:expr) => {
        $crate::worker::Shown(&$value).debug_text()
    };
}

pub use {__law as law, __shown as shown};

/// An inherent method wins over a trait's where its bounds hold.
pub struct Shown<'a, T: ?Sized>(pub &'a T);

impl<T: Debug + ?Sized> Shown<'_, T> {
    pub fn debug_text(&self) -> String {
        let mut text = format!("{:?}", self.0);
        if text.len() > MAX_SHOWN {
            text.truncate(text.floor_char_boundary(MAX_SHOWN));
            text.push('…');
        }
        text
    }
}

pub trait Unshown {
    fn debug_text(&self) -> String {
        String::new()
    }
}

impl<T: ?Sized> Unshown for Shown<'_, T> {}

/// No law speaks of a value that does not equal itself, as NaN does not.
pub fn differ<L: PartialEq + PartialEq<R>, R: PartialEq>(left: &L, right: &R) -> bool {
    let is_equal = <L as PartialEq<R>>::eq(left, right);
    !is_equal && <L as PartialEq>::eq(left, left) && R::eq(right, right)
}

/// How many bytes two texts have between the start and the end that they share.
pub fn apart(first: String, second: String) -> f64 {
    let (first, second) = (first.as_bytes(), second.as_bytes());
    let is_same = |(a, b): &(&u8, &u8)| a == b;
    let start = first.iter().zip(second).take_while(is_same).count();
    let (first, second) = (&first[start..], &second[start..]);
    let ends = first.iter().rev().zip(second.iter().rev());
    (first.len().max(second.len()) - ends.take_while(is_same).count()) as f64
}

/// Equal values are the nearer to a breach the more they differ inside.
pub fn alike(first: String, second: String) -> f64 {
    1.0 / (1.0 + apart(first, second))
}

/// How near any count of items comes to leaving its hint.
pub fn slack(hints: impl Iterator<Item = ((usize, Option<usize>), usize)>) -> f64 {
    let margins = hints.map(|((least, most), count)| {
        let above = most.map(|it| it.abs_diff(count));
        let below = Some(count.abs_diff(least)).filter(|_| least > 0);
        above.into_iter().chain(below).min().unwrap_or(usize::MAX)
    });
    margins.min().unwrap_or(usize::MAX) as f64
}

/// The text with one of its separators changed for another, at each place and everywhere.
pub fn respelled(text: &str) -> impl Iterator<Item = String> {
    const SEPARATORS: [&str; 9] = ["-", "/", ":", ".", ",", ";", "_", " ", "="];
    let places = text.match_indices(|it: char| it.is_ascii_punctuation() || it == ' ');
    places.take(6).flat_map(move |(at, old)| {
        let (head, tail) = (&text[..at], &text[at + 1..]);
        let ways = move |new: &str| [[head, new, tail].concat(), text.replace(old, new)];
        SEPARATORS.into_iter().flat_map(ways)
    })
}
