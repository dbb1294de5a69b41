//! Checks an answer without playing it through.
//!
//! The answer itself says at which turn each target goes. Given that, every turn can be tested for
//! taking a target that is left, and a sample of turns for taking the nearest.

use rayon::prelude::*;
use swarmbench_kernels::neighbours::NeighbourGrid;

use super::Nearest;
use crate::workloads::columns;

/// Each sampled seeker looks at all targets, so a million of them take about half a second.
const SPOT_SEEKERS: usize = 500;

pub(super) fn first_fault(input: &Nearest, taken: &[i32]) -> Option<String> {
    let served =
        taken.iter().take_while(|&&id| usize::try_from(id).is_ok_and(|id| id < input.targets.len())).count();
    if let Some(turn) = (served..taken.len()).find(|&turn| taken[turn] != -1) {
        return Some(format!("taken[{turn}] is {}, which is no target that is left", taken[turn]));
    }
    let centres: Vec<_> = taken[..served].iter().map(|&id| input.targets[id as usize]).collect();
    let mut grid = NeighbourGrid::default();
    grid.rebuild(&centres, input.clear);
    let goes_at = |&target| {
        let mut first = usize::MAX;
        grid.for_each_within(target, input.clear, |turn, _| first = first.min(turn as usize));
        first
    };
    let gone: Vec<usize> = input.targets.par_iter().map(goes_at).collect();
    if let Some(turn) = (0..served).find(|&turn| gone[taken[turn] as usize] != turn) {
        let id = taken[turn];
        return Some(format!("taken[{turn}] is {id}, which seeker {} has cleared", gone[id as usize]));
    }
    let first_unserved = (served < taken.len()).then_some(served);
    columns::sampled_rows(served, SPOT_SEEKERS).chain(first_unserved).find_map_first(|turn| {
        let left = (0..).zip(&input.targets).zip(&gone).filter(|&(_, &gone)| gone >= turn);
        let ranks =
            left.map(|((id, target), _)| (target.distance_squared(input.seekers[turn]).to_bits(), id));
        let expected = ranks.min().map_or(-1, |(_, id)| id);
        (taken[turn] != expected).then(|| format!("taken[{turn}] is {}, not {expected}", taken[turn]))
    })
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn each_kind_of_wrong_answer_is_named() {
        let targets = vec![vec2(1.0, 0.0), vec2(10.0, 0.0), vec2(50.0, 0.0)];
        let input = Nearest {
            targets,
            seekers: vec![vec2(0.0, 0.0); 3],
            clear: 16.0,
            note: None,
            is_from_file: false,
        };
        let fault = |taken: [i32; 3]| first_fault(&input, &taken);
        assert_eq!(fault([0, 2, -1]), None);
        assert_eq!(fault([0, 1, 2]).unwrap(), "taken[1] is 1, which seeker 0 has cleared");
        assert_eq!(fault([1, 2, -1]).unwrap(), "taken[0] is 1, not 0");
        assert_eq!(fault([0, -1, -1]).unwrap(), "taken[1] is -1, not 2");
        assert_eq!(fault([0, 2, 3]).unwrap(), "taken[2] is 3, which is no target that is left");
    }
}
