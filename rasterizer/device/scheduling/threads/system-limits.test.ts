import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { cpuQuota } from './system-limits.ts';

const top = mkdtempSync(join(tmpdir(), 'exact-gl-'));
test.after(() => rmSync(top, { recursive: true }));

/** `limits` are files under /sys/fs/cgroup. Their formats are in the kernel's cgroup-v2.rst and sched-bwc.rst. */
function quotaWith(groups, mounts, limits) {
  const root = mkdtempSync(join(top, 'root-'));
  const files = [
    ['proc/self/cgroup', groups],
    ['proc/self/mountinfo', `22 1 8:1 / / rw - ext4 /dev/sda1 rw\n${mounts}`],
    ...Object.entries(limits).map(([name, text]) => [`sys/fs/cgroup/${name}`, text]),
  ];
  for (const [name, text] of files) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), `${text}\n`);
  }
  return cpuQuota(root);
}

const V2 = '30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate';

test('a quota of cgroup v2 is rounded up to whole cores', () => {
  const limits = ['200000 100000', '150000 100000', '1000 100000', '150000 50000', 'max 100000'];
  assert.equal(
    limits.map((limit) => quotaWith('0::/', V2, { 'cpu.max': limit })),
    [2, 2, 1, 3, Infinity],
  );
});

test('the least quota of the group and of those above it counts, and no other', () => {
  const limits = {
    'pods/cpu.max': '600000 100000',
    'pods/ours/cpu.max': '300000 100000',
    'pods/ours/app/cpu.max': 'max 100000',
    'pods/other/cpu.max': '100000 100000',
  };
  assert.is(quotaWith('0::/pods/ours/app', V2, limits), 3);
});

test('a quota of cgroup v1 is found where a container has only its own group mounted', () => {
  const groups = '5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n0::/';
  const mounts = (shown) =>
    '31 22 0:27 / /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n' +
    `32 22 0:28 ${shown} /sys/fs/cgroup/cpu,cpuacct ro master:9 - cgroup cgroup rw,cpu,cpuacct`;
  const limit = (quota) => ({ 'cpu,cpuacct/cpu.cfs_quota_us': quota, 'cpu,cpuacct/cpu.cfs_period_us': 100000 });
  assert.is(quotaWith(groups, mounts('/docker/abc'), limit(200000)), 2);
  assert.is(quotaWith(groups, mounts('/docker/abc'), limit(-1)), Infinity);
  assert.is(quotaWith(groups, mounts('/docker/other'), limit(200000)), Infinity);
});

test('without those files there is no quota', () => {
  assert.is(cpuQuota(join(top, 'nowhere')), Infinity);
});

test.run();
