//! How much memory the system allows this process.
//!
//! sysinfo knows the machine's memory on every system. Of Linux's limits it reads only that of the
//! outermost control group, which misses a Slurm job's, `memory.high` and `ulimit`. So the limits
//! are read here.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, System};

/// Assumed on a system that sysinfo does not know.
const FALLBACK_MEMORY: u64 = 4 << 30;

static PHYSICAL_MEMORY: LazyLock<u64> = LazyLock::new(|| {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    match system.total_memory() {
        0 => FALLBACK_MEMORY,
        bytes => bytes,
    }
});

/// The least of the physical memory, the limits of the process's control groups and its own
/// resource limits.
pub(super) fn memory() -> u64 {
    memory_under(Path::new("/"), *PHYSICAL_MEMORY)
}

fn memory_under(root: &Path, physical: u64) -> u64 {
    let read = |path: &str| fs::read_to_string(root.join(path)).unwrap_or_default();
    let limits = read("proc/self/limits");
    let own = ["Max address space", "Max data size"].map(|name| number_after(&limits, name));
    let groups = read("proc/self/cgroup");
    let groups = groups.lines().map(|line| group_limit(&root.join("sys/fs/cgroup"), line));
    groups.chain(own).flatten().fold(physical, u64::min)
}

/// The number that follows `label` on a line of `text`. "unlimited" is none.
fn number_after(text: &str, label: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// The least limit of the group that a `line` of `/proc/self/cgroup` names, and of those around
/// it. Slurm and systemd set the limit on an outer group, and a container sees only the outermost.
fn group_limit(mount: &Path, line: &str) -> Option<u64> {
    let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
    // Above `memory.high` the system slows a group to a crawl, so that is a limit too.
    let (hierarchy, files): (_, &[&str]) = match controllers {
        "" => (mount.to_owned(), &["memory.max", "memory.high"]),
        _ if controllers.split(',').any(|name| name == "memory") => {
            (mount.join("memory"), &["memory.limit_in_bytes"])
        }
        _ => return None,
    };
    let groups = Path::new(group.trim_start_matches('/')).ancestors();
    let paths = groups.flat_map(|group| files.iter().map(move |file| group.join(file)));
    let texts = paths.flat_map(|path| fs::read_to_string(hierarchy.join(path)));
    texts.flat_map(|text| text.trim().parse()).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The limit on a machine of 4 MiB that has these further files.
    fn limit_with(files: &[(&str, &str)]) -> u64 {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        memory_under(root.path(), 4 << 20)
    }

    #[test]
    fn the_least_limit_around_the_process_counts() {
        assert_eq!(limit_with(&[]), 4 << 20);
        let nested = [
            ("proc/self/cgroup", "0::/slurm/job_7/step_0\n"),
            ("sys/fs/cgroup/slurm/memory.max", "9000\n"),
            ("sys/fs/cgroup/slurm/job_7/memory.max", "2000\n"),
            ("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n"),
            ("sys/fs/cgroup/slurm/job_8/memory.max", "1000\n"),
        ];
        assert_eq!(limit_with(&nested), 2000);
        let throttled = [&nested[..], &[("sys/fs/cgroup/slurm/memory.high", "1500\n")]].concat();
        assert_eq!(limit_with(&throttled), 1500);
        let version_1 = [
            ("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/job/task\n0::/\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "3000\n"),
        ];
        assert_eq!(limit_with(&version_1), 3000);
        let container = [("proc/self/cgroup", "0::/\n"), ("sys/fs/cgroup/memory.max", "5000\n")];
        assert_eq!(limit_with(&container), 5000);
        let limits = "Max data size  unlimited  unlimited\nMax address space  7000  8000  bytes\n";
        assert_eq!(limit_with(&[("proc/self/limits", limits)]), 7000);
    }
}
