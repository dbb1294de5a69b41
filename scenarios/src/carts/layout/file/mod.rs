//! A layout from the tables of a TOML preset.

mod reader;
mod tables;
mod values;

use toml::Spanned;

use self::{reader::Reader, tables::Tables};
use super::Layout;
use crate::{ParseError, scenario::Setup};

/// The limits of a layout. Lanes are compared in pairs where their boxes meet, which at worst is all of them.
const MOST_POINTS: usize = 10_000;
const MOST_EDITS: usize = 10_000;

impl Layout {
    /// The preset's keys that hold a layout.
    pub(in crate::carts) const TABLES: &[&str] = &["signals", "point", "vehicle", "edit"];

    /// The layout that the preset of `setup` describes, if it has any of the tables.
    pub(in crate::carts) fn read(setup: &Setup) -> Result<Option<Self>, ParseError> {
        let Tables { signals, point, vehicle, edit } = setup.tables()?;
        if point.is_empty() && vehicle.is_empty() && edit.is_empty() && signals.is_empty() {
            return Ok(None);
        }
        if let Some(extra) = point.get(MOST_POINTS) {
            return Err(setup.fault(extra.span(), format!("a layout has at most {MOST_POINTS} points")));
        } else if let Some(extra) = edit.get(MOST_EDITS) {
            return Err(setup.fault(extra.span(), format!("a layout has at most {MOST_EDITS} edits")));
        }
        let mut reader = Reader::new(setup, &signals);
        point.iter().try_for_each(|table| reader.add_point(table.get_ref()))?;
        point.iter().try_for_each(|table| reader.add_links(table.get_ref()))?;
        vehicle.iter().try_for_each(|table| reader.add_vehicles(table))?;
        if vehicle.is_empty() {
            let first = point.first().map(Spanned::span).or(edit.first().map(Spanned::span));
            return Err(setup.fault(first.unwrap_or_default(), "a layout needs at least one [[vehicle]]"));
        }
        reader.check_room()?;
        edit.iter().try_for_each(|table| reader.add_edit(table))?;
        reader.layout.edits.sort_by_key(|edit| edit.tick);
        Ok(Some(reader.layout))
    }
}
