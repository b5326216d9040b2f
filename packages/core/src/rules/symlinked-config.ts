import { notesOn, type Rule } from './rule.ts';

export const symlinkedConfig: Rule = {
  id: 'symlinked-config',
  severity: 'note',
  title: 'Is a symlink',
  reason:
    'Clients follow the link, so the text that counts is somewhere else and may change without this path showing ' +
    'up in a diff.',
  remedy: 'Review the file that it points to.',
  flagged: '`.mcp.json` is a symlink to `config/servers.json`.',
  clean: '`.mcp.json` is a regular file.',
  files: notesOn('symlink'),
};
