// The many ways in which Windows spells one path.
import type { Host } from './host.ts';

/** `\\?\C:\app` as `C:\app`, and `\\?\UNC\host\share` as `\\host\share`. */
export const withoutDevicePrefix = (path: string): string =>
  path.replace(/^[\\/]{2}[?.][\\/](?:(?=[a-z]:(?:[\\/]|$))|(UNC[\\/]))/i, (_, unc?: string) => (unc ? '\\\\' : ''));

/** Equal for two spellings of one absolute path. It asks no disk, so it does not see through links. */
export function placeKey({ platform, paths }: Pick<Host, 'platform' | 'paths'>, path: string): string {
  const tidy = paths.resolve(platform === 'win32' ? withoutDevicePrefix(path) : path);
  return platform === 'win32' || platform === 'darwin' ? tidy.toLowerCase() : tidy;
}

/**
 * The `\\host\share` that a path starts with. A device, and a name in the kernel's own form, count as one too, since
 * a share can be reached through either.
 */
export function shareIn(path: string): string | undefined {
  const plain = withoutDevicePrefix(path).replaceAll('/', '\\');
  return /^\\(\\[^\\]+|\?\?|Device(?=\\.*\\))\\+[^\\]+/i.exec(plain)?.[0].toLowerCase();
}
