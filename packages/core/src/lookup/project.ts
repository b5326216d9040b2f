// The project's own files, as the binder and the rules both read them.

import { compare } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import type { Entry } from '../model/host.ts';
import { memoize, memoizeFor } from '../model/memoize.ts';
import { Source } from '../model/source.ts';
import { Node } from '../model/tree.ts';
import { type Assignment, parseDotenv } from '../syntax/dotenv.ts';
import { parse, type Syntax } from '../syntax/parse.ts';

/** In the same order on every machine. The directory is watched, so that a file that is added ends an approval. */
export const entriesOf = memoizeFor((folder: Folder, directory): readonly Entry[] =>
  folder.isDirectory(directory)
    ? folder.list(directory, { unlessClosed: true }).toSorted((a, b) => compare(a.name, b.name))
    : [],
);

/** Nothing is read through a link that leads out of the project. */
export const ownSource = (folder: Folder, file: string): Source | undefined =>
  folder.isOwnFile(file) && folder.reallyOwns(file) ? folder.readUtf8(file) : undefined;

export const smallSource = (folder: Folder, file: string, mostBytes: number): Source | undefined =>
  folder.owns(file) && (folder.stat(file)?.size ?? 0) <= mostBytes ? ownSource(folder, file) : undefined;

/** Password managers serve an env file through a pipe, which is passed over. */
export function ownAssignments(folder: Folder, file: string): Assignment[] {
  const source = folder.owns(file) && folder.stat(file)?.type === 'file' && ownSource(folder, file);
  return source ? parseDotenv(source) : [];
}

/** The tree of a manifest or a settings file. */
export function ownTree(folder: Folder, file: string, syntax: Syntax = 'json'): Node | undefined {
  const source = ownSource(folder, file);
  const document = source && parse(source, syntax);
  // A program rejects a broken file too, but it reads on where Pretrust has stopped at a limit.
  folder.problems.push(...(document?.problems.filter(({ cause }) => cause === 'limit') ?? []));
  return document?.root;
}

const pathsAbove = memoizeFor((folder: Folder, from) => {
  const directories = folder.ancestors(from).filter(folder.owns);
  return memoize((name: string) => directories.map((directory) => folder.paths.join(directory, name)));
});

/** The paths of this name from a directory up to the top of the project, whether or not they are there. */
export const upwards = (folder: Folder, name: string, from: string): readonly string[] =>
  pathsAbove(folder, from)(name);

/** The files of this name from a directory upwards, nearest first. */
export const treesAbove = (folder: Folder, name: string, from: string, syntax?: Syntax): Node[] =>
  upwards(folder, name, from).flatMap((file) => ownTree(folder, file, syntax) ?? []);

/** What `git rev-parse --show-toplevel` would give once a download is in git. An archive often has one directory around it all. */
export function likelyTop(folder: Folder): string {
  const [only, other] = entriesOf(folder, folder.root).filter(({ name }) => !/^(__MACOSX|\.DS_Store)$/.test(name));
  const isAround = only?.type === 'directory' && !only.name.startsWith('.') && !other;
  return isAround ? folder.paths.join(folder.root, only.name) : folder.root;
}

/** A submodule is one until it is checked out. */
export const isEmptyDirectory = (folder: Folder, path: string): boolean =>
  folder.owns(path) && folder.isDirectory(path) && entriesOf(folder, path).length === 0;
