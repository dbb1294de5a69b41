//! Takes the least important vertices out of a graph, in rounds, until only the core is left.

use rayon::prelude::*;
use swarmbench_engine::{PerThread, Random};

use super::{
    DENSE_LINKS, Link,
    witness::{Shortcut, Witness},
};

const REMAINING: u32 = u32::MAX;

/// Vertices that one search for witnesses may settle. Fewer saves no time: at 64 the needless
/// shortcuts cost more than the searches did.
const EFFORT: usize = 256;

/// One level of depth weighs as much as a tenth more shortcuts. From 30 to 400 all measure alike.
const DEPTH_WEIGHT: u32 = 100;

/// Contracts `graph` until at most `core_limit` vertices remain, and returns the others in the
/// order of their going. Each vertex is left with its links to those that outlasted it.
pub(super) fn contract(graph: &mut [Vec<Link>], core_limit: usize) -> Vec<u32> {
    let vertices = graph.len();
    let mut order = Vec::with_capacity(vertices.saturating_sub(core_limit));
    if vertices <= core_limit {
        return order;
    }
    let witnesses = PerThread::new(|| Witness::new(vertices));
    let mut remaining: Vec<u32> = (0..vertices as u32).collect();
    let mut rank = vec![REMAINING; vertices];
    let mut standings: Vec<Standing> = remaining.iter().map(|&vertex| Standing::new(vertex)).collect();
    let mut candidates = remaining.clone();

    while remaining.len() > core_limit {
        // Counting shortcuts is most of the work, so it is redone only for a vertex about to go.
        let stale: Vec<u32> =
            candidates.iter().copied().filter(|&vertex| standings[vertex as usize].stale).collect();
        let growth = |&vertex: &u32| {
            let (links, mut added) = (graph[vertex as usize].len(), 0);
            if links > DENSE_LINKS {
                return 1000 * links as u32 / 2;
            }
            witnesses.with(|witness, _| {
                witness.shortcuts(graph, vertex, |other| other == vertex, 0, |_| added += 1)
            });
            (1000 * added / links.max(1)) as u32
        };
        let growths: Vec<u32> = stale.par_iter().map(growth).collect();
        for (vertex, growth) in stale.into_iter().zip(growths) {
            standings[vertex as usize].growth = growth;
            standings[vertex as usize].stale = false;
        }

        let bar = bar(&remaining, &standings);
        candidates.retain(|&vertex| goes_next(graph, &standings, vertex, bar));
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
            witnesses
                .with(|witness, _| witness.shortcuts(graph, vertex, gone, EFFORT, |one| shortcuts.push(one)));
            shortcuts
        };
        let shortcuts: Vec<Vec<Shortcut>> = candidates.par_iter().map(needed).collect();
        for (&vertex, shortcuts) in candidates.iter().zip(shortcuts) {
            bypass(graph, vertex, &shortcuts);
            let depth = standings[vertex as usize].depth + DEPTH_WEIGHT;
            for link in &graph[vertex as usize] {
                let neighbour = &mut standings[link.to as usize];
                (neighbour.depth, neighbour.stale) = (neighbour.depth.max(depth), true);
            }
        }

        remaining.retain(|&vertex| rank[vertex as usize] == REMAINING);
        let bar = self::bar(&remaining, &standings);
        candidates = remaining
            .par_iter()
            .copied()
            .filter(|&vertex| goes_next(graph, &standings, vertex, bar))
            .collect();
    }
    order
}

/// How soon a vertex should go.
#[derive(Clone, Copy)]
struct Standing {
    /// Shortcuts added per thousand links removed, as last counted.
    growth: u32,
    /// Rises with the longest chain of contracted vertices below, which keeps searches short.
    depth: u32,
    lot: u32,
    stale: bool,
}

impl Standing {
    fn new(vertex: u32) -> Self {
        Self { growth: 0, depth: 0, lot: Random::new(0, vertex.into(), 0).next_u64() as u32, stale: true }
    }

    fn importance(&self) -> u32 {
        self.growth + self.depth
    }
}

/// The median importance. Above it a vertex waits, even if all its neighbours are more important.
fn bar(remaining: &[u32], standings: &[Standing]) -> u32 {
    let sample = remaining.iter().step_by(remaining.len() / 1000 + 1);
    let mut sample: Vec<u32> = sample.map(|&vertex| standings[vertex as usize].importance()).collect();
    sample.sort_unstable();
    sample.get(sample.len() / 2).copied().unwrap_or(0)
}

fn goes_next(graph: &[Vec<Link>], standings: &[Standing], vertex: u32, bar: u32) -> bool {
    let key = |vertex: u32| (standings[vertex as usize].importance(), standings[vertex as usize].lot, vertex);
    let own = key(vertex);
    own.0 <= bar && graph[vertex as usize].iter().all(|link| own < key(link.to))
}

/// Cuts the links that lead to `vertex`, and adds the shortcuts through it.
fn bypass(graph: &mut [Vec<Link>], vertex: u32, shortcuts: &[Shortcut]) {
    let links = std::mem::take(&mut graph[vertex as usize]);
    for link in &links {
        graph[link.to as usize].retain(|back| back.to != vertex);
    }
    graph[vertex as usize] = links;
    graph[vertex as usize].shrink_to_fit();
    for &Shortcut { ends: [a, b], cost } in shortcuts {
        for (from, to) in [(a, b), (b, a)] {
            let (links, shortcut) = (&mut graph[from as usize], Link { cost, to, via: vertex });
            match links.iter_mut().find(|link| link.to == to) {
                Some(link) if cost < link.cost => *link = shortcut,
                Some(_) => {}
                None => {
                    // Doubling would leave the graph, which is the peak of set-up memory, a third empty.
                    if links.len() == links.capacity() {
                        links.reserve_exact(2 + links.len() / 4);
                    }
                    links.push(shortcut);
                }
            }
        }
    }
}
