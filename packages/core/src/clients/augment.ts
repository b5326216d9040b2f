import type { Client } from './shared/client.ts';
import { hooks } from './shared/hooks.ts';
import { usualServers } from './shared/usual-servers.ts';

export const augment: Client = {
  id: 'augment',
  name: 'Augment',
  evidence: 'third-party',
  programs: ['auggie'],
  homes: ['.augment'],
  files: [
    {
      paths: ['.augment/settings.json'],
      syntax: 'json',
      read: (root, project) => [...usualServers([]).read(root, project), ...hooks(root, project)],
    },
  ],
};
