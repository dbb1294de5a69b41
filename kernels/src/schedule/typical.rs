//! Sort the processes that wait from the start, and merge them with a heap of those that were added.
//!
//! One heap for all processes is simpler, and several times slower on a long table.

use std::{cmp::Reverse, collections::BinaryHeap, mem};

use super::{NONE, Table};

/// Working memory for [`typical`]. Keep it between passes.
#[derive(Clone, Debug, Default)]
pub struct TypicalScratch {
    first_child: Vec<i32>,
    next_sibling: Vec<i32>,
    /// The next place in `roots` for each priority, the highest first.
    places: Vec<u32>,
    roots: Vec<Key>,
    added: BinaryHeap<Reverse<Key>>,
}

/// A process's priority, inverted, above its index: the lowest key runs first.
type Key = u64;

fn key(table: Table, process: usize) -> Key {
    u64::from(!table.priority[process]) << 32 | process as u64
}

/// Fills `order`, which has a place for each process.
pub fn typical(table: Table, allowance: u64, order: &mut [i32], scratch: &mut TypicalScratch) {
    table.check(order);
    scratch.link_children(table);
    scratch.sort_roots(table);
    let TypicalScratch { first_child, next_sibling, roots, added, .. } = scratch;
    added.clear();
    let mut roots = roots.iter().copied().peekable();
    let mut ran = 0;
    let mut spent = 0;
    while spent < allowance {
        let root = roots.next_if(|&root| added.peek().is_none_or(|&Reverse(child)| root < child));
        let Some(next) = root.or_else(|| added.pop().map(|Reverse(child)| child)) else { break };
        let process = next as u32 as usize;
        order[ran] = process as i32;
        ran += 1;
        spent += u64::from(table.cost[process]);
        let mut child = first_child[process];
        while child != NONE {
            added.push(Reverse(key(table, child as usize)));
            child = next_sibling[child as usize];
        }
    }
    order[ran..].fill(NONE);
}

impl TypicalScratch {
    fn link_children(&mut self, table: Table) {
        self.first_child.clear();
        self.first_child.resize(table.len(), NONE);
        self.next_sibling.resize(table.len(), NONE);
        for (child, &parent) in table.parent.iter().enumerate() {
            if parent != NONE {
                self.next_sibling[child] = mem::replace(&mut self.first_child[parent as usize], child as i32);
            }
        }
    }

    /// Sorts by counting, unless there are more priorities than processes.
    fn sort_roots(&mut self, table: Table) {
        let roots = || (0..table.len()).filter(|&process| table.parent[process] == NONE);
        let highest = table.priority.iter().fold(0, |highest, &priority| priority.max(highest));
        if usize::from(highest) > table.len() {
            self.roots.clear();
            self.roots.extend(roots().map(|root| key(table, root)));
            return self.roots.sort_unstable();
        }
        let bucket = |process: usize| usize::from(highest - table.priority[process]);
        self.places.clear();
        self.places.resize(usize::from(highest) + 1, 0);
        let places = &mut self.places[..];
        roots().for_each(|root| places[bucket(root)] += 1);
        let mut count = 0;
        for place in &mut *places {
            count += mem::replace(place, count);
        }
        self.roots.resize(count as usize, 0);
        let sorted = &mut self.roots[..];
        for root in roots() {
            let place = &mut places[bucket(root)];
            sorted[*place as usize] = key(table, root);
            *place += 1;
        }
    }
}
