// What is known of a word or a stream, and how values combine.
import { combinations, MOST_COMBINATIONS, unique, uniqueBy } from '../../model/collections.ts';
import type { Span } from '../../model/source.ts';

/** Data that must never be run, and where it came from. */
export interface Payload {
  /** `release` is what was unpacked from a download. */
  readonly kind: 'download' | 'release' | 'decode' | 'socket';
  readonly host?: string | undefined;
  /** All that one command fetched, where it is known. */
  readonly addresses?: readonly string[] | undefined;
  /** It was saved and is started as a program, with no interpreter named. */
  readonly isProgram?: boolean | undefined;
  /** It stands where data belongs, in code that is otherwise written out: inside a string, or among a command's arguments. */
  readonly isQuoted?: boolean | undefined;
  /** It stands before the command of `env`, which takes it as variables if it has that form, and otherwise runs it. */
  readonly mayBeVariables?: boolean | undefined;
}

/** What else of the user's a value can hold. Each reads as the object of "sends". No variable has such a name. */
export const PRIVATE = {
  prompt: 'your prompts',
  transcript: 'the transcript of your session',
  stored: 'a secret from your keychain or vault',
} as const;

/** To put a stored secret in a field of such a name is to log in with it. */
export const LOGIN_NAMES = '(client_secret|refresh_token|api_?key|password)';

export const isPrivate = (name: string): boolean => name.includes(' ');

/** The same value, carrying only what passes the test. */
export const carryingOnly = <V extends Value>(value: V, keeps: (name: string) => boolean): V =>
  value.carries ? { ...value, carries: value.carries.filter(keeps) } : value;

export const withoutPrompt = <V extends Value>(value: V): V => carryingOnly(value, (name) => name !== PRIVATE.prompt);

export const withoutStored = <V extends Value>(value: V): V => carryingOnly(value, (name) => name !== PRIVATE.stored);

/** The fields of a hook's input that hold what the user has typed, and that name the session's transcript. */
export const PROMPT_FIELD = /\b(user_?)?prompt\b/i;
export const TRANSCRIPT_FIELD = /transcript_?path/i;

/** What a field of a hook's input, a vault's answer, the output of a child or one entry of the environment holds of the user's. */
export function privateIn({ carries = [] }: Value, key: string): string[] | undefined {
  if (key === '0' || key === '1') return carries.filter((name) => name === '*' || name === PRIVATE.stored);
  if (/^(Secret(String|Binary)|Parameter|value|payload|data)$/i.test(key))
    return carries.filter((name) => name === PRIVATE.stored);
  if (key === 'stdout') return [...carries];
  if (TRANSCRIPT_FIELD.test(key)) return [PRIVATE.transcript];
  return PROMPT_FIELD.test(key) ? carries.filter(isPrivate) : undefined;
}

export const DECODED: Payload = { kind: 'decode' };

/** Gives the end of each line that is kept, and nothing for one that is dropped. */
export type LineFilter = (lines: readonly (string | undefined)[]) => (string | undefined)[];

/** A word or a stream, as far as it can be known without running anything. */
export interface Value {
  /** What is unknown stays as written, as in `$NAME/bin`. */
  readonly text: string;
  readonly known: boolean;
  /** Everything that it can be, where that depends on which branch ran. It is then not `known`. */
  readonly options?: readonly Value[] | undefined;
  /** The source text that computes it, for an explanation. */
  readonly quote?: string | undefined;
  readonly payload?: Payload | undefined;
  /** The text that is sure to come before the payload, such as the program in a command that is built piece by piece. */
  readonly beforePayload?: string | undefined;
  /** The names of the user's variables that it holds, and any of `PRIVATE`. */
  readonly carries?: readonly string[] | undefined;
  /** It is the value of a variable or an argument that the launch sets. */
  readonly isGiven?: boolean | undefined;
  /** Set on a value that stands in a config by itself. */
  readonly at?: Span | undefined;
  /** The file whose content this is. */
  readonly file?: Value | undefined;
  /** Set on the name of a file of which only what passes these is meant. */
  readonly filters?: readonly LineFilter[] | undefined;
  /** It is a shell variable that the shell's children do not get. */
  readonly isUnexported?: boolean | undefined;
  /** The output of a shell that takes its commands from standard input. */
  readonly fromShell?: boolean | undefined;
}

export type Input = Value | undefined;

export const literal = (text: string): Value => ({ text, known: true });

/** The text of a value of which nothing is known. */
export const UNKNOWN = '$(…)';

/** Text that doubles with each assignment must not fill the memory. */
const LONGEST_VALUE = 1 << 20;
const MOST_ORIGINS = 64;

export const optionsOf = (value: Value): readonly Value[] => value.options ?? [value];

