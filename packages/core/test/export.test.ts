import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { exportPolicy, policyFromFile, sightingsIn } from '../src/index.ts';
import { hostOf } from './support.ts';

const launch = (name, [command, ...args], more = {}) => ({
  kind: 'mcp-server',
  name,
  declared: { command, args },
  ...more,
});
const npx = (...args) => ['npx', '-y', ...args];

function exported(rules, launches?, options = {}) {
  const host = hostOf({ '/p.json': { version: 1, ...rules } });
  const sightings = launches && sightingsIn({ version: 1, launches }, 'r.json');
  const policy = policyFromFile(host, '/p.json');
  expect(policy.broken).toBeUndefined();
  const result = exportPolicy(host, policy, { sightings, ...options });
  const json = (name) => result.files[name] && JSON.parse(result.files[name]);
  const claude = json('claude/managed-settings.json');
  const lines = (list = []) => list.map(({ serverCommand, serverUrl }) => serverUrl ?? serverCommand.join(' '));
  return {
    ...result,
    claude,
    vscode: json('vscode/policy.json'),
    gemini: json('gemini/settings.json'),
    codex: parseToml(result.files['codex/requirements.toml'] ?? ''),
    allowed: lines(claude.allowedMcpServers),
    denied: lines(claude.deniedMcpServers),
    said: result.notes.join('\n'),
  };
}
const closed = (allow, deny = []) => ({ userApprovals: false, allow, deny });
const DOCS = { package: 'npm:docs' };
const spelled = (rest) => ['npx', 'cmd /c npx', 'npx.cmd', 'cmd /c npx.cmd'].map((start) => `${start} -y ${rest}`);

describe('a package rule', () => {
  test.each([[npx('docs@1.2.3')], [['cmd', '/c', ...npx('docs@1.2.3')]]])('seen as %j has every spelling', (line) => {
    const { allowed, dropped, gemini, codex } = exported(closed([DOCS]), [launch('manual', line)]);
    expect(allowed.toSorted()).toEqual(spelled('docs@1.2.3').toSorted());
    expect([dropped, gemini.mcp.allowed, Object.keys(codex.mcp_servers)]).toEqual([[], ['manual'], ['manual']]);
  });

  test.each([
    ['pypi:docs', ['uvx', 'docs==1.0']],
    ['oci:mcp/docs', ['docker', 'run', '-i', '--rm', '-e', 'TOKEN', 'mcp/docs:1']],
  ])('%s is expanded', (name, line) => {
    expect(exported(closed([{ package: name }]), [launch('s', line)]).allowed).toContain(line.join(' '));
  });

  test.each([
    ['another package', npx('docs-evil')],
    ['an alias', npx('docs@npm:evil')],
    ['a second package', ['npx', '-p', 'evil', 'docs']],
    ['a second command', ['cmd', '/c', ...npx('docs', '&', 'calc')]],
    ['a denied version', npx('docs@2.0.1')],
    ['no version, while one is denied', npx('docs')],
    ['a denied command', npx('docs@1.0.0', '--unsafe', 'more')],
    ['a masked secret', npx('docs@1.0.0', '--token', '********')],
    ['a variable', npx('docs@1.0.0', '$TOKEN')],
  ])('is not allowed with %s, whatever the report says', (_, line) => {
    const forged = launch('s', line, { packages: ['pkg:npm/docs@1.0.0'], policy: { verdict: 'allowed' } });
    const deny = [{ package: 'npm:docs@>=2' }, { command: npx('docs@1.0.0', '--unsafe') }];
    const { allowed, dropped, gemini } = exported(closed([DOCS], deny), [forged]);
    expect([allowed, gemini.mcpServers, dropped.length]).toEqual([[], {}, 1]);
  });

  test('is not allowed in a form whose digest is denied', () => {
    const digest = `sha256:${'a'.repeat(64)}`;
    const seen = [launch('s', npx('docs'), { digest }), launch('s', ['npx.cmd', '-y', 'docs'])];
    expect(exported(closed([DOCS], [{ digests: [digest] }]), seen).allowed).toEqual([]);
  });

  test('is not put behind cmd with an argument that cmd would read', () => {
    expect(exported(closed([DOCS]), [launch('s', npx('docs', 'a&b'))]).allowed).toEqual([
      'npx -y docs a&b',
      'npx.cmd -y docs a&b',
    ]);
  });

  test("is listed with one user's variables filled in, which Gemini CLI does not start for all", () => {
    const resolutions = [{ command: 'npx', args: ['-y', 'docs', '/home/a'] }];
    const seen = [launch('s', npx('docs', '${workspaceFolder}'), { resolutions })];
    const { allowed, gemini, dropped } = exported(closed([{ ...DOCS, exportAs: 'docs' }]), seen);
    expect([allowed, gemini.mcpServers]).toEqual([spelled('docs /home/a'), {}]);
    expect(dropped).toEqual([expect.stringContaining('Codex and Gemini CLI')]);
  });

  test('denies the lines that run it, and not one that a report only accuses', () => {
    const { denied, dropped } = exported({ deny: [{ package: 'npm:leaky@<2' }] }, [
      launch('a', npx('leaky@1.0.0')),
      launch('b', npx('leaky@2.0.0')),
      launch('c', ['sh', '-c', 'npx leaky']),
      launch('d', npx('docs'), { packages: ['pkg:npm/leaky@1.0.0'] }),
      launch('e', npx('leaky', '--key', '********')),
    ]);
    expect([denied, dropped]).toEqual([[...spelled('leaky@1.0.0'), 'sh -c npx leaky'], []]);
  });

  test('that denies what nobody has is dropped, unless an allow list blocks it', () => {
    expect(exported({ deny: [DOCS] }, []).dropped).toEqual([expect.stringContaining('only by Pretrust')]);
    expect(exported(closed([], [DOCS]), []).dropped).toEqual([]);
  });
});

