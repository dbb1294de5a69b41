//! One sweep down the ranks.
//!
//! A process whose parent has not run when its rank comes up is parked on that parent. When the
//! parent runs, its parked children outrank all that the sweep has not reached, so they run next,
//! from a heap. A process that is neither parent nor child costs the test of one bit.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{NO_LIMIT, NONE, Table, ranks};

/// In place of a first parked child, once the process has run.
const HAS_RUN: i32 = -2;

/// Working memory for [`tuned`]. Reuse it: once it has seen a table as long, a pass allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    /// A bit for each process that has a parent or a child. Only these have valid `links`.
    related: Vec<u64>,
    links: Vec<Links>,
    released: BinaryHeap<(u16, Reverse<i32>)>,
    spare: Vec<i32>,
}

#[derive(Clone, Copy, Debug)]
struct Links {
    first_parked: i32,
    next_sibling: i32,
}

impl Links {
    const NEW: Self = Self { first_parked: NONE, next_sibling: NONE };
}

impl Scratch {
    /// Memory for tables of up to `processes`.
    pub fn with_capacity(processes: usize) -> Self {
        let mut scratch = Self::default();
        scratch.fit(processes);
        scratch
    }

    fn fit(&mut self, processes: usize) {
        self.related.clear();
        self.related.resize(processes.div_ceil(64), 0);
        if self.links.len() < processes {
            self.links.resize(processes, Links::NEW);
            self.released.reserve(processes);
            self.spare.clear();
            self.spare.reserve(processes);
        }
    }

    /// Marks parents and children, and says whether there are any.
    fn relate(&mut self, parent: &[i32]) -> bool {
        const BLOCK: usize = 16;
        self.fit(parent.len());
        let mut any = false;
        for (block, parents) in parent.chunks(BLOCK).enumerate() {
            if parents.iter().fold(NONE, |all, &of| all & of) == NONE {
                continue;
            }
            any = true;
            for (child, &of) in (block * BLOCK..).zip(parents).filter(|&(_, &of)| of != NONE) {
                for process in [child, of as usize] {
                    self.related[process / 64] |= 1 << (process % 64);
                    self.links[process] = Links::NEW;
                }
            }
        }
        any
    }

    /// Turns the ranking in `order` into the order of running, and gives its length. It works in
    /// place, because no more processes have run than the sweep has passed.
    fn sweep(&mut self, table: Table, order: &mut [i32]) -> usize {
        let mut ran = 0;
        for rank in 0..order.len() {
            let process = order[rank];
            let row = process as usize;
            if self.related[row / 64] >> (row % 64) & 1 == 0 {
                order[ran] = process;
                ran += 1;
            } else if let Ok(parent) = usize::try_from(table.parent[row])
                && self.links[parent].first_parked != HAS_RUN
            {
                self.links[row].next_sibling =
                    std::mem::replace(&mut self.links[parent].first_parked, process);
            } else {
                ran += self.run_family(table, process, &mut order[ran..]);
            }
        }
        ran
    }

    /// Runs `first` and all that are parked below it, and counts them.
    fn run_family(&mut self, table: Table, first: i32, order: &mut [i32]) -> usize {
        let (mut next, mut ran) = (Some(first), 0);
        while let Some(process) = next {
            order[ran] = process;
            ran += 1;
            let mut child = std::mem::replace(&mut self.links[process as usize].first_parked, HAS_RUN);
            while child != NONE {
                self.released.push((table.priority[child as usize], Reverse(child)));
                child = self.links[child as usize].next_sibling;
            }
            next = self.released.pop().map(|(_, Reverse(process))| process);
        }
        ran
    }
}

/// Fills `order`, which has a place for each process.
pub fn tuned(table: Table, allowance: u64, order: &mut [i32], scratch: &mut Scratch) {
    table.check(order);
    let has_families = scratch.relate(table.parent);
    ranks::rank(table.priority, order, &mut scratch.spare);
    let mut ran = if has_families { scratch.sweep(table, order) } else { order.len() };
    // The allowance only cuts the order short. A sum in storage order often shows that it will not.
    if allowance != NO_LIMIT && table.cost.iter().map(|&cost| u64::from(cost)).sum::<u64>() >= allowance {
        let mut spent = 0;
        let is_afforded = |&&process: &&i32| {
            let before = spent;
            spent += u64::from(table.cost[process as usize]);
            before < allowance
        };
        ran = order[..ran].iter().take_while(is_afforded).count();
    }
    order[ran..].fill(NONE);
}
