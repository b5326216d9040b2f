import { describe, expect, test } from 'vitest';
import { packageUrls } from '../../library/src/json.ts';
import { policyFromFile } from '../src/index.ts';
import { entry, folderOf, scanOf, server, shell } from './support.ts';

const policyOf = (rules) => ({
  ...policyFromFile(folderOf({ '/p.json': { version: 1, ...rules } }).host, '/p.json'),
  scope: 'machine',
});
const under = (rules, files) => scanOf(files, { decisions: { get: () => undefined, policies: [policyOf(rules)] } });
const decisionUnder = (rules, files) => under(rules, files).launches[0].decision;
const npx = (spec) => server('npx', '-y', spec);
const INSTALLED = {
  'node_modules/leaky-mcp/package.json': { name: 'leaky-mcp', version: '1.2.3', bin: { 'leaky-mcp': 'cli.js' } },
  'node_modules/leaky-mcp/cli.js': '',
};
const DIGEST = `sha256:${'a'.repeat(64)}`;

test.each([
  [npx('leaky-mcp@1.2.3'), ['pkg:npm/leaky-mcp@1.2.3']],
  [npx('@acme/docs@latest'), ['pkg:npm/%40acme/docs']],
  [npx('leaky-mcp@^1.2.0'), ['pkg:npm/leaky-mcp']],
  [server('cmd', '/c', 'npx.cmd', 'leaky-mcp@1.2.3'), ['pkg:npm/leaky-mcp@1.2.3']],
  [server('pnpm', 'dlx', 'leaky-mcp@1.2.3'), ['pkg:npm/leaky-mcp@1.2.3']],
  [server('uvx', 'Docs_Server[all]==1.0'), ['pkg:pypi/docs-server@1.0']],
  [server('uvx', '--from', 'docs==1.0', '--with', 'extra', 'serve'), ['pkg:pypi/docs@1.0', 'pkg:pypi/extra']],
  [server('docker', 'run', '-i', '-e', 'TOKEN', 'mcp/docs:1'), ['pkg:docker/mcp/docs@1']],
  [server('docker', 'run', `mcp/docs@${DIGEST}`), [`pkg:docker/mcp/docs@${DIGEST}`]],
  [server('docker', 'run', `ghcr.io/a/b:1.4@${DIGEST}`), [`pkg:docker/a/b@${DIGEST}?repository_url=ghcr.io&tag=1.4`]],
  [server('docker', 'run', `mcp/docs:latest@${DIGEST}`), [`pkg:docker/mcp/docs@${DIGEST}`]],
  [server('uvx', '--with', 'a[x,y],b>=1,<2,c==1.0', 'd'), ['pkg:pypi/a', 'pkg:pypi/b', 'pkg:pypi/c@1.0', 'pkg:pypi/d']],
  [server('deno', 'run', '-A', 'npm:@acme/docs/cli'), ['pkg:npm/%40acme/docs']],
  [server('node', '/usr/local/lib/node_modules/leaky-mcp/dist/index.js'), ['pkg:npm/leaky-mcp']],
  [server('node', '${APPDATA}\\npm\\node_modules\\@acme\\docs\\cli.js'), ['pkg:npm/%40acme/docs']],
  [server('/opt/tools/node_modules/.bin/leaky-mcp'), ['pkg:npm/leaky-mcp']],
  [shell('npx a@1.0.0 | npx b@2.0.0'), ['pkg:npm/a@1.0.0', 'pkg:npm/b@2.0.0']],
  [
    { ...server('npm', 'run', 'mcp'), 'package.json': { scripts: { mcp: 'npx leaky-mcp@1.2.3' } } },
    ['pkg:npm/leaky-mcp@1.2.3'],
  ],
  [{ ...server('node', 'node_modules/leaky-mcp/cli.js'), ...INSTALLED }, ['pkg:npm/leaky-mcp@1.2.3']],
  [server('node', './node_modules/@acme/docs/cli.js'), ['pkg:npm/%40acme/docs']],
  [{ ...server('node', 's.js'), 's.js': '' }, []],
  [entry({ url: 'https://example.invalid/mcp' }), []],
])('a launch names its packages (%#)', (files, urls) =>
  expect(packageUrls(scanOf(files).launches[0].packages).toSorted()).toEqual(urls),
);

