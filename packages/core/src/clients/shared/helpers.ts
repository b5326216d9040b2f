import type { Invocation, LaunchKind } from '../../model/launch.ts';
import type { Node } from '../../model/tree.ts';
import type { ConfigFile, Declaration, Project } from './client.ts';
import { projectVariables } from './hooks.ts';
import { AT_AGENT_START, serverInvocation } from './servers.ts';
import { lineOrArgv } from './words.ts';

export type Timing = Pick<Declaration, 'trigger' | 'when'>;

export const onAction = (when: string): Timing => ({ trigger: 'agent-action', when });

export function helper(
  key: readonly string[],
  node: Node,
  invocation: Invocation,
  timing: Timing = AT_AGENT_START,
): Declaration[] {
  return invocation.command?.text ? [{ kind: 'helper', key, name: key.join('.'), node, invocation, ...timing }] : [];
}

/** A setting whose value is a command, or an object with one. */
export function commandSetting(root: Node, key: readonly string[], project: Project, timing?: Timing): Declaration[] {
  const node = root.get(...key);
  const invocation = lineOrArgv(node.isObject ? node.get('command') : node);
  return helper(key, node, invocation, timing).map((found) => ({ ...found, provided: projectVariables(project) }));
}

/** A name-to-entry map of language servers or formatters. */
export function programs(root: Node, key: readonly string[], timing?: Timing): Declaration[] {
  return root
    .get(...key)
    .entries.flatMap(([name, entry]) => helper([...key, name], entry, serverInvocation(entry), timing));
}

/** Files that a client runs just because they are there. */
export function codeFiles(
  paths: readonly string[],
  loads: Invocation['loads'],
  timing: Timing = AT_AGENT_START,
  kind: LaunchKind = 'helper',
): ConfigFile {
  return {
    paths,
    syntax: 'text',
    read: (root, { folder, base }) => {
      const name = folder.relative(root.source.path, base);
      const invocation = { command: { text: name, span: root.source.span(0, root.source.line(1).length) }, loads };
      // The file itself is bound through the script that it is.
      return [{ kind, key: [], name, node: root, definition: name, invocation, ...timing }];
    },
  };
}
