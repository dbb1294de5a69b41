//! One variant on one input and thread count, for the commands that run no more.

use super::{Fit, Select};
use crate::{
    contract::{
        Error, Failure, Footprint, Request, TUNED,
        erased::{AnyVariant, AnyWorkload},
    },
    measure::{CaseRun, Harness, MadeInput, Settings},
    subject::Group,
    verify,
};

pub(crate) struct OneCase<'a> {
    pub(crate) workload: &'a AnyWorkload,
    pub(crate) variant: &'a AnyVariant,
    pub(crate) request: Request,
    pub(crate) footprint: Footprint,
    pub(crate) fit: Fit,
}

impl<'a> OneCase<'a> {
    pub(crate) fn new(
        workload: &'a AnyWorkload,
        variant: &'a AnyVariant,
        request: Request,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let footprint = (workload.footprint)(&request)?;
        let (fit, _) = Fit::of(workload, &[footprint], settings.memory_bytes);
        Ok(Self { workload, variant, request, footprint, fit })
    }

    /// The one case that `select` gives of the workload `name`: the variant named, or else `tuned`.
    /// `doing` begins the message if it gives several.
    pub(crate) fn selected(
        select: &Select,
        all: &'a [AnyWorkload],
        name: &str,
        doing: &str,
    ) -> Result<Self, Error> {
        let groups = select.groups_of_named(all, &[name.to_owned()])?;
        let ([group], ..=1, ..=1) = (&groups[..], select.variant.len(), select.threads().len()) else {
            let most = "size, variant, thread count and value of each parameter";
            return Err(Error::new(format!("{doing}: give at most one {most}")));
        };
        let variant =
            group.variants.iter().find(|variant| variant.name == TUNED).unwrap_or(&group.variants[0]);
        Self::new(group.workload, variant, group.requests[0].clone(), &select.settings())
    }

    pub(crate) fn make_input(&self, harness: &Harness) -> Result<MadeInput, Failure> {
        MadeInput::new(harness, self.workload, &self.request, &self.footprint)
    }

    /// The case on the harness's one thread count, if it passes the check of any run.
    pub(crate) fn verified(&self, harness: &Harness) -> Result<CaseRun, Failure> {
        let group = Group::of_one(self.workload, self.variant, self.request.clone());
        let run = verify::check(harness, &group, &self.request, &self.footprint)?.runs.remove(0);
        run.subject()?;
        Ok(run)
    }
}
