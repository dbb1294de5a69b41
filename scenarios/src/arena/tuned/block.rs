//! Sixty-four units, with a column for each field.
//!
//! A tick reads every field of every unit. In blocks that is one stream through memory, where whole
//! columns would be twenty, and no loop has a bound to check or a rest to finish.

use glam::{Vec2, vec2};
use swarmbench_engine::prefetch_far;
use swarmbench_kernels::ability::{self, Mask, Resources, Temperament};

use crate::arena::{
    ability_table::Gear,
    body::{Body, NOBODY},
    layout::Team,
    unit::UnitStorage,
};

pub(super) const LANES: usize = 64;

pub(super) type Lanes<T> = [T; LANES];

/// Starts loading a column.
#[inline(always)]
pub(super) fn fetch<T>(column: &Lanes<T>) {
    for line in 0..size_of::<T>() {
        prefetch_far(column, line * LANES / size_of::<T>());
    }
}

/// All fields but the positions, which other units read, and the cooldowns, whose number varies.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Block {
    pub(super) target: Lanes<u32>,
    pub(super) heading_x: Lanes<f32>,
    pub(super) heading_y: Lanes<f32>,
    pub(super) goal_x: Lanes<f32>,
    pub(super) goal_y: Lanes<f32>,
    pub(super) health: Lanes<u16>,
    pub(super) stun: Lanes<u16>,
    pub(super) busy: Lanes<u16>,
    pub(super) boost: Lanes<u16>,
    pub(super) kit: Lanes<Mask>,
    pub(super) ammunition: Lanes<u16>,
    pub(super) mana: Lanes<u16>,
    pub(super) stamina: Lanes<u16>,
    pub(super) main: Lanes<i8>,
    pub(super) temperament: Lanes<Temperament>,
    pub(super) team: Lanes<Team>,
}

/// The cooldowns of one ability in one block. The cooldown of a unit without the ability means nothing.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Cooldowns(pub(super) Lanes<u16>);

impl Block {
    /// A block of destroyed units. Lanes past the world's last unit never look, and so never respawn.
    pub(super) fn empty() -> Self {
        Self {
            target: [NOBODY; LANES],
            heading_x: [1.0; LANES],
            heading_y: [0.0; LANES],
            goal_x: [0.0; LANES],
            goal_y: [0.0; LANES],
            health: [0; LANES],
            stun: [0; LANES],
            busy: [0; LANES],
            boost: [0; LANES],
            kit: [0; LANES],
            ammunition: [0; LANES],
            mana: [0; LANES],
            stamina: [0; LANES],
            main: [-1; LANES],
            temperament: [Temperament::default(); LANES],
            team: [Team::Wild; LANES],
        }
    }

    /// Starts loading the first third of the block.
    #[inline(always)]
    pub(super) fn fetch_targets_and_headings(&self) {
        fetch(&self.target);
        fetch(&self.heading_x);
        fetch(&self.heading_y);
    }

    /// Starts loading the second third.
    #[inline(always)]
    pub(super) fn fetch_goals_and_health(&self) {
        fetch(&self.goal_x);
        fetch(&self.goal_y);
        fetch(&self.health);
        fetch(&self.stun);
    }

    /// Starts loading the last third.
    #[inline(always)]
    pub(super) fn fetch_gear(&self) {
        let Self { busy, boost, kit, ammunition, mana, stamina, .. } = self;
        for column in [busy, boost, kit, ammunition, mana, stamina] {
            fetch(column);
        }
        fetch(&self.main);
        fetch(&self.temperament);
        fetch(&self.team);
    }

    #[inline(always)]
    pub(super) fn body(&self, lane: usize, position: Vec2) -> Body {
        Body {
            position,
            heading: vec2(self.heading_x[lane], self.heading_y[lane]),
            goal: vec2(self.goal_x[lane], self.goal_y[lane]),
            target: self.target[lane],
            health: self.health[lane],
            stun: self.stun[lane],
            busy: self.busy[lane],
            boost: self.boost[lane],
            main: self.main[lane],
        }
    }

    #[inline(always)]
    pub(super) fn is_animal(&self, lane: usize) -> bool {
        self.team[lane] == Team::Wild
    }

    #[inline(always)]
    pub(super) fn gear(&self, lane: usize) -> Gear {
        Gear {
            kit: self.kit[lane],
            resources: Resources::new(self.ammunition[lane], self.mana[lane], self.stamina[lane]),
        }
    }

    #[inline(always)]
    pub(super) fn set_resources(&mut self, lane: usize, resources: Resources) {
        let Resources { ammunition, mana, stamina, .. } = resources;
        self.ammunition[lane] = ammunition;
        self.mana[lane] = mana;
        self.stamina[lane] = stamina;
    }
}

/// One unit of a block.
#[derive(Debug)]
pub(super) struct Lane<'a> {
    pub(super) block: &'a mut Block,
    /// The block's cooldowns, by row of the ability table.
    pub(super) cooldowns: &'a mut [Cooldowns],
    pub(super) position: &'a mut Vec2,
    pub(super) lane: usize,
}

impl UnitStorage for Lane<'_> {
    #[inline(always)]
    fn body(&self) -> Body {
        self.block.body(self.lane, *self.position)
    }

    #[inline(always)]
    fn set_body(&mut self, body: Body) {
        let block = &mut *self.block;
        let lane = self.lane;
        *self.position = body.position;
        block.heading_x[lane] = body.heading.x;
        block.heading_y[lane] = body.heading.y;
        block.goal_x[lane] = body.goal.x;
        block.goal_y[lane] = body.goal.y;
        block.target[lane] = body.target;
        block.health[lane] = body.health;
        block.stun[lane] = body.stun;
        block.busy[lane] = body.busy;
        block.boost[lane] = body.boost;
        block.main[lane] = body.main;
    }

    #[inline(always)]
    fn gear(&self) -> Gear {
        self.block.gear(self.lane)
    }

    #[inline(always)]
    fn set_gear(&mut self, gear: Gear) {
        ability::rows(gear.kit & !self.block.kit[self.lane])
            .for_each(|row| self.cooldowns[row].0[self.lane] = 0);
        self.block.kit[self.lane] = gear.kit;
        self.block.set_resources(self.lane, gear.resources);
    }
}
