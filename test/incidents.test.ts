import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import path from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, onTestFinished, test } from 'vitest';
import { certificateIn } from './support/certificate.ts';
import { CLI, project } from './support/cli.ts';
import { contents, read, write } from './support/files.ts';
import { commit, git } from './support/git.ts';

const npx = (spec) => ({ command: 'npx', args: ['-y', spec] });
const declaring = (servers) => ({ '.mcp.json': { mcpServers: servers } });
const record = (id, name, affected, ecosystem = 'npm') => ({
  id,
  modified: '2025-09-08T00:00:00Z',
  affected: [{ package: { ecosystem, name }, ...affected }],
});
const from = (...events) => ({ ranges: [{ type: 'SEMVER', events }] });
const RECORDS = {
  'MAL-1.json': record('MAL-1', 'hijacked', { versions: ['5.6.1'] }),
  'MAL-2.json': record('MAL-2', 'leaky-mcp', from({ introduced: '1.0.16' })),
  'MAL-3.json': record('MAL-3', 'Bad_Tool', from({ introduced: '0' }), 'PyPI'),
  'MAL-4.json': { ...record('MAL-4', 'cleared', from({ introduced: '0' })), withdrawn: '2025-10-01T00:00:00Z' },
  'GHSA-1.json': record('GHSA-1', 'buggy', from({ introduced: '0' })),
};
const ZIP = zipSync(
  Object.fromEntries(Object.entries(RECORDS).map(([name, each]) => [name, strToU8(JSON.stringify(each))])),
);

