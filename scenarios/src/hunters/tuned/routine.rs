//! Most turns are routine: the killer walks on, burns fuel and charts. Which killers have more to do is
//! random, so a block goes through passes without a branch that list them, and only they meet the rules.

use std::hint::select_unpredictable;

use swarmbench_engine::prefetch;

use super::exposure::Square;
use crate::hunters::{
    effect::Effect,
    geometry::is_within,
    ground::Ground,
    groups::{Membership, Stage},
    killer::{FUEL, FULL_HEALTH, Killer, Loadout, REPAIR_PACKS, State},
    states::NEAR_TILES,
    turn::{Due, Turn},
};

/// The killers that go through each pass together. They fit in L1, and a byte numbers them.
pub(super) const BLOCK_KILLERS: usize = 256;

/// How many killers ahead the first pass prefetches.
const KILLERS_AHEAD: usize = 24;

/// Places in a block, listed without a branch.
struct Places {
    places: [u8; BLOCK_KILLERS],
    count: usize,
}

impl Places {
    const NONE: Self = Self { places: [0; BLOCK_KILLERS], count: 0 };

    #[inline(always)]
    fn push_if(&mut self, is_wanted: bool, place: usize) {
        self.places[self.count % BLOCK_KILLERS] = place as u8;
        self.count += usize::from(is_wanted);
    }

    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = usize> {
        self.places[..self.count].iter().map(|&place| place.into())
    }
}

/// Gives each of a block of `killers`, whose ids begin at `first`, its [`Turn::take`]. Effects are listed in the
/// order of ids, but for those that chart.
#[inline(always)]
pub(super) fn take_turns(
    ground: &Ground,
    due: &Due,
    first: usize,
    killers: &mut [Killer],
    may_be_idle: &mut [bool],
    effects: &mut Vec<Effect>,
) {
    walk(killers, ground.now);
    let volleys = volleys(ground, killers);
    let mut eventful = Places::NONE;
    let mut charting = Places::NONE;
    for (place, (killer, &volley)) in killers.iter_mut().zip(&volleys).enumerate() {
        let is_routine = (volley == 0) & carries_on(ground, (first + place) as u32, killer);
        let acts = is_routine & due.actions.contains(&(first + place));
        killer.items[FUEL] =
            killer.items[FUEL].saturating_sub(u16::from(acts & !killer.motion.is_standing()));
        charting.push_if(acts & (killer.charted_from != killer.motion.chunk_cell()), place);
        eventful.push_if(!is_routine, place);
    }
    eventful.iter().for_each(|place| killers[place].motion.prefetch_route());
    for place in charting.iter() {
        Turn { id: (first + place) as u32, killer: &mut killers[place], ground, effects }.chart();
    }
    for place in eventful.iter() {
        let killer = &mut killers[place];
        Turn { id: (first + place) as u32, killer, ground, effects }.take_in_place(due, |_| volleys[place]);
        may_be_idle[place] = killer.state == State::Idle;
    }
}

#[inline(always)]
fn walk(killers: &mut [Killer], now: u32) {
    let mut turning = Places::NONE;
    for place in 0..killers.len() {
        prefetch(killers, place + KILLERS_AHEAD);
        turning.push_if(!killers[place].motion.walk_within_leg(now), place);
    }
    turning.iter().for_each(|place| killers[place].motion.prefetch_route());
    turning.iter().for_each(|place| killers[place].motion.walk_to(now));
}

/// What the worms do to each killer.
#[inline(always)]
fn volleys(Ground { enemies, .. }: &Ground, killers: &[Killer]) -> [u32; BLOCK_KILLERS] {
    let square = |place: usize| Square::around(killers[place].motion.position, enemies);
    let mut exposed = Places::NONE;
    for place in 0..killers.len() {
        exposed.push_if(square(place).has_enemy(enemies), place);
    }
    let mut near = [0; BLOCK_KILLERS];
    for place in exposed.iter() {
        near[place] = square(place).enemies(enemies);
        square(place).places(near[place]).for_each(|cell| enemies.prefetch(cell));
    }
    let mut volleys = [0; BLOCK_KILLERS];
    for place in exposed.iter() {
        let position = killers[place].motion.position;
        for cell in square(place).places(near[place]) {
            volleys[place] += enemies.damage_from(cell, position);
        }
    }
    volleys
}

/// True only if an action under no fire would just burn fuel and chart, and a state update would do nothing.
/// It follows `states.rs` and `action.rs`. A false answer is always safe.
#[inline(always)]
fn carries_on(ground: &Ground, id: u32, killer: &Killer) -> bool {
    let is_moving = !killer.motion.is_standing();
    let is_hurt = killer.is_hurt(&ground.parameters);
    let is_whole = killer.health == FULL_HEALTH;
    let repairs =
        Loadout::of(id, &ground.parameters).has_drones & !is_whole & (killer.items[REPAIR_PACKS] > 0);

    let alone = Membership { leader: id, serial: 0, has_arrived: false };
    let member = select_unpredictable(killer.group.is_some(), killer.group, Some(alone)).unwrap_or(alone);
    let is_forming = ground.groups.stage(member) == Stage::Forming;
    let target = killer.target().map_or(killer.motion.cell(), |target| target.cell);
    let is_near = is_within(killer.motion.position, target.centre(), NEAR_TILES);

    let bit = |state: State, is_calm: bool| u32::from(is_calm) << state as u32;
    let waits_for_group = is_forming & (is_moving | member.has_arrived);
    let calm_states = bit(State::Walking, is_moving)
        | bit(State::Leader, waits_for_group)
        | bit(State::Follower, waits_for_group)
        | bit(State::Approach, is_moving & !is_hurt & !is_near)
        | bit(State::Retreat, is_moving)
        | bit(State::GoHome, is_moving & (!is_whole | (killer.items[FUEL] == 0)));
    (calm_states & bit(killer.state, true) != 0) & !repairs
}
