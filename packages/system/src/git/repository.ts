// A repository's commits as folders, read from its objects. No filter or hook has a say.
import path from 'node:path';
import { Failure, Folder, type Host, LIMITS, memoize, withoutShares } from '@pretrust/core/model';
import { quoted } from '@pretrust/core/text';
import type { Member } from '../tree/member.ts';
import { DIRECTORY, VirtualFolder } from '../tree/virtual-folder.ts';
import { Blobs } from './blobs.ts';
import { reEncodedIn } from './encodings.ts';
import { type GitCommand, readingGit, runGit } from './git.ts';

class Blob implements Member {
  private known: number | undefined;
  readonly type: Member['type'];
  readonly executable: boolean;

  constructor(
    readonly name: string,
    mode: string,
    private readonly id: string,
    private readonly blobs: Blobs,
  ) {
    this.type = mode === '120000' ? 'symlink' : 'file';
    this.executable = mode === '100755';
  }

  /** Asking git for the size of every file would take longer than the rest of a scan. */
  get size(): number {
    return (this.known ??= this.blobs.sizeOf(this.id));
  }

  content(length?: number): Uint8Array {
    return this.blobs.read(this.id, length);
  }
}

/** Git would take the directory itself for a repository. */
export const isBareRepository = (host: Host, directory: string): boolean =>
  !host.stat(path.join(directory, '.git')) &&
  ['HEAD', 'objects', 'refs'].every((name) => host.stat(path.join(directory, name)));

interface FolderOptions {
  readonly ownGit: boolean;
  readonly at?: string | undefined;
  readonly mayBeAbsent: boolean;
}

const SUBMODULE = '160000';

export class Repository {
  private readonly git: GitCommand;
  private readonly blobs: Blobs;
  private readonly isBare: boolean;
  /** The directory's real path. */
  private readonly place: string;
  /** Each is "MODE TYPE ID\tPATH". One entry past the limit is enough for the walk to refuse the rest. */
  private readonly entriesAt = memoize((commit: string) =>
    this.ask('ls-tree', '-r', '-z', '--full-tree', commit)
      .split('\0', LIMITS.folderEntries + 2)
      .slice(0, -1),
  );

  /** `directory` is a bare repository, or any directory of a work tree, even one that only a commit has. */
  constructor(
    private readonly host: Host,
    private readonly directory: string,
  ) {
    this.isBare = isBareRepository(host, directory);
    const present = new Folder(host, directory).ancestors(directory).find((each) => host.stat(each)) ?? directory;
    this.place = path.join(host.realPath(present) ?? present, path.relative(present, directory));
    this.git = readingGit(host, present, this.isBare);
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
    const links = this.entriesAt(commit).filter((entry) => entry.startsWith(SUBMODULE));
    const top = this.topOf(this.place);
    return new Map(
      links.map((entry) => {
        const tab = entry.indexOf('\t');
        return [
          path.relative(this.place, path.join(top, entry.slice(tab + 1))),
          entry.slice(`${SUBMODULE} commit `.length, tab),
        ];
      }),
    );
  }

  /**
   * The directory as a checkout of the commit would have it. With `ownGit` it also has this repository's config and
   * hooks, and with `at` it stands at another path. With `mayBeAbsent`, a directory that the commit lacks is empty.
   */
  folderAt(commit: string, { ownGit, at: given, mayBeAbsent }: FolderOptions): Folder {
    const { host } = this;
    const at = given ?? this.place;
    const top = this.topOf(at);
    const dotGit = path.join(top, '.git');
    const isGits = (file: string): boolean =>
      ownGit && !this.isBare && (file === dotGit || file.startsWith(dotGit + path.sep));
    const tree = new VirtualFolder(top, withoutShares(host, [top]).host, isGits);
    tree.put(top, '.git', DIRECTORY);
    const entries = this.entriesAt(commit);
    const ambiguous = this.fill(tree, entries);
    if (mayBeAbsent && !tree.get(at)) tree.put(path.dirname(at), path.basename(at), DIRECTORY);
    const trackedPaths = (workTree: string): string[] | undefined =>
      workTree === top ? entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)) : undefined;
    const attributes = entries.flatMap((entry) =>
      /[\t/]\.gitattributes$/i.test(entry) ? entry.slice(entry.indexOf('\t') + 1) : [],
    );
    const folder = new Folder({ ...tree.host(), trackedPaths, isReEncoded: reEncodedIn(tree, attributes) }, at);
    if (!folder.isDirectory(at)) throw new Failure(`${at} is not in the commit ${commit.slice(0, 12)}`);
    for (const file of ambiguous) folder.report(file, 'ambiguous', 'git would not write this entry out as it stands');
    return folder;
  }

  close(): void {
    this.blobs.close();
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

  /** Gives the entries that have no place of their own: a name that is there twice, or that leads elsewhere. */
  private fill(tree: VirtualFolder, entries: readonly string[]): string[] {
    const ambiguous: string[] = [];
    let [parent, directory] = ['', tree.root];
    for (const entry of entries) {
      const tab = entry.indexOf('\t');
      const start = Math.max(tab, entry.lastIndexOf('/')) + 1;
      const name = entry.slice(start);
      if (start - tab - 1 !== parent.length || !entry.startsWith(parent, tab + 1)) {
        parent = entry.slice(tab + 1, start);
        directory = path.resolve(tree.root, parent);
      }
      const mode = entry.slice(0, 6);
      // A submodule is an empty directory until it is cloned.
      const member =
        mode === SUBMODULE ? DIRECTORY : new Blob(name, mode, entry.slice('100644 blob '.length, tab), this.blobs);
      if (!tree.holds(directory)) ambiguous.push(tree.root);
      else if (tree.put(directory, name, member)) ambiguous.push(path.join(directory, name));
    }
    return ambiguous;
  }

  private ask(...args: string[]): string {
    const result = runGit(this.git, ...args);
    if ('output' in result) return result.output;
    throw new Failure(`git cannot read ${this.directory}: ${result.complaint}`, 'incomplete');
  }
}
