// Paths as git follows them.
import { entriesTo } from '../lookup/links.ts';
import type { Folder } from '../model/folder.ts';
import { foldCase } from '../model/letter-case.ts';
import { whyNotOpened } from '../model/shares.ts';
import type { Span } from '../model/source.ts';

/** A directory's entry, in whatever case it is spelled: the folder may be opened on macOS or Windows next. */
export function child(folder: Folder, directory: string, name: string): string {
  const direct = folder.paths.join(directory, name);
  if (folder.stat(direct) || !folder.isInside(folder.root, directory) || !folder.isDirectory(directory)) return direct;
  const entry = folder.list(directory).find((candidate) => foldCase(candidate.name) === foldCase(name));
  return entry ? folder.paths.join(directory, entry.name) : direct;
}

export const withoutOptional = (value: string): string => value.replace(/^:\(optional\)/, '');

export const expandedByGit = ({ paths, host }: Folder, value: string): string =>
  withoutOptional(value).replace(/^~([\w.-]*)(?=\/|$)/, (_, user: string) =>
    user ? paths.join(host.home, '..', user) : host.home,
  );

/** Where these lead depends on which git follows them, and from where. */
function isGitsOwn(folder: Folder, path: string): boolean {
  const { paths } = folder;
  const steps = entriesTo(folder, paths.resolve(path)).map(({ file }) => file);
  return steps.some((each) => /^\/(proc|dev\/fd)(\/|$)/.test(each) && !folder.owns(each));
}

/**
 * Symlinks resolve before `..`, so the path is never normalised. A link in the last place is kept, as git keeps it.
 * A path that cannot be followed from here is undefined, and a problem at `span`.
 */
export function gitPath(folder: Folder, from: string, written: string, span: Span): string | undefined {
  const { paths } = folder;
  const raw = paths.isAbsolute(written) ? written : from + paths.sep + written;
  const remote = folder.onShare(raw);
  if (remote !== undefined) return void folder.problems.push({ span, cause: 'access', message: whyNotOpened(remote) });
  if (written.startsWith('%(prefix)/') || isGitsOwn(folder, raw))
    return void folder.problems.push({
      span,
      cause: 'ambiguous',
      message: 'only git itself can tell where this path leads',
    });
  const directory = folder.realPath(paths.dirname(raw));
  return directory === undefined ? paths.resolve(raw) : paths.join(directory, paths.basename(raw));
}

/** For a setting whose value is a path. A git that does not know `:(optional)` takes it for a part of the name. */
export const configuredPaths = (folder: Folder, from: string, value: string, span: Span): string[] =>
  [expandedByGit(folder, value), ...(withoutOptional(value) === value ? [] : [value])].flatMap(
    (written) => gitPath(folder, from, written, span) ?? [],
  );

/** The directory that a `.git` or `commondir` file points to. */
export function pointedTo(folder: Folder, file: string, prefix: string): string | undefined {
  const source = folder.readUtf8(file);
  const text = source?.text.replace(/(?<![\r\n])[\r\n]+$/, '').split('\0', 1)[0];
  if (!source || !text?.startsWith(prefix)) return undefined;
  const target = gitPath(folder, folder.paths.dirname(file), text.slice(prefix.length), source.span(0, text.length));
  return target && (folder.realPath(target) ?? target);
}
