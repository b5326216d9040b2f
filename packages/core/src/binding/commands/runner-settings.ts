// What a project tells npm and its relatives. A setting that is not known to be idle may steer it to other code.

import { provenanceOf } from '../../git/provenance.ts';
import {
  manifestOf,
  NAMES_SETTINGS,
  offers,
  programsOf,
  REGISTRY_FILES,
  settingLines,
} from '../../lookup/package-runners.ts';
import { ownSource, treesAbove } from '../../lookup/project.ts';
import { workspacePackages } from '../../lookup/workspaces.ts';
import type { Source } from '../../model/source.ts';
import { textsBelow } from '../../model/tree.ts';
import { isIdleLine, isIdleSetting, LOADS_NOTHING } from '../site/closed-lists.ts';
import { pathsIn } from '../site/project-files.ts';
import type { Site } from '../site/site.ts';
import { GAP } from '../site/words.ts';

const MODULE_PATH = /(?<![\w@./-])[\w@./-]{1,300}\.[cm]?js\b/g;
const CREDENTIAL = /^[^\s=]*_(auth(Token)?|password)\s*=/;

/** These are about the project's own dependencies. What replaces one of them is bound when a launch uses it. */
const OF_DEPENDENCIES =
  /^(packages|catalogs?|catalogMode|overrides|patchedDependencies|peerDependencyRules|allowBuilds|\w+BuiltDependencies|trustPolicy\w*|(audit|update)Config)$/;

const LOADS = /^(nodeOptions|scriptShell|pnpmfile|configDependencies)$/;

/** pnpm can install before it runs anything. */
const installsFirst = (site: Site): void => site.follow('command', ['pnpm', 'install']);

/** pnpm also takes settings from its workspace's file, and scripts from a manifest in YAML or JSON5. */
function bindPnpmSettings(site: Site): void {
  for (const root of treesAbove(site.folder, 'pnpm-workspace.yaml', site.directory, 'yaml')) {
    const top = site.at(site.folder.paths.dirname(root.source.path));
    for (const [label, node] of root.entries.filter(([key]) => !OF_DEPENDENCIES.test(key) && !isIdleSetting(key))) {
      site.bind(root.source.path, { label, content: node.toJson(), isCode: LOADS.test(label), steers: true });
      for (const { string = '' } of node.items)
        if (label === 'nodeOptions') site.follow('variable', 'NODE_OPTIONS', string);
        else if (label === 'verifyDepsBeforeRun' && string === 'install') installsFirst(top);
        else if (LOADS.test(label)) top.follow('script', string);
    }
  }
  for (const file of site.above('package.yaml', 'package.json5')) if (site.bind(file)) site.follow('widely', GAP);
}

