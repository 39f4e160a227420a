//! From the name of a criterion to the criterion.

use suitesmith_core::Criterion;
use suitesmith_core::sites::SiteTable;
use suitesmith_core::trace::Callable;

use crate::{CriterionKind, Structure, criteria};

impl CriterionKind {
    /// Makes the criterion for `program`.
    pub fn build(self, program: &Structure) -> Box<dyn Criterion> {
        match self {
            Self::Line => Box::new(criteria::Line::new(program)),
            Self::Branch => Box::new(criteria::Branch::new(program)),
            Self::DirectBranch => Box::new(criteria::DirectBranch::new(program)),
            Self::Exception => Box::new(criteria::Exception::new(program)),
            Self::WeakMutation => Box::new(criteria::WeakMutation::new(program)),
            Self::Output => Box::new(criteria::Output::new(program)),
            Self::Method => Box::new(criteria::Method::new(program)),
            Self::MethodNoException => Box::new(criteria::MethodNoException::new(program)),
            Self::McDc => Box::new(criteria::McDc::new(program)),
            Self::Diagnosis => Box::new(criteria::Diagnosis::new(program)),
        }
    }

    /// Makes each of `kinds` once, in order, over one dependence graph.
    pub fn build_all(
        kinds: &[Self],
        table: &SiteTable,
        callables: &[Callable],
    ) -> Vec<Box<dyn Criterion>> {
        let program = Structure::new(table, callables);
        let firsts = kinds
            .iter()
            .enumerate()
            .filter(|&(i, kind)| !kinds[..i].contains(kind));
        firsts.map(|(_, kind)| kind.build(&program)).collect()
    }
}
