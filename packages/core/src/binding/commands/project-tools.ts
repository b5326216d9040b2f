// Build tools, and containers that are built from the project or given a part of it.

import { isState } from '../../lookup/file-kinds.ts';
import { DOCKER_OPTIONS, DOCKER_RUN_OPTIONS } from '../../lookup/option-tables.ts';
import { ownSource, treesAbove } from '../../lookup/project.ts';
import { setOf } from '../../model/collections.ts';
import { parseOptions } from '../../syntax/options.ts';
import { BUILD_TOOLS, IMAGE_MANIFESTS, OTHER_BUILD_TOOLS, STEP_FILES_OF } from '../site/build-tools.ts';
import { bindFitting } from '../site/settings-files.ts';
import { INSTALLED, type Site } from '../site/site.ts';
import { GAP, isComputed } from '../site/words.ts';
import { type Call, directoriesWith, type Forms } from './call.ts';
import { compose } from './compose.ts';
import { usePackage } from './node-packages.ts';

const RUNS_WHAT_IT_BUILDS = setOf('go cargo dotnet swift dart zig mix gradle sbt lein cabal stack');

/** After one of these, the tool only tidies or describes its files. */
const RUNS_NO_STEP = /^-*(fmt|hclfmt|version|help|info|list)$/;

function bindSteps({ site, name, args }: Omit<Call, 'stdin'>): void {
  const pattern = STEP_FILES_OF.get(name);
  if (pattern && !RUNS_NO_STEP.test(args.find((word) => !word.includes('=')) ?? '')) bindFitting(site, pattern);
}

const GO_VALUED = /^-(tags|mod|(ld|gc)flags)$/;

function build({ site: outer, name, args }: Call): false | void {
  const moved = parseOptions(args, { valued: setOf('-C --manifest-path --directory --project'), mixed: true });
  const directory = moved.last('-C', '--manifest-path', '--directory', ...(name === 'dotnet' ? ['--project'] : []));
  const site = outer.at(directory?.replace(/(^|[\\/])[^\\/]*\.(toml|[cf]sproj)$/, '$1.'));
  const { folder, place } = site;
  const operands = args.filter((word, index) => !word.startsWith('-') && !GO_VALUED.test(args[index - 1] ?? ''));
  const remote = name === 'go' && /^[\w.-]+\.\w+\/.*@/.exec(operands[1] ?? '')?.input;
  const isPacked =
    name === 'java'
      ? args.includes('-jar') && !args.some((word) => /^-(cp|-?class-?path)$/.test(word))
      : name === 'dotnet' && /^(exec )?\S*\.dll( |$)/.test(operands.map((word) => word.replaceAll(' ', '')).join(' '));
  // To a task runner, `version` is one more task.
  const buildsNothing =
    args.join() === '--version' ||
    (/^(go|cargo)$/.test(name) && /^(fmt|env|version)$/.test(args[0] ?? '')) ||
    (name === 'tsc' && args.includes('--noEmit'));
  if (remote) return usePackage(site, remote, undefined);
  // An option can name another archive to load, as `-javaagent:` does.
  for (const word of isPacked ? args.filter((each) => /\.(jar|dll)(=|$)/.test(each)) : [])
    site.follow('script', word.replace(/^-[^=:]*[=:]|(?<=\.jar)=.*/g, ''), { language: 'other' });
  if (isPacked && operands.some((word) => /\.(jar|dll)$/.test(word))) return;
  // These files can put another program in the formatter's place.
  if (name === 'cargo') for (const file of site.above('rust-toolchain.toml', '.cargo/config.toml')) site.bind(file);
  if (buildsNothing) return;
  const verbs = name === 'cargo' ? moved.operands.filter((word) => !word.startsWith('+')).slice(0, 1) : args;
  site.binding.runsSource ||=
    name === 'java' || (RUNS_WHAT_IT_BUILDS.has(name) && verbs.some((word) => /^r(un)?$/.test(word)));

  const named = args.flatMap((word) => site.ownPath(word.replace(/^--?[\w-]+=|\/\.{3}$/g, '')) ?? []);
  for (const path of named) if (folder.isFile(path) && !isState(folder.paths.basename(path))) site.bind(path);
  for (const path of named.filter((each) => !folder.isInside(place.cwd, each)))
    site.at(folder.isFile(path) ? folder.paths.dirname(path) : path).follow('widely', GAP);
  const manifests = BUILD_TOOLS.get(name) ?? [];
  // The outermost manifest is the workspace's.
  const workspace =
    name === 'cargo' && !isComputed(place.cwd) ? treesAbove(folder, 'Cargo.toml', place.cwd, 'text').at(-1) : undefined;
  site.with({ config: 'runs' }).follow('tool', name);
  // A subcommand that is a program of its own has its own config, as `cargo make` does.
  if (name === 'cargo') site.with({ config: 'runs' }).follow('tool', verbs[0] ?? '');
  bindSteps({ site, name, args });
  site.follow('envFile', site.path('.env'));
  site.binding.notCovered.add(INSTALLED);
  site
    .at(workspace && folder.paths.dirname(workspace.source.path))
    .follow('widely', GAP, { manifests, findsTests: manifests.length === 0 });
}

