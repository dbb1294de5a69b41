//! A case in words: whole for a script, and without its defaults for a reader.

use crate::{Case, names::is_default, units};

/// The seed of a command that names none.
const DEFAULT_SEED: u64 = 1;

impl Case {
    /// The input and whatever is not at its default, leaving out the parameter `without`.
    pub(crate) fn conditions(&self, without: Option<&str>) -> String {
        let is_named = |name: &str| {
            Some(name) != without && (!is_default(self, name) || self.varied.params.contains(name))
        };
        self.conditions_with(&is_named, self.seed != DEFAULT_SEED || self.varied.seed)
    }

    /// The size, threads and [`Self::conditions`].
    pub(crate) fn sized(&self, without: Option<&str>) -> String {
        format!(
            "size {}, {}, {}",
            units::count(self.size),
            units::threads(self.threads),
            self.conditions(without)
        )
    }

    /// The input, and every parameter and the seed.
    pub(crate) fn all_conditions(&self) -> String {
        self.conditions_with(&|_| true, true)
    }

    /// All that tells this case from others.
    pub(crate) fn name(&self) -> String {
        self.name_with(&self.all_conditions())
    }

    /// As [`Self::name`], without what is at its default.
    pub(crate) fn short_name(&self) -> String {
        self.name_with(&self.conditions(None))
    }

    fn conditions_with(&self, is_named: &dyn Fn(&str) -> bool, has_seed: bool) -> String {
        let params = self.params.iter().filter(|(name, _)| is_named(name));
        let mut parts = Vec::from_iter((!self.input.name.is_empty()).then(|| self.input.name.clone()));
        parts.extend(params.map(|(name, value)| format!("{name}={}", units::value(value))));
        // A case that was refused before its input was made may have nothing else to go by.
        parts.extend((has_seed || parts.is_empty()).then(|| format!("seed {}", self.seed)));
        match self.cache_mode() {
            "warm" => {}
            "cold" => parts.push("cold caches".to_owned()),
            mode => parts.push(format!("cache {mode}")),
        }
        parts.join(", ")
    }

    fn name_with(&self, conditions: &str) -> String {
        if self.threads == 0 {
            // An older build's variant, which was listed but never run.
            return format!("{} {}", self.workload, self.variant);
        }
        let size = units::count(self.size);
        let threads = units::threads(self.threads);
        format!("{} {}, size {size}, {threads}, {conditions}", self.workload, self.variant)
    }
}
