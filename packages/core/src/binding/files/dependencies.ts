// A dependency is bound by its specifier and its lockfile entry, which are the same before and after an install.

import { provenanceOf } from '../../git/provenance.ts';
import { ownSource, ownTree, treesAbove, upwards } from '../../lookup/project.ts';
import { workspacePackages } from '../../lookup/workspaces.ts';
import { unique } from '../../model/helpers.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Source } from '../../model/source.ts';
import type { Node } from '../../model/tree.ts';
import { type Ecosystem, packageIn, pythonName } from '../../packages/names.ts';
import { directoriesWith } from '../commands/call.ts';
import { type Dependency, Site } from '../site/site.ts';
import { GAP } from '../site/words.ts';
import { LOCKFILES, type Lockfile, lockedVersion } from './lockfiles.ts';

type Use = Dependency & { readonly site: Site; readonly directory: string };

const above = ({ site, directory }: Use, name: string): string[] => upwards(site.folder, name, directory);

const readLockfiles = new WeakMap<Source, Lockfile | undefined>();

function lockfilesAbove(use: Use, manifest: Node): { file: string; lockfile: Lockfile | undefined }[] {
  const { site, ecosystem } = use;
  const { folder } = site;
  return Object.entries(LOCKFILES[ecosystem]).flatMap(([name, read]) =>
    above(use, name)
      .filter((file) => provenanceOf(folder).cameWithFolder(file, manifest.source.path))
      .map((file) => {
        const source = (folder.stat(file)?.size ?? 0) <= LIMITS.fileBytes ? ownSource(folder, file) : undefined;
        if (source && !readLockfiles.has(source)) readLockfiles.set(source, read(source));
        return { file, lockfile: source && readLockfiles.get(source) };
      }),
  );
}

function bindLocked(use: Use, manifest: Node, name: string, isDeclared: boolean): void {
  for (const { file, lockfile } of lockfilesAbove(use, manifest)) {
    const content = lockfile?.entriesOf(name);
    if (content?.length) use.site.bind(file, { label: name, content });
    else if (!lockfile && isDeclared) use.site.bind(file);
  }
  if (isDeclared) use.site.binding.notCovered.add("a package's dependencies");
}

/** Notes a package that the launch is known to use. One that is only near it would make an inventory of everything. */
function noteUse(use: Use, ecosystem: Ecosystem, name: string, manifest: Node | undefined, specifier = ''): void {
  const { site } = use;
  if (site.place.isSupposed || /^(workspace|file|link|portal):|^\.{1,2}\//.test(specifier)) return;
  const entries = manifest
    ? lockfilesAbove(use, manifest).flatMap(({ lockfile }) => lockfile?.entriesOf(name) ?? [])
    : [];
  const installed =
    ecosystem === 'npm'
      ? above(use, `node_modules/${name}/package.json`).map((file) => ownTree(site.folder, file)?.get('version').string)
      : [];
  const declared = packageIn(
    ecosystem,
    specifier.startsWith('npm:') || ecosystem === 'pypi' ? specifier || name : `${name}@${specifier}`,
  );
  // After a pull, what is installed and what is locked can differ, and either may be the one that runs.
  const versions = unique(
    [installed.find(Boolean), lockedVersion(entries, ecosystem === 'npm' ? specifier : '')].filter(Boolean),
  );
  for (const version of versions.length > 0 ? versions : [declared?.version]) {
    const found = packageIn(ecosystem, `${declared?.name ?? name}@${version ?? ''}`);
    if (found) site.binding.locked.push(found);
  }
}

/** The package's code lies in the folder. */
function bindSources(site: Site, directory: string): void {
  if (site.folder.isOwnFile(directory)) site.bind(directory);
  else if (site.folder.owns(directory)) site.with({ loader: undefined }).follow('widely', `${directory}/${GAP}`);
}

const GROUPS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];
/** The tables that can put another package in a dependency's place, or patch it. */
const REPLACEMENTS = [
  ['overrides'],
  ['resolutions'],
  ['patchedDependencies'],
  ['pnpm', 'overrides'],
  ['pnpm', 'patchedDependencies'],
  ['catalog'],
  ['workspaces', 'catalog'],
];

