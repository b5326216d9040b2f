import { ENGINE_SOCKET } from '../../commands/process/privileges.ts';
import type { Node } from '../../model/tree.ts';
import type { Declaration, Expansion, LooseSetting } from '../shared/client.ts';
import { servers } from '../shared/servers.ts';
import { setting } from '../shared/settings.ts';
import { editorVariables, inTurn } from '../shared/variables.ts';
import { lineOrArgv } from '../shared/words.ts';

const localNames: Expansion = (text) =>
  text.replaceAll('${localWorkspaceFolder', '${workspaceFolder').replaceAll('${localEnv:', '${env:');

/** Of a dev container's lifecycle commands only `initializeCommand` runs on the host. */
export function* devContainer(root: Node): Generator<Declaration | LooseSetting> {
  const expansion = inTurn(localNames, editorVariables);
  const command = root.get('initializeCommand');
  const parts = command.isObject
    ? command.entries.map(([name, node]) => ({ key: [name], node }))
    : [{ key: [], node: command }];
  for (const { key: part, node } of parts) {
    const key = ['initializeCommand', ...part];
    const invocation = lineOrArgv(node);
    const when = 'on your machine when the folder is reopened in its dev container';
    if (invocation.command?.text)
      yield { kind: 'task', key, name: key.join('.'), node, trigger: 'open', when, invocation, expansion };
  }
  // Debuggers' set-ups commonly add capabilities, so only the two plain cases count here.
  const controls = ({ items }: Node): boolean =>
    items.some(
      (item) =>
        item.value === true ||
        item.value === '--privileged' ||
        ENGINE_SOCKET.test(item.text ?? item.get('source').text ?? ''),
    );
  for (const key of ['privileged', 'runArgs', 'mounts'])
    yield* setting(root, [key], controls, 'privileged-container', 'lets the dev container control your machine');
  yield* servers(root, ['customizations', 'vscode', 'mcp', 'servers'], () => ({
    expansion,
    when: 'on a chat message in the dev container',
  }));
}
