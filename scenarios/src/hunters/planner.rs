//! The state of the searches that run in the background, and one tick's step of one search.

use std::{
    collections::VecDeque,
    hash::{Hash, Hasher},
    mem,
};

use swarmbench_kernels::path::{Progress, Search, Space};

use super::{
    geometry::Cell,
    groups::Groups,
    killer::{Killer, Plan, Task},
    parameters::Parameters,
    search_space::{NEAR_NODES, STRAIGHT, SearchSpace, Trip},
};

/// A search gives up after this many expansions, and so many more for each cell of the straight way.
/// A killer can do without a target, but it tries much harder to get anywhere else.
const MOST_NODES_FOR_A_TARGET: u64 = 1500;
const MOST_NODES: u64 = 12_000;
const MOST_NODES_PER_CELL: u64 = 8;

/// The nodes that a search, and the points that a route, has room for from the start.
pub(super) const ROOM_NODES: usize = 1700;
pub(super) const ROOM_POINTS: usize = 32;

#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Request {
    pub(super) killer: u32,
    pub(super) request_number: u32,
    pub(super) trip: Trip,
    /// Whether the route needs an assembly point.
    pub(super) leads: bool,
}

/// The memory of one search, and the cells of its path or route.
#[derive(Clone, Debug)]
pub(super) struct SearchScratch {
    pub(super) search: Search,
    pub(super) cells: Vec<Cell>,
}

#[derive(Clone, Debug)]
#[repr(align(128))]
pub(super) struct Job {
    pub(super) request: Request,
    pub(super) scratch: Box<SearchScratch>,
    pub(super) has_begun: bool,
    /// What this tick's share of the budget led to, and how many expansions it took.
    pub(super) plan: Plan,
    pub(super) spent: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Planner {
    pub(super) waiting: VecDeque<Request>,
    pub(super) jobs: Vec<Job>,
}

impl Hash for Planner {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.waiting.hash(state);
        self.jobs
            .iter()
            .for_each(|job| (job.request, job.has_begun.then(|| job.scratch.search.expanded())).hash(state));
    }
}

impl Request {
    /// The search for a killer's task. A follower searches for its group's assembly point.
    pub(super) fn new(id: u32, killer: &Killer, groups: &Groups, parameters: &Parameters) -> Self {
        let followed = killer.group.filter(|group| group.leader != id);
        let to = match (followed, killer.task) {
            (Some(group), _) => groups.point(group),
            (None, Task::Target(target)) => Some(target.cell),
            (None, Task::Home(home)) => home,
            (None, Task::Aside(cell)) => Some(cell),
            (None, Task::None) => None,
        };
        let ends_near_target = followed.is_none() && killer.target().is_some();
        let reach = if ends_near_target { parameters.pf_radius } else { 0 };
        let trip = Trip { from: killer.motion.cell(), to: to.unwrap_or(Cell::NOWHERE), reach };
        let leads = killer.group.is_some() && followed.is_none();
        Self { killer: id, request_number: killer.request_number, trip, leads }
    }

    /// Whether the killer still waits for the answer.
    pub(super) fn is_wanted(&self, killers: &[Killer]) -> bool {
        let killer = &killers[self.killer as usize];
        killer.request_number == self.request_number && killer.plan == Plan::Pending
    }
}

impl SearchScratch {
    pub(super) fn new(cells: usize) -> Self {
        let mut search = Search::dense(NEAR_NODES as usize, STRAIGHT);
        search.reserve(ROOM_NODES, ROOM_NODES);
        Self { search, cells: Vec::with_capacity(cells) }
    }
}

impl Job {
    /// Spends `share` on the search. `graph` is `space` itself, or a faster way to the same answers.
    pub(super) fn advance(
        &mut self,
        space: SearchSpace,
        graph: &impl Space,
        share: u64,
        warm: &mut SearchScratch,
    ) {
        let Trip { from, to, .. } = space.trip;
        let SearchScratch { search: own, cells: route } = &mut *self.scratch;
        let SearchScratch { search: warm, cells: path } = warm;
        let is_new = !self.has_begun;
        if is_new && !space.land.are_joined(from, to) {
            self.plan = Plan::Failed;
            self.spent = 0;
            return;
        }
        let search = if is_new { &mut *warm } else { &mut *own };
        if is_new {
            search.start(graph, space.node(from));
        }
        let most = if space.trip.reach > 0 { MOST_NODES_FOR_A_TARGET } else { MOST_NODES };
        let before = search.expanded();
        let most = most + MOST_NODES_PER_CELL * from.distance_squared(to).isqrt();
        let progress = search.resume(graph, share.min(most - before));
        self.spent = search.expanded() - before;
        let Progress::Found { goal, .. } = progress else {
            self.has_begun = progress == Progress::Paused && search.expanded() < most;
            if is_new && self.has_begun {
                mem::swap(own, warm);
            }
            self.plan = if self.has_begun { Plan::Pending } else { Plan::Failed };
            return;
        };
        path.clear();
        path.extend(search.trace(goal).map(|node| space.cell(node)));
        path.reverse();
        // A nest may have been founded on what an earlier tick searched.
        if before > 0 && path[1..].iter().any(|&cell| space.cost_factor(cell) == 0) {
            self.has_begun = false;
            self.plan = Plan::Pending;
            return;
        }
        let is_far = |cell: &Cell| !cell.is_within(to, space.parameters.assemble_distance - 1);
        let stop =
            if self.request.leads { path.iter().rposition(is_far).unwrap_or(0) } else { path.len() - 1 };
        route.clear();
        route.push(from);
        space.straighten(&path[..=stop], route);
        self.plan = Plan::Found(route.len() as u32 - 1);
        space.straighten(&path[stop..], route);
    }
}
