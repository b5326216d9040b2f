import { uniqueBy } from './collections.ts';
import { messageOf } from './errors.ts';
import type { Entry, Host, Paths, Stat } from './host.ts';
import { LIMITS, mebibytes } from './limits.ts';
import { memoize } from './memoize.ts';
import { type ShareFinder, whyNotOpened, withoutShares } from './shares.ts';
import { encodingOf, type Problem, Source, textOf } from './source.ts';

const UNTIDY = /\/\.{0,2}(\/|$)/;
const UNOPENED: Stat = { type: 'other', size: 0, executable: false };
export const NOT_UTF8 = 'its name is not valid UTF-8';
const HASH_CHUNK = 4 * 1024 * 1024;

/** One scan's view of a folder. Each file is read once, within the limits, and every failure is kept. */
export class Folder {
  /** It touches no network share that the user has not chosen. */
  readonly host: Host;
  readonly onShare: ShareFinder;
  readonly paths: Paths;
  readonly problems: Problem[] = [];
  /** Every path that the result depends on, present or not: the set to watch. */
  readonly touched = new Set<string>();
  /** Files that run code and that were left unjudged on purpose. The report names them. */
  readonly unchecked = new Set<string>();
  /** False where nothing can be approved. No file is then read only for the sake of a digest. */
  readonly isApprovable: boolean = true;
  /** The root with its symlinks resolved. */
  readonly realRoot: string;
  /** The root, or the work tree around it. Code in there is the folder's own, whichever part was opened. */
  readonly boundary: string;
  /** Why a file that is there was not read. No binding can be known to be whole after that. */
  tangle: string | undefined;
  private readonly readings = new Map<string, number>();

  /** `root` and `alsoChosen` must come from the user and never from a folder, since their shares may be opened. */
  constructor(
    host: Host,
    readonly root: string,
    alsoChosen: readonly string[] = [],
  ) {
    ({ host: this.host, onShare: this.onShare } = withoutShares(host, [root, ...alsoChosen]));
    this.paths = host.paths;
    this.realRoot = host.realPath(root) ?? root;
    const above = this.ancestors(root).filter((directory) => !this.isInside(directory, host.home));
    this.boundary =
      above.find((directory) => this.peek(this.paths.join(directory, '.git')) && !this.holdsHome(directory)) ?? root;
  }

  /** The home is often behind a link, so that a shell and the system spell it differently. */
  isHome(directory: string): boolean {
    return this.realDirectory(directory) === this.realDirectory(this.host.home);
  }

  /** The home, and a directory that holds it, is no project. */
  holdsHome(directory: string): boolean {
    const { home } = this.host;
    return this.isInside(directory, home) || this.isInside(this.realDirectory(directory), this.realDirectory(home));
  }

  /** The directory and each one above it, nearest first. */
  ancestors(directory: string): string[] {
    const found = [directory];
    for (let above = this.paths.dirname(directory); above !== found.at(-1); above = this.paths.dirname(above))
      found.push(above);
    return found;
  }

  relative(file: string, from = this.root): string {
    // Nearly every call is for a tidy path below `from`, and `path.relative` is slow enough to show in a profile.
    if (file.startsWith(from) && file[from.length] === '/' && this.isTidy(file)) return file.slice(from.length + 1);
    return this.paths.relative(from, file).split(this.paths.sep).join('/') || '.';
  }

  isInside(directory: string, file: string): boolean {
    if (this.isTidy(directory) && this.isTidy(file))
      return file.startsWith(directory) && (file[directory.length] ?? '/') === '/';
    const relative = this.relative(file, directory);
    return relative !== '..' && !relative.startsWith('../') && !this.paths.isAbsolute(relative);
  }

  /** Whether the path names a place in the project. A symlink there may still lead out of it. */
  readonly owns = memoize((file: string): boolean => this.isInside(this.boundary, file));

  /** Whether it is still in the project once its symlinks are followed. */
  reallyOwns(file: string): boolean {
    return this.owns(this.realPath(file) ?? file);
  }

