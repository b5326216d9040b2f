import type { Rule } from './rule.ts';

export const toolChanged: Rule = {
  id: 'tool-changed',
  severity: 'warning',
  title: 'Offers the model something else than you pinned',
  reason:
    'A server can show harmless descriptions until you accept it, and different ones afterwards. When you pin a ' +
    "tool, a prompt or the server's instructions, Pretrust records all of it, including its schemas, and reports " +
    'any later difference. An honest upgrade causes a difference too.',
  remedy: 'Read the difference, and pin it again if it is harmless. Until then "pretrust run" withholds it.',
  flagged: "You pin a server's tools, and a later version adds a sentence to one description.",
  clean: 'The server lists its tools, or the keys of a schema, in another order.',
  offer: ({ state }) => (state === 'changed' ? [{ key: 'has changed since you pinned it' }] : []),
};
