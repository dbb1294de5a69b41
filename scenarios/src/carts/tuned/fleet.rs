//! The vehicles as columns in spatial order.

use swarmbench_engine::{Handle, Table, prefetch};

use crate::carts::vehicle::{Columns, ColumnsMut, Fleet, Vehicle, VehicleMut, VehicleRef};

/// The side of the squares by which rows are ordered, in tiles: about one district.
const SQUARE_TILES: f32 = 128.0;

/// Rows count as in spatial order if runs of neighbours are this long on average: a cache line of
/// every column but the timers, twice over.
const ROWS_A_JUMP: usize = 16;

#[derive(Debug)]
pub(super) struct Vehicles {
    pub(super) table: Table<Vehicle>,
    /// By id. `None` if the vehicle was gone when the world was loaded.
    handles: Vec<Option<Handle>>,
}

impl Vehicles {
    /// Takes `vehicles`, whose ids are below `ids`.
    pub(super) fn new(vehicles: &[Vehicle], ids: usize) -> Self {
        let (mut table, mut handles) = (Table::<Vehicle>::new(), vec![None; ids]);
        for row in table.spawn(spatial_order(vehicles).into_iter().map(|index| vehicles[index as usize])) {
            handles[table.columns().trip[row].id as usize] = Some(table.handle(row));
        }
        Self { table, handles }
    }

    /// Starts loading what the rules read of any vehicle that they deal with.
    #[inline(always)]
    pub(super) fn prefetch(&self, row: usize) {
        let Columns { position, trip, log, .. } = self.table.columns();
        prefetch(position, row);
        prefetch_all_of(trip, row);
        prefetch_all_of(log, row);
    }

    /// In the order of their ids.
    pub(super) fn to_vec(&self) -> Vec<Vehicle> {
        let rows = self.handles.iter().filter_map(|&handle| self.table.row(handle?));
        let mut vehicles = Vec::with_capacity(self.table.len());
        vehicles.extend(rows.map(|row| self.table.columns().get(row)));
        vehicles
    }
}

/// The indices of `vehicles` in the order of their rows.
///
/// This is the only sort. A vehicle never leaves its routes and never overtakes, so its neighbours
/// now are its neighbours for good. A layout that lists its vehicles route by route is already in a
/// better order than squares give, with each leader beside its follower.
fn spatial_order(vehicles: &[Vehicle]) -> Vec<u32> {
    let places = || vehicles.iter().map(|vehicle| vehicle.position.rough());
    let jumps = places().zip(places().skip(1)).filter(|(a, b)| a.distance(*b) > SQUARE_TILES).count();
    let mut order: Vec<_> = (0..vehicles.len() as u32).collect();
    if jumps > vehicles.len() / ROWS_A_JUMP {
        order.sort_by_cached_key(|&index| {
            let square = (vehicles[index as usize].position.rough() / SQUARE_TILES).floor().as_ivec2();
            (square.y, square.x)
        });
    }
    order
}

/// Starts loading an item that may straddle two cache lines.
#[inline(always)]
pub(super) fn prefetch_all_of<T>(items: &[T], index: usize) {
    prefetch(items, index);
    prefetch(items, index + 1);
}

impl Fleet for Vehicles {
    #[inline(always)]
    fn row_of(&self, id: u32) -> Option<usize> {
        // Most vehicles are still in the row of their birth, which saves two cache misses.
        match self.table.columns().trip.get(id as usize) {
            Some(trip) if trip.id == id => Some(id as usize),
            _ => self.table.row(self.handles[id as usize]?),
        }
    }

    #[inline(always)]
    fn at(&self, row: usize) -> VehicleRef<'_> {
        let Columns { position, step, timer, trip, log } = self.table.columns();
        VehicleRef {
            position: &position[row],
            step: &step[row],
            timer: &timer[row],
            trip: &trip[row],
            log: &log[row],
        }
    }

    #[inline(always)]
    fn at_mut(&mut self, row: usize) -> VehicleMut<'_> {
        let ColumnsMut { position, step, timer, trip, log } = self.table.columns_mut();
        let (position, step, timer) = (&mut position[row], &mut step[row], &mut timer[row]);
        VehicleMut { position, step, timer, trip: &mut trip[row], log: &mut log[row] }
    }

    fn take_away(&mut self, row: usize) {
        self.table.remove([self.table.handle(row)]);
    }
}
