//! The vehicles as columns in spatial order.

use glam::Vec2;
use swarmbench_engine::{Handle, Table};

use crate::carts::vehicle::{Columns, ColumnsMut, Fleet, Vehicle, VehicleMut, VehicleRef};

/// The least side of the squares by which rows are ordered, in tiles: about one district.
const SQUARE_TILES: f32 = 128.0;

/// The most squares along one side of the world.
const MOST_SQUARES: f32 = 1024.0;

#[derive(Debug, Default)]
pub(super) struct Vehicles {
    pub(super) table: Table<Vehicle>,
    /// By id. `None` if the vehicle was gone when the world was loaded.
    handles: Vec<Option<Handle>>,
}

impl Vehicles {
    /// Replaces the vehicles with these, whose ids are below `ids`.
    ///
    /// This is the only sort. A vehicle never leaves its routes and never overtakes, so its
    /// neighbours now are its neighbours for good.
    pub(super) fn load(&mut self, vehicles: &[Vehicle], ids: usize) {
        let places = || vehicles.iter().map(|vehicle| vehicle.position.rough());
        let low = places().reduce(Vec2::min).unwrap_or_default();
        let extent = places().fold(low, Vec2::max) - low;
        let side = SQUARE_TILES.max(extent.max_element() / MOST_SQUARES);
        let columns = (extent.x / side) as u32 + 1;
        let square = |vehicle: &Vehicle| {
            let square = (vehicle.position.rough() - low) / side;
            square.y as u32 * columns + square.x as u32
        };
        // Sorting before the table is filled spares it a second copy of each column.
        let mut order: Vec<_> = vehicles.iter().map(square).zip(0_u32..).collect();
        order.sort_unstable();
        self.table = Table::new();
        let rows = self.table.spawn(order.iter().map(|&(_, index)| vehicles[index as usize]));
        self.handles.clear();
        self.handles.resize(ids, None);
        for row in rows {
            self.handles[self.table.columns().trip[row].id as usize] = Some(self.table.handle(row));
        }
    }

    /// In the order of their ids.
    pub(super) fn to_vec(&self) -> Vec<Vehicle> {
        let rows = self.handles.iter().filter_map(|&handle| self.table.row(handle?));
        let mut vehicles = Vec::with_capacity(self.table.len());
        vehicles.extend(rows.map(|row| self.table.columns().get(row)));
        vehicles
    }
}

impl Fleet for Vehicles {
    #[inline(always)]
    fn row_of(&self, id: u32) -> Option<usize> {
        self.table.row(self.handles[id as usize]?)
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
