import { PINNED } from './examples.ts';
import type { Rule } from './rule.ts';

export const startsOnOpen: Rule = {
  id: 'starts-on-open',
  severity: 'warning',
  title: 'Starts when the folder opens',
  reason:
    'A server with a `dev` key, a task with `runOn: folderOpen` and a hook on `workspaceOpen` all start as soon as ' +
    "you open the trusted folder, without a chat message or a command. A dev container's `initializeCommand` is " +
    'flagged too, because it runs on your machine and not inside the container.',
  remedy: 'Read what it runs before you trust the folder.',
  flagged: { '.vscode/mcp.json': { servers: { docs: { ...PINNED, dev: { watch: 'src/**' } } } } },
  clean: { '.vscode/mcp.json': { servers: { docs: PINNED } } },
  *launch({ launch: { resolutions, node } }) {
    if (!resolutions.some(({ trigger, ignored }) => trigger === 'open' && !ignored)) return;
    const cause = [node?.get('dev'), node?.get('runOptions', 'runOn')].find((found) => found?.exists);
    yield { key: 'starts by itself, with no chat or command', at: cause?.key };
  },
};
