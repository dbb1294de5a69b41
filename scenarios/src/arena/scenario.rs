//! What makes an [`Arena`] a [`Scenario`].

use std::sync::{Arc, LazyLock};

use swarmbench_engine::Checksum;
use swarmbench_kernels::ability::Ability;

use super::{
    ability_file,
    ability_row::Row,
    ability_table::AbilityTable,
    checksum,
    context::{Context, LOOK_TICKS},
    draw, generate, invariants,
    items::Item,
    layout::{Layout, PLOT_PADS, SpawnPoint},
    metrics,
    parameters::{self, Parameters},
    settle,
    unit::Unit,
    world::Arena,
};
use crate::{
    ParseError,
    scenario::{Parameter, Picture, Progress, Scenario, Setup},
};

/// What the allocator takes for a unit's list of abilities.
const LIST_BYTES: usize = 32;

static BUILT_IN: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let defaults = Setup::new::<Arena>(1, 0).expect("any size from 1 up works");
    ability_file::extended(Vec::new(), &defaults).expect("the built-in abilities are valid")
});

/// The table of the default preset: sword, rocket charge, shard rifle, laser rifle, energy thrower
/// and bite.
pub fn built_in_abilities() -> Vec<Ability> {
    BUILT_IN.iter().map(|row| row.ability).collect()
}

fn new_context(setup: &Setup) -> Result<Context, ParseError> {
    let rows = ability_file::extended(BUILT_IN.clone(), setup)?;
    Ok(Context::new(Parameters::of(setup), Arc::new(AbilityTable::new(&rows)), setup.size(), setup.seed()))
}

impl Scenario for Arena {
    const NAME: &'static str = "arena";
    const ABOUT: &'static str = "Bots that fight with all their equipment";
    const AGENT: &'static str = "bot";
    const VERSION: u32 = 1;
    // At this size an `f32` at the far wall is off by a tenth of a step.
    const MAX_SIZE: usize = 100_000_000;
    const PARAMETERS: &'static [Parameter] = parameters::DECLARED;
    const PRESETS: &'static [(&'static str, &'static str)] = parameters::PRESETS;
    const TABLES: &'static [&'static str] = &["ability"];

    fn new(setup: &Setup) -> Result<Self, ParseError> {
        new_context(setup).map(generate::generate)
    }

    fn settled(setup: &Setup, progress: Progress) -> Result<Self, ParseError> {
        Ok(settle::settled(new_context(setup)?, settle::BLOCK_PLOTS, progress))
    }

    fn bytes(setup: &Setup) -> f64 {
        let layout = Layout::new(setup.size(), Parameters::of(setup).animal_share);
        let unit = size_of::<Unit>() + LIST_BYTES + size_of::<SpawnPoint>() + size_of::<Item>();
        layout.units() as f64 * unit as f64 + layout.plots as f64 * (PLOT_PADS * size_of::<Item>()) as f64
    }

    fn agents(&self) -> usize {
        self.context.layout.bots
    }

    fn window(&self) -> usize {
        LOOK_TICKS as usize
    }

    fn checksum(&self) -> Checksum {
        checksum::checksum(self)
    }

    fn difference(&self, other: &Self) -> String {
        checksum::difference(self, other)
    }

    fn validate(&self) -> Result<(), String> {
        invariants::validate(self)
    }

    fn metrics(&self) -> Vec<(&'static str, f64)> {
        metrics::metrics(self)
    }

    fn draw(&self, side: usize) -> Picture {
        draw::draw(self, side)
    }
}
