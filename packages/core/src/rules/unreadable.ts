import { KEY } from './fingerprint-keys.ts';
import type { Rule } from './rule.ts';

export const unreadable: Rule = {
  id: 'unreadable',
  severity: 'warning',
  title: 'Cannot be read in full',
  reason:
    'What Pretrust cannot read, a more forgiving client may still run. The report is marked incomplete, and holds ' +
    'whatever could be recovered. A file may be up to 5 MiB and 200 levels deep, and a folder may hold a million ' +
    'entries. A launch that is too long to follow cannot be allowed, except while you edit it.',
  remedy: 'Repair or remove the file, then scan again.',
  flagged: { '.mcp.json': '{ "mcpServers": { "docs": { "command": \n' },
  clean: { '.vscode/mcp.json': '{\n  // Comments and trailing commas are fine.\n  "servers": {},\n}\n' },
  launch: ({ trace }) =>
    trace.cutShort
      ? [{ key: KEY.cutShort(trace.cutShort), message: `cannot be followed to its end: ${trace.cutShort}` }]
      : [],
  files: ({ problems }) =>
    problems.map(({ span, message }) => ({
      at: span,
      key: KEY.unreadable(message),
      message: `This cannot be read in full: ${message}.`,
    })),
};
