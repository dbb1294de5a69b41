//! One case for another harness, such as `criterion`, to drive.

use std::time::Duration;

use crate::{
    Error, Request,
    contract::erased::{AnyVariant, AnyWorkload},
    harness::{Fault, Field, Harness, Plan, Settings, Stop},
    machine,
};

/// A variant at one thread count, on its workload's tour input. The input is built, and the answer
/// verified, on the first call of [`Self::time`].
pub struct Timer<'a> {
    workload: &'a AnyWorkload,
    variant: &'a AnyVariant,
    threads: usize,
    ready: Option<(Harness, Field)>,
}

impl<'a> Timer<'a> {
    pub(crate) fn all(workload: &'a AnyWorkload) -> impl Iterator<Item = Self> {
        workload.variants.iter().flat_map(move |variant| {
            machine::one_and_all_cores().into_iter().map(move |threads| Self {
                workload,
                variant,
                threads,
                ready: None,
            })
        })
    }

    /// `workload/variant/size/threads`.
    pub fn name(&self) -> String {
        format!("{}/{}/{}/{}", self.workload.description.name, self.variant.name, self.size(), self.threads)
    }

    /// The time of so many passes, without restores. It is an error if the variant is wrong, fails
    /// or cannot serve the input.
    pub fn time(&mut self, passes: u64) -> Result<Duration, Error> {
        let name = self.name();
        let refuse =
            |fault: Fault| Error::new(format!("{name} is marked {}: {}", fault.status, fault.reason));
        let (harness, field) = match self.ready.take() {
            Some(ready) => self.ready.insert(ready),
            None => self.ready.insert(self.prepare()?.map_err(refuse)?),
        };
        let pass_ns = field.sample(harness, 0, Stop::Passes(passes)).map_err(refuse)?;
        Ok(Duration::from_secs_f64(pass_ns * passes as f64 / 1e9))
    }

    fn size(&self) -> usize {
        self.workload.description.tour_size.unwrap_or(self.workload.description.size)
    }

    fn prepare(&self) -> Result<Result<(Harness, Field), Fault>, Error> {
        let harness = Harness::new(Settings::verifying(vec![self.threads]))?;
        let request = Request::by_default(&self.workload.description, self.threads).with_size(self.size());
        let requests = vec![request];
        let plan = Plan {
            workload: self.workload,
            variants: vec![self.variant],
            guests: Vec::new(),
            named: true,
            requests,
            across: None,
        };
        Ok(Field::checked(&harness, &plan, &plan.requests[0])?.map(|field| (harness, field)))
    }
}
