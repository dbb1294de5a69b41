//! The ants of a band walk. For a batch at a time they look and step, and their few claims are noted.

use swarmbench_engine::{prefetch, prefetch_far, vectorised};

use super::{
    batches::{BATCH, batches},
    decide::{Decision, Rules},
    look::{Surface, Views},
    read_ahead::ReadAhead,
    region::Region,
    selection::Selection,
    sweep::Shared,
};
use crate::ants::{
    ant::{Ant, Mind, Tile, opposite},
    food::AntClaim,
    ground::Ground,
    layout::Walls,
    random::Roll,
    table::AntColumnsMut,
};

/// One job's memory, which is small enough for its stack.
#[repr(align(64))]
pub(super) struct Walker {
    views: Views,
    rolls: [Roll; BATCH],
    /// 1 for an ant of the batch that may have something to claim.
    may_claim: [u16; BATCH],
    /// Such ants of earlier batches. They wait here while the food around them is fetched.
    claimants: Selection,
}

pub(super) fn walk(
    region: &mut Region,
    band: usize,
    shared: Shared,
    walker: &mut Walker,
    read_ahead: &mut ReadAhead,
) {
    let ground = shared.ground;
    let first_tile = region.first_tile() as u32;
    let width = ground.layout.width() as u32;
    let random = ground.random;
    let food_in_view = &shared.food_in_view.bits[..];
    let next_words = food_in_view.get((band + 1) * region.band_tiles / 32..).unwrap_or_default();
    let next_words = &next_words[..next_words.len().min(region.band_tiles / 32)];
    let batch_words = next_words.len().div_ceil(region.ants_of(band).len().div_ceil(BATCH).max(1));
    vectorised(
        #[inline(always)]
        || {
            for (batch, rows) in batches(region.ants_of(band)).enumerate() {
                for word in (0..batch_words).step_by(16) {
                    prefetch_far(next_words, batch * batch_words + word);
                }
                fetch_batch(&region.ants, rows.end);
                let surface = Surface { chemical: region.chemical, food_in_view, first_tile, width };
                let ants = region.ants.part(rows.clone());
                walker.views.look(&ants, surface, read_ahead);
                // A loop of its own, because one 32-bit value would halve the lanes of the next.
                for (roll, &id) in walker.rolls.iter_mut().zip(&*ants.id) {
                    *roll = random.roll(id);
                }
                walker.step(ants.x, ants.y, [ants.home_x, ants.home_y], ants.mind, ground);

                let earlier = walker.claimants.rows().len();
                walker.may_claim[rows.len()..].fill(0);
                walker.claimants.add(rows.start, &walker.may_claim, |may_claim| may_claim != 0);
                for &row in &walker.claimants.rows()[earlier..] {
                    fetch_food(&region.ants, row as usize, ground);
                }
                if !walker.claimants.has_room() {
                    note_claims(region, &mut walker.claimants, shared);
                }
            }
        },
    );
    note_claims(region, &mut walker.claimants, shared);
}

/// Starts loading the batch of ants from `first` on.
#[inline(always)]
fn fetch_batch(ants: &AntColumnsMut, first: usize) {
    #[inline(always)]
    fn lines<T>(column: &[T], first: usize) {
        (0..BATCH).step_by(64 / size_of::<T>()).for_each(|row| prefetch(column, first + row));
    }
    lines(ants.id, first);
    lines(ants.x, first);
    lines(ants.y, first);
    lines(ants.home_x, first);
    lines(ants.home_y, first);
    lines(ants.mind, first);
}

/// Starts loading the crumbs that the ant at `row` saw before its step.
#[inline(always)]
fn fetch_food(ants: &AntColumnsMut, row: usize, ground: &Ground) {
    let mind = ants.mind[row];
    let tile = Tile { x: ants.x[row], y: ants.y[row] }.beside(opposite(mind.heading()));
    let width = ground.food.width();
    let here = if mind.is_carrying() { width } else { ground.index(tile) };
    for index in [here - width, here, here + width] {
        prefetch_far(ground.food.cells(), index);
    }
}

/// Gives the bands the claims that `claimants` made before their step, by the reference's own rules.
fn note_claims(region: &mut Region, claimants: &mut Selection, Shared { ground, height, .. }: Shared) {
    let first_ant = region.first_ant() as u32;
    for &row in claimants.take(claimants.rows().len()) {
        let mut ant = Ant::from(region.ants.get(row as usize));
        ant.tile = ant.tile.beside(opposite(ant.mind.heading()));
        let claim =
            if ant.mind.is_carrying() { ground.claim_storage(&ant) } else { ground.claim_crumb(ant.tile) };
        let Some(claim) = claim else { continue };
        let band = match claim.crumb() {
            Some(tile) => tile / region.band_tiles,
            None => height.band_of_ant(Walls::of_nest(ant.home).last.y),
        };
        region.band(band).claims.push(AntClaim { claim, id: ant.id, row: first_ant + row });
    }
}

impl Walker {
    pub(super) fn new() -> Self {
        Self {
            views: Views::new(),
            rolls: [Roll::default(); BATCH],
            may_claim: [0; BATCH],
            claimants: Selection::new(),
        }
    }

    /// The columns that change are arguments of their own, which tells the compiler that they do
    /// not overlap.
    #[inline(always)]
    fn step(&mut self, x: &mut [u16], y: &mut [u16], home: [&[u16]; 2], mind: &mut [Mind], ground: &Ground) {
        let break_cycles = ground.parameters.break_cycles;
        let rules = Rules::new(&ground.parameters, ground.layout.surface());
        let count = x.len().min(BATCH);
        let y = &mut y[..count];
        let home_x = &home[0][..count];
        let home_y = &home[1][..count];
        let mind = &mut mind[..count];
        let Views { chemical: [north, east, south, west], sees_food, .. } = &self.views;
        for at in 0..count {
            let tile = Tile { x: x[at], y: y[at] };
            let home = Tile { x: home_x[at], y: home_y[at] };
            let mut ant = Ant { id: 0, tile, home, mind: mind[at] };
            let chemical = [north[at], east[at], south[at], west[at]];
            let Decision { step, may_claim } =
                rules.decide(&ant, chemical, sees_food[at] != 0, self.rolls[at]);
            ant.take(step, break_cycles);
            x[at] = ant.tile.x;
            y[at] = ant.tile.y;
            mind[at] = ant.mind;
            self.may_claim[at] = may_claim.into();
        }
    }
}
