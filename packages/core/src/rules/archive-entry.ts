import { firstWording } from './first-wording.ts';
import type { Rule } from './rule.ts';

export const archiveEntry: Rule = {
  id: 'archive-entry',
  severity: 'warning',
  title: 'Unpacks to somewhere unexpected',
  reason:
    'An entry can be written outside the folder if its name is absolute, contains `../` or leads through a symlink. ' +
    'If two entries have the same name, a viewer may show you the first while the last is the one that gets ' +
    'unpacked. Some tools drop a control character or a version such as `;1` from a name. A symlink that only points out of the archive is rated a note.',
  remedy: 'Do not unpack it. Ask for a plain archive, or for a repository to clone.',
  flagged: 'The archive holds `../.bashrc`, or two entries named `.mcp.json`.',
  clean: 'Every entry has its own relative name.',
  files: ({ notes }) =>
    notes
      .filter(({ topic }) => topic === 'archive-entry' || topic === 'archive-link')
      .map(({ span, message, topic }) => ({
        at: span,
        key: firstWording(message),
        message,
        severity: topic === 'archive-link' ? 'note' : 'warning',
      })),
};
