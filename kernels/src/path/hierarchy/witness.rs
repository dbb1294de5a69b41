//! Finds the shortcuts that must stand in for a vertex when it is taken out of the graph.

use super::{Costs, Ground, Link};
use crate::path::{
    cost::{NEVER, STRAIGHT},
    search::Queue,
};

/// A link between two neighbours of a vertex, as long as the way through that vertex.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shortcut<const WAYS: usize> {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) costs: Costs<WAYS>,
}

/// One thread's memory for the search after a *witness*: a way round that is no longer.
/// A missed witness costs a needless shortcut, never a wrong answer. So one search serves both
/// ways, in order of their mean, although that is not quite the best order for either.
pub(super) struct Witness<const WAYS: usize> {
    /// The best known costs between the search's source and each vertex.
    costs: Vec<Costs<WAYS>>,
    reached: Vec<u32>,
    open: Queue,
    unwitnessed: Vec<Shortcut<WAYS>>,
}

impl<const WAYS: usize> Witness<WAYS> {
    const UNREACHED: Costs<WAYS> = Costs([NEVER; WAYS]);

    pub(super) fn new(vertices: usize) -> Self {
        Self {
            costs: vec![Self::UNREACHED; vertices],
            reached: Vec::new(),
            open: Queue::new(STRAIGHT),
            unwitnessed: Vec::new(),
        }
    }

    /// Reports each shortcut that `vertex` needs. Witnesses avoid the vertices that are `gone`,
    /// `vertex` among them. Those of two links are always found, and longer ones by settling up
    /// to `effort` vertices from each neighbour.
    pub(super) fn shortcuts(
        &mut self,
        graph: &[Vec<Link<WAYS>>],
        ground: &Ground,
        vertex: u32,
        gone: impl Fn(u32) -> bool,
        effort: usize,
        mut report: impl FnMut(Shortcut<WAYS>),
    ) {
        let links = &graph[vertex as usize];
        for (done, from) in links.iter().enumerate().skip(1) {
            let through = |to: &Link<WAYS>| Shortcut {
                from: from.to,
                to: to.to,
                costs: from.costs.reversed().then(to.costs),
            };
            self.unwitnessed.clear();
            self.unwitnessed.extend(links[..done].iter().map(through));
            for link in graph[from.to as usize].iter().filter(|link| !gone(link.to)) {
                self.costs[link.to as usize] = link.costs;
                self.reached.push(link.to);
            }
            self.drop_witnessed(graph);
            if effort > 0 && !self.unwitnessed.is_empty() {
                self.search(graph, ground, from.to, &gone, effort);
            }
            self.unwitnessed.iter().copied().for_each(&mut report);
            self.reached.drain(..).for_each(|vertex| self.costs[vertex as usize] = Self::UNREACHED);
        }
    }

    /// Looks one link back from each target, which finds witnesses a link longer than the search went.
    fn drop_witnessed(&mut self, graph: &[Vec<Link<WAYS>>]) {
        let costs = &self.costs;
        self.unwitnessed.retain(|shortcut| {
            let mut best = costs[shortcut.to as usize];
            shortcut.costs.improves_on(best)
                && graph[shortcut.to as usize].iter().all(|link| {
                    let round = costs[link.to as usize].then(link.costs.reversed());
                    best = if WAYS == 1 { round } else { best.least(round) };
                    shortcut.costs.improves_on(best)
                })
        });
    }

    fn farthest_target(&self) -> u64 {
        self.unwitnessed.iter().map(|shortcut| shortcut.costs.mean()).max().unwrap_or(0)
    }

    fn search(
        &mut self,
        graph: &[Vec<Link<WAYS>>],
        ground: &Ground,
        from: u32,
        gone: impl Fn(u32) -> bool,
        effort: usize,
    ) {
        let mut limit = self.farthest_target();
        self.open.reset(0);
        for &vertex in self.reached.iter().filter(|&&vertex| self.costs[vertex as usize].mean() < limit) {
            self.open.push(self.costs[vertex as usize].mean(), vertex);
        }
        self.costs[from as usize] = Costs([0; WAYS]);
        self.reached.push(from);
        let mut settled = 0;
        while let Some((key, vertex)) = self.open.pop().filter(|&(key, _)| settled < effort && key < limit) {
            let so_far = self.costs[vertex as usize];
            // On open ground this keeps the search to a narrow ellipse.
            let could_witness =
                |target: &Shortcut<WAYS>| key + ground.estimate(vertex, target.to) <= target.costs.mean();
            if key > so_far.mean() || !self.unwitnessed.iter().any(could_witness) {
                continue;
            }
            for link in &graph[vertex as usize] {
                let through = so_far.then(link.costs);
                let known = &mut self.costs[link.to as usize];
                if (through.improves_on(*known) & (through.mean() < limit)) && !gone(link.to) {
                    *known = known.least(through);
                    self.reached.push(link.to);
                    self.open.push(known.mean(), link.to);
                }
            }
            settled += 1;
            // Most witnesses are found early, and each one found may shorten the search.
            if settled >= 4 && settled.is_power_of_two() {
                self.drop_witnessed(graph);
                limit = self.farthest_target();
            }
        }
        self.drop_witnessed(graph);
    }
}
