//! Makes a hierarchy whose vertices are some of a map's nodes.

use rayon::prelude::*;

use super::{Costs, DENSE_LINKS, Ground, Hierarchy, Link};
use crate::path::{Map, cost::Metric};

/// A [`Hierarchy`], and the way into it from a map.
#[derive(Debug)]
pub(in crate::path) struct MapHierarchy<const WAYS: usize> {
    /// The hierarchy's vertex at each node that has one.
    vertices: Vec<u32>,
    pub(in crate::path) hierarchy: Hierarchy<WAYS>,
}

impl<const WAYS: usize> MapHierarchy<WAYS> {
    /// The hierarchy over `nodes`, or `None` if their graph is too dense to contract.
    /// `for_each_link` gives the node and the costs of each link from a node, which `metric` does
    /// not exceed.
    pub(in crate::path) fn new(
        map: &Map,
        metric: Metric,
        nodes: &[u32],
        for_each_link: impl Fn(u32, &mut dyn FnMut(u32, Costs<WAYS>)) + Sync,
        core_limit: usize,
    ) -> Option<Self> {
        let degree = |&node: &u32| {
            let mut links = 0;
            for_each_link(node, &mut |_, _| links += 1);
            links
        };
        let degrees: Vec<usize> = nodes.par_iter().map(degree).collect();
        if nodes.len() > core_limit
            && degrees.iter().filter(|&&links| links > DENSE_LINKS).count() > core_limit / 2
        {
            return None;
        }

        let mut vertices = vec![0; map.node_count()];
        nodes.iter().zip(0..).for_each(|(&node, vertex)| vertices[node as usize] = vertex);
        let links_of = |(&node, degree): (&u32, usize)| {
            let mut links = Vec::with_capacity(degree);
            for_each_link(node, &mut |to, costs| links.push(Link::direct(vertices[to as usize], costs)));
            links
        };
        let graph = nodes.par_iter().zip(degrees).map(links_of).collect();
        let tiles = nodes.iter().map(|&node| map.tile(node)).collect();
        let ground = Ground { tiles, directions: map.movement().directions, metric };
        let (hierarchy, numbers) = Hierarchy::new(graph, &ground, core_limit);
        nodes.iter().zip(numbers).for_each(|(&node, number)| vertices[node as usize] = number);
        Some(Self { vertices, hierarchy })
    }

    #[inline]
    pub(in crate::path) fn vertex(&self, node: u32) -> u32 {
        self.vertices[node as usize]
    }
}
