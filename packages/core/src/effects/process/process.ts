import { nodeOptionWords, searchPath, variableRisk } from '../../lookup/environment.ts';
import { resolvePath } from '../../lookup/paths.ts';
import { ownSource, ownTree, upwards } from '../../lookup/project.ts';
import { setUpFile } from '../../lookup/users-files.ts';
import type { Budget } from '../../model/budget.ts';
import type { Folder } from '../../model/folder.ts';
import type { Language } from '../../model/launch.ts';
import type { Source, Span } from '../../model/source.ts';
import type { Node } from '../../model/tree.ts';
import type { Syntax } from '../../syntax/parse.ts';
import { brief } from '../../text/visible.ts';
import { CopyOnWriteMap } from './copy-on-write-map.ts';
import type { Action, Effect, Origin } from './effects.ts';
import { standsAsData } from './pasted-data.ts';
import { sharesInText, sharesOfPath } from './shares.ts';
import {
  concat,
  derived,
  either,
  literal,
  NOTHING,
  optionsOf,
  type Payload,
  PRIVATE,
  UNKNOWN,
  type Value,
  withoutStart,
} from './values.ts';

/** The content that a launch gives a file. */
export interface Written extends Value {
  /** What the file held before may be there still. */
  readonly isPartial?: boolean | undefined;
}

const MANY_WRITTEN = 256;

/** Everything learnt about one launch. */
export class Trace {
  readonly effects: Effect[] = [];
  /** Files that the launch would write before it runs them. */
  written = new CopyOnWriteMap<Written>();
  private readonly visited = new Set<string>();
  /** The scripts that are being followed, innermost last. */
  readonly running: string[] = [];
  /** The scripts that it runs from outside the folder, which are not read. */
  readonly outside = new Set<string>();
  /** Imported files that are still to be read. */
  readonly imports: { process: Process; file: string; language: Language }[] = [];
  /** A connection that a shell holds open on a file descriptor. */
  socket: Payload | undefined;
  /** The limit at which following it stopped. What lies beyond is not judged. */
  cutShort: string | undefined;

  constructor(
    readonly folder: Folder,
    readonly interpreter: Interpreter,
    readonly budget: Budget,
    readonly isListed: boolean,
  ) {}

  /** False when something of this description was followed before. */
  isNew(...description: readonly unknown[]): boolean {
    return this.visited.size < this.visited.add(JSON.stringify(description)).size;
  }

  /** For a search through all that was written. A launch that writes thousands of files pays for it. */
  allWritten(): [string, Written][] {
    if (this.written.size > MANY_WRITTEN) this.budget.spend(this.written.size / 8, 'syntax');
    return [...this.written];
  }
}

/** Where agents keep their sessions. */
const TRANSCRIPTS = /\/\.(claude\/(projects|history\.jsonl)|codex\/(sessions|history\.jsonl))(\/|$)/;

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
  /** Another module imports it. */
  readonly isImport?: boolean | undefined;
  /** Where its relative imports start, if that is not beside its file. */
  readonly importsFrom?: string | undefined;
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

/** The standard output, or nothing if that is not followed. */
export type Output = Value | undefined | void;

/** What a known program does with its arguments. */
export type Program = (call: Call) => Output;

/** The state of one imagined process. */
export class Process {
  constructor(
    readonly trace: Trace,
    public cwd: string,
    public origin: Origin,
    public variables = new CopyOnWriteMap<Value>(),
  ) {}

  get folder(): Folder {
    return this.trace.folder;
  }

  fork(): Process {
    this.trace.budget.spend(this.variables.size, 'variables');
    return new Process(this.trace, this.cwd, this.origin, this.variables.copy());
  }

  /** A child whose effects are laid at this value, or at this place in a file. */
  at(value: Value | undefined, via?: Span): Process {
    const child = this.fork();
    child.origin = { ...this.originOf(value), ...(via && { via }) };
    return child;
  }

  emit(action: Action, value?: Value): void {
    const { at, via } = this.originOf(value);
    this.trace.effects.push({ at, via, ...action });
  }

  /** Notes that what runs cannot be told from a value. Only the explanation quotes the source that computes it. */
  cannotTell(value: Value, why: (source: string) => string): void {
    const { quote, text } = value;
    const [reason, explanation] = [why(brief(quote ? UNKNOWN : text)), why(brief(quote ?? text))];
    this.emit({ type: 'unknown', reason, explanation }, value);
  }

  /** Notes that a file's content is read. */
  noteRead(file: Value): void {
    // Any operand of an unknown program may be such a file, so it is not taken for a path.
    this.noteShareIn(file);
    for (const { text } of optionsOf(file)) this.emit({ type: 'reads', path: this.path(text) ?? text }, file);
  }

  /** Notes that a file is changed, if it is one that the user's shell, system or agents obey. */
  noteChange(file: Value): void {
    for (const { text } of optionsOf(file)) {
      const path = this.path(text) ?? text;
      const what = setUpFile(path, this.folder.host.home);
      if (what) this.emit({ type: 'persists', what }, file);
    }
  }

