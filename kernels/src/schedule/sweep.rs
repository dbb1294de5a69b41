//! One sweep down the ranks.
//!
//! A process whose parent has not run when its rank comes up is parked on that parent. When the
//! parent runs, its parked children outrank all that the sweep has not reached, so they run next,
//! from a heap. Only children that may have to wait, and their parents, are marked for this. The sweep
//! copies the processes between them a vector at a time.

use std::{cmp::Reverse, collections::BinaryHeap, mem};

use swarmbench_engine::vectorised;

use super::{NO_LIMIT, NONE, Table, ranks};

/// Stands in place of a first parked child, once the process has run.
const HAS_RUN: i32 = -2;

/// The processes that are tested for a parent or a mark at once.
const BLOCK: usize = 32;

/// Working memory for [`tuned`]. Reuse it: once it has seen a table as long, a pass allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    families: Families,
    spare: Vec<i32>,
}

#[derive(Clone, Debug, Default)]
struct Families {
    /// All ones for a process that is marked, and else 0. Only the marked have valid `links`.
    marks: Vec<i8>,
    links: Vec<Links>,
    released: BinaryHeap<(u16, Reverse<i32>)>,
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
        if self.spare.len() < processes {
            self.spare.resize(processes, 0);
            self.families.marks.resize(processes, 0);
            self.families.links.resize(processes, Links::NEW);
            self.families.released.reserve(processes);
        }
    }
}

impl Families {
    /// Marks the children that may have to wait and their parents, and says whether there are any.
    #[inline(always)]
    fn mark(&mut self, table: Table) -> bool {
        self.marks[..table.len()].fill(0);
        let rank = |process: usize| u64::from(!table.priority[process]) << 32 | process as u64;
        let mut any = false;
        let mut child = 0;
        loop {
            child += count_until(&table.parent[child..], |parent| !parent);
            let Some(&parent) = table.parent.get(child) else { return any };
            let parent = parent as usize;
            // A parent that waits from the start and outranks its child has run by the child's turn.
            if (table.parent[parent] != NONE) | (rank(child) < rank(parent)) {
                any = true;
                for process in [child, parent] {
                    self.marks[process] = -1;
                    self.links[process] = Links::NEW;
                }
            }
            child += 1;
        }
    }

    /// Turns the ranking in `order` into the order of running, and gives its length. It works in
    /// place, because no more processes have run than the sweep has passed.
    #[inline(always)]
    fn sweep(&mut self, table: Table, order: &mut [i32]) -> usize {
        let mut rank = 0;
        let mut ran = 0;
        loop {
            let unmarked = count_until(&order[rank..], |entry| entry);
            if unmarked > 0 {
                order.copy_within(rank..rank + unmarked, ran);
                rank += unmarked;
                ran += unmarked;
            }
            let Some(&entry) = order.get(rank) else { return ran };
            ran += self.take_turn(table, !entry, &mut order[ran..]);
            rank += 1;
        }
    }

    /// Parks the marked process `first`, or runs it and all that are parked below it. Counts those that ran.
    fn take_turn(&mut self, table: Table, first: i32, order: &mut [i32]) -> usize {
        if let Ok(parent) = usize::try_from(table.parent[first as usize])
            && self.marks[parent] != 0
            && self.links[parent].first_parked != HAS_RUN
        {
            self.links[first as usize].next_sibling =
                mem::replace(&mut self.links[parent].first_parked, first);
            return 0;
        }
        let mut next = Some(first);
        let mut ran = 0;
        while let Some(process) = next {
            order[ran] = process;
            ran += 1;
            let mut child = mem::replace(&mut self.links[process as usize].first_parked, HAS_RUN);
            while child != NONE {
                self.released.push((table.priority[child as usize], Reverse(child)));
                child = self.links[child as usize].next_sibling;
            }
            next = self.released.pop().map(|(_, Reverse(process))| process);
        }
        ran
    }
}

/// The number of `values` before the first for which `sign` is negative.
#[inline(always)]
fn count_until(values: &[i32], sign: impl Fn(i32) -> i32) -> usize {
    if values.first().is_none_or(|&first| sign(first) < 0) {
        return 0;
    }
    let (blocks, rest) = values.as_chunks::<BLOCK>();
    for (index, block) in blocks.iter().enumerate() {
        let mut lanes = 0;
        for (lane, &value) in block.iter().enumerate() {
            lanes |= (sign(value) >> 31) & (1 << lane);
        }
        if lanes != 0 {
            return index * BLOCK + lanes.trailing_zeros() as usize;
        }
    }
    blocks.len() * BLOCK + rest.iter().take_while(|&&value| sign(value) >= 0).count()
}

/// Fills `order`, which has a place for each process.
pub fn tuned(table: Table, allowance: u64, order: &mut [i32], scratch: &mut Scratch) {
    table.check(order);
    scratch.fit(table.len());
    vectorised(
        #[inline(always)]
        || {
            let families = &mut scratch.families;
            let any_may_wait = families.mark(table);
            ranks::rank(table.priority, &families.marks, order, &mut scratch.spare[..table.len()]);
            let ran = if any_may_wait { families.sweep(table, order) } else { order.len() };
            let afforded = afforded(table, allowance, &order[..ran]);
            order[afforded..].fill(NONE);
        },
    );
}

/// How many processes of `order` start within the allowance, which only cuts the order short.
#[inline(always)]
fn afforded(table: Table, allowance: u64, order: &[i32]) -> usize {
    // A sum in storage order often shows that all do.
    if allowance == NO_LIMIT || table.cost.iter().map(|&cost| u64::from(cost)).sum::<u64>() < allowance {
        return order.len();
    }
    let mut spent = 0;
    let is_afforded = |&&process: &&i32| {
        let before = spent;
        spent += u64::from(table.cost[process as usize]);
        before < allowance
    };
    order.iter().take_while(is_afforded).count()
}
