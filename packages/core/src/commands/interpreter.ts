// Follows a command line into programs, inline code and the folder's scripts, and runs none of it.
import { bytesToHex } from '@noble/hashes/utils.js';
import type { Language } from '../model/launch.ts';
import { brief } from '../text/visible.ts';
import { runProgramText } from './code/program-text.ts';
import { derived, literal, type Value } from './process/effects.ts';
import { shadowsOf } from './process/lookup.ts';
import type { Code, Interpreter, Process } from './process/process.ts';
import { programFor, programName } from './programs/index.ts';
import { runShell } from './shell/shell.ts';
import { runWindowsLine } from './shell/windows-line.ts';

const LANGUAGES: readonly [RegExp, Language][] = [
  [/\.[cm]?[jt]sx?$|\b(node|bun|deno|tsx|zx)\b/, 'javascript'],
  [/\.pyw?$|\b(python|uv)/, 'python'],
  [/\.ps1$|\bpwsh\b/, 'powershell'],
  [/\.(bat|cmd)$/, 'cmd'],
  [/\.(rb|pl|php|lua)$|\b(ruby|perl|php)\b/, 'other'],
];

/** A program with no known interpreter line or extension is what the kernel's callers take it for: a shell script. */
function languageOf(file: string, text: string): Language {
  const hint = /^#!.*/.exec(text)?.[0] ?? /\.\w+$/.exec(file.toLowerCase())?.[0] ?? '';
  return /\b(ba|z|da|k)?sh\b/.test(hint)
    ? 'shell'
    : (LANGUAGES.find(([pattern]) => pattern.test(hint))?.[1] ?? 'shell');
}

/** ELF, Mach-O, PE and zip. Other bytes may be a script with a payload appended. */
const isCompiled = (head: Uint8Array): boolean =>
  head.includes(0) && /^(7f454c46|c[ef]faedfe|cafebabe|4d5a|504b0304)/.test(bytesToHex(head.subarray(0, 4)));

function argv(process: Process, [program, ...args]: readonly Value[], stdin?: Value): Value {
  if (!program || program.text === '') return derived(stdin);
  const name = programName(program.text);
  const known = programFor(name);
  let ofFile: Value | undefined;
  if (program.payload) process.emit({ type: 'runs-payload', payload: program.payload }, program);
  else if (/[\\/]/.test(program.text) || process.written(program)?.payload) {
    process.opens(program);
    // An interpreter in a virtual environment is judged by what it is given, whether or not it is there yet.
    if (!known.follows || process.written(program) || process.folder.isOwnFile(process.path(program.text) ?? ''))
      ofFile = file(process, program, { args: [program, ...args], stdin });
  } else if (/^[$%]/.test(program.text)) {
    process.emit({ type: 'unknown', reason: `the program comes from ${brief(program.text)}` }, program);
  } else {
    for (const shadow of shadowsOf(program.text, process))
      file(process, { ...program, text: shadow }, { args: [program, ...args], stdin });
  }
  process.emit({ type: 'program', name, args: args.map(({ text }) => text) }, program);
  const output = known.program({ name, args, stdin, process });
  if (ofFile?.payload) return ofFile;
  return output ?? derived(stdin, ...args, ...args.map((arg) => process.written(arg)));
}

function code(process: Process, source: Code): Value {
  process.trace.budget.parse(source.text, source.source);
  if (source.language === 'shell') return runShell(process, source);
  if (source.language === 'cmd' || source.language === 'powershell') runWindowsLine(process, source);
  if (source.language !== 'cmd') runProgramText(process, source);
  return derived(source.stdin);
}

function file(process: Process, name: Value, how: Partial<Code> = {}): Value {
  const { folder, trace } = process;
  const written = name.payload ? name : process.written(name);
  if (written?.payload || written?.known)
    return process
      .at(name)
      .runCode(how.language ?? languageOf(name.text, written.text), { ...written, at: name.at }, how);

  process.opens(name);
  const path = process.path(name.text);
  // What was not there before, below a directory that a download was unpacked into, came with the download.
  const above = path === undefined || (folder.owns(path) && folder.peek(path)) ? [] : folder.ancestors(path);
  const payload = above.map((directory) => trace.written.get(directory)?.payload).find(Boolean);
  if (payload) process.emit({ type: 'runs-payload', payload }, name);
  if (path === undefined)
    process.emit({ type: 'unknown', reason: `the script ${brief(name.text)} is named by a variable` }, name);
  if (path === undefined || !folder.owns(path) || folder.isDirectory(path)) {
    if (!/^\/(usr|bin|opt|dev)\//.test(path ?? '')) trace.notCovered.add('files outside the folder');
    return derived(how.stdin);
  }

  const exists = folder.isFile(path);
  process.emit({ type: 'script', path, exists }, name);
  process.bind(path);

  const args = [literal(path), ...(how.args?.slice(1) ?? [])];
  const visit = JSON.stringify([
    path,
    how.language,
    process.cwd,
    args.map(({ text, payload }) => [text, payload]),
    how.stdin?.payload,
  ]);
  if (!exists || trace.visited.has(visit) || isCompiled(folder.head(path, 64) ?? new Uint8Array()))
    return derived(how.stdin);
  trace.visited.add(visit);
  const utf8 = process.source(path);
  if (!utf8) {
    trace.notCovered.add('what the script loads');
    return derived(how.stdin);
  }
  const language = how.language ?? languageOf(path, utf8.text);
  const source = language === 'powershell' ? (folder.read(path) ?? utf8) : utf8;

  // A sourced script shares its caller's process, so only the origin is swapped.
  const { origin } = process;
  process.origin = process.at(name, source.span(0, 0)).origin;
  const output = interpreter.code(process, { ...how, language, text: source.text, source, args });
  process.origin = origin;
  return output;
}

export const interpreter: Interpreter = {
  argv: (process, words, stdin) => process.trace.budget.command(() => argv(process.fork(), words, stdin)),
  code: (process, source) => process.trace.budget.command(() => code(process, source)),
  file,
};
