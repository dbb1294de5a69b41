//! Searches run in the background. Each tick has a fixed budget of expansions, which those under way
//! share evenly, so one long search never makes a long tick.

use std::{
    collections::VecDeque,
    hash::{Hash, Hasher},
    mem,
    sync::Mutex,
};

use rayon::prelude::*;
use swarmbench_engine::{PerThread, Phases};
use swarmbench_kernels::path::{Progress, Search};

use super::{
    course::{Course, NEAR_NODES, STRAIGHT, Trip},
    geometry::Cell,
    ground::Ground,
    killer::{Errand, Killer, Plan},
};

/// A search gives up after this many expansions, and so many more for each cell of the straight way.
/// A killer can do without a target, but it tries much harder to get anywhere else.
const MOST_NODES_FOR_A_TARGET: u64 = 1500;
const MOST_NODES: u64 = 12_000;
const MOST_NODES_A_CELL: u64 = 8;

/// The nodes that a search, and the points that a route, has room for from the start.
const ROOM_NODES: usize = 1700;
pub(super) const ROOM_POINTS: usize = 32;

/// The searches that make it worth waking a thread: about 60 µs of work.
const SEARCHES_A_HELPER: usize = 12;

#[derive(Clone, Copy, Debug, Hash)]
struct Request {
    killer: u32,
    ticket: u32,
    trip: Trip,
    /// Whether the route needs an assembly point.
    leads: bool,
}

/// The memory of one search, and the cells of its path or route.
#[derive(Clone, Debug)]
struct Desk {
    search: Search,
    cells: Vec<Cell>,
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

/// Memory that is no part of the world.
#[derive(Debug)]
pub(super) struct Spare {
    #[expect(clippy::vec_box, reason = "a desk is over a kilobyte, and changes hands in every tick")]
    desks: Vec<Box<Desk>>,
    /// Most searches end in their first tick. They run here, where the memory is always in cache, and
    /// only one that goes on takes its state with it.
    warm: PerThread<Desk>,
}

impl Default for Spare {
    fn default() -> Self {
        Self { desks: Vec::new(), warm: PerThread::new(|| Desk::new(ROOM_NODES)) }
    }
}

impl Hash for Planner {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.waiting.hash(state);
        self.jobs
            .iter()
            .for_each(|job| (job.request, job.has_begun.then(|| job.desk.search.expanded())).hash(state));
    }
}

impl Request {
    /// Whether its killer still waits for the answer.
    fn is_wanted(&self, killers: &[Killer]) -> bool {
        let killer = &killers[self.killer as usize];
        killer.ticket == self.ticket && killer.plan == Plan::Pending
    }
}

impl Desk {
    fn new(cells: usize) -> Self {
        let mut search = Search::dense(NEAR_NODES as usize, STRAIGHT);
        search.reserve(ROOM_NODES, ROOM_NODES);
        Self { search, cells: Vec::with_capacity(cells) }
    }
}

impl Job {
    fn advance(&mut self, course: Course, share: u64, warm: &mut Desk) {
        let (Trip { from, to, .. }, Desk { search: own, cells: route }) = (course.trip, &mut *self.desk);
        let (Desk { search: warm, cells: path }, is_new) = (warm, !self.has_begun);
        if is_new && !course.land.are_joined(from, to) {
            return (self.plan, self.spent) = (Plan::Failed, 0);
        }
        let search = if is_new { &mut *warm } else { &mut *own };
        if is_new {
            search.start(&course, course.node(from));
        }
        let most = if course.trip.reach > 0 { MOST_NODES_FOR_A_TARGET } else { MOST_NODES };
        let (before, most) =
            (search.expanded(), most + MOST_NODES_A_CELL * from.distance_squared(to).isqrt());
        let progress = search.resume(&course, share.min(most - before));
        self.spent = search.expanded() - before;
        let Progress::Found { goal, .. } = progress else {
            self.has_begun = progress == Progress::Paused && search.expanded() < most;
            if is_new && self.has_begun {
                mem::swap(own, warm);
            }
            return self.plan = if self.has_begun { Plan::Pending } else { Plan::Failed };
        };
        path.clear();
        path.extend(search.trace(goal).map(|node| course.cell(node)));
        path.reverse();
        // A nest may have been founded on what an earlier tick searched.
        if before > 0 && path[1..].iter().any(|&cell| course.toll(cell) == 0) {
            return (self.has_begun, self.plan) = (false, Plan::Pending);
        }
        let is_far = |cell: &Cell| !cell.is_within(to, course.parameters.assemble_distance - 1);
        let stop =
            if self.request.leads { path.iter().rposition(is_far).unwrap_or(0) } else { path.len() - 1 };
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
        for Job { desk, .. } in &mut self.planner.jobs {
            desk.search.reserve(ROOM_NODES, ROOM_NODES);
            desk.cells.reserve(ROOM_POINTS);
        }
        spare.desks.reserve(desks);
        spare
            .desks
            .resize_with(desks.saturating_sub(self.planner.jobs.len()), || Desk::new(ROOM_POINTS).into());
    }

