import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { project } from './support/cli.ts';
import { Link, ORDINARY_PROJECT, PIPE_TO_SHELL, write } from './support/files.ts';

const lines = ({ stdout }) => stdout.trimEnd().split('\n');

test('an ordinary project passes every gate, and adds one line to the report', () => {
  const here = project({ '../policy.json': { version: 1, userApprovals: false } });
  const before = lines(here.run(['scan']));
  write(here.root, ORDINARY_PROJECT);
  const after = lines(here.run(['scan']));
  expect(after).toHaveLength(before.length + 1);
  expect(after[1]).toBe(
    'Also found, with no warning: 1 shell hook, 1 evaluated config and 1 install script. Such programs wait for a step of yours.',
  );

  for (const flags of [
    ['--fail-on', 'launch'],
    ['--fail-on', 'note', '--policy', '../policy.json'],
  ])
    expect(here.run(['scan', ...flags]).status).toBe(0);
  expect(here.run(['guard', '--', 'node', '-p', '6 * 7'])).toMatchObject({ status: 0, stdout: '42\n' });
  expect(here.run(['review', '--all']).stdout).toBe('Nothing to review.\n');
  expect(JSON.parse(here.run(['scan', '--format', 'sarif']).stdout).runs[0].results).toEqual([]);
  expect(here.report().launches.map(({ listed }) => listed)).toEqual([true, true, true]);
  expect(here.run(['scan', '--verbose']).stdout).toContain('Install script "prepare"  package.json:3  listed');

  write(here.root, { 'tools/prepare.js': `require('child_process').exec('${PIPE_TO_SHELL}')` });
  expect(here.run(['scan']).status).toBe(1);
});

test.skipIf(process.platform !== 'linux')('a name that is not valid UTF-8 is reported where it could matter', () => {
  const here = project({ '.github/hooks/.keep': '' });
  const odd = (directory, end) =>
    Buffer.concat([Buffer.from(path.join(here.root, directory, 'caf')), Buffer.of(0xe9), Buffer.from(end)]);
  fs.writeFileSync(odd('.', '.txt'), '');
  expect(here.report().complete).toBe(true);

  fs.writeFileSync(odd('.github/hooks', '.json'), '{}');
  fs.mkdirSync(odd('.', ''));
  const { complete, findings } = here.report();
  expect(complete).toBe(false);
  expect(findings.map(({ message }) => message)).toEqual(
    Array(2).fill(expect.stringContaining('its name is not valid UTF-8')),
  );
});

test.skipIf(process.platform === 'win32')('a link is noted only on a file that runs something', () => {
  const skill = (body) =>
    project({ 'a/SKILL.md': `---\nallowed-tools: Read\n---\n${body}`, '.claude/skills/a': new Link('../../a') });
  const isNoted = (body) =>
    skill(body)
      .report()
      .findings.some(({ rule }) => rule === 'symlinked-config');
  expect(['Be brief.', 'Today is !`date`.'].map(isNoted)).toEqual([false, true]);
});
