//! All vehicles, as sections that tick side by side.

use super::{islands::Islands, section::Section};
use crate::carts::{
    area::Area,
    factory::Factory,
    fleet::{Fleet, VehicleRef},
    geometry::{APPROXIMATION_ERROR, Position, units},
    grids::Grids,
    rules::index::Index,
    vehicle::{Trip, Vehicle},
};

/// A section takes islands until it has so many vehicles: some tens of microseconds of work.
const SECTION_ROWS: u32 = 1 << 12;

/// The whole fleet. A vehicle's row is its id.
#[derive(Debug, Default)]
pub(super) struct Sections {
    pub(super) list: Vec<Section>,
    /// The first id of each section.
    first_ids: Vec<u32>,
    islands: Islands,
}

impl Sections {
    pub(super) fn new(factory: &Factory, vehicles: &[Vehicle]) -> Self {
        let islands = Islands::of(&factory.routes);
        let mut list = Vec::new();
        let mut rest = &islands.list[..];
        while let [first, ..] = rest {
            let count =
                rest.partition_point(|island| island.vehicles.start - first.vehicles.start < SECTION_ROWS);
            list.push(Section::new(&rest[..count], vehicles, factory.parameters.period));
            rest = &rest[count..];
        }
        Self { first_ids: list.iter().map(|section| section.rows.first_id).collect(), list, islands }
    }

    /// The vehicles, in the order of their ids.
    pub(super) fn vehicles(&self) -> impl Iterator<Item = VehicleRef<'_>> {
        self.list.iter().flat_map(|section| section.rows.vehicles())
    }

    /// Starts loading where vehicle `id` is, and what it carries.
    pub(super) fn prefetch(&self, id: u32) {
        let (section, row) = self.find(id as usize);
        self.list[section].rows.prefetch_body(row);
    }

    /// The section of vehicle `id`, and its row there.
    #[inline]
    fn find(&self, id: usize) -> (usize, usize) {
        let section = self.first_ids.partition_point(|&first| first as usize <= id) - 1;
        (section, id - self.first_ids[section] as usize)
    }
}

/// Calls `job` with each of `sections` and its part of `area`, in parallel.
pub(super) fn for_each_in_area(
    sections: &mut [Section],
    area: &mut Area,
    job: &(impl Fn(&mut Section, &mut Area) + Sync),
) {
    match sections {
        [] => {}
        [section] => job(section, area),
        _ => {
            let (first, second) = sections.split_at_mut(sections.len() / 2);
            area.split(second[0].start, |before, after| {
                rayon::join(|| for_each_in_area(first, before, job), || for_each_in_area(second, after, job));
            });
        }
    }
}

impl Fleet for Sections {
    fn row_of(&self, id: u32) -> Option<usize> {
        let (section, row) = self.find(id as usize);
        (!self.list[section].rows.is_gone(row)).then_some(id as usize)
    }

    #[inline]
    fn at(&self, id: usize) -> VehicleRef<'_> {
        let (section, row) = self.find(id);
        self.list[section].rows.at(row)
    }

    fn update(&mut self, id: usize, change: impl FnOnce(&mut Vehicle)) {
        let (section, row) = self.find(id);
        self.list[section].rows.update(row, change);
    }

    fn trip_to_load(&mut self, id: usize) -> &mut Trip {
        let (section, row) = self.find(id);
        self.list[section].rows.trip_to_load(row)
    }

    fn take_away(&mut self, id: usize) {
        let (section, row) = self.find(id);
        self.list[section].rows.take_away(row);
    }
}

/// The sections are their own index of vehicles.
impl Index<Sections> for Grids<()> {
    fn index_vehicles(&mut self, _: &Sections) {}

    fn vehicles_near(&self, fleet: &Sections, centre: Position, radius: f32, mut visit: impl FnMut(usize)) {
        fleet.islands.for_each_near(centre, radius, |island| {
            if island.vehicles.is_empty() {
                return;
            }
            let (section, first) = fleet.find(island.vehicles.start as usize);
            let rows = &fleet.list[section].rows;
            let island = first as u32..(first + island.vehicles.len()) as u32;
            rows.search(island, [centre; 2], units(radius + APPROXIMATION_ERROR), |row| {
                if !rows.is_gone(row) {
                    visit(rows.first_id as usize + row);
                }
            });
        });
    }
}
