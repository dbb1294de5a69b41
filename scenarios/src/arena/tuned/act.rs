//! The pass over all units: each step is a vector loop over a block, but for the few that fire or look.

use std::hint::select_unpredictable;

use glam::Vec2;
use swarmbench_engine::{ones, vectorised};
use swarmbench_kernels::ability::{self, Columns, Decision, Mask};

use super::{
    block::{Block, Cooldowns, LANES, Lanes, fetch},
    motion::Aims,
    strike::JobHits,
    units::JobSlice,
};
use crate::{
    arena::{body, combat::Shooter, context::Context, counters::Counts, look::Intent},
    scenario::bits::set_of,
};

/// How far ahead blocks are fetched. The hardware's prefetcher stops at each page.
const BLOCKS_AHEAD: usize = 2;

/// Moves a slice of units from the positions in `seen`, and puts their hits in `job_hits`. Its lookers then
/// carry out their `intents`.
pub(super) fn act(
    mut slice: JobSlice,
    seen: &[Vec2],
    intents: &[Intent],
    context: &Context,
    job_hits: &mut JobHits,
) -> Counts {
    let first = slice.first;
    let rows = slice.rows;
    let seen_blocks = seen.as_chunks::<LANES>().0;
    let old = &seen_blocks[first / LANES..];
    let lookers = context.lookers();
    let layout = context.layout;
    // A target may stand in the next column of plots.
    let target_reach = (layout.units().div_ceil(layout.plots) * (layout.down + 2)).div_ceil(LANES);
    job_hits.start(first..first + slice.positions.len());
    vectorised(
        #[inline(always)]
        || {
            let mut counts = Counts::default();
            let mut aims = Aims::new(&context.ability_table);
            for index in 0..slice.blocks.len() {
                let JobSlice { blocks, boxes, positions, cooldowns, .. } = &mut slice;
                let new = positions.as_chunks_mut().0;
                // The fetches are spread over the steps, so that memory is never left idle.
                let (done, coming) = blocks.split_at_mut(index + 1);
                let block = &mut done[index];
                let coming = coming.get(BLOCKS_AHEAD - 1);
                let ahead = index + BLOCKS_AHEAD;
                old.get(ahead + target_reach).inspect(|positions| fetch(positions));
                coming.inspect(|coming| coming.fetch_targets_and_headings());
                aims.aim(block, &old[index], seen);
                block.stamina.iter_mut().for_each(|stamina| *stamina = body::rested(*stamina, context.tick));

                coming.inspect(|coming| coming.fetch_goals_and_health());
                let cooling = count_down(&mut cooldowns[index * rows..][..rows]);
                cooldowns.iter().skip(ahead * rows).take(rows).for_each(|row| fetch(&row.0));
                let cooldowns = &mut cooldowns[index * rows..][..rows];
                let choices = decide(block, &cooling, &aims, context);

                coming.inspect(|coming| coming.fetch_gear());
                for lane in ones(choices.firing).map(|lane| lane % LANES) {
                    let shooter = Shooter {
                        id: first + index * LANES + lane,
                        is_animal: block.is_animal(lane),
                        temperament: block.temperament[lane],
                        target: block.target[lane],
                        distance: aims.distance[lane],
                    };
                    let decision = Decision::new(block.main[lane], choices.fire[lane]);
                    let cool = |row: usize, ticks| cooldowns[row].0[lane] = ticks;
                    let volley =
                        shooter.fire(decision, block.gear(lane).resources, context, &mut counts, cool);
                    block.busy[lane] = volley.busy;
                    block.boost[lane] = volley.boost;
                    block.set_resources(lane, volley.resources);
                    job_hits.push(volley.hit);
                }
                new.get(ahead).inspect(|positions| fetch(positions));
                let (bounds, engaged) = aims.steer(block, &old[index], &mut new[index], context);
                boxes[index] = bounds;
                counts.engaged += u64::from(engaged);

                let block_first = first + index * LANES;
                for id in lookers.start.max(block_first)..lookers.end.min(block_first + LANES) {
                    intents[id - lookers.start].apply(&mut slice.lane(id - first), context, id, &mut counts);
                    slice.boxes[index].cover(slice.positions[id - first]);
                }
            }
            counts
        },
    )
}

/// What the units of a block fire.
struct Choices {
    /// A bit for each unit that fires anything.
    firing: u64,
    /// The abilities that each of those units fires. For other units it means nothing.
    fire: Lanes<Mask>,
}

/// Lets a tick pass for a block's `cooldowns`, and gives the abilities of each unit that are still cooling.
#[inline(always)]
fn count_down(cooldowns: &mut [Cooldowns]) -> Lanes<Mask> {
    let mut cooling = [0; LANES];
    for Cooldowns(ticks) in cooldowns.iter_mut().rev() {
        for (cooling, ticks) in cooling.iter_mut().zip(ticks) {
            *ticks = ticks.saturating_sub(1);
            *cooling = *cooling << 1 | (*ticks).min(1);
        }
    }
    cooling
}

/// Runs the `ability` kernel on all units, and keeps the answers of those that are free to decide.
#[inline(always)]
fn decide(block: &mut Block, cooling: &Lanes<Mask>, aims: &Aims, context: &Context) -> Choices {
    let units = Columns {
        distance: &aims.distance,
        facing: &aims.facing,
        temperament: &block.temperament,
        equipment: &block.kit,
        cooling,
        ammunition: &block.ammunition,
        mana: &block.mana,
        stamina: &block.stamina,
    };
    let mut main = [0; LANES];
    let mut fire = [0; LANES];
    let mut fires = [0_u8; LANES];
    ability::decide_columns(&context.ability_table.thresholds, units, &mut main, &mut fire);
    for lane in 0..LANES {
        let body = block.body(lane, Vec2::ZERO);
        main[lane] = select_unpredictable(body.is_deciding(), main[lane], body.main);
        fires[lane] = u8::from(body.is_deciding() & (fire[lane] != 0));
    }
    block.main = main;
    Choices { fire, firing: set_of(&fires) }
}
