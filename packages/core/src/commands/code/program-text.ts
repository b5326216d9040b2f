// Judges a program in a language other than shell, by the calls that it makes. This is a heuristic: it follows
// names a short way, and looks only for code that is fetched or decoded and then run, commands, and credential files.

import { hostOf, URL_START } from '../../text/hosts.ts';
import { concat, derived, literal, type Payload, type Value } from '../process/effects.ts';
import type { Code, Process } from '../process/process.ts';
import { followImports } from './imports.ts';
import { closers, type Token, tokenize } from './tokens.ts';
import {
  CONNECTS,
  DECODES,
  DOWNLOADS,
  EVALUATES,
  HTTP_LIBRARIES,
  PROCESS_LIBRARIES,
  READS,
  STARTS,
} from './vocabulary.ts';

/** How far, in tokens, a name is believed to keep its value. Minified code reuses its names. */
const REACH = 400;
/** Generated code is judged by direct nesting alone. */
const BUNDLE_BYTES = 200_000;

export function runProgramText(process: Process, code: Code): void {
  const tokens = tokenize(code.text, code.language);
  new Reader(process, code, tokens).read();
  followImports(process, code, tokens);
}

class Reader {
  private readonly isBundle: boolean;
  private readonly closers: Map<number, number>;
  private readonly openers: Map<number, number>;
  private readonly definitions = new Map<string, number>();
  /** Other names for the functions that start a program. */
  private readonly starters = new Set<string>();
  private lastAssigned: Token | undefined;
  private lastFunction: Token | undefined;
  private readonly names = new Map<string, { value: Value; until: number }>();

  constructor(
    private readonly process: Process,
    private readonly code: Code,
    private readonly tokens: readonly Token[],
  ) {
    this.isBundle = code.text.length >= BUNDLE_BYTES;
    this.closers = closers(tokens);
    this.openers = new Map(Array.from(this.closers, ([open, close]) => [close, open]));
  }

  read(): void {
    this.tokens.forEach(({ type, text }, index) => {
      if (type !== 'name') return;
      this.learn(index);
      const payload = this.source(index);
      if (payload) this.spread(index, payload);
      if (payload?.host) this.sends(index, payload.host);
      if (this.evaluates(index)) this.evaluate(index);
      else if (this.starts(index)) this.start(index);
      else if (text === '$' && this.code.language === 'javascript') this.taggedLine(index);
      else if (CONNECTS.has(text)) this.connect(index);
      else if (READS.has(text) && this.is(index + 1, '(')) this.readsFile(index);
      else if (/^(writeFile(Sync)?|urlretrieve|downloadfile|write)$/.test(text)) this.writesFile(index);
    });
  }

