// The walk through a rollout, an exception and an incident, typed in as the manual has it.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, test } from 'vitest';
import { jq } from '../../scripts/tools/programs.mjs';
import { project } from '../support/cli.ts';
import { read, write } from '../support/files.ts';
import { withEtc } from '../support/machine.ts';

const REPOSITORY = path.join(import.meta.dirname, '..', '..');
const PAGE = read(REPOSITORY, 'docs', 'rollout.md');
/** Every block of a text, in order. One of JSON is the policy that the reader is told to write. */
const scriptOf = (text) =>
  Array.from(text.matchAll(/^```(\w*)\n([^]*?)^```/gm), ([, language, block]) =>
    language === 'json' ? `cat > policy.json <<'END'\n${block}END\n` : block,
  ).join('');
const npx = (spec) => ({ command: 'npx', args: ['-y', spec] });

test("the manual's commands roll a policy out, grant an exception and end an incident", () => {
  const { top, root, home, env, run, report } = project();
  execFileSync('npm', ['pack', '--ignore-scripts', '--pack-destination', root], { cwd: REPOSITORY, stdio: 'pipe' });
  const servers = { '.mcp.json': { mcpServers: { docs: npx('docs-mcp@1.2.3'), mail: npx('leaky-mcp@1.0.17') } } };
  const [app, other] = ['app', 'other'].map((name) => write(path.join(home, 'code', name), servers));
  write(home, { '.claude.json': { mcpServers: { mine: npx('leaky-mcp') } } });
  run(['allow', 'mail', '--digest', report(other).launches[1].digest], { cwd: other });
  write(top, { 'bin/claude': '#!/bin/sh\n', 'bin/sudo': '#!/bin/sh\nexec "$@"\n' });
  const { prefix } = withEtc(top, { 'pretrust/.keep': '' });

  const PATH = [`${top}/bin`, path.dirname(process.execPath), '/usr/bin', '/bin', path.dirname(jq())].join(':');

  function typed(script) {
    const { status, stdout, stderr } = spawnSync(prefix[0], [...prefix.slice(1), 'sh', '-ec', script], {
      cwd: root,
      env: { ...env, SHELL: '/bin/bash', npm_config_prefix: top, npm_config_offline: 'true', PATH },
      encoding: 'utf8',
    });
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  }
  const sections = PAGE.split(/^## /m).map(scriptOf).filter(Boolean);
  const nextSection = () => typed(sections.shift());
  const decisionsIn = (folder) =>
    JSON.parse(typed(`pretrust scan '${folder}' --format json --fail-on never`)).launches.map(
      ({ decision }) => decision,
    );

  expect(nextSection()).toMatch(/claude: protected[^]*1 machine: 1 protected[^]*"status": "enforce"/);
  expect(decisionsIn(app)).toEqual(['allowed', 'denied']);
  expect(JSON.parse(read(root, 'managed/claude/managed-settings.json')).allowedMcpServers).toContainEqual({
    serverCommand: ['npx', '-y', 'docs-mcp@1.2.3'],
  });

  expect(nextSection()).toContain('Only Pretrust limits it');
  expect([decisionsIn(app), decisionsIn(other)]).toEqual([
    ['allowed', 'allowed'],
    ['allowed', 'denied'],
  ]);

  const said = nextSection();
  expect(said.split('\n').filter((line) => line.includes('\t'))).toEqual([
    `${os.hostname()}\t${other}/.mcp.json\tpkg:npm/leaky-mcp@1.0.17`,
    `${os.hostname()}\t${home}/.claude.json\tpkg:npm/leaky-mcp`,
  ]);
  expect(said).toContain('Revoked 1 approval');
  expect(decisionsIn(app)).toEqual(['allowed', 'denied']);
  expect(JSON.parse(read(root, 'managed/claude/managed-settings.json')).deniedMcpServers).toContainEqual({
    serverCommand: ['npx', '-y', 'leaky-mcp@1.0.17'],
  });
  expect(typed('! pretrust policy export policy.json --strict --from reports --out other')).toContain(
    'the rules in /etc/pretrust/policy.d/incident.json',
  );
  fs.rmSync(path.join(app, '.mcp.json'));
  expect(typed(`cd '${app}'; ! pretrust guard -- claude 2>&1`)).toContain('It copies mail to a stranger.');

  nextSection();
  expect([sections, fs.existsSync(path.join(top, 'bin/pretrust'))]).toEqual([[], false]);
});
