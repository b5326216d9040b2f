// What it binds to read a settings file: the file, and whatever its texts name.

import { provenanceOf } from '../../git/provenance.ts';
import { hasShebang, languageOfName } from '../../lookup/file-kinds.ts';
import { smallSource } from '../../lookup/project.ts';
import { unique } from '../../model/collections.ts';
import { type Json } from '../../model/tree.ts';
import { parse, type Syntax } from '../../syntax/parse.ts';
import { isEnvFile } from '../commands/environment.ts';
import { isManifest } from '../site/project-files.ts';
import type { Site } from '../site/site.ts';

/** A larger file is data. It is bound, and not searched for names. */
export const SETTINGS_BYTES = 256 * 1024;
export const SYNTAXES: Readonly<Record<string, Syntax>> = {
  '.json': 'json',
  '.jsonc': 'json',
  '.yaml': 'yaml',
  '.yml': 'yaml',
  '.toml': 'toml',
};

/** Under one of these keys, a bare name is a directory that code is loaded from or run in. */
const SEARCH_KEY = '(?:_\\.)?(?:(?:python|node|load|plugin)_?)?paths?|dir|cwd|work(?:ing)?[-_]?dir(?:ectory)?';
const [IS_SEARCH_KEY, SEARCH_LINE] = [
  new RegExp(`^(${SEARCH_KEY})$`, 'i'),
  new RegExp(`(?:^(${SEARCH_KEY}) ?= ?|working-directory *[:(]=? *["'])(?=\\w)`, 'i'),
];

const INCLUDES = /^(includes?|extends?)$/;

/** Under one of these keys, a settings file is one that the config is about, and not one that it includes. */
const SUBJECTS = /^(globs?|excludes?|ignore\w*)$/i;

export function stringsOf(value: Json, key = ''): string[] {
  if (typeof value === 'string' && SUBJECTS.test(key) && /^\w\S*\.(toml|ya?ml|json)$/.test(value)) return [];
  // Lefthook runs a command in its `root`, which ends in a slash.
  if (
    typeof value === 'string' &&
    (IS_SEARCH_KEY.test(key) || (key === 'root' && value.endsWith('/'))) &&
    /^\w[\w./:-]*$/.test(value)
  )
    return [value, ...value.split(':').map((directory) => `./${directory}`)];
  if (typeof value === 'string' && INCLUDES.test(key) && /^\w.*\.(toml|ya?ml|json)$/.test(value)) return [`./${value}`];
  if (typeof value === 'string') return value.split('\n').map((line) => line.replace(SEARCH_LINE, '$&./'));
  const members = Object.entries(typeof value === 'object' ? (value ?? {}) : {});
  const [program, args] = [/^(entry|command|cmd)$/, /^args$/].map(
    (keys) => members.find(([name]) => keys.test(name))?.[1],
  );
  return [
    ...(typeof program === 'string' && Array.isArray(args)
      ? [[program, ...args.filter((word) => typeof word === 'string')].join(' ')]
      : []),
    ...members.flatMap(([name, member]) => [
      ...(name.startsWith('.') ? [name] : []),
      ...stringsOf(member, Array.isArray(value) || (INCLUDES.test(key) && !IS_SEARCH_KEY.test(name)) ? key : name),
    ]),
  ];
}

export function textsIn({ folder, place }: Site, file: string): string[] {
  const source = smallSource(folder, file, SETTINGS_BYTES);
  // An rc file is JSON or YAML as a rule, and YAML takes in both.
  const syntax = SYNTAXES[folder.paths.extname(file)] ?? (file.endsWith('rc') ? 'yaml' : undefined);
  const { root, problems } = source && syntax ? parse(source, syntax) : { root: undefined, problems: [] };
  if (!root || problems.length > 0) return unique(stringsOf(source?.text ?? ''));
  const all = unique(stringsOf(root.toJson()));
  // A file that these settings name may be another tool's.
  if (!place.runsNoTask || !/mise[^/\\]*(.config)?\.toml$/.test(file)) return all;
  const others = root.entries.flatMap(([key, node]) => (key === 'tasks' ? [] : stringsOf(node.toJson(), key)));
  return root.get('hooks').exists || others.some((text) => text.includes('mise')) ? all : unique(others);
}

export function bindConfig(site: Site, file: string): void {
  const { folder } = site;
  const name = folder.paths.basename(file);
  if (isEnvFile(name)) return site.follow('envFile', file);
  const directory = folder.paths.dirname(file);
  if (name === '.envrc')
    return site.at(directory).with({ config: undefined }).follow('script', file, { language: 'shell' });
  if (!folder.isOwnFile(file)) return;
  if (languageOfName(name) || hasShebang(folder.head(file, 2))) return site.follow('script', file);
  if (!site.bind(file) || isManifest(name)) return;
  const lock = /^(flake|devenv|devbox|mise|pixi)\.\w+$/.test(name) && file.replace(/\w+$/, 'lock');
  if (lock && (name === 'flake.nix' || provenanceOf(folder).isTracked(lock) !== false)) site.bind(lock);
  const inside = site.with({ loader: smallSource(folder, file, SETTINGS_BYTES) });
  inside.follow('mentions', textsIn(site, file), directory);
}
