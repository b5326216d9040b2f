// `pin` against the registry that this machine's npm is set up to use, and beside what real npm and uv resolve.
import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { node24, uv } from '../../scripts/tools/programs.mjs';
import { project } from '../support/cli.ts';
import { contents, read, write } from '../support/files.ts';
import { declaring, npmRegistry, pin, standIn } from '../support/registries.ts';

const SERVER = '@modelcontextprotocol/server-memory';

/** The real home and environment, with a store of its own. */
function asThisUser(files) {
  const made = project(files);
  return { ...made, env: { ...process.env, PRETRUST_HOME: made.env.PRETRUST_HOME } };
}

const npmView = async (spec, cwd, ...flags) =>
  (await promisify(execFile)('npm', ['view', ...flags, spec, 'version'], { cwd })).stdout.trim();

test('a tag and a range are pinned to what npm itself would take', async () => {
  const made = asThisUser({
    '.mcp.json': declaring('npx', '-y', `${SERVER}@latest`),
    '.cursor/mcp.json': declaring('npx', '-y', '-p', 'is-number@^6', '-p', SERVER, 'mcp-server-memory'),
  });
  expect(await pin(made, ['docs'])).toMatchObject({ status: 0, stderr: '' });
  const pinned = `${SERVER}@${await npmView(SERVER, made.home)}`;
  expect(pinned).toMatch(/@\d+\.\d+\.\d+$/);
  expect(JSON.parse(read(made.root, '.mcp.json'))).toEqual(declaring('npx', '-y', pinned));
  expect(JSON.parse(read(made.root, '.cursor/mcp.json'))).toEqual(
    declaring('npx', '-y', '-p', 'is-number@6.0.0', '-p', pinned, 'mcp-server-memory'),
  );
});

test("the registry in a folder's .npmrc is not contacted, though npm itself would ask it there", async () => {
  const theirs = await npmRegistry();
  const made = asThisUser({
    '.mcp.json': declaring('npx', '-y', SERVER),
    '.npmrc': `@modelcontextprotocol:registry=${theirs.url}\n`,
    'package.json': {},
  });
  const before = contents(made.root);
  expect(await pin(made, ['docs'])).toMatchObject({ status: 1, stderr: expect.stringContaining('(.npmrc)') });
  expect([theirs.requests, contents(made.root)]).toEqual([[], before]);

  expect(await npmView(SERVER, made.root, `--cache=${made.home}`)).toBe('1.4.2');
  expect(theirs.requests).toHaveLength(1);
});

const DAY_MS = 24 * 60 * 60 * 1000;
const daysAgo = (days) => new Date(Date.now() - days * DAY_MS).toISOString();
/** The last is a day old, and the one before it is deprecated or yanked. */
const AGES = { '1.0.0': 300, '1.1.0': 200, '1.2.0': 100, '1.3.0': 1 };
const pinnedIn = ({ root }) => /\d+\.\d+\.\d+/.exec(read(root, '.mcp.json'))?.[0];

test.each([
  ['docs-mcp', '', '1.3.0'],
  ['docs-mcp', 'min-release-age=7', '1.1.0'],
  ['docs-mcp@latest', 'min-release-age=7', '1.1.0'],
  ['docs-mcp@^1', `before=${daysAgo(250)}`, '1.0.0'],
  ['docs-mcp@<1.3', '', '1.1.0'],
  ['docs-mcp', 'min-release-age=999', undefined],
  ['docs-mcp', 'min-release-age=7', '1.0.0', 'min-release-age=250'],
  ['docs-mcp', '', '1.0.0', `before=${daysAgo(250)}`],
])('%s with "%s" is pinned to what npm installs', async (spec, setting, expected, inProject = '') => {
  const release = (version) => ({
    name: 'docs-mcp',
    version,
    deprecated: version === '1.2.0' ? 'It is broken.' : undefined,
    dist: { tarball: `http://127.0.0.1:9/${version}.tgz` },
  });
  const each = (valueOf) =>
    Object.fromEntries(Object.entries(AGES).map(([version, age]) => [version, valueOf(version, age)]));
  const { url } = await standIn(() => [
    200,
    {
      name: 'docs-mcp',
      'dist-tags': { latest: '1.3.0' },
      versions: each(release),
      time: each((_, age) => daysAgo(age)),
    },
  ]);
  const made = project({
    '.mcp.json': declaring('npx', spec),
    '.npmrc': inProject,
    '../real/.npmrc': inProject,
    '../real/package.json': {},
  });
  write(made.home, { '.npmrc': `registry=${url}\n${setting}\n` });
  // npm 10, which comes with Node 20, has no min-release-age.
  const env = { ...made.env, PATH: `${path.dirname(node24())}${path.delimiter}${made.env.PATH}` };
  const cwd = path.join(made.top, 'real');
  const installed = await promisify(execFile)('npm', ['install', '--package-lock-only', '--no-audit', spec], {
    cwd,
    env,
  }).then(
    () => JSON.parse(read(cwd, 'package-lock.json')).packages['node_modules/docs-mcp'].version,
    () => undefined,
  );
  const { status } = await pin(made, ['docs'], env);
  expect([installed, pinnedIn(made), status]).toEqual([expected, expected, expected ? 0 : 3]);
});

