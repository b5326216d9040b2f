import path from 'node:path';
import { Folder, inspect, recordOf, SEVERITIES, scan } from '../src/index.ts';

export { GIT_DIRECTORY, PIPE_TO_SHELL, TOKEN } from '../../../test/support/files.ts';

/** A host with only these files, by path from the root or absolute. Anything but text and bytes is written as JSON. */
export function folderOf(files, { platform = 'linux', root = '/work/app', home = '/home/me', env = {} } = {}) {
  const paths = platform === 'win32' ? path.win32 : path.posix;
  const bytesOf = (content) =>
    Buffer.from(
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content, null, 2),
    );
  const stored = new Map(Object.entries(files).map(([name, content]) => [paths.resolve(root, name), bytesOf(content)]));
  const below = (directory) => [...stored.keys()].filter((file) => file.startsWith(paths.join(directory, paths.sep)));
  const stat = (file) => {
    if (stored.has(file)) return { type: 'file', size: stored.get(file).length, executable: true };
    return file === root || below(file).length > 0 ? { type: 'directory', size: 0, executable: true } : undefined;
  };
  const host = {
    platform,
    home,
    env,
    stat,
    readLink: () => undefined,
    realPath: (file) => (stat(paths.resolve(file)) ? paths.resolve(file) : undefined),
    list: (directory) =>
      [...new Set(below(directory).map((file) => paths.relative(directory, file).split(paths.sep)[0]))].map((name) => ({
        name,
        type: stat(paths.join(directory, name)).type,
      })),
    read: (file, offset, length) => stored.get(file).subarray(offset, offset + length),
  };
  return new Folder(host, root);
}

export const scanOf = (files, options = {}) => scan(folderOf(files, options), options);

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
  return new Map(subjects.map((subject) => [subject.place, recordOf(subject, decision, new Date(0))]));
}
