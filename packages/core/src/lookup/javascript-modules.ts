// Which files an import or `require` leads to.

import { setOf, unique } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import { memoizeFor } from '../model/memoize.ts';
import { Node } from '../model/tree.ts';
import { ownTree, treesAbove } from './project.ts';

const EXTENSIONS = ['.js', '.ts', '.mjs', '.cjs', '.mts', '.cts', '.tsx', '.jsx', '.json', '.node'];
/** No package can take the place of these. */
const BUILT_IN =
  setOf(`assert async_hooks buffer child_process cluster console crypto dgram dns events fs http http2 https module net os
  path perf_hooks process querystring readline stream string_decoder timers tls tty url util v8 vm worker_threads zlib`);

/** A dozen names are tried for each import, and a folder's launches mostly import the same files. */
const filesForStem = memoizeFor((folder: Folder, stem): readonly string[] => {
  const typed = stem.replace(/\.([cm]?)js(x?)$/, '.$1ts$2');
  const first = [stem, ...EXTENSIONS.map((extension) => stem + extension), typed, `${typed}x`].find((file) =>
    folder.isOwnFile(file),
  );
  const twin = first?.replace(/\.([cm]?)js(x?)$/, '.$1ts$2');
  return first && twin ? unique([first, twin]).filter((file) => folder.isOwnFile(file)) : [];
});

/** The file that Node loads for a path, and then the one that a TypeScript runner would take instead. */
export function javascriptFiles(folder: Folder, path: string): readonly string[] {
  const asFile = (stem: string) => filesForStem(folder, stem);
  const direct = asFile(path);
  if (direct.length > 0 || !folder.owns(path)) return direct;
  const main = ownTree(folder, folder.paths.join(path, 'package.json'))?.get('main').string;
  const stems = [...(main ? [main, `${main}/index`] : []), 'index'].map((stem) => folder.paths.join(path, stem));
  return stems.map(asFile).find(({ length }) => length > 0) ?? (main ? stems.slice(0, 1) : []);
}

/** A tsconfig's options, and those of the files that it extends. */
function compilerOptions(folder: Folder, config: Node | undefined, depth = 0): Node[] {
  if (!config || depth > 5) return [];
  const parents = config.get('extends').items.flatMap(({ string = '' }) => {
    const file = folder.paths.join(config.source.path, '..', string);
    return compilerOptions(folder, ownTree(folder, file) ?? ownTree(folder, `${file}.json`), depth + 1);
  });
  return [config.get('compilerOptions'), ...parents];
}

const leaves = (node: Node): string[] =>
  node.string === undefined ? node.entries.flatMap(([, child]) => leaves(child)) : [node.string];

/** Where package.json's and deno.json's `imports`, tsconfig's `paths` and `baseUrl`, and NODE_PATH send a name. */
function aliased(folder: Folder, directory: string, name: string, { isTyped, searched }: Resolver): string[] {
  const { paths } = folder;
  const nearest = (file: string): Node | undefined => treesAbove(folder, file, directory)[0];
  const beside = (node: Node, path = ''): string => paths.join(node.source.path, '..', path);
  const options = isTyped ? compilerOptions(folder, nearest('tsconfig.json')) : [];
  const baseUrl = options.map((level) => level.get('baseUrl')).find(({ string }) => string);
  const base = baseUrl && beside(baseUrl, baseUrl.string);
  const tables = [
    nearest('package.json')?.get('imports'),
    nearest('deno.json')?.get('imports'),
    ...options.map((level) => level.get('paths')),
  ];
  const mapped = tables.flatMap((table, index) =>
    (table?.entries ?? []).flatMap(([pattern, targets]) => {
      const [before = '', after] = pattern.replace(/\/$/, '/*').split('*');
      if (after === undefined ? name !== pattern : !name.startsWith(before) || !name.endsWith(after)) return [];
      const star = name.slice(before.length, name.length - (after?.length ?? 0));
      const from = (index > 1 && base) || beside(targets);
      return leaves(targets).map((target) =>
        paths.join(
          from,
          target.replace(/\*|(?<=\/)$/, () => star),
        ),
      );
    }),
  );
  return [...mapped, ...[base ?? [], searched].flat().map((root) => paths.join(root, name))];
}

interface Resolver {
  /** It reads tsconfig.json. */
  readonly isTyped: boolean;
  /** The directories in NODE_PATH. */
  readonly searched: readonly string[];
}

export const isPathSpecifier = (name: string): boolean => /^(\.{0,2}[\\/]|\.\.?$|[A-Za-z]:[\\/]|~\/)/.test(name);

/** A `file:` address is a path, and a query makes no other file of it. */
export const plainSpecifier = (text: string): string =>
  text.replace(/^file:\/\/(?=\/[^/]|[$\0])|\?(?<=\.\w+\?).*/gs, '');

/** The places where a name that is written out may lead, and its package unless it is a path or one of Node's own. */
export function importTargets(
  folder: Folder,
  name: string,
  directory: string,
  resolver: Resolver,
): { targets: string[]; packageName?: string } {
  const packageName = packageOf(name);
  if (name.startsWith('node:') || BUILT_IN.has(packageName)) return { targets: [] };
  if (!isPathSpecifier(name)) return { targets: aliased(folder, directory, name, resolver), packageName };
  // `import` takes an address, and `require` a path.
  const paths = unique([name, name.replaceAll('%20', ' ')]).map((path) => folder.paths.resolve(directory, path));
  return { targets: [...paths, ...(name.startsWith('~') ? aliased(folder, directory, name, resolver) : [])] };
}

/** One name for the spellings of a library that offer the same functions. */
export const libraryName = (specifier: string): string =>
  specifier.replace(/^(node|npm):|\/(promises|posix|core)$/g, '').replace(/^(fs-extra|graceful-fs)$/, 'fs');

export const packageOf = (specifier: string): string =>
  /^(@[^/]+\/)?[^/]*/.exec(specifier.replace(/^npm:/, ''))?.[0] ?? '';
