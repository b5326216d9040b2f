// A repository's commits as folders, read from its objects. No filter or hook has a say.
import path from 'node:path';
import { Failure, Folder, type Host, LIMITS, memoize, memoizeLast, withoutShares } from '@pretrust/core/model';
import { quoted } from '@pretrust/core/text';
import { orUndefined } from '../disk/host.ts';
import { DIRECTORY, VirtualFolder } from '../tree/virtual-folder.ts';
import { Blobs } from './blobs.ts';
import { reEncodedIn } from './encodings.ts';
import { type GitCommand, readingGit, runGit } from './git.ts';
import { attributesIn, Blob, type CheckedOut, fill, idIn, isSubmodule, type Part, pathIn } from './tree-entries.ts';

/** Git would take the directory itself for a repository. */
export const isBareRepository = (host: Host, directory: string): boolean =>
  !host.stat(path.join(directory, '.git')) &&
  ['HEAD', 'objects', 'refs'].every((name) => host.stat(path.join(directory, name)));

interface FolderOptions {
  readonly ownGit: boolean;
  readonly at?: string | undefined;
  readonly mayBeAbsent: boolean;
  readonly likeDisk: boolean;
}

export class Repository {
  private readonly git: GitCommand;
  private readonly blobs: Blobs;
  private readonly isBare: boolean;
  private readonly submodules: Repository[] = [];
  /** The directory's real path. */
  private readonly place: string;
  /** One entry past the limit is enough for the walk to refuse the rest. */
  private readonly entriesAt = memoize((commit: string) =>
    this.ask('ls-tree', '-r', '-z', '--full-tree', commit)
      .split('\0', LIMITS.folderEntries + 2)
      .slice(0, -1),
  );

  /** `directory` is a bare repository, or any directory of a work tree, even one that only a commit has. A submodule is given the work tree `around` it. */
  constructor(
    private readonly host: Host,
    private readonly directory: string,
    private readonly around?: string,
  ) {
    this.isBare = isBareRepository(host, directory);
    const present = new Folder(host, directory).ancestors(directory).find((each) => host.stat(each)) ?? directory;
    this.place = path.join(host.realPath(present) ?? present, path.relative(present, directory));
    this.git = readingGit(host, present, this.isBare, around);
    this.blobs = new Blobs(this.git);
  }

  /** Local and remote branches, the latest first, without the one that is checked out. */
  branches(): string[] {
    const format = '--format=%(if)%(HEAD)%(then)%(else)%(if)%(symref)%(then)%(else)%(refname)%(end)%(end)';
    return this.ask('for-each-ref', '--sort=-committerdate', format, 'refs/heads', 'refs/remotes')
      .split('\n')
      .filter(Boolean);
  }

  hasRefs(): boolean {
    return this.ask('for-each-ref', '--count=1', '--format=%(refname)') !== '';
  }

  /** Undefined on a branch that has no commit yet. */
  head(): string | undefined {
    return this.ask('rev-parse', '--verify', '--quiet', 'HEAD').trim() || undefined;
  }

