use suitesmith_core::{GoalId, Goals};

use crate::Error;

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Waiting,
    Active,
    Covered,
}

/// Which goals are covered, and which are worth pursuing.
pub(crate) struct Frontier {
    status: Vec<Status>,
    children: Vec<Vec<GoalId>>,
    active: Vec<GoalId>,
    /// In the order in which they were covered.
    covered: Vec<GoalId>,
}

impl Frontier {
    pub fn new<G>(goals: &dyn Goals<G>) -> Result<Self, Error> {
        let count = goals.count();
        let mut frontier = Self {
            status: vec![Status::Waiting; count],
            children: vec![Vec::new(); count],
            active: Vec::new(),
            covered: Vec::new(),
        };
        for goal in 0..count as GoalId {
            let parents = goals.parents(goal);
            for &parent in parents {
                frontier.check(parent)?;
                frontier.children[parent as usize].push(goal);
            }
            if parents.is_empty() {
                frontier.status[goal as usize] = Status::Active;
                frontier.active.push(goal);
            }
        }
        match frontier.unreachable() {
            Some(goal) => Err(Error::Cycle { goal }),
            None => Ok(frontier),
        }
    }

    /// The first goal that descends from no active one.
    fn unreachable(&self) -> Option<GoalId> {
        let mut is_reached = vec![false; self.count()];
        let mut stack = self.active.clone();
        while let Some(goal) = stack.pop() {
            if !std::mem::replace(&mut is_reached[goal as usize], true) {
                stack.extend(&self.children[goal as usize]);
            }
        }
        (0..).zip(is_reached).find(|it| !it.1).map(|it| it.0)
    }

    #[inline]
    pub fn check(&self, goal: GoalId) -> Result<(), Error> {
        let count = self.count();
        if (goal as usize) < count {
            Ok(())
        } else {
            Err(Error::UnknownGoal { goal, count })
        }
    }

    /// Covers an open goal and activates its children. Call [`Self::tidy`] afterwards.
    pub fn cover(&mut self, goal: GoalId) {
        self.status[goal as usize] = Status::Covered;
        self.covered.push(goal);
        for &child in &self.children[goal as usize] {
            if self.status[child as usize] == Status::Waiting {
                self.status[child as usize] = Status::Active;
                self.active.push(child);
            }
        }
    }

    /// Drops covered goals from the active list: one pass for a batch, not one for each goal.
    pub fn tidy(&mut self) {
        let status = &self.status;
        self.active
            .retain(|&goal| status[goal as usize] == Status::Active);
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.status.len()
    }

    #[inline]
    pub fn covered(&self) -> usize {
        self.covered.len()
    }

    pub fn history(&self) -> &[GoalId] {
        &self.covered
    }

    pub fn active(&self) -> &[GoalId] {
        &self.active
    }

    #[inline]
    pub fn is_covered(&self, goal: GoalId) -> bool {
        self.status.get(goal as usize) == Some(&Status::Covered)
    }

    #[inline]
    pub fn is_active(&self, goal: GoalId) -> bool {
        self.status.get(goal as usize) == Some(&Status::Active)
    }
}