describe('a name', () => {
  test('goes to exportAs before a report, and else to the line seen most', () => {
    const { gemini, dropped, said } = exported(
      closed([{ package: 'npm:a', exportAs: 'taken' }, { package: 'npm:b' }, DOCS]),
      [
        launch('a', npx('a')),
        launch('taken', npx('b')),
        ...['1.0.0', '2.0.0', '2.0.0'].map((version) => launch('docs', npx(`docs@${version}`))),
      ],
    );
    expect(gemini.mcpServers).toEqual({
      docs: { command: 'npx', args: ['-y', 'docs@2.0.0'] },
      taken: { command: 'npx', args: ['-y', 'a'] },
    });
    expect(dropped).toEqual([expect.stringMatching(/npm:b.*another rule has the name "taken"/)]);
    expect(said).toContain('"docs" is not allowed as npx -y docs@1.0.0');
  });

  test.each(['mcp', '__proto__', 'a*', ''])('%j from a report is not used', (name) => {
    const { gemini, dropped } = exported(closed([DOCS]), [launch(name, npx('docs'))]);
    expect([gemini.mcp.excluded, dropped.length]).toEqual([gemini.mcp.allowed, 1]);
  });
});

describe('an export never loosens', () => {
  test('an open policy sets nothing but the end of auto-approval', () => {
    const { vscode, claude, gemini } = exported({ allow: [DOCS] }, undefined, { withVscodeDenyList: true });
    expect([vscode, claude, gemini]).toEqual([{ ChatToolsAutoApprove: false }, {}, undefined]);
  });

  test('extensions are listed only on request', () => {
    expect(exported({ allowedExtensions: ['a.b'] }).vscode.AllowedExtensions).toBe(
      '{"a.b":true,"pretrust.pretrust":true}',
    );
  });

  test.each([
    [{ command: ['a'], repositories: ['/src/a'] }, [], 'limited to some repositories'],
    [{ command: ['a', 'b'] }, [{ command: ['a'], repositories: ['/src/a'] }], 'deny rule'],
    [{ url: 'https://example.invalid/a' }, [{ url: 'http://example.invalid' }], 'deny rule'],
    [{ digests: [`sha256:${'a'.repeat(64)}`] }, [], 'digest'],
  ])('allow %j is dropped', (rule, deny, why) => {
    const { allowed, codex, vscode, dropped } = exported(closed([{ ...rule, exportAs: 'a' }], deny));
    expect([allowed, codex.mcp_servers, vscode.ChatMCP]).toEqual([[], {}, 'none']);
    expect(dropped).toEqual([expect.stringContaining(why)]);
  });

  test('a bare host is its top when allowed, and all of it when denied', () => {
    const { allowed, denied } = exported(
      closed([{ url: 'https://a.example.invalid' }], [{ url: 'https://b.example.invalid' }]),
    );
    expect(allowed).toEqual(['https://a.example.invalid/']);
    expect(denied).toEqual(
      ['https', 'http'].flatMap((it) => ['', '/*', ':*/*'].map((end) => `${it}://b.example.invalid${end}`)),
    );
  });

  test('a rule with a last day asks for a new export, and an expired one is left out', () => {
    const { allowed, said } = exported(
      closed([
        { command: ['a'], expires: '2999-01-01' },
        { command: ['b'], expires: '2001-01-01' },
      ]),
    );
    expect(allowed).toEqual(['a']);
    expect(said).toMatch(/2999-01-01.*Export again[^]*\["b"\]} has expired/);
  });
});

