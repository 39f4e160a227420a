//! The criteria that guide a search, and those whose goals its suite keeps.

use suitesmith_core::Criterion;
use suitesmith_fitness::{CriterionKind, criteria};
use suitesmith_project::{Aims, Channels, Subject};

pub(crate) type Factory<'a> = Box<dyn Fn() -> Box<dyn Criterion> + 'a>;

/// What the user has asked for, by name and as criteria of their own.
#[derive(Default)]
pub(crate) struct Goals<'a> {
    pub kinds: Vec<CriterionKind>,
    pub own: Vec<Factory<'a>>,
}

impl Goals<'_> {
    pub fn for_search(&self, subject: &Subject) -> Vec<Box<dyn Criterion>> {
        let mut all = self.build(self.searched(), subject);
        if self.is_default() {
            let callables = subject.callables();
            let structure = suitesmith_fitness::Structure::new(subject.table(), &callables);
            all.push(Box::new(criteria::HitCounts::new(&structure)));
        }
        all
    }

    pub fn add_to(&self, aims: &mut Aims, subject: &Subject) {
        let kept: &[CriterionKind] = match self.is_default() {
            // Other tests' traces do not tell which functions they call directly.
            true if aims.has_met_any() => &[],
            true => &[CriterionKind::Method, CriterionKind::Exception],
            false => &self.kinds,
        };
        for criterion in self.build(kept, subject) {
            match self.is_default() {
                true => aims.add_plain_criterion(criterion),
                false => aims.add_criterion(criterion),
            }
        }
    }

    /// The parts of a trace that the search needs.
    pub fn channels(&self) -> Channels {
        match self.own.is_empty() {
            true => channels(self.searched()),
            false => Channels::ALL,
        }
    }

    pub fn is_default(&self) -> bool {
        self.kinds.is_empty() && self.own.is_empty()
    }

    fn searched(&self) -> &[CriterionKind] {
        match self.is_default() {
            true => CriterionKind::WHOLE_SUITE,
            false => &self.kinds,
        }
    }

    fn build(&self, kinds: &[CriterionKind], subject: &Subject) -> Vec<Box<dyn Criterion>> {
        let mut all = CriterionKind::build_all(kinds, subject.table(), &subject.callables());
        all.extend(self.own.iter().map(|make| make()));
        all
    }
}

pub(crate) fn channels(kinds: &[CriterionKind]) -> Channels {
    let wanted: suitesmith_fitness::Channels = kinds.iter().map(|kind| kind.channels()).collect();
    let each = [
        (wanted.distances, Channels::DISTANCES),
        (wanted.direct, Channels::DIRECT),
        (wanted.infections, Channels::INFECTIONS),
        (wanted.vectors, Channels::VECTORS),
    ];
    each.into_iter()
        .filter(|(is_wanted, _)| *is_wanted)
        .fold(Channels::COST, |all, (_, channel)| all | channel)
}
