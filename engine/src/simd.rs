//! Which vector instructions the kernels may use.

use std::sync::LazyLock;

/// A family of vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// Only what the compilation target guarantees.
    Portable,
    /// AVX2 with BMI1, BMI2, LZCNT and POPCNT.
    Avx2,
    /// The above, and AVX-512 F, BW, DQ and VL.
    Avx512,
    /// Arm's NEON.
    Neon,
}

impl Simd {
    /// The best that this processor has, or `Portable` under `SWARMBENCH_SIMD=off`. Decided once.
    #[inline]
    pub fn active() -> Self {
        static ACTIVE: LazyLock<Simd> = LazyLock::new(|| match std::env::var("SWARMBENCH_SIMD") {
            Ok(setting) if setting.trim().eq_ignore_ascii_case("off") => Simd::Portable,
            _ => Simd::detect(),
        });
        *ACTIVE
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
