import type { Language } from '../../model/launch.ts';
import type { Span } from '../../model/source.ts';
import type { Ecosystem } from '../../packages/names.ts';
import type { Payload } from './values.ts';

export interface Origin {
  /** The value in the config that leads to the effect. */
  readonly at: Span;
  /** The place in one of the folder's files where it happens. */
  readonly via?: Span | undefined;
}

/** One thing that a launch does. The rules judge these, not the text. */
export type Action =
  /** A program is started, after every wrapper has been seen through. */
  | { readonly type: 'program'; readonly name: string; readonly args: readonly string[] }
  | { readonly type: 'runs-payload'; readonly payload: Payload }
  | {
      readonly type: 'package';
      readonly spec: string;
      readonly noun: 'package' | 'image';
      readonly pinned: boolean;
      /** The runner fetches it even where the project has a copy. */
      readonly isAnew?: boolean;
      readonly ecosystem: Ecosystem | undefined;
    }
  /** `isIdle`: only the project's own dependencies come from it. */
  | { readonly type: 'registry'; readonly url: string; readonly isIdle?: boolean }
  | { readonly type: 'script'; readonly path: string; readonly exists: boolean }
  /** A build tool runs the project in this directory. */
  | { readonly type: 'project'; readonly tool: string }
  | { readonly type: 'inline-code'; readonly program: string; readonly language: Language }
  | { readonly type: 'variable'; readonly name: string; readonly value: string; readonly inScript: boolean }
  /** A file's content is read, or a path is handed to a program that exists to read it. */
  | { readonly type: 'reads'; readonly path: string }
  /** Something of the user's outside the folder changes so that programs run later. `what` is a path or a phrase. */
  | { readonly type: 'persists'; readonly what: string }
  /** `carries` is as in a value, where `*` stands for all variables. */
  | { readonly type: 'connects'; readonly url: string; readonly carries: readonly string[]; readonly mcp: boolean }
  | { readonly type: 'container-option'; readonly option: string; readonly value: string }
  | { readonly type: 'mounts'; readonly path: string }
  /** A path on a network share that the user has not chosen. */
  | { readonly type: 'share'; readonly share: string }
  /** A checksum or a signature is checked. */
  | { readonly type: 'verifies' }
  /** An interpreter is given a file whose name says that it is something else. */
  | { readonly type: 'disguised'; readonly path: string; readonly disguise: string }
  | { readonly type: 'obfuscated'; readonly path: string; readonly how: string }
  /** `reason` is part of a fingerprint. `explanation` says the same with the source quoted. */
  | { readonly type: 'unknown'; readonly reason: string; readonly explanation?: string };

export type Effect = Action & Origin;
export type EffectOf<T extends Effect['type']> = Extract<Effect, { type: T }>;

/** What a `persists` effect calls the script that PowerShell runs at its start. */
export const PROFILE = 'your PowerShell profile';
