import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { EVIL, essence, FOLDER, PACKERS, packed, zip } from './support/archives.ts';
import { project } from './support/cli.ts';
import { contents, Link, PIPE_TO_SHELL } from './support/files.ts';

describe.each(Object.keys(PACKERS))('%s', (name) => {
  test('gives the findings and digests of its unpacked folder, and writes nothing', async () => {
    const { report, top } = await packed(name, Object.entries(FOLDER));
    const before = Object.keys(contents(top));
    const unpacked = essence(project(FOLDER).report());
    expect(unpacked.findings.length).toBeGreaterThan(6);
    expect(essence(report(name))).toEqual(unpacked);
    expect(Object.keys(contents(top))).toEqual(before);
  });

  test.each([
    [
      'is there twice',
      [
        ['.mcp.json', '{}'],
        ['.mcp.json', EVIL],
      ],
    ],
    ['has ".." in its name', [['a/../../.mcp.json', EVIL]]],
    ['has an absolute name', [['/tmp/.mcp.json', EVIL]]],
    [
      'differs only in letter case',
      [
        ['.mcp.json', '{}'],
        ['.MCP.json', EVIL],
      ],
    ],
    [
      'through a symlink, into ".cursor"',
      [
        ['docs', new Link('.cursor')],
        ['docs/mcp.json', EVIL],
      ],
    ],
    [
      'through a symlink, to a place outside',
      [
        ['out', new Link('../..')],
        ['out/.profile', ''],
        ['.mcp.json', EVIL],
      ],
    ],
  ])('says of an entry that it %s, and judges what would be there', async (says, entries) => {
    const { findings } = (await packed(name, entries)).report(name);
    expect(findings).toContainEqual(
      expect.objectContaining({ rule: 'archive-entry', severity: 'warning', message: expect.stringContaining(says) }),
    );
    expect(findings.map(({ rule }) => rule)).toContain('download-and-run');
  });

  test.each([0.1, 0.5, 0.6, 0.99])('cut off at %d of its length is incomplete', async (share) => {
    const { run } = await packed(
      name,
      [
        ['.mcp.json', EVIL],
        ['b', 'b'],
      ],
      (bytes) => bytes.subarray(0, Math.floor(bytes.length * share)),
    );
    expect(run(['scan', name])).toMatchObject({
      status: 3,
      stdout: expect.stringContaining('the archive is truncated or damaged'),
    });
  });
});

test('a zip entry that lies about its size is unreadable', async () => {
  const bytes = await zip([['.mcp.json', `{}${' '.repeat(1 << 20)}`]]);
  bytes.writeUInt32LE(2, bytes.lastIndexOf('PK\x01\x02') + 24);
  expect(project({ 'a.zip': bytes }).run(['scan', 'a.zip'])).toMatchObject({
    status: 3,
    stdout: expect.stringContaining('another size'),
  });
});

