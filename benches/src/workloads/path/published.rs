//! The lengths that a `.scen` file publishes. Where one does not hold, the reference decides who is at fault.

use super::{PathAnswer, PathBatch, costs};
use crate::Error;

/// The reference answers so many of the disputed queries. If it sides with the variant on all of them, the file
/// has been shown to be unsound, and its other lengths are no evidence against anyone.
const ARBITRATED: usize = 16;

/// A message names so many lines.
const NAMED_LINES: usize = 12;

/// The least cost of the query at `index`, by `answer` unless that may have some slack.
pub(super) fn least(batch: &PathBatch, answer: &PathAnswer, index: usize) -> f64 {
    batch.least.as_ref().map_or(answer.get(index).cost(), |least| least[index])
}

/// The queries whose published length is not the least cost by `answer`.
fn disputed(batch: &PathBatch, answer: &PathAnswer) -> Vec<usize> {
    let lengths = batch.published.iter().flat_map(|(_, lengths)| lengths).enumerate();
    let disputed = lengths.filter(|&(index, length)| !length.admits(least(batch, answer, index)));
    disputed.map(|(index, _)| index).collect()
}

/// Gives the index of a query on which neither the file nor the reference agrees with `answer`, and the fault.
pub(super) fn check(batch: &PathBatch, answer: &PathAnswer) -> Result<(), (usize, String)> {
    let disputed = disputed(batch, answer);
    let Some((_, lengths)) = batch.published.as_ref().filter(|_| !disputed.is_empty()) else { return Ok(()) };
    let indices: Vec<usize> = disputed.iter().copied().step_by(disputed.len().div_ceil(ARBITRATED)).collect();
    for (&index, by_reference) in indices.iter().zip(costs::by_reference(batch, &indices)) {
        let cost = least(batch, answer, index);
        if cost != by_reference {
            let published = lengths[index];
            return Err((
                index,
                format!(
                    " costs {cost}, but the published length is {published} and the reference's {by_reference}"
                ),
            ));
        }
    }
    Ok(())
}

/// The lines of the file that a confirmed `answer` contradicts.
pub(super) fn fault(batch: &PathBatch, answer: &PathAnswer) -> Option<Error> {
    let (file, lengths) = batch.published.as_ref()?;
    let disputed = disputed(batch, answer);
    let &first = disputed.first()?;
    let lines = disputed.iter().take(NAMED_LINES).map(|&index| lengths[index].line().to_string());
    let more = (disputed.len() > NAMED_LINES).then(|| format!("and {} more", disputed.len() - NAMED_LINES));
    let cause = format!(
        "the published length is {}, but the shortest path costs {}; {} of {} lengths do not fit the map (lines {})",
        lengths[first],
        least(batch, answer, first),
        disputed.len(),
        lengths.len(),
        lines.chain(more).collect::<Vec<_>>().join(", "),
    );
    Some(Error::at_line(file.as_ref(), lengths[first].line(), cause))
}

#[cfg(test)]
mod tests {
    use swarmbench_kernels::path::{AStar, Batch, Paths, Planner};

    use super::*;
    use crate::{Request, Source, Workload, contract::InputFile};

    fn answer_of(planner: &impl Planner, batch: &PathBatch) -> PathAnswer {
        let mut paths = Paths::default();
        Batch::new(planner).run(planner, &batch.queries, &mut paths);
        batch.answer(paths)
    }

    /// This is what catches a variant on a query that the reference had no time to check.
    #[test]
    fn a_legal_path_that_both_the_file_and_the_reference_beat_is_wrong() {
        let folder = tempfile::tempdir().unwrap();
        let mut request = Request::by_default(&PathBatch::describe(), 1);
        // The way that first heads for the goal ends up longer than the one below the wall.
        let map =
            "type octile\nheight 5\nwidth 9\nmap\n.........\n.......@.\n.......@.\n.@@@@@@@.\n.........\n";
        for (source, text) in [(Source::Map, map), (Source::Scen, "version 1\n0 m 9 5 0 2 8 3 11\n")] {
            let file = folder.path().join(source.option());
            std::fs::write(&file, text).unwrap();
            request.files.push(InputFile::new(source, &file));
        }
        let batch = PathBatch::make(&request).unwrap();
        assert_eq!(batch.validate(&answer_of(&AStar::new(&batch.map), &batch)), Ok(()));
        let fault = batch.validate(&answer_of(&AStar::with_slack(&batch.map, 100.0), &batch)).unwrap_err();
        assert!(fault.contains("but the published length is 11 and the reference's 11"), "{fault}");
    }
}
