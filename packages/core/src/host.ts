export type EntryType = 'file' | 'directory' | 'symlink' | 'other';

export interface Entry {
  readonly name: string;
  readonly type: EntryType;
}

export interface Stat {
  readonly type: Exclude<EntryType, 'symlink'>;
  readonly size: number;
  readonly executable: boolean;
  /** Someone other than an administrator can change it. Unknown on Windows. */
  readonly openToUsers?: boolean | undefined;
}

/**
 * All that a scan knows of the world: a disk, an editor's buffers or an archive.
 * Paths are absolute. A method throws when the path exists but cannot be read.
 */
export interface Host {
  readonly platform: NodeJS.Platform;
  readonly home: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Follows symlinks. Undefined when nothing is there. */
  stat(path: string): Stat | undefined;
  /** Undefined when the path is not a symlink. */
  readLink(path: string): string | undefined;
  /** Resolves symlinks before `..`, as the kernel does. Undefined when nothing is there. */
  realPath(path: string): string | undefined;
  list(directory: string): readonly Entry[];
  /** Up to `length` bytes of a regular file. */
  read(path: string, offset: number, length: number): Uint8Array;
}

/** Windows ignores the case of a variable's name. */
export function environmentValue({ env, platform }: Host, name: string): string | undefined {
  const key =
    platform === 'win32' ? Object.keys(env).find((other) => other.toUpperCase() === name.toUpperCase()) : name;
  return key !== undefined && Object.hasOwn(env, key) ? env[key] : undefined;
}
