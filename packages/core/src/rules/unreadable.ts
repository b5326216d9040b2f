import { firstWording } from './first-wording.ts';
import type { Rule } from './rule.ts';

export const unreadable: Rule = {
  id: 'unreadable',
  severity: 'warning',
  title: 'Cannot be read in full',
  reason:
    'A more forgiving client may still run what Pretrust cannot read. The report is therefore marked incomplete, ' +
    'and holds whatever could be recovered. Pretrust reads files of up to 5 MiB and 200 levels of nesting, and ' +
    'folders of up to a million entries. If a launch is too long to follow, you can allow it only with "Allow While ' +
    'I Edit It".',
  remedy: 'Repair it, make it readable or move it out of the folder, then scan again.',
  flagged: { '.mcp.json': '{ "mcpServers": { "docs": { "command": \n' },
  clean: { '.vscode/mcp.json': '{\n  // Comments and trailing commas are fine.\n  "servers": {},\n}\n' },
  launch: ({ cutShort }) =>
    cutShort
      ? [
          {
            key: `cannot be followed to its end: ${firstWording(cutShort)}`,
            message: `cannot be followed to its end: ${cutShort}`,
          },
        ]
      : [],
  files: ({ problems }) =>
    problems.map(({ span, message }) => ({
      at: span,
      key: `This cannot be read in full: ${firstWording(message)}.`,
      message: `This cannot be read in full: ${message}.`,
    })),
};
