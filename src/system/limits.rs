//! What the operating system tells and allows: the clock, memory, address space, cores and the size of a file.

use std::sync::Arc;
use std::time::{Duration, Instant};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::base::{Limits, Memory, Meter, stack};

/// The address space that a thread takes for its stack and for the allocator's arena, with room to work.
pub const MAPPED_A_THREAD: usize = 256 << 20;
const MEMORY_IF_UNKNOWN: usize = 2 << 30;

struct Process {
    started: Instant,
}

impl Meter for Process {
    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn memory(&self) -> Memory {
        let stats = memory_stats::memory_stats();
        stats.map(|stats| Memory { resident: stats.physical_mem, mapped: stats.virtual_mem }).unwrap_or_default()
    }
}

/// The bounds that were asked for, lowered to what the system allows. The defaults are all cores and half of the
/// memory that is available.
pub fn limits(max_memory: Option<usize>, threads: Option<usize>) -> Limits {
    let process = Process { started: Instant::now() };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut limits = Limits {
        max_memory: max_memory.unwrap_or_else(|| available_memory().unwrap_or(MEMORY_IF_UNKNOWN) / 2),
        threads: threads.map_or(cores, |most| most.min(cores)),
        ..Limits::default()
    };
    if let Some(most) = address_space() {
        // An allocation past this limit aborts the process. Half is kept back, as a table may double between two checks.
        let taken = process.memory().mapped + stack::SEGMENT;
        let room = most.saturating_sub(taken) / 2;
        limits.max_mapped = Some(taken + room);
        limits.max_memory = limits.max_memory.min(room);
        limits.threads = limits.threads.min(room / MAPPED_A_THREAD).max(1);
    }
    Limits { meter: Some(Arc::new(process)), ..limits }
}

/// On the machine, and in the process's own control group, which is what a batch system limits.
fn available_memory() -> Option<usize> {
    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let _ = system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[own]),
        false,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    let group = system.process(own).and_then(|process| process.cgroup_limits()).or_else(|| system.cgroup_limits());
    let in_group = group.map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    usize::try_from(Some(system.available_memory()).filter(|&bytes| bytes > 0)?.min(in_group)).ok()
}

/// What `ulimit -v` and `ulimit -d` allow.
#[cfg(unix)]
fn address_space() -> Option<usize> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()?.try_into().ok()
}

/// What `ulimit -f` allows.
#[cfg(unix)]
pub fn file_size() -> Option<usize> {
    rustix::process::getrlimit(rustix::process::Resource::Fsize).current?.try_into().ok()
}

#[cfg(not(unix))]
pub fn file_size() -> Option<usize> {
    None
}

#[cfg(not(unix))]
fn address_space() -> Option<usize> {
    None
}