  /** What a file holds at this point. */
  contentOf(file: Value): Value {
    const written = this.writtenTo(file);
    if (written && !written.isPartial) return written;
    const path = this.path(file.text);
    const isTranscript = file.carries?.includes(PRIVATE.transcript) || TRANSCRIPTS.test(file.text);
    const carries = isTranscript ? [PRIVATE.transcript] : /^\/proc\/.*\/environ$/.test(file.text) ? ['*'] : undefined;
    const onDisk = { ...NOTHING, carries, file: path ? { ...file, text: path } : file };
    return written ? concat([onDisk, written], '\n') : onDisk;
  }

  /** Notes the network share that a path is on, if any. */
  noteShare(path: Value): void {
    for (const share of sharesOfPath(path.text, this.cwd, this.folder)) this.emit({ type: 'share', share }, path);
  }

  /** The same for text that need not be a path. */
  noteShareIn(word: Value): void {
    for (const share of sharesInText(word.text, this.folder)) this.emit({ type: 'share', share }, word);
  }

  set(name: string, value: Value): void {
    this.variables.set(name, value);
    this.emit({ type: 'variable', name, value: value.text, inScript: this.origin.via !== undefined }, value);
    if (/PATH$/i.test(name)) for (const text of searchPath(value.text)) this.noteShare({ ...value, text });
    this.loadThrough(name, value);
  }

  /** Sets a variable from `NAME=value`. False when the word is no assignment. */
  assign(word: Value): boolean {
    const name = /^[A-Za-z_][\w%]*(?==)/.exec(word.text)?.[0];
    if (name) this.set(name, withoutStart(word, name.length + 1));
    return name !== undefined;
  }

  path(text: string): string | undefined {
    return resolvePath(text, this.cwd, this.folder);
  }

  chdir(directory: Value | undefined): void {
    if (!directory) return;
    this.noteShare(directory);
    this.cwd = this.path(directory.text) ?? this.cwd;
  }

  /** Keyed by its text when a variable hides the path, so that writing `$F` and running `$F` still meet. */
  write(file: Value, content: Written): void {
    this.noteChange(file);
    this.trace.written.set(this.path(file.text) ?? file.text, content);
  }

  append(file: Value, content: Value): void {
    const before = this.writtenTo(file);
    const after = concat([before ?? literal(''), content]);
    this.trace.budget.spend(after.text.length, 'copied characters');
    this.write(file, { ...after, isPartial: before ? before.isPartial : true });
  }

  writtenTo(file: Value): Written | undefined {
    const { written } = this.trace;
    return written.size === 0 ? undefined : written.get(this.path(file.text) ?? file.text);
  }

  /** What was not there before, below a directory that a download was unpacked into, came with the download. */
  unpackedOver(file: Value): Payload | undefined {
    // A download may also have said which version's directory to look in.
    const path = this.path(file.payload ? file.text.replace(/\$.*/s, 'version') : file.text);
    const above = path === undefined ? [file.text.split('/')[0] ?? ''] : this.folder.ancestors(path);
    return above.map((directory) => this.trace.written.get(directory)?.payload).find(Boolean);
  }

  source(name: string): Source | undefined {
    return ownSource(this.folder, this.path(name) ?? '');
  }

  tree(name: string, syntax: Syntax): Node | undefined {
    return ownTree(this.folder, this.path(name) ?? '', syntax);
  }

  upwards(name: string): readonly string[] {
    return upwards(this.folder, name, this.cwd);
  }

  run(argv: readonly Value[], stdin?: Value): Value {
    return this.trace.interpreter.argv(this, argv, stdin);
  }

  runFile(file: Value, how?: Partial<Code>): Value {
    return this.trace.interpreter.file(this, file, how);
  }

  /** Gives a command line to a new shell. */
  runLine(line: Value, stdin?: Value): Value {
    return this.at(line).runCode('shell', line, { stdin });
  }

  /** Runs a value as source text. */
  runCode(language: Language, code: Value, how?: Partial<Code>): Value {
    const payload = code.payload && standsAsData(language, code) ? { ...code.payload, isQuoted: true } : code.payload;
    if (payload) this.emit({ type: 'runs-payload', payload }, code);
    if (code.payload && code.text === UNKNOWN) return derived(how?.stdin);
    if (code.file) return this.runFile(code.file, { ...how, language });
    if (code.options) return either(code.options.map((option) => this.fork().runCode(language, option, how)));
    return this.trace.interpreter.code(this, { ...how, language, text: code.text });
  }

  /** Follows the files that a loader variable names. */
  private loadThrough(name: string, value: Value): void {
    if (/PATH$/i.test(name) || variableRisk(name, value.text)?.concern !== 'loader') return;
    const loader = this.at(value);
    if (/NODE_OPTIONS$/i.test(name))
      loader.run([literal('node'), ...nodeOptionWords(value.text).map((word) => literal(word))]);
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
