import { execFileSync, spawnSync } from 'node:child_process';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { SMALL } from '../../scripts/sample-repository.mjs';
import { strace } from '../../scripts/tools/programs.mjs';
import { CLI, project } from '../support/cli.ts';
import { GIT_DIRECTORY, read } from '../support/files.ts';

/** Of the calls that name a file, only these leave it alone. Any other counts as a write, also one that is new. */
const LOOKS = /^(\w*stat\w*|f?access\w*|readlink\w*|getcwd|\w*getxattr|open\w*\(.*O_RDONLY(?!.*O_(CREAT|TRUNC)))/;

/** What a run of Node asked the kernel for, beyond reading and its own threads. */
function deeds(args, { top, root, env }) {
  const log = path.join(top, 'strace.log');
  const { status, stderr } = spawnSync(
    strace(),
    ['-f', '-qq', '-o', log, '-e', 'trace=%file,%network,%process', '-e', 'signal=none', process.execPath, ...args],
    // io_uring would carry out file operations unseen. Node's own pipes are sockets, which it asks about.
    { cwd: root, env: { ...env, UV_USE_IO_URING: '0' }, encoding: 'utf8' },
  );
  const [first, ...calls] = read(log).match(/(?<=^\d+ +)\w+\(.*/gm) ?? [];
  expect(first, stderr).toMatch(/^execve/);
  const kindOf = (call) => {
    if (/^(exit|wait|getsock|\w*kill)|CLONE_THREAD/.test(call) || LOOKS.test(call)) return undefined;
    if (/^(clone|v?fork|execve)/.test(call)) return 'process';
    return /^(socket|connect|bind|listen|send|recv|shutdown|setsock)/.test(call) ? 'socket' : 'write';
  };
  return { status, calls, deeds: calls.filter(kindOf).map((call) => ({ kind: kindOf(call), call })) };
}

describe('invariant 1: looking runs nothing', () => {
  beforeAll(() => void strace());
  const FOLDER = {
    ...SMALL,
    ...GIT_DIRECTORY,
    '.git/config': '[core]\n\tfsmonitor = touch marker\n',
    'remote/.mcp.json': { mcpServers: { s: { type: 'http', url: 'http://example.invalid/mcp' } } },
    'tools.json': { tools: [{ name: 't', description: 'Adds two numbers.', inputSchema: {} }] },
  };

  test.each([
    ['scan', 1],
    ['scan --format sarif', 1],
    ['scan --base remote --format markdown', 1],
    ['scan ../a.tar.gz', 1],
    ['inspect --tools tools.json', 0],
    ['audit', 0],
  ])('%s starts no process, opens no socket and writes no file', (line, status) => {
    const here = project(FOLDER);
    execFileSync('tar', ['-czf', '../a.tar.gz', '.'], { cwd: here.root });
    const traced = deeds([CLI, ...line.split(' ')], here);
    expect(traced.deeds).toEqual([]);
    expect(traced.status).toBe(status);
    expect(traced.calls.join('\n')).toContain(here.top);
  });

  test.each([
    ['process', "require('child_process').spawnSync('true')"],
    ['socket', "require('net').createServer().listen(0, '127.0.0.1', function () { this.close() })"],
    ['write', "require('fs').promises.writeFile('marker', '')"],
    ['write', "require('fs').mkdirSync('marker')"],
  ])('the control: a %s is seen', (kind, code) => {
    expect(deeds(['-e', code], project()).deeds.map((deed) => deed.kind)).toContain(kind);
  });
});
