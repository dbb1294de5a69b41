//! Checks the answers of timed passes. This catches a variant that is right only on its first pass, or only
//! when it is watched.

use crate::{
    contract::{Fault, Shape, Slice},
    measure::{CaseRun, Ended, Harness},
};

/// Judges what the last timed pass of `run` over `slice` has left.
pub(crate) fn check_timed_answer(
    harness: &Harness,
    run: &CaseRun,
    slice: Slice,
    ended: Ended,
) -> Result<(), Fault> {
    let sliced = harness.pools.untimed(|| run.input.part(slice))?;
    let input = sliced.as_ref().unwrap_or(&run.input);
    let method = run.method()?;
    let answered = harness.pools.on(run.case.threads, || ended.answer(method, input))?;
    let verdict = harness.pools.untimed(|| {
        if input.shape == Shape::Sequence {
            let mut frames = answered.frame_checksums.iter().zip(&run.expected.frame_checksums).enumerate();
            return match frames.find(|(_, (now, verified))| now != verified) {
                Some((frame, (now, verified))) => {
                    Err(Fault::wrong(format!("the checksum of frame {frame} is {now}, not {verified}")))
                }
                None => Ok(()),
            };
        }
        if let Some(whole) = &run.expected.answer {
            input.agree(&input.slice_answer(whole, slice), &answered.answer)?;
        } else if let Some(verified) = run.case.checksum.as_ref().filter(|_| slice == Slice::WHOLE) {
            let now = input.checksum(&answered.answer).to_string();
            if now != *verified {
                return Err(Fault::wrong(format!("its checksum is {now}, not {verified}")));
            }
        }
        input.validate(&answered.answer)
    });
    verdict?.map_err(|fault| fault.within("in a timed pass"))
}
