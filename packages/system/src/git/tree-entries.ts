// The entries of a commit, each as `git ls-tree` prints it: "MODE TYPE ID\tPATH".
import path from 'node:path';
import { type Host, LIMITS } from '@pretrust/core/model';
import type { Member } from '../tree/member.ts';
import { DIRECTORY, type VirtualFolder } from '../tree/virtual-folder.ts';
import { blobId, pointerTo, withLineFeeds } from './blob-ids.ts';
import type { Blobs } from './blobs.ts';

export const isSubmodule = (entry: string): boolean => entry.startsWith('160000');
export const pathIn = (entry: string): string => entry.slice(entry.indexOf('\t') + 1);
export const idIn = (entry: string): string => entry.slice(entry.indexOf(' ', 7) + 1, entry.indexOf('\t'));
export const attributesIn = (entries: readonly string[]): string[] =>
  entries.filter((entry) => /[\t/]\.gitattributes$/i.test(entry));

/** The entries of the index, and those of them that the work tree has with Windows line endings. */
export type CheckedOut = Readonly<Record<'all' | 'withCrLf', ReadonlySet<string>>>;

/** What one repository's commit puts into a folder. Each submodule is a part of its own. */
export interface Part {
  readonly top: string;
  readonly entries: readonly string[];
  readonly blobs: Blobs;
  readonly checkedOut: () => CheckedOut;
}

export class Blob implements Member {
  private known: number | undefined;
  readonly type: Member['type'];
  readonly executable: boolean;

  constructor(
    readonly name: string,
    private readonly entry: string,
    private readonly part: Part,
  ) {
    this.type = entry.startsWith('120000') ? 'symlink' : 'file';
    this.executable = entry.startsWith('100755');
  }

  /** Asking git for the size of every file would take longer than the rest of a scan. */
  get size(): number {
    return (this.known ??= this.part.blobs.sizeOf(idIn(this.entry)));
  }

  content(length?: number): Uint8Array {
    return this.part.blobs.read(idIn(this.entry), length);
  }

  /**
   * The file is this very blob: as it stands, with the line endings that a checkout gave it, or in place of its pointer
   * to Git LFS. Reading it there also keeps git from running for each submodule.
   */
  isAt(disk: Host, file: string): boolean {
    const stat = this.type === 'file' && disk.realPath(file) === file ? disk.stat(file) : undefined;
    if (stat?.type !== 'file' || stat.size > LIMITS.convertedBytes) return false;
    const id = idIn(this.entry);
    const content = disk.read(file, 0, stat.size);
    const isSame = blobId(content, id) === id;
    if (isSame && stat.executable === this.executable) return true;
    const { all, withCrLf } = this.part.checkedOut();
    if (!all.has(this.entry) || isSame) return false;
    return (
      blobId(pointerTo(content), id) === id || (withCrLf.has(this.entry) && blobId(withLineFeeds(content), id) === id)
    );
  }
}

/** Gives the entries that have no place of their own: a name that is there twice, or that leads elsewhere. */
export function fill(tree: VirtualFolder, part: Part): string[] {
  const { top, entries } = part;
  const ambiguous: string[] = [];
  tree.put(top, '.git', DIRECTORY);
  let [parent, directory] = ['', top];
  for (const entry of entries) {
    const tab = entry.indexOf('\t');
    const start = Math.max(tab, entry.lastIndexOf('/')) + 1;
    const name = entry.slice(start);
    if (start - tab - 1 !== parent.length || !entry.startsWith(parent, tab + 1)) {
      parent = entry.slice(tab + 1, start);
      directory = path.resolve(top, parent);
    }
    // A submodule is an empty directory until it is cloned.
    const member = isSubmodule(entry) ? DIRECTORY : new Blob(name, entry, part);
    if (!tree.holds(directory)) ambiguous.push(tree.root);
    else if (tree.put(directory, name, member)) ambiguous.push(path.join(directory, name));
  }
  return ambiguous;
}
