//! The vehicles of some islands. What every tick reads is in narrow columns, and the rest in two cache
//! lines a vehicle, which are touched only when it has something to decide.

use std::ops::Range;

use swarmbench_engine::prefetch;

use super::{
    bounds::{BLOCK, Bounds},
    islands::Island,
};
use crate::carts::{
    cell_lists::CellLists,
    fleet::{Fleet, VehicleRef},
    geometry::{Position, units},
    parameters::LONGEST_PERIOD,
    rules::points,
    vehicle::{CLEARANCE, Kind, State, Timer, Trip, Vehicle},
};

/// The most vehicles of an island whose boxes are all tested by a probe. That takes about as long as a
/// search of the grid does.
const MOST_SCANNED: usize = 512;

/// What a box adds to a body and half the clearance, for the rounding of the exact test.
const ROUNDING_TILES: f32 = 0.01;

/// No vehicle's way reaches further from its middle.
const HALF_WAY_TILES: f32 = (Timer::MOST + LONGEST_PERIOD as u32) as f32 * Kind::LARGEST.speed() as f32 / 2.0;

/// The id in the row of a vehicle that was taken away.
const GONE: u32 = u32::MAX;

/// Vehicles by id. Rows count from the first of them.
#[derive(Debug)]
pub(super) struct Rows {
    pub(super) first_id: u32,
    period: u32,
    slots: Vec<Slot>,
    pub(super) timers: Vec<Timer>,
    /// For each row, [`points::is_near`].
    pub(super) is_near: Vec<bool>,
    /// For each row, a box round its way: the steps that it is cleared for, and those that it may ask for next.
    bounds: Vec<Bounds>,
    /// The middles of the ways, if some island has too many vehicles to scan.
    grid: Option<CellLists<16>>,
}

#[derive(Clone, Debug)]
#[repr(C, align(128))]
struct Slot {
    /// The vehicle as it will be when its timer has run out, so that driving changes nothing here.
    when_due: Vehicle,
    /// The rows of its island.
    island: Range<u32>,
}

/// What a box adds to the way of a vehicle of `kind`. Two vehicles within reach have boxes that overlap.
#[inline(always)]
fn margin(kind: Kind) -> i64 {
    const fn of(kind: Kind) -> i64 {
        units(kind.body() + CLEARANCE / 2.0 + ROUNDING_TILES)
    }
    [const { of(Kind::Cart) }, const { of(Kind::Truck) }, const { of(Kind::Engineer) }][kind as usize]
}

impl Rows {
    /// Takes those of `vehicles` that are on `islands`, for probes that cover `period` ticks.
    pub(super) fn new(islands: &[Island], vehicles: &[Vehicle], period: u32) -> Self {
        let first_id = islands[0].vehicles.start;
        let count = (islands[islands.len() - 1].vehicles.end - first_id) as usize;
        let mut slots = Vec::with_capacity(count);
        for Island { vehicles: ids, .. } in islands {
            let island = ids.start - first_id..ids.end - first_id;
            slots.resize(island.end as usize, Slot { when_due: gone(), island });
        }
        let mut rows = Self {
            first_id,
            period,
            slots,
            timers: vec![Timer::default(); count],
            is_near: vec![true; count],
            bounds: vec![Bounds::default(); count + BLOCK],
            grid: None,
        };
        let before = |id: u32| vehicles.partition_point(|vehicle| vehicle.trip.id < id);
        for vehicle in &vehicles[before(first_id)..before(first_id + count as u32)] {
            rows.update((vehicle.trip.id - first_id) as usize, |slot| *slot = *vehicle);
        }
        if islands.iter().any(|island| island.vehicles.len() > MOST_SCANNED) {
            let middles = (0..count).map(|row| rows.way(row)).map(|[start, end]| start.halfway_to(end));
            rows.grid = Some(CellLists::new(middles));
        }
        rows
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline(always)]
    pub(super) fn is_gone(&self, row: usize) -> bool {
        self.slots[row].when_due.trip.id == GONE
    }

