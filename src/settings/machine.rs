//! How much memory Linux allows this process.

use std::fs;
use std::path::Path;

/// The least of the physical memory, the limits of the process's control groups and its own
/// resource limits. `None` where the system does not say.
pub(super) fn memory() -> Option<u64> {
    memory_under(Path::new("/"))
}

fn memory_under(root: &Path) -> Option<u64> {
    let read = |path: &str| fs::read_to_string(root.join(path)).unwrap_or_default();
    let physical = number_after(&read("proc/meminfo"), "MemTotal:").map(|kib| kib * 1024);
    let limits = read("proc/self/limits");
    let own = ["Max address space", "Max data size"].map(|name| number_after(&limits, name));
    let groups = read("proc/self/cgroup");
    let groups = groups.lines().map(|line| group_limit(&root.join("sys/fs/cgroup"), line));
    groups.chain(own).chain([physical]).flatten().min()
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
    paths
        .filter_map(|path| fs::read_to_string(hierarchy.join(path)).ok()?.trim().parse().ok())
        .min()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The limit on a machine of 4 MiB that has these further files.
    fn limit_with(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files.iter().chain(&[("proc/meminfo", "MemTotal:   4096 kB\n")]) {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        memory_under(root.path())
    }

    #[test]
    fn the_least_limit_around_the_process_counts() {
        assert_eq!(limit_with(&[]), Some(4 << 20));
        let nested = [
            ("proc/self/cgroup", "0::/slurm/job_7/step_0\n"),
            ("sys/fs/cgroup/slurm/memory.max", "9000\n"),
            ("sys/fs/cgroup/slurm/job_7/memory.max", "2000\n"),
            ("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n"),
            ("sys/fs/cgroup/slurm/job_8/memory.max", "1000\n"),
        ];
        assert_eq!(limit_with(&nested), Some(2000));
        let throttled = [&nested[..], &[("sys/fs/cgroup/slurm/memory.high", "1500\n")]].concat();
        assert_eq!(limit_with(&throttled), Some(1500));
        let version_1 = [
            ("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/job/task\n0::/\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "3000\n"),
        ];
        assert_eq!(limit_with(&version_1), Some(3000));
        let container = [("proc/self/cgroup", "0::/\n"), ("sys/fs/cgroup/memory.max", "5000\n")];
        assert_eq!(limit_with(&container), Some(5000));
        let limits = "Max data size  unlimited  unlimited\nMax address space  7000  8000  bytes\n";
        assert_eq!(limit_with(&[("proc/self/limits", limits)]), Some(7000));
    }
}
