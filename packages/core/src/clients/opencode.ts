import type { Client } from './shared/client.ts';
import { inUserDirectory, opencodeFiles } from './shared/opencode-family.ts';
import { configHome } from './shared/user-folders.ts';
import { opencodeStart } from './starts/opencode.ts';

export const opencode: Client = {
  id: 'opencode',
  name: 'opencode',
  evidence: 'ran',
  programs: ['opencode'],
  start: opencodeStart,
  homes: ['.config/opencode'],
  looksUpTo: 'the repository',
  user: (host) => ({ directory: `${configHome(host)}/opencode`, configs: inUserDirectory('opencode') }),
  files: opencodeFiles('opencode'),
};
