// Follows a program's imports to the folder's other files.

import type { Node } from '../../model/tree.ts';
import { parse } from '../../syntax/parse.ts';
import { hostOf } from '../../text/hosts.ts';
import { literal } from '../process/effects.ts';
import type { Code, Process } from '../process/process.ts';
import type { Token } from './tokens.ts';

const EXTENSIONS = ['.js', '.ts', '.mjs', '.cjs', '.mts', '.cts', '.tsx', '.jsx', '.json', '.node'];

export function followImports(process: Process, code: Code, tokens: readonly Token[]): void {
  const directory = code.source ? process.folder.paths.dirname(code.source.path) : process.cwd;
  const find =
    code.language === 'javascript' ? javascriptImports : code.language === 'python' ? pythonImports : undefined;
  if (!find && code.source) process.trace.notCovered.add('what the script loads');
  for (const { file, offset } of find?.(process, directory, tokens) ?? []) {
    process.bind(file);
    // A queue, not recursion: a chain of imports is often longer than commands may nest.
    if (!/\.(json|node)$/.test(file)) {
      process.trace.imports.push({
        process: process.at(undefined, code.source?.span(offset, 1)),
        file,
        language: code.language,
      });
    }
  }
}

function manifestIn(process: Process, file: string): Node | undefined {
  const source = process.source(file);
  return source && parse(source, 'json').root;
}

/** The file that Node, or a TypeScript runner, loads for a path. */
export function javascriptFile(process: Process, path: string): string | undefined {
  const { paths } = process.folder;
  const asFile = (stem: string): string | undefined =>
    [stem, ...EXTENSIONS.map((extension) => stem + extension), stem.replace(/\.([cm]?)js(x?)$/, '.$1ts$2')].find(
      (file) => process.folder.isOwnFile(file),
    );
  const direct = asFile(path);
  if (direct ?? !process.folder.owns(path)) return direct;
  const main = manifestIn(process, paths.join(path, 'package.json'))?.get('main').string;
  return (main && (asFile(paths.join(path, main)) ?? paths.join(path, main))) || asFile(paths.join(path, 'index'));
}

/** Where package.json's `imports` and tsconfig's `paths` send a name. */
function aliased(process: Process, directory: string, name: string): string[] {
  const { paths } = process.folder;
  const here = process.fork();
  here.cwd = directory;
  const nearest = (file: string): Node | undefined =>
    here
      .upwards(file)
      .map((path) => manifestIn(process, path))
      .find(Boolean);
  const options = nearest('tsconfig.json')?.get('compilerOptions');
  const leaves = (node: Node): string[] =>
    node.string === undefined ? node.entries.flatMap(([, child]) => leaves(child)) : [node.string];
  return [nearest('package.json')?.get('imports'), options?.get('paths')].flatMap((table) =>
    (table?.entries ?? []).flatMap(([pattern, targets]) => {
      const [before = '', after] = pattern.split('*');
      if (after === undefined ? name !== pattern : !name.startsWith(before) || !name.endsWith(after)) return [];
      const star = name.slice(before.length, name.length - (after?.length ?? 0));
      const base = paths.join(
        targets.source.path,
        '..',
        (pattern.startsWith('#') ? undefined : options?.get('baseUrl').string) ?? '',
      );
      return leaves(targets).map((target) =>
        paths.join(
          base,
          target.replace('*', () => star),
        ),
      );
    }),
  );
}

