import type { Folder } from '../../model/folder.ts';
import type { Language } from '../../model/launch.ts';
import type { Source, Span } from '../../model/source.ts';
import type { Json } from '../../model/tree.ts';
import type { Budget } from './budget.ts';
import { type Action, type Effect, literal, type Origin, type Payload, type Value } from './effects.ts';
import { searchPath, variableRisk } from './environment.ts';
import { resolvePath } from './paths.ts';
import { sharesInText, sharesOfPath } from './shares.ts';

/** Everything learnt about one launch. */
export class Trace {
  readonly effects: Effect[] = [];
  /** The folder's files that decide what runs: whole (undefined), or just the parts that do. */
  readonly bound = new Map<string, Map<string, Json> | undefined>();
  /** What decides what runs and cannot be bound. */
  readonly notCovered = new Set<string>();
  /** Files that the launch would write before it runs them. */
  readonly written = new Map<string, Value>();
  readonly visited = new Set<string>();
  /** Imported files that are still to be read. */
  readonly imports: { process: Process; file: string; language: Language }[] = [];
  /** A connection that a shell holds open on a file descriptor. */
  socket: Payload | undefined;
  /** The limit at which following it stopped. What lies beyond is neither judged nor bound. */
  cutShort: string | undefined;

  constructor(
    readonly folder: Folder,
    readonly interpreter: Interpreter,
    readonly budget: Budget,
  ) {}
}

export interface Code {
  readonly language: Language;
  readonly text: string;
  /** The file that the text is all of. */
  readonly source?: Source | undefined;
  /** From `$0` on. */
  readonly args?: readonly Value[] | undefined;
  readonly stdin?: Value | undefined;
  /** It runs in its caller's shell, which keeps its `$0`. */
  readonly sourced?: boolean | undefined;
}

/** The ways into the analysis. Programs call back through this, so that no module imports its caller. */
export interface Interpreter {
  /** Each gives the standard output. */
  argv(process: Process, argv: readonly Value[], stdin?: Value): Value;
  code(process: Process, code: Code): Value;
  file(process: Process, file: Value, how?: Partial<Code>): Value;
}

export interface Call {
  /** In lower case, without directory, version or `.exe`. */
  readonly name: string;
  readonly args: readonly Value[];
  readonly stdin: Value | undefined;
  readonly process: Process;
}

/** What a known program does with its arguments. It gives the standard output, or nothing if that is not followed. */
export type Program = (call: Call) => Value | undefined | void;

/** The state of one imagined process. */
export class Process {
  constructor(
    readonly trace: Trace,
    public cwd: string,
    public origin: Origin,
    readonly variables = new Map<string, Value>(),
  ) {}

  get folder(): Folder {
    return this.trace.folder;
  }

  fork(): Process {
    this.trace.budget.spend(this.variables.size, 'variables');
    return new Process(this.trace, this.cwd, this.origin, new Map(this.variables));
  }

  /** A child whose effects are laid at this value, or at this place in a file. */
  at(value: Value | undefined, via?: Span): Process {
    const child = this.fork();
    child.origin = { ...this.originOf(value), ...(via && { via }) };
    return child;
  }

  emit(action: Action, value?: Value): void {
    this.trace.effects.push({ ...action, ...this.originOf(value) });
  }

  /** Notes that a file's content is read. */
  reads(file: Value): void {
    // Any operand of an unknown program may be such a file, so it is not taken for a path.
    this.mentions(file);
    this.emit({ type: 'reads', path: this.path(file.text) ?? file.text }, file);
  }

  /** Notes the network share that a path is on, if any. */
  opens(path: Value): void {
    for (const share of sharesOfPath(path.text, this.cwd, this.folder)) this.emit({ type: 'share', share }, path);
  }

  /** The same for text that need not be a path. */
  mentions(word: Value): void {
    for (const share of sharesInText(word.text, this.folder)) this.emit({ type: 'share', share }, word);
  }

  set(name: string, value: Value): void {
    // Either branch of an `if` may have been the one that ran.
    this.variables.set(name, { ...value, payload: value.payload ?? this.variables.get(name)?.payload });
    this.emit({ type: 'variable', name, value: value.text, inScript: this.origin.via !== undefined }, value);
    if (/PATH$/i.test(name)) for (const text of searchPath(value.text)) this.opens({ ...value, text });
    this.loadThrough(name, value);
  }

  /** Sets a variable from `NAME=value`. False when the word is no assignment. */
  assign(word: Value): boolean {
    const name = /^[A-Za-z_][\w%]*(?==)/.exec(word.text)?.[0];
    if (name) this.set(name, { ...word, text: word.text.slice(name.length + 1) });
    return name !== undefined;
  }

  path(text: string): string | undefined {
    return resolvePath(text, this.cwd, this.folder);
  }

  chdir(directory: Value | undefined): void {
    if (directory) this.opens(directory);
    this.cwd = (directory && this.path(directory.text)) ?? this.cwd;
  }

  /** Keyed by its text when a variable hides the path, so that writing `$F` and running `$F` still meet. */
  write(file: Value, content: Value): void {
    this.trace.written.set(this.path(file.text) ?? file.text, content);
  }

  written(file: Value): Value | undefined {
    return this.trace.written.get(this.path(file.text) ?? file.text);
  }

  /** Makes a file, or one labelled part of it, count towards the digest. It need not exist yet. */
  bind(file: string, part?: { label: string; content: Json }): void {
    const { bound } = this.trace;
    if (!this.folder.isOwnFile(file)) return;
    if (!part) bound.set(file, undefined);
    else if (!bound.has(file)) bound.set(file, new Map([[part.label, part.content]]));
    else bound.get(file)?.set(part.label, part.content);
  }

  /** A file of the project. Nothing is read through a link that leads out of it. */
  source(file: string): Source | undefined {
    const { folder } = this;
    return folder.isOwnFile(file) && folder.reallyOwns(file) ? folder.readUtf8(file) : undefined;
  }

  /** The files of this name from the working directory up to the top of the project. */
  upwards(name: string): string[] {
    const { folder } = this;
    return folder
      .ancestors(this.cwd)
      .filter((directory) => folder.owns(directory))
      .map((directory) => folder.paths.join(directory, name));
  }

  run(argv: readonly Value[], stdin?: Value): Value {
    return this.trace.interpreter.argv(this, argv, stdin);
  }

  runFile(file: Value, how?: Partial<Code>): Value {
    return this.trace.interpreter.file(this, file, how);
  }

  /** Runs a value as source text. */
  runCode(language: Language, code: Value, how?: Partial<Code>): Value {
    if (code.payload) this.emit({ type: 'runs-payload', payload: code.payload }, code);
    return this.trace.interpreter.code(this, { ...how, language, text: code.text });
  }

  /** Follows the files that a loader variable names. */
  private loadThrough(name: string, value: Value): void {
    if (/PATH$/i.test(name) || variableRisk(name, value.text)?.concern !== 'loader') return;
    const loader = this.at(value);
    if (/NODE_OPTIONS$/i.test(name))
      loader.run([literal('node'), ...value.text.split(/\s+/).map((word) => literal(word.replaceAll('"', '')))]);
    else if (/^GIT_|COMMAND$/.test(name)) loader.runCode('shell', value);
    else loader.runFile({ ...value, text: value.text.replace(/^-\w+:/, '') });
  }

  private originOf(value: Value | undefined): Origin {
    const { at } = value ?? {};
    if (!at || this.origin.via) return this.origin;
    // A value from an env file points at the launch and has its own line as the related place.
    return at.source.path === this.origin.at.source.path ? { at } : { ...this.origin, via: at };
  }
}
