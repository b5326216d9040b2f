import type { Folder } from '../../folder.ts';
import type { Concern, Invocation, Kind, Pair, Reader, Trigger } from '../../model.ts';
import type { Syntax } from '../../syntax/parse.ts';
import type { Json, Node, Quirk } from '../../syntax/tree.ts';
import type { Expansion } from './variables.ts';

/** A tool that reads a folder's files and starts what they declare. */
export interface Client extends Reader {
  /** How its formats are known: from running it, its source, its maker's documentation, or other people's tools. */
  readonly evidence: 'ran' | 'source' | 'docs' | 'third-party';
  /** Its names on PATH. */
  readonly programs: readonly string[];
  /** Its folders under the home directory. One of these, or a program, shows that it is installed. */
  readonly homes: readonly string[];
  readonly files: readonly ConfigFile[];
}

export interface ConfigFile {
  /** Relative to a project directory. `*` stands for part of a name, `**` for any number of directories. */
  readonly paths: readonly string[];
  readonly syntax: Syntax;
  /** What makes this client refuse a file that Pretrust can read. */
  readonly rejects?: readonly Quirk[];
  readonly read: (root: Node, project: Project) => Iterable<Declaration | Loosening>;
}

export interface Project {
  readonly folder: Folder;
  /** The directory that the client would be started in. */
  readonly base: string;
}

export interface Declaration {
  readonly kind: Kind;
  /** The key path. Clients that give the same file, kind and key describe the same launch. */
  readonly key: readonly string[];
  readonly name: string;
  readonly node: Node;
  /** What an approval binds to, when that is not just the node. */
  readonly definition?: Json | undefined;
  readonly trigger: Trigger;
  readonly when: string;
  readonly invocation: Invocation;
  readonly expansion?: Expansion | undefined;
  /** Variables that other files in the folder set for this client. */
  readonly inherited?: readonly Pair[] | undefined;
  readonly provided?: Readonly<Record<string, string>> | undefined;
  readonly ignored?: string | undefined;
}

export interface Loosening {
  readonly kind: 'setting';
  readonly key: readonly string[];
  readonly node: Node;
  readonly concern: Concern;
  readonly effect: string;
}

export const STRICT_JSON: readonly Quirk[] = ['comments', 'trailing commas', 'a byte order mark', 'UTF-16'];