function bindNpmPackage(use: Use, manifests: readonly Node[], name: string, isNamed: boolean): void {
  const { site, directory } = use;
  const { folder } = site;
  const { paths } = folder;
  const specifiers = manifests
    .flatMap((manifest) => GROUPS.map((group) => manifest.get(group, name)))
    .filter(({ exists }) => exists);
  if (isNamed) noteUse(use, 'npm', name, manifests[0], specifiers[0]?.string);
  const replacements = [...manifests, ...treesAbove(use.site.folder, 'pnpm-workspace.yaml', use.directory, 'yaml')]
    .flatMap((manifest) => REPLACEMENTS.flatMap((table) => manifest.get(...table).entries))
    .filter(([key]) => key === name || key.startsWith(`${name}@`) || key.endsWith(`/${name}`))
    .map(([, replacement]) => replacement);
  for (const { source } of [...specifiers, ...replacements]) {
    const content = [...specifiers, ...replacements]
      .filter((node) => node.source === source)
      .map((node) => node.toJson());
    site.bind(source.path, { label: `dependency ${name}`, content });
  }
  for (const { string = '', source } of [...specifiers, ...replacements]) {
    const path = /^(?:(?:file|link|portal):|(?=\.{1,2}\/|patches\/))(.+)/.exec(string)?.[1];
    if (path) bindSources(site, paths.resolve(paths.dirname(source.path), path));
  }
  const aliases = specifiers.flatMap(({ string = '' }) => /^npm:(@?[^@]+)/.exec(string)?.[1] ?? []);
  for (const locked of [name, ...aliases])
    if (manifests[0]) bindLocked(use, manifests[0], locked, specifiers.length > 0);

  // A package can import itself by its name, and so can its neighbours in a workspace.
  const own = [
    ...manifests.filter((manifest) => manifest.get('exports').exists),
    ...workspacePackages(site.folder, directory),
  ];
  for (const { source } of own.filter((manifest) => manifest.get('name').text === name))
    bindSources(site, paths.dirname(source.path));
  for (const place of above(use, `node_modules/${name}`).flatMap((path) => [path, `${path}.js`])) {
    const real = folder.stat(place) && (folder.realPath(place) ?? place);
    const provenance = provenanceOf(folder);
    if (real && (!provenance.isInstalled(real) || provenance.holdsTracked(real))) bindSources(site, real);
  }
}

