//! Facts about this computer.

use std::{env, time::SystemTime};

use swarmbench_reports::Machine;
use sysinfo::{CpuRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

use super::{
    build::{self, Origin},
    caches,
};

/// The machine of a run that `command` started.
pub(crate) fn describe(origin: Origin, command: Vec<String>) -> Machine {
    let mut machine = computer_and_build(origin);
    machine.build_id = build::id();
    machine.started = humantime::format_rfc3339_millis(SystemTime::now()).to_string();
    machine.host = System::host_name().unwrap_or_default();
    machine.command = command;
    if machine.commit != build::UNKNOWN {
        machine.label.clone_from(&machine.commit);
    }
    machine
}

pub(crate) fn computer_and_build(origin: Origin) -> Machine {
    let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing())).ok();
    let cpu = system.as_ref().and_then(|system| system.cpus().first());
    let mut machine = build::describe(origin);
    machine.cpu = cpu.map_or(env::consts::ARCH, |cpu| cpu.brand().trim()).to_owned();
    machine.cores = cores() as u64;
    machine.physical_cores = System::physical_core_count().ok().map(|cores| cores as u64);
    machine.memory_bytes = memory_bytes();
    machine.cache_bytes = caches::sizes();
    machine.os = System::long_os_version().unwrap_or_else(|_| env::consts::OS.to_owned());
    machine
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
