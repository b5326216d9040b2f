// What is checked out, and which remote branch it could follow. It is read from git's files, since a scan runs no git.

import { unique, uniqueBy } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import { memoize, memoizeFor, memoizeWeakly } from '../model/memoize.ts';
import { type Checkout, type Followed } from '../model/report.ts';
import { readConfig } from './config.ts';
import { refInTable } from './reftable.ts';
import type { Repository } from './repositories.ts';
import { repositoryAround } from './repositories.ts';

/** What one scan reads of refs in all. A folder can bring any number of repositories, each with a link to one large table. */
const allowanceOf = memoizeWeakly((_folder: Folder) => ({ bytes: 256 * 1024 * 1024 }));
/** Git merges its tables so that each is at most half the size of the one before. */
const MOST_TABLES = 64;
/** Each costs a reading of the refs. Any other can still be named with `--follow`. */
const MOST_REMOTES = 8;

/** Refs move with every commit and fetch, so they are read without being watched. */
function bytesOf(folder: Folder, file: string): Uint8Array {
  const [stat, allowance] = [folder.peek(file), allowanceOf(folder)];
  if (stat?.type !== 'file' || stat.size > allowance.bytes) return new Uint8Array();
  allowance.bytes -= stat.size;
  try {
    return folder.host.read(file, 0, stat.size);
  } catch {
    return new Uint8Array();
  }
}

/** A commit's id, or `ref: ` and another ref. Empty when it is not there. */
const refIn = (folder: Folder, { commonDirectory, gitDirectory }: Repository, ref: string): string =>
  refsUnder(folder, ref === 'HEAD' ? gitDirectory : commonDirectory)(ref);

const refsUnder = memoizeFor((folder: Folder, directory) => memoize((ref: string) => readRef(folder, directory, ref)));

function readRef(folder: Folder, directory: string, ref: string): string {
  if (/\.\.|[\\\s]/.test(ref)) return '';
  const read = (...steps: string[]): Uint8Array => bytesOf(folder, folder.paths.join(directory, ...steps));
  const textOf = (...steps: string[]): string => new TextDecoder().decode(read(...steps));
  const tables = unique(textOf('reftable', 'tables.list').match(/^[\w-]+\.ref$/gm) ?? []).slice(-MOST_TABLES);
  if (tables.length > 0)
    return (
      tables.reduceRight<string | undefined>(
        (found, name) => found ?? refInTable(read('reftable', name), ref),
        undefined,
      ) ?? ''
    );
  const loose = textOf(ref).trim();
  const packed = loose ? '' : textOf('packed-refs');
  const end = packed.indexOf(` ${ref}\n`);
  return end < 0 ? loose : packed.slice(packed.lastIndexOf('\n', end) + 1, end);
}

export function commitOf(folder: Folder, repository: Repository): string | undefined {
  const head = refIn(folder, repository, 'HEAD');
  const commit = head.startsWith('ref: ') ? refIn(folder, repository, head.slice('ref: '.length)) : head;
  return /^([\da-f]{40}|[\da-f]{64})$/.test(commit) ? commit : undefined;
}

/** A login or a query is no part of an address, and may be a secret. */
export const plainAddress = (url: string): string => url.replace(/^([\w+]+:\/\/)(?:[^/]*@)?([^?]*).*/s, '$1$2');

/** A forge serves one repository over HTTPS and over SSH. After `USER@HOST:`, a path starts in that user's home. */
const inOneSpelling = (url: string): string =>
  plainAddress(url.replace(/^git@([\w.-]+):(?!\/)|^ssh:\/\/(?:git@)?([\w.-]+)\//, 'https://$1$2/'))
    .replace(/^\w+:\/\/[^/]*/, (start) => start.toLowerCase())
    .replace(/(\.git)?\/*$/, '');

export const isSameRemote = (one: Followed | undefined, other: Followed): boolean =>
  one?.branch === other.branch && inOneSpelling(one.remote) === inOneSpelling(other.remote);

/** Where a remote-tracking branch such as `origin/main` comes from. Undefined unless that is one branch of one remote. */
export function followedIn(folder: Folder, repository: Repository, branch: string): Followed | undefined {
  const entries = readConfig(folder, repository);
  const sources = entries.flatMap(({ name, value }) => {
    const remote = /^remote\.(.*)\.fetch$/s.exec(name)?.[1];
    const [from = '', to = ''] = value?.replace(/^\+/, '').split(':') ?? [];
    const [before = '', after] = to.split('*');
    const ref = `refs/remotes/${branch}`;
    const fits = after === undefined ? ref === to : ref.startsWith(before) && ref.endsWith(after);
    return remote !== undefined && fits
      ? { remote, ref: from.replace('*', () => ref.slice(before.length, ref.length - (after?.length ?? 0))) }
      : [];
  });
  const [{ remote = '', ref = '' } = {}, other] = uniqueBy(sources, (source) => JSON.stringify(source));
  const url = entries.find(({ name }) => name === `remote.${remote}.url`)?.value;
  if (other || !url || `${remote}/${ref.replace(/^refs\/heads\//, '')}` !== branch) return undefined;
  const [rewrite] = entries
    .filter(({ name, value }) => /^url\..*\.insteadof$/s.test(name) && url.startsWith(value ?? ''))
    .toSorted((a, b) => (b.value?.length ?? 0) - (a.value?.length ?? 0));
  const address = rewrite
    ? rewrite.name.slice('url.'.length, -'.insteadof'.length) + url.slice(rewrite.value?.length)
    : url;
  return refIn(folder, repository, `refs/remotes/${branch}`) ? { branch, remote: plainAddress(address) } : undefined;
}

/** The branch that is offered is the remote's default one, where the clone knows which that is. */
export const checkoutOf = memoizeFor((folder: Folder, directory): Checkout | undefined => {
  const repository = repositoryAround(folder, directory);
  if (!repository) return undefined;
  const remotes = readConfig(folder, repository).flatMap(({ name }) => /^remote\.(.*)\.url$/s.exec(name)?.[1] ?? []);
  let followable: Followed | undefined;
  for (const remote of unique(remotes.includes('origin') ? ['origin', ...remotes] : remotes).slice(0, MOST_REMOTES)) {
    if (followable) break;
    const usual = refIn(folder, repository, `refs/remotes/${remote}/HEAD`).replace('ref: refs/remotes/', '');
    for (const branch of [usual, `${remote}/main`, `${remote}/master`])
      followable ??= followedIn(folder, repository, branch);
  }
  return { commit: commitOf(folder, repository), followable };
});
