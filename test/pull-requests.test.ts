// Pull requests in real git, each with its exit code under the default and under `--fail-on launch`.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { project } from './support/cli.ts';
import { PIPE_TO_SHELL, write } from './support/files.ts';
import { commit, git } from './support/git.ts';

const hook = (command, matcher) => ({ matcher, hooks: [{ type: 'command', command }] });
const SETTINGS = {
  permissions: { deny: ['Bash(rm -rf:*)', 'Read(./.env)'], ask: ['Bash(git push:*)'] },
  sandbox: { enabled: true },
  hooks: { PreToolUse: [hook('guard-secrets', 'Edit|Write')], Stop: [hook('npm test')] },
};
const TOKEN = { GITHUB_TOKEN: '${GITHUB_TOKEN}' };
const npx = (spec, env) => ({ command: 'npx', args: ['-y', spec], env });
const SERVERS = { docs: npx('docs-mcp@1.0.0'), issues: npx('issues-mcp@1.0.0', TOKEN) };
const BASE = {
  '.claude/settings.json': SETTINGS,
  '.mcp.json': { mcpServers: SERVERS },
  'package.json': { scripts: { test: 'node --test' } },
  'src/sum.js': 'export const sum = (a, b) => a + b;\n',
};

const settings = (more) => ({ '.claude/settings.json': { ...SETTINGS, ...more } });
const permissions = (more) => settings({ permissions: { ...SETTINGS.permissions, ...more } });
const hooks = (more) => settings({ hooks: { ...SETTINGS.hooks, ...more } });
const servers = (more) => ({ '.mcp.json': { mcpServers: { ...SERVERS, ...more } } });

const REMOVAL = ['protection-removed', 1, 1];
const CREDENTIAL = ['new-credential', 1, 1];
const LAUNCH = [undefined, 0, 1];
const HARMLESS = [undefined, 0, 0];

const PULL_REQUESTS = {
  'deletes a deny rule': [permissions({ deny: ['Read(./.env)'] }), REMOVAL],
  'deletes an ask rule': [permissions({ ask: [] }), REMOVAL],
  'deletes a vetoing hook': [hooks({ PreToolUse: [] }), REMOVAL],
  'deletes the sandbox': [settings({ sandbox: undefined }), REMOVAL],
  'deletes the settings file': [{ '.claude/settings.json': undefined }, REMOVAL],
  'adds an unpinned server with a token': [servers({ mail: npx('mail-mcp', TOKEN) }), CREDENTIAL],
  'adds a remote server with a token': [
    servers({ web: { type: 'http', url: 'https://example.invalid', headers: { Authorization: 'Bearer ${DOCS}' } } }),
    CREDENTIAL,
  ],
  'gives a pinned server a token': [servers({ docs: npx('docs-mcp@1.0.0', TOKEN) }), CREDENTIAL],
  'unpins a server that has a token': [servers({ issues: npx('issues-mcp', TOKEN) }), CREDENTIAL],
  'upgrades a pinned server that has a token': [servers({ issues: npx('issues-mcp@1.0.1', TOKEN) }), LAUNCH],
  'adds an unpinned server with no token': [servers({ mail: npx('mail-mcp', { MODE: '${MODE}' }) }), LAUNCH],
  'changes the script that runs the tests': [{ 'package.json': { scripts: { test: 'node --test src' } } }, LAUNCH],
  'puts a download into the source': [
    { 'src/sum.js': `require('child_process').execSync(${JSON.stringify(PIPE_TO_SHELL)});\n` },
    LAUNCH,
  ],
  'moves the deny rules to another file': [
    { ...permissions({ deny: [] }), '.claude/settings.local.json': { permissions: SETTINGS.permissions } },
    HARMLESS,
  ],
  'widens the deny rules': [permissions({ deny: ['Read(./.env*)', 'Bash(rm *)'] }), HARMLESS],
  'deletes a hook that vetoes nothing': [hooks({ Stop: [] }), HARMLESS],
  'adds a comment to the source': [{ 'src/sum.js': `// Adds.\n${BASE['src/sum.js']}`, 'src/new.js': '' }, HARMLESS],
};

function pullRequest(change) {
  const made = project(BASE);
  commit(made.root);
  git(made.root, 'switch', '-c', 'change');
  for (const [file, content] of Object.entries(change))
    if (content === undefined) fs.rmSync(path.join(made.root, file));
    else write(made.root, { [file]: content });
  commit(made.root);
  return (...flags) => made.run(['scan', '--base-rev', 'main...HEAD', ...flags]);
}

