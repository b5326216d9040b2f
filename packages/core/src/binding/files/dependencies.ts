// A dependency is bound by its specifier and its lockfile entry, which are the same before and after an install.

import { provenanceOf } from '../../git/provenance.ts';
import { offers } from '../../lookup/package-runners.ts';
import { smallSource, treesAbove } from '../../lookup/project.ts';
import { uvWorkspaceAround, workspacePackages } from '../../lookup/workspaces.ts';
import { groupBy, unique } from '../../model/collections.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Source } from '../../model/source.ts';
import type { Json, Node } from '../../model/tree.ts';
import { type Ecosystem, packageIn, pythonName } from '../../packages/names.ts';
import { directoriesWith } from '../commands/call.ts';
import type { Site, UsedAs } from '../site/site.ts';
import { GAP } from '../site/words.ts';
import { byName, LOCKFILES, type Lockfile, lockedVersion } from './lockfiles.ts';

const readLockfiles = new WeakMap<Source, Lockfile | undefined>();

function lockfilesOf(site: Site, manifest: Node | undefined): { file: string; lockfile: Lockfile | undefined }[] {
  const { folder } = site;
  if (!manifest) return [];
  const { path } = manifest.source;
  return Object.entries(path.endsWith('.toml') ? LOCKFILES.python : LOCKFILES.npm).flatMap(([name, read]) =>
    site
      .above(name)
      .filter((file) => provenanceOf(folder).cameWithFolder(file, path))
      .map((file) => {
        const source = smallSource(folder, file, LIMITS.fileBytes);
        if (source && !readLockfiles.has(source)) readLockfiles.set(source, read(source));
        return { file, lockfile: source && readLockfiles.get(source) };
      }),
  );
}

/** Gives the entries that it has bound. */
function bindLocked(site: Site, manifest: Node | undefined, name: string, isDeclared: boolean): Json[] {
  if (isDeclared) site.binding.notCovered.add("a package's dependencies");
  return lockfilesOf(site, manifest).flatMap(({ file, lockfile }) => {
    const content = lockfile?.entriesOf(name);
    if (content?.length) site.bind(file, { label: name, content });
    else if (!content && (lockfile || isDeclared)) site.bind(file);
    return content ?? [];
  });
}

