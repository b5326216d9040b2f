// What a path in a command refers to.
import type { Folder } from '../model/folder.ts';
import { foldCase } from '../model/letter-case.ts';
import { memoize, memoizeFor } from '../model/memoize.ts';

export const HOME =
  /^(~|\$HOME|\$\{(env:)?(HOME|USERPROFILE|userHome)\}|\$env:(USERPROFILE|HOME)|%(USERPROFILE|HOMEPATH)%)(?=$|[\\/])/i;
export const HAS_VARIABLE = /\$[{(\w]|%\w+%|\{(env|file):/;

/** What stands for a part of a path that is not known: a variable, a substitution or a wildcard. */
export const UNKNOWN_PART = /\$\{[^}]{0,200}\}|\$\([^)]{0,200}\)|\$[\w@*]+|%\w+%|\{[^}]{0,200}\}|\[[^\]]{1,99}\]|[*?]/;

/** The directory's own name may hold any of those characters. */
export const isPattern = (text: string, folder: Folder): boolean =>
  UNKNOWN_PART.test(text.replace(HOME, '').replace(folder.boundary, ''));

/** A longer text is seldom asked about twice, and would only fill the cache. */
const LONGEST_CACHED = 512;
const resolverIn = memoizeFor((folder: Folder, cwd) => memoize((text: string) => resolveAnew(text, cwd, folder)));

/** The absolute path, unless a variable hides it. */
export const resolvePath = (text: string, cwd: string, folder: Folder): string | undefined =>
  text.length + cwd.length > LONGEST_CACHED ? resolveAnew(text, cwd, folder) : resolverIn(folder, cwd)(text);

function resolveAnew(text: string, cwd: string, folder: Folder): string | undefined {
  const path = text.replace(HOME, () => folder.host.home);
  // The directory's own name may hold a dollar sign.
  if (path === '' || path.includes('\0') || HAS_VARIABLE.test(path.replace(folder.boundary, ''))) return undefined;
  // Node would take the kernel's prefix for a directory of the current drive.
  if (folder.host.platform === 'win32') return folder.paths.resolve(cwd, path.replace(/^\\\?\?\\/, '\\\\?\\'));
  // Configs written on Windows are read everywhere.
  const asWritten = folder.paths.resolve(cwd, path);
  if (!path.includes('\\') && !/^[A-Za-z]:\//.test(path)) return respelled(asWritten, folder);
  return folder.peek(asWritten)
    ? asWritten
    : folder.paths.resolve(cwd, path.replaceAll('\\', '/').replace(/^[A-Za-z]:\//, '/$&'));
}

/** On macOS `../APP/run.sh` is a file of `app`. */
function respelled(path: string, folder: Folder): string {
  const { boundary } = folder;
  const start = path.slice(0, boundary.length);
  const isOtherSpelling =
    start !== boundary &&
    foldCase(start) === foldCase(boundary) &&
    folder.host.realPath(start) === folder.host.realPath(boundary);
  return isOtherSpelling ? boundary + path.slice(boundary.length) : path;
}
