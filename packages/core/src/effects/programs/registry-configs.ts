// Files in the folder that tell a package manager where to fetch from and what to load.

import { REGISTRY_FILES, settingLines } from '../../lookup/package-runners.ts';
import type { Source } from '../../model/source.ts';
import type { Node } from '../../model/tree.ts';
import { parse } from '../../syntax/parse.ts';
import { literal } from '../process/effects.ts';
import type { Process } from '../process/process.ts';

export function readRegistryConfigs(process: Process, ecosystem: 'npm' | 'uv'): void {
  const visit = `${ecosystem} configs in ${process.cwd}`;
  // What these files load is listed by itself, and is not repeated for each script that calls the package manager.
  if (process.trace.visited.has(visit) || process.trace.isListed) return;
  process.trace.visited.add(visit);
  const sources = (names: readonly string[]): Source[] =>
    names.flatMap((name) => process.upwards(name)).flatMap((file) => process.source(file) ?? []);
  if (ecosystem === 'npm') {
    for (const source of sources(REGISTRY_FILES)) readLines(process, source);
    for (const source of sources(['.pnpmfile.cjs'])) process.runFile(literal(source.path), { language: 'javascript' });
    return;
  }
  for (const source of sources(['uv.toml', 'pyproject.toml'])) {
    const { root } = parse(source, 'toml');
    readUv(process, source.path.endsWith('uv.toml') ? root : root.get('tool', 'uv'));
  }
}

function readLines(process: Process, source: Source): void {
  for (const { key, value, span } of settingLines(source)) {
    const here = process.at(undefined, span);
    // A scope's own registry serves only that scope, as companies use it.
    if (/^(registry|npmRegistryServer)$/.test(key)) here.emit({ type: 'registry', url: value });
    else if (/^@.*:registry$/.test(key)) process.variables.set(key, { ...literal(value), at: span });
    else if (/^(node-options|script-shell|git)$/.test(key))
      here.set(`npm_config_${key.replace('-', '_')}`, literal(value));
    else if (/^yarn-?path$/i.test(key)) here.runFile(literal(value), { language: 'javascript' });
  }
}

function readUv(process: Process, settings: Node): void {
  if (!settings.exists) return;
  const indexes = settings.get('index').items.filter((index) => index.get('explicit').value !== true);
  const urls = [
    ...indexes.map((index) => index.get('url')),
    ...['index-url', 'extra-index-url', 'find-links'].flatMap((key) => settings.get(key).items),
  ];
  for (const url of urls) process.at(undefined, url).emit({ type: 'registry', url: url.text ?? '' });
}
