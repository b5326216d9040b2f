// How Codex spells a folder in its list of projects. Only on Windows is there more than one way.
import { compare, type Host, placeKey, withoutDevicePrefix } from '@pretrust/core/model';

/** Codex leaves other letters as they are. */
const lowerAscii = (text: string): string => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

/** The key that beats the folder's other spellings. */
export const keyToWrite = ({ platform }: Host, folder: string): string =>
  platform === 'win32' ? lowerAscii(withoutDevicePrefix(folder)) : folder;

/** Those of the keys that name one of the folders. */
export function keysFor(host: Host, keys: Iterable<string>, folders: readonly string[]): string[] {
  const place = (path: string): string => (host.platform === 'win32' ? placeKey(host, path) : path);
  return [...keys].filter((key) => folders.map(place).includes(place(key)));
}

/** Whether Codex trusts exactly this folder. Undefined when it finds no entry. */
export function trustOf(host: Host, listed: ReadonlyMap<string, boolean>, folder: string): boolean | undefined {
  if (host.platform !== 'win32') return listed.get(folder);
  const lookUp = (key: string): boolean | undefined => {
    const [first = key] = [...listed.keys()].filter((other) => lowerAscii(other) === key).toSorted(compare);
    return listed.get(key) ?? listed.get(first);
  };
  const key = keyToWrite(host, folder);
  // Codex tries the `\\?\` form first in some lookups and never in others, so that form can give trust but not end it.
  return lookUp(`\\\\?\\${key.replace(/^\\\\/, 'unc\\')}`) || lookUp(key);
}
