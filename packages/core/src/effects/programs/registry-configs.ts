// Files in the folder that tell a package manager where to fetch from and what to load.

import { NAMES_SETTINGS, REGISTRY_FILES, settingLines } from '../../lookup/package-runners.ts';
import { ownSource, treesAbove } from '../../lookup/project.ts';
import type { Source } from '../../model/source.ts';
import type { Node } from '../../model/tree.ts';
import type { Process } from '../process/process.ts';
import { literal } from '../process/values.ts';

/** What these files load is listed by itself, and is not repeated for each script that calls the package manager. */
const isUnread = ({ trace, cwd }: Process, tool: string): boolean =>
  !trace.isListed && trace.isNew('configs', tool, cwd);

export function readNpmConfigs(process: Process, runner: string): void {
  const isPnpm = runner.startsWith('pn') && isUnread(process, 'pnpm');
  for (const root of isPnpm ? treesAbove(process.folder, 'pnpm-workspace.yaml', process.cwd, 'yaml') : [])
    for (const url of [root.get('registry'), root.get('registries', 'default')])
      if (url.string) process.at(undefined, url).emit({ type: 'registry', url: url.string });
  if (!isUnread(process, 'npm')) return;
  const above = (name: string): Source[] =>
    process.upwards(name).flatMap((file) => ownSource(process.folder, file) ?? []);
  const sources = new Set(REGISTRY_FILES.flatMap(above));
  for (const source of sources) {
    readLines(process, source);
    for (const { key, value } of settingLines(source)) {
      const named = NAMES_SETTINGS.test(key) && ownSource(process.folder, process.path(value) ?? '');
      if (named) sources.add(named);
    }
  }
  for (const { path } of above('.pnpmfile.cjs')) process.runFile(literal(path), { language: 'javascript' });
}

function readLines(process: Process, source: Source): void {
  for (const { key, value, span } of settingLines(source)) {
    const here = process.at(undefined, span);
    if (/^(registry|npmRegistryServer)$/.test(key)) here.emit({ type: 'registry', url: value });
    // Companies have a registry for their own scope, so one is reported only for a package that is named in it.
    else if (/^@.*:registry$/.test(key)) process.variables.set(key, { ...literal(value), at: span });
    else if (key === 'package') process.variables.set('npm_config_package', { ...literal(value), at: span });
    else if (/^(node-options|script-shell|git)$/.test(key))
      here.set(`npm_config_${key.replace('-', '_')}`, literal(value));
    else if (/^yarn-?path$/i.test(key)) here.runFile(literal(value), { language: 'javascript' });
  }
}

/** Whether the project lists a package of this name, in any of its groups. */
function dependsOn(manifest: Node, name: string): boolean {
  const groups = [manifest.get('dependency-groups'), manifest.get('project', 'optional-dependencies')];
  const lists = [
    manifest.get('project', 'dependencies'),
    ...groups.flatMap(({ entries }) => entries.map(([, list]) => list)),
  ];
  return lists.some(({ items }) => items.some(({ string = '' }) => /^[\w.-]+/.exec(string)?.[0] === name));
}

/** `tool` is the program that `uv run` starts. */
export function readUvConfigs(process: Process, tool = ''): void {
  if (!isUnread(process, `uv ${tool}`)) return;
  const above = (name: string): Node[] => treesAbove(process.folder, name, process.cwd, 'toml');
  const isIdle = above('pyproject.toml').some((manifest) => dependsOn(manifest, tool));
  for (const settings of [...above('uv.toml'), ...above('pyproject.toml').map((root) => root.get('tool', 'uv'))])
    readUvSettings(process, settings, isIdle);
}

export function readUvSettings(process: Process, settings: Node, isIdle = false): void {
  const indexes = settings.get('index').items.filter((index) => index.get('explicit').value !== true);
  const others = ['index-url', 'extra-index-url', 'find-links'].flatMap((key) => settings.get(key).items);
  for (const url of [...indexes.map((index) => index.get('url')), ...others])
    process.at(undefined, url).emit({ type: 'registry', url: url.text ?? '', isIdle });
}
