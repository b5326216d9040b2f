// Docker Compose: its files, the values that it fills into them, and what they take from the folder.

import { COMPOSE_FILES, composeFilesIn, composeTrees, usualComposeFiles, withDefaults } from '../../lookup/compose.ts';
import { DOCKER_OPTIONS } from '../../lookup/option-tables.ts';
import { uniqueBy } from '../../model/collections.ts';
import type { Node } from '../../model/tree.ts';
import { parseOptions } from '../../syntax/options.ts';
import { IMAGE_MANIFESTS } from '../site/build-tools.ts';
import { bindFitting } from '../site/settings-files.ts';
import type { Site } from '../site/site.ts';
import { GAP, isComputed } from '../site/words.ts';
import { type Call, directoriesWith } from './call.ts';
import { bindEnvFile } from './environment.ts';

const STARTS_NOTHING =
  /^(ps|ls|logs|images|top|port|config|version|pull|stop|down|kill|rm|cp|stats|events|(un)?pause)$/;
const USES_FOLDER =
  /^\s*(build|include|extends|env_file):|^\s*(-|source:|volumes:\s*\[)\s*["']?(\.|\$\{?PWD)|[{,]\s*(build|volumes):/m;

/** These hold the user's passwords and ports, and choose no code. */
const OWN_VALUES = /^(environment|ports|labels)$/;

function variablesIn(root: Node): string[] {
  const parts = root.get('services').entries.flatMap(([, service]) => service.entries);
  return [...parts.flatMap(([key, node]) => (OWN_VALUES.test(key) ? [] : node)), root.get('include')].flatMap(
    (node) =>
      JSON.stringify(node.toJson() ?? '')
        .replaceAll('$$', '')
        .match(/(?<=\$\{?)\w+/g) ?? [],
  );
}

const mountsFolder = (root: Node): boolean =>
  root.get('services').entries.some(([, service]) =>
    service.get('volumes').items.some((volume) => {
      const source = withDefaults(volume.text ?? volume.get('source').text ?? '');
      return source.startsWith('.') || (volume.get('type').text === 'bind' && /^\w/.test(source));
    }),
  );

/** From the file's own directory. Each include may bring its own. */
const envFilesOf = (root: Node): string[] => [
  '.env',
  ...root
    .get('include')
    .items.flatMap((item) => [
      ...item.get('env_file').items.map(({ text = '.env' }) => withDefaults(text)),
      `${withDefaults(item.get('project_directory').text ?? '.')}/.env`,
    ]),
];

function bindService(site: Site, service: Node): void {
  const build = service.get('build');
  const context = site.at(withDefaults(build.text ?? build.get('context').text ?? '.'));
  if (build.exists) {
    context.bind(context.path(withDefaults(build.get('dockerfile').text ?? 'Dockerfile')));
    site.follow('widely', `${context.place.cwd}/${GAP}`, { manifests: IMAGE_MANIFESTS });
  }
  for (const item of service.get('env_file').items)
    site.follow('envFile', site.path(item.text ?? item.get('path').text ?? '.env'));
}

function bindFile(outer: Site, root: Node): void {
  const { path, text } = root.source;
  const site = outer.with({ loader: root.source });
  if (!site.bind(path)) return;
  const usesFolder = USES_FOLDER.test(text) || mountsFolder(root);
  // Its paths start beside it, or beside the first file of the command.
  for (const base of uniqueBy([site.at(site.folder.paths.dirname(path)), site], ({ place }) => place.cwd)) {
    if (usesFolder) base.follow('widely', GAP, { manifests: ['package.json'] });
    for (const [, service] of root.get('services').entries) bindService(base, service);
    for (const file of root
      .get('configs')
      .entries.flatMap(([, config]) => base.ownPath(config.get('file').text ?? '') ?? []))
      base.follow('operand', file);
  }
}

function bindFiles(site: Site, names: readonly string[], envFiles: readonly string[]): void {
  const { folder } = site;
  const files = names.map((name) => site.path(name));
  if (files.some(isComputed) || names.includes('-')) {
    site.follow('widely', GAP, { manifests: ['package.json'] });
    bindFitting(site, /\.ya?ml$/, /^(\{\s*)?["']?(services|include)["']?:/m);
  }
  const roots = composeTrees(
    folder,
    files.filter((file) => !isComputed(file)),
  );
  site.binding.budget.spend(roots.length, 'tokens');
  for (const root of roots) bindFile(site, root);
  const filled = ['COMPOSE_FILE', ...roots.flatMap(variablesIn)];
  const beside = roots.flatMap((root) =>
    envFilesOf(root).map((name) => folder.paths.resolve(root.source.path, '..', name)),
  );
  for (const file of new Set([...envFiles.map((name) => site.path(name)), ...beside])) bindEnvFile(site, file, filled);
}

export function compose({ site }: Call, args: readonly string[]): void {
  const parsed = parseOptions(args, DOCKER_OPTIONS);
  if (STARTS_NOTHING.test(parsed.operands[0] ?? '')) return;
  site.binding.notCovered.add("a container image's content");
  if (parsed.operands.some((word) => /^(-v|--volume)\b/.test(word)))
    site.follow('widely', GAP, { manifests: ['package.json'] });
  const [named, envFiles] = [parsed.all('-f', '--file'), ['.env', ...parsed.all('--env-file')]];
  const start = site.at(parsed.last('--project-directory'));
  for (const name of named) for (const here of directoriesWith(site, name)) bindFiles(here, [name], envFiles);
  // The files' own paths then start in the project's directory.
  if (named.length > 0 && start.place.cwd !== site.place.cwd)
    bindFiles(
      start,
      named.map((name) => site.path(name)),
      envFiles,
    );
  if (named.length > 0) return;
  const places = isComputed(start.place.cwd) ? COMPOSE_FILES.flatMap((name) => directoriesWith(start, name)) : [start];
  for (const here of places) bindFiles(here, usualComposeFiles(site.folder, here.place.cwd), envFiles);
  site.binding.variables.each('COMPOSE_FILE', (value) => bindFiles(site, composeFilesIn(value), envFiles));
}
