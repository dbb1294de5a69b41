//! Which tiles can reach each other.

use crate::path::Map;

/// A label for each node. Every step can be taken back, so a path exists where two labels agree.
#[derive(Debug)]
pub(super) struct Components {
    labels: Vec<u32>,
}

impl Components {
    pub(super) fn new(map: &Map) -> Self {
        // A label is the first node of its component, and node 0 is always border.
        let mut labels = vec![0; map.node_count()];
        let mut waiting = std::collections::VecDeque::new();
        for first in map.open_nodes() {
            if labels[first as usize] == 0 {
                labels[first as usize] = first;
                waiting.push_back(first);
            }
            while let Some(node) = waiting.pop_front() {
                map.for_each_step(node, |next, _| {
                    if std::mem::replace(&mut labels[next as usize], first) == 0 {
                        waiting.push_back(next);
                    }
                });
            }
        }
        Self { labels }
    }

    /// A node of the component that has the most.
    pub(super) fn largest(&self) -> Option<u32> {
        let mut sizes = vec![0_u32; self.labels.len()];
        self.labels.iter().for_each(|&label| sizes[label as usize] += 1);
        (1..sizes.len() as u32)
            .filter(|&label| sizes[label as usize] > 0)
            .max_by_key(|&label| sizes[label as usize])
    }

    #[inline]
    pub(super) fn joined(&self, a: u32, b: u32) -> bool {
        self.labels[a as usize] == self.labels[b as usize]
    }
}
