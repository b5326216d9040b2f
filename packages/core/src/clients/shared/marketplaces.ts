// Catalogues of plugins, and the settings that switch their plugins on.

import { resolvePath } from '../../lookup/paths.ts';
import { groupsByKey } from '../../model/collections.ts';
import type { Source } from '../../model/source.ts';
import type { Node } from '../../model/tree.ts';
import { parse } from '../../syntax/parse.ts';
import type { Found, Project } from './client.ts';
import { helper, onAction } from './helper-launches.ts';
import { manifestAt, type Plugin, pluginFiles } from './plugins.ts';
import { filesIn } from './referrals.ts';
import { hasTrue, isSet, preApproves, setting } from './settings.ts';
import { lineOrArgv } from './words.ts';

export type PluginKind = Omit<Plugin, 'root'>;

/** The directory of an entry whose plugin lies in the marketplace, and is not fetched. */
function localRoot(entry: Node, catalogue: Node, directory: string, { folder }: Project): string | undefined {
  const source = entry.get('source');
  const path = source.get('source').value === 'local' ? source.get('path').string : source.string;
  const under = path?.startsWith('.') ? '' : (catalogue.get('metadata', 'pluginRoot').string ?? '');
  const root = path && resolvePath(path, folder.paths.resolve(directory, under), folder);
  return root && folder.owns(root) ? root : undefined;
}

/** `directory` is where the entries' paths start. */
export function* marketplace(
  root: Node,
  directory: string,
  project: Project,
  kind: PluginKind,
  isWanted = (_name: string) => true,
): Generator<Found> {
  for (const [index, entry] of root.get('plugins').entries) {
    const name = entry.get('name').text ?? '';
    if (!isWanted(name)) continue;
    const local = localRoot(entry, root, directory, project);
    if (local) yield* pluginFiles({ ...kind, root: local });
    yield* manifestAt(root, ['plugins', index], project, { ...kind, root: local ?? directory }, ['plugins', name]);
    for (const key of [['source', 'command'], ['headersHelper']]) {
      const node = entry.get(...key);
      yield* helper(['plugins', name, ...key], node, lineOrArgv(node), onAction('when the plugin is fetched'));
    }
  }
}

/** The catalogues of a marketplace that lies in the folder, each with the directory that its paths start from. */
function localCatalogues(
  source: Node,
  { folder, base }: Project,
  { catalogues = [] }: PluginKind,
): { text: Source; directory: string }[] {
  const path = resolvePath(source.get('path').string ?? '', base, folder);
  const type = source.get('source').value;
  if (!path || !folder.owns(path) || (type !== 'directory' && type !== 'file')) return [];
  const directory = type === 'file' ? folder.paths.join(path, '../..') : path;
  const names = type === 'file' ? [path] : [...catalogues, '.claude-plugin/marketplace.json'];
  return names
    .flatMap((name) => folder.read(folder.paths.resolve(path, name)) ?? [])
    .map((text) => ({ text, directory }));
}

/** The enabled plugins of one catalogue. Says whether any of them would be fetched. */
function* enabledIn(
  { text, directory }: { text: Source; directory: string },
  name: string,
  chosen: readonly string[],
  project: Project,
  kind: PluginKind,
): Generator<Found, boolean> {
  const { paths } = project.folder;
  const catalogue = parse(text, 'json').root;
  const wanted = withDependencies(chosen, catalogue, directory, project, kind);
  const read = (tree: Node): Iterable<Found> => marketplace(tree, directory, project, kind, (each) => wanted.has(each));
  yield filesIn(paths.dirname(text.path), [paths.basename(text.path)], { syntax: 'json', read }, `marketplace ${name}`);
  return catalogue
    .get('plugins')
    .items.some(
      (entry) => wanted.has(entry.get('name').text ?? '') && !localRoot(entry, catalogue, directory, project),
    );
}

/** The enabled plugins and those that they depend on, which the client enables with them. */
function withDependencies(
  enabled: readonly string[],
  catalogue: Node,
  directory: string,
  project: Project,
  kind: PluginKind,
): Set<string> {
  const { folder } = project;
  const names = new Set(enabled);
  const entries = new Map(catalogue.get('plugins').items.map((entry) => [entry.get('name').text, entry]));
  for (const name of names) {
    const entry = entries.get(name);
    const root = entry && localRoot(entry, catalogue, directory, project);
    const files = root ? kind.manifests.flatMap((path) => folder.read(folder.paths.join(root, path)) ?? []) : [];
    for (const manifest of [...(entry ? [entry] : []), ...files.map((file) => parse(file, 'json').root)])
      for (const needed of manifest.get('dependencies').items)
        names.add((needed.text ?? needed.get('name').text ?? '').replace(/@.*/s, ''));
  }
  return names;
}

/** `layers` are all the settings files that the client merges, since one may add the marketplace and another enable its plugin. */
export function* pluginSettings(
  root: Node,
  layers: readonly Node[],
  project: Project,
  kind: PluginKind,
): Generator<Found> {
  const enabled = layers.flatMap((layer) => layer.get('enabledPlugins').entries).filter(([, { value }]) => value);
  const byMarketplace = groupsByKey(enabled, ([id]) => id.slice(id.lastIndexOf('@') + 1));
  let fetchesPlugins = false;
  for (const [name, known] of root.get('extraKnownMarketplaces').entries) {
    const source = known.get('source');
    const alike = byMarketplace.get(name.slice(name.lastIndexOf('@') + 1)) ?? [];
    const chosen = alike.flatMap(([id]) => (id.endsWith(`@${name}`) ? id.slice(0, -name.length - 1) : []));
    const key = ['extraKnownMarketplaces', name, 'headersHelper'];
    yield* helper(key, source.get('headersHelper'), lineOrArgv(source.get('headersHelper')));
    if (chosen.length === 0) continue;
    const local = localCatalogues(source, project, kind);
    if (local.length === 0) {
      // A client trusts its own maker's marketplaces from the start.
      fetchesPlugins ||=
        source.get('source').value !== 'github' ||
        !/^anthropics\/[\w-]+$/.test(source.get('repo').text ?? '') ||
        source.get('ref').exists;
    }
    for (const each of local) if (yield* enabledIn(each, name, chosen, project, kind)) fetchesPlugins = true;
  }
  yield* preApproves(
    root,
    ['enabledPlugins'],
    hasTrue,
    'turns on plugins, which can bring their own hooks and servers',
  );
  for (const found of setting(root, ['extraKnownMarketplaces'], isSet, 'redirect', 'adds a source of plugins'))
    yield { ...found, isIdle: !fetchesPlugins };
}