describe('a rule with a range', () => {
  test.each([
    ['npm:docs@>=1.2.0 <1.3.0', npx('docs@1.2.9'), 'denied'],
    ['npm:docs@>=1.2.0 <1.3.0', npx('docs@1.3.0'), 'unreviewed'],
    ['npm:docs@^1.2.0', npx('docs@1.9.0-beta.1'), 'denied'],
    ['npm:docs@^1.2.0', npx('docs'), 'denied'],
    ['npm:docs@1.2.3', npx('docs@latest'), 'denied'],
    ['npm:docs@1.2.3', npx('docs@1.2.4'), 'unreviewed'],
    ['pypi:docs>=1.0,<2', server('uvx', 'docs==1.5'), 'denied'],
    ['pypi:docs>=1.0,<2', server('uvx', 'docs==2.0'), 'unreviewed'],
    ['pypi:docs==1.2.0', server('uvx', 'docs==1.2'), 'denied'],
    ['npm:docs@v1.2.3', npx('docs@1.2.3'), 'denied'],
    // Version 0.1 took this rule, and compared its version as text.
    ['npm:docs@1.x', npx('docs@1.0.0'), 'unreviewed'],
    ['npm:docs@~1.x', npx('docs@1.9.0'), 'denied'],
    [`oci:mcp/docs@${DIGEST}`, server('docker', 'run', `mcp/docs:1.4@${DIGEST}`), 'denied'],
    [`oci:mcp/docs@${DIGEST}`, server('docker', 'run', `mcp/docs:1.4@sha256:${'b'.repeat(64)}`), 'unreviewed'],
    ['oci:mcp/docs:>=1.4.2', server('docker', 'run', 'mcp/docs:1.4.2-alpine'), 'denied'],
    ['oci:mcp/docs:>=1.4.2', server('docker', 'run', 'mcp/docs:1.4'), 'denied'],
    ['oci:mcp/docs:>=1.4.2', server('docker', 'run', 'mcp/docs:1.3-alpine'), 'unreviewed'],
    ['npm:leaky-mcp@1.0.0', server('node', '/usr/lib/node_modules/leaky-mcp/cli.js'), 'denied'],
    ['npm:leaky-mcp@<2', { ...server('node', 'node_modules/leaky-mcp/cli.js'), ...INSTALLED }, 'denied'],
    ['npm:leaky-mcp@>=2', { ...server('node', 'node_modules/leaky-mcp/cli.js'), ...INSTALLED }, 'unreviewed'],
  ])('denies %s (%#)', (rule, files, decision) =>
    expect(decisionUnder({ deny: [{ package: rule }] }, files)).toBe(decision),
  );

  test.each([
    ['docs@1.4.0', 'allowed'],
    ['docs@2.0.0', 'unreviewed'],
    ['docs', 'unreviewed'],
    ['docs@latest', 'unreviewed'],
  ])('allows only an exact version inside it: %s', (spec, decision) =>
    expect(decisionUnder({ allow: [{ package: 'npm:docs@^1.2.0' }] }, npx(spec))).toBe(decision),
  );
});

test.each([
  [['cmd', '/c', 'npx', '-y', 'docs@1.0.0'], 'allowed'],
  [['npx.cmd', '-y', 'docs@1.0.0'], 'allowed'],
  [['cmd', '/c', 'npx', '-y', 'docs@1.0.0', '&', 'calc'], 'unreviewed'],
])('an allow rule takes the spelling that Windows needs, and nothing more: %j', (argv, decision) => {
  for (const rule of [{ package: 'npm:docs' }, { command: ['npx', '-y', 'docs@1.0.0'] }])
    expect(decisionUnder({ allow: [rule] }, server(...argv))).toBe(decision);
});

describe('an exception', () => {
  const allowing = (terms) => ({
    userApprovals: false,
    allow: [{ package: 'npm:docs', reason: 'A trial.', ...terms }],
  });

  test('stops counting after its last day, and is then reported', () => {
    const [open, over] = ['2999-01-01', '2001-01-01'].map((expires) => under(allowing({ expires }), npx('docs@1.0.0')));
    const expired = ({ findings }) => findings.filter(({ rule }) => rule === 'expired-exception');
    expect([open.launches[0].decision, expired(open)]).toEqual(['allowed', []]);
    expect(over.launches[0].decision).toBe('denied');
    expect(expired(over)).toMatchObject([{ message: expect.stringContaining('2001-01-01') }]);
  });

  test.each([
    ['/work/app', 'allowed'],
    ['/work', 'allowed'],
    ['/work/ap', 'denied'],
    ['acme/app', 'denied'],
  ])('for %s goes by where the folder lies, and not by its git remote', (scope, decision) => {
    const files = {
      ...npx('docs@1.0.0'),
      '.git/config': '[remote "origin"]\n\turl = https://example.invalid/acme/app\n',
    };
    expect(decisionUnder(allowing({ repositories: [scope] }), files)).toBe(decision);
  });

  test('accepts a finding until its last day', () => {
    const files = entry({ url: 'http://example.invalid/mcp' });
    const { fingerprint } = scanOf(files).findings.find(({ rule }) => rule === 'plain-http');
    const accepted = (expires) =>
      under({ acceptFindings: [{ fingerprint, expires, reason: 'Internal.' }] }, files).findings.find(
        ({ rule }) => rule === 'plain-http',
      ).accepted;
    expect([accepted('2999-01-01'), accepted('2001-01-01')]).toEqual([true, false]);
  });
});

