//! How the rules reach a vehicle, whichever way it is stored.

use super::{
    geometry::{Position, Step},
    vehicle::{Log, Timer, Trip, Vehicle},
};

/// A vehicle as it is now. A fleet may work its position out on demand.
#[derive(Clone, Copy)]
pub(super) struct VehicleRef<'a> {
    pub(super) position: Position,
    pub(super) step: Step,
    pub(super) timer: Timer,
    pub(super) trip: &'a Trip,
    pub(super) log: &'a Log,
}

impl VehicleRef<'_> {
    pub(super) fn to_vehicle(self) -> Vehicle {
        Vehicle {
            position: self.position,
            step: self.step,
            timer: self.timer,
            trip: *self.trip,
            log: *self.log,
        }
    }
}

/// The vehicles, in rows of any order. No rule's result depends on that order.
pub(super) trait Fleet {
    /// The row of vehicle `id`, unless it is gone.
    fn row_of(&self, id: u32) -> Option<usize>;

    fn at(&self, row: usize) -> VehicleRef<'_>;

    /// Changes a vehicle in any way.
    fn update(&mut self, row: usize, change: impl FnOnce(&mut Vehicle));

    /// A vehicle's trip, of which only the cargo may be changed.
    fn trip_to_load(&mut self, row: usize) -> &mut Trip;

    /// Takes a vehicle away, which may move others to new rows.
    fn take_away(&mut self, row: usize);
}

/// The vehicles are in the order of their ids.
impl Fleet for Vec<Vehicle> {
    #[inline(always)]
    fn row_of(&self, id: u32) -> Option<usize> {
        match self.get(id as usize) {
            Some(vehicle) if vehicle.trip.id == id => Some(id as usize),
            _ => self.binary_search_by_key(&id, |vehicle| vehicle.trip.id).ok(),
        }
    }

    #[inline(always)]
    fn at(&self, row: usize) -> VehicleRef<'_> {
        let Vehicle { position, step, timer, trip, log } = &self[row];
        VehicleRef { position: *position, step: *step, timer: *timer, trip, log }
    }

    fn update(&mut self, row: usize, change: impl FnOnce(&mut Vehicle)) {
        change(&mut self[row]);
    }

    fn trip_to_load(&mut self, row: usize) -> &mut Trip {
        &mut self[row].trip
    }

    fn take_away(&mut self, row: usize) {
        self.remove(row);
    }
}
