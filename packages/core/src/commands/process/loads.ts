// What a launch loads besides the files that it names. `binding` turns these into files.
import type { Language } from '../../model/launch.ts';

/** A load whose target could not be resolved to one file. */
export interface OpenLoad<P> {
  /** The process that makes it. */
  readonly process: P;
  /** The target as far as it is known, with variables and wildcards where it is not. */
  readonly pattern: string;
  /** What a relative pattern starts from. */
  readonly directory: string;
  /** The only language that it can load, if there is one. */
  readonly language?: Language | undefined;
  /** It reads the file as text and evaluates that, so the file need not be named like a script. */
  readonly evaluates?: boolean | undefined;
  /** The names of the files by which a build tool finds the parts of its project. */
  readonly manifests?: readonly string[];
}

/** A use of something that a package manager installs. */
export interface Dependency<P> {
  readonly process: P;
  readonly ecosystem: 'npm' | 'python';
  /** `command` is a program that some package may supply. `usual command` is one that a machine has anyway. */
  readonly as: 'package' | 'command' | 'usual command' | 'everything';
  readonly name: string;
  /** Where the search for a manifest starts. */
  readonly directory: string;
}