  /** Notes what a name stands for, where the token defines one. */
  private learn(index: number): void {
    const { text } = this.tokens[index] as Token;
    const renamed =
      this.is(index + 1, 'as') || (this.is(index + 1, ':') && /^[{,]$/.test(this.tokens[index - 1]?.text ?? ''));
    const alias = renamed
      ? this.tokens[index + 2]
      : this.is(index - 2, 'promisify') || this.is(index - 4, 'promisify')
        ? this.lastAssigned
        : undefined;
    if (STARTS.has(text) && alias?.type === 'name') this.starters.add(alias.text);
    if (text === 'def' || text === 'function') this.lastFunction = this.tokens[index + 1];
    if (text === 'return' && this.lastFunction?.type === 'name') {
      const { payload } = this.valueOf(index + 1);
      if (payload) this.remember(this.lastFunction.text, { ...derived(), payload }, index);
    }
    // `{ name } =` takes a part of the value.
    const target = this.is(index + 1, '}') ? index + 1 : index;
    if (!this.assigns(target)) return;
    const start = target + (this.is(target + 1, '+') ? 3 : 2);
    this.lastAssigned = this.tokens[index];
    if (!this.isBundle) this.remember(text, this.valueOf(start), index);
    this.definitions.set(text, start);
  }

  /** Where the expression starts that the token stands for: its own place, or a name's definition nearby. */
  private definition(index: number): number {
    const start =
      this.tokens[index]?.type === 'name' && !this.is(index + 1, '.')
        ? this.definitions.get(this.tokens[index].text)
        : undefined;
    return start !== undefined && index - start < REACH && !this.isBundle ? start : index;
  }

  /** The environment variables that go into a request, directly or through one name. */
  private sends(index: number, host: string): void {
    const within = (start: number, end: number): number[] =>
      Array.from({ length: Math.min(end - start, REACH) }, (_, offset) => start + offset);
    const direct = within(index, this.closers.get(index + 1) ?? index);
    const places = direct.flatMap((place) =>
      this.definition(place) === place ? place : within(this.definition(place), this.end(this.definition(place))),
    );
    const carries = places.flatMap((place) => {
      const { type, text } = this.tokens[place] as Token;
      if (type !== 'name' || !/^(env|environ|getenv)$/.test(text) || !/^(process|os)$/.test(this.receiver(place) ?? ''))
        return [];
      const name = this.tokens.slice(place + 2, place + 5).find((token) => /^[A-Z_\d]+$/.test(token.text));
      return /^[.[(]$/.test(this.tokens[place + 1]?.text ?? '') ? (name?.text ?? []) : '*';
    });
    if (carries.length > 0) this.at(index).emit({ type: 'connects', url: host, carries, mcp: false });
  }

  /** zx and Bun run a template that is tagged with a dollar sign. */
  private taggedLine(index: number): void {
    const line = this.tokens[index + 1];
    if (line?.type === 'string') this.at(index).runCode('shell', literal(line.text));
  }

  private is(index: number, text: string): boolean {
    return this.tokens[index]?.text === text && this.tokens[index].type !== 'string';
  }

  private assigns(index: number): boolean {
    const equals = index + (this.is(index + 1, '+') ? 2 : 1);
    return this.is(equals, '=') && !this.is(equals + 1, '=') && !this.is(equals + 1, '>') && !this.is(index - 1, '.');
  }

  /** What stands before the dot: a name, or the module in `require('name').`. */
  private receiver(index: number): string | undefined {
    return this.is(index - 1, '.') ? (this.tokens[index - (this.is(index - 2, ')') ? 3 : 2)]?.text ?? '') : undefined;
  }

  /** Where the expression that starts here ends. */
  private end(start: number, stops = ',;'): number {
    let index = start;
    for (; index < Math.min(this.tokens.length, start + REACH); index = (this.closers.get(index) ?? index) + 1) {
      const { type, text, startsLine } = this.tokens[index] as Token;
      if (type === 'mark' && `${stops})]}`.includes(text)) break;
      if (index > start && startsLine && text !== '.' && !this.is(index - 1, '+') && !this.is(index - 1, '|')) break;
    }
    return Math.min(index, start + REACH, this.tokens.length);
  }

  private strings(start: number, end: number): string[] {
    this.process.trace.budget.spend(Math.max(0, end - start), 'tokens');
    return this.tokens.slice(start, end).flatMap(({ type, text }, offset) => {
      const known = type === 'name' ? this.named(start + offset) : undefined;
      return type === 'string' ? text : known?.known ? known.text : [];
    });
  }

  private named(index: number): Value | undefined {
    const found = this.is(index - 1, '.') ? undefined : this.names.get(this.tokens[index]?.text ?? '');
    return found && (found.value.known || index < found.until) ? found.value : undefined;
  }

  private remember(name: string, value: Value, index: number): void {
    if (!this.isBundle) this.names.set(name, { value, until: index + REACH });
  }

  /** The payload that the call at this name yields, if it is one that fetches or decodes. */
  private source(index: number): Payload | undefined {
    const { type, text } = this.tokens[index] as Token;
    if (type !== 'name' || (this.code.language !== 'powershell' && !this.is(index + 1, '(') && text !== 'stdin'))
      return undefined;
    if (text === 'stdin') return this.code.stdin?.payload;
    const http =
      /^(get|request|post|open|read)$/.test(text) &&
      (HTTP_LIBRARIES.has(this.receiver(index) ?? '') ||
        (this.receiver(index) !== undefined && /^https?:/.test(this.strings(index + 2, index + 3)[0] ?? '')));
    const aliased = this.code.language === 'powershell' && (text === 'curl' || text === 'wget');
    const strings = (): string[] => this.strings(index, this.end(index));
    if (DOWNLOADS.has(text) || http || aliased) {
      const written = /https?:\/\/[^\s'")]+/.exec(
        this.code.text.slice(this.tokens[index]?.offset, this.tokens[this.end(index)]?.offset),
      )?.[0];
      const url = strings().find((string) => URL_START.test(string)) ?? written;
      return text === 'file_get_contents' && !url ? undefined : { kind: 'download', host: url && hostOf(url) };
    }
    const byEncoding =
      /^(from|Buffer|decode)$/.test(text) && strings().some((string) => /^(base64(url)?|hex|rot.?13)$/.test(string));
    return DECODES.has(text) || byEncoding ? { kind: 'decode' } : undefined;
  }

  private valueOf(start: number, end = this.end(start)): Value {
    let payload: Payload | undefined;
    for (let index = start; index < end && !payload; index++) {
      payload = this.tokens[index]?.type === 'name' ? (this.source(index) ?? this.named(index)?.payload) : undefined;
    }
    const strings = this.strings(start, end);
    const text = concat(strings.map(literal)).text;
    this.process.trace.budget.spend(text.length, 'characters');
    const marks = this.tokens.slice(start, end).filter((token) => token.type === 'mark' && token.text === '+');
    return {
      text,
      known: strings.length > 0 && strings.length + marks.length === end - start,
      payload,
    };
  }

  /** What a call fetches reaches its callbacks' parameters, and the name after Python's `as`. */
  private spread(start: number, payload: Payload): void {
    for (let index = start, end = this.end(start); index < end; index++) {
      const { type, text } = this.tokens[index] as Token;
      const arrow = index + (this.is(index + 1, ')') ? 2 : 1);
      const parameter =
        (this.is(arrow, '=') && this.is(arrow + 1, '>')) || this.is(index - 2, 'function') || this.is(index - 1, 'as');
      if (type === 'name' && parameter) this.remember(text, { ...derived(), payload }, index);
      const passedOn = this.is(index - 2, 'then') || this.is(index - 1, '|');
      if (type === 'name' && passedOn && EVALUATES.has(text)) this.at(index).emit({ type: 'runs-payload', payload });
    }
  }

  private evaluates(index: number): boolean {
    const text = this.tokens[index]?.text ?? '';
    if (this.code.language === 'powershell')
      return EVALUATES.has(text) || (text.endsWith('create') && this.is(index - 4, 'scriptblock'));
    const builtin =
      this.receiver(index) === undefined || /^(vm|globalThis|global|window|builtins)$/.test(this.receiver(index) ?? '');
    return (
      (builtin || text.startsWith('runIn')) &&
      (EVALUATES.has(text) || (text === 'exec' && this.code.language === 'python'))
    );
  }

  private evaluate(index: number): void {
    const piped = this.is(index - 1, '|') ? this.named(index - 2) : undefined;
    const { payload } =
      piped ??
      this.valueOf(
        index + 1,
        (this.code.language === 'powershell' ? undefined : this.closers.get(index + 1)) ?? this.end(index + 1),
      );
    if (payload) this.at(index).emit({ type: 'runs-payload', payload });
  }

  private starts(index: number): boolean {
    const text = this.tokens[index]?.text ?? '';
    const receiver = this.receiver(index);
    const inLibrary = PROCESS_LIBRARIES.has(receiver ?? '');
    // A regular expression has an `exec` too.
    const fits = STARTS.has(text)
      ? text !== 'exec' || receiver === undefined || inLibrary
      : inLibrary && /^(run|call)$/.test(text);
    return (fits || (this.starters.has(text) && receiver === undefined)) && this.is(index + 1, '(');
  }

  private start(index: number): void {
    const process = this.at(index);
    const first = this.is(this.definition(index + 2), '[') ? this.definition(index + 2) : index + 2;
    const listStart = this.is(first, '[') ? first : this.definition(this.end(first) + 1);
    const list: Value[] = [];
    if (this.is(listStart, '[')) {
      for (
        let item = listStart + 1;
        item < Math.min(this.closers.get(listStart) ?? 0, listStart + REACH);
        item = this.end(item) + 1
      ) {
        const value = this.valueOf(item);
        list.push(value.known ? value : this.is(item + 2, 'executable') ? literal('python') : derived(value));
      }
    }
    const command = this.valueOf(first);
    const text = this.tokens[first]?.type === 'string' || command.known;
    if (listStart === first) process.run(list);
    // Fetched data inside a longer command line is an argument far more often than it is code.
    else if (!text && command.payload) process.emit({ type: 'runs-payload', payload: command.payload });
    else if (text && list.length > 0) process.run([literal(command.text), ...list]);
    else if (text)
      process.runCode('shell', literal(command.known ? command.text : this.strings(first, this.end(first)).join('$_')));
  }

  /** A connection that is wired to a shell's input and output. */
  private connect(index: number): void {
    const near = this.tokens.slice(Math.max(0, index - REACH / 4), index + REACH / 4);
    const has = (pattern: RegExp): boolean => near.some(({ text }) => pattern.test(text));
    const wired = has(/^(dup2|pipe|fileno|STDIN|getstream)$|<&\d/);
    if (!wired || !has(/^(\/(usr\/)?bin\/)?(ba|z|da)?sh( -i.*)?$|^(cmd|powershell)(\.exe)?$|^(iex|invoke-expression)$/))
      return;
    const host = this.strings(index, this.end(index)).map(hostOf).find(Boolean);
    this.at(index).emit({ type: 'runs-payload', payload: { kind: 'socket', host } });
  }

  /** The path is the first argument, or what stands before `.read_text()`. */
  private readsFile(index: number): void {
    const opener = this.is(index - 2, ')') ? (this.openers.get(index - 2) ?? index) : index - 2;
    const start = this.definition(
      this.is(index + 2, ')') ? (this.tokens[opener - 1]?.text === 'Path' ? opener + 1 : opener) : index + 2,
    );
    const end = Math.min(this.end(start), start < index ? index : Number.POSITIVE_INFINITY);
    const fromHome = this.tokens.slice(start, end).some(({ text }) => /^(homedir|home|HOME|USERPROFILE)$/.test(text));
    const parts = this.strings(start, end).filter((text) => !/^(HOME|USERPROFILE|)$/.test(text));
    const writes = /^[wa]b?$/.test(this.tokens[this.end(index + 2) + 1]?.text ?? '');
    if (parts.length > 0 && !writes)
      this.at(index).emit({ type: 'reads', path: [...(fromHome ? ['~'] : []), ...parts].join('/') });
  }

  private writesFile(index: number): void {
    const first = index + 2;
    const second = this.end(first) + 1;
    const downloaded = this.source(index);
    // Python writes to what was last opened.
    const opened = this.is(index, 'write')
      ? this.tokens.slice(Math.max(0, index - 30), index).findLastIndex(({ text }) => text === 'open')
      : undefined;
    if (opened === -1) return;
    const file = this.valueOf(
      opened === undefined ? (downloaded ? second : first) : Math.max(0, index - 30) + opened + 2,
    );
    const payload = downloaded ?? this.valueOf(opened === undefined ? second : first).payload;
    if (file.known && payload) this.process.write(file, { ...derived(), payload });
  }

  private at(index: number): Process {
    const { offset = 0, text = '' } = this.tokens[index] ?? {};
    return this.process.at(undefined, this.code.source?.span(offset, text.length));
  }
}