    /// Spends this tick's budget. Other threads begin on that while this one runs `meanwhile`, which must
    /// neither add an enemy nor hurt one.
    pub(super) fn search_during(
        &mut self,
        killers: &mut [Killer],
        spare: &mut Spare,
        phases: Phases,
        meanwhile: impl FnOnce(&mut Self, &mut [Killer]) + Send,
    ) {
        let phase = phases.run("plan", |phase| {
            self.admit(killers, spare);
            phase
        });
        let (mut jobs, avoided) = (mem::take(&mut self.planner.jobs), mem::take(&mut self.enemies.avoided));
        let (land, parameters) = (&self.land.clone(), &{ self.parameters });
        let share = (parameters.plan_budget / jobs.len().max(1)) as u64;
        let helpers = (jobs.len() / SEARCHES_A_HELPER).min(rayon::current_num_threads() - 1);
        let waiting = Mutex::new(jobs.iter_mut());
        // A search reads the map and writes its own desk, so which thread runs it cannot show.
        let search = |warm: &mut Desk| {
            while let Some(job) = waiting.lock().map(|mut jobs| jobs.next()).expect("no search has panicked")
            {
                job.advance(
                    Course { trip: job.request.trip, land, avoided: &avoided, parameters },
                    share,
                    warm,
                );
            }
        };
        let search = || phase.job(|| spare.warm.with(|warm, _| search(warm)));
        let own_part = || {
            meanwhile(self, killers);
            phases.run("plan", |_| search());
        };
        match helpers {
            0 => own_part(),
            _ => _ = rayon::join(own_part, || (0..helpers).into_par_iter().for_each(|_| search())),
        }
        (self.planner.jobs, self.enemies.avoided) = (jobs, avoided);
    }

    /// Begins as many of the waiting searches as the budget can serve.
    fn admit(&mut self, killers: &[Killer], spare: &mut Spare) {
        let Planner { waiting, jobs } = &mut self.planner;
        while jobs.len() < self.parameters.most_searches
            && let Some(request) = waiting.pop_front()
        {
            if request.is_wanted(killers) {
                let desk = spare.desks.pop().unwrap_or_else(|| Desk::new(ROOM_POINTS).into());
                jobs.push(Job { request, desk, has_begun: false, plan: Plan::Pending, spent: 0 });
            }
        }
    }

    /// Gives the killers what this tick's searches found.
    pub(super) fn deliver_paths(&mut self, killers: &mut [Killer], spare: &mut Spare) {
        for job in &self.planner.jobs {
            self.tally.nodes_expanded += job.spent;
            if !job.request.is_wanted(killers) {
                continue;
            }
            let (id, group) = (job.request.killer as usize, killers[job.request.killer as usize].group);
            killers[id].plan = job.plan;
            let Plan::Found(stop) = job.plan else { continue };
            self.tally.paths_planned += 1;
            killers[id].gait.route.clone_from(&job.desk.cells);
            match group {
                Some(group) if job.request.leads => {
                    self.groups.set_point(group, job.desk.cells[stop as usize])
                }
                // From the assembly point, a follower goes the leader's way.
                Some(group) if self.groups.point(group).is_some() => {
                    let [follower, leader] =
                        killers.get_disjoint_mut([id, group.leader as usize]).expect("they are two");
                    if let Plan::Found(stop) = leader.plan {
                        follower.gait.route.extend_from_slice(&leader.gait.route[stop as usize + 1..]);
                    }
                }
                _ => {}
            }
        }
        spare.desks.extend(
            self.planner.jobs.extract_if(.., |job| !job.request.is_wanted(killers)).map(|job| job.desk),
        );
    }
}