  commitOf(revision: string): string {
    // As in `git checkout A...B`, where the two went apart. Without such a commit, all that differs from A counts.
    const [first = '', second] = revision.split('...');
    if (second !== undefined) {
      const [one, other] = [this.commitOf(first || 'HEAD'), this.commitOf(second || 'HEAD')];
      return this.ask('merge-base', one, other).trim() || one;
    }
    if (/^[^{:]*\.\./.test(revision))
      throw new Failure(`${quoted(revision)} is a range; name one commit, or write three dots`);
    const found = runGit(this.git, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`);
    if ('complaint' in found) throw new Failure(`${this.directory}: ${found.complaint}`);
    this.refuseAmbiguous(revision.replace(/([~^]|@\{).*/s, ''));
    if (found.output) return found.output.trim();
    throw new Failure(
      `${this.directory}: there is no commit ${quoted(revision)}; a remote's branch needs a prefix such as "origin/", and may have to be fetched first`,
    );
  }

  /** By their paths from the directory. */
  submodulesAt(commit: string): Map<string, string> {
    const links = this.entriesAt(commit).filter(isSubmodule);
    const top = this.topOf(this.place);
    return new Map(links.map((entry) => [path.relative(this.place, path.join(top, pathIn(entry))), idIn(entry)]));
  }

  /**
   * The directory as a checkout of the commit would have it. With `ownGit` it also has this repository's config and
   * hooks, and with `at` it stands at another path. With `mayBeAbsent`, a directory that the commit lacks is empty.
   * With `likeDisk` it is checked out as the work tree is, with the same submodules and converted files.
   */
  folderAt(commit: string, { ownGit, at: given, mayBeAbsent, likeDisk }: FolderOptions): Folder {
    const { host } = this;
    const at = given ?? this.place;
    const top = this.topOf(at);
    const disk = withoutShares(host, [top]).host;
    const parts = this.partsAt(commit, top, likeDisk ? disk : undefined);
    const entriesOf = new Map(parts.map((part) => [part.top, part.entries]));
    const isGits = (file: string): boolean => {
      const end = (file + path.sep).indexOf(`${path.sep}.git${path.sep}`, top.length);
      return ownGit && !this.isBare && end >= 0 && entriesOf.has(file.slice(0, end));
    };
    const isOnDisk = memoize((file: string): boolean => {
      const member = tree.get(file);
      return member instanceof Blob && orUndefined(() => member.isAt(disk, file)) === true;
    });
    const tree: VirtualFolder = new VirtualFolder(top, disk, (file) => isGits(file) || (likeDisk && isOnDisk(file)));
    const ambiguous = parts.flatMap((part) => fill(tree, part));
    if (mayBeAbsent && !tree.get(at)) tree.put(path.dirname(at), path.basename(at), DIRECTORY);
    const trackedPaths = (workTree: string): string[] | undefined => entriesOf.get(workTree)?.map(pathIn);
    const attributes = parts.flatMap((part) =>
      attributesIn(part.entries).map((entry) =>
        path.posix.join(path.relative(top, part.top).replaceAll(path.sep, '/'), pathIn(entry)),
      ),
    );
    const folder = new Folder({ ...tree.host(), trackedPaths, isReEncoded: reEncodedIn(tree, attributes) }, at);
    if (!folder.isDirectory(at)) throw new Failure(`${at} is not in the commit ${commit.slice(0, 12)}`);
    for (const file of ambiguous) folder.report(file, 'ambiguous', 'git would not write this entry out as it stands');
    return folder;
  }

  close(): void {
    this.blobs.close();
    for (const submodule of this.submodules) submodule.close();
  }

  /** The commit itself, and then each submodule that `disk` has checked out with the commit that it needs. */
  private partsAt(commit: string, top: string, disk: Host | undefined): Part[] {
    const entries = this.entriesAt(commit);
    const nested = entries.flatMap((entry) => {
      const directory = disk && isSubmodule(entry) ? path.join(top, pathIn(entry)) : '';
      if (!directory.startsWith(top + path.sep) || disk?.realPath(directory) !== directory) return [];
      if (!disk.stat(path.join(directory, '.git'))) return [];
      const submodule = new Repository(this.host, directory, this.around ?? top);
      this.submodules.push(submodule);
      return orUndefined(() => submodule.partsAt(idIn(entry), directory, disk)) ?? [];
    });
    return [{ top, entries, blobs: this.blobs, checkedOut: memoizeLast(() => this.checkedOut(entries)) }, ...nested];
  }

  /** Nothing if `others` has other attributes, which could convert the same blob differently. */
  private checkedOut(others: readonly string[]): CheckedOut {
    const indexed = (pathspec: string): string[] =>
      this.ask('ls-files', '--stage', '--full-name', '-z', '--', pathspec)
        .split('\0')
        .map((entry) => entry.replace(/^(\d+) (\w+) 0\t/, '$1 blob $2\t'));
    const setting = (key: string): string => this.ask('config', '--default=', '--get', key).trim();
    const all = indexed(':(top)');
    if (attributesIn(all).join('\0') !== attributesIn(others).join('\0'))
      return { all: new Set(), withCrLf: new Set() };
    const isUsual =
      this.host.platform === 'win32' ||
      /^(true|yes|on|1)$/i.test(setting('core.autocrlf')) ||
      setting('core.eol') === 'crlf';
    return { all: new Set(all), withCrLf: new Set(isUsual ? all : indexed(':(top,attr:eol=crlf)')) };
  }

  private topOf(at: string): string {
    const { host } = this;
    const top = this.isBare
      ? at
      : new Folder(host, at).ancestors(at).find((each) => host.stat(path.join(each, '.git')));
    if (top === undefined) throw new Failure(`${this.directory} is not in a git repository`);
    return top;
  }

  /** Git takes such a name for the tag, except that `git checkout` takes it for the branch. */
  private refuseAmbiguous(name: string): void {
    const refs = ['tags', 'heads', 'remotes'].map((kind) => `refs/${kind}/${name}`);
    const listed = this.ask('for-each-ref', '--format=%(refname)', ...refs).split('\n');
    const present = refs.filter((ref) => listed.includes(ref));
    if (present.length > 1) throw new Failure(`${quoted(name)} is ambiguous; name ${present.join(' or ')}`);
  }

  private ask(...args: string[]): string {
    const result = runGit(this.git, ...args);
    if ('output' in result) return result.output;
    throw new Failure(`git cannot read ${this.directory}: ${result.complaint}`, 'incomplete');
  }
}
