//! One case for another harness, such as `criterion`, to drive.

use std::time::Duration;

use crate::{
    contract::{
        Error, Failure, Request,
        erased::{AnyVariant, AnyWorkload},
    },
    host::machine,
    measure::{CaseRun, Harness, Settings},
    plan::OneCase,
};

/// A variant at one thread count, on its workload's tour input. The input is built, and the answer
/// verified, on the first call of [`Self::time`].
pub struct Timer<'a> {
    workload: &'a AnyWorkload,
    variant: &'a AnyVariant,
    threads: usize,
    ready: Option<(Harness, CaseRun)>,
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
        self.try_time(passes).map_err(|failure| match failure {
            Failure::Input(error) => error,
            Failure::Case(fault) => {
                Error::new(format!("{} is marked {}: {}", self.name(), fault.status, fault.reason))
            }
        })
    }

    fn try_time(&mut self, passes: u64) -> Result<Duration, Failure> {
        let ready = self.ready.take().map_or_else(|| self.prepare(), Ok)?;
        let (harness, run) = self.ready.insert(ready);
        Ok(Duration::from_secs_f64(run.time_passes(harness, passes)? * passes as f64 / 1e9))
    }

    fn size(&self) -> usize {
        self.workload.description.tour_size.unwrap_or(self.workload.description.size)
    }

    fn prepare(&self) -> Result<(Harness, CaseRun), Failure> {
        let harness = Harness::new(Settings::verifying(vec![self.threads]))?;
        let request =
            Request::by_default(&self.workload.description, machine::cores()).with_size(self.size());
        let case = OneCase::new(self.workload, self.variant, request, &harness.settings)?;
        let run = harness.progress.during(self.name(), || case.verified(&harness))?;
        Ok((harness, run))
    }
}
