//! Everything in the world that changes, except the vehicles. All variants keep it in this form.

use std::sync::Arc;

use super::{
    geometry::Position,
    layout::Link,
    overlaps,
    parameters::Parameters,
    routes::Routes,
    thing::Thing,
    vehicle::{Kind, Passage},
};

/// The ticks over which `active_share` is a mean.
pub(super) const ACTIVE_TICKS: usize = 100;

#[derive(Clone, Debug)]
pub(super) struct Factory {
    pub(super) parameters: Parameters,
    pub(super) routes: Arc<Routes>,
    /// The tick under way or last done, counted from 1.
    pub(super) now: u32,
    /// The state of each point.
    pub(super) point_states: Vec<PointState>,
    /// The last vehicle to have entered each lane.
    pub(super) last_entered: Vec<Option<Passage>>,
    /// The state of each container.
    pub(super) container_states: Vec<ContainerState>,
    pub(super) signals: Vec<Signal>,
    pub(super) things: Vec<Thing>,
    /// The things that edits have placed where a vehicle is still in the way.
    pub(super) pending: Vec<Thing>,
    pub(super) edits_done: usize,
    /// The cargo of vehicles that edits took away.
    pub(super) removed_cargo: u64,
    pub(super) counters: Counters,
}

/// The state of a point.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PointState {
    /// The lane out for each colour.
    pub(super) exits: [Option<u32>; 3],
    pub(super) lease: Lease,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lease {
    pub(super) holder: u32,
    /// The last tick in which the lease holds.
    pub(super) until: u32,
    /// How near the holder was when it won, as a squared distance.
    pub(super) bid: f32,
}

/// The state of a container.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ContainerState {
    pub(super) stock: u32,
    /// The missing rounds that the container last added to its signal.
    pub(super) lack: u32,
    /// The rounds fired since its last repair.
    pub(super) wear: u32,
    /// All rounds that the container has made or fired.
    pub(super) total: u64,
}

/// A signal, whose value is the sum of these fields.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Signal {
    /// The value that the layout or its last edit set.
    pub(super) set: i64,
    /// The rounds that the signal's containers lack.
    pub(super) lack: i64,
}

/// What has happened since the world was made or settled.
#[derive(Clone, Debug)]
pub(super) struct Counters {
    pub(super) deliveries: u64,
    pub(super) drone_deliveries: u64,
    pub(super) spatial_queries: u64,
    pub(super) redirects: u64,
    pub(super) trees_felled: u64,
    pub(super) repairs: u64,
    /// The overlapping pairs of all ticks, or `None` unless the ticks were audited.
    pub(super) overlaps: Option<u64>,
    pub(super) ticks: usize,
    /// How many vehicles moved in each of the last ticks, as a ring.
    pub(super) moved: [u32; ACTIVE_TICKS],
}

impl Counters {
    pub(super) const NONE: Self = Self {
        deliveries: 0,
        drone_deliveries: 0,
        spatial_queries: 0,
        redirects: 0,
        trees_felled: 0,
        repairs: 0,
        overlaps: None,
        ticks: 0,
        moved: [0; ACTIVE_TICKS],
    };

    pub(super) fn end_tick(&mut self, moved: u32, spatial_queries: u32) {
        self.moved[self.ticks % ACTIVE_TICKS] = moved;
        self.spatial_queries += u64::from(spatial_queries);
        self.ticks += 1;
    }
}

impl Factory {
    pub(super) fn new(routes: Routes, parameters: Parameters) -> Self {
        let routes = Arc::new(routes);
        let store = |stock| ContainerState { stock, ..ContainerState::default() };
        let layout = &routes.layout;
        let mut factory = Self {
            parameters,
            routes: Arc::clone(&routes),
            now: 0,
            point_states: vec![PointState::default(); layout.points.len()],
            last_entered: vec![None; routes.lanes.len()],
            container_states: layout.containers.iter().map(|container| store(container.stock)).collect(),
            signals: layout.signals.iter().map(|&set| Signal { set, lack: 0 }).collect(),
            things: Vec::new(),
            pending: Vec::new(),
            edits_done: 0,
            removed_cargo: 0,
            counters: Counters::NONE,
        };
        layout.links.iter().for_each(|&link| factory.link(link));
        factory
    }

    pub(super) fn link(&mut self, link: Link) {
        self.point_states[link.from as usize].exits[link.colour as usize] = Some(self.routes.lane_of(link));
    }

    /// Adds the pairs that overlap now to the count.
    pub(super) fn audit(&mut self, vehicles: impl Iterator<Item = (Position, Kind)>) {
        *self.counters.overlaps.get_or_insert(0) += overlaps::count(vehicles, &self.things);
    }

    /// No tree sprouts while so many things stand.
    pub(super) fn most_things(&self) -> usize {
        16 + self.routes.layout.starts.len() / 16
    }
}
