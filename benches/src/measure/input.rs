//! Makes and weighs an input.

use swarmbench_reports::Case;

use super::{Harness, thumbnail};
use crate::{
    contract::{
        Error, Failure, Fault, Footprint, Request,
        erased::{AnyWorkload, Input},
    },
    host::allocator,
};

/// An input with the heap that it holds.
pub(crate) struct MadeInput {
    pub(crate) input: Input,
    pub(crate) bytes: u64,
}

impl MadeInput {
    pub(crate) fn new(
        harness: &Harness,
        workload: &AnyWorkload,
        request: &Request,
        footprint: &Footprint,
    ) -> Result<Self, Failure> {
        harness.progress.show(0.0, "making the input".to_owned());
        let request = &Request { progress: Some(harness.progress.bar()), ..request.clone() };
        let made = harness.pools.untimed(|| allocator::counted(|| (workload.make)(request)));
        let (input, heap) = made.map_err(|fault| fault.within("making the input"))?;
        let mut input = input?;
        input.working_bytes = footprint.working_bytes;

        let is_from_file = !request.files.is_empty() && request.folder.is_none();
        if let Some(asked) = request.asked_size.filter(|&asked| is_from_file && asked != input.size()) {
            let name = request.input_name();
            return Err(Error::new(format!("--size is {asked}, but {name} has size {}", input.size())).into());
        }
        Ok(Self { input, bytes: heap.map_or(0, |heap| heap.kept_bytes) })
    }
}

impl Harness {
    /// Adds what `input` says of itself to its `cases`.
    pub(crate) fn describe_input<'a>(
        &self,
        input: &Input,
        request: &Request,
        cases: impl IntoIterator<Item = &'a mut Case>,
    ) -> Result<(), Fault> {
        let digest = self.pools.untimed(|| input.digest())?.to_string();
        let notes = self.pools.untimed(|| input.notes())?;
        // A fault in drawing costs only the picture.
        let picture = self.pools.untimed(|| thumbnail::of(input)).ok().flatten();
        for case in cases {
            case.picture.clone_from(&picture);
            case.size = if request.files.is_empty() { request.size() } else { input.size() } as u64;
            case.items = input.items() as u64;
            case.input.digest.clone_from(&digest);
            case.notes.splice(..0, notes.iter().cloned());
        }
        Ok(())
    }
}
