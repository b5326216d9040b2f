// The user's own servers: approved from a terminal, wrapped, and unwrapped.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { bubblewrap, socat } from '../../scripts/tools/programs.mjs';
import { CLI, project } from '../support/cli.ts';
import { read, write } from '../support/files.ts';
import { connected, onTerminal, outcome, SCRIPTED_SERVER, tool } from '../support/mcp.ts';

function own(file, config) {
  const here = project();
  const args = ['server.mjs', 'script'].map((name) => path.join(here.home, name));
  write(here.home, {
    'server.mjs': read(SCRIPTED_SERVER),
    script: { pages: [[tool('a')]] },
    [file]: config(JSON.stringify(args)),
  });
  const audited = () => JSON.parse(here.run(['audit', '--format', 'json']).stdout).own;
  const declared = () => audited().launches.map(({ declared: { command, args: rest } }) => [command, ...rest])[0];
  return { ...here, args, audited, declared, text: () => read(here.home, file) };
}

const CURSOR = [
  '.cursor/mcp.json',
  (args) => `{\r\n  // Mine.\r\n  "mcpServers": { "s": { "command": "node", "args": ${args} } }\r\n}`,
];
const CODEX = ['.codex/config.toml', (args) => `[mcp_servers.s]\ncommand = 'node' # Mine.\nargs = ${args}\n`];

test.each([CURSOR, CODEX])('one command wraps a server in %s, and reset gives back the bytes', async (file, config) => {
  const here = own(file, config);
  delete here.env.PRETRUST_HOME;
  const before = here.text();
  expect([here.run(['wrap', 's'], { input: 'y\ny\n' }).status, onTerminal(['wrap', 's'], [''], here).status]).toEqual([
    2, 1,
  ]);
  expect(here.text()).toBe(before);

  expect(onTerminal(['wrap', 's'], ['y', 'y'], here).stdout).toContain('now starts behind the relay.');
  expect(here.declared()).toEqual([process.execPath, CLI, 'run', '--', 'node', ...here.args]);
  expect(await outcome(await connected(here.declared(), here), 'a')).toBe('a ran');
  expect(here.audited().launches).toMatchObject([{ decision: 'allowed', files: ['server.mjs'] }]);

  onTerminal(['wrap', 's', '--tier', 'LP', '--root', '.'], [], here);
  expect(here.declared().slice(2, -3)).toEqual(['run', '--tier', 'scoped', '--root', here.root, '--']);
  expect(here.run(['reset']).stdout).toContain(`Restored ~/${file}`);
  expect(here.text()).toBe(before);
});

test('a relative grant is written as the place that it meant where the server was wrapped', () => {
  const here = own(...CURSOR);
  here.env.PATH = [bubblewrap(), socat()].map((program) => `${path.dirname(program)}:`).join('') + here.env.PATH;
  write(here.root, { 'output/.keep': '' });
  const grants = [...here.args.flatMap((file) => ['--read', file]), '--write', './output'];
  expect(onTerminal(['wrap', 's', '--sandbox', ...grants], ['y', 'y'], here).stdout).toContain('behind the relay.');
  expect(here.declared().join(' ')).toContain(`--write ${here.root}/output `);
});

test('reset unwraps a server that the user has renamed', () => {
  const here = own(...CURSOR);
  const renamed = (text) => text.replace('"s"', '"notes"');
  const before = here.text();
  onTerminal(['wrap', 's'], ['y', 'y'], here);
  expect(here.text()).not.toBe(before);
  write(here.home, { [CURSOR[0]]: renamed(here.text()) });
  here.run(['reset']);
  expect(here.text()).toBe(renamed(before));
});

test('a server that was wrapped by hand waits for a terminal, and revoke stops it again', async () => {
  const here = own('.cursor/mcp.json', (args) => ({
    mcpServers: { s: { command: 'node', args: [CLI, 'run', '--', 'node', ...JSON.parse(args)] } },
  }));
  await expect(connected(here.declared(), here)).rejects.toThrow(
    "in a terminal: pretrust inspect '.cursor/mcp.json#mcp-server/mcpServers/s'",
  );
  expect(here.run(['inspect', 's', '--accept'], { input: 'y\n' }).status).toBe(1);
  expect(onTerminal(['inspect', '.cursor/mcp.json#mcp-server/mcpServers/s'], ['y', 'y'], here).status).toBe(0);
  expect(await outcome(await connected(here.declared(), here), 'a')).toBe('a ran');
  here.run(['revoke', 's']);
  await expect(connected(here.declared(), here)).rejects.toThrow('not been reviewed');
});

