//! Makes a new world.

use rayon::prelude::*;

use super::{context::Context, counters::Counters, items::Items, unit::Unit, world::Arena};

/// A world in which every unit is at home with what it was born with, and every pad is full.
pub(super) fn generate(context: Context) -> Arena {
    let units = (0..context.layout.units()).into_par_iter().map(|id| Unit::new(&context, id)).collect();
    Arena { items: Items::new(&context), counters: Counters::new(0, 0), units, context }
}
