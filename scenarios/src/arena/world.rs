//! A whole world, and what makes it a [`Scenario`].

use std::sync::Arc;

use rayon::prelude::*;
use swarmbench_engine::Checksum;

use super::{
    armoury::Armoury,
    books::Books,
    census, draw,
    items::{Item, Items},
    layout::{Layout, PLOT_PADS, Post},
    parameters::{self, Parameters},
    settle,
    stage::{LOOK_TICKS, Stage},
    unit::Unit,
};
use crate::{
    ParseError,
    scenario::{Parameter, Picture, Progress, Scenario, Setup},
};

/// What the allocator takes for a unit's list of abilities.
const LIST_BYTES: usize = 32;

/// Bots, animals and their equipment at one tick.
#[derive(Clone, Debug)]
pub struct Arena {
    pub(super) stage: Stage,
    pub(super) items: Items,
    pub(super) books: Books,
    /// By id.
    pub(super) units: Vec<Unit>,
}

impl Arena {
    /// Every unit is at home with what it was born with, and every pad is full.
    pub(super) fn at_birth(stage: Stage) -> Self {
        let units = (0..stage.layout.units()).into_par_iter().map(|id| Unit::new(&stage, id)).collect();
        Self { items: Items::new(&stage), books: Books::new(0, 0), units, stage }
    }
}

fn stage(setup: &Setup) -> Result<Stage, ParseError> {
    Ok(Stage::new(Parameters::of(setup), Arc::new(Armoury::of(setup)?), setup.size(), setup.seed()))
}

impl Scenario for Arena {
    const NAME: &'static str = "arena";
    const ABOUT: &'static str = "Bots that fight with all their equipment";
    const AGENT: &'static str = "bot";
    const VERSION: u32 = 1;
    // At the far wall an `f32` is then off by a tenth of a step.
    const MAX_SIZE: usize = 100_000_000;
    const PARAMETERS: &'static [Parameter] = parameters::DECLARED;
    const PRESETS: &'static [(&'static str, &'static str)] = parameters::PRESETS;
    const TABLES: &'static [&'static str] = &["ability"];

    fn new(setup: &Setup) -> Result<Self, ParseError> {
        stage(setup).map(Self::at_birth)
    }

    fn settled(setup: &Setup, progress: Progress) -> Result<Self, ParseError> {
        Ok(settle::settled(stage(setup)?, settle::BLOCK_PLOTS, progress))
    }

    fn bytes(setup: &Setup) -> f64 {
        let layout = Layout::new(setup.size(), Parameters::of(setup).animal_share);
        let unit = size_of::<Unit>() + LIST_BYTES + size_of::<Post>() + size_of::<Item>();
        layout.units() as f64 * unit as f64 + layout.plots as f64 * (PLOT_PADS * size_of::<Item>()) as f64
    }

    fn agents(&self) -> usize {
        self.stage.layout.bots
    }

    fn window(&self) -> usize {
        LOOK_TICKS as usize
    }

    fn checksum(&self) -> Checksum {
        census::checksum(self)
    }

    fn difference(&self, other: &Self) -> String {
        census::difference(self, other)
    }

    fn validate(&self) -> Result<(), String> {
        census::validate(self)
    }

    fn metrics(&self) -> Vec<(&'static str, f64)> {
        census::metrics(self)
    }

    fn draw(&self, side: usize) -> Picture {
        draw::draw(self, side)
    }
}
