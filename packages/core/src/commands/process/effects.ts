import type { Language } from '../../model/launch.ts';
import type { Span } from '../../model/source.ts';

/** Data that must never be run, and where it came from. */
export interface Payload {
  readonly kind: 'download' | 'decode' | 'socket';
  readonly host?: string | undefined;
}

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
  | { readonly type: 'package'; readonly spec: string; readonly noun: 'package' | 'image'; readonly pinned: boolean }
  | { readonly type: 'registry'; readonly url: string }
  | { readonly type: 'script'; readonly path: string; readonly exists: boolean }
  /** A build tool runs the project in this directory. */
  | { readonly type: 'project'; readonly tool: string }
  | { readonly type: 'inline-code'; readonly program: string; readonly language: Language }
  | { readonly type: 'variable'; readonly name: string; readonly value: string; readonly inScript: boolean }
  /** A file's content is read, or a path is handed to a program that exists to read it. */
  | { readonly type: 'reads'; readonly path: string }
  /** `carries` names the user's variables that are sent; `*` is all of them. */
  | { readonly type: 'connects'; readonly url: string; readonly carries: readonly string[]; readonly mcp: boolean }
  | { readonly type: 'container-option'; readonly option: string; readonly value: string }
  | { readonly type: 'mounts'; readonly path: string }
  /** A path on a network share that the user has not chosen. */
  | { readonly type: 'share'; readonly share: string }
  | { readonly type: 'unknown'; readonly reason: string };

export type Effect = Action & Origin;
export type EffectOf<T extends Effect['type']> = Extract<Effect, { type: T }>;

/** A word or a stream, as far as it can be known without running anything. */
export interface Value {
  /** What is unknown stays as written, as in `$NAME/bin`. */
  readonly text: string;
  readonly known: boolean;
  readonly payload?: Payload | undefined;
  /** The user's variables that it holds. */
  readonly carries?: readonly string[] | undefined;
  /** Set on a value that stands in a config by itself. */
  readonly at?: Span | undefined;
  /** The file whose content this is. */
  readonly file?: Value | undefined;
  /** The output of a shell that takes its commands from standard input. */
  readonly fromShell?: boolean | undefined;
}

export const literal = (text: string): Value => ({ text, known: true });

/** Text that doubles with each assignment must not fill the memory. */
const LONGEST_VALUE = 1 << 20;

export function concat(values: readonly Value[], separator = ''): Value {
  const text = values.map((value) => value.text).join(separator);
  const overlong = values.length > 1 && text.length > LONGEST_VALUE;
  return {
    text: overlong ? text.slice(0, LONGEST_VALUE) : text,
    known: !overlong && values.every((value) => value.known),
    payload: values.find((value) => value.payload)?.payload,
    carries: [...new Set(values.flatMap((value) => value.carries ?? []))],
    at: values.find((value) => value.at)?.at,
    fromShell: values.some((value) => value.fromShell),
  };
}

/** Output that depends on these inputs in a way that is not followed. */
export function derived(...inputs: readonly (Value | undefined)[]): Value {
  return { ...concat(inputs.filter((input) => input !== undefined)), text: '$(…)', known: false, at: undefined };
}
