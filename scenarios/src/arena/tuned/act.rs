//! The pass over all units: each step is a vector loop over a block, but for the few that fire.

use glam::{Vec2, vec2};
use swarmbench_engine::{prefetch, vectorised};
use swarmbench_kernels::ability::{self, Columns, Decision, Mask};

use super::{
    block::{Block, Cooldowns, LANES, Lanes},
    strike::Outbox,
    troops::{Company, Span},
};
use crate::arena::{
    body::{self, Aim},
    books::Tally,
    combat::Shooter,
    stage::Stage,
};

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
    let mut tally = Tally::default();
    outbox.open(first..first + positions.len());
    vectorised(
        #[inline(always)]
        || {
            let mut aims = Aims {
                way_x: [0.0; LANES],
                way_y: [0.0; LANES],
                distance: [0.0; LANES],
                facing: [0.0; LANES],
            };
            let (old, new) = (seen[first..].as_chunks().0, positions.as_chunks_mut().0);
            for index in 0..blocks.len() {
                let ahead = index + 2;
                fetch(blocks, ahead, 1);
                fetch(cooldowns, ahead * rows, rows);
                let (block, cooldowns) = (&mut blocks[index], &mut cooldowns[index * rows..][..rows]);
                aim(block, &old[index], seen, stage.tick, &mut aims);
                fetch(old, ahead, 1);
                fetch(new, ahead, 1);
                let (fire, mut firing) = decide(block, cooldowns, &aims, stage);
                while firing != 0 {
                    let lane = firing.trailing_zeros() as usize % LANES;
                    firing &= firing - 1;
                    let shooter = Shooter {
                        id: first + index * LANES + lane,
                        is_animal: block.is_animal[lane],
                        temperament: block.temperament[lane],
                        target: block.target[lane],
                        distance: aims.distance[lane],
                    };
                    let (decision, resources) =
                        (Decision::new(block.main[lane], fire[lane]), block.gear(lane).resources);
                    let volley = shooter.fire(decision, resources, stage, &mut tally, |row, ticks| {
                        cooldowns[row].0[lane] = ticks
                    });
                    (block.busy[lane], block.boost[lane]) = (volley.busy, volley.boost);
                    block.set_resources(lane, volley.resources);
                    outbox.post(volley.hit);
                }
                tally.engaged += steer(block, &old[index], &aims, stage, &mut new[index], &mut spans[index]);
            }
        },
    );
    tally
}

/// Starts loading `count` of `items` from `first` on.
#[inline(always)]
fn fetch<T>(items: &[T], first: usize, count: usize) {
    let _ = (items, first, count, prefetch::<T>);
}

#[inline(always)]
fn aim(block: &mut Block, positions: &Lanes<Vec2>, seen: &[Vec2], tick: u64, aims: &mut Aims) {
    let (mut targets, last) = ([Vec2::ZERO; LANES], seen.len() - 1);
    for (position, &target) in targets.iter_mut().zip(&block.target) {
        *position = seen[last.min(target as usize)];
    }
    for lane in 0..LANES {
        let mut body = block.body(lane, positions[lane]);
        let aim = body.aim(targets[lane]);
        (block.target[lane], block.busy[lane], block.boost[lane]) = (body.target, body.busy, body.boost);
        (block.goal_x[lane], block.goal_y[lane]) = (body.goal.x, body.goal.y);
        (aims.way_x[lane], aims.way_y[lane]) = (aim.way.x, aim.way.y);
        (aims.distance[lane], aims.facing[lane]) = (aim.distance, aim.facing);
    }
    block.stamina.iter_mut().for_each(|stamina| *stamina = body::rested(*stamina, tick));
}

/// Runs the `ability` kernel on all, and keeps the answers of those who are free to decide. Gives what
/// each unit fires, and a bit for each that fires anything.
#[inline(always)]
fn decide(block: &mut Block, cooldowns: &mut [Cooldowns], aims: &Aims, stage: &Stage) -> (Lanes<Mask>, u64) {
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
        let chosen = main[lane];
        block.main[lane] = std::hint::select_unpredictable(body.is_deciding(), chosen, body.main);
        fires[lane] = u8::from(body.is_deciding() & (fire[lane] != 0));
    }
    // The product gathers the lowest bits of eight bytes in its top byte.
    let bits = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    (fire, fires.as_chunks().0.iter().rev().fold(0, |firing, bytes| firing << 8 | bits(bytes)))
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
    let (mut engaged, mut covered, walls) = (0_u32, *span, stage.layout.walls);
    for lane in 0..LANES {
        let (mut body, is_animal) = (block.body(lane, old[lane]), block.is_animal[lane]);
        let way = vec2(aims.way_x[lane], aims.way_y[lane]);
        let aim = Aim { way, distance: aims.distance[lane], facing: aims.facing[lane] };
        let range = [f32::from_bits(min[lane]), f32::from_bits(max[lane])];
        engaged = engaged.wrapping_add(u32::from(!is_animal & body.is_engaged(aim, range)));
        body.steer(aim, range, is_animal, walls);
        (block.heading_x[lane], block.heading_y[lane], block.stun[lane]) =
            (body.heading.x, body.heading.y, body.stun);
        new[lane] = body.position;
        covered = covered.with(body.position.x);
    }
    *span = covered;
    engaged.into()
}
