//! The pass over all units: each step is a vector loop over a block, but for the few that fire.
//!
//! The loops write to arrays on the stack, which are then copied to the block. Where one both reads
//! and writes columns of unlike widths, the compiler guards it with a test for overlap that the
//! interleaved columns always fail, and the scalar code runs, at a quarter of the speed.

use std::hint::select_unpredictable;

use glam::{Vec2, vec2};
use swarmbench_engine::{ones, prefetch, vectorised};
use swarmbench_kernels::ability::{self, Columns, Decision, Mask};

use super::{
    block::{Block, Cooldowns, LANES, Lanes},
    spans::Span,
    strike::Outbox,
    troops::Company,
};
use crate::arena::{
    body::{self, Aim},
    books::Tally,
    combat::Shooter,
    stage::Stage,
};

/// How far ahead blocks are fetched. The hardware's prefetcher stops at each page.
const BLOCKS_AHEAD: usize = 2;

/// The [`Aim`]s of a block.
struct Aims {
    way_x: Lanes<f32>,
    way_y: Lanes<f32>,
    distance: Lanes<f32>,
    facing: Lanes<f32>,
}

/// Moves a company from the positions in `seen`, and puts its hits in `outbox`.
pub(super) fn act(company: Company, seen: &[Vec2], stage: &Stage, outbox: &mut Outbox) -> Tally {
    let Company { first, blocks, spans, positions, cooldowns, rows } = company;
    let (old, new) = (seen[first..].as_chunks().0, positions.as_chunks_mut().0);
    outbox.open(first..first + blocks.len() * LANES);
    vectorised(
        #[inline(always)]
        || {
            let mut tally = Tally::default();
            for index in 0..blocks.len() {
                // The fetches are spread over the steps, so that memory is never left idle.
                let (done, coming) = blocks.split_at_mut(index + 1);
                let (block, coming) = (&mut done[index], coming.get(BLOCKS_AHEAD - 1));
                let ahead = index + BLOCKS_AHEAD;
                coming.inspect(|coming| fetch_motion(coming));
                let aims = aim(block, &old[index], seen, stage.tick);

                coming.inspect(|coming| fetch_arms(coming));
                cooldowns.iter().skip(ahead * rows).take(rows).for_each(|row| fetch(&row.0));
                let cooldowns = &mut cooldowns[index * rows..][..rows];
                let choices = decide(block, cooldowns, &aims, stage);

                old.get(ahead).inspect(|positions| fetch(positions));
                new.get(ahead).inspect(|positions| fetch(positions));
                for lane in ones(choices.firing).map(|lane| lane % LANES) {
                    let shooter = Shooter {
                        id: first + index * LANES + lane,
                        is_animal: block.is_animal[lane],
                        temperament: block.temperament[lane],
                        target: block.target[lane],
                        distance: aims.distance[lane],
                    };
                    let decision = Decision::new(block.main[lane], choices.fire[lane]);
                    let cool = |row: usize, ticks| cooldowns[row].0[lane] = ticks;
                    let volley = shooter.fire(decision, block.gear(lane).resources, stage, &mut tally, cool);
                    (block.busy[lane], block.boost[lane]) = (volley.busy, volley.boost);
                    block.set_resources(lane, volley.resources);
                    outbox.post(volley.hit);
                }
                tally.engaged +=
                    steer(block, &old[index], &aims, stage, &mut new[index], &mut spans[index].units);
            }
            tally
        },
    )
}

/// Starts loading a column.
#[inline(always)]
fn fetch<T>(column: &Lanes<T>) {
    for line in 0..size_of::<T>() {
        prefetch(column, line * LANES / size_of::<T>());
    }
}

#[inline(always)]
fn fetch_motion(block: &Block) {
    fetch(&block.target);
    for column in [&block.heading_x, &block.heading_y, &block.goal_x, &block.goal_y] {
        fetch(column);
    }
}

#[inline(always)]
fn fetch_arms(block: &Block) {
    let Block { health, stun, busy, boost, kit, ammunition, mana, stamina, .. } = block;
    for column in [health, stun, busy, boost, kit, ammunition, mana, stamina] {
        fetch(column);
    }
    fetch(&block.main);
    fetch(&block.temperament);
    fetch(&block.is_animal);
}

