//! The sizes of the processor's data caches.

/// The bytes in one core's data caches, from level 1 up. Where cores differ, each is the largest.
#[cfg(target_arch = "x86_64")]
pub(crate) fn sizes() -> Vec<u64> {
    let caches = raw_cpuid::CpuId::new().get_cache_parameters().into_iter().flatten();
    let data = caches.filter(|cache| cache.cache_type() != raw_cpuid::CacheType::Instruction);
    let lines = |cache: &raw_cpuid::CacheParameter| {
        cache.associativity() * cache.physical_line_partitions() * cache.sets()
    };
    data.map(|cache| (lines(&cache) * cache.coherency_line_size()) as u64).collect()
}

/// The bytes in one core's data caches, from level 1 up. Where cores differ, each is the largest.
#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn sizes() -> Vec<u64> {
    if cfg!(target_os = "macos") { of_macos() } else { of_linux("/sys/devices/system/cpu".as_ref()) }
}

/// Performance level 0 is the fastest kind of core.
#[cfg(not(target_arch = "x86_64"))]
fn of_macos() -> Vec<u64> {
    let read = |name: &str| {
        let mut sysctl = std::process::Command::new("/usr/sbin/sysctl");
        let output = sysctl.args(["-n", &format!("hw.perflevel0.{name}")]).output().ok()?;
        String::from_utf8_lossy(&output.stdout).trim().parse().ok()
    };
    ["l1dcachesize", "l2cachesize"].into_iter().map_while(read).collect()
}

/// Reads `cpuN/cache/indexM` in the folder of `processors`.
#[cfg(any(test, not(target_arch = "x86_64")))]
fn of_linux(processors: &std::path::Path) -> Vec<u64> {
    use std::{collections::BTreeMap, fs, path::Path};

    let entries =
        |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let level_and_bytes = |cache: &Path| {
        let read = |name: &str| fs::read_to_string(cache.join(name)).ok();
        read("type").filter(|kind| kind.trim() != "Instruction")?;
        let kibibytes: u64 = read("size")?.trim().strip_suffix('K')?.parse().ok()?;
        Some((read("level")?.trim().parse::<u8>().ok()?, kibibytes << 10))
    };
    let mut largest = BTreeMap::new();
    let caches = entries(processors).flat_map(|core| entries(&core.join("cache")));
    for (level, bytes) in caches.filter_map(|cache| level_and_bytes(&cache)) {
        let known = largest.entry(level).or_insert(bytes);
        *known = bytes.max(*known);
    }
    largest.into_values().collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    #[test]
    fn linux_gives_the_largest_data_cache_of_each_level() {
        let folder = tempfile::tempdir().unwrap();
        for (cache, level, kind, size) in [
            ("cpu0/cache/index0", 1, "Data", "32K"),
            ("cpu0/cache/index1", 1, "Instruction", "192K"),
            ("cpu0/cache/index2", 2, "Unified", "4096K"),
            ("cpu4/cache/index0", 1, "Data", "128K"),
            ("cpu4/cache/index2", 2, "Unified", "512K"),
        ] {
            let cache = folder.path().join(cache);
            fs::create_dir_all(&cache).unwrap();
            for (name, text) in [("level", level.to_string().as_str()), ("type", kind), ("size", size)] {
                fs::write(cache.join(name), format!("{text}\n")).unwrap();
            }
        }
        assert_eq!(super::of_linux(folder.path()), [128 << 10, 4 << 20]);
    }
}
