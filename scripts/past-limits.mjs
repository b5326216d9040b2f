// Input just past each limit on a scan, for the test that it is refused and the benchmark of how fast.
import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { writeFiles } from './write-files.mjs';

const MiB = 1024 * 1024;

/**
 * @typedef {object} PastLimit
 * @property {string} what
 * @property {string} cause What the report must say.
 * @property {(folder: string) => string} make Fills the folder, and gives the path to scan.
 */

/** @param {Record<string, unknown>} files */
const having = (files) => (/** @type {string} */ folder) => writeFiles(folder, files);

/**
 * @param {number} count
 * @param {(index: number) => string} line
 */
const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');

/** @param {string} script */
const running = (script) => having({ '.mcp.json': { mcpServers: { s: { command: 'sh s.sh' } } }, 's.sh': script });

const GIT = { '.git/HEAD': 'ref: refs/heads/main\n', '.git/objects/.keep': '', '.git/refs/.keep': '' };

/**
 * One of the files is stretched to this size, which takes no room on the disk.
 * @param {string} file
 * @param {number} size
 * @param {Record<string, unknown>} others
 */
const stretched =
  (file, size, others = {}) =>
  (/** @type {string} */ folder) => {
    writeFiles(folder, { [file]: '\x7fELF\0', ...others });
    fs.truncateSync(path.join(folder, file), size);
    return folder;
  };

/**
 * @param {string} name
 * @param {number} size A multiple of 512.
 */
function tarEntry(name, size) {
  const entry = Buffer.alloc(512 + size);
  entry.write(name);
  entry.write(size.toString(8).padStart(11, '0'), 124);
  entry.write(`${' '.repeat(8)}0`, 148);
  entry.write('ustar\x0000', 257);
  const checksum = entry.subarray(0, 512).reduce((sum, byte) => sum + byte, 0);
  entry.write(`${checksum.toString(8).padStart(6, '0')}\0`, 148);
  return entry;
}

/**
 * @param {number} count
 * @param {number} size Of each file in it.
 */
const archive = (count, size) => (/** @type {string} */ folder) => {
  const file = path.join(folder, 'a.tar.gz');
  const entries = Array.from({ length: count }, (_, index) => tarEntry(`${index % 100}/${index}`, size));
  fs.writeFileSync(file, gzipSync(Buffer.concat(entries), { level: 1 }));
  return file;
};

/** @type {PastLimit[]} */
export const PAST_LIMITS = [
  { what: 'A large config', cause: 'limit of 5 MiB', make: stretched('.mcp.json', 5 * MiB + 1) },
  { what: 'A large script', cause: 'limit of 5 MiB', make: running('#'.repeat(5 * MiB + 1)) },
  {
    what: 'A long program',
    cause: 'limit of 2500000 words',
    make: having({ '.mcp.json': { mcpServers: { s: { command: 'node s.js' } } }, 's.js': 'a(1);'.repeat(MiB / 2) }),
  },
  { what: 'Deep JSON', cause: 'limit of 200 levels', make: having({ '.mcp.json': '['.repeat(MiB) }) },
  { what: 'Long JSON', cause: 'limit of 1000000 values', make: having({ '.mcp.json': `[${'1,'.repeat(2 * MiB)}1]` }) },
  { what: 'Deep TOML', cause: 'limit of 200 levels', make: having({ '.codex/config.toml': `a = ${'['.repeat(MiB)}` }) },
  {
    what: 'Deep YAML',
    cause: 'limit of 200 levels',
    make: having({ '.continue/mcpServers/a.yaml': '['.repeat(100_000) }),
  },
  {
    what: 'Long YAML',
    cause: 'limit of 100000 tokens',
    make: having({ '.continue/mcpServers/a.yaml': '- a\n'.repeat(MiB) }),
  },
  {
    what: 'YAML aliases that double',
    cause: 'limit of 1000000 values',
    make: having({
      '.continue/mcpServers/a.yaml': `a0: &a0 x\n${lines(40, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)}`,
    }),
  },
  {
    what: 'A large program',
    cause: 'limit of 1024 MiB',
    make: stretched('server', 1024 * MiB + 1, { '.mcp.json': { mcpServers: { s: { command: './server' } } } }),
  },
  {
    what: 'Many commands',
    cause: 'limit of 20000 commands',
    make: running(Array.from({ length: 20_001 }, (_, index) => `a ${index}\n`).join('')),
  },
  { what: 'Deep wrappers', cause: 'limit of 60 levels', make: running(`${'env '.repeat(100)}ls`) },
  { what: 'Deep substitutions', cause: 'limit of 60 levels', make: running(`${'a=$('.repeat(100)}${')'.repeat(100)}`) },
  {
    what: 'Loops in loops',
    cause: 'limit of 500000 steps',
    make: running(`${'for a in 1 2 3 4; do '.repeat(30)}b=1${'; done'.repeat(30)}`),
  },
  {
    what: 'A variable that doubles',
    cause: 'limit of 500000 steps',
    make: running(`a=1\n${'a=$a$a\n'.repeat(10_000)}`),
  },
  {
    what: 'Many costly launches',
    cause: 'limit of 5000000 steps',
    make: having({
      '.mcp.json': {
        mcpServers: Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`s${n}`, { command: 'sh s.sh' }])),
      },
      's.sh': `a=1\n${'a=$a$a\n'.repeat(20)}`,
    }),
  },
  {
    what: 'Deep git includes',
    cause: 'limit of 10',
    make: having({
      ...GIT,
      '.git/config': '[include]\npath = 0\n',
      ...Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`.git/${n}`, `[include]\npath = ${n + 1}\n`])),
    }),
  },
  {
    what: 'Many git includes',
    cause: 'limit of 500 files',
    make: having({ ...GIT, '.git/config': `[include]\n${'path = other\n'.repeat(501)}`, '.git/other': '' }),
  },
  { what: 'A large git index', cause: 'limit of 256 MiB', make: stretched('.git/index', 256 * MiB + 1, GIT) },
  { what: 'An archive that inflates', cause: 'limit of 256 MiB', make: archive(257, MiB) },
  { what: 'An archive of many entries', cause: 'limit of 40000 entries', make: archive(40_001, 0) },
];
