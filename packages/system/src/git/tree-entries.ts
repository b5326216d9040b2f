// The entries of a commit, each as `git ls-tree` prints it: "MODE TYPE ID\tPATH".
import { type Host, LIMITS } from '@pretrust/core/model';
import type { Member } from '../tree/member.ts';
import { blobIdsOf } from './blob-ids.ts';
import type { Blobs } from './blobs.ts';

export const isSubmodule = (entry: string): boolean => entry.startsWith('160000');
export const pathIn = (entry: string): string => entry.slice(entry.indexOf('\t') + 1);
export const idIn = (entry: string): string => entry.slice(entry.indexOf(' ', 7) + 1, entry.indexOf('\t'));
export const attributesIn = (entries: readonly string[]): string[] =>
  entries.filter((entry) => /[\t/]\.gitattributes$/i.test(entry));

export class Blob implements Member {
  private known: number | undefined;
  readonly type: Member['type'];
  readonly executable: boolean;

  /** `checkedOut` gives the entries that the work tree was written from. */
  constructor(
    readonly name: string,
    private readonly entry: string,
    private readonly blobs: Blobs,
    private readonly checkedOut: () => ReadonlySet<string>,
  ) {
    this.type = entry.startsWith('120000') ? 'symlink' : 'file';
    this.executable = entry.startsWith('100755');
  }

  /** Asking git for the size of every file would take longer than the rest of a scan. */
  get size(): number {
    return (this.known ??= this.blobs.sizeOf(idIn(this.entry)));
  }

  content(length?: number): Uint8Array {
    return this.blobs.read(idIn(this.entry), length);
  }

  /**
   * The file is this very blob: as it stands, with the line endings that a checkout gave it, or in place of its pointer
   * to Git LFS. Reading it there also spares a running git for each submodule.
   */
  isAt(disk: Host, file: string): boolean {
    const stat = this.type === 'file' && disk.realPath(file) === file ? disk.stat(file) : undefined;
    if (stat?.type !== 'file' || stat.size > LIMITS.convertedBytes) return false;
    const id = idIn(this.entry);
    const ids = blobIdsOf(disk.read(file, 0, stat.size), id);
    return ids[0] === id ? stat.executable === this.executable : ids.includes(id) && this.checkedOut().has(this.entry);
  }
}