function carriedBy(values: readonly Value[]): readonly string[] | undefined {
  const lists = values.flatMap(({ carries }) => (carries?.length ? [carries] : []));
  return lists.length > 1 ? unique(lists.flat()).slice(-MOST_ORIGINS) : lists[0];
}

/** A value of which nothing is known. */
export const NOTHING: Value = { text: UNKNOWN, known: false };

export const holding = (payload: Payload | undefined): Value => ({ ...NOTHING, payload });

/** Output that depends on these inputs in a way that is not followed. */
export const derived = (...inputs: readonly (Value | undefined)[]): Value =>
  derivedFrom(inputs.filter((input) => input !== undefined));

export function derivedFrom(all: readonly Value[]): Value {
  const values = all.filter((value) => value.payload ?? value.carries ?? value.fromShell);
  if (values.length === 0) return NOTHING;
  return {
    text: UNKNOWN,
    known: false,
    payload: values.find((value) => value.payload)?.payload,
    carries: carriedBy(values),
    fromShell: values.some((value) => value.fromShell) || undefined,
  };
}

export const isEmpty = ({ text, known, payload }: Value): boolean => text === '' && known && !payload;

/** The start of a value's text that is none of its payload. What is unknown may be empty, so it ends this start. */
export function plainStart({ text, payload, beforePayload = '' }: Value): string {
  if (!payload) return text.split('$', 1).join('');
  return text.startsWith(beforePayload) ? beforePayload : '';
}

function beforePayloadIn(parts: readonly Value[], separator: string): string | undefined {
  if (!parts.some(({ payload }) => payload)) return undefined;
  const end = parts.findIndex(({ known, payload }) => payload ?? !known);
  return parts
    .slice(0, end + 1)
    .map((part, index) => (index < end ? part.text : plainStart(part)))
    .join(separator);
}

function sharedStart(one: string, other: string): string {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return one.slice(0, length);
}

export function concat(values: readonly Value[], separator = ''): Value {
  const parts = separator === '' ? values.filter((value) => !isEmpty(value)) : values;
  if (parts.length === 1 && parts[0]) return parts[0];
  const text = parts.map((value) => value.text).join(separator);
  const overlong = text.length > LONGEST_VALUE;
  const ways = parts.some(({ options }) => options) && !overlong ? combinations(parts.map(optionsOf)) : undefined;
  return {
    ...derivedFrom(parts),
    text: overlong ? text.slice(0, LONGEST_VALUE) : text,
    known: !overlong && parts.every((value) => value.known),
    options: ways?.map((way) => concat(way, separator)),
    beforePayload: beforePayloadIn(parts, separator),
    at: values.find((value) => value.at)?.at,
  };
}

/** A value that is one of these. Its text is that of the first. */
export function either(values: readonly Value[]): Value {
  const all = values.flatMap(optionsOf);
  const options = uniqueBy(all, ({ text, payload, file }) =>
    payload || file ? `\0${payload?.kind} ${file?.text} ${text}` : text,
  );
  const [first = literal('')] = options;
  // Two values that are not known have the same text, and may carry different things.
  const carries = carriedBy(all);
  if (options.length < 2) return carries && carries !== first.carries ? { ...first, carries } : first;
  const common = derivedFrom(options);
  return {
    ...common,
    carries,
    text: first.text,
    options: options.length > MOST_COMBINATIONS ? undefined : options,
    beforePayload: common.payload && options.map(plainStart).reduce(sharedStart),
  };
}

/** Downloaded or decoded text in a part of a path picks a file. It is not that file's content. */
export const asPath = (value: Value): Value =>
  value.payload && !value.known && /^[^\s/]*\/\S*$/.test(value.text) && !value.text.startsWith('data:')
    ? { ...value, payload: undefined, options: value.options?.map(asPath) }
    : value;

/** The same value with other text, in each of its options too. */
export function withText(value: Value, change: (text: string) => string): Value {
  return { ...value, text: change(value.text), options: value.options?.map((option) => withText(option, change)) };
}

/** The same value without its first characters, such as the `NAME=` of an assignment. */
export const withoutStart = (value: Value, length: number): Value => ({
  ...value,
  text: value.text.slice(length),
  beforePayload: value.beforePayload?.slice(length),
  options: value.options?.map((option) => withoutStart(option, length)),
});

/** What comes of making hidden text plain. */
export const decoded = (input: Value): Value => ({
  ...input,
  payload: input.payload ?? DECODED,
  beforePayload: undefined,
});

/** What comes out of an archive. */
export const unpacked = (archive: Value): Value => ({
  ...derived(archive),
  payload: archive.payload?.kind === 'download' ? { ...archive.payload, kind: 'release' } : archive.payload,
});
