import { baseOf, includedBy } from '../../lookup/compose.ts';
import { ENGINE_SOCKET } from '../../lookup/privileges.ts';
import { credentialFile, isWholeDisk } from '../../lookup/users-files.ts';
import type { LaunchKind } from '../../model/launch.ts';
import type { Node } from '../../model/tree.ts';
import { brief } from '../../text/visible.ts';
import type { Declaration, Expansion, Found, LooseSetting, Project } from '../shared/client.ts';
import { helper, type Timing } from '../shared/helper-launches.ts';
import { filesAt } from '../shared/referrals.ts';
import { servers } from '../shared/servers.ts';
import { setting } from '../shared/settings.ts';
import { editorVariables, inTurn } from '../shared/variables.ts';
import { lineOrArgv } from '../shared/words.ts';

const localNames: Expansion = (text) =>
  text.replaceAll('${localWorkspaceFolder', '${workspaceFolder').replaceAll('${localEnv:', '${env:');

export const DEV_CONTAINER_FILES = [
  '.devcontainer.json',
  '.devcontainer/devcontainer.json',
  '.devcontainer/*/devcontainer.json',
];

const expansion = inTurn(localNames, editorVariables);

/** The container knows the folder by another path. */
export function fromContainer(root: Node): (text: string) => string {
  const workspace = root.get('workspaceFolder').string?.replace(/(?<=.)\/$/, '');
  return (text) =>
    (workspace && workspace.length > 1 ? text.replaceAll(`${workspace}/`, './') : text).replace(
      /\$\{containerWorkspaceFolder\}|(?<![\w./])\/workspaces\/[^\s/]+(?=\/)/g,
      '.',
    );
}

/** A lifecycle command is a line, a list of words, or a map of either. */
export function lifecycleCommands(root: Node, name: string, timing: Timing, kind: LaunchKind): Declaration[] {
  const command = root.get(name);
  const keys = command.isObject ? command.entries.map(([part]) => [name, part]) : [[name]];
  return keys
    .flatMap((key) => helper(key, root.get(...key), lineOrArgv(root.get(...key)), timing, kind))
    .map((found) => ({ ...found, expansion }));
}

/** The paths on this machine that a list of mounts, or of Docker's arguments, hands to the container. */
function mountedPaths({ items }: Node): string[] {
  return items.map((item, index) => {
    const isVolume = /^(-v|--volume)$/.test(items[index - 1]?.text ?? '') || /^(-v|--volume)=/.test(item.text ?? '');
    // People write both names, since one of them is empty on each system.
    const text = (item.text ?? `source=${item.get('source').text}`).replace(
      /(\$\{(localEnv|env):(HOME|USERPROFILE)\})+/g,
      '~',
    );
    return (isVolume ? /^(?:-[\w-]+=)?([^:]*)/ : /(?:^|[,=])(?:source|src)=([^,]*)/).exec(text)?.[1] ?? '';
  });
}

const CONTROLS = 'lets the dev container control your machine';

/** Debuggers' set-ups commonly add capabilities, so only the two plain cases count here. */
const controls = ({ items }: Node): boolean =>
  items.some(
    (item) =>
      item.value === true ||
      item.value === '--privileged' ||
      ENGINE_SOCKET.test(item.text ?? item.get('source').text ?? ''),
  );

function wideMounts(root: Node, key: readonly string[], paths: readonly string[], home: string): LooseSetting[] {
  const path = paths.find((each) => isWholeDisk(each, home) || credentialFile(each, home));
  if (!path) return [];
  const effect = `gives the dev container ${isWholeDisk(path, home) ? 'all of' : 'your credentials in'} ${brief(path)}`;
  return [
    {
      kind: 'setting',
      name: key.join('.'),
      key: [...key, 'paths'],
      node: root.get(...key),
      concern: 'broad-access',
      effect,
    },
  ];
}

/** `only` is the one service that is taken from such a file. */
function composeFileAt(from: Node, path: string | undefined, { folder }: Project, only?: string): Found[] {
  const read = (root: Node, project: Project): Generator<Found> => composeFile(root, project, only);
  return filesAt(
    folder,
    folder.paths.dirname(from.source.path),
    path,
    { syntax: 'yaml', read },
    `services ${only ?? ''}`,
  );
}

function* composeFile(root: Node, project: Project, only?: string): Generator<Found> {
  for (const path of only ? [] : includedBy(root)) yield* composeFileAt(root, path, project);
  for (const [name, service] of root.get('services').entries) {
    if (only && name !== only) continue;
    const base = baseOf(service);
    yield* composeFileAt(root, base.file ?? (only && base.name ? root.source.path : undefined), project, base.name);
    const sources = service
      .get('volumes')
      .items.map((volume) => volume.text?.split(':')[0] ?? volume.get('source').text ?? '');
    yield* wideMounts(root, ['services', name, 'volumes'], sources, project.folder.host.home);
    for (const key of ['privileged', 'volumes'])
      yield* setting(root, ['services', name, key], controls, 'privileged-container', CONTROLS);
  }
}

/** Of a dev container's lifecycle commands only `initializeCommand` runs on the host. The others are listed. */
export function* devContainer(root: Node, project: Project): Generator<Found> {
  const { host } = project.folder;
  const when = 'on your machine when the folder is reopened in its dev container';
  yield* lifecycleCommands(root, 'initializeCommand', { trigger: 'open', when }, 'task');
  for (const key of ['mounts', 'runArgs', 'workspaceMount'])
    yield* wideMounts(root, [key], mountedPaths(root.get(key)), host.home);
  for (const { text } of root.get('dockerComposeFile').items) yield* composeFileAt(root, text, project);
  for (const key of ['privileged', 'runArgs', 'mounts'])
    yield* setting(root, [key], controls, 'privileged-container', CONTROLS);
  yield* servers(root, ['customizations', 'vscode', 'mcp', 'servers'], () => ({
    expansion: inTurn(fromContainer(root), expansion),
    when: 'on a chat message in the dev container',
  }));
}