/** Notes a package that the launch is known to use. One that is only near it would make an inventory of everything. */
function noteUse(site: Site, ecosystem: Ecosystem, name: string, spec: string, found: (string | undefined)[]): void {
  if (site.place.isSupposed) return;
  const declared = packageIn(ecosystem, spec);
  const versions = unique(found.filter(Boolean));
  for (const version of versions.length > 0 ? versions : [declared?.version]) {
    const used = packageIn(ecosystem, `${declared?.name ?? name}@${version ?? ''}`);
    if (used) site.binding.locked.push(used);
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
const LOCAL = /^(?:(?:file|link|portal):|(?=\.{1,2}\/|patches\/))(.+)/;

function bindNpmPackage(site: Site, manifests: readonly Node[], name: string, isNamed: boolean): void {
  const { folder, directory } = site;
  const { paths } = folder;
  const specifiers = manifests
    .flatMap((manifest) => GROUPS.map((group) => manifest.get(group, name)))
    .filter(({ exists }) => exists);
  const replacements = [...manifests, ...treesAbove(folder, 'pnpm-workspace.yaml', directory, 'yaml')]
    .flatMap((manifest) => REPLACEMENTS.flatMap((table) => manifest.get(...table).entries))
    .filter(([key]) => key === name || key.startsWith(`${name}@`) || key.endsWith(`/${name}`))
    .map(([, replacement]) => replacement);
  for (const nodes of groupBy([...specifiers, ...replacements], ({ source }) => source.path)) {
    const file = nodes[0].source.path;
    // An alias, an address or a repository on GitHub is another package.
    const steers = nodes.some(({ string = '' }) => /[:/]/.test(string) && !string.startsWith('catalog:'));
    site.bind(file, { label: `dependency ${name}`, content: nodes.map((node) => node.toJson()), steers });
    for (const path of nodes.flatMap(({ string = '' }) => LOCAL.exec(string)?.[1] ?? []))
      bindSources(site, paths.resolve(file, '..', path));
  }
  const entries = bindLocked(site, manifests[0], name, specifiers.length > 0);
  for (const alias of specifiers.flatMap(({ string = '' }) => /^npm:(@?[^@]+)/.exec(string)?.[1] ?? []))
    bindLocked(site, manifests[0], alias, true);
  const specifier = specifiers[0]?.string ?? '';
  if (isNamed && !/^(workspace|file|link|portal):|^\.{1,2}\//.test(specifier)) {
    const installed = treesAbove(folder, `node_modules/${name}/package.json`, directory);
    // After a pull, what is installed and what is locked can differ, and either may be the one that runs.
    const versions = [
      installed.map((root) => root.get('version').string).find(Boolean),
      lockedVersion(entries, specifier),
    ];
    noteUse(site, 'npm', name, specifier.startsWith('npm:') ? specifier : `${name}@${specifier}`, versions);
  }

  // A package can import itself by its name, and so can its neighbours in a workspace.
  const own = [...manifests.filter((root) => root.get('exports').exists), ...workspacePackages(folder, directory)];
  for (const { source } of own.filter((manifest) => manifest.get('name').text === name))
    bindSources(site, paths.dirname(source.path));
  for (const place of site.above(`node_modules/${name}`, `node_modules/${name}.js`)) {
    const real = folder.stat(place) && (folder.realPath(place) ?? place);
    const provenance = provenanceOf(folder);
    if (real && (!provenance.isInstalled(real) || provenance.holdsTracked(real))) bindSources(site, real);
  }
}

const declaredBy = (manifests: readonly Node[]): string[] =>
  unique(manifests.flatMap((manifest) => GROUPS.flatMap((group) => manifest.get(group).entries.map(([key]) => key))));

function bindNpm(site: Site, as: UsedAs, name: string): void {
  const { folder, directory } = site;
  const manifests = treesAbove(folder, 'package.json', directory);
  if (as === 'package') return bindNpmPackage(site, manifests, name, true);
  if (as === 'everything')
    return declaredBy(manifests.slice(0, 1)).forEach((each) => bindNpmPackage(site, manifests, each, false));

  const declared = declaredBy(manifests);
  const records = lockfilesOf(site, manifests[0]).flatMap(({ lockfile }) => lockfile?.suppliersOf ?? []);
  const suppliers = unique([
    ...declared.filter((candidate) => candidate.replace(/^.*\//, '') === name),
    ...records.flatMap((suppliersOf) => suppliersOf(name)),
    ...workspacePackages(folder, directory).flatMap(
      (member) => (offers(folder, member, name) && member.get('name').text) || [],
    ),
  ]);
  // Without a record of which package supplies which program, any of them may.
  const isSettled = suppliers.length > 0 || as === 'usual command' || records.length > 0;
  for (const each of isSettled ? suppliers : declared) bindNpmPackage(site, manifests, each, isSettled);
  // A program's settings can go by the name of its package.
  for (const each of suppliers)
    if (each !== name && as === 'command') site.with({ config: 'loads' }).follow('tool', each);
  // A link that an install made can lead back to the folder's own code.
  for (const link of site.above(`node_modules/.bin/${name}`)) {
    const real = folder.stat(link) && folder.realPath(link);
    if (real && real !== link && !provenanceOf(folder).isInstalled(real)) site.follow('script', real);
  }
}

function bindPython(site: Site, as: UsedAs, wanted: string): void {
  const [manifest] = treesAbove(site.folder, 'pyproject.toml', site.directory, 'toml');
  if (!manifest) return;
  const listed = (list: Node) =>
    list.items.map((node) => ({ name: pythonName(/^[\w.-]*/.exec(node.string ?? '')?.[0] ?? ''), node }));
  const tabled = (table: Node) =>
    table.entries.filter(([key]) => key !== 'python').map(([key, node]) => ({ name: pythonName(key), node }));
  const poetry = manifest.get('tool', 'poetry');
  const required = listed(manifest.get('project', 'dependencies'));
  const grouped = manifest.get('dependency-groups').entries.flatMap(([, list]) => listed(list));
  const atRunTime = [...required, ...tabled(poetry.get('dependencies'))];
  const all = [
    ...atRunTime,
    ...manifest.get('project', 'optional-dependencies').entries.flatMap(([, list]) => listed(list)),
    ...grouped,
    ...listed(manifest.get('tool', 'uv', 'dev-dependencies')),
    ...poetry.get('group').entries.flatMap(([, group]) => tabled(group.get('dependencies'))),
  ];
  // A module or a program need not be called what its package is.
  const named = all.filter(({ name }) => name === pythonName(wanted));
  const isSettled = as === 'package' || (as === 'command' && named.length > 0);
  const used = isSettled ? named : as === 'usual command' ? [...atRunTime, ...named] : all;

  const { path } = manifest.source;
  // A runner that installs the project has bound these two lists whole.
  const areBound = new Set(site.binding.files.get(path)?.has('project.dependencies') ? [...required, ...grouped] : []);
  const top = uvWorkspaceAround(site.folder, site.directory) ?? manifest;
  const sourcesOf = byName(unique([manifest, top]).flatMap((each) => tabled(each.get('tool', 'uv', 'sources'))));
  for (const dependency of used) {
    const { name, node } = dependency;
    const source = sourcesOf(name)[0]?.node;
    if (node.string === undefined || !areBound.has(dependency) || (source && source.source !== node.source))
      site.bind(path, { label: `dependency ${name}`, content: [node.toJson(), source?.toJson() ?? null] });
    const entries = bindLocked(site, manifest, name, true);
    const spec = node.string?.match(/^\w.*[=<>]/) ? node.string.replace(/;.*/s, '') : name;
    if (name === pythonName(wanted) && !source) noteUse(site, 'pypi', name, spec, [lockedVersion(entries, '')]);
    const local = (source ?? node).get('path').string;
    if (local) bindSources(site, site.folder.paths.resolve((source ?? node).source.path, '..', local));
    if (source?.get('workspace').value)
      site
        .with({ cwd: site.folder.paths.dirname(top.source.path), loader: top.source })
        .follow('widely', GAP, { manifests: ['pyproject.toml'] });
  }
}

export function bindDependency(outer: Site, ecosystem: 'npm' | 'python', as: UsedAs, name: string): void {
  if (outer.binding.bindsNamedOnly) return;
  if (ecosystem === 'npm') for (const site of directoriesWith(outer, 'package.json')) bindNpm(site, as, name);
  else for (const site of directoriesWith(outer, 'pyproject.toml')) bindPython(site, as, name);
}
