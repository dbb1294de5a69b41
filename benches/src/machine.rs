//! Facts about this computer and this build.

use std::{env, time::SystemTime};

use swarmbench_engine::{Checksum, Simd};
use swarmbench_reports::Machine;
use sysinfo::{CpuRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

use crate::files;

/// The machine of a run that `command` started.
pub(crate) fn describe(command: Vec<String>) -> Machine {
    let mut machine = computer_and_build();
    machine.build_id = build_id().map_or_else(|| "unknown".to_owned(), |digest| digest.to_string());
    machine.started = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    machine.host = System::host_name().unwrap_or_default();
    machine.command = command;
    machine
}

pub(crate) fn computer_and_build() -> Machine {
    let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing())).ok();
    let cpu = system.as_ref().and_then(|system| system.cpus().first());
    let mut machine = build();
    machine.cpu = cpu.map_or(env::consts::ARCH, |cpu| cpu.brand().trim()).to_owned();
    machine.cores = cores() as u64;
    machine.memory_bytes = memory_bytes();
    machine.cache_bytes = cache_bytes();
    machine.os = System::long_os_version().unwrap_or_else(|_| env::consts::OS.to_owned());
    machine
}

/// Only the facts in which two builds on one computer can differ.
pub(crate) fn build() -> Machine {
    let mut machine = Machine::default();
    machine.simd = Simd::active().name().to_owned();
    machine.rustc = env!("SWARMBENCH_RUSTC").to_owned();
    machine.profile = if is_debug_build() { "debug" } else { "release" }.to_owned();
    machine.commit = env!("SWARMBENCH_COMMIT").to_owned();
    machine
}

pub(crate) fn is_debug_build() -> bool {
    cfg!(debug_assertions) || env!("SWARMBENCH_PROFILE") == "debug"
}

pub(crate) fn warn_of_debug_build() {
    if is_debug_build() {
        eprintln!("warning: this is a debug build, so its times mean nothing; build with --release");
    }
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The thread counts when none are asked for.
pub(crate) fn one_and_all_cores() -> Vec<usize> {
    if cores() == 1 { vec![1] } else { vec![1, cores()] }
}

/// The computer's memory, or this process's container's if that is less. Unknown is unlimited.
pub(crate) fn memory_bytes() -> u64 {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory();
    if cfg!(not(feature = "container-limits")) {
        return system.total_memory();
    }
    let own = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    let limits = own.into_iter().chain(system.cgroup_limits()).map(|limits| limits.total_memory);
    limits.fold(system.total_memory(), u64::min)
}

/// The sizes of one core's data caches, from level 1 up.
pub(crate) fn cache_bytes() -> Vec<u64> {
    #[cfg(target_arch = "x86_64")]
    if let Some(caches) = raw_cpuid::CpuId::new().get_cache_parameters() {
        let data = caches.filter(|cache| cache.cache_type() != raw_cpuid::CacheType::Instruction);
        let lines = |cache: &raw_cpuid::CacheParameter| {
            cache.associativity() * cache.physical_line_partitions() * cache.sets()
        };
        return data.map(|cache| (lines(&cache) * cache.coherency_line_size()) as u64).collect();
    }
    Vec::new()
}

fn build_id() -> Option<Checksum> {
    files::digest(&env::current_exe().ok()?).ok()
}
