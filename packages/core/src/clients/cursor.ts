import { setOf } from '../model/collections.ts';
import { parseOptions } from '../syntax/options.ts';
import { approvedTools } from './shared/approvals.ts';
import { type Client, jsonFiles } from './shared/client.ts';
import { helper, onAction, withRoot } from './shared/helper-launches.ts';
import { hooks } from './shared/hooks.ts';
import { permissionRules } from './shared/protections.ts';
import { serversUnderAnyKey } from './shared/servers.ts';
import { isSet, preApproves } from './shared/settings.ts';
import { dollarVariables, editorVariables, inTurn } from './shared/variables.ts';

const expansion = inTurn(editorVariables, dollarVariables({ defaults: true }));

export const cursor: Client = {
  id: 'cursor',
  name: 'Cursor',
  evidence: 'source',
  programs: ['agent', 'cursor-agent'],
  editors: ['cursor'],
  start: {
    marks: ['CURSOR_AGENT'],
    placeOf: (args) => {
      const flags = parseOptions(args, { valued: setOf('--workspace'), mixed: true });
      return {
        directory: flags.last('--workspace'),
        unknown: flags.has('-w', '--worktree') ? '--worktree' : undefined,
      };
    },
  },
  homes: ['.cursor'],
  files: [
    jsonFiles(['.cursor/mcp.json'], (root) => serversUnderAnyKey(root, 'mcpServers', () => ({ expansion })), [
      'UTF-16',
    ]),
    jsonFiles(['.cursor/hooks.json', '.claude/settings.json', '.claude/settings.local.json'], hooks),
    {
      paths: ['.cursor/permissions.json', '.cursor/cli.json'],
      syntax: 'json',
      protections: permissionRules,
      read: (root) => [
        ...approvedTools(root, ['terminalAllowlist'], true),
        ...approvedTools(root, ['mcpAllowlist']),
        ...approvedTools(root, ['permissions', 'allow']),
        ...preApproves(root, ['autoRun'], isSet, 'steers which tool calls run without a question'),
      ],
    },
    {
      paths: ['.cursor/worktrees.json'],
      syntax: 'json',
      read: (root, { base }) =>
        ['setup-worktree', 'setup-worktree-unix', 'setup-worktree-windows'].flatMap((key) => {
          const node = root.get(key);
          // A list holds commands; a string is a script beside this file.
          const text = node.isArray
            ? node.items.map((item) => item.text).join('\n')
            : node.string && `.cursor/${node.string}`;
          const shell = key.endsWith('windows') ? 'powershell' : 'shell';
          const invocation = { command: { text: text ?? '', span: node }, shell } as const;
          const found = helper([key], node, invocation, onAction('when the agent makes a worktree'));
          return withRoot(found, base, 'ROOT_WORKTREE_PATH');
        }),
    },
  ],
};