test.each([
  [{ hook: false }, undefined, true],
  [{ 'mcp-server': false }, true, undefined],
  [{ task: false }, undefined, undefined],
  [false, true, true],
])('userApprovals %j sets the managed-only switches of its kinds', (userApprovals, servers, hooks) => {
  const { claude, vscode, codex, gemini } = exported({ userApprovals });
  expect([
    claude.allowManagedMcpServersOnly,
    vscode.ChatAllowManagedMcpServersOnly,
    codex.mcp_servers && true,
    gemini?.mcp && true,
  ]).toEqual(Array(4).fill(servers));
  expect([
    claude.allowManagedHooksOnly,
    vscode.ChatAllowManagedHooksOnly,
    codex.allow_managed_hooks_only,
    gemini?.hooksConfig && !gemini.hooksConfig.enabled,
  ]).toEqual(Array(4).fill(hooks));
});

test("VS Code's files are escaped, and leave the deny list to the gate unless asked", () => {
  const rules = closed([{ command: ['a', '"<b>'] }], [{ command: ['c'] }]);
  const { files, vscode } = exported(rules);
  expect(Object.keys(vscode)).toEqual([
    'ChatToolsAutoApprove',
    'ChatAllowedMcpServers',
    'ChatAllowManagedMcpServersOnly',
    'ChatAllowManagedHooksOnly',
  ]);
  expect(files['vscode/vscode.mobileconfig']).toContain('&#60;b&#62;');
  expect(files['vscode/vscode.reg']).toContain('"ChatToolsAutoApprove"=dword:00000000');
  expect(exported(rules, undefined, { withVscodeDenyList: true }).vscode.ChatDeniedMcpServers).toBe(
    '[{"serverCommand":["c"]}]',
  );
});

test.each([
  [['npm', 'run', 'mcp'], false],
  [['node', 'server.js'], false],
  [['node', '/opt/docs/server.js'], true],
  [['/opt/docs/server', '--stdio'], true],
  [['docs-mcp'], true],
])('the command %j is given to Gemini CLI, which starts it in every folder: %s', (command, isGiven) => {
  const { gemini, dropped } = exported(closed([{ command, exportAs: 'team' }]));
  expect(['team' in gemini.mcpServers, dropped.length === 0]).toEqual([isGiven, isGiven]);
});

test('an address reaches Codex as it is written, and one with a variable is dropped', () => {
  const url = 'https://example.invalid';
  const { codex, dropped } = exported(
    closed([
      { url, exportAs: 'a' },
      { url: `${url}/\${TEAM}`, exportAs: 'b' },
    ]),
  );
  expect([codex.mcp_servers, dropped]).toEqual([{ a: { identity: { url } } }, [expect.stringContaining('a variable')]]);
});
