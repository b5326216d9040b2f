import path from 'node:path';
import { compare, type Report, unique } from '@pretrust/core/model';
import { realPath } from '@pretrust/system';
import ignore from 'ignore';

/** Every config and named script that decides what runs, and that a commit can change. The rest of a project is its developers' own. */
export function launchingFiles({ root, launches, settings }: Report): string[] {
  const all = [...launches, ...settings].flatMap(({ file, directory, named }) => [
    file,
    ...named.map((bound) => path.posix.join(directory, bound)),
  ]);
  const top = realPath(root);
  // A pull request edits the file that a link leads to.
  const linked = all.flatMap((file) => {
    const real = realPath(path.join(root, file));
    return top && real ? path.relative(top, real).replaceAll(path.sep, '/') : [];
  });
  return unique([...all, ...linked])
    .filter((file) => !/(^|\/)(\.\.|\.git|node_modules)\//.test(file))
    .toSorted(compare);
}

/** A character that CODEOWNERS cannot spell, or that could start another line, matches as any one character. */
export const ownerPattern = (file: string): string => `/${file.replace(/[^\w./@+=,~ -]/g, '?').replaceAll(' ', '\\ ')}`;

/** The last matching line decides, and one with no owner leaves the file unowned. */
export function isOwned(codeOwners: string, file: string, by?: string): boolean {
  const isAmong = (owners: string): boolean =>
    by
      ? by
          .toLowerCase()
          .split(/\s+/)
          .every((each) => owners.toLowerCase().split(/\s+/).includes(each))
      : owners.includes('@');
  const rules = codeOwners.split(/\r?\n/).flatMap((line) => {
    const [, pattern, owners = ''] = /^\s*((?:\\ |[^\s#])+)([^#]*)/.exec(line) ?? [];
    // GitHub has no ranges and no negation.
    return pattern && !/^!|\[/.test(pattern) ? { pattern, owned: isAmong(owners) } : [];
  });
  const fits = (pattern: string): boolean => {
    const matches = (name: string): boolean => name !== '.' && ignore({ ignorecase: false }).add(pattern).ignores(name);
    // Unlike in gitignore, `docs/*` does not reach into subfolders.
    return matches(file) && !(pattern.endsWith('/*') && matches(path.posix.dirname(file)));
  };
  return rules.findLast(({ pattern }) => fits(pattern))?.owned ?? false;
}
