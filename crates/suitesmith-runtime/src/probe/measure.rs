//! Probes that measure how near a condition came to its other outcome.
//!
//! All but `compare` run before the condition, and leave it to another probe to say how it came
//! out.

use super::control::take;
use super::distance::{self, missed, normalise};
use super::view::{Value, View};
use crate::record::cells::Slot;
use crate::record::memory::Memory;
use crate::record::operands::{MAX_BYTES, Pairs};
use crate::record::{Channels, Operand, flags, with};

const MEASURES: Channels =
    Channels::from_bits(Channels::DISTANCES.bits() | Channels::OPERANDS.bits());
/// A check on a longer subject is not measured, or a parser's loop would take quadratic time.
const MAX_SUBJECT: usize = 1024;

probes! {
    /// A comparison that came out as `value`.
    fn compare(site: u64, relation: u8, value: bool, left: &dyn Value, right: &dyn Value) -> bool, or value => flagging {
        flags::raise(site, value);
        value
    } else {
        with(|memory| {
            let slot = take(memory, site, value)?;
            let wants = Wants::of(memory, slot, !value)?;
            let (left, right) = (View::of(left), View::of(right));
            if wants.distance && let Some(distance) = distance::to_other_outcome(relation, value, left, right) {
                slot.distances[usize::from(!value)].lower(missed(distance));
            }
            if wants.operands {
                offer(memory, slot, left.operand(), right.operand());
            }
            Some(())
        });
        value
    }

    /// A value that is about to meet patterns of integers or characters: a site, and the least and
    /// greatest value that its pattern accepts. See `scale` for `position`.
    fn ranges(value: &dyn Value, position: [u8; 2], patterns: &[(u64, i128, i128)]) {
        with(|memory| {
            patterns.iter().any(|it| is_wanted(memory, it.0)).then_some(())?;
            let view = View::of(value);
            let number = view.integer()?;
            for &(site, least, greatest) in patterns {
                approach(memory, site, || Some(scale(distance::to_range(number, least, greatest), position)), |slot| {
                    let nearest = number.min(greatest).max(least);
                    let nearest = match view {
                        View::Char(_) => char::from_u32(nearest as u32).map(Operand::Char),
                        _ => Some(Operand::Integer(nearest)),
                    };
                    offer(memory, slot, view.operand(), nearest);
                });
            }
            Some(())
        });
    }

    /// As `ranges`, for patterns that are strings or byte strings.
    fn words(value: &dyn Value, position: [u8; 2], patterns: &[(u64, &[u8])]) {
        with(|memory| {
            patterns.iter().any(|it| is_wanted(memory, it.0)).then_some(())?;
            let view = View::of(value);
            for &(site, word) in patterns {
                let word = match view {
                    View::Text(_) => View::Text(str::from_utf8(word).ok()?),
                    _ => View::Bytes(word),
                };
                approach(memory, site, || Some(scale(distance::gap(view, word)?, position)), |slot| {
                    offer(memory, slot, view.operand(), word.operand());
                });
            }
            Some(())
        });
    }

    /// A check that `subject` has `part` at its start (`^`), its end (`$`) or anywhere (`*`).
    fn contains(site: u64, place: u8, subject: &dyn Value, part: &dyn Value) {
        with(|memory| {
            is_wanted(memory, site).then_some(())?;
            let (subject, part) = (View::of(subject), View::of(part));
            (subject.length().max(part.length()) <= Some(MAX_SUBJECT)).then_some(())?;
            approach(memory, site, || distance::to_containing(place, subject, part), |slot| {
                let mut buffer = [0; MAX_BYTES];
                offer(memory, slot, subject.operand(), satisfying(place, subject, part, &mut buffer));
            })
        });
    }

    /// A check that `subject` is empty.
    fn empty(site: u64, subject: &dyn Value) {
        with(|memory| approach(memory, site, || Some(View::of(subject).length()? as f64), |_| ()));
    }
}

#[derive(Clone, Copy)]
struct Wants {
    distance: bool,
    operands: bool,
}

impl Wants {
    /// Nothing is measured for an outcome that is settled, and no distance to one that this test has taken.
    #[inline(always)]
    fn of(memory: Memory, slot: &Slot, outcome: bool) -> Option<Self> {
        if slot.is_settled(outcome) {
            return None;
        }
        let channels = memory.channels();
        let distance = channels.contains(Channels::DISTANCES) && !slot.has_taken(outcome);
        let operands = channels.contains(Channels::OPERANDS) && Pairs::has_room_for(slot);
        (distance || operands).then_some(Self { distance, operands })
    }
}

/// Whether the true outcome is worth a look at any value.
#[inline(always)]
fn is_wanted(memory: Memory, site: u64) -> bool {
    memory.channels().intersects(MEASURES)
        && memory
            .slot(site)
            .is_some_and(|(_, slot)| Wants::of(memory, slot, true).is_some())
}

/// Records a distance to the true outcome, and lets `sample` offer operands if it is above 0.
#[inline(always)]
fn approach(
    memory: Memory,
    site: u64,
    measure: impl FnOnce() -> Option<f64>,
    sample: impl FnOnce(&Slot),
) -> Option<()> {
    let (index, slot) = memory.slot(site)?;
    let wants = Wants::of(memory, slot, true)?;
    let distance = measure().filter(|distance| *distance != 0.0)?;
    memory.touch_slot(index);
    if wants.distance {
        slot.distances[1].lower(missed(distance));
    }
    if wants.operands {
        sample(slot);
    }
    Some(())
}

/// A literal inside a larger pattern is one of `total`, with `later` still to match after it. Its
/// distance is scaled to below 1, the distance of a value that has the wrong shape. A `total` of 0
/// means that the literal is the whole pattern.
#[inline]
fn scale(distance: f64, [later, total]: [u8; 2]) -> f64 {
    if total == 0 || distance == 0.0 {
        distance
    } else {
        (f64::from(later) + normalise(distance)) / f64::from(total)
    }
}

#[inline]
fn offer(memory: Memory, slot: &Slot, left: Option<Operand>, right: Option<Operand>) {
    match left.zip(right) {
        Some((left, right)) if left != right => {
            memory
                .header
                .pairs
                .offer(slot, memory.header.fuel_used.get(), left, right);
        }
        // Uses up the site's turn, so that a loop stops looking.
        _ => slot.pairs.increment(),
    }
}

/// `subject` with `part` added, and cut so that all of `part` fits.
fn satisfying<'a>(
    place: u8,
    subject: View,
    part: View,
    buffer: &'a mut [u8; MAX_BYTES],
) -> Option<Operand<'a>> {
    let mut scratch = [0; 4];
    let part = match part {
        View::Text(text) => text.as_bytes(),
        View::Bytes(bytes) => bytes,
        View::Char(c) => c.encode_utf8(&mut scratch).as_bytes(),
        View::Integer(byte) => &[u8::try_from(byte).ok()?],
        _ => return None,
    };
    let room = MAX_BYTES.checked_sub(part.len())?;
    let kept = match subject {
        View::Text(text) => &text.as_bytes()[..text.floor_char_boundary(room)],
        View::Bytes(bytes) => &bytes[..bytes.len().min(room)],
        _ => return None,
    };
    let (first, second) = if place == b'^' {
        (part, kept)
    } else {
        (kept, part)
    };
    let joined = &mut buffer[..first.len() + second.len()];
    joined[..first.len()].copy_from_slice(first);
    joined[first.len()..].copy_from_slice(second);
    match subject {
        View::Text(_) => str::from_utf8(joined).ok().map(Operand::Text),
        _ => Some(Operand::Bytes(joined)),
    }
}
