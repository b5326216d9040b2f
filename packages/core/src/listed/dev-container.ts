import { type Declaration, type Found, jsonFiles, type Project, type Tool } from '../clients/shared/client.ts';
import { codeFile, onStep } from '../clients/shared/helper-launches.ts';
import { filesAt } from '../clients/shared/referrals.ts';
import { DEV_CONTAINER_FILES, fromContainer, lifecycleCommands } from '../clients/vscode/dev-container.ts';
import { unique } from '../model/collections.ts';
import type { Node } from '../model/tree.ts';

const COMMANDS = [
  'onCreateCommand',
  'updateContentCommand',
  'postCreateCommand',
  'postStartCommand',
  'postAttachCommand',
];
const IN_CONTAINER = onStep('inside the dev container when you reopen the folder there');

const commandsIn = (root: Node): Declaration[] =>
  COMMANDS.flatMap((name) => lifecycleCommands(root, name, IN_CONTAINER, 'container-command'));

const FEATURE = [
  { syntax: 'text', read: codeFile('shell', IN_CONTAINER, 'container-command'), inside: ['install.sh'] },
  { syntax: 'json', read: commandsIn, inside: ['devcontainer-feature.json'] },
] as const;

function* inContainer(root: Node, { folder, base }: Project): Generator<Found> {
  // Only the mounts would tell for sure whether the container opens a directory inside the folder.
  const [, inside] =
    /^\/(?:workspaces\/[^/]+|(?!workspaces\/)[^/]+)\/(.+)/.exec(root.get('workspaceFolder').string ?? '') ?? [];
  const opened = folder.paths.join(base, inside ?? '');
  const expansion = fromContainer(root);
  for (const directory of unique([base, folder.owns(opened) && folder.isDirectory(opened) ? opened : base]))
    for (const found of commandsIn(root))
      yield { ...found, directory, expansion, provided: { PWD: directory, OSTYPE: 'linux-gnu' } };

  for (const [feature] of root.get('features').entries.filter(([name]) => name.startsWith('.')))
    for (const format of FEATURE)
      yield* filesAt(folder, folder.paths.dirname(root.source.path), feature, format, 'feature');
}

export const devContainers: Tool = {
  id: 'dev-containers',
  name: 'Dev Containers',
  evidence: 'docs',
  files: [jsonFiles(DEV_CONTAINER_FILES, inContainer)],
};
