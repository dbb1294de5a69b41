//! A uniform grid with a linked list for each cell, in which an item is moved without a rebuild.

use glam::IVec2;

use super::geometry::{APPROXIMATION_ERROR, Position, TILE_BITS, units};

const END: u32 = u32::MAX;

/// With so many lists for each item, most hold one cell or none.
const LISTS_PER_ITEM: usize = 2;

/// Items by cells that are `TILES` wide, a power of two. The endless plane is wrapped onto the lists, so
/// cells far apart may share one.
#[derive(Debug)]
pub(super) struct CellLists<const TILES: u32> {
    /// The first item of each list. There is a power of two of them.
    heads: Vec<u32>,
    nodes: Vec<Node>,
    /// The lists from a cell to the one below it.
    pitch: i32,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    cell: IVec2,
    next: u32,
}

impl<const TILES: u32> CellLists<TILES> {
    /// A grid of `positions`, numbered from 0.
    pub(super) fn new(positions: impl ExactSizeIterator<Item = Position>) -> Self {
        let mut lists = Self { heads: Vec::new(), nodes: Vec::new(), pitch: 1 };
        lists.rebuild(positions);
        lists
    }

    /// Makes room for rebuilds with up to so many `items`.
    pub(super) fn reserve(&mut self, items: usize) {
        self.heads.reserve_exact(list_count(items).saturating_sub(self.heads.len()));
        self.nodes.reserve_exact(items.saturating_sub(self.nodes.len()));
    }

    pub(super) fn rebuild(&mut self, positions: impl ExactSizeIterator<Item = Position>) {
        self.heads.clear();
        self.heads.resize(list_count(positions.len()), END);
        // An odd pitch lets a column of cells use every list.
        self.pitch = self.heads.len().isqrt() as i32 | 1;
        self.nodes.clear();
        self.nodes.extend(positions.enumerate().map(|(item, position)| {
            let cell = Self::cell(position);
            let list = list_of(cell, self.pitch, self.heads.len());
            Node { cell, next: std::mem::replace(&mut self.heads[list], item as u32) }
        }));
    }

    #[inline(always)]
    pub(super) fn cell(position: Position) -> IVec2 {
        (position.0 >> (TILE_BITS + TILES.ilog2())).as_ivec2()
    }

    #[inline]
    pub(super) fn move_to(&mut self, item: usize, position: Position) {
        let old = self.nodes[item];
        let cell = Self::cell(position);
        if cell == old.cell {
            return;
        }
        let list = self.list(old.cell);
        if self.heads[list] == item as u32 {
            self.heads[list] = old.next;
        } else {
            let mut before = self.heads[list] as usize;
            while self.nodes[before].next != item as u32 {
                before = self.nodes[before].next as usize;
            }
            self.nodes[before].next = old.next;
        }
        let list = self.list(cell);
        self.nodes[item] = Node { cell, next: std::mem::replace(&mut self.heads[list], item as u32) };
    }

    /// Visits each item in the cells within `radius` of `centre`.
    #[inline(always)]
    pub(super) fn for_each_near(&self, centre: Position, radius: f32, mut visit: impl FnMut(usize)) {
        let reach = units(radius + APPROXIMATION_ERROR);
        let low = Self::cell(Position(centre.0 - reach));
        let high = Self::cell(Position(centre.0 + reach));
        for y in low.y..high.y + 1 {
            for x in low.x..high.x + 1 {
                let cell = IVec2::new(x, y);
                let mut item = self.heads[self.list(cell)] as usize;
                while let Some(node) = self.nodes.get(item) {
                    if node.cell == cell {
                        visit(item);
                    }
                    item = node.next as usize;
                }
            }
        }
    }

    #[inline(always)]
    fn list(&self, cell: IVec2) -> usize {
        list_of(cell, self.pitch, self.heads.len())
    }
}

fn list_count(items: usize) -> usize {
    (LISTS_PER_ITEM * items).next_power_of_two()
}

#[inline(always)]
fn list_of(cell: IVec2, pitch: i32, lists: usize) -> usize {
    cell.y.wrapping_mul(pitch).wrapping_add(cell.x) as usize & (lists - 1)
}
