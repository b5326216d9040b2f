import { type Found, jsonFiles, type Project, type Tool } from '../clients/shared/client.ts';
import { codeFile, onStep } from '../clients/shared/helper-launches.ts';
import { filesAt } from '../clients/shared/referrals.ts';
import { DEV_CONTAINER_FILES, lifecycleCommands } from '../clients/vscode/dev-container.ts';
import type { Node } from '../model/tree.ts';

const COMMANDS = [
  'onCreateCommand',
  'updateContentCommand',
  'postCreateCommand',
  'postStartCommand',
  'postAttachCommand',
];
const IN_CONTAINER = onStep('inside the dev container when you reopen the folder there');

function* inContainer(root: Node, { folder, base }: Project): Generator<Found> {
  // The container knows the folder by another path.
  const workspace = root.get('workspaceFolder').string?.replace(/(?<=.)\/$/, '');
  const here = (text: string): string =>
    (workspace && workspace.length > 1 ? text.replaceAll(`${workspace}/`, './') : text).replace(
      /\$\{containerWorkspaceFolder\}|(?<![\w./])\/workspaces\/[^\s/]+(?=\/)/g,
      '.',
    );
  for (const found of COMMANDS.flatMap((name) => lifecycleCommands(root, name, IN_CONTAINER, 'container-command')))
    yield { ...found, expansion: here, provided: { PWD: base, OSTYPE: 'linux-gnu' } };

  const install = {
    syntax: 'text',
    read: codeFile('shell', IN_CONTAINER, 'container-command'),
    inside: ['install.sh'],
  } as const;
  for (const [feature] of root.get('features').entries.filter(([name]) => name.startsWith('.')))
    yield* filesAt(folder, folder.paths.dirname(root.source.path), feature, install, 'feature');
}

export const devContainers: Tool = {
  id: 'dev-containers',
  name: 'Dev Containers',
  evidence: 'docs',
  files: [jsonFiles(DEV_CONTAINER_FILES, inContainer)],
};