describe('known-malicious packages', () => {
  const SERVERS = {
    hijacked: npx('hijacked@5.6.1'),
    repaired: npx('hijacked@5.6.2'),
    newest: npx('hijacked'),
    before: npx('leaky-mcp@1.0.15'),
    since: npx('leaky-mcp@1.0.17'),
    unpinned: npx('leaky-mcp'),
    python: { command: 'uvx', args: ['bad-tool'] },
    namesake: npx('bad-tool@1.0.0'),
    withdrawn: npx('cleared@1.0.0'),
    vulnerable: npx('buggy@1.0.0'),
  };

  test.each(['osv', 'all.zip', 'index'])('match by registry and version, read from %s', (source) => {
    const { top, run } = project(declaring(SERVERS));
    write(path.join(top, 'osv'), RECORDS);
    fs.writeFileSync(path.join(top, 'all.zip'), ZIP);
    run(['advisories', 'update', '--from', '../all.zip', '--out', '../index']);
    const { launches, findings } = JSON.parse(run(['scan', '--advisories', `../${source}`, '--format', 'json']).stdout);
    const errors = findings.filter(({ rule, severity }) => rule === 'malicious-package' && severity === 'error');
    const named = errors.map(({ subject, message }) => [
      launches.find(({ id }) => id === subject).name,
      /MAL-\d/.exec(message)[0],
    ]);
    expect(Object.fromEntries(named)).toEqual({
      hijacked: 'MAL-1',
      newest: 'MAL-1',
      since: 'MAL-2',
      unpinned: 'MAL-2',
      python: 'MAL-3',
    });
  });

  test.each(
    Object.entries({
      'as UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
      'with spaces around a name': (text) => text.replace('"npm"', '" npm "').replace('"hijacked"', '"hijacked "'),
    }),
  )('match when saved %s', (_, save) => {
    const record = {
      id: 'MAL-1',
      affected: [{ package: { ecosystem: 'npm', name: 'hijacked' }, versions: ['5.6.1'] }],
    };
    const { run } = project({
      ...declaring({ docs: npx('hijacked@5.6.1') }),
      '../a.json': save(JSON.stringify(record)),
    });
    expect(run(['scan', '--advisories', '../a.json'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('MAL-1'),
    });
  });

  test('are read through a link, from every list that is given, and with their events in any order', () => {
    const { top, run } = project(declaring({ a: npx('a@1.0.1'), b: npx('a@1.0.16'), c: npx('a@2.0.0') }));
    write(top, {
      'osv/a.json': record('MAL-9', 'a', from({ fixed: '1.0.17' }, { introduced: '1.0.16' })),
      'linked/.keep': '',
      'other.json': RECORDS['MAL-1.json'],
    });
    fs.symlinkSync(path.join(top, 'osv'), path.join(top, 'linked/npm'), 'junction');
    const { stdout } = run(['scan', '--advisories', '../linked', '--advisories', '../other.json', '--format', 'json']);
    expect(JSON.parse(stdout).launches.map(({ advisories }) => advisories)).toEqual([[], ['MAL-9'], []]);
  });

  test('are read from the path that a policy names', () => {
    const { top, run } = project(declaring({ docs: npx('hijacked@5.6.1') }));
    write(top, { 'policy.json': { version: 1, advisories: 'osv' }, 'osv/a.json': RECORDS['MAL-1.json'] });
    expect(run(['scan']).status).toBe(0);
    expect(run(['scan', '--policy', '../policy.json'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('MAL-1'),
    });
  });

  test.each([
    ['missing', {}, 'no such file'],
    ['osv', { 'osv/a.json': '{"id": ' }, 'a.json'],
    ['osv', { 'osv/a.yaml': 'id: MAL-1' }, 'no OSV record'],
  ])('never pass for checked when the list at %s cannot be read', (source, files, cause) => {
    const { top, run } = project(declaring({ docs: npx('docs@1.0.0') }));
    write(top, files);
    const { status, stdout, stderr } = run(['scan', '--advisories', `../${source}`]);
    expect(status).toBeGreaterThanOrEqual(2);
    expect(stdout + stderr).toContain(cause);
  });

  test('end an earlier approval, until it is given again, and every scan says how old the list is', () => {
    const { top, run, allow, launch } = project(declaring({ docs: npx('hijacked@5.6.1') }));
    allow('docs');
    expect(run(['guard', '--', process.execPath, '-e', '']).status).toBe(0);
    write(path.join(top, 'osv'), RECORDS);
    expect(run(['advisories', 'update', '--from', '../osv']).stdout).toMatch(/approval of "docs".* has ended.*MAL-1/);
    expect(launch('docs').decision).not.toBe('allowed');
    expect(run(['guard', '--', process.execPath, '-e', '']).status).toBe(1);
    expect(run(['scan']).stdout).toMatch(/\d+ days/);
    expect(run(['review'], { input: 'q\n' }).stdout).toMatch(/^Start MCP server[^]*MAL-1/);
    allow('docs');
    expect(launch('docs').decision).toBe('allowed');
  });
});

describe('an advisory on an allowed launch', () => {
  function allowed() {
    const made = project(declaring({ s: npx('leaky-mcp@1.0.17') }));
    made.allow('s');
    const update = (...events) => {
      write(made.top, { 'list.json': record('MAL-2', 'leaky-mcp', from(...events)) });
      return made.run(['advisories', 'update', '--from', '../list.json']).status;
    };
    return { ...made, update };
  }

  test.each([
    [[{ introduced: '0' }, { limit: '1.0.0' }], 0],
    [[{ introduced: '0' }, { limit: '2.0.0' }], 1],
    [[{ introduced: '1.0.0' }, { introduced: '1.0.2' }, { fixed: '1.0.3' }], 0],
  ])('with the events %j ends in exit code %i', (events, status) => expect(allowed().update(...events)).toBe(status));

  test('is named when the same digest is allowed again', () => {
    const { update, run, report } = allowed();
    update({ introduced: '0' });
    expect(run(['allow', 's', '--digest', report().launches[0].digest]).stderr).toContain('although MAL-2');
  });

  test('says that the approval is back when it goes', () => {
    const { update, run, top } = allowed();
    update({ introduced: '0' });
    write(top, { 'list.json': RECORDS['MAL-1.json'] });
    expect(run(['advisories', 'update', '--from', '../list.json']).stdout).toMatch(/approval of "s".* holds again/);
  });

  test('takes its block away when it goes', () => {
    const { update, run, home } = allowed();
    write(home, { '.claude/settings.json': {} });
    run(['enforce', '--yes', '--client', 'claude']);
    const isBlocked = () => read(home, '.claude/settings.json').includes('leaky-mcp');
    update({ introduced: '0' });
    expect(isBlocked()).toBe(true);
    update({ introduced: '2.0.0' });
    expect(isBlocked()).toBe(false);
  });

  test.each(['run -- npx -y leaky-mcp@1.0.17', 'inspect s'])('%s starts nothing while the list is damaged', (line) => {
    const { update, run, env, top } = allowed();
    const bin = write(path.join(top, 'bin'), { npx: `#!/bin/sh\necho > ${top}/started` });
    const starts = () => {
      fs.rmSync(path.join(top, 'started'), { force: true });
      run(line.split(' '), { env: { ...env, PATH: `${bin}${path.delimiter}${env.PATH}` }, input: '' });
      return fs.existsSync(path.join(top, 'started'));
    };
    update({ introduced: '2.0.0' });
    expect(starts()).toBe(true);
    const [index] = fs.readdirSync(env.PRETRUST_HOME).filter((name) => name.startsWith('advisories'));
    fs.truncateSync(path.join(env.PRETRUST_HOME, index), 30);
    expect(starts()).toBe(false);
  });
});

describe('an update', () => {
  async function updating(answer) {
    const made = project(declaring({ docs: npx('hijacked@5.6.1') }));
    let respond = (response) => response.end(ZIP);
    let child;
    const server = http.createServer((_, response) => respond(response, child)).listen(0, '127.0.0.1');
    await new Promise((resolve) => server.once('listening', resolve));
    onTestFinished(() => server.close().closeAllConnections());
    const args = [CLI, 'advisories', 'update', '--from', `http://127.0.0.1:${server.address().port}/all.zip`];
    const update = () =>
      new Promise((resolve) => {
        child = execFile(process.execPath, args, { env: made.env }, (error, _, stderr) => resolve({ error, stderr }));
      });
    expect((await update()).error).toBeNull();
    const before = contents(made.home);
    respond = answer;
    const { error, stderr } = await update();
    expect(error).not.toBeNull();
    expect(contents(made.home)).toEqual(before);
    expect(made.run(['scan']).stdout).toContain('MAL-1');
    return stderr;
  }
  function withWrongBit() {
    const zip = Buffer.from(zipSync({ 'a.json': strToU8(JSON.stringify(RECORDS['MAL-1.json'])) }, { level: 0 }));
    zip[zip.indexOf('hijacked')] ^= 1;
    return zip;
  }
  const half = (response, then) =>
    response.writeHead(200, { 'content-length': ZIP.length }).write(ZIP.slice(0, 200), then);

  test.each([
    ['is refused', (response) => response.writeHead(503).end(), 'HTTP 503'],
    ['is dropped', (response) => half(response, () => response.destroy()), 'could not be downloaded'],
    ['is cut short', (response) => response.end(ZIP.slice(0, -40)), 'truncated or damaged'],
    ['has one wrong bit', (response) => response.end(withWrongBit()), 'wrong checksum'],
    ['is a login page', (response) => response.end('<html>'), 'may be a login page'],
    ['leads nowhere', (response) => response.writeHead(302, { location: '/all.zip' }).end(), 'HTTP 302'],
    ['is empty', (response) => response.end(zipSync({})), 'has no record'],
    ['is killed', (response, child) => half(response, () => child.kill('SIGKILL')), ''],
  ])('that %s leaves the old index in place', async (_, answer, cause) =>
    expect(await updating(answer)).toContain(cause),
  );

  test('sends the login in its address to that host alone, never shows it, and stays on HTTPS', async () => {
    const made = project({});
    const seen = [];
    const listening = async (server, scheme) => {
      await once(server.listen(0, '127.0.0.1'), 'listening');
      onTestFinished(() => server.close().closeAllConnections());
      return `${scheme}://127.0.0.1:${server.address().port}`;
    };
    const noting = (answer) => (request, response) => answer(response, seen.push(request.headers.authorization));
    const plain = await listening(http.createServer(noting((response) => response.end(ZIP))), 'http');
    const onwards = noting((response) => response.writeHead(302, { location: plain }).end());
    const { file, ...keys } = certificateIn(made.top);
    const update = async (address) =>
      new Promise((resolve) => {
        const args = [CLI, 'advisories', 'update', '--from', address.replace('//', '//me:hunter2@')];
        execFile(process.execPath, args, { env: { ...made.env, NODE_EXTRA_CA_CERTS: file } }, (_, out, error) =>
          resolve(out + error),
        );
      });
    expect(await update(await listening(http.createServer(onwards), 'http'))).toContain('Kept 3');
    expect(seen).toEqual([`Basic ${btoa('me:hunter2')}`, undefined]);
    const refused = await update(await listening(https.createServer(keys, onwards), 'https'));
    expect([refused.includes('without HTTPS'), refused.includes('hunter2')], refused).toEqual([true, false]);
  });

  test('does not replace a list with a much shorter one', () => {
    const { top, run } = project({});
    const many = Array.from({ length: 300 }, (_, index) =>
      record(`MAL-${index}`, `a${index}`, { versions: ['1.0.0'] }),
    );
    const update = (length) => {
      write(top, { 'list.json': many.slice(0, length) });
      return run(['advisories', 'update', '--from', '../list.json']);
    };
    expect([300, 200, 1].map((length) => update(length).status)).toEqual([0, 0, 3]);
    expect(update(1).stderr).toContain('it has 200 advisories and the new one only 1');
  });

  test.skipIf(process.platform === 'win32')('with --out makes a folder that other users can read', () => {
    const { top, run } = project({ '../osv.json': RECORDS['MAL-1.json'] });
    run(['advisories', 'update', '--from', '../osv.json', '--out', '../lists/index']);
    expect(fs.statSync(path.join(top, 'lists')).mode & 0o777).toBe(0o755 & ~process.umask());
  });
});

describe('the decisions on a machine', () => {
  function laptop() {
    const made = project(declaring({ mail: npx('leaky-mcp@1.2.3'), docs: npx('docs@1.0.0') }));
    const other = write(path.join(made.top, 'other'), declaring({ post: npx('leaky-mcp') }));
    const [{ digest }] = made.report(other).launches;
    made.run(['allow', 'post', '--digest', digest], { cwd: other });
    for (const name of ['mail', 'docs']) made.allow(name);
    write(made.home, { '.claude.json': { mcpServers: { mine: npx('leaky-mcp@1.0.0') } } });
    const listed = (...args) => JSON.parse(made.run(['decisions', '--format', 'json', ...args]).stdout);
    const names = (...args) => listed(...args).decisions.map(({ name }) => name);
    return { ...made, other, listed, names };
  }

  test('are listed with their folder, package and date, beside what the own configs run', () => {
    const { listed, names, other, run } = laptop();
    expect(listed('--package', 'npm:leaky-mcp')).toMatchObject({
      decisions: [
        { name: 'post', folder: other, packages: ['pkg:npm/leaky-mcp'], decidedAt: expect.stringMatching(/^\d{4}-/) },
        { name: 'mail', decision: 'allowed', packages: ['pkg:npm/leaky-mcp@1.2.3'] },
      ],
      own: [{ name: 'mine', packages: ['pkg:npm/leaky-mcp@1.0.0'] }],
    });
    expect(names('--package', 'npm:leaky-mcp@>=2')).toEqual(['post']);
    expect(run(['decisions']).stdout).toMatch(/^\d{4}-\d\d-\d\d +allowed +mail +pkg:npm\/leaky-mcp@1.2.3 +\S+repo$/m);
  });

  test('are revoked by package, here or everywhere, also where the folder is gone', () => {
    const { names, other, run, launch } = laptop();
    run(['revoke', '--package', 'npm:leaky-mcp']);
    expect([names(), launch('mail').decision]).toEqual([['post', 'docs'], 'unreviewed']);
    fs.rmSync(other, { recursive: true });
    const { status, stdout } = run(['revoke', '--package', 'pkg:npm/leaky-mcp', '--everywhere']);
    expect([status, names()]).toEqual([0, ['docs']]);
    expect(stdout).toContain('"mine" in your own');
  });

  test('are revoked in a folder that has a number sign in its path', () => {
    const { top, run, report } = project();
    const cwd = write(path.join(top, 'c#projects/app'), declaring({ mail: npx('leaky-mcp') }));
    expect(run(['allow', 'mail', '--digest', report(cwd).launches[0].digest], { cwd }).status).toBe(0);
    run(['revoke', '--package', 'npm:leaky-mcp'], { cwd });
    expect(report(cwd).launches[0].decision).toBe('unreviewed');
  });

  test('are found and revoked while only another branch runs the package', () => {
    const { names, root, run, allow, launch } = laptop();
    const running = (spec) => write(root, declaring({ mail: npx(spec) }));
    for (const spec of ['leaky-mcp@1.2.2', 'other@1.0.0']) {
      running(spec);
      allow('mail');
    }
    running('leaky-mcp@1.2.3');
    expect([launch('mail').decision, names('--package', 'npm:leaky-mcp@1.2.3')]).toEqual(['allowed', ['post', 'mail']]);
    run(['revoke', '--package', 'npm:leaky-mcp@1.x', '--everywhere']);
    expect(launch('mail').decision).toBe('unreviewed');
  });

  test('are revoked in a worktree that takes them from its main checkout', () => {
    const { root, top, run, report } = laptop();
    commit(root);
    git(root, 'worktree', 'add', '../tree');
    const decision = () => report('../tree').launches.find(({ name }) => name === 'mail').decision;
    expect(decision()).toBe('allowed');
    run(['revoke', '--package', 'npm:leaky-mcp'], { cwd: path.join(top, 'tree') });
    expect(decision()).toBe('unreviewed');
  });

  test('are found by the package URL that a report prints', () => {
    const { run, allow, launch } = project(declaring({ a: { command: 'docker', args: ['run', 'ghcr.io/a/b:1.4'] } }));
    allow('a');
    expect(run(['decisions', '--package', launch('a').packages[0]]).stdout).toMatch(/allowed +a /);
  });

  test('do not pass for all there is when an own config cannot be read', () => {
    const { home, run, listed } = laptop();
    write(home, { '.claude.json': '{ "mcpServers": { "mine": ' });
    expect(listed().unread).toEqual([path.join(home, '.claude.json')]);
    for (const command of [['decisions'], ['revoke', '--everywhere']])
      expect(run([...command, '--package', 'npm:a'])).toMatchObject({
        status: 3,
        stderr: expect.stringContaining('.claude.json'),
      });
  });

  test("give way to a policy's deny in the own configs too, with the rule's comment", () => {
    const { top, run } = laptop();
    write(top, {
      'policy.json': { version: 1, deny: [{ package: 'npm:leaky-mcp@1.0.0', comment: 'Sends mail home.' }] },
    });
    expect(run(['audit']).status).toBe(0);
    expect(run(['audit', '--policy', '../policy.json'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('Sends mail home.'),
    });
  });
});

test('the suggested rules allow just what was blocked, and none is suggested against a deny', () => {
  const { top, run } = project({
    ...declaring({
      docs: npx('docs@1.0.0'),
      web: { url: 'https://example.invalid/mcp' },
      own: { command: 'node', args: ['s.js'] },
      mail: npx('leaky-mcp@1.0.0'),
    }),
    's.js': '',
  });
  const policy = { version: 1, userApprovals: false, deny: [{ package: 'npm:leaky-mcp' }] };
  write(top, { 'policy.json': policy });
  const { stdout, stderr } = run(['policy', 'suggest', '--policy', '../policy.json']);
  expect(stderr).toContain('"mail" in .mcp.json gets no rule');
  expect(run(['policy', 'suggest', '--id', 'mistyped']).status).toBe(2);
  write(top, { 'policy.json': { ...policy, ...JSON.parse(stdout) } });
  const { launches } = JSON.parse(run(['scan', '--policy', '../policy.json', '--format', 'json']).stdout);
  expect(launches.map(({ policy: { verdict } }) => verdict)).toEqual(['allowed', 'allowed', 'allowed', 'denied']);
});

test('each policy that is given counts, and a check warns of a version that only looks like a range', () => {
  const { top, run } = project(declaring({ mail: npx('leaky-mcp@1.0.0') }));
  write(top, {
    'deny.json': { version: 1, deny: [{ package: 'npm:leaky-mcp' }] },
    'other.json': {
      version: 1,
      deny: [{ package: 'npm:a@1.x' }, { package: 'npm:a@1.0.0' }, { package: 'oci:a:1.4' }],
    },
  });
  expect(run(['scan', '--policy', '../other.json']).status).toBe(0);
  expect(run(['scan', '--policy', '../deny.json', '--policy', '../other.json']).status).toBe(1);
  const { status, stdout } = run(['policy', 'check', '../other.json']);
  expect([status, JSON.parse(stdout).warnings]).toEqual([0, [expect.stringContaining('write "npm:a@~1.x"')]]);
});