  /** Whether a program comes with the project, by any spelling. The home holds the user's own programs too. */
  supplies(file: string): boolean {
    const spellings = [file, this.realPath(file) ?? file];
    return this.suppliers(this.boundary).some((top) => spellings.some((each) => this.isInside(top, each)));
  }

  /** A package runner also puts the packages of each directory above on the PATH, and a submodule lies in its repository. */
  private readonly suppliers = memoize((boundary: string): string[] => {
    const above = this.ancestors(boundary).filter((directory) => !this.holdsHome(directory));
    const isTop = (directory: string): boolean =>
      directory === boundary || this.peek(this.paths.join(directory, '.git')) !== undefined;
    return above.map((directory) => (isTop(directory) ? directory : this.paths.join(directory, 'node_modules')));
  });

  isOwnFile(file: string): boolean {
    return this.owns(file) && this.isFile(file);
  }

  /** For a project's directory, which each of its launches asks about. */
  readonly realDirectory = memoize((directory: string): string => this.host.realPath(directory) ?? directory);

  /** The same real place, spelled under the root as it was opened. */
  readonly realPath = memoize((file: string): string | undefined => {
    const real = this.host.realPath(file);
    if (real === undefined || this.root === this.realRoot || !this.isInside(this.realRoot, real)) return real;
    return this.paths.join(this.root, this.paths.relative(this.realRoot, real));
  });

  /** An absolute path can lead into the project through a link in the home, or past the link that it was opened by. */
  readonly inOwnSpelling = memoize((path: string): string => {
    const { paths } = this;
    if (this.owns(path)) return path;
    // Elsewhere a mere look could mount a network drive, or lead to whoever asks, as in `/proc/self`.
    const mayLook = this.isInside(this.host.home, path);
    const directory = mayLook && this.peek(path)?.type === 'directory' ? path : paths.dirname(path);
    const real = mayLook ? paths.join(this.realDirectory(directory), paths.relative(directory, path)) : path;
    const top = this.realDirectory(this.boundary);
    return this.isInside(top, real) ? paths.join(this.boundary, paths.relative(top, real)) : path;
  });

  /** Looks at a path outside the folder's control, such as one on PATH: no failure is reported, nothing is watched. */
  readonly peek = memoize((file: string): Stat | undefined => {
    try {
      return this.host.stat(file);
    } catch {
      return undefined;
    }
  });

  readonly stat = memoize((file: string): Stat | undefined => {
    const remote = this.onShare(file);
    if (remote !== undefined) return this.unopened(file, remote);
    this.touched.add(file);
    const stat = this.attempt(file, () => this.host.stat(file));
    if (!stat && this.hasLostName(file)) this.report(file, 'access', NOT_UTF8);
    return stat;
  });

  isFile(file: string): boolean {
    const type = this.stat(file)?.type;
    return type !== undefined && type !== 'directory';
  }

  isDirectory(file: string): boolean {
    return this.stat(file)?.type === 'directory';
  }

  /** Not cached or watched, since the walk lists every directory. */
  list(directory: string, { unlessClosed = false } = {}): readonly Entry[] {
    try {
      return this.host.list(directory);
    } catch (error) {
      if (!(unlessClosed && this.host.isClosed?.(directory))) this.report(directory, 'access', messageOf(error));
      return [];
    }
  }

  readonly bytes = memoize((file: string): Uint8Array | undefined => {
    const size = this.sizeWithin(file, LIMITS.fileBytes);
    return size === undefined ? undefined : this.attempt(file, () => this.host.read(file, 0, size));
  });

  /** The first bytes of a regular file of any size. */
  head(file: string, length: number): Uint8Array | undefined {
    return this.heads(length)(file);
  }

  private readonly heads = memoize((length: number) =>
    memoize((file: string) =>
      this.stat(file)?.type === 'file' ? this.attempt(file, () => this.host.read(file, 0, length)) : undefined,
    ),
  );

  /** A file as an editor would show it, UTF-16 included. */
  readonly read = memoize((file: string): Source | undefined => this.source(file, true));

