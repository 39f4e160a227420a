//! Ambiguity groups, and the two guides that need nothing else.

use super::Score;
use super::spectra::Spectra;

/// The ambiguity groups of a growing suite.
pub(super) struct Partition<'a> {
    spectra: &'a Spectra,
    group_of: Vec<usize>,
    /// The statements in each group.
    sizes: Vec<u64>,
    /// For each group, the statements that the test in hand runs. It is all zeros between calls.
    inside: Vec<u64>,
}

impl<'a> Partition<'a> {
    pub fn new(spectra: &'a Spectra) -> Self {
        Self {
            spectra,
            group_of: vec![0; spectra.sizes.len()],
            sizes: vec![spectra.sizes.iter().sum()],
            inside: vec![0; spectra.sizes.len()],
        }
    }

    pub fn groups(&self) -> usize {
        self.sizes.len()
    }

    /// Each group that `test` would split, with the statements that it runs and leaves out.
    pub fn splits(&mut self, test: &[u32]) -> Vec<(usize, u64, u64)> {
        for &unit in test {
            self.inside[self.group_of[unit as usize]] += self.spectra.sizes[unit as usize];
        }
        let split = |unit: &u32| {
            let group = self.group_of[*unit as usize];
            let inside = std::mem::take(&mut self.inside[group]);
            let outside = self.sizes[group] - inside;
            (inside > 0 && outside > 0).then_some((group, inside, outside))
        };
        test.iter().filter_map(split).collect()
    }

    pub fn refine(&mut self, test: &[u32]) {
        let mut successors: Vec<_> = (0..self.groups()).collect();
        for (group, inside, outside) in self.splits(test) {
            successors[group] = self.groups();
            self.sizes[group] = outside;
            self.sizes.push(inside);
        }
        for &unit in test {
            self.group_of[unit as usize] = successors[self.group_of[unit as usize]];
        }
    }
}

pub(super) struct Groups<'a>(pub Partition<'a>);

impl Score for Groups<'_> {
    fn gain(&mut self, test: &[u32]) -> f64 {
        self.0.splits(test).len() as f64
    }

    fn add(&mut self, test: &[u32]) {
        self.0.refine(test);
    }
}

pub(super) struct Ties<'a>(pub Partition<'a>);

impl Score for Ties<'_> {
    fn gain(&mut self, test: &[u32]) -> f64 {
        let splits = self.0.splits(test).into_iter();
        let pairs = splits.map(|(_, inside, outside)| inside * outside);
        pairs.sum::<u64>() as f64
    }

    fn add(&mut self, test: &[u32]) {
        self.0.refine(test);
    }

    fn is_submodular(&self) -> bool {
        true
    }
}
