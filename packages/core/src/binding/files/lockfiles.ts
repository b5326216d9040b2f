// What a lockfile says about one package. The rest of the file changes with every other package, and is left out.
import { groupsByKey, isRecord, unique } from '../../model/collections.ts';
import { memoize } from '../../model/memoize.ts';
import type { Source } from '../../model/source.ts';
import type { Json, Node } from '../../model/tree.ts';
import { pythonName } from '../../packages/names.ts';
import { parse } from '../../syntax/parse.ts';

export interface Lockfile {
  /** Empty when it does not list the package, and undefined when it cannot tell which entries are the package's. */
  entriesOf(name: string): Json[] | undefined;
  /** The packages that supply a program, in a format that records this. */
  suppliersOf?: (program: string) => string[];
}

/** A project asks about each of its dependencies. */
export function byName<T extends { name: string }>(entries: readonly T[]): (name: string) => readonly T[] {
  const groups = groupsByKey(entries, ({ name }) => name);
  return (name) => groups.get(name) ?? [];
}

/** An install rewrites an entry's other fields, such as whether only tests need the package. */
const DECISIVE = ['name', 'version', 'resolved', 'integrity', 'link', 'bin'];

function npmLockfile(source: Source): Lockfile | undefined {
  const { root, problems } = parse(source, 'json');
  const listed = root.get('packages').exists
    ? root
        .get('packages')
        .entries.map(([path, entry]) => ({ path, name: path.replace(/^.*node_modules\//, ''), entry }))
    : root.get('dependencies').entries.map(([name, entry]) => ({ path: `node_modules/${name}`, name, entry }));
  // A copy inside another package is that package's.
  const direct = listed.filter(({ path }) => path.split('node_modules/').length === 2);
  const decisive = (entry: Node): Json => Object.fromEntries(DECISIVE.map((key) => [key, entry.get(key).toJson()]));
  if (problems.length > 0) return undefined;
  const called = byName(direct);
  return {
    entriesOf: (name) => called(name).map(({ entry }) => decisive(entry)),
    ...(root.get('packages').exists && {
      suppliersOf: (program) => direct.filter(({ entry }) => entry.get('bin', program).exists).map(({ name }) => name),
    }),
  };
}

function bunLockfile(source: Source): Lockfile | undefined {
  const { root, problems } = parse(source, 'json');
  const packages = root.get('packages');
  const supplies = (program: string, [name, entry]: [string, Node]): boolean =>
    entry.items
      .map((item) => item.get('bin').toJson())
      .some((bin) => (isRecord(bin) ? program in bin : bin !== null && name.endsWith(program)));
  if (problems.length > 0) return undefined;
  return {
    entriesOf: (name) => (packages.get(name).exists ? [packages.get(name).toJson()] : []),
    suppliersOf: (program) => packages.entries.filter((entry) => supplies(program, entry)).map(([name]) => name),
  };
}

/** Escapes, anchors and merges can say something about a package without its name. No package manager writes them. */
const INDIRECT = /\\[xuU]|<<|[:-] [&*]\w/;

/** It takes only the names that a registry allows. A file that holds any other is bound whole for that name. */
const KEY = /^['"]?\/?((?:@[\w.~-]+\/)?[\w.~-]+)(.*)/s;
const indent = (line = ''): number => line.search(/\S|$/);

/** The packages that a line is about. Only in a table at the top may a value follow the name on its line. */
function namesIn(line: string): string[] {
  const follows = indent(line) === 2 ? /^(@|\/\d|['"]?:)/ : /^(@|\/\d|['"]?:$)/;
  const keys = line.split(', ').map((key) => KEY.exec(key.trim()) ?? []);
  return unique(keys.flatMap(([, name = '', rest = '']) => (follows.test(rest) ? name : [])));
}

/** pnpm's and Yarn's files are too long for a YAML parser, and both give each package an indented block. */
function indentedLockfile({ text }: Source): Lockfile | undefined {
  if (INDIRECT.test(text)) return undefined;
  const lines = text.split(/\r?\n/);
  const blockAt = (start: number): string[] => {
    let end = start + 1;
    while (end < lines.length && (lines[end]?.trim() === '' || indent(lines[end]) > indent(lines[start]))) end++;
    return lines
      .slice(start, end)
      .map((line) => line.trim())
      .filter(Boolean);
  };
  // A project has hundreds of dependencies, so the lines that name each are found in one pass.
  const called = byName(lines.flatMap((line, index) => namesIn(line).map((name) => ({ name, index }))));
  return {
    entriesOf: memoize((name) =>
      KEY.exec(name)?.[1] !== name && text.includes(name) ? undefined : called(name).map(({ index }) => blockAt(index)),
    ),
  };
}

/** uv's and Poetry's files are a list of tables, which are cut apart without parsing megabytes of file hashes. */
function pythonLockfile({ text }: Source): Lockfile | undefined {
  const tables = text.split(/^(?=\[\[package\]\]|\[metadata\])/m).filter((table) => table.startsWith('[[package]]'));
  const named = tables.map((table) => ({ name: /^name = "([\w.-]+)"\r?$/m.exec(table)?.[1], table }));
  if (named.some(({ name }) => name === undefined)) return undefined;
  const linesOf = (table: string): string[] =>
    table.split(/\r?\n/).filter((line) => /\S/.test(line) && !/^(groups|markers) = /.test(line));
  const called = byName(named.map(({ name = '', table }) => ({ name: pythonName(name), table })));
  return { entriesOf: (name) => called(name).map(({ table }) => linesOf(table)) };
}

/** A reader gives undefined for a file that it cannot take apart, which is then bound whole. */
type Reader = (source: Source) => Lockfile | undefined;

export const LOCKFILES: Record<'npm' | 'python', Readonly<Record<string, Reader>>> = {
  npm: {
    'package-lock.json': npmLockfile,
    'npm-shrinkwrap.json': npmLockfile,
    'pnpm-lock.yaml': indentedLockfile,
    'yarn.lock': indentedLockfile,
    'bun.lock': bunLockfile,
    'bun.lockb': () => undefined,
  },
  python: { 'uv.lock': pythonLockfile, 'poetry.lock': pythonLockfile, 'pdm.lock': pythonLockfile },
};

/** The version in a package's entries, of any format. `specifier` tells the project's own entry from those of other packages' copies. */
export function lockedVersion(entries: readonly Json[], specifier: string): string | undefined {
  const texts = entries.map((entry) => JSON.stringify(entry).replaceAll('\\"', '"'));
  const own = texts.filter((text) => specifier !== '' && text.includes(specifier));
  const versionIn = (text: string): string | undefined =>
    (/"version"?(?::| =)? ?["']?(\d[\w.!+-]*)/.exec(text) ?? /^\["['/]?.[^@"]*@(\d[\w.+-]*)/.exec(text))?.[1];
  return [...own, ...texts].map(versionIn).find(Boolean);
}
