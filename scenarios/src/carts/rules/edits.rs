//! A layout's timed edits.

use super::{index::Index, leader};
use crate::carts::{factory::Factory, fleet::Fleet, layout::Change, thing::Thing};

/// Applies the edits whose tick has come, and says whether there were any.
pub(super) fn apply<F: Fleet>(factory: &mut Factory, fleet: &mut F, index: &mut impl Index<F>) -> bool {
    let done_before = factory.edits_done;
    let mut has_removed = false;
    while let Some(&edit) = factory.routes.layout.edits.get(factory.edits_done)
        && edit.tick < factory.now
    {
        factory.edits_done += 1;
        match edit.change {
            Change::Link(link) => factory.link(link),
            Change::Unlink(point, colour) => {
                factory.point_states[point as usize].exits[colour as usize] = None
            }
            Change::Place(obstacle, position) => factory.pending.push(Thing::new(obstacle, position)),
            Change::Clear(position) => {
                for things in [&mut factory.things, &mut factory.pending] {
                    things.retain(|thing| position.to(thing.position).length_squared() > 1.0);
                }
            }
            Change::Signal(signal, value) => factory.signals[signal as usize].set = value,
            Change::Remove(id) => {
                let Some(row) = fleet.row_of(id) else { continue };
                leader::unlink_leaders_of(fleet, row, factory.parameters.period);
                factory.removed_cargo += u64::from(fleet.at(row).trip.cargo);
                fleet.take_away(row);
                has_removed = true;
            }
        }
    }
    if has_removed {
        index.index_vehicles(fleet);
    }
    factory.edits_done > done_before
}
