//! Searches run in the background. Each tick has a fixed budget of expansions, which those under way
//! share evenly, so one long search never makes a long tick.

use std::{
    collections::VecDeque,
    hash::{Hash, Hasher},
};

use rayon::prelude::*;
use swarmbench_engine::Phase;
use swarmbench_kernels::path::{Progress, Search};

use super::{
    course::{Course, STRAIGHT, Trip},
    geometry::Cell,
    ground::Ground,
    killer::{Errand, Killer, Plan},
};

/// A search gives up after this many expansions, and so many more for each cell of the straight way.
/// That is enough to round any lake of a generated map.
const MOST_NODES: u64 = 2500;
const MOST_NODES_A_CELL: u64 = 8;

/// The nodes that a search, and the points that a route, has room for from the start.
const ROOM_NODES: usize = 3500;
pub(super) const ROOM_POINTS: usize = 32;

/// The fewest searches worth a job: about 20 µs of work.
const JOB_SEARCHES: usize = 4;

#[derive(Clone, Copy, Debug, Hash)]
struct Request {
    killer: u32,
    ticket: u32,
    trip: Trip,
    /// Whether the route needs an assembly point.
    leads: bool,
}

/// The memory of one search.
#[derive(Clone, Debug)]
pub(super) struct Desk {
    search: Search,
    path: Vec<Cell>,
    route: Vec<Cell>,
}

#[derive(Clone, Debug)]
#[repr(align(128))]
struct Job {
    request: Request,
    desk: Box<Desk>,
    has_begun: bool,
    /// What this tick's share did, and how much of it was spent.
    plan: Plan,
    spent: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Planner {
    waiting: VecDeque<Request>,
    jobs: Vec<Job>,
}

/// Desks that no search is using. They are boxed because they change hands in every tick.
pub(super) type Spare = Vec<Box<Desk>>;

impl Hash for Planner {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.waiting.hash(state);
        self.jobs.iter().for_each(|job| (job.request, job.has_begun.then(|| job.desk.search.expanded())).hash(state));
    }
}

impl Desk {
    fn new() -> Box<Self> {
        let mut desk = Self { search: Search::sparse(STRAIGHT), path: Vec::new(), route: Vec::new() };
        desk.make_room();
        Box::new(desk)
    }

    fn make_room(&mut self) {
        self.search.reserve(ROOM_NODES);
        self.path.reserve(ROOM_NODES);
        self.route.reserve(ROOM_POINTS);
    }
}

impl Job {
    fn advance(&mut self, course: Course, share: u64) {
        let (Trip { from, to, .. }, Desk { search, path, route }) = (course.trip, &mut *self.desk);
        if !course.land.are_joined(from, to) {
            return (self.plan, self.spent) = (Plan::Failed, 0);
        }
        if !std::mem::replace(&mut self.has_begun, true) {
            search.start(&course, from.node());
        }
        let (before, most) = (search.expanded(), MOST_NODES + MOST_NODES_A_CELL * from.distance_squared(to).isqrt());
        let progress = search.resume(&course, share.min(most - before));
        self.spent = search.expanded() - before;
        let Progress::Found { goal, .. } = progress else {
            let goes_on = progress == Progress::Paused && search.expanded() < most;
            return self.plan = if goes_on { Plan::Pending } else { Plan::Failed };
        };
        path.clear();
        path.extend(search.trace(goal).map(Cell::from_node));
        path.reverse();
        // A nest may have been founded on what an earlier tick searched.
        if before > 0 && path[1..].iter().any(|&cell| course.toll(cell) == 0) {
            return (self.has_begun, self.plan) = (false, Plan::Pending);
        }
        let is_far = |cell: &Cell| !cell.is_within(to, course.parameters.assemble_distance - 1);
        let stop = if self.request.leads { path.iter().rposition(is_far).unwrap_or(0) } else { path.len() - 1 };
        route.clear();
        route.push(from);
        course.straighten(&path[..=stop], route);
        self.plan = Plan::Found(route.len() as u32 - 1);
        course.straighten(&path[stop..], route);
    }
}

