import type { Client } from './shared/client.ts';
import { opencodeFiles } from './shared/opencode-family.ts';

export const opencode: Client = {
  id: 'opencode',
  name: 'opencode',
  evidence: 'ran',
  programs: ['opencode'],
  homes: ['.config/opencode'],
  files: opencodeFiles('opencode'),
};
