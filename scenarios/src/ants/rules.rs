//! The six rules, for one ant at a time. The first that matches wins.

use super::{
    ant::{Ant, HEADINGS, Heading, Step, opposite},
    food::Claim,
    ground::Ground,
    random::Roll,
};

/// Some of the four headings, a bit for each.
#[derive(Clone, Copy)]
struct HeadingSet(u8);

/// For each [`HeadingSet`], how many headings it has, and which.
const MEMBERS: [(u16, [Heading; 4]); 16] = {
    let mut members = [(0, [0; 4]); 16];
    let mut pair = 0;
    while pair < 16 * 4 {
        let set = pair / 4;
        let way = pair % 4;
        if set >> way & 1 == 1 {
            let (count, headings) = &mut members[set];
            headings[*count as usize] = HEADINGS[way];
            *count += 1;
        }
        pair += 1;
    }
    members
};

impl HeadingSet {
    #[inline]
    fn such_that(test: impl Fn(usize) -> bool) -> Self {
        Self((0..4).fold(0, |ways, way| ways | u8::from(test(way)) << way))
    }

    #[inline]
    fn has(self, way: usize) -> bool {
        self.0 >> way & 1 == 1
    }

    #[inline]
    fn if_any(self) -> Option<Self> {
        (self.0 != 0).then_some(self)
    }

    /// The headings with the highest score.
    #[inline]
    fn best(self, scores: [u16; 4]) -> Self {
        let best = (0..4).map(|way| if self.has(way) { scores[way] } else { 0 }).fold(0, u16::max);
        Self(self.0 & Self::such_that(|way| scores[way] == best).0)
    }

    /// One of the headings, each as likely as the others.
    #[inline]
    fn pick(self, roll: Roll) -> Heading {
        let (count, headings) = &MEMBERS[usize::from(self.0 % 16)];
        headings[usize::from(roll.below(*count) % 4)]
    }
}

impl Ground {
    /// Moves `ant` one step by the rules. If it reached for a crumb or a storage tile, pass the
    /// claim to [`Self::grant`] once every ant has walked.
    #[inline(always)]
    pub fn walk(&self, ant: &mut Ant) -> Option<Claim> {
        let roll = self.random.roll(ant.id);
        let sure = |heading| Step { heading, is_doubtful: false };
        let (step, claim) = match (ant.mind.is_carrying(), ant.mind.is_underground()) {
            (true, true) => (sure(self.wander(ant, roll)), self.claim_storage(ant)),
            (true, false) => (sure(ant.homeward(roll)), None),
            (false, true) => (sure(self.wander(ant, roll)), None),
            (false, false) => match self.claim_crumb(ant.tile) {
                Some(claim) => (sure(ant.homeward(roll)), Some(claim)),
                None => (self.search(ant, roll), None),
            },
        };
        ant.take(step, self.parameters.break_cycles);
        claim
    }

    /// Rules 1 and 3: any way but straight back.
    #[inline]
    fn wander(&self, ant: &Ant, roll: Roll) -> Heading {
        let open = self.layout.around(ant).open(ant.tile);
        let back = opposite(ant.mind.heading());
        HeadingSet::such_that(|way| open[way] & (HEADINGS[way] != back)).pick(roll)
    }

    /// Rules 5 and 6, within the ant's range. With no range, colonies would drift apart for good.
    #[inline]
    fn search(&self, ant: &Ant, roll: Roll) -> Step {
        let parameters = &self.parameters;
        if ant.distance() > parameters.forage_range {
            return Step { heading: ant.homeward(roll), is_doubtful: true };
        }
        let cells = self.chemical.cells();
        let here = self.index(ant.tile);
        let width = self.chemical.width();
        let chemical = [cells[here - width], cells[here + 1], cells[here + width], cells[here - 1]];
        if parameters.follow_trails && !ant.mind.is_on_detour() {
            // A wall holds no chemical, and the threshold is at least 1.
            let is_barred = |way| parameters.break_cycles & (way as Heading == opposite(ant.mind.heading()));
            let trails =
                HeadingSet::such_that(|way| (chemical[way] >= parameters.trail_threshold) & !is_barred(way));
            if let Some(trails) = trails.if_any() {
                let outward = HeadingSet::such_that(|way| trails.has(way) & ant.outward()[way]).if_any();
                let heading = outward.unwrap_or(trails).best(chemical).pick(roll);
                return Step { heading, is_doubtful: outward.is_none() };
            }
        }
        let open = HeadingSet::such_that(|way| self.layout.surface().open(ant.tile)[way]);
        let ways = if parameters.explore_at_random { open } else { open.best(chemical.map(|level| !level)) };
        Step { heading: ways.pick(roll), is_doubtful: false }
    }
}