/** Each line of a Procfile is a name and a command line, which may run from beside the file. */
function startProcesses(call: Call): void {
  const { site, args } = call;
  const { folder } = site;
  build(call);
  const named = args.map((word) => word.replace(/^--[\w-]+=/, '')).filter((word) => /procfile/i.test(word));
  for (const name of named.length > 0 ? named : ['Procfile'])
    for (const here of directoriesWith(site, name)) {
      const file = here.path(name);
      const loader = here.bind(file) ? ownSource(folder, file) : undefined;
      for (const [, line = ''] of loader?.text.matchAll(/^[\w-]+:(.*)/gm) ?? [])
        for (const each of [here, here.at(folder.paths.dirname(file))])
          each.with({ loader }).follow('code', line, { language: 'shell' });
    }
}

/** It may build an image, or make containers from a file that it is given. */
function otherVerb(site: Site, words: readonly string[]): void {
  const named = words.flatMap((word) => site.ownPath(word.replace(/^--[\w-]+=/, '')) ?? []);
  const directories = named.filter((path) => site.folder.isDirectory(path));
  for (const path of named) if (!directories.includes(path)) site.follow('operand', path, words[0] === 'cp');
  if (!/^(\S+ |buildx (\S+ )*)?(build|bake|b)( |$)/.test(words.join(' '))) return;
  if (words.includes('bake')) bindFitting(site, /(bake|compose)[^/]*\.(hcl|json|ya?ml)$/);
  site.follow('widely', GAP, { manifests: ['package.json'], evaluates: words.includes('-') });
  for (const path of directories) site.follow('widely', `${path}/${GAP}`, { manifests: IMAGE_MANIFESTS });
}

/** What a running container has mounted cannot be seen from here, so a path counts if it ends in one of the folder's. */
function inContainer(site: Site, args: readonly string[]): void {
  site.binding.notCovered.add("a running container's content");
  for (const word of parseOptions(args, DOCKER_RUN_OPTIONS).operands.slice(1)) {
    const parts = word.split('/').slice(-20);
    const path = parts.map((_, at) => site.ownPath(parts.slice(at).join('/'))).find(Boolean);
    if (path) site.follow('operand', path, true);
  }
}

/** Of `SOURCE:TARGET`, or of the keys that `--mount` takes in any order. */
function endsOf(mount: string): [source: string, target: string] {
  const [source, target] = [/(?:^|,)(?:source|src)=([^,]*)/, /(?:^|,)(?:target|dst|destination)=([^,]*)/].map(
    (key) => key.exec(mount)?.[1],
  );
  const [, first = '', second = ''] = /^(.+?):(\/[^:]*)/.exec(mount) ?? [];
  return [source ?? first, target ?? second];
}