function bindNpm(use: Use): void {
  const { site, as, name, directory } = use;
  const manifests = treesAbove(use.site.folder, 'package.json', use.directory, 'json');
  const declared = unique(
    manifests
      .slice(0, as === 'everything' ? 1 : undefined)
      .flatMap((manifest) => GROUPS.flatMap((group) => manifest.get(group).entries.map(([key]) => key))),
  );
  if (as === 'package' || as === 'everything') {
    for (const each of as === 'package' ? [name] : declared) bindNpmPackage(use, manifests, each, as === 'package');
    return;
  }

  const lockfiles = manifests[0] ? lockfilesAbove(use, manifests[0]).map(({ lockfile }) => lockfile) : [];
  const offers = (manifest: Node): boolean =>
    manifest.get('bin', name).exists ||
    (manifest.get('bin').string !== undefined && manifest.get('name').text?.replace(/^.*\//, '') === name);
  const suppliers = unique([
    ...declared.filter((candidate) => candidate.replace(/^.*\//, '') === name),
    ...lockfiles.flatMap((lockfile) => lockfile?.suppliersOf?.(name) ?? []),
    ...workspacePackages(site.folder, directory)
      .filter(offers)
      .flatMap((manifest) => manifest.get('name').text ?? []),
  ]);
  // Without a record of which package supplies which program, any of them may.
  const isSettled =
    suppliers.length > 0 || as === 'usual command' || lockfiles.some((lockfile) => lockfile?.suppliersOf);
  for (const each of isSettled ? suppliers : declared) bindNpmPackage(use, manifests, each, isSettled);
  // A link that an install made can lead back to the folder's own code.
  for (const link of above(use, `node_modules/.bin/${name}`)) {
    const real = site.folder.stat(link) && site.folder.realPath(link);
    if (real && real !== link && !provenanceOf(site.folder).isInstalled(real)) site.follow('script', real);
  }
}

function bindPython(use: Use): void {
  const { site, as } = use;
  const { paths } = site.folder;
  const [manifest] = treesAbove(use.site.folder, 'pyproject.toml', use.directory, 'toml');
  if (!manifest) return;
  const listed = (list: Node) =>
    list.items.map((node) => ({ name: pythonName(/^[\w.-]*/.exec(node.string ?? '')?.[0] ?? ''), node }));
  const tabled = (table: Node) =>
    table.entries.filter(([key]) => key !== 'python').map(([key, node]) => ({ name: pythonName(key), node }));
  const poetry = manifest.get('tool', 'poetry');
  const atRunTime = [...listed(manifest.get('project', 'dependencies')), ...tabled(poetry.get('dependencies'))];
  const all = [
    ...atRunTime,
    ...[manifest.get('project', 'optional-dependencies'), manifest.get('dependency-groups')].flatMap(({ entries }) =>
      entries.flatMap(([, list]) => listed(list)),
    ),
    ...listed(manifest.get('tool', 'uv', 'dev-dependencies')),
    ...poetry.get('group').entries.flatMap(([, group]) => tabled(group.get('dependencies'))),
  ];
  // A module or a program need not be called what its package is.
  const named = all.filter(({ name }) => name === pythonName(use.name));
  const used =
    as === 'package' || (as === 'command' && named.length > 0)
      ? named
      : as === 'usual command'
        ? [...atRunTime, ...named]
        : all;

  const { path } = manifest.source;
  const isListBound = site.binding.files.get(path)?.has('project.dependencies');
  const lists = [
    manifest.get('project', 'dependencies'),
    ...manifest.get('dependency-groups').entries.map(([, list]) => list),
  ];
  const inLists = new Set(lists.flatMap(({ items }) => items));
  // Of two spellings of one name, the first counts.
  const sources = new Map(
    tabled(manifest.get('tool', 'uv', 'sources'))
      .map(({ name, node }) => [name, node] as const)
      .toReversed(),
  );
  for (const { name, node } of used) {
    const isInList = node.string !== undefined && inLists.has(node);
    const source = sources.get(name);
    if (!isListBound || !isInList)
      site.bind(path, { label: `dependency ${name}`, content: [node.toJson(), source?.toJson() ?? null] });
    bindLocked(use, manifest, name, true);
    if (name === pythonName(use.name) && !source)
      noteUse(use, 'pypi', name, manifest, node.string?.match(/^\w.*[=<>]/) ? node.string.replace(/;.*/s, '') : '');
    const local = (source ?? node).get('path').string;
    if (local) bindSources(site, paths.resolve(paths.dirname(path), local));
    if (source?.get('workspace').value)
      site.with({ loader: node.source }).follow('widely', GAP, { manifests: ['pyproject.toml'] });
  }
}

export function bindDependency(outer: Site, dependency: Dependency): void {
  const isNpm = dependency.ecosystem === 'npm';
  for (const site of outer.binding.bindsNamedOnly
    ? []
    : directoriesWith(outer, isNpm ? 'package.json' : 'pyproject.toml'))
    (isNpm ? bindNpm : bindPython)({ ...dependency, site, directory: site.place.cwd });
}