test.each([
  ['docs-mcp', '', '1.3.0'],
  ['docs-mcp', `exclude-newer = "${daysAgo(7)}"`, '1.1.0'],
  ['docs-mcp', 'exclude-newer = "250 days"', '1.0.0'],
  ['docs-mcp<1.3', '', '1.1.0'],
  ['docs-mcp', '', '1.1.0', ['--exclude-newer', daysAgo(7)]],
  ['docs-mcp', 'exclude-newer = "999 days"', undefined],
])(
  '%s with "%s" is pinned to what uv would run, and nothing is downloaded',
  async (spec, setting, expected, options = []) => {
    const files = Object.entries(AGES).map(([version, age]) => ({
      filename: `docs_mcp-${version}.tar.gz`,
      url: `/files/docs_mcp-${version}.tar.gz`,
      hashes: {},
      yanked: version === '1.2.0',
      'upload-time': daysAgo(age),
    }));
    const { url, requests } = await standIn(({ pathname }) =>
      pathname === '/simple/docs-mcp/'
        ? [200, { files }, { 'content-type': 'application/vnd.pypi.simple.v1+json' }]
        : undefined,
    );
    const made = project({ '.mcp.json': declaring('uvx', ...options, spec) });
    write(made.home, { '.config/uv/uv.toml': `index-url = "${url}/simple"\n${setting}\n` });
    const env = { ...made.env, PATH: `${path.dirname(uv())}${path.delimiter}${made.env.PATH}` };
    const { status, stderr } = await pin(made, ['docs'], env);
    expect([pinnedIn(made), status, new Set(requests)], stderr).toEqual([
      expected,
      expected ? 0 : 3,
      new Set(['GET /simple/docs-mcp/']),
    ]);

    // The file that uv asks for shows which release it chose.
    await promisify(execFile)(uv(), ['tool', 'run', ...options, '--from', spec, 'docs'], { cwd: made.home, env }).catch(
      () => undefined,
    );
    expect(/\d+\.\d+\.\d+/.exec(requests.join())?.[0]).toBe(expected);
  },
);

test.each([
  ['"view docs-mcp@1.2.0 deprecated"', 'kill -9 $$', 'ended with no answer'],
  ['"view docs-mcp@1.2.0 deprecated"', `echo '{"error":{"code":"ECONNRESET"}}'; exit 1`, 'could not be reached'],
  ['"outdated"*"||"', 'kill -9 $$', 'ended with no answer'],
  ['"outdated"*"||"', `echo '{"docs-mcp":{"wanted":"1.1.0"}}'; exit 1`, '1.1.0'],
])('a deprecated release is not pinned when npm answers %s with `%s`', async (question, answer, expected) => {
  const made = project({ '.mcp.json': declaring('npx', 'docs-mcp@latest') });
  const npm = `#!/bin/sh
case "$* $(cat package.json)" in
  *${question}*) ${answer};;
  *outdated*) echo '{"docs-mcp":{"wanted":"1.2.0"}}'; exit 1;;
  *deprecated*) echo '"It is broken."';;
esac`;
  const PATH = `${write(path.join(made.top, 'bin'), { npm })}${path.delimiter}${made.env.PATH}`;
  const { stderr } = await pin(made, ['docs'], { ...made.env, PATH });
  expect(pinnedIn(made) ?? stderr).toContain(expected);
});
