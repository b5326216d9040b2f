import { createHash } from 'node:crypto';
import path from 'node:path';
import { inspect } from '../../proxy/src/index.ts';
import { recordOf, scan } from '../src/index.ts';
import { Folder, SEVERITIES } from '../src/model/index.ts';

export { GIT_DIRECTORY, PIPE_TO_SHELL, TOKEN } from '../../../test/support/files.ts';

/** A host with only these files, by path from the root or absolute. Anything but text and bytes is written as JSON. */
export function hostOf(files, { platform = 'linux', root = '/work/app', home = '/home/me', env = {} } = {}) {
  const paths = platform === 'win32' ? path.win32 : path.posix;
  const bytesOf = (content) =>
    Buffer.from(
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content, null, 2),
    );
  const stored = new Map(Object.entries(files).map(([name, content]) => [paths.resolve(root, name), bytesOf(content)]));
  // Windows and macOS ignore letter case, and keep the spelling that a file was given.
  const keyOf = (file) => (platform === 'linux' ? file : file.toLowerCase());
  const withAncestors = (file) =>
    paths.dirname(file) === file ? [file] : [file, ...withAncestors(paths.dirname(file))];
  const spellings = new Map([root, ...stored.keys()].flatMap(withAncestors).map((file) => [keyOf(file), file]));
  const realPath = (file) => spellings.get(keyOf(paths.resolve(root, file)));
  const stat = (file) => {
    const bytes = stored.get(realPath(file));
    return realPath(file) && { type: bytes ? 'file' : 'directory', size: bytes?.length ?? 0, executable: true };
  };
  return {
    platform,
    paths,
    home,
    env,
    stat,
    readLink: () => undefined,
    realPath,
    sha256: (chunks) => [...chunks].reduce((hash, chunk) => hash.update(chunk), createHash('sha256')).digest('hex'),
    list: (directory) =>
      [...spellings.values()]
        .filter((file) => file !== paths.dirname(file) && realPath(paths.dirname(file)) === realPath(directory))
        .map((file) => ({ name: paths.basename(file), type: stat(file).type })),
    read: (file, offset, length) => stored.get(realPath(file)).subarray(offset, offset + length),
  };
}

export const folderOf = (files, machine = {}) => new Folder(hostOf(files, machine), machine.root ?? '/work/app');

/** `decisions` has a `get` for the records, and may have `policies`. */
export const snapshotOf = (decisions, mutes = []) => ({
  policies: decisions?.policies ?? [],
  recordFor: (key) => decisions?.get(key),
  mutes: () => mutes,
});

/** Each launch also has its decision key as `place`, the name that it has in a stored record. */
export function scanOf(files, options = {}) {
  const report = scan(folderOf(files, options), { ...options, snapshot: snapshotOf(options.decisions, options.mutes) });
  return { ...report, launches: report.launches.map((launch) => ({ ...launch, place: launch.decisionKey })) };
}

export function inspectionOf(listing, options) {
  const folder = folderOf({ 'tools.json': listing });
  return inspect(folder, folder.read('/work/app/tools.json'), options);
}

export const rulesOf = (files, options) => [...new Set(scanOf(files, options).findings.map(({ rule }) => rule))];

/** The warnings and errors. */
export const alarmsOf = (files, options) => [
  ...new Set(
    scanOf(files, options)
      .findings.filter(({ severity }) => severity !== 'note')
      .map(({ rule }) => rule),
  ),
];

export const worstOf = (files) =>
  SEVERITIES.findLast((level) => scanOf(files).findings.some(({ severity }) => severity === level));

export const entry = (server, file = '.mcp.json') => ({
  [file]: { [file.startsWith('.vscode') ? 'servers' : 'mcpServers']: { s: server } },
});
export const server = (command, ...args) => entry({ command, args });
export const shell = (line) => server('sh', '-c', line);

export function decided(subjects, decision) {
  return new Map(subjects.map((subject) => [subject.decisionKey, recordOf(subject, decision, new Date(0))]));
}
