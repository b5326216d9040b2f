import { notesOn, type Rule } from './rule.ts';

export const clientRejects: Rule = {
  id: 'client-rejects',
  severity: 'note',
  title: 'Would be rejected by a client',
  reason:
    'Clients differ on comments, trailing commas, byte order marks and encodings. Pretrust reads the file anyway ' +
    'and lists what it declares, since another client or version may accept it.',
  remedy: 'Save the file as plain UTF-8 JSON if that client is meant to read it.',
  flagged: { '.mcp.json': '{\n  // A comment\n  "mcpServers": {}\n}\n' },
  clean: { '.mcp.json': { mcpServers: {} } },
  files: notesOn('rejected'),
};