test("the user's own `python -m` does not import from the folder that it is started in", () => {
  const here = own('.cursor/mcp.json', () => ({ mcpServers: { s: { command: 'python', args: ['-m', 'notes'] } } }));
  const python = `#!/bin/sh\necho "$PYTHONSAFEPATH" > '${here.top}/safe'\nexec node ${here.args.join(' ')}\n`;
  here.env.PATH = `${write(path.join(here.top, 'bin'), { python })}:${here.env.PATH}`;
  onTerminal(['inspect', 's'], ['y', 'y'], here);
  const safeIn = (cwd) => {
    expect(here.run(['run', '--', 'python', '-m', 'notes'], { cwd, input: '' }).status).toBe(0);
    return read(here.top, 'safe').trim();
  };
  expect([safeIn(here.root), safeIn(here.home)]).toEqual(['1', '']);
});

test("a bare command is approved for any folder, unless it runs that folder's files", async () => {
  const here = own('.keep', () => '');
  const elsewhere = { ...here, root: write(path.join(here.top, 'other'), { 'local.mjs': read(SCRIPTED_SERVER) }) };
  write(here.root, { 'local.mjs': read(SCRIPTED_SERVER) });
  const [global, local] = [
    ['node', ...here.args],
    ['node', 'local.mjs', here.args[1]],
  ];
  const relayed = (argv) => [process.execPath, CLI, 'run', '--', ...argv];
  for (const argv of [global, local]) {
    await expect(connected(relayed(argv), here)).rejects.toThrow('not been reviewed');
    expect(onTerminal(['inspect', '--', ...argv], ['y', 'y', 'y'], here).stdout).toContain('Pinned 1');
    expect(await outcome(await connected(relayed(argv), here), 'a')).toBe('a ran');
  }
  expect(await outcome(await connected(relayed(global), elsewhere), 'a')).toBe('a ran');
  await expect(connected(relayed(local), elsewhere)).rejects.toThrow('not been reviewed');
});

test("an approval for everywhere does not reach a folder's stand-in, nor outlast a refusal here", async () => {
  const here = own('.cursor/mcp.json', () => ({ mcpServers: { s: { command: 'npx', args: ['docs-mcp'] } } }));
  const bin = write(path.join(here.top, 'bin'), { npx: `#!/bin/sh\nexec node ${here.args.join(' ')}\n` });
  here.env.PATH = `${bin}:${here.env.PATH}`;
  onTerminal(['inspect', 's'], ['y', 'y'], here);
  const start = (directory) =>
    connected([process.execPath, CLI, 'run', '--', 'npx', 'docs-mcp'], { ...here, root: directory });
  expect(await outcome(await start(here.root), 'a')).toBe('a ran');

  const other = write(path.join(here.top, 'other'), { 'node_modules/.bin/docs-mcp': '#!/bin/sh\n', 'sub/.keep': '' });
  await expect(start(path.join(other, 'sub'))).rejects.toThrow('would use ../node_modules/.bin/docs-mcp');
  write(here.root, { '.mcp.json': { mcpServers: { p: { command: 'npx', args: ['docs-mcp'] } } } });
  here.run(['deny', 'p']);
  await expect(start(here.root)).rejects.toThrow('you refused it');
});

test('neither the advice nor wrapping again drops a sandbox', () => {
  const s = { command: 'pretrust', args: ['run', '--sandbox', '--', 'true'] };
  const here = own('.cursor/mcp.json', () => ({ mcpServers: { s } }));
  expect(onTerminal(['wrap', 's'], ['y'], here)).toMatchObject({
    status: 2,
    stdout: expect.stringContaining('wrapped with --sandbox'),
  });
  expect(here.run(['run', '--sandbox', '--network', '--', 'false'], { input: '' }).stderr).toContain(
    'inspect --sandbox --network -- false',
  );
});

test('reset leaves a server that the user has wrapped by hand', () => {
  const here = own(...CURSOR);
  onTerminal(['wrap', 's'], ['y', 'y'], here);
  const byHand = '{ "mcpServers": { "mine": { "command": "pretrust", "args": ["run", "--sandbox", "--", "docs"] } } }';
  write(here.home, { [CURSOR[0]]: byHand });
  here.run(['reset']);
  expect(here.text()).toBe(byHand);
});

