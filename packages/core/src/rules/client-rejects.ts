import { setOf, unique } from '../model/collections.ts';
import type { Node } from '../model/tree.ts';
import { listOf } from '../text/visible.ts';
import { notesOn, type Rule } from './rule.ts';

const FIELDS: readonly [field: string, shape: string, fits: (node: Node) => boolean][] = [
  ['args', 'a list', (node) => node.isArray],
  ['env', 'a map', (node) => node.isObject],
  ['headers', 'a map', (node) => node.isObject],
  ['url', 'a string', (node) => node.string !== undefined],
];

/** These were seen to leave out a server with such a field. Gemini CLI and Qwen Code start it. */
const CHECK_TYPES = setOf('claude codex copilot');

export const clientRejects: Rule = {
  id: 'client-rejects',
  severity: 'note',
  title: 'Would be rejected by a client',
  reason:
    'Editors and agents differ in whether they accept comments, trailing commas, byte order marks, other encodings ' +
    'and values of the wrong type. Pretrust reads such a file anyway and lists what it declares, because another ' +
    'client or another version may accept it.',
  remedy: 'Save the file as plain UTF-8 JSON if that client is meant to read it.',
  flagged: { '.mcp.json': '{\n  // A comment\n  "mcpServers": {}\n}\n' },
  clean: { '.mcp.json': { mcpServers: {} } },
  files: notesOn('rejected', 'broken'),
  *launch({ launch: { kind, node, resolutions } }) {
    if (kind !== 'mcp-server' || !node) return;
    for (const [field, shape, fits] of FIELDS) {
      const at = node.get(field);
      if (!at.exists || at.value === null || fits(at)) continue;
      const strict = unique(
        resolutions.filter(({ client }) => CHECK_TYPES.has(client.id)).map(({ client }) => client.name),
      );
      const who =
        strict.length > 0 ? `${listOf(strict)} would reject it as it stands` : 'only a forgiving client would start it';
      yield {
        key: `has the wrong type of value in ${field}`,
        message: `does not have ${shape} as "${field}", so ${who}`,
        at,
      };
    }
  },
};
