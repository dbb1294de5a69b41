//! A* as a building block: resumable, over any cost function, with any goal test.

mod queue;
mod records;

pub(super) use self::{queue::Queue, records::Records};

/// Buckets of a sixteenth of a step hold a few dozen tiles each on a 512×512 map, which sort fast.
const BUCKETS_PER_STEP: u64 = 16;

/// A graph to search, and what to search for. Nodes are any `u32`.
pub trait Space {
    /// Calls `visit` with each node that one step from `node` reaches, and the cost of that step.
    fn for_each_step(&self, node: u32, visit: impl FnMut(u32, u64));

    /// A guess at the cost from `node` to a goal. The path found is the shortest if the guess is 0
    /// at every goal and no step lowers it by more than that step costs.
    fn estimate(&self, node: u32) -> u64;

    /// Whether the search may end at `node`.
    fn is_goal(&self, node: u32) -> bool;
}

/// Where a [`Search`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The budget ran out first. Resume to go on.
    Paused,
    /// A goal was reached.
    Found {
        /// The goal's node.
        goal: u32,
        /// The sum of the steps to it.
        cost: u64,
    },
    /// Every node within reach was expanded, and none is a goal.
    NoPath,
}

/// The memory of one A* search. Reuse it: a warm search allocates nothing and clears no map.
///
/// It does not hold on to the space, which may change between two calls of [`Self::resume`]. A node
/// is expanded once, so steps already taken are not looked at again.
///
/// ```
/// use swarmbench_kernels::path::{Progress, Search, Space};
///
/// /// Reach any number from 100 up, by adding one or doubling.
/// struct Numbers;
/// impl Space for Numbers {
///     fn for_each_step(&self, n: u32, mut visit: impl FnMut(u32, u64)) {
///         visit(n + 1, 1);
///         visit(n * 2, 3);
///     }
///     fn estimate(&self, _: u32) -> u64 { 0 }
///     fn is_goal(&self, n: u32) -> bool { n >= 100 }
/// }
///
/// let mut search = Search::sparse(1);
/// search.start(&Numbers, 1);
/// assert_eq!(search.resume(&Numbers, 10), Progress::Paused);
/// assert!(matches!(search.resume(&Numbers, 1000), Progress::Found { cost: 18, .. }));
/// ```
#[derive(Clone, Debug)]
pub struct Search {
    records: Records,
    open: Queue,
    expanded: u64,
    progress: Progress,
}

impl Search {
    /// A search with 16 bytes set aside for each node below `nodes`: the fastest. `step_cost` is
    /// the cost of a typical step; it tunes the queue, and can change only the choice among ties.
    pub fn dense(nodes: usize, step_cost: u64) -> Self {
        let open = Queue::new(step_cost / BUCKETS_PER_STEP);
        Self { records: Records::new(nodes), open, expanded: 0, progress: Progress::NoPath }
    }

    /// A search whose memory follows the nodes that it reaches, for many searches in a large world.
    /// It finds the same path as [`Self::dense`].
    pub fn sparse(step_cost: u64) -> Self {
        Self::dense(0, step_cost)
    }

    /// Makes room for `waiting` nodes in the queue at once, and for `sparse` nodes beyond those that
    /// [`Self::dense`] set aside. Then not even the first search within those bounds allocates.
    pub fn reserve(&mut self, waiting: usize, sparse: usize) {
        self.open.reserve(waiting);
        self.records.reserve(sparse);
    }

    /// Between two searches, makes this as good as [`Self::dense`] for so many nodes.
    #[inline]
    pub(super) fn grow(&mut self, nodes: usize) {
        self.records.grow(nodes);
    }

    /// Forgets the last search and begins one from `node`.
    #[inline]
    pub fn start(&mut self, space: &impl Space, node: u32) {
        let estimate = space.estimate(node);
        self.records.forget();
        self.records.improve(node, 0, node, 0);
        self.open.reset(estimate);
        self.open.push(estimate, node);
        self.expanded = 0;
        self.progress = Progress::Paused;
    }

    /// Expands at most `budget` more nodes. Once the search has ended, repeats how it ended.
    #[inline]
    pub fn resume(&mut self, space: &impl Space, budget: u64) -> Progress {
        let limit = self.expanded.saturating_add(budget);
        while self.progress == Progress::Paused && self.expanded < limit {
            let Some((_, node)) = self.open.pop() else {
                self.progress = Progress::NoPath;
                break;
            };
            let record = self.records.get_mut(node);
            if !record.close() {
                continue;
            }
            let cost = record.cost;
            if space.is_goal(node) {
                self.progress = Progress::Found { goal: node, cost };
                break;
            }
            self.expanded += 1;
            space.for_each_step(node, |next, step| {
                let through = cost.saturating_add(step);
                if self.records.improve(next, through, node, 0) {
                    self.open.push(through.saturating_add(space.estimate(next)), next);
                }
            });
        }
        self.progress
    }

    /// The nodes expanded since [`Self::start`].
    pub fn expanded(&self) -> u64 {
        self.expanded
    }

    /// The best known path to `node`, from `node` back to the start. Empty if it was not reached.
    pub fn trace(&self, node: u32) -> impl Iterator<Item = u32> {
        self.records.trace(node)
    }
}
