//! The six rules without a branch, so that the compiler decides for a register of ants at once.
//!
//! Every rule but homing comes to the same thing: of some allowed headings, take one of those with
//! the best score. So each ant works out all of them, and its state only selects masks and scores.

use crate::ants::{
    Ant,
    ant::{HEADINGS, Step, opposite},
    dice::Roll,
    layout::Walls,
    parameters::Parameters,
};

#[inline(always)]
fn each<T>(of: impl Fn(usize) -> T) -> [T; 4] {
    [of(0), of(1), of(2), of(3)]
}

#[inline(always)]
fn any([north, east, south, west]: [bool; 4]) -> bool {
    north | east | south | west
}

/// The step of `ant`, given the `chemical` beside it, and whether it may have something to claim.
#[inline(always)]
pub(super) fn decide(
    ant: &Ant,
    chemical: [u16; 4],
    sees_food: bool,
    roll: Roll,
    parameters: &Parameters,
    surface: Walls,
) -> (Step, bool) {
    let (is_carrying, is_below) = (ant.mind.is_carrying(), ant.mind.is_underground());
    let is_searching = !is_below & !is_carrying & !sees_food;
    let is_too_far = is_searching & (ant.distance() > parameters.forage_range);
    let is_homing = (!is_below & !is_searching) | is_too_far;
    let may_follow = parameters.follow_trails & is_searching & !is_too_far & !ant.mind.is_on_detour();

    let is_back = each(|way| HEADINGS[way] == opposite(ant.mind.heading()));
    let is_strong = each(|way| chemical[way] >= parameters.trail_threshold);
    let trails = each(|way| may_follow & is_strong[way] & !(parameters.break_cycles & is_back[way]));
    let outward = each(|way| trails[way] & ant.outward()[way]);
    let (is_following, has_outward) = (any(trails), any(outward));

    let (above, below) = (surface.open(ant.tile), Walls::of_nest(ant.home).open(ant.tile));
    let open = each(|way| (is_below & below[way] & !is_back[way]) | (!is_below & above[way]));
    let allowed = each(|way| outward[way] | (!has_outward & trails[way]) | (!is_following & open[way]));

    // A follower scores the chemical, an explorer its complement, and a wanderer nothing.
    let flip = if is_following { 0 } else { u16::MAX };
    let keep = if is_following | !(is_below | parameters.explore_at_random) { u16::MAX } else { 0 };
    let scores = each(|way| if allowed[way] { (chemical[way] ^ flip) & keep } else { 0 });
    let best = scores[0].max(scores[1]).max(scores[2].max(scores[3]));
    let tied = each(|way| u16::from(allowed[way] & (scores[way] == best)));

    // The heading is the number of ways at whose end the tied ones so far are still being skipped.
    let so_far = [tied[0], tied[0] + tied[1], tied[0] + tied[1] + tied[2]];
    let skipped = roll.below(so_far[2] + tied[3]);
    let is_past = |way: usize| u16::from(so_far[way] <= skipped);
    let (picked, homeward) = (is_past(0) + is_past(1) + is_past(2), ant.homeward(roll));

    let step = Step {
        heading: if is_homing { homeward } else { picked },
        is_doubtful: is_too_far | (is_following & !has_outward),
    };
    (step, (is_carrying & is_below) | (!is_carrying & !is_below & sees_food))
}
