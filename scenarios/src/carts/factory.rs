//! Everything in the world that changes, except the vehicles. All variants keep it in this form.

use std::sync::Arc;

use super::{
    geometry::Position,
    layout::{Link, Obstacle},
    parameters::Parameters,
    routes::Routes,
    vehicle::Passage,
};

/// The ticks over which `active_share` is a mean.
pub(super) const ACTIVE_TICKS: usize = 100;

#[derive(Clone, Debug)]
pub(super) struct Factory {
    pub(super) parameters: Parameters,
    pub(super) routes: Arc<Routes>,
    /// The tick under way or last done, counted from 1.
    pub(super) now: u32,
    /// One for each point.
    pub(super) posts: Vec<Post>,
    /// The last vehicle to have entered each lane.
    pub(super) latest: Vec<Option<Passage>>,
    /// One for each container.
    pub(super) stores: Vec<Store>,
    pub(super) signals: Vec<Signal>,
    pub(super) things: Vec<Thing>,
    /// What edits have placed where a vehicle is still in the way.
    pub(super) pending: Vec<Thing>,
    pub(super) edits_done: usize,
    /// The cargo of vehicles that edits took away.
    pub(super) salvage: u64,
    pub(super) counts: Counts,
}

/// The state of a point.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Post {
    /// The lane out for each colour.
    pub(super) exits: [Option<u32>; 3],
    pub(super) lease: Lease,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lease {
    pub(super) holder: u32,
    /// The last tick in which it holds.
    pub(super) until: u32,
    /// How near the holder was when it won, as a squared distance.
    pub(super) bid: f32,
}

/// The state of a container.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Store {
    pub(super) stock: u32,
    /// What it last added to its signal.
    pub(super) lack: u32,
    /// The rounds fired since its last repair.
    pub(super) wear: u32,
    /// All that it has made or fired.
    pub(super) total: u64,
}

/// A signal's value is the sum of these.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Signal {
    /// What the layout or its last edit set.
    pub(super) set: i64,
    /// What its containers lack.
    pub(super) lack: i64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Thing {
    pub(super) position: Position,
    pub(super) obstacle: Obstacle,
    /// The tick in which a drone will have felled it.
    pub(super) falls: u32,
}

impl Thing {
    /// The radius of any thing, in tiles.
    pub(super) const BODY: f32 = 0.5;

    pub(super) fn new(obstacle: Obstacle, position: Position) -> Self {
        Self { position, obstacle, falls: u32::MAX }
    }
}

/// What has happened since the world was made or settled.
#[derive(Clone, Debug)]
pub(super) struct Counts {
    pub(super) deliveries: u64,
    pub(super) drone_deliveries: u64,
    pub(super) spatial_queries: u64,
    pub(super) redirects: u64,
    pub(super) trees_felled: u64,
    pub(super) repairs: u64,
    /// `None` unless the ticks were audited.
    pub(super) overlaps: Option<u64>,
    pub(super) ticks: usize,
    /// How many vehicles moved in each of the last ticks, as a ring.
    pub(super) moved: [u32; ACTIVE_TICKS],
}

impl Counts {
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
        let (routes, store) = (Arc::new(routes), |stock| Store { stock, ..Store::default() });
        let layout = &routes.layout;
        let mut factory = Self {
            parameters,
            routes: Arc::clone(&routes),
            now: 0,
            posts: vec![Post::default(); layout.points.len()],
            latest: vec![None; routes.lanes.len()],
            stores: layout.containers.iter().map(|container| store(container.stock)).collect(),
            signals: layout.signals.iter().map(|&set| Signal { set, lack: 0 }).collect(),
            things: Vec::new(),
            pending: Vec::new(),
            edits_done: 0,
            salvage: 0,
            counts: Counts::NONE,
        };
        layout.links.iter().for_each(|&link| factory.link(link));
        factory
    }

    pub(super) fn link(&mut self, link: Link) {
        self.posts[link.from as usize].exits[link.colour as usize] = Some(self.routes.lane_of(link));
    }

    /// No tree sprouts while so many things stand.
    pub(super) fn most_things(&self) -> usize {
        16 + self.routes.layout.starts.len() / 16
    }
}
