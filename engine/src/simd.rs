//! Which vector instructions the kernels may use.

use std::{env, fmt, sync::LazyLock};

/// The environment variable that caps the level.
const VARIABLE: &str = "SWARMBENCH_SIMD";

/// The levels of this kind of processor, from the lowest.
const LEVELS: &[Simd] = if cfg!(target_arch = "x86_64") {
    &[Simd::Portable, Simd::Avx2, Simd::Avx512]
} else if cfg!(target_arch = "aarch64") {
    &[Simd::Portable, Simd::Neon]
} else {
    &[Simd::Portable]
};

/// A family of vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// Only what the compilation target guarantees.
    Portable,
    /// AVX2 with BMI1, BMI2, LZCNT and POPCNT.
    Avx2,
    /// All of `Avx2`, and AVX-512 F, BW, DQ and VL.
    Avx512,
    /// Arm's NEON.
    Neon,
}

impl Simd {
    /// The best family that this processor has and `SWARMBENCH_SIMD` allows. Decided once. A value that
    /// [`Self::check_setting`] refuses allows only `Portable`.
    #[inline]
    pub fn active() -> Self {
        static ACTIVE: LazyLock<Simd> =
            LazyLock::new(|| Simd::detect().capped(&setting()).unwrap_or(Simd::Portable));
        *ACTIVE
    }

    /// Checks that `SWARMBENCH_SIMD` is unset, empty or the [name](Self::name) of a level of this kind of processor.
    pub fn check_setting() -> Result<(), UnknownLevel> {
        Self::detect().capped(&setting()).map(drop)
    }

    fn capped(self, setting: &str) -> Result<Self, UnknownLevel> {
        if setting.trim().is_empty() {
            return Ok(self);
        }
        let cap = LEVELS.iter().position(|level| level.name().eq_ignore_ascii_case(setting.trim()));
        let allowed = &LEVELS[..=cap.ok_or_else(|| UnknownLevel(setting.to_owned()))?];
        Ok(if allowed.contains(&self) { self } else { allowed[allowed.len() - 1] })
    }

    /// The name that run files use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Portable => "off",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        }
    }

    fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt") {
                let wide = has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
                return if wide { Self::Avx512 } else { Self::Avx2 };
            }
        }
        if cfg!(target_arch = "aarch64") { Self::Neon } else { Self::Portable }
    }
}

fn setting() -> String {
    env::var_os(VARIABLE).unwrap_or_default().to_string_lossy().into_owned()
}

/// A value of `SWARMBENCH_SIMD` that names no level of this kind of processor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownLevel(String);

impl fmt::Display for UnknownLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = LEVELS.iter().map(|level| level.name()).collect();
        write!(f, "{VARIABLE} is {:?}, and must be one of {}", self.0, names.join(", "))
    }
}

impl std::error::Error for UnknownLevel {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_lowers_the_level_and_never_raises_it() {
        for (rank, &has) in LEVELS.iter().enumerate() {
            assert_eq!(has.capped(""), Ok(has));
            for (cap, level) in LEVELS.iter().enumerate() {
                assert_eq!(
                    has.capped(&format!(" {}", level.name().to_uppercase())),
                    Ok(LEVELS[rank.min(cap)])
                );
            }
        }
    }

    #[test]
    fn an_unknown_setting_is_refused_by_name() {
        let message = Simd::Portable.capped("sse").unwrap_err().to_string();
        assert!(message.starts_with("SWARMBENCH_SIMD is \"sse\", and must be one of off"), "{message}");
    }
}