impl Ground {
    /// Queues the search for a killer's errand. A follower's is to its group's assembly point.
    pub(super) fn request_path(&mut self, id: u32, killer: &Killer) {
        let followed = killer.group.filter(|group| group.leader != id);
        let (to, reach) = match (followed, killer.errand) {
            (Some(group), _) => (self.groups.point(group), 0),
            (None, Errand::Target(target)) => (Some(target.cell), self.parameters.pf_radius),
            (None, Errand::Home(home)) => (home, 0),
            (None, Errand::Aside(cell)) => (Some(cell), 0),
            (None, Errand::None) => (None, 0),
        };
        let trip = Trip { from: killer.gait.cell(), to: to.unwrap_or(Cell::NOWHERE), reach };
        let leads = killer.group.is_some() && followed.is_none();
        self.planner.waiting.push_back(Request { killer: id, ticket: killer.ticket, trip, leads });
    }

    /// Makes room for all that the planner can hold, so that it need not allocate.
    pub(super) fn equip_planner(&mut self, killers: usize, spare: &mut Spare) {
        let desks = self.parameters.most_searches;
        self.planner.waiting.reserve(killers);
        self.planner.jobs.reserve(desks);
        self.planner.jobs.iter_mut().for_each(|job| job.desk.make_room());
        spare.reserve(desks);
        spare.resize_with(desks.saturating_sub(self.planner.jobs.len()), Desk::new);
    }

    /// Spends this tick's budget, and gives the killers what was found.
    pub(super) fn plan(&mut self, killers: &mut [Killer], spare: &mut Spare, phase: Phase) {
        let is_wanted = |request: &Request| {
            let killer = &killers[request.killer as usize];
            killer.ticket == request.ticket && killer.plan == Plan::Pending
        };
        let Self { planner: Planner { waiting, jobs }, land, enemies, parameters, .. } = self;
        spare.extend(jobs.extract_if(.., |job| !is_wanted(&job.request)).map(|job| job.desk));
        while jobs.len() < parameters.most_searches
            && let Some(request) = waiting.pop_front()
        {
            if is_wanted(&request) {
                let desk = spare.pop().unwrap_or_else(Desk::new);
                jobs.push(Job { request, desk, has_begun: false, plan: Plan::Pending, spent: 0 });
            }
        }
        let share = (parameters.plan_budget / jobs.len().max(1)) as u64;
        // A search reads the map and writes its own desk, so which thread runs it cannot show.
        jobs.par_chunks_mut(JOB_SEARCHES).for_each(|jobs| {
            phase.job(|| {
                for job in jobs {
                    job.advance(Course { trip: job.request.trip, land, enemies, parameters }, share);
                }
            });
        });
        for job in &self.planner.jobs {
            self.tally.nodes_expanded += job.spent;
            let (id, group) = (job.request.killer as usize, killers[job.request.killer as usize].group);
            killers[id].plan = job.plan;
            let Plan::Found(stop) = job.plan else { continue };
            self.tally.paths_planned += 1;
            killers[id].gait.route.clone_from(&job.desk.route);
            match group {
                Some(group) if job.request.leads => self.groups.set_point(group, job.desk.route[stop as usize]),
                // From the assembly point, a follower goes the leader's way.
                Some(group) if self.groups.point(group).is_some() => {
                    let [follower, leader] = killers.get_disjoint_mut([id, group.leader as usize]).expect("they are two");
                    if let Plan::Found(stop) = leader.plan {
                        follower.gait.route.extend_from_slice(&leader.gait.route[stop as usize + 1..]);
                    }
                }
                _ => {}
            }
        }
        spare.extend(self.planner.jobs.extract_if(.., |job| job.plan != Plan::Pending).map(|job| job.desk));
    }
}
