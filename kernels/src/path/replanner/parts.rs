//! The connected parts of a grid, kept up to date one tile at a time.
//!
//! A diagonal step needs both tiles beside it open, so straight steps alone decide what is connected.

use crate::path::{
    Map,
    leg::{DOWN, LEFT, RIGHT, UP},
};

const STRAIGHTS: [usize; 4] = [UP, RIGHT, DOWN, LEFT];

const WALL: u32 = 0;

/// The labels from 1 up to this one mark what each flood of a split has reached.
const LAST_FLOOD: u32 = STRAIGHTS.len() as u32;

/// A label for each node. A path exists where two labels agree.
#[derive(Debug, Default)]
pub(super) struct Parts {
    labels: Vec<u32>,
    /// The nodes that have each label.
    sizes: Vec<u32>,
    free_labels: Vec<u32>,
    floods: [Vec<u32>; STRAIGHTS.len()],
}

impl Parts {
    pub(super) fn new(map: &Map) -> Self {
        let mut parts = Self::default();
        parts.label_all(map);
        parts
    }

    #[inline]
    pub(super) fn joined(&self, a: u32, b: u32) -> bool {
        self.labels[a as usize] == self.labels[b as usize]
    }

    /// The nodes in the part of the open `node`.
    pub(super) fn size_at(&self, node: u32) -> u32 {
        self.sizes[self.labels[node as usize] as usize]
    }

    pub(super) fn largest_size(&self) -> u32 {
        self.sizes.iter().copied().max().unwrap_or(0)
    }

    /// Catches up with `map`, in which only the `changed` nodes differ.
    pub(super) fn repair(&mut self, map: &Map, changed: &[u32]) {
        let mut visited = 0;
        for &node in changed {
            if visited > map.node_count() {
                return self.label_all(map);
            }
            visited += match (self.labels[node as usize] != WALL, map.is_open(node)) {
                (false, true) => self.open(map, node),
                (true, false) => self.close(map, node),
                _ => 0,
            };
        }
    }

    fn label_all(&mut self, map: &Map) {
        const UNSEEN: u32 = LAST_FLOOD;
        self.labels.clear();
        self.labels.extend(map.weights().iter().map(|&weight| if weight == 0 { WALL } else { UNSEEN }));
        self.sizes.clear();
        self.sizes.resize(LAST_FLOOD as usize + 1, 0);
        self.free_labels.clear();
        for node in map.open_nodes() {
            if self.labels[node as usize] == UNSEEN {
                let label = self.new_label();
                self.sizes[label as usize] = self.relabel(map, node, label) as u32;
            }
        }
    }

    fn new_label(&mut self) -> u32 {
        self.free_labels.pop().unwrap_or_else(|| {
            self.sizes.push(0);
            self.sizes.len() as u32 - 1
        })
    }

    fn shrink(&mut self, label: u32, by: usize) {
        self.sizes[label as usize] -= by as u32;
        if self.sizes[label as usize] == 0 {
            self.free_labels.push(label);
        }
    }

    /// Gives `label` to `first` and to all that hangs together with it under one label, and counts them.
    fn relabel(&mut self, map: &Map, first: u32, label: u32) -> usize {
        let former = std::mem::replace(&mut self.labels[first as usize], label);
        let waiting = &mut self.floods[0];
        waiting.clear();
        waiting.push(first);
        let mut count = 0;
        while let Some(node) = waiting.pop() {
            count += 1;
            for next in [UP, DOWN, LEFT, RIGHT].map(|direction| map.beside(node, direction)) {
                if self.labels[next as usize] == former {
                    self.labels[next as usize] = label;
                    waiting.push(next);
                }
            }
        }
        count
    }

    /// Joins the parts around `node` to the largest of them, and counts the nodes visited.
    fn open(&mut self, map: &Map, node: u32) -> usize {
        let around = STRAIGHTS.map(|direction| map.beside(node, direction));
        let labels = around.into_iter().map(|next| self.labels[next as usize]).filter(|&label| label != WALL);
        let label =
            labels.max_by_key(|&label| self.sizes[label as usize]).unwrap_or_else(|| self.new_label());
        self.labels[node as usize] = label;
        let mut gained = 1;
        for next in around {
            let former = self.labels[next as usize];
            if former != WALL && former != label {
                let count = self.relabel(map, next, label);
                self.shrink(former, count);
                gained += count;
            }
        }
        self.sizes[label as usize] += gained as u32;
        gained
    }

    /// Labels anew whatever a wall at `node` cuts off, and counts the nodes visited.
    fn close(&mut self, map: &Map, node: u32) -> usize {
        let label = std::mem::replace(&mut self.labels[node as usize], WALL);
        self.shrink(label, 1);
        // Each stretch of open tiles around the new wall starts one flood.
        let is_open = |direction: usize| self.labels[map.beside(node, direction) as usize] != WALL;
        let mut count = 0;
        for direction in STRAIGHTS {
            if is_open(direction) && !(is_open(direction + 7) && is_open(direction + 6)) {
                self.floods[count].clear();
                self.floods[count].push(map.beside(node, direction));
                count += 1;
            }
        }
        if count < 2 { 1 } else { self.split(map, label, count) }
    }

    /// Grows `count` floods in turn until all but one have met another or run dry. The time therefore
    /// follows the way round the wall or the smaller side, and not the part.
    fn split(&mut self, map: &Map, label: u32, count: usize) -> usize {
        let Self { labels, floods, .. } = self;
        (0..count).for_each(|flood| labels[floods[flood][0] as usize] = flood as u32 + 1);
        // Floods that have met share a group, which is named for one of them.
        let mut groups = [0, 1, 2, 3];
        let mut expanded = [0; STRAIGHTS.len()];
        let growing = loop {
            let mut growing = 0_u8;
            for flood in 0..count {
                let Some(&node) = floods[flood].get(expanded[flood]) else { continue };
                expanded[flood] += 1;
                for next in STRAIGHTS.map(|direction| map.beside(node, direction)) {
                    let met = labels[next as usize];
                    if met == label {
                        labels[next as usize] = flood as u32 + 1;
                        floods[flood].push(next);
                    } else if met != WALL && met != flood as u32 + 1 {
                        let merged = groups[met as usize - 1];
                        groups = groups.map(|group| if group == merged { groups[flood] } else { group });
                    }
                }
            }
            for flood in (0..count).filter(|&flood| expanded[flood] < floods[flood].len()) {
                growing |= 1 << groups[flood];
            }
            if growing.count_ones() < 2 {
                break growing;
            }
        };
        let mut group_labels = [None; STRAIGHTS.len()];
        for (flood, &group) in groups[..count].iter().enumerate() {
            let own = match growing >> group & 1 {
                1 => label,
                _ => *group_labels[group].get_or_insert_with(|| self.new_label()),
            };
            self.floods[flood].iter().for_each(|&node| self.labels[node as usize] = own);
            self.sizes[own as usize] += self.floods[flood].len() as u32;
        }
        let visited = self.floods[..count].iter().map(Vec::len).sum();
        self.shrink(label, visited);
        visited
    }
}