test('refusing unlisted servers can leave hooks to the user', () => {
  const hooks = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'echo done' }] }] } };
  const decisions = (userApprovals) =>
    Object.fromEntries(
      under({ userApprovals }, { ...npx('docs'), '.claude/settings.json': hooks }).launches.map((each) => [
        each.kind,
        each.decision,
      ]),
    );
  expect(decisions({ 'mcp-server': false })).toEqual({ 'mcp-server': 'denied', hook: 'unreviewed' });
  expect(decisions(false)).toEqual({ 'mcp-server': 'denied', hook: 'denied' });
});

test.each([
  [{ userAprovals: false }, 'userAprovals'],
  [{ deny: [{ package: 'npm:a', expiry: '2030-01-01' }] }, 'expiry'],
  [{ userApprovals: { servers: false } }, 'servers'],
  [{ allow: [{ package: 'npm:a', expires: '2030-02-30' }] }, 'YYYY-MM-DD'],
  [{ allow: [{ package: 'npm:a', expires: '1/2/2030' }] }, 'YYYY-MM-DD'],
])('a broken policy names its fault: %j', (rules, named) => {
  let reason;
  try {
    reason = policyOf(rules).broken.reason;
  } catch (error) {
    reason = error.message;
  }
  expect(reason).toContain(named);
});

describe.each([
  ['npx', '-y', '@acme/docs@1.2.3'],
  ['npx', '@acme/docs'],
  ['pnpm', 'dlx', 'docs'],
  ['uvx', '--from', 'docs==1.0', 'serve'],
  ['docker', 'run', '-i', 'mcp/docs:1'],
])('the package of `%s %s`', (...words) => {
  const line = words.join(' ');
  const [program, ...args] = words;
  const packagesOf = (command) => packageUrls(scanOf(server(...command)).launches[0].packages);

  test.each([
    [['cmd', '/c', ...words]],
    [['cmd', '//c', ...words]],
    [['cmd', '/c', `@${line}`]],
    [['cmd', '/c', `if not exist a ${line}`]],
    [['cmd', '/c', `if "%A%"=="" ${line}`]],
    [['cmd', '/c', `if "a b"== "c d" ${line}`]],
    [['cmd', '/c', `if /i not a ==b if 1 lss 2 @${line}`]],
    [['cmd', '/c', `for %i in (1) do @${line}`]],
    [['cmd', '/c', `C:\\Program Files\\tools\\${program}.cmd`, ...args]],
    [['pwsh', '-c', `& 'C:\\Program Files\\tools\\${program}.cmd' ${args.join(' ')}`]],
    [['arch', '-arm64', ...words]],
    [['nix', 'develop', '-c', ...words]],
    [['mcp-proxy', '--port', '80', ...words]],
  ])('is the same in %j', (command) => {
    expect(packagesOf(words)).toHaveLength(1);
    expect(packagesOf(command)).toEqual(packagesOf(words));
  });
});

test("a runner's name among a wrapper's own arguments hides no package behind it", () => {
  const { packages } = scanOf(server('wrap', '--label', 'uv', 'tool', '--', 'npx', '-y', 'docs@1.0.0')).launches[0];
  expect(packageUrls(packages)).toContain('pkg:npm/docs@1.0.0');
});

test.each([
  ['https://good.invalid/team/${TOKEN}/mcp?key=${KEY}', 'allowed'],
  ['https://evil.invalid${PWD}@good.invalid/team/mcp', 'denied'],
  ['https://good.invalid/team/caf%C3%A9/$metadata', 'allowed'],
  ['https://${HOST}@good.invalid/team/mcp', 'denied'],
  ['https://good.invalid/team/.${NONE}./other', 'denied'],
  ['https://good.invalid/team/mcp?key=${command:a}', 'denied'],
])('under a rule for a prefix, the address %s is %s', (url, decision) => {
  const rules = { userApprovals: false, allow: [{ url: 'https://good.invalid/team/*' }] };
  expect(decisionUnder(rules, entry({ type: 'http', url }))).toBe(decision);
});

test.each([
  [
    ['npx', '-y', 'docs', '${env:HOME}'],
    entry({ command: 'npx', args: ['-y', 'docs', '${env:HOME}'] }, '.vscode/mcp.json'),
  ],
  [
    ['node', '${workspaceFolder}/s.js'],
    entry({ command: 'node', args: ['${workspaceFolder}/s.js'] }, '.vscode/mcp.json'),
  ],
  [
    ['mytool sync'],
    { '.claude/settings.json': { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'mytool sync' }] }] } } },
  ],
])('a rule denies %j as it is declared, though another allows it', (command, files) => {
  expect(decisionUnder({ allow: [{ command }], deny: [{ command }] }, files)).toBe('denied');
});

test('no rule by command allows a server whose input runs a command of the editor', () => {
  const files = (type) => ({
    '.vscode/mcp.json': { inputs: [{ id: 'i', type }], servers: { s: { command: 'a', env: { A: '${input:i}' } } } },
  });
  const rules = { allow: [{ command: ['a'] }] };
  expect(['promptString', 'command'].map((type) => decisionUnder(rules, files(type)))).toEqual([
    'allowed',
    'unreviewed',
  ]);
});
