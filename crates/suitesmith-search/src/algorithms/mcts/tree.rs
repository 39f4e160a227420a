use suitesmith_core::{Construction, Rng};

/// A node's position in its tree. The root is 0.
type NodeId = usize;

/// A search tree over prefixes.
#[derive(Debug, Clone)]
pub(super) struct Tree<G>(Vec<Node<G>>);

#[derive(Debug, Clone)]
struct Node<G> {
    prefix: G,
    parent: Option<NodeId>,
    children: Vec<NodeId>,
    visits: f64,
    rewards: f64,
}

impl<G: PartialEq> Tree<G> {
    pub fn new(root: G) -> Self {
        let mut tree = Self(Vec::new());
        tree.add(root, None);
        tree
    }

    pub fn prefix(&self, node: NodeId) -> &G {
        &self.0[node].prefix
    }

    /// Selects by UCT, for at most `depth` actions, until a node can be expanded.
    ///
    /// Actions are drawn and not listed, so a node with N visits may have ⌈√N⌉ children.
    pub fn descend<V: Construction<Genome = G>>(
        &mut self,
        variation: &V,
        exploration: f64,
        depth: usize,
        rng: &mut Rng,
    ) -> NodeId {
        let mut at = 0;
        for _ in 0..depth {
            let node = &self.0[at];
            if (node.children.len() as f64) < node.visits.sqrt().max(1.0)
                && let Some(prefix) = variation.extend(&node.prefix, rng)
                && node
                    .children
                    .iter()
                    .all(|&child| *self.prefix(child) != prefix)
            {
                return self.add(prefix, Some(at));
            }
            match self.select(at, exploration) {
                Some(child) => at = child,
                None => break,
            }
        }
        at
    }

    pub fn back_up(&mut self, leaf: NodeId, reward: f64) {
        let mut next = Some(leaf);
        while let Some(node) = next.map(|at| &mut self.0[at]) {
            node.visits += 1.0;
            node.rewards += reward;
            next = node.parent;
        }
    }

    /// The child with the greatest Q + C √(ln N / n). Every child was visited when it was added.
    fn select(&self, parent: NodeId, exploration: f64) -> Option<NodeId> {
        let log = self.0[parent].visits.ln();
        let bound = |&child: &NodeId| {
            let Node {
                visits, rewards, ..
            } = self.0[child];
            (
                child,
                rewards / visits + exploration * (log / visits).sqrt(),
            )
        };
        let bounds = self.0[parent].children.iter().map(bound);
        Some(bounds.max_by(|a, b| a.1.total_cmp(&b.1))?.0)
    }

    fn add(&mut self, prefix: G, parent: Option<NodeId>) -> NodeId {
        let id = self.0.len();
        self.0.push(Node {
            prefix,
            parent,
            children: Vec::new(),
            visits: 0.0,
            rewards: 0.0,
        });
        if let Some(parent) = parent {
            self.0[parent].children.push(id);
        }
        id
    }
}

/// The roots' child with the best mean reward over all trees, and that mean.
pub(super) fn best_move<G: PartialEq>(trees: &[Tree<G>]) -> Option<(&G, f64)> {
    let mut moves: Vec<(&G, f64, f64)> = Vec::new();
    for Tree(nodes) in trees {
        for child in nodes[0].children.iter().map(|&child| &nodes[child]) {
            match moves.iter_mut().find(|known| *known.0 == child.prefix) {
                Some(known) => {
                    known.1 += child.rewards;
                    known.2 += child.visits;
                }
                None => moves.push((&child.prefix, child.rewards, child.visits)),
            }
        }
    }
    let means = moves
        .into_iter()
        .map(|(prefix, rewards, visits)| (prefix, rewards / visits));
    means.max_by(|a, b| a.1.total_cmp(&b.1))
}

#[cfg(test)]
mod tests {
    use suitesmith_core::vector::{Domain, Vectors};

    use super::*;

    /// A root whose children have these names, visits and mean rewards.
    fn tree(children: &[(char, u32, f64)]) -> Tree<char> {
        let mut tree = Tree::new('.');
        for &(name, visits, mean) in children {
            let child = tree.add(name, Some(0));
            (0..visits).for_each(|_| tree.back_up(child, mean));
        }
        tree
    }

    #[test]
    fn uct_picks_the_child_worked_out_on_paper() {
        // With ln 20 = 2.996 and C = √2 the bounds are 1.454, 1.824 and 1.831.
        // With C = 0.5 they are 1.031, 1.033 and 0.712.
        let tree = tree(&[('a', 14, 0.8), ('b', 4, 0.6), ('c', 2, 0.1)]);
        let chosen = |c| *tree.prefix(tree.select(0, c).unwrap());
        assert_eq!([2f64.sqrt(), 0.5, 0.0].map(chosen), ['c', 'b', 'a']);
    }

    #[test]
    fn parallel_roots_pool_their_statistics() {
        let first = tree(&[('a', 1, 1.0), ('b', 2, 0.5)]);
        let second = tree(&[('a', 3, 0.0), ('b', 2, 0.25), ('c', 1, 0.3)]);
        assert_eq!(best_move(&[first, second]), Some((&'b', 0.375)));
    }

    #[test]
    fn a_node_widens_with_the_root_of_its_visits() {
        let vectors = Vectors::new([Domain::Nominal(1_000_000); 3]).unwrap();
        let (mut tree, rng) = (Tree::new(Vec::new()), &mut suitesmith_core::stream(0, 0));
        for _ in 0..100 {
            let leaf = tree.descend(&vectors, 1.0, 2, rng);
            tree.back_up(leaf, 0.5);
        }
        assert_eq!(tree.0[0].children.len(), 10);
        assert_eq!(tree.0.iter().map(|node| node.prefix.len()).max(), Some(2));
    }
}
