//! How a killer moves: in straight legs along its route, back down it, or round its cell.

use std::hint::select_unpredictable;

use glam::IVec2;
use swarmbench_engine::prefetch;

use super::geometry::{Cell, TILE};

pub(super) const TILES_PER_TICK: f64 = 0.213;

/// The bits of a step below the unit of position. With these bits no leg strays from its line.
const STEP_BITS: u32 = 20;

/// A circle of 5 tiles, which stays within its cell and so on dry land.
const CIRCLE: [[i32; 2]; 6] = [[5, 0], [3, 4], [-3, 4], [-5, 0], [-3, -4], [3, -4]];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Mode {
    Stand,
    /// Circling, with the corner that the killer heads for.
    Circle(u8),
    /// Going forward as far as this point of the route.
    Forward(u32),
    /// Going back for this many ticks after the present leg.
    Back(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Motion {
    pub(super) position: IVec2,
    step: IVec2,
    /// Where the leg ends, and in how many ticks.
    end: IVec2,
    left: u32,
    /// The tick for which `position` holds.
    clock: u32,
    mode: Mode,
    /// The point of the route that the killer heads for or stands on.
    next: u32,
    /// The turning points of the killer's path, from the cell in which it began.
    pub(super) route: Vec<Cell>,
}

impl Motion {
    pub(super) fn standing(position: IVec2, clock: u32, route: Vec<Cell>) -> Self {
        Self { position, step: IVec2::ZERO, end: position, left: 0, clock, mode: Mode::Stand, next: 0, route }
    }

    pub(super) fn cell(&self) -> Cell {
        Cell::at(self.position)
    }

    /// The cell that stands for the killer's chunk.
    #[inline]
    pub(super) fn chunk_cell(&self) -> Cell {
        let (x, y) = self.cell().chunk();
        Cell::of_chunk(x, y)
    }

    pub(super) fn is_standing(&self) -> bool {
        self.mode == Mode::Stand
    }

    pub(super) fn halt(&mut self) {
        self.mode = Mode::Stand;
        self.left = 0;
    }

    pub(super) fn circle(&mut self) {
        self.mode = Mode::Circle(0);
        self.begin_next_leg();
    }

    /// Begins a new route, and stops at its point `last`.
    pub(super) fn set_out(&mut self, last: usize) {
        self.next = 0;
        self.go_on(last);
    }

    /// Goes on along its route, and stops at its point `last`.
    pub(super) fn go_on(&mut self, last: usize) {
        self.mode = Mode::Forward(last as u32);
        self.head_for(self.route[self.next as usize].centre());
    }

    /// Retraces its steps for `tiles`, or to where its route began.
    pub(super) fn turn_back(&mut self, tiles: u32) {
        self.mode = Mode::Back((f64::from(tiles) / TILES_PER_TICK).round() as u32);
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

    /// Does what [`Self::walk_to`] does unless a leg would end, and says whether it did. It has no branch.
    #[inline(always)]
    pub(super) fn walk_within_leg(&mut self, now: u32) -> bool {
        let ticks = now - self.clock;
        let is_on_leg = ticks < self.left;
        let is_done = is_on_leg | self.is_standing();
        self.left -= select_unpredictable(is_on_leg, ticks, 0);
        self.position = select_unpredictable(is_on_leg, self.before_end(self.left), self.position);
        self.clock = select_unpredictable(is_done, now, self.clock);
        is_done
    }

    /// Starts loading the part of the route where the killer is.
    #[inline(always)]
    pub(super) fn prefetch_route(&self) {
        prefetch(&self.route, self.next as usize);
    }

    fn begin_next_leg(&mut self) {
        match self.mode {
            Mode::Circle(corner) => {
                let corner = (usize::from(corner) + 1) % CIRCLE.len();
                self.mode = Mode::Circle(corner as u8);
                self.head_for(self.cell().centre() + IVec2::from(CIRCLE[corner]) * TILE);
            }
            Mode::Forward(last) if self.next < last => {
                self.next += 1;
                self.head_for(self.route[self.next as usize].centre());
            }
            Mode::Back(allowed) if allowed > 0 && self.next > 0 => {
                self.next -= 1;
                self.head_for(self.route[self.next as usize].centre());
                if self.left > allowed {
                    self.end = self.before_end(self.left - allowed);
                    self.left = allowed;
                }
                self.mode = Mode::Back(allowed - self.left);
            }
            _ => self.halt(),
        }
    }

    fn head_for(&mut self, end: IVec2) {
        let offset = end - self.position;
        self.left = (offset.as_dvec2().length() / (TILES_PER_TICK * f64::from(TILE)) + 0.999) as u32;
        self.step = ((offset.as_i64vec2() << STEP_BITS) / i64::from(self.left.max(1))).as_ivec2();
        self.end = end;
    }

    /// Where the killer is `ticks` before the end of this leg.
    #[inline]
    fn before_end(&self, ticks: u32) -> IVec2 {
        self.end - ((self.step.as_i64vec2() * i64::from(ticks)) >> STEP_BITS).as_ivec2()
    }
}
