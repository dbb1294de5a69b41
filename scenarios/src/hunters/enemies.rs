//! Nests and worms, at most one to a cell, and the cells that paths avoid because of them.

use glam::IVec2;
use swarmbench_engine::{BitGrid, Grid, prefetch};
use swarmbench_kernels::scan::Widener;

use super::{
    geometry::{CELL_TILES, Cell, is_within},
    land::Land,
    window::{Window, doubled},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Species {
    Nest,
    SmallWorm,
    MediumWorm,
    BigWorm,
    BehemothWorm,
}

impl Species {
    pub(super) const ALL: [Self; 5] =
        [Self::Nest, Self::SmallWorm, Self::MediumWorm, Self::BigWorm, Self::BehemothWorm];
    const HEALTH: [u16; 5] = [350, 200, 400, 750, 750];
    const RANGE_TILES: [u32; 5] = [0, 25, 30, 38, 48];
    const DAMAGE: [u32; 5] = [0, 36, 48, 72, 96];
}

/// A cell holds its enemy's species above this many bits of health, or 0.
const HEALTH_BITS: u16 = 10;
pub(super) const LONGEST_RANGE_CELLS: usize = Species::RANGE_TILES[4].div_ceil(CELL_TILES) as usize;

#[derive(Clone, Debug)]
pub(super) struct Enemies {
    pub(super) cells: Grid<u16>,
    pub(super) alive: BitGrid,
    pub(super) nests: BitGrid,
    /// Cells that hold water or an enemy.
    pub(super) obstacles: BitGrid,
    /// Cells within `clearance` of an obstacle.
    pub(super) avoided: BitGrid,
    clearance: usize,
    /// How many enemies stand in each row of chunks.
    pub(super) in_row: Vec<u32>,
}

impl Enemies {
    /// A map with no enemy yet.
    pub(super) fn new(land: &Land, clearance: usize) -> Self {
        let side = land.cells_across();
        let [alive, nests, mut obstacles, avoided] = [(); 4].map(|()| BitGrid::new(side, side));
        let stride = obstacles.words_per_row();
        for (at, word) in obstacles.words_mut().iter_mut().enumerate() {
            *word = doubled(land.water.row(at / stride / 2)[at % stride / 2], at % stride);
        }
        let cells = Grid::filled(side, side, 0);
        let mut enemies = Self {
            cells,
            alive,
            nests,
            obstacles,
            avoided,
            clearance: usize::MAX,
            in_row: vec![0; side / 2],
        };
        enemies.set_clearance(clearance);
        enemies
    }

    pub(super) fn set_clearance(&mut self, cells: usize) {
        if std::mem::replace(&mut self.clearance, cells) != cells {
            Widener::default().widen_rows(&self.obstacles, cells, 0..self.side(), &mut self.avoided);
        }
    }

    pub(super) fn side(&self) -> usize {
        self.cells.width()
    }

    #[inline]
    pub(super) fn is_at(&self, cell: Cell) -> bool {
        self.alive.get(cell.x.into(), cell.y.into())
    }

    /// Puts an enemy on `cell` unless water or another enemy is there, and says whether it did.
    pub(super) fn add(&mut self, cell: Cell, species: Species) -> bool {
        let (x, y) = cell.xy();
        if self.obstacles.get(x, y) {
            return false;
        }
        self.cells[(x, y)] = (species as u16) << HEALTH_BITS | Species::HEALTH[species as usize];
        self.alive.set(x, y, true);
        self.nests.set(x, y, species == Species::Nest);
        self.obstacles.set(x, y, true);
        Window::around((x, y), self.clearance, self.side()).fill(&mut self.avoided);
        self.in_row[y / 2] += 1;
        true
    }

    /// Damages the enemy on `cell`, if there is one, and says what it was if that killed it.
    pub(super) fn hit(&mut self, cell: Cell, damage: u16) -> Option<Species> {
        let (x, y) = cell.xy();
        let side = self.side();
        let held = &mut self.cells[(x, y)];
        if *held % (1 << HEALTH_BITS) > damage {
            *held -= damage;
            return None;
        }
        let species = Some(std::mem::take(held)).filter(|&held| held > 0)? >> HEALTH_BITS;
        for layer in [&mut self.alive, &mut self.nests, &mut self.obstacles] {
            layer.set(x, y, false);
        }
        for (x, y) in Window::around((x, y), self.clearance, side).places() {
            self.avoided.set(x, y, Window::around((x, y), self.clearance, side).has_any(&self.obstacles));
        }
        self.in_row[y / 2] -= 1;
        Some(Species::ALL[usize::from(species)])
    }

    /// The damage of one volley from every worm that reaches `position`, before resistance.
    #[inline]
    pub(super) fn volley_at(&self, position: IVec2) -> u32 {
        let mut damage = 0;
        let window = Window::around(Cell::at(position).xy(), LONGEST_RANGE_CELLS, self.side());
        window.for_each_one(&self.alive, |place| damage += self.damage_from(place, position));
        damage
    }

    /// What the enemy on one cell adds to [`Self::volley_at`].
    #[inline(always)]
    pub(super) fn damage_from(&self, (x, y): (usize, usize), position: IVec2) -> u32 {
        let species = usize::from(self.cells[(x, y)] >> HEALTH_BITS);
        let reaches = is_within(position, Cell::new(x, y).centre(), Species::RANGE_TILES[species]);
        u32::from(reaches) * Species::DAMAGE[species]
    }

    /// Starts loading the species and health of the enemy on one cell.
    #[inline(always)]
    pub(super) fn prefetch(&self, (x, y): (usize, usize)) {
        prefetch(self.cells.cells(), y * self.side() + x);
    }
}
