//! Takes the least important vertices out of a graph, in rounds, until only the core is left.

use rayon::prelude::*;
use swarmbench_engine::{PerThread, Random};

use super::{
    DENSE_LINKS, Ground, Link,
    witness::{Shortcut, Witness},
};

const REMAINING: u32 = u32::MAX;

/// Vertices that one search for witnesses may settle. From 64 to 1,000 all measure within a tenth.
const EFFORT: usize = 128;

/// One level of depth weighs as much as a tenth more shortcuts. From 30 to 400 all measure alike.
const DEPTH_WEIGHT: u32 = 100;

/// What contraction has taken out of a graph.
pub(super) struct Contracted<const WAYS: usize> {
    /// The vertices, in the order of their going.
    pub(super) order: Vec<u32>,
    /// Where the links of each begin, and one more for the end.
    pub(super) first_links: Vec<u32>,
    /// The links of each to the vertices that outlasted it.
    pub(super) links: Vec<Link<WAYS>>,
    /// The vertices that are still in the graph.
    pub(super) remaining: Vec<u32>,
}

/// Contracts `graph` until at most `core_limit` vertices remain.
pub(super) fn contract<const WAYS: usize>(
    graph: &mut [Vec<Link<WAYS>>],
    ground: &Ground,
    core_limit: usize,
) -> Contracted<WAYS> {
    let vertices = graph.len();
    let mut order = Vec::with_capacity(vertices);
    let mut first_links = vec![0];
    let mut links = Vec::new();
    let witnesses = PerThread::new(|| Witness::<WAYS>::new(vertices));
    let mut remaining: Vec<u32> = (0..vertices as u32).collect();
    let mut rank = vec![REMAINING; vertices];
    let mut priorities: Vec<Priority> = remaining.iter().map(|&vertex| Priority::new(vertex)).collect();
    let mut candidates = remaining.clone();

    while remaining.len() > core_limit {
        // Counting shortcuts is most of the work, so it is redone only for a vertex about to go.
        let stale: Vec<u32> =
            candidates.iter().copied().filter(|&vertex| priorities[vertex as usize].stale).collect();
        let growth = |&vertex: &u32| {
            let links = graph[vertex as usize].len();
            let mut added = 0;
            if links > DENSE_LINKS {
                return 1000 * links as u32 / 2;
            }
            witnesses.with(|witness, _| {
                witness.shortcuts(graph, ground, vertex, |other| other == vertex, 0, |_| added += 1)
            });
            (1000 * added / links.max(1)) as u32
        };
        let growths: Vec<u32> = stale.par_iter().map(growth).collect();
        for (vertex, growth) in stale.into_iter().zip(growths) {
            priorities[vertex as usize].growth = growth;
            priorities[vertex as usize].stale = false;
        }

        let median = median_importance(&remaining, &priorities);
        candidates.retain(|&vertex| goes_next(graph, &priorities, vertex, median));
        candidates.truncate(remaining.len() - core_limit);
        for &vertex in &candidates {
            rank[vertex as usize] = order.len() as u32;
            order.push(vertex);
        }
        // No two of these are neighbours, and each avoids those ranked before it. So the round
        // equals one contraction after another, whichever thread does what.
        let needed = |&vertex: &u32| {
            let mut shortcuts = Vec::new();
            let gone = |other: u32| rank[other as usize] <= rank[vertex as usize];
            witnesses.with(|witness, _| {
                witness.shortcuts(graph, ground, vertex, gone, EFFORT, |one| shortcuts.push(one))
            });
            shortcuts
        };
        let shortcuts: Vec<Vec<Shortcut<WAYS>>> = candidates.par_iter().map(needed).collect();
        // The graph and these links are the peak of set-up memory, so neither grows by doubling.
        links.reserve_exact(candidates.iter().map(|&vertex| graph[vertex as usize].len()).sum());
        for (&vertex, shortcuts) in candidates.iter().zip(shortcuts) {
            let upward = bypass(graph, vertex, &shortcuts);
            let depth = priorities[vertex as usize].depth + DEPTH_WEIGHT;
            for link in &upward {
                let neighbour = &mut priorities[link.to as usize];
                neighbour.depth = neighbour.depth.max(depth);
                neighbour.stale = true;
            }
            links.extend(upward);
            first_links.push(links.len() as u32);
        }

        remaining.retain(|&vertex| rank[vertex as usize] == REMAINING);
        let median = median_importance(&remaining, &priorities);
        candidates = remaining
            .par_iter()
            .copied()
            .filter(|&vertex| goes_next(graph, &priorities, vertex, median))
            .collect();
    }
    Contracted { order, first_links, links, remaining }
}

/// How soon a vertex should go.
#[derive(Clone, Copy)]
struct Priority {
    /// Shortcuts added per thousand links removed, as last counted.
    growth: u32,
    /// Rises with the longest chain of contracted vertices below, which keeps searches short.
    depth: u32,
    tie_breaker: u32,
    stale: bool,
}

impl Priority {
    fn new(vertex: u32) -> Self {
        Self {
            growth: 0,
            depth: 0,
            tie_breaker: Random::new(0, vertex.into(), 0).next_u64() as u32,
            stale: true,
        }
    }

    fn importance(&self) -> u32 {
        self.growth + self.depth
    }
}

/// The median importance. Above it a vertex waits, even if all its neighbours are more important.
fn median_importance(remaining: &[u32], priorities: &[Priority]) -> u32 {
    let sample = remaining.iter().step_by(remaining.len() / 1000 + 1);
    let mut sample: Vec<u32> = sample.map(|&vertex| priorities[vertex as usize].importance()).collect();
    sample.sort_unstable();
    sample.get(sample.len() / 2).copied().unwrap_or(0)
}

fn goes_next<const WAYS: usize>(
    graph: &[Vec<Link<WAYS>>],
    priorities: &[Priority],
    vertex: u32,
    median: u32,
) -> bool {
    let key = |vertex: u32| {
        (priorities[vertex as usize].importance(), priorities[vertex as usize].tie_breaker, vertex)
    };
    let own = key(vertex);
    own.0 <= median && graph[vertex as usize].iter().all(|link| own < key(link.to))
}

/// Takes the links of `vertex` out of the graph, and adds the shortcuts through it.
fn bypass<const WAYS: usize>(
    graph: &mut [Vec<Link<WAYS>>],
    vertex: u32,
    shortcuts: &[Shortcut<WAYS>],
) -> Vec<Link<WAYS>> {
    let upward = std::mem::take(&mut graph[vertex as usize]);
    for link in &upward {
        graph[link.to as usize].retain(|back| back.to != vertex);
    }
    for &Shortcut { from, to, costs } in shortcuts {
        for (from, to, costs) in [(from, to, costs), (to, from, costs.reversed())] {
            let links = &mut graph[from as usize];
            if let Some(link) = links.iter_mut().find(|link| link.to == to) {
                link.improve(costs, vertex);
                continue;
            }
            if links.len() == links.capacity() {
                links.reserve_exact(2 + links.len() / 4);
            }
            links.push(Link { costs, to, vias: [vertex; WAYS] });
        }
    }
    upward
}
