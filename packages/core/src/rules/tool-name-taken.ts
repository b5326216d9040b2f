import { listOf, quoted } from '../text/visible.ts';
import type { Rule } from './rule.ts';

export const toolNameTaken: Rule = {
  id: 'tool-name-taken',
  severity: 'warning',
  title: "Takes the name of another server's tool",
  reason:
    'A model picks tools by name, and some clients keep only one tool with each name. A call that is meant for one ' +
    'server can therefore reach another. Pretrust compares each name with the tools that you have pinned for your ' +
    "own servers and for this folder's.",
  remedy: 'Check which server should have the name. Pin this tool only if your client keeps the two apart.',
  flagged: 'You have pinned `send_email` for your mail server, and a weather server lists a `send_email` too.',
  clean: 'One package is declared twice, for two databases.',
  offer: ({ offer, namesakes }) =>
    offer.kind === 'tool' && namesakes.length > 0
      ? [
          {
            key: `has the name of a tool that you pinned for ${listOf(namesakes.map(quoted))}`,
            at: offer.node.get('name'),
          },
        ]
      : [],
};
