//! How a killer moves: in straight legs along its route, back down it, or round its cell.

use glam::IVec2;

use super::geometry::{Cell, TILE};

pub(super) const TILES_A_TICK: f64 = 0.213;

/// The bits of a step below the unit of position. With them no leg strays from its line.
const STEP_BITS: u32 = 20;

/// A circle of 5 tiles, which stays within its cell and so on dry land.
const CIRCLE: [[i32; 2]; 6] = [[5, 0], [3, 4], [-3, 4], [-5, 0], [-3, -4], [3, -4]];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Course {
    Stand,
    /// With the corner that it heads for.
    Circle(u8),
    /// As far as this point of the route.
    Forward(u32),
    /// For this many ticks after the present leg.
    Back(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Gait {
    pub(super) position: IVec2,
    step: IVec2,
    /// Where the leg ends, and in how many ticks.
    end: IVec2,
    left: u32,
    /// The tick for which `position` holds.
    clock: u32,
    course: Course,
    /// The point of the route that it heads for or stands on.
    next: u32,
    /// The turning points of its path, from the cell in which it began.
    pub(super) route: Vec<Cell>,
}

impl Gait {
    pub(super) fn standing(position: IVec2, clock: u32, route: Vec<Cell>) -> Self {
        Self {
            position,
            step: IVec2::ZERO,
            end: position,
            left: 0,
            clock,
            course: Course::Stand,
            next: 0,
            route,
        }
    }

    pub(super) fn cell(&self) -> Cell {
        Cell::at(self.position)
    }

    pub(super) fn is_standing(&self) -> bool {
        self.course == Course::Stand
    }

    pub(super) fn halt(&mut self) {
        (self.course, self.left) = (Course::Stand, 0);
    }

    pub(super) fn circle(&mut self) {
        self.course = Course::Circle(0);
        self.begin_next_leg();
    }

    /// Begins a new route, and stops at its point `last`.
    pub(super) fn set_out(&mut self, last: usize) {
        self.next = 0;
        self.go_on(last);
    }

    /// Goes on along its route, and stops at its point `last`.
    pub(super) fn go_on(&mut self, last: usize) {
        self.course = Course::Forward(last as u32);
        self.head_for(self.route[self.next as usize].centre());
    }

    /// Retraces its steps for `tiles`, or to where its route began.
    pub(super) fn turn_back(&mut self, tiles: u32) {
        self.course = Course::Back((f64::from(tiles) / TILES_A_TICK).round() as u32);
        self.begin_next_leg();
    }

    /// Moves on to tick `now`. One call or one for each tick give the same result.
    #[inline]
    pub(super) fn walk_to(&mut self, now: u32) {
        let mut ticks = now - std::mem::replace(&mut self.clock, now);
        while ticks >= self.left {
            if self.is_standing() {
                return;
            }
            ticks -= self.left;
            self.position = self.end;
            self.begin_next_leg();
        }
        self.left -= ticks;
        self.position = self.before_end(self.left);
    }

    fn begin_next_leg(&mut self) {
        match self.course {
            Course::Circle(corner) => {
                let corner = (usize::from(corner) + 1) % CIRCLE.len();
                self.course = Course::Circle(corner as u8);
                self.head_for(self.cell().centre() + IVec2::from(CIRCLE[corner]) * TILE);
            }
            Course::Forward(last) if self.next < last => {
                self.next += 1;
                self.head_for(self.route[self.next as usize].centre());
            }
            Course::Back(allowed) if allowed > 0 && self.next > 0 => {
                self.next -= 1;
                self.head_for(self.route[self.next as usize].centre());
                if self.left > allowed {
                    (self.left, self.end) = (allowed, self.before_end(self.left - allowed));
                }
                self.course = Course::Back(allowed - self.left);
            }
            _ => self.halt(),
        }
    }

    fn head_for(&mut self, end: IVec2) {
        let offset = end - self.position;
        self.left = (offset.as_dvec2().length() / (TILES_A_TICK * f64::from(TILE)) + 0.999) as u32;
        self.step = ((offset.as_i64vec2() << STEP_BITS) / i64::from(self.left.max(1))).as_ivec2();
        self.end = end;
    }

    /// Where it is `ticks` before the end of this leg.
    #[inline]
    fn before_end(&self, ticks: u32) -> IVec2 {
        self.end - ((self.step.as_i64vec2() * i64::from(ticks)) >> STEP_BITS).as_ivec2()
    }
}
