//! The rules, which every variant calls. A variant chooses only how vehicles are stored, how the
//! ones that have something to decide are found, and what answers "who is near?".

pub(super) mod containers;
pub(super) mod drones;
mod edits;
pub(super) mod index;
pub(super) mod leader;
pub(super) mod leases;
pub(super) mod look;
pub(super) mod points;
pub(super) mod things;
mod turns;

use swarmbench_engine::Phases;

use self::{drones::Felling, index::Index};
use super::{factory::Factory, fleet::Fleet};

/// The phases with which every tick begins, on one thread: all that happens other than driving.
/// `fellings` is scratch.
pub(super) fn upkeep<F: Fleet, I: Index<F>>(
    factory: &mut Factory,
    fleet: &mut F,
    index: &mut I,
    fellings: &mut Vec<Felling>,
    phases: Phases,
) {
    factory.now += 1;
    phases.run("containers", |_| containers::make_and_fire(factory));
    phases.run("drones", |_| drones::fly(factory, fleet, index, fellings));
    phases.run("things", |_| {
        if change_things(factory, fleet, index, things::sprout) {
            index.index_things(&factory.things);
        }
    });
}

/// Applies edits, fells trees and places things, and says whether the things must be indexed again.
/// `sprout` does what [`things::sprout`] does.
pub(super) fn change_things<F: Fleet, I: Index<F>>(
    factory: &mut Factory,
    fleet: &mut F,
    index: &mut I,
    sprout: impl FnOnce(&mut Factory, &mut F, &I),
) -> bool {
    let has_edited = edits::apply(factory, fleet, index);
    let has_felled = things::fell(factory);
    let standing = factory.things.len();
    things::place_pending(factory, fleet, index);
    sprout(factory, fleet, index);
    has_edited || has_felled || factory.things.len() > standing
}
