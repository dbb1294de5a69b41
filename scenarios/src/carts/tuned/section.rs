//! One job's islands, and the first half of their tick: counting timers down, and visiting points.

use swarmbench_engine::prefetch;

use super::{islands::Island, rows::Rows};
use crate::carts::{
    area::{Area, AreaStart},
    fleet::Fleet,
    rules::{leases, look::Decision, points},
    vehicle::{State, Timer, Vehicle},
};
use crate::scenario::bits::bits_where;

/// The rows that one stage of a loop is ahead of the next: enough work to cover a cache miss.
pub(super) const ROWS_AHEAD: usize = 12;

/// The rows that are listed for a word of timers before asking whether it had so many. It seldom has
/// more, so no branch depends on their number.
const ROWS_PER_WORD: usize = 8;

/// Some islands, with their vehicles and lists. Each list has room for all rows, so a tick never allocates.
#[derive(Debug)]
#[repr(align(128))]
pub(super) struct Section {
    pub(super) start: AreaStart,
    pub(super) rows: Rows,
    /// The first `due_count` of these rows are due.
    pub(super) due: Vec<u32>,
    pub(super) due_count: usize,
    /// Scratch for the due rows that a point or a lease may concern.
    near_points: Vec<u32>,
    pub(super) decisions: Vec<Decision>,
    pub(super) moved: u32,
    pub(super) queries: u32,
}

impl Section {
    pub(super) fn new(islands: &[Island], vehicles: &[Vehicle], period: u32) -> Self {
        let rows = Rows::new(islands, vehicles, period);
        Self {
            start: islands[0].start,
            due: vec![0; rows.len() + ROWS_PER_WORD],
            due_count: 0,
            near_points: vec![0; rows.len()],
            decisions: vec![Decision::default(); rows.len()],
            moved: 0,
            queries: 0,
            rows,
        }
    }

    /// Moves all vehicles, which takes only their timers, and lists those that are then due.
    #[inline(always)]
    pub(super) fn advance(&mut self) {
        let timers = &mut self.rows.timers[..];
        // A byte counts so many, which lets the sum stay in byte lanes.
        let moving = |timers: &[Timer]| timers.iter().map(|timer| u8::from(timer.steps() > 0)).sum::<u8>();
        self.moved = timers.chunks(128).map(|timers| u32::from(moving(timers))).sum();
        timers.iter_mut().for_each(Timer::count_down);

        let (words, rest) = timers.as_chunks::<64>();
        let mut last = [Timer::waiting(1); 64];
        last[..rest.len()].copy_from_slice(rest);
        let mut count = 0;
        for (first, word) in (0..).step_by(64).zip(words.iter().chain([&last])) {
            let mut due = bits_where(word, Timer::is_due);
            let end = count + due.count_ones() as usize;
            loop {
                for row in &mut self.due[count..][..ROWS_PER_WORD] {
                    *row = first + due.trailing_zeros();
                    due &= due.wrapping_sub(1);
                }
                count += ROWS_PER_WORD;
                if due == 0 {
                    break;
                }
            }
            count = end;
        }
        self.due_count = count;
    }

    /// Deals with the due vehicles that are at or near a point of `area`, which is this section's.
    #[inline(always)]
    pub(super) fn visit_points(&mut self, area: &mut Area) {
        let rows = &mut self.rows;
        let mut count = 0;
        for &row in &self.due[..self.due_count] {
            self.near_points[count] = row;
            count += usize::from(rows.is_near[row as usize]);
        }
        let near = &self.near_points[..count];
        // A visit is a chain of three cache misses. Each link is taken for all rows at once.
        near.iter().for_each(|&row| rows.prefetch(row as usize));
        let near = || near.iter().map(|&row| row as usize);
        near().filter(|&row| !rows.is_gone(row)).for_each(|row| prefetch_point(area, rows.standing(row)));
        for vehicle in near().filter(|&row| !rows.is_gone(row)).map(|row| rows.standing(row)) {
            prefetch_way_out(area, vehicle);
        }
        for row in near() {
            let trip = &rows.standing(row).trip;
            if trip.state != State::Driving || trip.left == 0 {
                rows.update(row, |vehicle| points::visit(area, vehicle));
            }
        }
        near().for_each(|row| leases::apply(area, rows.standing(row)));
        for row in near() {
            let trip = rows.standing(row).trip;
            leases::wait_if_refused(area, &trip, &mut rows.timers[row]);
        }
    }
}

/// Starts loading an item that may straddle two cache lines.
#[inline(always)]
pub(super) fn prefetch_all_of<T>(items: &[T], index: usize) {
    prefetch(items, index);
    prefetch(items, index + 1);
}

#[inline(always)]
fn prefetch_point(area: &Area, Vehicle { trip, log, .. }: &Vehicle) {
    area.point_states.prefetch(trip.point);
    prefetch_all_of(&area.routes.layout.points, trip.point as usize);
    prefetch(&area.routes.lanes, log.lane());
}

/// Starts loading what a vehicle at its point may use: the container, and the next lane.
#[inline(always)]
fn prefetch_way_out(area: &Area, Vehicle { trip, .. }: &Vehicle) {
    if trip.left > 0 {
        return;
    }
    if let Some(container) = area.routes.layout.points[trip.point as usize].container {
        area.container_states.prefetch(container);
        prefetch_all_of(&area.routes.layout.containers, container as usize);
    }
    if let Some(lane) = area.point_states[trip.point].exits[trip.colour as usize] {
        area.last_entered.prefetch(lane);
        prefetch_all_of(&area.routes.lanes, lane as usize);
    }
}