function* javascriptImports(
  process: Process,
  directory: string,
  tokens: readonly Token[],
): Generator<{ file: string; offset: number }> {
  const { paths } = process.folder;
  for (const [index, { type, text, offset }] of tokens.entries()) {
    if (type !== 'name' || !/^(import|from|require)$/.test(text) || tokens[index - 1]?.text === '.') continue;
    const call = text !== 'from' && tokens[index + 1]?.text === '(';
    const name = tokens[index + (call ? 2 : 1)];
    if (call && (name?.type !== 'string' || !/^[),]$/.test(tokens[index + 3]?.text ?? '')))
      process.trace.notCovered.add('a dynamic import');
    if (name?.type !== 'string' || name.text.startsWith('node:') || name.text.includes('\0')) continue;
    if (/^(https?:\/\/(?!(deno\.land|jsr\.io|esm\.sh)\/)|data:)/.test(name.text)) {
      process.emit({
        type: 'runs-payload',
        payload: name.text.startsWith('data:') ? { kind: 'decode' } : { kind: 'download', host: hostOf(name.text) },
      });
      continue;
    }
    // A `file:` address with a host is a path on that host.
    if (/^(file:|[\\/])/i.test(name.text))
      process.opens(literal(name.text.replace(/^file:(\/\/localhost(?=\/)|\/\/(?=\/\/))?/i, '')));
    const targets = /^\.{0,2}\/|^\.\.?$/.test(name.text)
      ? [paths.resolve(directory, name.text)]
      : aliased(process, directory, name.text);
    const payload = targets.map((target) => process.trace.written.get(target)?.payload).find(Boolean);
    if (payload) process.emit({ type: 'runs-payload', payload });
    if (targets.length === 0) process.trace.notCovered.add('installed programs and packages');
    for (const file of targets.flatMap((target) => javascriptFile(process, target) ?? [])) yield { file, offset };
  }
}

/** The files that importing a dotted name runs: each package on the way, then the module. */
function moduleFiles(process: Process, directory: string, parts: readonly string[]): string[] {
  const { paths } = process.folder;
  const stems = parts.map((_, index) => paths.join(directory, ...parts.slice(0, index + 1)));
  return stems
    .flatMap((stem) => [`${stem}.py`, paths.join(stem, '__init__.py')])
    .filter((file) => process.folder.isOwnFile(file));
}

function searchDirectories(process: Process): string[] {
  const declared = process.variables.get('PYTHONPATH')?.text.split(/[:;]/) ?? [];
  return ['.', 'src', ...declared].flatMap((directory) => process.path(directory) ?? []);
}

export function pythonModule(process: Process, name: string, asMain: boolean): string[] {
  const parts = [...name.split('.'), ...(asMain ? ['__main__'] : [])];
  return /^[\w.-]+$/.test(name)
    ? searchDirectories(process).flatMap((directory) => moduleFiles(process, directory, parts))
    : [];
}

function* pythonImports(
  process: Process,
  directory: string,
  tokens: readonly Token[],
): Generator<{ file: string; offset: number }> {
  // The directory of the first script stays on the search path for all that it imports.
  if (!process.variables.has('sys.path')) process.variables.set('sys.path', { text: directory, known: true });
  const roots = [process.variables.get('sys.path')?.text ?? directory, directory, ...searchDirectories(process)];
  for (const [index, { type, text, offset, startsLine }] of tokens.entries()) {
    if (type === 'name' && /^(import_module|__import__)$/.test(text)) process.trace.notCovered.add('a dynamic import');
    if (
      type !== 'name' ||
      !/^(import|from)$/.test(text) ||
      !(startsLine || /^[;:]$/.test(tokens[index - 1]?.text ?? ''))
    )
      continue;
    const [, dots = '', from = '', names = ''] =
      /^(?:from ((?:\. )*)(.*?) ?)?\bimport (.*)/.exec(statement(tokens, index)) ?? [];
    const bases = dots ? [process.folder.paths.join(directory, '../'.repeat(dots.length / 2 - 1))] : new Set(roots);
    for (const name of names.split(',')) {
      const parts = `${from}.${name.replace(/ as .*/, '')}`.split(/[\s.()*\\]+/).filter(Boolean);
      for (const base of bases) for (const file of moduleFiles(process, base, parts)) yield { file, offset };
    }
  }
}

function statement(tokens: readonly Token[], start: number): string {
  const words: string[] = [];
  for (const { text, startsLine } of tokens.slice(start, start + 1000)) {
    const open = words.includes('(') && !words.includes(')');
    if (text === ';' || (startsLine && words.length > 0 && !open && words.at(-1) !== '\\')) break;
    words.push(text);
  }
  return words.join(' ');
}
