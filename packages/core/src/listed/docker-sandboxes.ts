import type { Declaration, Found, Project, Tool } from '../clients/shared/client.ts';
import { helper, onStep } from '../clients/shared/helper-launches.ts';
import { keyOfText } from '../clients/shared/key-of-text.ts';
import { listedServers } from '../clients/shared/prompts.ts';
import { broadPaths } from '../clients/shared/settings.ts';
import { lineOrArgv, word } from '../clients/shared/words.ts';
import type { Node } from '../model/tree.ts';

const ON_HOST = onStep('on your machine when you create or start the sandbox');

/** Secrets, registries and lifecycle steps all have their `command` run outside the sandbox. */
function commands(node: Node, key: readonly string[]): Declaration[] {
  const command = node.get('command');
  const invocation = { ...lineOrArgv(command), cwd: word(node.get('workdir')) };
  const own = helper([...key, keyOfText(JSON.stringify(command.toJson()))], node, invocation, ON_HOST);
  const below = node.entries.flatMap(([name, member]) => commands(member, node.isArray ? key : [...key, name]));
  return [...own.map((found) => ({ ...found, name: key.join('.') })), ...below];
}

function* environmentFile(root: Node, project: Project): Generator<Found> {
  for (const key of ['secrets', 'registries', 'lifecycle']) yield* commands(root.get(key), [key]);
  yield* listedServers(root.get('mcp'), 'servers', () => ON_HOST);
  const extra = root.get('additionalWorkspaces').entries.map(([index]) => ['additionalWorkspaces', index]);
  for (const key of [['workspace'], ...extra])
    yield* broadPaths(root, root.get(...key).isObject ? [...key, 'path'] : key, project);
}

export const dockerSandboxes: Tool = {
  id: 'docker-sandboxes',
  name: 'Docker Sandboxes',
  evidence: 'docs',
  files: [
    { paths: ['sbxenv.yaml', '.sbxenv.yaml', 'sbxenv.yml', '.sbxenv.yml'], syntax: 'yaml', read: environmentFile },
  ],
};
