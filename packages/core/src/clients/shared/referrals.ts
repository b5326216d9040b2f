// Files that another file names.
import { resolvePath } from '../../lookup/paths.ts';
import type { Folder } from '../../model/folder.ts';
import type { ConfigFile, Referral } from './client.ts';

export type Format = Omit<ConfigFile, 'paths'>;

export const filesIn = (directory: string, paths: readonly string[], format: Format, role: string): Referral => ({
  kind: 'referral',
  directory,
  config: { ...format, paths },
  role,
});

/** The file at a path, or the files in the directory there that fit `inside`. The path may hold wildcards. */
export function filesAt(
  folder: Folder,
  from: string,
  text: string | undefined,
  { inside = [], ...format }: Format & { readonly inside?: readonly string[] },
  role: string,
): Referral[] {
  const path = text === undefined ? undefined : resolvePath(text, from, folder);
  if (path === undefined || !folder.owns(path)) return [];
  if (path.includes('*')) {
    const pattern = folder.relative(path, folder.boundary);
    const name = pattern.slice(pattern.lastIndexOf('/') + 1);
    const paths = name.includes('.') ? [pattern] : inside.map((each) => `${pattern}/${each}`);
    return [filesIn(folder.boundary, paths, format, role)];
  }
  return folder.isDirectory(path)
    ? [filesIn(path, inside, format, role)]
    : [filesIn(folder.paths.dirname(path), [folder.paths.basename(path)], format, role)];
}
