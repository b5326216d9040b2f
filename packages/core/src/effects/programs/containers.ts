import { baseOf, composeFilesIn, composeTrees, includedBy, usualComposeFiles } from '../../lookup/compose.ts';
import { DOCKER_OPTIONS, DOCKER_RUN_OPTIONS } from '../../lookup/option-tables.ts';
import { groupsByKey } from '../../model/collections.ts';
import type { Node } from '../../model/tree.ts';
import { splitSpec } from '../../packages/names.ts';
import { parseOptions } from '../../syntax/options.ts';
import { firstIs, textsOf } from '../process/arguments.ts';
import type { Call, Process, Program } from '../process/process.ts';
import { literal, type Value } from '../process/values.ts';
import { BRIDGES } from './network.ts';
import { usePackage } from './node-packages.ts';

function mount(process: Process, volume: Value): void {
  const source =
    /(?:^|,)(?:source|src)=([^,]*)/.exec(volume.text)?.[1] ??
    /^(?:[A-Za-z]:(?=[\\/]))?(?:\$\{[^}]{0,200}\}|[^:])*/.exec(volume.text)?.[0];
  if (source) process.emit({ type: 'mounts', path: source }, volume);
}

/** For `exec` the first operand is a running container, not an image. */
function run({ stdin, process }: Call, args: readonly Value[], fromImage: boolean): void {
  const parsed = parseOptions(args, DOCKER_RUN_OPTIONS);
  for (const { name, value } of parsed.options) {
    if (['-v', '--volume', '--mount'].includes(name)) mount(process, value);
    else if (name === '-e' || name === '--env') process.assign(value);
    else if (name === '--env-file') process.noteRead(value);
    else process.emit({ type: 'container-option', option: name, value: value.text }, value);
  }
  const [image, ...command] = parsed.operands;
  if (image && fromImage) usePackage(process, image, 'oci');
  // The container has files of its own, so its paths do not lead into the folder.
  process.cwd = process.folder.paths.resolve('/proc/container');
  // A bridge's image starts the bridge. Nothing offline says what another one starts.
  const name = splitSpec('oci', image?.text ?? '').name.replace(/^.*\//, '');
  const usual = fromImage && BRIDGES.split(' ').includes(name) ? literal(name) : [];
  process.run([parsed.last('--entrypoint') ?? usual, command].flat(), stdin);
}

function compose(call: Call, args: readonly Value[]): void {
  const { process } = call;
  const parsed = parseOptions(args, DOCKER_OPTIONS);
  const [verb, ...rest] = parsed.operands;
  if (verb?.text === 'exec') return run(call, rest, false);
  if (!firstIs(parsed.operands, /^(run|up|start)$/)) return;
  const named = textsOf(parsed.all('-f', '--file'));
  process.emit({ type: 'project', tool: 'docker compose' });
  const set = process.variables.get('COMPOSE_FILE')?.text;
  const files = named.length > 0 ? named : set ? composeFilesIn(set) : usualComposeFiles(process.folder, process.cwd);
  const paths = files.flatMap((file) => process.path(file) ?? []);
  const servicesOf = (roots: readonly Node[]) => roots.flatMap((root) => root.get('services').entries);
  const services = servicesOf(composeTrees(process.folder, paths));
  process.trace.budget.spend(services.length, 'syntax');
  const byName = groupsByKey(services, ([name]) => name);
  const chosen = textsOf(rest).filter((name) => byName.has(name));
  const own = servicesOf(composeTrees(process.folder, paths, includedBy)).map(([name]) => name);
  const started = new Set(chosen.length > 0 ? chosen : own);
  for (const name of started)
    for (const [, service] of byName.get(name) ?? []) {
      readService(process, service);
      for (const other of servicesBehind(service)) started.add(other);
    }
}

/** Those that it starts with it, or takes its settings from. */
const servicesBehind = (service: Node): string[] => [
  ...service.get('depends_on').entries.map(([name, { text }]) => text ?? name),
  ...['links', 'volumes_from']
    .flatMap((key) => service.get(key).items)
    .flatMap(({ text }) => text?.split(':', 1) ?? []),
  baseOf(service).name ?? '',
];

function readService(process: Process, service: Node): void {
  for (const volume of service.get('volumes').items)
    mount(process.at(undefined, volume), literal(volume.text ?? volume.get('source').text ?? ''));
  for (const [key, option] of Object.entries({ privileged: '--privileged', pid: '--pid', cap_add: '--cap-add' }))
    for (const item of service.get(key).items)
      process.at(undefined, item).emit({ type: 'container-option', option, value: item.text ?? '' });
}

export const containers: Record<string, Program> = {
  'docker podman nerdctl': (call) => {
    const words = parseOptions(call.args, DOCKER_OPTIONS).operands;
    const [verb, ...args] = words[0]?.text === 'container' ? words.slice(1) : words;
    if (verb && ['run', 'create', 'exec'].includes(verb.text)) run(call, args, verb.text !== 'exec');
    else if (verb?.text === 'compose') compose(call, args);
  },
  'docker-compose podman-compose': (call) => compose(call, call.args),
};
