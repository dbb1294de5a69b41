//! Tells the machines of a run apart. Entries that differ only in when they ran and with what
//! command, as shards do, are one setup.

use crate::{Case, Machine, Run, Shard, ranking::gather, units, yardstick};

pub(crate) struct Setups<'a> {
    /// For each setup, its entries in the run's list of machines.
    pub(crate) all: Vec<Vec<&'a Machine>>,
    of_machine: Vec<usize>,
    run: &'a Run,
}

impl<'a> Setups<'a> {
    pub(crate) fn new(run: &'a Run) -> Self {
        let same = gather(run.machines.iter().enumerate(), |&(_, machine)| {
            let Machine { cpu, cores, simd, os, rustc, profile, commit, build_id, .. } = machine;
            (cpu, cores, simd, os, rustc, profile, commit, build_id)
        });
        let mut of_machine = vec![0; run.machines.len()];
        for (setup, machines) in same.iter().enumerate() {
            machines.iter().for_each(|&(index, _)| of_machine[index] = setup);
        }
        let all =
            same.into_iter().map(|machines| machines.into_iter().map(|entry| entry.1).collect()).collect();
        Self { all, of_machine, run }
    }

    pub(crate) fn of(&self, case: &Case) -> usize {
        self.of_machine[case.machine]
    }

    pub(crate) fn machine(&self, case: &Case) -> &'a Machine {
        &self.run.machines[case.machine]
    }

    /// `machine 1`, and so on.
    pub(crate) fn name(setup: usize) -> String {
        format!("machine {}", setup + 1)
    }

    /// The name and what sets it apart, such as `machine 2 (a1b2c3)`.
    pub(crate) fn label(&self, setup: usize) -> String {
        let own = self.all[setup][0];
        let fields: [fn(&Machine) -> &String; 4] = [|m| &m.cpu, |m| &m.commit, |m| &m.simd, |m| &m.profile];
        let differs =
            |field: &&fn(&Machine) -> &String| self.all.iter().any(|other| field(other[0]) != field(own));
        let apart: Vec<&str> = fields.iter().filter(differs).map(|field| field(own).as_str()).collect();
        if apart.is_empty() {
            Self::name(setup)
        } else {
            format!("{} ({})", Self::name(setup), apart.join(", "))
        }
    }

    /// `text`, followed by the case's setup where there are several.
    pub(crate) fn qualify(&self, text: String, case: &Case) -> String {
        if self.all.len() > 1 { format!("{text}, {}", Self::name(self.of(case))) } else { text }
    }

    /// The facts about one setup, by name. Those that the file lacks are empty.
    pub(crate) fn facts(&self, setup: usize) -> [(&'static str, String); 11] {
        let machine = self.all[setup][0];
        let caches: Vec<_> = (1..)
            .zip(&machine.cache_bytes)
            .map(|(level, &n)| format!("L{level} {}", bytesize::ByteSize(n).display().iec()))
            .collect();
        [
            ("processor", machine.cpu.clone()),
            ("cores", machine.cores.to_string()),
            ("vector code", machine.simd.clone()),
            ("caches", caches.join(", ")),
            ("memory", units::bytes(machine.memory_bytes)),
            ("system", machine.os.clone()),
            ("compiler", machine.rustc.clone()),
            ("profile", machine.profile.clone()),
            ("commit", machine.commit.clone()),
            ("started", machine.started.clone()),
            ("noise", self.noise(setup).unwrap_or_default()),
        ]
    }

    /// The commands that repeat a setup's runs, quoted for a POSIX shell.
    pub(crate) fn commands(&self, setup: usize) -> Vec<String> {
        let quote = |machine: &&Machine| shlex::try_join(machine.command.iter().map(String::as_str)).ok();
        let commands = self.all[setup].iter().filter_map(quote).filter(|command| !command.is_empty());
        gather(commands, String::clone).into_iter().filter_map(|mut same| same.pop()).collect()
    }

    /// What a reader must be told before any figure.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let debug = (0..self.all.len()).filter(|&setup| self.all[setup][0].profile == "debug");
        debug
            .map(|setup| {
                format!("The times of {} come from a debug build, and mean nothing.", Self::name(setup))
            })
            .chain(Shard::faults(&self.run.machines))
            .collect()
    }

    fn noise(&self, setup: usize) -> Option<String> {
        let cases = || self.run.cases.iter().filter(|case| self.of(case) == setup);
        let typical = |times: &dyn Fn(&Case) -> Option<&[f64]>| {
            let spreads: Vec<f64> = cases().filter_map(|case| yardstick::spread(times(case)?)).collect();
            crate::ratio::median(&spreads).map(|share| format!("{:.1}%", share * 100.0))
        };
        let samples = typical(&|case| Some(&case.samples_ns))?;
        let yardstick = typical(&|case| Some(&case.yardstick.as_ref()?.compute_ns));
        let yardstick = yardstick.map(|share| format!(", and of a fixed loop's {share}"));
        Some(format!("the middle half of a case's samples spans {samples}{}", yardstick.unwrap_or_default()))
    }
}
