use suitesmith_core::GoalId;
use suitesmith_core::sites::FunctionId;

/// The goals of each function that are neither retired nor waiting.
#[derive(Debug, Clone)]
pub(crate) struct OpenGoals {
    by_function: Vec<Vec<GoalId>>,
    goals: Vec<(FunctionId, State)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum State {
    /// With its position in its function's list.
    Open(usize),
    Waiting,
    Retired,
}

impl OpenGoals {
    /// Takes each goal's function, in the order of the goals.
    pub fn new(functions: impl IntoIterator<Item = FunctionId>) -> Self {
        let mut by_function: Vec<Vec<GoalId>> = Vec::new();
        let mut goals = Vec::new();
        for (goal, function) in (0..).zip(functions) {
            let index = function as usize;
            by_function.resize_with(by_function.len().max(index + 1), Vec::new);
            goals.push((function, State::Open(by_function[index].len())));
            by_function[index].push(goal);
        }
        Self { by_function, goals }
    }

    pub fn of(&self, function: FunctionId) -> &[GoalId] {
        self.by_function
            .get(function as usize)
            .map_or(&[], Vec::as_slice)
    }

    pub fn retire(&mut self, goal: GoalId) {
        self.close(goal, State::Retired);
    }

    pub fn set_waiting(&mut self, goal: GoalId, waits: bool) {
        match self.goals.get_mut(goal as usize) {
            Some((_, State::Open(_))) if waits => self.close(goal, State::Waiting),
            Some((function, state @ State::Waiting)) if !waits => {
                let open = &mut self.by_function[*function as usize];
                *state = State::Open(open.len());
                open.push(goal);
            }
            _ => {}
        }
    }

    fn close(&mut self, goal: GoalId, closed: State) {
        let Some((function, state)) = self.goals.get_mut(goal as usize) else {
            return;
        };
        let State::Open(position) = std::mem::replace(state, closed) else {
            return;
        };
        let open = &mut self.by_function[*function as usize];
        open.swap_remove(position);
        if let Some(&moved) = open.get(position) {
            self.goals[moved as usize].1 = State::Open(position);
        }
    }
}
