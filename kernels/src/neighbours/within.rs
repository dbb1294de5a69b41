//! Finds the candidates of a leaf: the agents within the radius of the box around it.
//!
//! The tree is walked level by level, with no branch on a box. A level's list has a fixed length, and when
//! it is full, the walk goes down with what it has and comes back for the rest.

use swarmbench_engine::vectorised;

use super::{
    lanes::{LANES, write_lanes},
    pairs::TOGETHER,
    tree::{Bounds, MOST_LEVELS, Tree},
};

/// The most leaves or nodes that are opened in one go: nearly always all, at 30 neighbours an agent in 3D.
const OPENED: usize = 64;

const LIST: usize = OPENED * LANES + TOGETHER;

/// Places, leaves or nodes of one level that are within the radius, in rising order.
struct List {
    items: [u32; LIST],
    length: usize,
    /// How many of them have been opened.
    opened: usize,
}

impl List {
    #[inline]
    fn is_opened(&self) -> bool {
        self.opened == self.length
    }
}

/// The lists that hold places, leaves and the leaves' parents.
const PLACES: usize = 0;
const LEAVES: usize = 1;
const PARENTS: usize = 2;

pub(super) struct Walk {
    /// The places, then the leaves, then the nodes of each level.
    lists: [List; MOST_LEVELS + PARENTS],
    /// The parent of the last leaf.
    parent: Option<usize>,
    /// The list at which its leaves start: that of the parents near it if they are few, or else the root's.
    top: usize,
}

impl Walk {
    pub(super) fn new() -> Self {
        const EMPTY: List = List { items: [0; LIST], length: 0, opened: 0 };
        Self { lists: [EMPTY; _], parent: None, top: 0 }
    }

    /// Calls `visit` with each batch of the candidates of `leaf`, whose squared radius is `limit`.
    #[inline(always)]
    pub(super) fn for_each_batch<const D: usize>(
        &mut self,
        tree: &Tree<D>,
        leaf: usize,
        limit: f32,
        mut visit: impl FnMut(&[[u32; TOGETHER]]),
    ) {
        self.for_each_list(tree, leaf, limit, PLACES, |List { items, length, .. }| {
            items[*length..][..TOGETHER].fill(tree.nowhere());
            visit(items[..length.next_multiple_of(TOGETHER)].as_chunks().0);
        });
    }

    /// Calls `visit` with each batch of the leaves whose boxes are near that of `leaf`, itself among them.
    #[inline(always)]
    pub(super) fn for_each_batch_of_leaves<const D: usize>(
        &mut self,
        tree: &Tree<D>,
        leaf: usize,
        limit: f32,
        mut visit: impl FnMut(&[u32]),
    ) {
        self.for_each_list(tree, leaf, limit, LEAVES, |list| visit(&list.items[..list.length]));
    }

    /// Calls `visit` each time that the list at `bottom` has been refilled.
    #[inline(always)]
    fn for_each_list<const D: usize>(
        &mut self,
        tree: &Tree<D>,
        leaf: usize,
        limit: f32,
        bottom: usize,
        mut visit: impl FnMut(&mut List),
    ) {
        if self.parent != Some(leaf / LANES) {
            self.enter(tree, leaf / LANES, limit);
        }
        self.lists[self.top].opened = 0;
        let mut unfinished = Some(self.top);
        while let Some(depth) = unfinished {
            self.descend(tree, depth, bottom, &tree.bounds_of(leaf), limit);
            visit(&mut self.lists[bottom]);
            unfinished = (bottom + 1..=self.top).find(|&depth| !self.lists[depth].is_opened());
        }
    }

    /// Does the part of the walk that the leaves of `parent` can share.
    fn enter<const D: usize>(&mut self, tree: &Tree<D>, parent: usize, limit: f32) {
        self.parent = Some(parent);
        self.top = PARENTS + tree.levels() - 1;
        let root = &mut self.lists[self.top];
        root.items[0] = 0;
        root.length = 1;
        root.opened = 0;
        if tree.levels() > 1 {
            self.descend(
                tree,
                self.top,
                PARENTS,
                &tree.level(1)[parent / LANES].child(parent % LANES),
                limit,
            );
            if self.lists[PARENTS].length <= OPENED
                && self.lists[PARENTS + 1..=self.top].iter().all(List::is_opened)
            {
                self.top = PARENTS;
            }
        }
    }

    /// Opens each list in turn, `from` one depth down `to` another.
    #[inline(never)]
    fn descend<const D: usize>(
        &mut self,
        tree: &Tree<D>,
        from: usize,
        to: usize,
        own: &Bounds<D>,
        limit: f32,
    ) {
        vectorised(
            #[inline(always)]
            || {
                let own = *own;
                for depth in (PARENTS.max(to + 1)..from + 1).rev() {
                    let nodes = tree.level(depth - PARENTS);
                    self.open(
                        depth,
                        #[inline(always)]
                        move |node| nodes[node].near(&own, limit),
                    );
                }
                if to == PLACES {
                    let leaves = tree.leaves();
                    self.open(
                        LEAVES,
                        #[inline(always)]
                        move |leaf| leaves[leaf].near(&own, limit),
                    );
                }
            },
        );
    }

    /// Refills the list under `depth` with the children that are `near`.
    #[inline(always)]
    fn open(&mut self, depth: usize, near: impl Fn(usize) -> u16) {
        let (below, above) = self.lists.split_at_mut(depth);
        let children = &mut below[depth - 1];
        let parents = &mut above[0];
        let unopened = &parents.items[parents.opened..parents.length];
        let opened = &unopened[..unopened.len().min(OPENED)];
        // In one loop, each test would wait for the one before to say where the list ends.
        let mut masks = [0; OPENED];
        for (mask, &parent) in masks.iter_mut().zip(opened) {
            *mask = near(parent as usize);
        }
        let mut length = 0;
        for (&mask, &parent) in masks.iter().zip(opened) {
            length += write_lanes(&mut children.items[length..], parent * LANES as u32, mask);
        }
        parents.opened += opened.len();
        children.length = length;
        children.opened = 0;
    }
}
