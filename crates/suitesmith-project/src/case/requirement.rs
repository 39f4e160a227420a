use suitesmith_core::GoalId;
use suitesmith_core::sites::{MutantId, SiteId, SiteTable};

/// A reason to keep a test: what the literature calls a test requirement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Requirement {
    Site(SiteId),
    Branch(SiteId, bool),
    /// A goal of the criterion at this position.
    Goal(usize, GoalId),
    Kill(MutantId),
}

impl Requirement {
    pub fn site(self, table: &SiteTable) -> Option<SiteId> {
        match self {
            Self::Site(site) | Self::Branch(site, _) => Some(site),
            Self::Kill(mutant) => Some(table.mutants[mutant as usize].site),
            Self::Goal(..) => None,
        }
    }

    pub fn mutant(&self) -> Option<MutantId> {
        match self {
            Self::Kill(mutant) => Some(*mutant),
            _ => None,
        }
    }
}