test.each(Object.entries(PULL_REQUESTS))('a pull request that %s', (_, [change, [rule, byDefault, onLaunch]]) => {
  const scan = pullRequest(change);
  const { status, stdout } = scan('--format', 'json');
  const alarms = JSON.parse(stdout).findings.flatMap((each) => (each.severity === 'note' ? [] : each.rule));
  expect([[...new Set(alarms)], status, scan('--fail-on', 'launch').status]).toEqual([
    rule ? [rule] : [],
    byDefault,
    onLaunch,
  ]);
});

test('a change to ordinary source is one line', () => {
  const scan = pullRequest({ 'src/sum.js': '' });
  for (const format of ['text', 'markdown'])
    expect(scan('--format', format).stdout).toContain("Ordinary source changed for 1 launch that runs the project's");
  expect(JSON.parse(scan('--format', 'json').stdout)).toMatchObject({
    launches: [],
    throughSource: [{ name: 'Stop' }],
  });
});

test("SARIF leaves out what is accepted, has GitHub's fingerprint, and gives each scan a category", () => {
  const approving = { enableAllProjectMcpServers: true };
  const { run, report, top } = project({ 'a/.claude/settings.json': approving, 'b/.mcp.json': {} });
  const runs = (...args) => JSON.parse(run(['scan', '--format', 'sarif', ...args]).stdout).runs;
  const [{ fingerprint }] = report().findings;
  expect(runs()[0].results).toMatchObject([{ partialFingerprints: { primaryLocationLineHash: `${fingerprint}:1` } }]);
  write(top, { 'policy.json': { version: 1, acceptFindings: [fingerprint] } });
  expect(runs('--policy', '../policy.json')[0].results).toEqual([]);
  expect([...runs('a', 'b'), ...runs('a', '--base', 'b')].map(({ automationDetails }) => automationDetails.id)).toEqual(
    ['pretrust/all/a/', 'pretrust/all/b/', 'pretrust/changes/a/'],
  );
});

// The Action is a bash script.
describe.skipIf(process.platform === 'win32')("the Action's base", () => {
  const action = ({ top, env }, cwd, more) =>
    spawnSync(path.join(import.meta.dirname, '../scripts/action.sh'), {
      cwd,
      env: { ...env, RUNNER_TEMP: top, POLICY: 'policy.json', GITHUB_REF: 'refs/pull/7/merge', ...more },
      encoding: 'utf8',
    }).status;

  /** Merges a branch with `first`, on a commit that has `second`. */
  function merge(root, first, second) {
    const base = commit(root);
    git(root, 'switch', '-c', 'second');
    const head = commit(write(root, second));
    git(root, 'switch', 'main');
    commit(write(root, first));
    git(root, 'merge', '--no-edit', 'second');
    return { BASE: base, EVENT_BASE: base, EVENT_HEAD: head, GITHUB_SHA: git(root, 'rev-parse', 'HEAD') };
  }
  const DANGEROUS = { '.mcp.json': { mcpServers: { s: { command: PIPE_TO_SHELL } } } };

  test("is the first parent of GitHub's own merge commit, in a shallow clone too", () => {
    const made = project();
    const event = merge(made.root, DANGEROUS, { 'README.md': 'Hello.' });
    git(made.top, 'clone', '--depth=1', `file://${made.root}`, 'clone');
    const clone = path.join(made.top, 'clone');
    expect(action(made, clone, event)).toBe(0);
    // The stale base would blame the pull request for what main has gained since.
    expect(action(made, clone, { ...event, GITHUB_REF: 'refs/heads/main' })).toBe(1);
    expect(action(made, clone, { ...event, EVENT_BASE: 'not the one that was given' })).toBe(1);
  });

  test("supplies the policy's advisories too", () => {
    const affected = [{ package: { ecosystem: 'npm', name: 'bad' } }];
    const made = project({
      'ci/policy.json': { version: 1, advisories: '../list' },
      'list/a.json': { id: 'MAL-1', affected },
    });
    const inputs = { BASE: commit(made.root), POLICY: 'ci/policy.json' };
    expect(action(made, made.root, inputs)).toBe(0);
    write(made.root, { '.mcp.json': { mcpServers: { s: npx('bad@1.0.0') } }, 'list/a.json': { id: 'MAL-2' } });
    expect(action(made, made.root, inputs)).toBe(1);
  });

  test("is not the first parent of the author's merge commit", () => {
    const made = project();
    const event = merge(made.root, DANGEROUS, { 'README.md': 'Hello.' });
    expect(action(made, made.root, { ...event, GITHUB_SHA: event.BASE })).toBe(1);
    expect(action(made, made.root, { ...event, EVENT_HEAD: event.GITHUB_SHA })).toBe(1);
  });
});

test('an empty --base is wrong usage, and no comparison of the folder with itself', () => {
  expect(project(BASE).run(['scan', '--base', '']).status).toBe(2);
});
