// Puts an archive's entries where unpacking would, and notes those that would do more than that.
import path from 'node:path';
import type { ArchiveIssue } from '@pretrust/core';
import { foldCase, type Host, LIMITS } from '@pretrust/core/model';
import { quoted } from '@pretrust/core/text';
import type { Member } from '../tree/member.ts';
import { LONGEST_PATH, targetOf, VirtualFolder } from '../tree/virtual-folder.ts';
import { FINDER_FOLDER, isFinderData } from './finder.ts';

/** More would only bury the rest of the report. */
const ISSUES_PER_TOPIC = 100;
/** unzip drops a version and control characters, and any tool stops at a NUL. The Finder's icon is named with one. */
const CLEANED_UP = /;\d*$|(?<!(^|\/)(\._)?Icon)\p{Cc}|\p{Cc}./su;

export class Unpacked {
  readonly issues: ArchiveIssue[] = [];
  private readonly folder: VirtualFolder;
  private readonly byFoldedName = new Map<string, string>();
  private readonly issueCounts = { 'archive-entry': 0, 'archive-link': 0 };
  private count = 0;
  private hasOnlyFinderData = true;

  /** The archive's own path stands for the folder that it would be unpacked into. */
  constructor(
    readonly root: string,
    disk: Host,
  ) {
    this.folder = new VirtualFolder(root, disk);
  }

  add(member: Member): void {
    if (Math.max(++this.count, this.folder.size + 1) > LIMITS.archiveEntries)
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
    if (CLEANED_UP.test(member.name)) report('has a name that some tools would shorten to another');
    if (named === this.root) return;

    const parent = this.folder.follow(path.dirname(named));
    if (!parent || !this.folder.holds(parent))
      return report('would be written through a symlink, to a place outside the folder');
    if (parent !== path.dirname(named))
      report(`would be written through a symlink, into ${quoted(path.relative(this.root, parent) || '.')}`);
    const file = path.join(parent, path.basename(named));
    const twin = this.byFoldedName.get(foldCase(file));
    const earlier = this.folder.get(twin ?? file);
    if (earlier && (earlier.type !== 'directory' || member.type !== 'directory')) {
      report(
        twin === file
          ? 'is there twice; the last one was judged, and some tools keep the first'
          : 'would replace an entry that differs only in letter case on macOS and Windows',
      );
    }

    const linked =
      member.type === 'hardlink' ? this.folder.get(this.folder.follow(this.pathOf(targetOf(member))) ?? '') : member;
    if (!linked) return report(`is a hard link to ${quoted(targetOf(member))}, which is not in the archive`);
    // Unpacking a directory over a symlink keeps the link in some tools, and with it the way out.
    if (member.type !== 'directory' || !this.folder.get(file)) this.put(file, linked);
    if (member.type === 'symlink' && !this.folder.holds(path.resolve(parent, targetOf(member)))) {
      report(`is a symlink to ${quoted(targetOf(member))}, outside the folder`, 'archive-link');
    }
  }

  /** The Finder's folder is left out of the walk if it holds nothing else. What a launch names there is still read. */
  host(): Host {
    const host = this.folder.host();
    const isSkipped = (directory: string, name: string): boolean =>
      this.hasOnlyFinderData && directory === this.root && name === FINDER_FOLDER;
    return { ...host, list: (directory) => host.list(directory).filter(({ name }) => !isSkipped(directory, name)) };
  }

  /** Where a careful tool puts an entry: it drops what would lead out. */
  private pathOf(name: string): string {
    return path.join(this.root, path.posix.resolve('/', name.replaceAll('\\', '/').replace(/^[A-Za-z]:/, '')).slice(1));
  }

  private put(file: string, member: Member): void {
    this.folder.put(path.dirname(file), path.basename(file), member);
    if ((file + path.sep).startsWith(path.join(this.root, FINDER_FOLDER, path.sep)))
      this.hasOnlyFinderData &&= isFinderData(member, file);
    for (let at = file; at !== this.root && this.byFoldedName.get(foldCase(at)) !== at; at = path.dirname(at))
      this.byFoldedName.set(foldCase(at), at);
  }
}
