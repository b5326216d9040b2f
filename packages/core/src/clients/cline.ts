import type { Client } from './shared/client.ts';
import { codeFiles, onAction } from './shared/helper-launches.ts';

const EVENTS = [
  'TaskStart',
  'TaskResume',
  'TaskCancel',
  'TaskComplete',
  'PreToolUse',
  'PostToolUse',
  'UserPromptSubmit',
  'PreCompact',
];
const hookFile = (event: string): string => `.clinerules/hooks/${event}`;

export const cline: Client = {
  id: 'cline',
  name: 'Cline',
  evidence: 'docs',
  programs: ['cline'],
  homes: ['.cline', 'Documents/Cline'],
  user: (host) => ({
    directory: `${host.home}/Documents/Cline`,
    configs: Object.fromEntries(EVENTS.map((event) => [`Hooks/${event}`, hookFile(event)])),
  }),
  files: [
    codeFiles(
      [
        ...EVENTS.flatMap((event) => [hookFile(event), `${hookFile(event)}.ps1`]),
        ...EVENTS.map((event) => `.cline/hooks/${event}`),
      ],
      'executable',
      onAction('on the event that it is named after'),
      'hook',
    ),
  ],
};
