import type { Folder } from '../../model/folder.ts';
import type { Host } from '../../model/host.ts';
import type {
  ClientName,
  FileNote,
  FilledIn,
  Invocation,
  LaunchKind,
  Pair,
  SettingRisk,
  Trigger,
} from '../../model/launch.ts';
import type { Json, Leniency, Node, Scalar } from '../../model/tree.ts';
import type { Syntax } from '../../syntax/parse.ts';
import type { Protection } from './protections.ts';
import type { DeclaredHook, Start } from './start.ts';

type Leniencies = readonly Leniency[];

/** A tool that reads a folder's files and starts what they declare. */
export interface Tool extends ClientName {
  /** How its formats are known: from running it, its source, its maker's documentation, or other people's tools. */
  readonly evidence: 'ran' | 'source' | 'docs' | 'third-party';
  readonly files: readonly ConfigFile[];
}

/** An editor or an agent. It starts what its files declare by itself, so those launches are gated. */
export interface Client extends Tool {
  /** Its commands for a terminal, each of which gets a shim. */
  readonly programs: readonly string[];
  /** The commands that open its window. An editor opens other folders than the one that it is started in. */
  readonly editors?: readonly string[];
  /** The ids of the clients whose files it loads too. `guard` checks all of those for it. */
  readonly borrowsFrom?: readonly string[];
  /** How it is started with only a part of a project. */
  readonly start?: Start;
  /** Its folders under the home directory. One of these, or a program, shows that it is installed. */
  readonly homes: readonly string[];
  /** How far above its working directory it looks for these files. By default, all the way. */
  readonly looksUpTo?: 'nowhere' | 'the repository';
  /** Started further down, it runs what these files declare in their own directory, or not at all. */
  readonly staysAbove?: RegExp;
  /** These names are too common to look for in every subfolder, so they count only in the folder that is opened. */
  readonly atTop?: readonly ConfigFile[];
  /** In a linked work tree it takes these from the main one, and runs them in the linked one. */
  readonly fromMainWorktree?: readonly ConfigFile[];
  /** By default, the files that a project can have inside the first of `homes`. */
  readonly user?: (host: Pick<Host, 'home' | 'env' | 'platform'>) => UserScope;
}

/** What a client keeps for the user. Paths are relative to `directory`, or absolute. */
export interface UserScope {
  readonly directory: string;
  /** The variable that names another directory, or the one above it. */
  readonly movedBy?: string;
  /** The same directory under an older name, in the client's other builds, and on the host of a remote window. */
  readonly otherBuilds?: readonly string[];
  /** More configs, each in a format of its own or in that of a project path. */
  readonly configs?: Readonly<Record<string, ConfigFile | string>>;
  /** What leads to the servers of the plugins that the user has installed. With `here`, only those that start there. */
  readonly installed?: (here?: Project) => Readonly<Record<string, ConfigFile>>;
  /** The list of refused servers that a repository cannot undo. */
  readonly denyList?: DenyList;
  readonly hookList?: HookList;
  readonly trust?: TrustStore;
}

export interface DenyList {
  readonly file: string;
  readonly key: readonly string[];
  /** `command` entries are like VS Code's. `name` entries are strings, and hold in every project. */
  readonly by: 'command' | 'name';
  readonly rejects: Leniencies;
}

/** What the user's settings can do about a refused hook when the client starts without `guard`. In TOML, the list is a table of switches. */
export interface HookList extends DenyList {
  /** What the list calls a hook, if it reaches that one. */
  readonly nameOf: (hook: DeclaredHook) => string | undefined;
  /** How far an entry reaches. */
  readonly reach: string;
  /** Where no entry can stop a hook: the line of a hook of the user's that warns of it. */
  readonly warning?: (name: string) => string;
}

/** Ends each line that Pretrust adds to a TOML file. */
export const OUR_LINE = ' # Pretrust';

/** Where a client notes the folders that it trusts: a value for each folder, or a list of them. */
export interface TrustStore {
  readonly file: string;
  readonly syntax: 'json' | 'toml';
  readonly key: readonly string[];
  readonly value?: { readonly key: readonly string[]; readonly trusted: readonly Scalar[]; readonly untrusted: Scalar };
  /** The value that trusts the directory above the one that is listed. */
  readonly forParent?: string;
  /** What the user should know after withdrawing trust. */
  readonly caveat?: string;
}

export interface ConfigFile {
  /** Relative to a project directory. `*` stands for part of a name, `**` for any number of directories. */
  readonly paths: readonly string[];
  /** `name only` is for a file that counts by being there, and may be large or binary. */
  readonly syntax: Syntax | 'name only';
  /** For a common file that seldom matters: it is passed over unless its text has this. */
  readonly onlyWith?: RegExp;
  /** What makes this client refuse a file that Pretrust can read. */
  readonly rejects?: Leniencies;
  /** The client finds this one in any directory above, whatever its `looksUpTo`. */
  readonly foundFromBelow?: true;
  readonly read: (root: Node, project: Project) => Iterable<Found>;
  /** Besides its hooks that can veto an action. */
  readonly protections?: (root: Node) => Protection[];
}

export type Found = Declaration | LooseSetting | Referral | ({ readonly kind: 'note' } & FileNote);

/** More files to read, which this one names or switches on. Their `paths` start at `directory`. */
export interface Referral {
  readonly kind: 'referral';
  readonly directory: string;
  readonly config: ConfigFile;
  /** What they are read as. A file is read once for each role, however often it is named. */
  readonly role: string;
}

export interface Project {
  readonly folder: Folder;
  /** The directory that the client would be started in. */
  readonly base: string;
}

export interface Variables extends Project {
  /** The value that the client would see. A secret of the user's comes back as `${NAME}`. */
  readonly get: (name: string) => string | undefined;
}

/** Rewrites one value as a client does before it starts a program. */
export type Expansion = (text: string, variables: Variables, field: 'env' | 'other') => string;

export interface Declaration {
  readonly kind: LaunchKind;
  /** The key path. Clients that give the same file, kind and key describe the same launch. */
  readonly key: readonly string[];
  readonly name: string;
  readonly node: Node;
  /** What an approval binds to, when that is not just the node. */
  readonly definition?: Json | undefined;
  readonly filledIn?: readonly FilledIn[] | undefined;
  readonly trigger: Trigger;
  readonly when: string;
  readonly invocation: Invocation;
  readonly expansion?: Expansion | undefined;
  /** What the client takes for the project directory, where that is not the one that the file belongs to. */
  readonly directory?: string | undefined;
  /** Variables that other files in the folder set for this client. */
  readonly inherited?: readonly Pair[] | undefined;
  readonly provided?: Readonly<Record<string, string>> | undefined;
  readonly ignored?: string | undefined;
  readonly isOfPlugin?: boolean | undefined;
}

export interface LooseSetting {
  readonly kind: 'setting';
  /** By default, the key with dots. */
  readonly name?: string;
  readonly key: readonly string[];
  readonly node: Node;
  readonly concern: SettingRisk;
  readonly effect: string;
  readonly isIdle?: boolean | undefined;
  /** Set when it is a variable through which programs load code. */
  readonly loader?: Pair | undefined;
}

export const STRICT_JSON: Leniencies = ['comments', 'trailing commas', 'a byte order mark', 'UTF-16'];

export function jsonFiles(paths: readonly string[], read: ConfigFile['read'], rejects: Leniencies = []): ConfigFile {
  return { paths, syntax: 'json', read, rejects };
}
