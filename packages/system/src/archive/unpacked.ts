// An archive as it would be once unpacked, held in memory.
import path from 'node:path';
import type { ArchiveIssue } from '@pretrust/core';
import { foldCase, type Host, LIMITS } from '@pretrust/core/model';
import { quoted } from '@pretrust/core/text';
import type { Member } from './member.ts';

/** The kernel's limit on symlinks in one path. */
const LINK_HOPS = 40;
const LONGEST_PATH = 4096;
/** More would only bury the rest of the report. */
const ISSUES_PER_TOPIC = 100;
const DIRECTORY: Member = { name: '', type: 'directory', size: 0, executable: true, content: () => new Uint8Array() };

const targetOf = (link: Member): string => (link.size > LONGEST_PATH ? '' : Buffer.from(link.content()).toString());

export class Unpacked {
  readonly issues: ArchiveIssue[] = [];
  private readonly members = new Map<string, Member>();
  private readonly children = new Map<string, Set<string>>();
  private readonly byFoldedName = new Map<string, string>();
  private readonly issueCounts = { 'archive-entry': 0, 'archive-link': 0 };
  private count = 0;
  private hasSymlinks = false;

  /** The archive's own path stands for the folder that it would be unpacked into. */
  constructor(
    readonly root: string,
    private readonly disk: Host,
  ) {
    this.members.set(root, DIRECTORY);
  }

  add(member: Member): void {
    if (Math.max(++this.count, this.members.size) > LIMITS.archiveEntries)
      throw new RangeError(`it holds more than the limit of ${LIMITS.archiveEntries} entries`);
    if (member.name.length > LONGEST_PATH)
      throw new RangeError(`a name in it is longer than the limit of ${LONGEST_PATH} characters`);
    const named = this.pathOf(member.name);
    const report = (does: string, topic: ArchiveIssue['topic'] = 'archive-entry'): void => {
      if (++this.issueCounts[topic] > ISSUES_PER_TOPIC) return;
      this.issues.push({ topic, file: named, message: `The entry ${quoted(member.name)} ${does}.` });
    };
    if (/^([\\/]|[A-Za-z]:)/.test(member.name)) report('has an absolute name, and some tools would write it there');
    else if (member.name.split(/[\\/]/).includes('..'))
      report('has ".." in its name, and some tools would write it outside the folder');
    if (named === this.root) return;

    const parent = this.follow(path.dirname(named));
    if (!parent || !this.holds(parent))
      return report('would be written through a symlink, to a place outside the folder');
    if (parent !== path.dirname(named))
      report(`would be written through a symlink, into ${quoted(path.relative(this.root, parent) || '.')}`);
    const file = path.join(parent, path.basename(named));
    const twin = this.byFoldedName.get(foldCase(file));
    const earlier = this.members.get(twin ?? file);
    if (earlier && (earlier.type !== 'directory' || member.type !== 'directory')) {
      report(
        twin === file
          ? 'is there twice; the last one was judged, and some tools keep the first'
          : 'would replace an entry that differs only in letter case on macOS and Windows',
      );
    }

    const linked =
      member.type === 'hardlink' ? this.members.get(this.follow(this.pathOf(targetOf(member))) ?? '') : member;
    if (!linked) return report(`is a hard link to ${quoted(targetOf(member))}, which is not in the archive`);
    // Unpacking a directory over a symlink keeps the link in some tools, and with it the way out.
    if (member.type !== 'directory' || !this.members.has(file)) this.put(file, linked);
    if (member.type === 'symlink' && !this.holds(path.resolve(parent, targetOf(member)))) {
      report(`is a symlink to ${quoted(targetOf(member))}, outside the folder`, 'archive-link');
    }
  }

  host(): Host {
    const { disk } = this;
    /** A path leads to a member of the archive, or through `..` or a link to a place on the disk. */
    const lookUp = (file: string): { member?: Member | undefined; real: string; onDisk: boolean } => {
      const real = this.follow(file);
      if (real === undefined) return { real: file, onDisk: false };
      if (this.holds(real)) return { member: this.members.get(real), real, onDisk: false };
      // A repository around the archive file is no part of the archive.
      const isAround = /^(\.git|HEAD)$/.test(path.basename(real)) && this.root.startsWith(path.dirname(real));
      return { real, onDisk: !isAround };
    };
    const typeOf = ({ type }: Member): 'file' | 'directory' | 'other' =>
      type === 'file' || type === 'directory' ? type : 'other';
    const entryOf = (file: string) => {
      const member = this.members.get(file) ?? DIRECTORY;
      return { name: path.basename(file), type: member.type === 'symlink' ? member.type : typeOf(member) };
    };
    return {
      ...disk,
      stat: (file) => {
        const { member, real, onDisk } = lookUp(file);
        return onDisk
          ? disk.stat(real)
          : member && { type: typeOf(member), size: member.size, executable: member.executable };
      },
      realPath: (file) => {
        const { member, real, onDisk } = lookUp(file);
        return onDisk ? disk.realPath(real) : member && real;
      },
      list: (directory) => {
        const { real, onDisk } = lookUp(directory);
        return onDisk ? disk.list(real) : Array.from(this.children.get(real) ?? [], entryOf);
      },
      read: (file, offset, length) => {
        const { member = DIRECTORY, real, onDisk } = lookUp(file);
        return onDisk ? disk.read(real, offset, length) : member.content().subarray(offset, offset + length);
      },
      readLink: (file) => {
        const member = this.members.get(path.join(this.follow(path.dirname(file)) ?? '', path.basename(file)));
        return member?.type === 'symlink' ? targetOf(member) : undefined;
      },
    };
  }

  private holds(file: string): boolean {
    return file === this.root || file.startsWith(this.root + path.sep);
  }

  /** Where a careful tool puts an entry: it drops what would lead out. */
  private pathOf(name: string): string {
    return path.join(this.root, path.posix.resolve('/', name.replaceAll('\\', '/').replace(/^[A-Za-z]:/, '')).slice(1));
  }

  private put(file: string, member: Member): void {
    const parent = path.dirname(file);
    if (this.members.get(parent)?.type !== 'directory') this.put(parent, DIRECTORY);
    this.members.set(file, member);
    this.hasSymlinks ||= member.type === 'symlink';
    this.byFoldedName.set(foldCase(file), file);
    this.children.set(parent, (this.children.get(parent) ?? new Set<string>()).add(file));
  }

  /** Resolves the archive's symlinks in a path. Undefined for a loop. */
  private follow(file: string): string | undefined {
    if (!this.hasSymlinks) return path.resolve(file);
    let current = path.parse(file).root;
    const pending = file.slice(current.length).split(path.sep);
    for (let hops = 0, name = pending.shift(); name !== undefined; name = pending.shift()) {
      const next = path.join(current, name);
      const member = this.members.get(next);
      if (member?.type !== 'symlink') current = next;
      else if (++hops > LINK_HOPS) return undefined;
      else {
        if (targetOf(member).startsWith('/')) current = path.parse(file).root;
        pending.unshift(...targetOf(member).split('/'));
      }
    }
    return current;
  }
}
