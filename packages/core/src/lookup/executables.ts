// Which file a program's name leads to.
import type { Folder } from '../model/folder.ts';
import { environmentValue } from '../model/host.ts';
import { memoizeWeakly } from '../model/memoize.ts';
import { resolvePath } from './paths.ts';

export const WINDOWS_EXTENSIONS = ['.com', '.exe', '.bat', '.cmd'];

/** A folder's launches start the same few programs. */
const foundIn = memoizeWeakly((_folder: Folder) => new Map<string, string | undefined>());

/** The executable that this machine would start. `declaredPath` is a PATH that the launch sets. */
export function findExecutable(
  folder: Folder,
  command: string,
  cwd: string,
  declaredPath?: string,
): string | undefined {
  const found = foundIn(folder);
  const key = JSON.stringify([command, cwd, declaredPath, environmentValue(folder.host, 'PATH')]);
  if (!found.has(key)) found.set(key, searchFor(folder, command, cwd, declaredPath));
  return found.get(key);
}

function searchFor(folder: Folder, command: string, cwd: string, declaredPath: string | undefined): string | undefined {
  const { host, paths } = folder;
  const windows = host.platform === 'win32';
  const extensions = windows ? (environmentValue(host, 'PATHEXT')?.toLowerCase().split(';') ?? WINDOWS_EXTENSIONS) : [];
  const names =
    windows && !extensions.includes(paths.extname(command).toLowerCase())
      ? extensions.map((end) => command + end)
      : [command];
  const own = environmentValue(host, 'PATH') ?? '';
  const search = declaredPath?.replace(/\$\{(env:)?PATH\}|\$PATH|%PATH%/gi, () => own) ?? own;
  const directories = /[\\/]/.test(command) ? [cwd] : [...(windows ? [cwd] : []), ...search.split(paths.delimiter)];
  return directories
    .flatMap((directory) =>
      names.map((name) => resolvePath(name, resolvePath(directory || '.', cwd, folder) ?? '/nonexistent', folder)),
    )
    .find((file) => {
      const stat = file === undefined ? undefined : folder.peek(file);
      return stat?.type === 'file' && (windows || stat.executable);
    });
}

export function programName(command: string): string {
  const file = command.slice(Math.max(command.lastIndexOf('/'), command.lastIndexOf('\\')) + 1).toLowerCase();
  return file.replace(/\.(exe|cmd|bat|com)$/, '').replace(/^(python|pypy|pip|php|ruby|perl|lua)[\d.]*w?$/, '$1');
}
