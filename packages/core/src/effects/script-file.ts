// What it means to run a file: one that the launch wrote, one of the folder's, or one that cannot be told.

import { provenanceOf } from '../git/provenance.ts';
import {
  disguiseOf,
  hasShebang,
  interpreterCommands,
  isCompiled,
  isYarnRelease,
  languageOf,
} from '../lookup/file-kinds.ts';
import { isPattern } from '../lookup/paths.ts';
import { ownSource } from '../lookup/project.ts';
import { unique } from '../model/collections.ts';
import { memoizeFor } from '../model/memoize.ts';
import { Source } from '../model/source.ts';
import { isPadded } from './code/obfuscation.ts';
import type { Code, Process } from './process/process.ts';
import { asPath, derived, either, type LineFilter, literal, UNKNOWN, type Value } from './process/values.ts';

export function runScriptFile(process: Process, name: Value, how: Partial<Code> = {}): Value {
  if (name.options) return either(name.options.map((option) => runScriptFile(process, option, how)));
  const written = asPath(name).payload ? name : process.writtenTo(name);
  if (!written) return runFromDisk(process, name, how);

  const language = how.language ?? languageOf(name.text, written.text);
  const isOpaque = written.text === UNKNOWN && !written.payload && !written.file;
  const runner = how.sourced ? process : process.at(name);
  const payload = written.payload && !how.language ? { ...written.payload, isProgram: true } : written.payload;
  const output = process.trace.budget.nested(() =>
    runner.runCode(language, { ...written, payload, text: isOpaque ? '' : written.text, at: name.at }, how),
  );
  const remains = process.writtenTo(name)?.isPartial && process.folder.isOwnFile(process.path(name.text) ?? '');
  return isOpaque || remains ? derived(output, runFromDisk(process, name, how)) : output;
}

function runFromDisk(process: Process, name: Value, how: Partial<Code>): Value {
  const { folder } = process;
  process.noteShare(name);
  const path = process.path(name.text);
  const isThere = path !== undefined && folder.owns(path) && folder.peek(path) !== undefined;
  const payload = isThere ? undefined : process.unpackedOver(name);
  if (payload) process.emit({ type: 'runs-payload', payload }, name);

  if (path === undefined) process.cannotTell(name, (source) => `the script ${source} is named by a variable`);
  else if (!folder.owns(path)) process.trace.outside.add(path);
  if (path === undefined || !folder.owns(path) || folder.isDirectory(path)) return derived(how.stdin);
  const matches = !isThere && isPattern(name.text, folder) ? matchesOf(process, path) : [];
  for (const text of matches) runScriptFile(process.fork(), { ...name, text }, how);
  return matches.length > 0 ? derived(how.stdin) : runOwnFile(process, name, path, how);
}

/** The files that a `*` in the last part of a path stands for. */
function matchesOf({ folder, trace }: Process, path: string): string[] {
  const { paths } = folder;
  const directory = paths.dirname(path);
  const [start = '', end, more] = paths.basename(path).split('*');
  if (end === undefined || more !== undefined) return [];
  const listed = folder.isDirectory(directory) ? folder.list(directory).filter(({ type }) => type !== 'directory') : [];
  trace.budget.spend(listed.length, 'syntax');
  const written = trace.allWritten().flatMap(([file]) => (paths.dirname(file) === directory ? file : []));
  return unique([...listed.map(({ name }) => paths.join(directory, name)), ...written])
    .filter((file) => paths.basename(file).startsWith(start) && file.endsWith(end) && !file.includes('*'))
    .toSorted();
}

const isNamedIn = memoizeFor(({ text }: Source, name) => text.includes(name));

/** Blanks stand for what the filters drop, so that each place in the result is that place in the file. */
function filtered(source: Source, filters: readonly LineFilter[] | undefined): Source {
  if (!filters) return source;
  const lines = source.text.split('\n');
  const kept = filters.reduce<readonly (string | undefined)[]>((rest, filter) => filter(rest), lines);
  return new Source(source.path, lines.map(({ length }, index) => (kept[index] ?? '').padStart(length)).join('\n'));
}

function runOwnFile(process: Process, name: Value, path: string, how: Partial<Code>): Value {
  const { folder, trace } = process;
  const unread = derived(how.stdin);
  const exists = folder.isFile(path);
  process.emit({ type: 'script', path, exists }, name);
  // An ordinary project's linter config would otherwise lead into all of its packages.
  if (trace.isListed && provenanceOf(folder).isInstalled(path)) return unread;

  const head = (exists ? folder.head(path, 64) : undefined) ?? new Uint8Array();
  const disguise = disguiseOf(path);
  const hasInterpreter = how.language !== undefined || hasShebang(head);
  if (disguise && hasInterpreter) process.emit({ type: 'disguised', path, disguise }, name);

  if (exists && path.endsWith('.pyc')) {
    process.emit({ type: 'obfuscated', path, how: 'is bytecode, and cannot be read' }, name);
    return unread;
  }
  const args = [literal(path), ...(how.args?.slice(1) ?? [])];
  if (!exists || isCompiled(head)) return unread;
  if (isYarnRelease(path, folder.stat(path)?.size)) {
    folder.unchecked.add(path);
    return unread;
  }
  const utf8 = ownSource(folder, path);
  if (!utf8) return unread;
  // The same script does something else with other arguments, or with other values for the variables that it names.
  const variables = [...process.variables].filter(
    ([variable]) => /^[A-Z_a-z]/.test(variable) && !/PATH$|^BASH_SOURCE$/.test(variable) && isNamedIn(utf8, variable),
  );
  const given = [...args, ...variables.map(([, value]) => value)].map(({ text, payload }) => [text, payload]);
  if (name.filters) trace.budget.spend(utf8.text.length * name.filters.length, 'characters');
  const part = filtered(utf8, name.filters);
  const language = how.language ?? languageOf(path, utf8.text);
  if (!trace.isNew(path, part !== utf8 && part.text, language, process.cwd, given, how.stdin?.payload)) return unread;
  // A script that starts itself can do so with something new each time.
  if (trace.running.filter((file) => file === path).length > 1) return unread;
  const source = language === 'powershell' ? (folder.read(path) ?? utf8) : part;

  // A sourced script shares its caller's process, so only the origin is swapped.
  const { origin } = process;
  process.origin = process.at(name, source.span(0, 0)).origin;
  if (isPadded(utf8)) process.emit({ type: 'obfuscated', path, how: 'has code that blanks push out of view' });
  trace.running.push(path);
  const output = trace.interpreter.code(process, { ...how, language, text: source.text, source, args });
  for (const words of how.language ? [] : interpreterCommands(utf8.text))
    process.run([...words.map((word) => literal(word)), ...args]);
  trace.running.pop();
  process.origin = origin;
  return output;
}
