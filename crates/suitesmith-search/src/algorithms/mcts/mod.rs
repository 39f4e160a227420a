//! Monte Carlo tree search.

mod tree;

use serde::{Deserialize, Serialize};
use suitesmith_core::{Construction, GoalId};

use self::tree::Tree;
use crate::selection::merit;
use crate::{Algorithm, Error, Halt, Search, settings};

/// Monte Carlo tree search by UCT, for one goal at a time (M-TCG).
///
/// A state is a prefix of a genome, and an action extends it. A simulation selects a node, expands
/// it, completes its prefix at random, and backs up a reward of `1 / (1 + distance)`. After some
/// simulations the search moves to the root's best child.
///
/// With several trees it is root-parallel: they grow independently from one root, their rollouts
/// share a batch, and their statistics are summed to choose the move.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Mcts<G> {
    settings: MctsSettings,
    #[serde(skip)]
    pursuit: Option<Pursuit<G>>,
}

/// The search for one goal.
#[derive(Debug, Clone)]
struct Pursuit<G> {
    goal: GoalId,
    trees: Vec<Tree<G>>,
    simulations: usize,
    moves: usize,
    /// The best mean reward of a move so far, and how many moves there had been by then.
    record: (f64, usize),
}

constructors!(Mcts, MctsSettings, pursuit);

impl<V: Construction> Algorithm<V> for Mcts<V::Genome> {
    fn start(&mut self, _: &mut Search<'_, V>) -> Result<(), Halt> {
        self.pursuit = None;
        Ok(self.settings.check()?)
    }

    fn step(&mut self, search: &mut Search<'_, V>) -> Result<(), Halt> {
        let (settings, variation) = (&self.settings, search.variation());
        let open = self.pursuit.take().filter(|it| !search.is_covered(it.goal));
        let mut pursuit = open.unwrap_or_else(|| Pursuit {
            goal: search.random_goal().unwrap_or_default(),
            trees: vec![Tree::new(variation.start()); settings.trees],
            simulations: 0,
            moves: 0,
            record: (0.0, 0),
        });

        let (mut leaves, mut rollouts) = (Vec::new(), Vec::new());
        for tree in &mut pursuit.trees {
            let depth = settings.depth - pursuit.moves;
            let leaf = tree.descend(variation, settings.exploration, depth, search.rng());
            rollouts.push(variation.complete(tree.prefix(leaf), search.rng()));
            leaves.push(leaf);
        }
        let results = leaves.into_iter().zip(search.evaluate(rollouts)?);
        for (tree, (leaf, rollout)) in pursuit.trees.iter_mut().zip(results) {
            tree.back_up(leaf, merit(rollout.evaluation.distance(pursuit.goal)));
        }

        pursuit.simulations += 1;
        self.pursuit = match pursuit.simulations < settings.simulations {
            true => Some(pursuit),
            false => pursuit.advance(settings),
        };
        Ok(())
    }
}

impl<G: Clone + PartialEq> Pursuit<G> {
    /// Moves to the best child of the roots, or gives the goal up.
    fn advance(mut self, settings: &MctsSettings) -> Option<Self> {
        let (prefix, reward) = tree::best_move(&self.trees)?;
        self.trees = vec![Tree::new(prefix.clone()); settings.trees];
        self.simulations = 0;
        self.moves += 1;
        if reward > self.record.0 {
            self.record = (reward, self.moves);
        }
        let hopeful = self.moves - self.record.1 < settings.patience;
        (hopeful && self.moves < settings.depth).then_some(self)
    }
}

/// The settings of [`Mcts`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MctsSettings {
    exploration: f64,
    trees: usize,
    simulations: usize,
    depth: usize,
    patience: usize,
}

impl Default for MctsSettings {
    fn default() -> Self {
        Self {
            exploration: std::f64::consts::SQRT_2,
            trees: 8,
            simulations: 16,
            depth: 256,
            patience: 4,
        }
    }
}

impl MctsSettings {
    setters! {
        /// UCT's constant C. The default is √2.
        exploration: f64,
        /// The trees that grow side by side: 1 is plain UCT. The default is 8.
        trees: usize,
        /// The simulations in each tree before a move. The default is 16.
        simulations: usize,
        /// The most actions in a prefix. The default is 256.
        depth: usize,
        /// The moves without a better mean reward before a goal is given up. The default is 4.
        patience: usize,
    }

    fn check(&self) -> Result<(), Error> {
        let holds = self.exploration.is_finite() && self.exploration >= 0.0;
        settings::require(holds, "exploration", "finite, and 0 or more")?;
        settings::count("trees", self.trees, 1)?;
        settings::count("simulations", self.simulations, 1)?;
        settings::count("depth", self.depth, 1)?;
        settings::count("patience", self.patience, 1)
    }
}
