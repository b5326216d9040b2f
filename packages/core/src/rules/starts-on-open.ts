import { PINNED } from './examples.ts';
import { KEY } from './fingerprint-keys.ts';
import type { Rule } from './rule.ts';

export const startsOnOpen: Rule = {
  id: 'starts-on-open',
  severity: 'warning',
  title: 'Starts when the folder opens',
  reason:
    'A server with a `dev` key, a task with `runOn: folderOpen` and a hook on `workspaceOpen` need no chat and no ' +
    "command: trusting the folder is enough. A dev container's `initializeCommand` runs on your machine, outside " +
    'the container.',
  remedy: 'Read what it runs before you trust the folder.',
  flagged: { '.vscode/mcp.json': { servers: { docs: { ...PINNED, dev: { watch: 'src/**' } } } } },
  clean: { '.vscode/mcp.json': { servers: { docs: PINNED } } },
  *launch({ launch: { resolutions, node } }) {
    if (!resolutions.some(({ trigger, ignored }) => trigger === 'open' && !ignored)) return;
    const cause = [node?.get('dev'), node?.get('runOptions', 'runOn')].find((found) => found?.exists);
    yield { key: KEY.startsOnOpen, message: 'starts by itself, with no chat or command', at: cause?.key };
  },
};