  /** A file as git or a shell sees it: bytes that look like UTF-16 are not taken for it. */
  readonly readUtf8 = memoize((file: string): Source | undefined => this.source(file, false));

  /** Hashes the very bytes that were judged, unless the file is too large to have been parsed. */
  readonly hash = memoize((file: string): string | undefined => {
    const size = this.sizeWithin(file, LIMITS.programBytes);
    if (size === undefined) return undefined;
    const chunks = size <= LIMITS.fileBytes ? [this.bytes(file) ?? new Uint8Array()] : this.chunksOf(file, size);
    return this.attempt(file, () => this.host.sha256(chunks));
  });

  /** Several readers of one file meet the same problem. */
  distinctProblems(): Problem[] {
    return uniqueBy(this.problems, ({ span, message }) => `${span.source.path}:${span.offset} ${message}`);
  }

  /** Reports a problem with a file as a whole. */
  report(file: string, cause: Problem['cause'], message: string): void {
    this.problems.push({ span: new Source(file, '').span(0, 0), cause, message });
  }

  private isTidy(path: string): boolean {
    return this.paths.sep === '/' && path[0] === '/' && !UNTIDY.test(path);
  }

  /** A listing shows bytes that are not UTF-8 as U+FFFD, and the file cannot be opened by that name. */
  private hasLostName(file: string): boolean {
    const name = this.paths.basename(file);
    const directory = this.paths.dirname(file);
    return (
      name.includes('\ufffd') &&
      this.isDirectory(directory) &&
      this.list(directory).some((entry) => entry.name === name)
    );
  }

  /** A link to a share counts as a file that is there and cannot be read. No finding points at the share itself. */
  private unopened(file: string, remote: string): Stat | undefined {
    const local = this.ancestors(file).find((directory) => this.onShare(directory) === undefined);
    this.report(local === undefined ? this.root : file, 'access', whyNotOpened(remote));
    if (local === undefined) return undefined;
    // Watching the link would follow it. Its directory shows when it goes.
    this.touched.add(local);
    return UNOPENED;
  }

  private *chunksOf(file: string, size: number): Generator<Uint8Array> {
    for (let at = 0; at < size; at += HASH_CHUNK) yield this.host.read(file, at, HASH_CHUNK);
  }

  /** Through links, files that name one another can reach one file by twice as many paths in each round. */
  private isReadTooOften(file: string): boolean {
    const isPastLimit = (key: string): boolean => {
      const count = (this.readings.get(key) ?? 0) + 1;
      this.readings.set(key, count);
      return count > LIMITS.spellings;
    };
    // The name is counted first, so that an ordinary folder costs no look at its links.
    const real = isPastLimit(this.paths.basename(file)) ? this.realPath(file) : undefined;
    if (real === undefined || !isPastLimit(real)) return false;
    this.tangle = `links lead to one file by more than the limit of ${LIMITS.spellings} paths`;
    this.report(real, 'limit', this.tangle);
    return true;
  }

  private source(file: string, takesUtf16: boolean): Source | undefined {
    if (this.isReadTooOften(file)) return undefined;
    if (this.host.isReEncoded?.(file) && this.isFile(file))
      this.report(file, 'ambiguous', 'a checkout changes its encoding, so scan a checkout');
    const bytes = this.bytes(file);
    if (!bytes) return undefined;
    const marked = encodingOf(bytes);
    const encoding = takesUtf16 || marked === 'utf-8-bom' ? marked : 'utf-8';
    return new Source(file, textOf(bytes, encoding), encoding);
  }

  private sizeWithin(file: string, limit: number): number | undefined {
    const stat = this.stat(file);
    if (!stat || stat === UNOPENED || stat.type === 'directory') return undefined;
    if (stat.type === 'other') this.report(file, 'access', 'it is a pipe, socket or device, not a regular file');
    else if (stat.size > limit) this.report(file, 'limit', `it is larger than the limit of ${mebibytes(limit)}`);
    else return stat.size;
    return undefined;
  }

  private attempt<T>(file: string, action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      this.report(file, 'access', messageOf(error));
      return undefined;
    }
  }
}
