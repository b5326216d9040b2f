// What a folder declares. These values hold its raw text, secrets included; only a Report leaves the core.

import { unique } from './collections.ts';
import { memoizeWeakly } from './memoize.ts';
import type { Span } from './source.ts';
import type { Json, Node } from './tree.ts';

export const LAUNCH_KINDS = [
  'mcp-server',
  'hook',
  'helper',
  'task',
  'git',
  'install-script',
  'git-hook',
  'shell-hook',
  'container-command',
  'editor-tool',
  'evaluated-config',
  'skill-script',
  'planted-program',
] as const;
export type LaunchKind = (typeof LAUNCH_KINDS)[number];
/** `step` is for a listed launch, which waits for something that the user does, such as an install. */
export type Trigger = 'open' | 'agent-start' | 'agent-action' | 'git' | 'step';
export type Language = 'shell' | 'powershell' | 'cmd' | 'javascript' | 'python' | 'other';

export const isShell = (language: Language): boolean => ['shell', 'powershell', 'cmd'].includes(language);

export interface Word {
  readonly text: string;
  readonly span: Span;
  /** The variables of the user's environment that feed it. */
  readonly variables?: readonly string[];
  /** All of it is what the user types in when asked. The folder suggests no value. */
  readonly isTypedIn?: boolean;
}

export interface Pair extends Word {
  readonly name: string;
  /** The env file that it comes from, when it is not in the declaration itself. */
  readonly file?: string;
}

/** A program to run or an address to connect to. */
export interface Invocation {
  readonly command?: Word | undefined;
  readonly args?: readonly Word[] | undefined;
  /** The arguments were written as one string, which a forgiving client would split. */
  readonly isUnsplit?: boolean | undefined;
  /** Set when `command` is a line for this shell, not the name of a program. */
  readonly shell?: Language | undefined;
  /** Set when the client loads `command` itself: a file of code in this language, an executable file, or a package. */
  readonly loads?: Language | 'executable' | 'package' | undefined;
  /** Files whose content the client puts into the other values. */
  readonly inlines?: readonly Word[] | undefined;
  readonly cwd?: Word | undefined;
  readonly env?: readonly Pair[] | undefined;
  readonly envFile?: Word | undefined;
  readonly url?: Word | undefined;
  readonly headers?: readonly Pair[] | undefined;
}

export function wordsOf({ command, args = [], cwd, env = [], envFile, url, headers = [] }: Invocation): Word[] {
  return [command, ...args, cwd, ...env, envFile, url, ...headers].filter((word) => word !== undefined);
}

/** Invocations that differ only in where they were written have the same key. */
export const invocationKey = memoizeWeakly((invocation: Invocation): string => {
  const { command, args, cwd, env, envFile, url, headers, inlines, shell, loads } = invocation;
  const lists = [[command, cwd, envFile, url], args, env, headers, inlines];
  const bare = (word?: Partial<Pair>): unknown => word && [word.text, word.variables, word.name, word.file];
  return JSON.stringify([shell, loads, lists.map((words) => words?.map(bare))]);
});

export interface ClientName {
  readonly id: string;
  readonly name: string;
}

/** A launch as one client understands it. */
export interface Resolution {
  readonly client: ClientName;
  /** Why this client would not start it, if it would not. */
  readonly ignored?: string | undefined;
  readonly trigger: Trigger;
  /** Completes "runs ...", as in "when the folder opens". */
  readonly when: string;
  /** With the client's variables expanded. A secret of the user's stays a variable. */
  readonly invocation: Invocation;
  /** The same on a machine where no variable is set, when defaults make that differ. */
  readonly fallback?: Invocation | undefined;
  readonly cwd: string;
  /** How this client spells a variable called NAME in this file, if it expands any. */
  readonly variableForm?: () => string | undefined;
  /** Variables that the client itself sets for the program. */
  readonly provided?: Readonly<Record<string, string>> | undefined;
  /** Values from the folder's env files that were put into the invocation. */
  readonly borrowed?: readonly Pair[] | undefined;
  /** The search paths for imports that the project's settings give it. They count through the files that they lead to. */
  readonly searched?: readonly Pair[] | undefined;
}

/** Something that the user can decide on. */
export interface Subject {
  /** The declaring file. With `key` it makes the id. */
  readonly file: string;
  readonly key: readonly string[];
  /** The project directory that the file belongs to. */
  readonly base: string;
  readonly name: string;
  readonly span: Span;
  /** Everything that was declared, as far as it is bound by an approval. */
  readonly definition: Json;
}

