//! Shrinking a value through its bytes: fewer and lower ones mostly give a simpler value.

use super::choices::Choices;
use super::mutation::{read_word, write_word};
use crate::in_process::allowance::Spent;
use crate::in_process::space::{Judge, halvings};

pub(super) fn shrink(best: &mut Choices, judge: &mut Judge<Choices>) -> Result<(), Spent> {
    loop {
        let before = best.bytes.clone();
        remove_stretches(best, judge)?;
        for width in [8, 4, 2, 1] {
            lower_words(best, width, judge)?;
        }
        if best.bytes == before {
            return Ok(());
        }
    }
}

/// Says whether `bytes` have become the best.
fn offer(best: &mut Choices, bytes: Vec<u8>, judge: &mut Judge<Choices>) -> Result<bool, Spent> {
    let attempt = Choices::new(bytes, best.tail);
    let is_kept = judge(&attempt)?;
    if is_kept {
        *best = attempt;
    }
    Ok(is_kept)
}

fn remove_stretches(best: &mut Choices, judge: &mut Judge<Choices>) -> Result<(), Spent> {
    // An item of a list takes a few bytes, and may start anywhere.
    let long = halvings(best.bytes.len() as u128).filter(|it| *it > 9);
    for length in long.map(|it| it as usize).chain((1..=9).rev()) {
        let mut start = 0;
        while start + length <= best.bytes.len() {
            let bytes = [&best.bytes[..start], &best.bytes[start + length..]].concat();
            if !offer(best, bytes, judge)? {
                start += if length > 9 { length } else { 1 };
            }
        }
    }
    Ok(())
}

fn lower_words(best: &mut Choices, width: usize, judge: &mut Judge<Choices>) -> Result<(), Spent> {
    for start in (0..best.bytes.len().saturating_sub(width - 1)).step_by(width) {
        let place = start..start + width;
        for step in halvings(read_word(&best.bytes[place.clone()]).into()) {
            let mut bytes = best.bytes.clone();
            let word = &mut bytes[place.clone()];
            if let Some(lower) = read_word(word).checked_sub(step as u64) {
                write_word(word, lower);
                offer(best, bytes, judge)?;
            }
        }
    }
    Ok(())
}
