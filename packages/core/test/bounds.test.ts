// Input that is only read in pieces, or only up to a limit.
import { expect, test } from 'vitest';
import { GROWING_PATHS, gitIndex } from '../../../scripts/git-index.mjs';
import { gitlinks, trackedPaths } from '../src/git/index-file.ts';
import { entry, folderOf, PIPE_TO_SHELL, scanOf, server } from './support.ts';

const MiB = 1024 * 1024;

test('a git index of several pieces gives every path', () => {
  const index = gitIndex(3 * MiB);
  const paths = trackedPaths(folderOf({ '.git/index': index }), '/work/app/.git');
  expect(new Set(paths.filter((path) => /^packages\/.*\.ts$/.test(path))).size).toBe(index.readUInt32BE(8));
});

test('a git index whose paths add up to more than the limit is reported', () => {
  const folder = folderOf({ '.git/index': gitIndex(MiB, GROWING_PATHS) });
  gitlinks(folder, '/work/app/.git');
  expect(folder.problems.map(({ message }) => message)).toEqual(['its paths are longer than the limit of 64 MiB']);
});

test.each([
  ['limit of 200000 words', `: ${'a '.repeat(200_000)}`],
  ['limit of 200 levels', '$(('.repeat(1000)],
])('a shell script past the %s is incomplete, and its start is judged', (cause, rest) => {
  const { complete, findings } = scanOf({ ...server('sh', 's.sh'), 's.sh': `${PIPE_TO_SHELL}\n${rest}` });
  expect(complete).toBe(false);
  expect(findings.map(({ rule }) => rule)).toContain('download-and-run');
  expect(findings.find(({ rule }) => rule === 'unreadable').message).toContain(cause);
});

test('each of many secrets is masked, and rotating them keeps the digest', () => {
  const reportWith = (stem) => {
    const env = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`A${index}_TOKEN`, stem + index]));
    return scanOf(entry({ command: 'docs', env }));
  };
  const [before, after] = [reportWith('q7ZkRw3Tn8Vb'), reportWith('m2HsLp9Dc4Yg')];
  expect(JSON.stringify(before)).not.toContain('q7ZkRw3Tn8Vb');
  expect(after.launches[0].digest).toBe(before.launches[0].digest);
});

test.each([
  [1, true],
  [201, false],
])('a manifest that nests %i deep before it names the script gives a complete report: %s', (depth, isComplete) => {
  const manifest = `{ "padding": ${'['.repeat(depth)}${']'.repeat(depth)}, "main": "start.js" }`;
  const { complete } = scanOf({ ...server('node', 'tool'), 'tool/package.json': manifest, 'tool/start.js': '' });
  expect(complete).toBe(isComplete);
});

test.each([
  ['Taskfile.yml', server('task')],
  ['compose.yaml', server('docker', 'compose', 'up')],
])('a %s that a launch runs and that is past a limit makes the report incomplete', (file, config) => {
  expect(scanOf({ ...config, [file]: 'a: []' }).complete).toBe(true);
  expect(scanOf({ ...config, [file]: `a: ${'['.repeat(201)}` }).complete).toBe(false);
});