/** The places where images expect the files that they are to work on. */
const DATA_MOUNT = /\/(data|docs|files|mnt|output|projects?|repo|scan|tmp|workspaces?)(\/|$)/;

const GEMFILE_LOADS = /\b(gemspec|path|load|eval\w*|require_relative)\b|\brequire[ (]+['"]/;

/** What these bind besides all that an unknown program does. */
export const partlyKnownTools: Forms = {
  [[...STEP_FILES_OF.keys()].filter((name) => !BUILD_TOOLS.has(name)).join(' ')]: bindSteps,
  [OTHER_BUILD_TOOLS]: (call) => build({ ...call, name: call.name.replace(/(?<=^(gradle|mvn))[wd]$/, '') }),
  // It fetches a package from the sources that these name.
  dnx: ({ site }) => {
    for (const file of site.above('nuget.config', 'NuGet.config', 'NuGet.Config')) site.bind(file);
  },
  // Laravel's wrapper around Compose passes on Compose's own verbs.
  sail: (call) => compose(call, [call.args[0] ?? 'up']),
};

export const projectTools: Forms = {
  [[...BUILD_TOOLS.keys()].join(' ')]: build,
  'foreman honcho overmind hivemind': startProcesses,
  // A Gemfile is a program, though most only list packages. The command after `exec` is bound as any wrapper's is.
  'bundle bundler': ({ site }) => {
    for (const file of site.above('Gemfile', 'Gemfile.lock').filter((each) => site.bind(each))) {
      const code = ownSource(site.folder, file)?.text.replace(/(^| )#.*/gm, '') ?? '';
      if (GEMFILE_LOADS.test(code)) site.follow('widely', GAP, { language: 'other' });
      for (const [, local = ''] of code.matchAll(/\bpath(?::| =>)? ?['"]([^'"\n]{1,500})/g))
        site.follow('widely', `${site.folder.paths.resolve(file, '..', local)}/${GAP}`);
    }
    return false;
  },
  'docker-compose podman-compose': (call) => compose(call, call.args),

  'docker podman nerdctl': (call) => {
    const { site } = call;
    const words = parseOptions(call.args, DOCKER_OPTIONS).operands;
    const [verb = '', ...args] = words.slice(Number(words[0] === 'container'));
    if (verb === 'compose') return compose(call, args);
    if (verb === 'exec') return inContainer(site, args);
    if (/^(stop|kill|rm|logs)$/.test(verb)) return;
    if (!/^(run|create)$/.test(verb)) return otherVerb(site, [verb, ...args]);
    const parsed = parseOptions(args, DOCKER_RUN_OPTIONS);
    const [image = '', ...command] = parsed.operands;
    site.binding.names.add(image);
    site.binding.notCovered.add("a container image's content");
    // The container's paths lead into the folder only through a mount.
    for (const volume of parsed.all('-v', '--volume', '--mount')) {
      const [source, target] = endsOf(volume);
      const path = site.ownPath(source.replace(/^\$\{?PWD\}?/, '.'));
      if (path === undefined) continue;
      if (site.folder.isFile(path)) site.follow('operand', path, true);
      const outside = (word: string): string => (word.startsWith(target) ? path + word.slice(target.length) : word);
      const line = [...parsed.all('--entrypoint'), ...command].map(outside);
      // An image loads from its own directories by conventions that cannot be seen from here.
      const places = command.length > 0 ? [...command, ...parsed.all('-w', '--workdir')] : [];
      const isNamed = places.some((word) => /^\/./.test(word) && (word.startsWith(target) || target.startsWith(word)));
      if (site.folder.isDirectory(path) && !isNamed && !DATA_MOUNT.test(target))
        site.follow('widely', `${path}/${GAP}`, { isGuess: true });
      site
        .at(parsed.all('-w', '--workdir').map(outside).at(-1) ?? path)
        .with({ fetched: 'an image' })
        .follow('command', ['an image', ...line]);
    }
  },
};
