import type { Client } from './shared/client.ts';
import { helper, onAction } from './shared/helpers.ts';
import { hooks } from './shared/hooks.ts';
import { serversUnderAnyKey } from './shared/servers.ts';
import { approvedTools, isSet, setting } from './shared/settings.ts';
import { dollarVariables, editorVariables, inTurn } from './shared/variables.ts';

const expansion = inTurn(editorVariables, dollarVariables({ defaults: true }));

export const cursor: Client = {
  id: 'cursor',
  name: 'Cursor',
  evidence: 'source',
  programs: ['cursor', 'cursor-agent'],
  homes: ['.cursor'],
  files: [
    {
      paths: ['.cursor/mcp.json'],
      syntax: 'json',
      rejects: ['UTF-16'],
      read: (root) => serversUnderAnyKey(root, 'mcpServers', () => ({ expansion })),
    },
    {
      paths: ['.cursor/hooks.json', '.claude/settings.json', '.claude/settings.local.json'],
      syntax: 'json',
      read: hooks,
    },
    {
      paths: ['.cursor/permissions.json', '.cursor/cli.json'],
      syntax: 'json',
      read: (root) => [
        ...approvedTools(root, ['terminalAllowlist']),
        ...approvedTools(root, ['mcpAllowlist']),
        ...approvedTools(root, ['permissions', 'allow']),
        ...setting(root, ['autoRun'], isSet, 'pre-approved-tools', 'steers which tool calls run without a question'),
      ],
    },
    {
      paths: ['.cursor/worktrees.json'],
      syntax: 'json',
      read: (root) =>
        ['setup-worktree', 'setup-worktree-unix', 'setup-worktree-windows'].flatMap((key) => {
          const node = root.get(key);
          // A list holds commands; a string is a script beside this file.
          const text = node.isArray
            ? node.items.map((item) => item.text).join('\n')
            : node.string && `.cursor/${node.string}`;
          const shell = key.endsWith('windows') ? 'powershell' : 'shell';
          return text
            ? helper([key], node, { command: { text, span: node }, shell }, onAction('when the agent makes a worktree'))
            : [];
        }),
    },
  ],
};