#[inline(always)]
fn aim(block: &mut Block, positions: &Lanes<Vec2>, seen: &[Vec2], tick: u64) -> Aims {
    let mut targets = [Vec2::ZERO; LANES];
    if let Some(last) = seen.len().checked_sub(1) {
        for (position, &target) in targets.iter_mut().zip(&block.target) {
            *position = seen[last.min(target as usize)];
        }
    }
    let [mut way_x, mut way_y, mut distance, mut facing, mut goal_x, mut goal_y] = [[0.0; LANES]; 6];
    let (mut target, mut busy, mut boost) = ([0; LANES], [0; LANES], [0; LANES]);
    for lane in 0..LANES {
        let mut body = block.body(lane, positions[lane]);
        let aim = body.aim(targets[lane]);
        (target[lane], busy[lane], boost[lane]) = (body.target, body.busy, body.boost);
        (goal_x[lane], goal_y[lane]) = (body.goal.x, body.goal.y);
        (way_x[lane], way_y[lane]) = (aim.way.x, aim.way.y);
        (distance[lane], facing[lane]) = (aim.distance, aim.facing);
    }
    (block.target, block.busy, block.boost) = (target, busy, boost);
    (block.goal_x, block.goal_y) = (goal_x, goal_y);
    block.stamina.iter_mut().for_each(|stamina| *stamina = body::rested(*stamina, tick));
    Aims { way_x, way_y, distance, facing }
}

/// What the units of a block fire.
struct Choices {
    /// A bit for each unit that fires anything.
    firing: u64,
    /// What that is. For the others it means nothing.
    fire: Lanes<Mask>,
}

/// Runs the `ability` kernel on all, and keeps the answers of those who are free to decide.
#[inline(always)]
fn decide(block: &mut Block, cooldowns: &mut [Cooldowns], aims: &Aims, stage: &Stage) -> Choices {
    let mut cooling = [0; LANES];
    for (row, Cooldowns(ticks)) in cooldowns.iter_mut().enumerate() {
        let bit: Mask = 1 << (row % ability::MOST_ABILITIES);
        for (cooling, ticks) in cooling.iter_mut().zip(ticks) {
            *ticks = ticks.saturating_sub(1);
            *cooling |= if *ticks > 0 { bit } else { 0 };
        }
    }
    let units = Columns {
        distance: &aims.distance,
        facing: &aims.facing,
        temperament: &block.temperament,
        equipment: &block.kit,
        cooling: &cooling,
        ammunition: &block.ammunition,
        mana: &block.mana,
        stamina: &block.stamina,
    };
    let (mut main, mut fire, mut fires) = ([0; LANES], [0; LANES], [0_u8; LANES]);
    ability::decide_columns(&stage.armoury.thresholds, units, &mut main, &mut fire);
    for lane in 0..LANES {
        let body = block.body(lane, Vec2::ZERO);
        main[lane] = select_unpredictable(body.is_deciding(), main[lane], body.main);
        fires[lane] = u8::from(body.is_deciding() & (fire[lane] != 0));
    }
    block.main = main;
    // The product gathers the lowest bits of eight bytes in its top byte.
    let bits = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    Choices {
        fire,
        firing: fires.as_chunks().0.iter().rev().fold(0, |firing, bytes| firing << 8 | bits(bytes)),
    }
}

/// Gives the number of bots whose target is in range.
#[inline(always)]
fn steer(
    block: &mut Block,
    old: &Lanes<Vec2>,
    aims: &Aims,
    stage: &Stage,
    new: &mut Lanes<Vec2>,
    span: &mut Span,
) -> u64 {
    // A blend for each weapon is faster than a look-up for each unit.
    let (mut min, mut max) = ([0_u32; LANES], [0_u32; LANES]);
    for row in ability::rows(stage.armoury.weapons) {
        let range = stage.armoury.range(row as i8).map(f32::to_bits);
        for lane in 0..LANES {
            let is_main = block.main[lane] == row as i8;
            min[lane] |= if is_main { range[0] } else { 0 };
            max[lane] |= if is_main { range[1] } else { 0 };
        }
    }
    let (mut engaged, mut covered, walls) = (0_u32, Span::EMPTY, stage.layout.walls);
    let ([mut heading_x, mut heading_y], mut stun) = ([[0.0; LANES]; 2], [0; LANES]);
    let mut moved = [Vec2::ZERO; LANES];
    for lane in 0..LANES {
        let (mut body, is_animal) = (block.body(lane, old[lane]), block.is_animal[lane]);
        let way = vec2(aims.way_x[lane], aims.way_y[lane]);
        let aim = Aim { way, distance: aims.distance[lane], facing: aims.facing[lane] };
        let range = [f32::from_bits(min[lane]), f32::from_bits(max[lane])];
        engaged = engaged.wrapping_add(u32::from(!is_animal & body.is_engaged(aim, range)));
        body.steer(aim, range, is_animal, walls);
        (heading_x[lane], heading_y[lane], stun[lane]) = (body.heading.x, body.heading.y, body.stun);
        moved[lane] = body.position;
        covered.cover(body.position);
    }
    (block.heading_x, block.heading_y, block.stun) = (heading_x, heading_y, stun);
    (*new, *span) = (moved, covered);
    engaged.into()
}
