import fs from 'node:fs';
import path from 'node:path';
import { sharesBeyond } from '@pretrust/core/model';
import { diskHost, orUndefined, realPath } from './host.ts';

const POLL_MS = 2000;
/** File times come from a clock that ticks more coarsely than ours. */
const CLOCK_SLACK_MS = 20;

const statOf = (file: string): fs.Stats | undefined => orUndefined(() => fs.statSync(file, { throwIfNoEntry: false }));
const signature = (stat: fs.Stats | undefined): string =>
  stat ? `${stat.ino} ${stat.size} ${stat.ctimeMs} ${stat.mtimeMs}` : '';

/**
 * Watches a set of paths that need not exist. It asks the system directly, since a folder's settings can silence the
 * editor's watcher, and it also polls, since network drives and exhausted inotify limits deliver no events.
 */
export class Watcher {
  private signatures = new Map<string, string>();
  private handles: fs.FSWatcher[] = [];
  private shares: ReturnType<typeof sharesBeyond> | undefined;
  private timer: NodeJS.Timeout | undefined;
  private catchUp: NodeJS.Immediate | undefined;

  constructor(
    private readonly onChange: () => void,
    private readonly host = diskHost(),
  ) {}

  /** Replaces the set. `readAt` is when the caller began to read them, so that a change since then is not lost. */
  watch(files: Iterable<string>, readAt: number): void {
    const earlier = this.signatures;
    const retired = this.handles;
    const wanted = new Set([...files].flatMap((file) => [file, realPath(file) ?? file]));
    this.handles = [...namesByDirectory(wanted)].flatMap(
      ([directory, names]) => this.open(directory, names, wanted.has(directory)) ?? [],
    );
    for (const handle of retired) handle.close();

    let missed = false;
    this.signatures = new Map();
    for (const file of wanted) {
      const stat = statOf(file);
      this.signatures.set(file, signature(stat));
      missed ||= signature(stat) !== earlier.get(file) && (stat?.ctimeMs ?? 0) >= readAt - CLOCK_SLACK_MS;
    }
    clearInterval(this.timer);
    this.shares = sharesBeyond(this.host, wanted);
    this.timer = setInterval(() => this.check(), Math.max(POLL_MS, wanted.size)).unref();
    // In a later turn, or a file that never stops changing would starve the process.
    if (missed) {
      clearImmediate(this.catchUp);
      this.catchUp = setImmediate(this.onChange);
    }
  }

  dispose(): void {
    clearImmediate(this.catchUp);
    clearInterval(this.timer);
    for (const handle of this.handles.splice(0)) handle.close();
  }

  private open(directory: string, names: ReadonlySet<string>, listed: boolean): fs.FSWatcher | undefined {
    const listener = (event: string, name: string | null): void => {
      if (name === null || names.has(name.toLowerCase()) || (listed && event === 'rename')) this.onChange();
    };
    return orUndefined(() => fs.watch(directory, { persistent: false }, listener).on('error', () => undefined));
  }

  /** Looks now, without waiting for an event. */
  check(): void {
    if (this.hasChanged()) this.onChange();
  }

  /** A path that has become a link to a network share has changed, and is not looked at. */
  hasChanged(): boolean {
    const onShare = this.shares?.();
    return [...this.signatures].some(([file, known]) => onShare?.(file) ?? signature(statOf(file)) !== known);
  }
}

/** For each path, the nearest directory that exists and the name in it that leads there. */
function namesByDirectory(files: ReadonlySet<string>): Map<string, Set<string>> {
  const directories = new Map<string, Set<string>>();
  const isDirectory = (file: string): boolean => directories.has(file) || statOf(file)?.isDirectory() === true;
  const namesIn = (directory: string): Set<string> =>
    directories.get(directory) ?? directories.set(directory, new Set()).get(directory) ?? new Set();
  for (const file of files) {
    if (isDirectory(file)) namesIn(file);
    let entry = file;
    while (path.dirname(entry) !== entry && !isDirectory(path.dirname(entry))) entry = path.dirname(entry);
    namesIn(path.dirname(entry)).add(path.basename(entry).toLowerCase());
  }
  return directories;
}
