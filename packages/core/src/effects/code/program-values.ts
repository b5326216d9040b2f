// The values of a JavaScript or Python program.

import type { Language } from '../../model/launch.ts';
import type { Process } from '../process/process.ts';
import { derivedFrom, either, isPrivate, NOTHING, type Payload, type Value } from '../process/values.ts';

export interface Thing extends Value {
  /** How it is reached from a library or a built-in, as in `fs.createWriteStream().write`. `?` is any other start. */
  readonly api?: string | undefined;
  readonly items?: readonly Thing[] | undefined;
  /** What each item is, in a list whose length is not known. */
  readonly element?: Thing | undefined;
  readonly fields?: Map<string, Thing> | undefined;
  /** It is the keyword arguments of a Python call. */
  readonly isKeywords?: boolean | undefined;
  /** It is one of the program's own functions, and this follows a call to it. */
  readonly invoke?: ((args: readonly Thing[]) => Thing) | undefined;
  /** It is a stream or an open file, and this follows what is written to it. */
  readonly sink?: ((data: Value) => void) | undefined;
  /** It comes from a long list of numbers, which may be the character codes of hidden text. */
  readonly isCodes?: boolean | undefined;
}

export function unknownFrom(things: readonly Thing[]): Thing {
  const value = derivedFrom(things);
  return things.some(({ isCodes }) => isCodes) ? { ...value, isCodes: true } : value;
}

/** What a function that is not followed gives. A client that was handed a token does not give the token back. */
export const resultOf = (things: readonly Thing[]): Thing => ({ ...unknownFrom(things), carries: undefined });

/** The same for a function that only gives its input another form. */
export function reshaped(things: readonly Thing[]): Thing {
  const value = unknownFrom(things);
  return { ...value, carries: value.carries?.filter((name) => name === '*' || isPrivate(name)) };
}

/** A list can double with each line. */
const MOST_ITEMS = 256;

export const listOf = (items: readonly Thing[]): Thing =>
  items.length > MOST_ITEMS ? unknownFrom(items) : { ...unknownFrom(items), items };

/** A record's values, or by any other method its pairs of key and value. */
export function membersOf(record: Thing, method: string): Thing {
  const plain = [...(record.fields ?? [])].filter(([, { known }]) => known).slice(0, MOST_ITEMS);
  if (plain.length === 0 || plain.length !== record.fields?.size) return unknownFrom([record]);
  const value = either(plain.map(([, member]) => member));
  return { ...unknownFrom([record]), element: method === 'values' ? value : listOf([NOTHING, value]) };
}

/** The things, with the items of each list in its place. */
export const flattened = (things: readonly Thing[]): Thing[] => things.flatMap((thing) => thing.items ?? thing);

export const objectOf = (members: Readonly<Record<string, Thing>>, api?: string): Thing => ({
  ...NOTHING,
  api,
  fields: new Map(Object.entries(members)),
});

export interface CallSite {
  readonly receiver: Thing;
  readonly module: Module;
  /** A new process, whose effects are laid at this call. */
  readonly process: () => Process;
  /** Changes the variable that the receiver came from. */
  readonly setReceiver: (value: Thing) => void;
}

/** A call to something that the program did not define. */
export interface LibraryCall extends CallSite {
  readonly api: string;
  /** The last part of `api`. */
  readonly method: string;
  readonly args: readonly Thing[];
  /** With Python's keyword arguments too. */
  readonly allArgs: readonly Thing[];
  /** The members of an options object, or the keyword arguments. */
  readonly option: (...names: readonly string[]) => Thing | undefined;
}

/** The file, or the inline code, that is being followed. */
export interface Module {
  readonly language: Language;
  readonly process: Process;
  /** Where its relative imports start. */
  readonly directory: string;
  readonly session: Session;
  /** Gives a value that is not known a name of its own, by which it can be told apart inside a path or a command. */
  named(value: Thing, name?: string): Thing;
  /** Runs an action once more when the module's statements have been read. */
  later(action: () => void): void;
  /** Calls a function of the program's or of a library's. */
  apply(callee: Thing, args: readonly Thing[], site: CallSite): Thing;
}

/** What the modules of one launch share. */
export class Session {
  readonly exports = new Map<string, Thing>();
  /** The values behind the names that `Module.named` gave. */
  readonly unknowns = new Map<string, Thing>();
  readonly nameCounts = new Map<string, number>();
  /** Python's search path, and the imports that a later addition to it may send elsewhere. */
  readonly pythonPath = new Set<string>();
  readonly pythonImports = new Set<string>();
  /** The answer to the latest request, which a `catch` may be handed inside an error. */
  lastAnswer: Thing | undefined;
  /** What the latest error that the program has thrown by itself holds. */
  thrownPayload: Payload | undefined;
  importDepth = 0;
  callDepth = 0;
  /** The nodes that were evaluated more than once. */
  repeatedNodes = 0;
  /** The running program's arguments, from its own path on, and its input. */
  args: readonly Value[] = [];
  stdin: Value | undefined;
}

/** Undefined stands for what any unknown function gives. */
export type Handler = (call: LibraryCall) => Thing | undefined | void;

/** Each key is a list of names, in which `*` stands for any text. A name without one goes first. */
export type Library = Readonly<Record<string, Handler>>;
