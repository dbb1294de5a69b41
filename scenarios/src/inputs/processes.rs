//! Tables of processes for the `schedule` kernel.

use swarmbench_engine::Random;
use swarmbench_kernels::schedule::{NONE, Table};

const PRIORITIES: u64 = 100;
const MOST_COST: u64 = 100;
const PROCESSES_PER_CHILD: usize = 100;

/// The columns of a [`Table`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Processes {
    /// The priority of each process. The higher runs first.
    pub priority: Vec<u16>,
    /// What a run of each process spends.
    pub cost: Vec<u32>,
    /// The process that adds this one, or −1.
    pub parent: Vec<i32>,
}

impl Processes {
    /// A table of these columns, which must be of one length.
    pub fn new(priority: Vec<u16>, cost: Vec<u32>, parent: Vec<i32>) -> Self {
        Self { priority, cost, parent }
    }

    /// Priorities from 0 to 99 and costs from 1 to 100. One process in a hundred has a parent, which
    /// has no parent and no other child.
    pub fn generate(count: usize, seed: u64) -> Self {
        let mut random = Random::new(seed, 0, 0);
        let priority = (0..count).map(|_| random.below(PRIORITIES) as u16).collect();
        let cost = (0..count).map(|_| 1 + random.below(MOST_COST) as u32).collect();
        let mut parent = vec![NONE; count];
        let mut rows = Vec::from_iter(0..count as i32);
        random.shuffle(&mut rows);
        for &[child, of] in rows.as_chunks().0.iter().take(count / PROCESSES_PER_CHILD) {
            parent[child as usize] = of;
        }
        Self { priority, cost, parent }
    }

    /// The columns as the kernel takes them.
    pub fn table(&self) -> Table<'_> {
        Table::new(&self.priority, &self.cost, &self.parent)
    }
}
