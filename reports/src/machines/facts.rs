//! What a report says about each machine.

use super::{Build, Machines};
use crate::{
    Case, Machine,
    gather::distinct,
    ratio::median,
    table::{Column, TableBuilder},
    units, yardstick,
};

/// One fact about a machine.
pub(crate) struct Fact {
    pub(crate) name: &'static str,
    pub(crate) value: String,
}

impl Machines<'_> {
    /// The facts that the file holds about one machine and its last build.
    pub(crate) fn facts(&self, number: usize) -> Vec<Fact> {
        let machine = self.latest(number);
        let caches: Vec<_> = (1..)
            .zip(&machine.cache_bytes)
            .map(|(level, &bytes)| format!("L{level} {}", bytesize::ByteSize(bytes).display().iec()))
            .collect();
        let library_commit = Some(&machine.swarmbench_commit).filter(|&commit| *commit != machine.commit);
        let facts = [
            ("processor", machine.cpu.clone()),
            ("physical cores", machine.physical_cores.map(units::count).unwrap_or_default()),
            ("hardware threads in reach", machine.cores.to_string()),
            ("vector code", machine.simd.clone()),
            ("caches", caches.join(", ")),
            ("memory", units::bytes(machine.memory_bytes)),
            ("system", machine.os.clone()),
            ("compiler", machine.rustc.clone()),
            ("profile", machine.profile.clone()),
            ("optimisation level", machine.opt_level.clone()),
            ("target features", machine.target_features.clone()),
            (
                "label",
                Some(&machine.label).filter(|&label| *label != machine.commit).cloned().unwrap_or_default(),
            ),
            ("commit", machine.commit.clone()),
            ("swarmbench's commit", library_commit.cloned().unwrap_or_default()),
            ("started", machine.started.clone()),
            ("noise", self.noise(number).unwrap_or_default()),
        ];
        let facts = facts.into_iter().map(|(name, value)| Fact { name, value });
        facts.filter(|fact| !fact.value.is_empty()).collect()
    }

    /// A row for each of a machine's builds, or no columns if it has only one.
    pub(crate) fn builds_table(&self, number: usize) -> Vec<Column> {
        let builds = Some(self.builds_on(number)).filter(|builds| builds.len() > 1).unwrap_or_default();
        let mut table = TableBuilder::new(builds);
        table.words("build", |build| Some(build.name.clone()));
        table.words("started", |build| Some(build.entries[0].started.clone()));
        let mut where_it_differs = |head: &str, fact: fn(&Machine) -> &String| {
            let own = |build: &Build| fact(build.entries[0]).clone();
            let differs = builds.iter().any(|build| own(build) != own(&builds[0]));
            table.words(head, |build| Some(own(build)).filter(|fact| differs && *fact != build.name));
        };
        where_it_differs("commit", |machine| &machine.commit);
        where_it_differs("compiler", |machine| &machine.rustc);
        where_it_differs("profile", |machine| &machine.profile);
        where_it_differs("system", |machine| &machine.os);
        table.finish()
    }

    /// The commands that repeat a machine's runs, quoted for a POSIX shell.
    pub(crate) fn commands(&self, number: usize) -> Vec<String> {
        let quote = |machine: &&Machine| shlex::try_join(machine.command.iter().map(String::as_str)).ok();
        let entries = self.builds_on(number).iter().flat_map(|build| &build.entries);
        distinct(entries.filter_map(quote).filter(|command| !command.is_empty()))
    }

    fn noise(&self, number: usize) -> Option<String> {
        let cases = || self.run.cases.iter().filter(|case| self.of(case) == number);
        let typical = |times: &dyn Fn(&Case) -> Option<&[f64]>| {
            let spreads: Vec<f64> = cases().filter_map(|case| yardstick::spread(times(case)?)).collect();
            median(&spreads).map(|share| format!("{:.1}%", share * 100.0))
        };
        let samples = typical(&|case| Some(&case.samples_ns))?;
        let yardstick = typical(&|case| Some(&case.yardstick.as_ref()?.compute_ns));
        let yardstick = yardstick.map(|share| format!(", and of a fixed loop's {share}"));
        Some(format!("the middle half of a case's samples spans {samples}{}", yardstick.unwrap_or_default()))
    }
}
