//! Grouping that keeps the order.

use std::{collections::HashMap, hash::Hash};

/// Splits `items` into those with equal keys, keeping their order.
pub(crate) fn gather<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut places = HashMap::new();
    let mut parts = Vec::<Vec<T>>::new();
    for item in items {
        let place = *places.entry(key(&item)).or_insert(parts.len());
        if place == parts.len() {
            parts.push(Vec::new());
        }
        parts[place].push(item);
    }
    parts
}

/// `items` without repeats, each where it first appears.
pub(crate) fn distinct<T: Hash + Eq + Clone>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    gather(items, T::clone).into_iter().filter_map(|mut same| same.pop()).collect()
}
