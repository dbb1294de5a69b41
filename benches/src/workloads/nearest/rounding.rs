//! Which other answers an honest program may give, if it rounds or breaks ties in another way.
//!
//! One other choice changes every later turn, so the answer is played through as it was given. A
//! target on the very edge of a cleared circle may be taken later, and need not be.

use swarmbench_kernels::{nearest::TargetIndex, neighbours::NeighbourGrid};

use super::Nearest;
use crate::workloads::columns::ROUNDING;

/// The first turn that no rounding or tie explains.
pub(super) fn first_fault(input: &Nearest, taken: &[i32]) -> Option<String> {
    let [inner, outer] = [1.0 - ROUNDING, 1.0 + ROUNDING].map(|scale| input.clear * scale as f32);
    let mut surely_left = TargetIndex::default();
    let mut all = NeighbourGrid::default();
    surely_left.rebuild(&input.targets);
    all.rebuild(&input.targets, input.clear);
    let mut is_gone = vec![false; input.targets.len()];
    for (turn, (&seeker, &id)) in input.seekers.iter().zip(taken).enumerate() {
        let distance = |target: glam::Vec2| target.as_dvec2().distance(seeker.as_dvec2());
        let own = usize::try_from(id)
            .ok()
            .filter(|&id| is_gone.get(id) == Some(&false))
            .map(|id| input.targets[id]);
        if own.is_none() && id != -1 {
            return Some(format!("taken[{turn}] is {id}, which is no target that is left"));
        }
        if let Some((nearer, place)) = surely_left.nearest(seeker)
            && own.is_none_or(|own| distance(own) > distance(place) * (1.0 + ROUNDING))
        {
            return Some(format!("taken[{turn}] is {id}, but {nearer} is left and nearer"));
        }
        if let Some(own) = own {
            surely_left.remove_within(own, outer, drop);
            all.for_each_within(own, inner, |other, _| is_gone[other as usize] = true);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn either_side_of_a_tie_is_followed_through() {
        let targets = vec![vec2(20.0, 0.0), vec2(-20.0, 0.0), vec2(30.0, 0.0), vec2(-36.0, 0.0)];
        let input = Nearest {
            targets,
            seekers: vec![vec2(0.0, 0.0); 3],
            clear: 16.0,
            note: None,
            is_from_file: false,
        };
        let fault = |taken: [i32; 3]| first_fault(&input, &taken);
        assert_eq!([[0, 1, -1], [1, 0, -1], [1, 0, 3]].map(fault), [None, None, None]);
        assert_eq!(fault([0, 1, 2]).unwrap(), "taken[2] is 2, which is no target that is left");
        assert_eq!(fault([1, 2, -1]).unwrap(), "taken[1] is 2, but 0 is left and nearer");
        assert_eq!(fault([1, -1, -1]).unwrap(), "taken[1] is -1, but 0 is left and nearer");
    }
}
