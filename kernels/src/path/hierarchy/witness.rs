//! Finds the shortcuts that must stand in for a vertex when it is taken out of the graph.

use super::Link;
use crate::path::{
    cost::{NEVER, STRAIGHT},
    search::Queue,
};

/// A link between two neighbours of a vertex, as long as the way through that vertex.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shortcut {
    pub(super) ends: [u32; 2],
    pub(super) cost: u64,
}

/// One thread's memory for the search after a *witness*: a way round that is no longer.
/// A missed witness costs a needless shortcut, never a wrong answer.
pub(super) struct Witness {
    costs: Vec<u64>,
    reached: Vec<u32>,
    open: Queue,
    unwitnessed: Vec<(u32, u64)>,
}

impl Witness {
    pub(super) fn new(vertices: usize) -> Self {
        Self {
            costs: vec![NEVER; vertices],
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
        graph: &[Vec<Link>],
        vertex: u32,
        gone: impl Fn(u32) -> bool,
        effort: usize,
        mut report: impl FnMut(Shortcut),
    ) {
        let links = &graph[vertex as usize];
        for (done, from) in links.iter().enumerate().skip(1) {
            self.unwitnessed.clear();
            self.unwitnessed.extend(links[..done].iter().map(|to| (to.to, from.cost + to.cost)));
            for link in graph[from.to as usize].iter().filter(|link| !gone(link.to)) {
                self.costs[link.to as usize] = link.cost;
                self.reached.push(link.to);
            }
            self.drop_witnessed(graph);
            if effort > 0 && !self.unwitnessed.is_empty() {
                self.search(graph, from.to, &gone, effort);
            }
            self.unwitnessed.iter().for_each(|&(to, cost)| report(Shortcut { ends: [from.to, to], cost }));
            self.reached.drain(..).for_each(|vertex| self.costs[vertex as usize] = NEVER);
        }
    }

    /// Looks one link back from each target, which finds witnesses a link longer than the search went.
    fn drop_witnessed(&mut self, graph: &[Vec<Link>]) {
        let costs = &self.costs;
        self.unwitnessed.retain(|&(to, limit)| {
            costs[to as usize] > limit
                && graph[to as usize].iter().all(|link| costs[link.to as usize] + link.cost > limit)
        });
    }

    fn search(&mut self, graph: &[Vec<Link>], from: u32, gone: impl Fn(u32) -> bool, effort: usize) {
        let farthest = |targets: &[(u32, u64)]| targets.iter().map(|target| target.1).max().unwrap_or(0);
        let mut limit = farthest(&self.unwitnessed);
        self.open.reset(0);
        for &vertex in self.reached.iter().filter(|&&vertex| self.costs[vertex as usize] < limit) {
            self.open.push(self.costs[vertex as usize], vertex);
        }
        self.costs[from as usize] = 0;
        self.reached.push(from);
        let mut settled = 0;
        while let Some((cost, vertex)) = self.open.pop().filter(|least| settled < effort && least.0 < limit) {
            if cost > self.costs[vertex as usize] {
                continue;
            }
            for link in &graph[vertex as usize] {
                let through = cost + link.cost;
                if through < self.costs[link.to as usize].min(limit) && !gone(link.to) {
                    self.costs[link.to as usize] = through;
                    self.reached.push(link.to);
                    self.open.push(through, link.to);
                }
            }
            settled += 1;
            // Most witnesses are found early, and each one found may shorten the search.
            if settled >= 4 && settled.is_power_of_two() {
                self.drop_witnessed(graph);
                limit = farthest(&self.unwitnessed);
            }
        }
        self.drop_witnessed(graph);
    }
}
