//! The six rules without a branch, so that the compiler decides for a register of ants at once.
//!
//! Every rule but homing comes to the same thing: of some allowed headings, take one of those with
//! the best score. So each ant works out all of them, and its state only selects headings and scores.
//!
//! A set of headings is four bits of a 16-bit lane. As four `bool`s it would take four times the logic,
//! and AVX2 would pack each into bytes and back.

use std::hint::select_unpredictable as select;

use crate::ants::{
    ant::{Ant, Step, Tile},
    layout::Walls,
    parameters::Parameters,
    random::Roll,
};

/// The set of the headings that pass `test`.
#[inline(always)]
fn headings(test: impl Fn(usize) -> bool) -> u16 {
    let bit = |way: usize| select(test(way), 1 << way, 0);
    bit(0) | bit(1) | bit(2) | bit(3)
}

/// Every bit if `condition` holds, and otherwise none.
#[inline(always)]
fn all_if(condition: bool) -> u16 {
    u16::from(condition).wrapping_neg()
}

/// The parameters, in the form that costs an ant least.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    forage_range: u16,
    /// The least chemical of a trail.
    trail_threshold: u16,
    /// Masks of all bits or none.
    follows_trails: u16,
    breaks_cycles: u16,
    avoids_chemical: u16,
    surface: Walls,
}

pub(super) struct Decision {
    pub(super) step: Step,
    /// Whether the ant may have a crumb or a storage tile to claim.
    pub(super) may_claim: bool,
}

impl Rules {
    #[inline(always)]
    pub(super) fn new(parameters: &Parameters, surface: Walls) -> Self {
        // The compiler must not see that the masks come from `bool`s.
        std::hint::black_box(Self {
            forage_range: parameters.forage_range,
            trail_threshold: parameters.trail_threshold,
            follows_trails: all_if(parameters.follow_trails),
            breaks_cycles: all_if(parameters.break_cycles),
            avoids_chemical: all_if(!parameters.explore_at_random),
            surface,
        })
    }

    /// What `ant` does, given the `chemical` beside it. `sees_food` means nothing unless it is searching.
    #[inline(always)]
    pub(super) fn decide(self, ant: &Ant, chemical: [u16; 4], sees_food: bool, roll: Roll) -> Decision {
        let is_carrying = ant.mind.is_carrying();
        let is_below = ant.mind.is_underground();
        let is_searching = !is_below & !is_carrying & !sees_food;
        let is_too_far = is_searching & (ant.distance() > self.forage_range);
        let is_homing = (!is_below & !is_searching) | is_too_far;

        // Headings 0 to 3 have come from 2, 3, 0 and 1.
        let heading = ant.mind.heading();
        let back = select(heading & 2 == 0, 4, 1) * (1 + (heading & 1));
        let strong = headings(|way| chemical[way] >= self.trail_threshold);
        // A homing ant may have trails too, as its pick is not used.
        let trails = strong & self.follows_trails & !(back & self.breaks_cycles);
        let trails = select(is_below | ant.mind.is_on_detour(), 0, trails);
        let outward = trails & headings(|way| ant.outward()[way]);

        let nest = Walls::of_nest(ant.home);
        let corner = |below: Tile, above: Tile| Tile {
            x: select(is_below, below.x, above.x),
            y: select(is_below, below.y, above.y),
        };
        let walls = Walls {
            first: corner(nest.first, self.surface.first),
            last: corner(nest.last, self.surface.last),
        };
        let open = headings(|way| walls.open(ant.tile)[way]) & !select(is_below, back, 0);
        let allowed = select(outward != 0, outward, select(trails != 0, trails, open));

        // A follower scores the chemical, an explorer its complement, and a wanderer nothing.
        let flip = all_if(trails == 0);
        let keep = !flip | select(is_below, 0, self.avoids_chemical);
        let is_allowed = |way: usize| ((allowed << (15 - way)) as i16 >> 15) as u16;
        let score = |way: usize| (chemical[way] ^ flip) & keep & is_allowed(way);
        let best = score(0).max(score(1)).max(score(2).max(score(3)));
        let tied = allowed & headings(|way| score(way) == best);

        // The heading is the number of ways at whose end the tied ones so far are still being skipped.
        let up_to_north = tied & 1;
        let up_to_east = up_to_north + (tied >> 1 & 1);
        let up_to_south = up_to_east + (tied >> 2 & 1);
        let skipped = roll.below(up_to_south + (tied >> 3));
        let is_past = |tied: u16| u16::from(tied <= skipped);
        let picked = is_past(up_to_north) + is_past(up_to_east) + is_past(up_to_south);

        let step = Step {
            heading: select(is_homing, ant.homeward(roll), picked),
            is_doubtful: is_too_far | (is_searching & (outward == 0) & (trails != 0)),
        };
        Decision { step, may_claim: (is_carrying & is_below) | (!is_carrying & !is_below & sees_food) }
    }
}
