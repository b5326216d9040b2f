import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { project } from './support/cli.ts';
import { read, write } from './support/files.ts';

const NAMES = ['a', 'b', 'c', 'd'];
const servers = (...names) => ({
  mcpServers: Object.fromEntries(names.map((name) => [name, { command: 'npx', args: ['-y', `${name}-mcp@1.0.0`] }])),
});

function arrange(more = {}) {
  const here = project({
    'policy.json': {
      version: 1,
      userApprovals: false,
      allow: NAMES.map((name) => ({ package: `npm:${name}-mcp` })),
      ...more,
    },
  });
  const exporting = (...flags) => here.run(['policy', 'export', 'policy.json', '--out', 'out', ...flags]);
  return { ...here, exporting, hasWritten: () => fs.existsSync(path.join(here.root, 'out')) };
}

test('four allowed packages and no reports is said loudly, and fails under --strict', () => {
  const { exporting, hasWritten } = arrange();
  const loud = expect.stringMatching(/(Dropped: [^]*){4}WARNING: .*BLOCK all 4 packages.*--from/);
  expect(exporting('--strict')).toMatchObject({ status: 1, stdout: loud });
  expect(hasWritten()).toBe(false);
  expect(exporting()).toMatchObject({ status: 0, stdout: loud });
  expect(hasWritten()).toBe(true);
});

test('reports of scan and audit are read from files and folders, in the encodings of Windows too', () => {
  const { exporting, root, home, run } = arrange();
  const scanOf = (name) => project({ '.mcp.json': servers(name) }).report();
  write(home, { '.claude.json': servers('a') });
  write(root, {
    'fleet/one/audit.json': `\ufeff${run(['audit', '--format', 'json']).stdout}`,
    'fleet/many.json': JSON.stringify([scanOf('b'), scanOf('c')]),
    'fleet/notes.txt': 'Not a report.',
  });
  fs.writeFileSync(path.join(root, 'laptop.out'), Buffer.from(`\ufeff${JSON.stringify(scanOf('d'))}`, 'utf16le'));
  expect(exporting('--strict', '--from', 'fleet', 'laptop.out').status).toBe(0);
  expect(JSON.parse(read(root, 'out/gemini/settings.json')).mcp.allowed).toEqual(NAMES);
  expect(JSON.parse(read(root, 'out/claude/managed-settings.json')).allowedMcpServers).toHaveLength(16);
});

test.each([
  ['fleet/cut.json', '{"version": 1, "laun', 'fleet'],
  ['fleet/other.json', '[{"version": 1, "launches": [{"kind": 3}]}]', 'fleet'],
  ['fleet/null.json', 'null', 'fleet'],
  ['missing', undefined, 'missing'],
])('%s is named in the error, and nothing is written', (file, text, from) => {
  const { exporting, root, hasWritten } = arrange();
  if (text) write(root, { [file]: text });
  expect(exporting('--from', from)).toMatchObject({
    status: file.endsWith('.json') && text ? 3 : 2,
    stderr: expect.stringContaining(path.normalize(file)),
  });
  expect(hasWritten()).toBe(false);
});

test('a file that only an earlier export wrote is pointed out', () => {
  const { exporting, root } = arrange();
  exporting();
  write(root, { 'policy.json': { version: 1 } });
  expect(exporting().stdout).toMatch(/requirements\.toml is not part of this export/);
});

test('advisories that cannot be read are said to be dropped, since they would have kept a package out', () => {
  const { exporting, hasWritten } = arrange({ allow: [], userApprovals: true, advisories: 'missing' });
  expect(exporting('--strict')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/Dropped: .*advisories at .*missing/),
  });
  expect(hasWritten()).toBe(false);
});