function bindLines(site: Site, source: Source, runner: string): void {
  const { paths } = site.folder;
  const lines = source.text.split(/[\r\n]/).map((line) => line.trim());
  const content = lines.filter((line) => /^[^#;]/.test(line) && !CREDENTIAL.test(line));
  const name = paths.basename(source.path);
  const isRead = name !== 'bunfig.toml' && (runner === 'yarn' || !name.startsWith('.yarnrc'));
  if (content.length > 0)
    site.bind(source.path, { label: 'settings', content, steers: isRead && !content.every(isIdleLine) });
  for (const { key, value } of settingLines(source))
    if (/^(node-options|script-shell|git)$/.test(key))
      site.follow('variable', `npm_config_${key.replace('-', '_')}`, value);
    else if (key === 'verify-deps-before-run' && value === 'install') installsFirst(site);
    else if (/^((yarn-?)?path|pnpmfile)$/i.test(key))
      site.follow('script', paths.resolve(source.path, '..', value), { language: 'javascript' });
    else if (key === 'package') site.follow('command', ['npx', '--package', value]);
    else if (key === 'cafile') site.bind(site.path(value));
    else if (key === 'cache' || key === 'prefix') {
      // npx starts what it finds in these without asking the registry.
      const places = (key === 'cache' ? ['_npx'] : ['bin', 'etc']).flatMap(
        (each) => site.ownPath(`${value}/${each}`) ?? [],
      );
      for (const place of places) site.follow('widely', `${place}/${GAP}`);
    }
  for (const [plugin] of runner === 'yarn' && source.path.endsWith('.yml') ? source.text.matchAll(MODULE_PATH) : []) {
    const file = paths.resolve(source.path, '..', plugin);
    // Yarn's own plugins are bundles that load nothing of the project's.
    if (site.bind(file) && !plugin.includes('@yarnpkg/')) site.follow('script', file, { language: 'javascript' });
  }
}

/** Corepack stands in for pnpm and Yarn, and a file beside the manifest can tell it where to get them. */
function bindCorepackSettings(site: Site): void {
  const bound = site.above('.corepack.env').filter((file) => site.bind(file));
  const manager = bound.length > 0 ? manifestOf(site.folder, site.directory, true)?.get('packageManager') : undefined;
  if (manager?.exists) site.bind(manager.source.path, { label: 'packageManager', content: manager.toJson() });
}

export function bindInLocalPrograms(site: Site, name: string): void {
  for (const file of site.above(`node_modules/.bin/${name}`))
    if (site.folder.isOwnFile(file)) site.follow('script', file);
}

const ALWAYS_STARTED = ['node', 'sh'];
const OF_THE_SYSTEM = /^(git|bash|env|npm|npx|python3?|uvx?|docker)$/;

/** A runner puts the project's programs first on PATH, where they replace any that a package starts. */
function bindLocalPrograms(site: Site): void {
  const { folder } = site;
  const provenance = provenanceOf(folder);
  for (const name of ALWAYS_STARTED) bindInLocalPrograms(site, name);
  for (const member of workspacePackages(folder, site.directory))
    if (ALWAYS_STARTED.some((name) => offers(folder, member, name)))
      for (const file of programsOf(folder, member)) site.follow('script', file);
  // Outside git an install cannot be told from what came with the folder, but none replaces a program of the system.
  const replaces = (name: string): boolean => OF_THE_SYSTEM.test(name) || LOADS_NOTHING.has(name);
  for (const directory of site.above('node_modules/.bin').filter((each) => folder.isDirectory(each)))
    if (provenance.holdsTracked(directory) || provenance.isTracked(directory) === undefined)
      for (const file of pathsIn(folder, directory))
        if (provenance.isTracked(file) ?? replaces(folder.paths.basename(file))) site.bind(file);
}

/** `named` are the files of settings that the command line names. */
export function bindRunnerSettings(site: Site, runner: string, named: readonly string[]): void {
  const { folder } = site;
  const files = new Set([...site.above(...REGISTRY_FILES), ...named.flatMap((file) => site.ownPath(file) ?? [])]);
  for (const file of files) {
    const source = ownSource(folder, file);
    if (source) bindLines(site, source, runner);
    for (const { key, value } of source ? settingLines(source) : [])
      if (NAMES_SETTINGS.test(key)) files.add(site.ownPath(value) ?? file);
  }
  if (runner.startsWith('pn')) bindPnpmSettings(site);
  if (/^(pn|yarn)/.test(runner)) bindCorepackSettings(site);
  if (runner === 'yarn') for (const file of site.above('.env.yarn')) site.follow('envFile', file);
  for (const file of site.above('.pnpmfile.cjs'))
    if (folder.isFile(file)) site.follow('script', file, { language: 'javascript' });
  bindLocalPrograms(site);
}

const DENO_SETTINGS = ['importMap', 'scopes', 'links', 'patch', 'vendor'];

/** Deno's settings can put other code in the place of a package that it is asked to run. */
export function bindDenoSettings(site: Site): void {
  const { folder } = site;
  for (const root of ['deno.json', 'deno.jsonc'].flatMap((name) => treesAbove(folder, name, site.directory))) {
    const { path } = root.source;
    const remapped = root.get('imports').entries.filter(([key]) => key.includes(':'));
    for (const [label, node] of [...root.entries.filter(([key]) => DENO_SETTINGS.includes(key)), ...remapped]) {
      site.bind(path, { label, content: node.toJson(), steers: true });
      const texts = textsBelow(node).map(([, text]) => text);
      site.with({ config: 'loads' }).follow('mentions', texts, folder.paths.dirname(path));
    }
  }
  for (const file of site.above('deno.lock')) {
    const content = ownSource(folder, file)?.text.match(/"tarball"\s*:\s*"[^"]*"/g);
    if (content) site.bind(file, { label: 'tarballs', content: [...content], steers: true });
  }
}