/** How little it takes to make git run a program. */
export type GitTier = 'read' | 'fetch' | 'merge' | 'commit' | 'named';

/** A value from another of the folder's files, which a client puts in for a variable. It is part of what is approved. */
export type FilledIn = readonly [name: string, value: string];

/** Anything that the folder declares and that some tool would run or connect to. */
export interface Launch extends Subject {
  readonly kind: LaunchKind;
  /** It runs only after a separate, ordinary step, so it needs no decision. Every other launch is gated. */
  readonly isListed?: boolean | undefined;
  /** A client knows a plugin's server by another name. */
  readonly isOfPlugin?: boolean | undefined;
  readonly declared: Invocation;
  readonly resolutions: readonly [Resolution, ...Resolution[]];
  readonly filledIn?: readonly FilledIn[] | undefined;
  /** The declaration, in formats that have a tree. */
  readonly node?: Node | undefined;
  readonly git?: {
    readonly tier: GitTier;
    /** The launch is a whole hook file. */
    readonly isHookFile?: boolean;
    /** Where else in the repository a hook file lies that is not in the folder, as for a linked work tree. */
    readonly elsewhere?: 'git directory' | 'main work tree' | undefined;
    /** The text that switches it on: its own line, or the `core.hooksPath` that leads to a hook file. */
    readonly entry?: Span | undefined;
    /** The includes that lead to that text's file, the nearest first. */
    readonly includes?: readonly Span[];
  };
}

export type SettingRisk =
  | 'voids-block-list'
  | 'mcp-autostart'
  | 'self-approval'
  | 'approve-everything'
  | 'pre-approved-tools'
  | 'broad-access'
  | 'privileged-container'
  | 'redirect'
  | 'loader';

/** A setting that loosens a client. */
export interface Setting extends Subject {
  readonly kind: 'setting';
  readonly span: Node;
  readonly concern: SettingRisk;
  /** What it does; follows the setting's name in a sentence. */
  readonly effect: string;
  /** It has no effect as the folder stands, or is too common to warn of, so it is only a note. */
  readonly isIdle?: boolean | undefined;
  readonly clients: readonly ClientName[];
  /** For a loader variable: what the client's programs load through it. */
  readonly loads?: Launch | undefined;
}

/** A fact about a file that is neither a launch nor a setting. */
export interface FileNote {
  /** `broken` is for a file in a listed place, which its own tool would refuse too. */
  readonly topic:
    | 'rejected'
    | 'broken'
    | 'symlink'
    | 'hidden-text'
    | 'reordered-text'
    | 'sends-secrets'
    | 'hides-step'
    | 'runs-unasked'
    | 'overrides'
    | 'protection-removed'
    | 'malicious-dependency'
    | 'archive-entry'
    | 'archive-link';
  readonly span: Span;
  readonly message: string;
}

export interface Secret {
  readonly value: string;
  /** The key or flag that it is the value of, if any. */
  readonly name?: string;
  readonly span: Span;
}

/** Clients that agree on a launch share one invocation. */
export const invocationsOf = ({ resolutions }: Launch): Invocation[] =>
  unique(resolutions.map(({ invocation }) => invocation));

const inherits = ({ borrowed, searched }: Resolution): boolean => Boolean(borrowed?.length || searched?.length);

/** The resolutions without those that repeat an earlier one's directory and invocations. */
export function distinctResolutions({ resolutions }: Launch): Resolution[] {
  const last = new Map<Invocation, Resolution>();
  return resolutions.filter((resolution) => {
    const { invocation, fallback, cwd } = resolution;
    const earlier = last.get(invocation);
    last.set(invocation, resolution);
    return (
      !earlier || earlier.cwd !== cwd || earlier.fallback !== fallback || inherits(resolution) || inherits(earlier)
    );
  });
}

/** The clients that would start it. When none would, all that read it, so that there is something to show. */
export function shownResolutions({ resolutions }: Launch): readonly [Resolution, ...Resolution[]] {
  const [first, ...others] = resolutions.filter(({ ignored }) => !ignored);
  return first ? [first, ...others] : resolutions;
}

/** For a server that the user's own file keeps for a single project, as Claude Code's does: that project. */
export const onlyProjectOf = ({ key }: Pick<Launch, 'key'>): string | undefined =>
  key[0] === 'projects' ? key[1] : undefined;
