// What a package runner is asked for, and what the project tells it.

import { setOf } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import { memoizeFor } from '../model/memoize.ts';
import { Source, type Span } from '../model/source.ts';
import { Node } from '../model/tree.ts';
import { type Ecosystem } from '../packages/names.ts';
import { parse } from '../syntax/parse.ts';
import { entriesOf, ownSource, ownTree, treesAbove, upwards } from './project.ts';

const COMMIT = /[#@][\da-f]{40}\b/;
const EXACT = /.@v?=?\d+\.\d+\.\d+([-+][\w.+-]+)?(\/|$)/;
const EXACT_PYTHON = /(==|@)v?\d[\w.!+-]*$/;

export function isPinned(spec: string, ecosystem: Ecosystem | undefined): boolean {
  if (ecosystem === 'oci') return /@sha256:|:v?\d[\w.-]*$/.test(spec);
  if (ecosystem === 'pypi') return (spec.includes('://') ? COMMIT : EXACT_PYTHON).test(spec);
  return EXACT.test(spec) || COMMIT.test(spec);
}

/** A path or an archive where the version belongs, as in `docs@./copy`. */
export const LOCAL_SPEC = /^(?:@[\w.-]+\/)?[\w.-]+ ?@ ?(?:file:)?(\.[^@]*|[^:@]+\.(?:tgz|tar|tar\.gz|whl|zip))$/i;

export const INSTALL_VERBS = setOf('install i ci add update upgrade');
export const RUN_VERBS = setOf('run run-script rum urn exec');
export const INSTALL_SCRIPTS = [
  'install',
  'preinstall',
  'postinstall',
  'prepublish',
  'preprepare',
  'prepare',
  'postprepare',
];
/** The script that a verb stands for. */
export const scriptOfVerb = (verb: string): string => verb.replace(/^(t|tst)$/, 'test');

export const PATH_SPEC = /^(\.|\/|file:)/;
export const withoutVersion = (spec: string): string => spec.replace(/(?<=.)@.*/s, '');

/** The nearest package.json. npm stops at a broken one, which for a listed launch is enough. */
export function manifestOf(folder: Folder, directory: string, isListed = false): Node | undefined {
  const source = upwards(folder, 'package.json', directory)
    .map((file) => ownSource(folder, file))
    .find(Boolean);
  const document = source && parse(source, 'json');
  folder.problems.push(...(document?.problems.filter(({ cause }) => !isListed || cause !== 'syntax') ?? []));
  return document?.root;
}

/** A script of package.json between the ones that npm runs before and after it. None if it is not there. */
export function scriptsFor(manifest: Node | undefined, name: string): { name: string; line: string; node: Node }[] {
  if (!manifest?.get('scripts', name).string) return [];
  return [`pre${name}`, name, `post${name}`].flatMap((each) => {
    const node = manifest.get('scripts', each);
    return node.string ? { name: each, line: node.string, node } : [];
  });
}

/** The scripts that names with wildcards stand for. */
export const scriptsLike = (manifest: Node | undefined, patterns: readonly string[]): string[] =>
  (manifest?.get('scripts').entries ?? [])
    .map(([name]) => name)
    .filter((name) =>
      patterns.some((text) => (text.includes('*') ? name.startsWith(text.replace(/\*.*/s, '')) : name === text)),
    );

const filesBelow = (folder: Folder, directory: string): string[] =>
  (folder.owns(directory) ? entriesOf(folder, directory) : []).flatMap(({ name, type }) => {
    const path = folder.paths.join(directory, name);
    return type === 'directory' ? filesBelow(folder, path) : path;
  });

/** A package's programs with their files, in all the forms that npm takes. */
const binsOf = memoizeFor((folder: Folder, path): [name: string, file: string][] => {
  const manifest = ownTree(folder, path);
  if (!manifest) return [];
  const [bin, directory] = [manifest.get('bin'), manifest.get('directories', 'bin').string];
  const at = (file: string): string => folder.paths.join(path, '..', file);
  const listed = bin.isObject
    ? bin.entries
    : bin.items.map((file) => [bin.isArray ? file.text : manifest.get('name').text, file] as const);
  const named =
    bin.exists || !directory
      ? listed.flatMap(([name = '', { string }]): [string, string][] => (string ? [[name, at(string)]] : []))
      : filesBelow(folder, at(directory)).map((file): [string, string] => [file, file]);
  return named.map(([name, file]) => [name.replace(/^.*[\\/:]/s, ''), file]);
});

export const offers = (folder: Folder, manifest: Node | undefined, name: string): boolean =>
  manifest !== undefined &&
  binsOf(folder, manifest.source.path).some(([program]) => program === name || manifest.get('name').text === name);

export const programsOf = (folder: Folder, manifest: Node): string[] =>
  binsOf(folder, manifest.source.path).map(([, file]) => file);

export const REGISTRY_FILES = ['.npmrc', '.yarnrc', '.yarnrc.yml', 'bunfig.toml'];
/** The settings in those files that name more of them. */
export const NAMES_SETTINGS = /^(user|global)config$/;
/** `key=value`, `key "value"` and `key: value` alike. */
const LINE = /^[ \t]*["']?((?:@[\w.-]+:)?(?:[\w-]|\$\{\w+\?\})+)["']?(?:\[\])?[ \t]*[=: ][ \t]*(["']?)([^"'\r\n]*)/gm;

export const settingLines = (source: Source): { key: string; value: string; span: Span }[] =>
  Array.from(source.text.matchAll(LINE), ({ 0: line, 1: key = '', 2: quote, 3: value = '', index }) => ({
    // npm fills in variables in a key too, and one with a question mark may be missing.
    key: key.replace(/\$\{\w+\?\}/g, ''),
    value: quote ? value : value.replace(/\s[;#].*/, '').trimEnd(),
    span: source.span(index, line.length),
  }));

/** The names and specifiers that the manifests from this directory upwards declare. */
export const dependenciesAbove = memoizeFor((folder: Folder, directory) =>
  treesAbove(folder, 'package.json', directory).flatMap((manifest) =>
    ['dependencies', 'devDependencies'].flatMap((group) => manifest.get(group).entries),
  ),
);

const wordsInDependencies = memoizeFor(
  (folder: Folder, directory) =>
    new Set(dependenciesAbove(folder, directory).flatMap(([name]) => name.match(/[^@/]+/g) ?? [])),
);

/** Whether a dependency is likely to bring this program, as `@biomejs/biome` does `biome`. */
export const mayBeSupplied = (folder: Folder, directory: string, program: string): boolean =>
  wordsInDependencies(folder, directory).has(program === 'tsc' ? 'typescript' : program);