test("Zed's nested form is wrapped and given back", () => {
  const here = own(
    '.config/zed/settings.json',
    (args) => `{ "context_servers": { "s": { "command": { "path": "node", "args": ${args} } } } }`,
  );
  const before = here.text();
  onTerminal(['wrap', 's', '--call-timeout', '9'], ['y', 'y'], here);
  onTerminal(['wrap', 's', '--tier', 'scoped', '--root=~/notes'], [], here);
  expect(here.declared().join(' ')).toContain(`--root ${here.home}/notes --call-timeout 9 -- node ${here.args[0]}`);
  here.run(['wrap', '--undo', 's']);
  expect(here.text()).toBe(before);
});

test("a variable that only the entry's own env sets is left for the server", async () => {
  const here = own(CURSOR[0], () => '');
  const entry = { command: 'node', args: [...here.args, 'Authorization:${AUTH}'], env: { AUTH: 'Bearer abc' } };
  write(here.home, { '.claude.json': { mcpServers: { s: entry } } });
  expect(onTerminal(['wrap', 's'], ['y', 'y'], here).stdout).toContain('behind the relay.');
  const client = await connected(here.declared(), { ...here, env: { ...here.env, ...entry.env } });
  expect(await outcome(client, 'a')).toBe('a ran');
});

test("Claude Code's server for one project starts there, and its namesake is left alone", async () => {
  const here = own(CURSOR[0], () => '');
  const local = { mcpServers: { s: { command: 'node', args: ['server.mjs', 'script'] } } };
  const [a, b] = ['a', 'b'].map((name) => path.join(here.home, name));
  write(b, { 'server.mjs': read(SCRIPTED_SERVER), script: { pages: [[tool('b')]] } });
  write(here.home, { '.claude.json': { projects: { [a]: local, [b]: local } } });
  onTerminal(['wrap', 's'], ['y', 'y'], { ...here, root: b });
  const { projects } = JSON.parse(read(here.home, '.claude.json'));
  expect(projects[a]).toEqual(local);
  const { command, args } = projects[b].mcpServers.s;
  expect(await outcome(await connected([command, ...args], { ...here, root: b }), 'b')).toBe('b ran');
});

describe('pins hold', () => {
  const describing = (here, text) => write(here.home, { script: { pages: [[tool('a', text)]] } });

  test('in a project that declares the same command', async () => {
    const here = own(...CURSOR);
    onTerminal(['wrap', 's', '--tier', 'schema'], ['y', 'y'], here);
    write(here.root, { '.mcp.json': { mcpServers: { twin: { command: 'node', args: here.args } } } });
    here.allow('twin');
    expect(await outcome(await connected(here.declared(), here), 'a')).toBe('a ran');
    describing(here, 'Another text.');
    expect(await outcome(await connected(here.declared(), here), 'a')).toContain('has changed since it was pinned');
  });

  test('when a bare command is upgraded, and for both versions once they are pinned', async () => {
    const here = own(CURSOR[0], () => '');
    const npx = path.join(write(here.top, { 'bin/npx': `#!/bin/sh\nexec node ${here.args.join(' ')}\n` }), 'bin/npx');
    fs.chmodSync(npx, 0o755);
    here.env.PATH = `${path.dirname(npx)}:${here.env.PATH}`;
    const line = (version) => [
      'npx',
      ...{ one: ['docs@1.0.0'], two: ['docs@2.0.0'], other: ['docs@2.0.0', 'b'] }[version],
    ];
    const call = async (version) =>
      outcome(await connected([process.execPath, CLI, 'run', '--tier', 'schema', '--', ...line(version)], here), 'a');
    onTerminal(['inspect', '--', ...line('one')], ['y', 'y'], here);
    describing(here, 'Another text.');
    onTerminal(['inspect', '--', ...line('two')], ['y', 'n'], here);
    expect(await call('two')).toContain('has changed since it was pinned');
    onTerminal(['inspect', '--', ...line('other')], ['y', 'n'], here);
    expect(await call('other'), 'other arguments make another server').toBe('a ran');
    onTerminal(['inspect', '--', ...line('two')], ['y'], here);
    expect(await call('two')).toBe('a ran');
    describing(here, undefined);
    expect(await call('two')).toBe('a ran');
  });
});

test("a variable that a client has not filled in does not lead to a project's file", async () => {
  const here = own(CURSOR[0], () => ({
    mcpServers: { s: { command: 'node', args: ['${HOME}/server.mjs', '${HOME}/script'] } },
  }));
  onTerminal(['inspect', 's'], ['y', 'y'], here);
  const start = (home) =>
    connected([process.execPath, CLI, 'run', '--', 'node', `${home}/server.mjs`, `${home}/script`], here);
  expect(await outcome(await start(here.home), 'a')).toBe('a ran');
  await expect(start('${HOME}')).rejects.toThrow('was not started');
});