    /// The vehicles that are not gone, in the order of their ids.
    pub(super) fn vehicles(&self) -> impl Iterator<Item = VehicleRef<'_>> {
        (0..self.len()).filter(|&row| !self.is_gone(row)).map(|row| self.at(row))
    }

    /// A vehicle that is due, or has been made to wait. Only its timer is not kept there.
    #[inline(always)]
    pub(super) fn standing(&self, row: usize) -> &Vehicle {
        &self.slots[row].when_due
    }

    /// Starts loading what another vehicle's probe reads. The row may be out of bounds.
    #[inline(always)]
    pub(super) fn prefetch_body(&self, row: usize) {
        prefetch(&self.slots, row);
    }

    /// Starts loading all of a vehicle, if there is such a row.
    #[inline(always)]
    pub(super) fn prefetch(&self, row: usize) {
        if let Some(slot) = self.slots.get(row) {
            prefetch(std::slice::from_ref(slot), 0);
            prefetch(std::slice::from_ref(&slot.island), 0);
        }
    }

    /// Starts loading the first block of boxes of the island of `row`.
    #[inline(always)]
    pub(super) fn prefetch_island(&self, row: usize) {
        let first = self.slots[row].island.start as usize;
        let boxes_per_line = 64 / size_of::<Bounds>();
        (0..=BLOCK / boxes_per_line).for_each(|line| prefetch(&self.bounds, first + line * boxes_per_line));
    }

    /// Visits each row, gone or not, that could matter to the vehicle at `row` on its way to `end`.
    #[inline(always)]
    pub(super) fn for_each_in_the_way(&self, row: usize, end: Position, visit: impl FnMut(usize)) {
        let Slot { when_due: vehicle, island } = &self.slots[row];
        self.search(island.clone(), [vehicle.position, end], margin(vehicle.trip.kind), visit);
    }

    /// Visits each row of `island`, gone or not, whose box comes within `reach` of a straight `way`.
    #[inline(always)]
    pub(super) fn search(
        &self,
        island: Range<u32>,
        way: [Position; 2],
        reach: i64,
        mut visit: impl FnMut(usize),
    ) {
        let [start, end] = way;
        let bounds = Bounds::around(start, end, reach);
        match &self.grid {
            Some(grid) if island.len() > MOST_SCANNED => {
                let own_reach = (start.0 - end.0).abs().max_element() / 2 + reach + margin(Kind::LARGEST);
                let radius = HALF_WAY_TILES + own_reach as f32 / units(1.0) as f32;
                grid.for_each_near(start.halfway_to(end), radius, |row| {
                    if bounds.overlaps(self.bounds[row]) {
                        visit(row);
                    }
                });
            }
            _ => bounds.for_each_overlap(&self.bounds, island.start as usize..island.end as usize, visit),
        }
    }

    /// From where a vehicle is, to where it would be after its present stretch and the next.
    #[inline(always)]
    fn way(&self, row: usize) -> [Position; 2] {
        let vehicle = &self.slots[row].when_due;
        [self.at(row).position, vehicle.position.after(vehicle.step, self.period.into())]
    }
}

/// What stands in for a vehicle that was taken away. Like any that is wedged, it only ever waits.
fn gone() -> Vehicle {
    Vehicle { trip: Trip { id: GONE, state: State::Wedged, ..Trip::default() }, ..Vehicle::default() }
}

impl Fleet for Rows {
    #[inline(always)]
    fn row_of(&self, id: u32) -> Option<usize> {
        let row = (id - self.first_id) as usize;
        (!self.is_gone(row)).then_some(row)
    }

    #[inline(always)]
    fn at(&self, row: usize) -> VehicleRef<'_> {
        let Vehicle { position, step, trip, log, .. } = &self.slots[row].when_due;
        let timer = self.timers[row];
        VehicleRef {
            position: position.after(*step, -i64::from(timer.steps())),
            step: *step,
            timer,
            trip,
            log,
        }
    }

    #[inline(always)]
    fn update(&mut self, row: usize, change: impl FnOnce(&mut Vehicle)) {
        let vehicle = &mut self.slots[row].when_due;
        vehicle.timer = self.timers[row];
        vehicle.position = vehicle.position.after(vehicle.step, -i64::from(vehicle.timer.steps()));
        change(vehicle);
        let start = vehicle.position;
        vehicle.position = start.after(vehicle.step, vehicle.timer.steps().into());
        let end = vehicle.position.after(vehicle.step, self.period.into());
        self.timers[row] = std::mem::take(&mut vehicle.timer);
        self.is_near[row] = points::is_near(&vehicle.trip);
        self.bounds[row] = Bounds::around(start, end, margin(vehicle.trip.kind));
        if let Some(grid) = &mut self.grid {
            grid.move_to(row, start.halfway_to(end));
        }
    }

    #[inline(always)]
    fn trip_to_load(&mut self, row: usize) -> &mut Trip {
        &mut self.slots[row].when_due.trip
    }

    fn take_away(&mut self, row: usize) {
        self.update(row, |vehicle| *vehicle = Vehicle { position: vehicle.position, ..gone() });
    }
}
