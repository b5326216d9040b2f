// Turns what the user names into a report: a folder, a commit, a remote repository, an archive or one file.
import path from 'node:path';
import {
  configsOfFile,
  NO_WALK,
  reportUnreadSubmodules,
  scan,
  scanForComparison,
  sinceBase,
  withoutDecisions,
} from '@pretrust/core';
import { Failure, type Folder, type Report } from '@pretrust/core/model';
import { isArchive, scanArchive, scanPipedTar } from './archive/index.ts';
import { type Context, openFolder, scanFolder } from './context.ts';
import { remoteAt, withClone } from './git/remote.ts';
import { isBareRepository, Repository } from './git/repository.ts';

export interface Revisions {
  /** The commit to scan in place of the files. */
  readonly rev?: string | undefined;
  /** What to compare with: a commit, or another folder. */
  readonly baseRev?: string | undefined;
  readonly base?: string | undefined;
}

function using<T>(repository: Repository, use: (repository: Repository) => T): T {
  try {
    return use(repository);
  } finally {
    repository.close();
  }
}

/** The submodules that `others` lacks, or has at another commit. */
const differing = (submodules: ReadonlyMap<string, string>, others: ReadonlyMap<string, string>): string[] =>
  [...submodules].flatMap(([name, commit]) => (others.get(name) === commit ? [] : name));

function scanCommits(context: Context, directory: string, { rev, baseRev, base }: Revisions, at?: string): Report {
  const { host, snapshot } = context;
  return using(new Repository(host, directory), (repository) => {
    // In a comparison the repository's own keys cancel out, and what is left is a hook whose script the commits change.
    const folderAt = (commit: string, mayBeAbsent: boolean): Folder =>
      repository.folderAt(commit, { ownGit: baseRev !== undefined, at, mayBeAbsent, likeDisk: rev === undefined });
    const ofCommit = { ...snapshot, history: undefined };
    const revision = rev === undefined ? undefined : { name: rev, commit: repository.commitOf(rev) };
    const earlier = baseRev === undefined ? undefined : repository.commitOf(baseRev);
    const folder = revision ? folderAt(revision.commit, false) : openFolder(context, directory);
    // A plain clone has its submodules empty, so only the commit tells that one has moved.
    const tip = revision?.commit ?? repository.head();
    const submodules = tip === undefined ? new Map<string, string>() : repository.submodulesAt(tip);
    const before = earlier === undefined ? new Map<string, string>() : repository.submodulesAt(earlier);
    reportUnreadSubmodules(folder, differing(submodules, before));
    const scanned = scanForComparison(folder, revision ? ofCommit : snapshot);
    const head = { ...scanned, report: { ...scanned.report, revision } };
    if (earlier === undefined)
      return base === undefined ? head.report : sinceBase(head, scanForComparison(openFolder(context, base), snapshot));
    const old = folderAt(earlier, true);
    // Of the base only the protections matter, and a prompt holds none.
    const mayProtect = (name: string): boolean => !/(^|[\\/])(skills|agents|commands|prompts)([\\/]|$)/.test(name);
    reportUnreadSubmodules(old, differing(before, submodules).filter(mayProtect));
    return sinceBase({ ...head, submodules }, { ...scanForComparison(old, ofCommit), submodules: before });
  });
}

/** Any folder can be made to look like a bare repository, so what lies in it counts as well as what its HEAD holds. */
function scanBare(context: Context, directory: string): Report {
  const folder = openFolder(context, directory);
  let head: Report | undefined;
  try {
    if (using(new Repository(context.host, directory), (repository) => repository.hasRefs()))
      head = scanCommits(context, directory, { rev: 'HEAD' });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    folder.report(path.join(directory, 'HEAD'), 'access', `its commit was not scanned (${error.message})`);
  }
  const own = scan(folder, { snapshot: context.snapshot });
  if (!head) return own;
  return {
    ...head,
    complete: head.complete && own.complete,
    launches: [...head.launches, ...own.launches],
    settings: [...head.settings, ...own.settings],
    findings: [...head.findings, ...own.findings],
  };
}

function scanFile({ host, snapshot }: Context, file: string): Report {
  const found = configsOfFile(host, file);
  if (!found)
    throw new Failure(`${file} is not a folder, a .zip, .tar or .tar.gz archive, or a config that Pretrust knows`);
  return scan(found.folder, { snapshot, configs: found.configs, inventory: NO_WALK });
}

/** `-` is a tar on standard input. Only a revision or a bare repository makes this run git. */
export async function scanPath(given: Context, target: string, revisions: Revisions = {}): Promise<Report> {
  // A scan writes nothing, not even that a change was carried.
  const context = { ...given, snapshot: { ...given.snapshot, keepCarried: undefined } };
  const { host, snapshot } = context;
  const { rev, baseRev, base } = revisions;
  const file = path.resolve(target);
  // An unset variable would otherwise have the folder compared with itself.
  if (base === '') throw new Failure('--base needs a folder, and was given an empty name');
  if ((rev ?? baseRev ?? base) === undefined) {
    if (target === '-') return scanPipedTar(host, process.stdin, snapshot);
    if (host.stat(file)?.type === 'file')
      return isArchive(host, file) ? scanArchive(host, file, snapshot) : scanFile(context, file);
  }
  if (!host.stat(file) && /^(\w+:\/\/|[\w.-]+@[\w.-]+:)/.test(target))
    throw new Failure('scan reads only this machine; "pretrust preview URL" fetches a repository');
  if (host.stat(file)?.type === 'file' && !isArchive(host, file))
    throw new Failure(`${target} is a file, and --rev, --base-rev and --base take its folder`);
  if (rev !== undefined && !host.stat(file)) return scanCommits(context, file, revisions);
  const folder = openFolder(context, target);
  const isBare = isBareRepository(host, file);
  if ((rev ?? baseRev) !== undefined)
    return scanCommits(context, file, { ...revisions, rev: rev ?? (isBare ? 'HEAD' : undefined) });
  if (base !== undefined)
    return sinceBase(scanForComparison(folder, snapshot), scanForComparison(openFolder(context, base), snapshot));
  return isBare ? scanBare(context, file) : scanFolder(context, target);
}

/** The user's decisions are about folders on this machine, so only the policies and advisories apply. */
export function scanRemote(
  context: Context,
  url: string,
  { rev, baseRev }: Revisions,
  onProgress: (line: string) => void,
): Promise<Report> {
  const remote = remoteAt(url);
  const name = rev ?? remote.revision ?? 'HEAD';
  const undecided = { ...context, snapshot: withoutDecisions(context.snapshot) };
  const root = path.resolve(
    '/(preview)',
    /[\w-][\w.-]*?(?=(\.git)?\/*$)/.exec(remote.shown.slice(-200))?.[0] ?? 'repository',
  );
  return withClone(
    context.host,
    remote,
    baseRev === undefined ? [name] : [name, baseRev],
    onProgress,
    (clone, [head, base]) => {
      const report = scanCommits(undecided, clone, { rev: head, baseRev: base }, root);
      return { ...report, revision: report.revision && { ...report.revision, name, url: remote.shown } };
    },
  );
}

/** The branches that could be checked out in a folder. */
export const branchesIn = ({ host }: Context, directory: string): string[] =>
  using(new Repository(host, directory), (repository) => repository.branches());
