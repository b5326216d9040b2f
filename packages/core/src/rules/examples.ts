import type { Json } from '../model/tree.ts';
import type { Example } from './rule.ts';

export const entry = (server: Json): Example => ({ '.mcp.json': { mcpServers: { docs: server } } });

export const server = (command: string, ...args: string[]): Example => entry({ command, args });

export const PINNED = { command: 'npx', args: ['-y', 'docs-mcp@1.2.3'] };

export const claudeSettings = (settings: Json): Example => ({ '.claude/settings.json': settings });

export const vscodeSettings = (settings: Json): Example => ({ '.vscode/settings.json': settings });

/** A saved `tools/list` result with one tool. */
export const tool = (name: string, description: string): Example => ({
  'tools.json': { tools: [{ name, description }] },
});
