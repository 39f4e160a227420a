use suitesmith_core::sites::{Edge, SiteId, SiteKind, SiteTable};

use crate::flow::FlowGraph;

/// One way that a condition can come out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConditionOutcome {
    /// The condition.
    pub site: SiteId,
    /// Its value.
    pub value: bool,
}

/// Which outcomes decide whether each site of a program runs. It has no cycles.
#[derive(Debug, Clone)]
pub struct DependenceGraph {
    controllers: Vec<Vec<ConditionOutcome>>,
    dominators: Vec<Option<SiteId>>,
}

impl DependenceGraph {
    /// Analyses every function. Edges that leave a function or the table are ignored.
    pub fn new(table: &SiteTable) -> Self {
        let mut functions = vec![(Vec::new(), Vec::new()); table.functions.len()];
        for (id, site) in (0..).zip(&table.sites) {
            if let Some((sites, _)) = functions.get_mut(site.function as usize) {
                sites.push(id);
            }
        }
        for &edge in &table.edges {
            let site = table.sites.get(edge.from as usize);
            if let Some((_, edges)) =
                site.and_then(|site| functions.get_mut(site.function as usize))
            {
                edges.push(edge);
            }
        }
        let mut graph = Self {
            controllers: vec![Vec::new(); table.sites.len()],
            dominators: vec![None; table.sites.len()],
        };
        for (sites, edges) in functions.iter().filter(|(sites, _)| !sites.is_empty()) {
            graph.add_function(table, sites, edges);
        }
        graph
    }

    fn add_function(&mut self, table: &SiteTable, sites: &[SiteId], edges: &[Edge]) {
        let flow = FlowGraph::new(sites, edges);
        let dominators = flow.dominators();
        let dependences = flow.control_dependences();
        let probed_kind = |id: SiteId| {
            let site = &table.sites[id as usize];
            site.probed.then_some(site.kind)
        };
        // In this order, whatever a site inherits is already known.
        for &node in &flow.order {
            let id = sites[node.index()] as usize;
            self.dominators[id] = dominators.immediate_dominator(node).and_then(|above| {
                let above = sites[above.index()];
                match probed_kind(above) {
                    Some(SiteKind::Entry | SiteKind::Statement) => Some(above),
                    _ => self.dominators[above as usize],
                }
            });

            let mut controllers = Vec::new();
            for &(fork, outcome) in &dependences[node.index()] {
                let site = sites[fork.index()];
                match (probed_kind(site), outcome) {
                    (Some(SiteKind::Condition), Some(value)) => {
                        controllers.push(ConditionOutcome { site, value })
                    }
                    // No probe watches this fork, so reaching it is all that a search can aim for.
                    _ if self.controllers(site).is_empty() => {
                        controllers.clear();
                        break;
                    }
                    _ => controllers.extend(self.controllers(site)),
                }
            }
            controllers.sort_unstable();
            controllers.dedup();
            self.controllers[id] = controllers;
        }
    }

    /// The outcomes of probed conditions of which any one leads to `site`. There are none if no
    /// such condition stands between the function's entry and the site.
    pub fn controllers(&self, site: SiteId) -> &[ConditionOutcome] {
        self.controllers
            .get(site as usize)
            .map_or(&[], Vec::as_slice)
    }

    /// The nearest probed statement or entry that always runs before `site`.
    pub fn dominator(&self, site: SiteId) -> Option<SiteId> {
        *self.dominators.get(site as usize)?
    }
}
