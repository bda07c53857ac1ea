// The limits that Linux puts on a process and that bear on how many threads it should start. Elsewhere there are none.

/** A worker's engine reserves about 600 MiB of addresses, and ends the whole process if it cannot have them. */
const WORKER_ADDRESS_BYTES = 2 ** 30;

/** Empty if the file is missing or may not be read. */
function read(path: string): string {
  try {
    return process.getBuiltinModule('node:fs').readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** How each version of cgroups names the group that limits CPU time, mounts it, and states its quota and period. */
const CGROUP_VERSIONS = [
  {
    group: /^\d+:(?:[^:]*,)?cpu(?:,[^:]*)?:(.*)$/m,
    mount: / - cgroup \S+ (?:\S*,)?cpu(?:,|$)/,
    limit: (folder: string) => [read(`${folder}/cpu.cfs_quota_us`), read(`${folder}/cpu.cfs_period_us`)],
  },
  { group: /^0::(.*)$/m, mount: / - cgroup2 /, limit: (folder: string) => read(`${folder}/cpu.max`).split(' ') },
];

/** The folders of a group and of those above it, as far as a line of `mountinfo` shows them. */
function foldersOf(group: string, mount: string): string[] {
  const { join, relative } = process.getBuiltinModule('node:path').posix;
  const [, , , shownGroup, mountPoint] = mount.split(' ');
  const steps = relative(shownGroup, group).split('/');
  if (steps[0] === '..') return [];
  return [mountPoint, ...steps.map((_, at) => join(mountPoint, ...steps.slice(0, at + 1)))];
}

/**
 * How many cores' worth of time the process may use, rounded up; Infinity without a quota. This is how containers are
 * limited, and Node 20's `availableParallelism` does not count it. `root` stands for the root of the file system.
 */
export function cpuQuota(root = ''): number {
  const groups = read(`${root}/proc/self/cgroup`);
  const mounts = read(`${root}/proc/self/mountinfo`).split('\n');
  const quotas = CGROUP_VERSIONS.flatMap(({ group, mount, limit }) => {
    const name = group.exec(groups)?.[1];
    if (name === undefined) return [];
    const folders = mounts.filter((line) => mount.test(line)).flatMap((line) => foldersOf(name, line));
    return folders.map((folder) => limit(root + folder)).map(([quota, period]) => Number(quota) / Number(period));
  });
  // A group without a quota has -1 or "max", or no such file.
  return Math.ceil(Math.min(...quotas.filter((cores) => cores > 0)));
}

/** How many more workers fit in the address space that `ulimit -v` allows; Infinity without a limit. */
export function roomForWorkers(): number {
  const limit = /^Max address space +(\d+)/m.exec(read('/proc/self/limits'))?.[1];
  if (limit === undefined) return Infinity;
  const usedKiB = /^VmSize:\s+(\d+)/m.exec(read('/proc/self/status'))?.[1] ?? Infinity;
  return Math.max(Math.floor((Number(limit) - 1024 * Number(usedKiB)) / WORKER_ADDRESS_BYTES), 0);
}
