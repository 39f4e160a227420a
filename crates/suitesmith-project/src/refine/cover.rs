//! Chooses a few cheap tests that meet every requirement: greedy set cover.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

/// The positions chosen, each with the requirements for which it is the cheapest. None is redundant.
pub(super) fn cover<N: Ord + Copy>(sets: &[(Vec<N>, usize)]) -> BTreeMap<usize, Vec<N>> {
    let worth = |gain: usize, position: usize| {
        (
            gain * 4096 / sets[position].1.max(1),
            gain,
            Reverse(position),
        )
    };
    let mut heap: BinaryHeap<_> = (0..sets.len())
        .map(|position| worth(sets[position].0.len(), position))
        .collect();
    let (mut chosen, mut counts) = (Vec::new(), BTreeMap::<N, usize>::new());
    // Gains only fall, so one that is still right when it comes to the top is the best.
    while let Some((_, hoped, Reverse(position))) = heap.pop() {
        match sets[position]
            .0
            .iter()
            .filter(|it| !counts.contains_key(it))
            .count()
        {
            0 => {}
            gain if gain < hoped => heap.push(worth(gain, position)),
            _ => {
                sets[position]
                    .0
                    .iter()
                    .for_each(|it| *counts.entry(*it).or_default() += 1);
                chosen.push(position);
            }
        }
    }
    chosen.sort_by_key(|position| Reverse(sets[*position].1));
    chosen.retain(|position| {
        let requirements = &sets[*position].0;
        let is_redundant = requirements.iter().all(|it| counts[it] > 1);
        requirements
            .iter()
            .filter(|_| is_redundant)
            .for_each(|it| *counts.entry(*it).or_default() -= 1);
        !is_redundant
    });
    let mut given = BTreeSet::new();
    let share = |position: usize| {
        (
            position,
            sets[position]
                .0
                .iter()
                .copied()
                .filter(|it| given.insert(*it))
                .collect(),
        )
    };
    chosen.into_iter().rev().map(share).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_that_later_choices_make_redundant_goes() {
        let sets = [
            (vec![1, 2, 3, 4], 10),
            (vec![1, 2, 5], 11),
            (vec![3, 4, 6], 12),
            (vec![5], 50),
        ];
        assert_eq!(
            cover(&sets),
            [(1, vec![1, 2, 5]), (2, vec![3, 4, 6])].into()
        );
    }

    #[test]
    fn a_shared_need_goes_to_the_cheaper_set() {
        assert_eq!(
            cover(&[(vec![1, 2], 9), (vec![2, 3], 3)]),
            [(0, vec![1]), (1, vec![2, 3])].into()
        );
    }
}