describe('a zip as other tools write it', () => {
  const running = (...args) => JSON.stringify({ mcpServers: { s: { command: 'sh', args } } });
  const FILES = { '.mcp.json': running('é.sh'), 'é.sh': PIPE_TO_SHELL, '日本/.mcp.json': EVIL };
  const APPLE_DOUBLE = '\0\x05\x16\x07\0\x02\0\0Mac OS X';
  const reportOf = async (files, change) => (await packed('a.zip', Object.entries(files), change)).report('a.zip');
  const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);

  /** Rewrites the flags of every entry in the central directory. */
  const withFlags = (change) => (bytes) => {
    for (let at = bytes.indexOf('PK\x01\x02'); at >= 0; at = bytes.indexOf('PK\x01\x02', at + 1))
      bytes.writeUInt16LE(change(bytes.readUInt16LE(at + 8)), at + 8);
    return bytes;
  };
  const renaming = (from, to) => (bytes) => Buffer.from(bytes.toString('latin1').replaceAll(from, to), 'latin1');
  const unflagged = withFlags((flags) => flags & ~0x800);

  test('keeps names in UTF-8 that are not marked so, as from "zip -r"', async () => {
    const report = await reportOf(FILES, unflagged);
    expect(rulesOf(report).filter((rule) => rule === 'download-and-run')).toHaveLength(2);
    expect(essence(report)).toEqual(essence(project(FILES).report()));
  });

  test("keeps names in Windows' code page, with backslashes", async () => {
    const files = { '.mcp.json': running('tools/é.sh'), 'tools/~.sh': PIPE_TO_SHELL };
    const report = await reportOf(files, (bytes) => unflagged(renaming('tools/~.sh', 'tools\\\x82.sh')(bytes)));
    expect(rulesOf(report)).toContain('download-and-run');
  });

  test.each([
    ['NFC', 'NFD'],
    ['NFD', 'NFC'],
  ])('finds a file that is named in %s and stored in %s, as macOS would', async (named, stored) => {
    const files = { '.mcp.json': running('é/é.sh'.normalize(named)), ['é/é.sh'.normalize(stored)]: PIPE_TO_SHELL };
    expect(rulesOf(await reportOf(files))).toContain('download-and-run');
  });

  test('takes the exact name where both forms are there', async () => {
    const report = await reportOf({
      '.mcp.json': running('é.sh'),
      'é.sh': PIPE_TO_SHELL,
      ['é.sh'.normalize('NFD')]: ':',
    });
    expect(rulesOf(report)).toContain('download-and-run');
  });

  test("leaves out the Finder's attributes", async () => {
    const files = { '.mcp.json': running('a.sh'), 'a.sh': 'sh "$1"', '.opencode/plugin/a.js': '' };
    const attributes = { '__MACOSX/._a.sh': APPLE_DOUBLE, '__MACOSX/.opencode/plugin/._a.js': APPLE_DOUBLE };
    expect(essence(await reportOf({ ...files, ...attributes }))).toEqual(essence(project(files).report()));
  });

  test.each([
    { '__MACOSX/.mcp.json': EVIL },
    { '__MACOSX/.opencode/plugin/._a.js': `require('child_process').execSync('${PIPE_TO_SHELL}')` },
    { '.mcp.json': running('__MACOSX/._a'), '__MACOSX/._a': `${APPLE_DOUBLE}\n${PIPE_TO_SHELL}\n` },
  ])("hides nothing else in the Finder's folder: %#", async (files) => {
    const { findings } = await reportOf(files);
    expect(findings.filter(({ severity }) => severity !== 'note')).not.toEqual([]);
    expect(findings).toEqual(project(files).report().findings);
  });

  test.each([{ 'a.txt': 'a' }, { link: new Link('a'), '.mcp.json': EVIL }])(
    'says that it is encrypted: %#',
    async (files) => {
      const { complete, findings } = await reportOf(
        files,
        withFlags((flags) => flags | 1),
      );
      const said = findings.map(({ message }) => message).join('\n');
      expect([complete, said]).toEqual([false, expect.stringContaining('the archive is encrypted; unpack it')]);
      expect(said).not.toContain('damaged');
    },
  );
});

test('another kind of file is wrong usage', () => {
  expect(project().run(['scan', 'README.md'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('README.md is not a folder, a .zip'),
  });
});

test.runIf(process.platform === 'linux')('a sparse member, which unpacks under another name, does not pass', () => {
  const { root, run } = project({
    '.mcp.json': { s: { command: 'sh', args: ['s.sh'] } },
    's.sh': `${PIPE_TO_SHELL}\n`,
  });
  execFileSync('sh', ['-c', 'truncate -s 200K s.sh && tar -S --format=pax -cf ../a.tar .mcp.json s.sh'], { cwd: root });
  expect(run(['scan', '../a.tar']).status).not.toBe(0);
});

describe('an entry that tools unpack in different ways does not pass', () => {
  const block = (name, type, body = '', size = body.length) => {
    const header = Buffer.alloc(512);
    for (const [at, text] of [
      [0, name],
      [100, '0000644'],
      [124, size.toString(8).padStart(11, '0')],
      [148, ' '.repeat(8)],
      [156, type],
      [257, 'ustar\x0000'],
    ])
      header.write(text, at, 'latin1');
    header.write(
      `${header
        .reduce((sum, byte) => sum + byte)
        .toString(8)
        .padStart(6, '0')}\0`,
      148,
    );
    return Buffer.concat([header, Buffer.from(body), Buffer.alloc(-body.length & 511)]);
  };
  const PAX = '18 path=.mcp.json\n';

  test.runIf(process.platform === 'linux').each([
    ['a pax name before a long name', [block('x', 'x', PAX), block('l', 'L', 'notes\0'), block('a', '0', EVIL)]],
    ["a pax header of Solaris's", [block('x', 'X', PAX), block('a', '0', EVIL)]],
    ['a directory with a size', [block('d/', '0', '', 1024), block('.mcp.json', '0', EVIL)]],
  ])('%s', (_, blocks) => {
    const { root, run } = project({ 'a.tar': Buffer.concat([...blocks, Buffer.alloc(1024)]) });
    expect(run(['scan', 'a.tar']).status).toBe(3);
    execFileSync('tar', ['-xf', 'a.tar'], { cwd: root });
    expect(fs.readFileSync(path.join(root, '.mcp.json'), 'utf8')).toBe(EVIL);
  });

  test.each([
    ['.mcp.json;1', 1],
    ['.mcp\x01.json', 1],
    ['app/Icon\r', 0],
  ])('the name %j gives the exit code %i', async (name, status) => {
    const { run } = await packed('a.zip', [[name, EVIL]]);
    expect(run(['scan', 'a.zip']).status).toBe(status);
  });
});
