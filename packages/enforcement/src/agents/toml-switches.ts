// A TOML table of tables, each of which can be switched off. Pretrust marks the lines that it adds, and removes only those.

import { type DenyList, OUR_LINE, parse } from '@pretrust/core';
import { leftAlone, type Node, Source } from '@pretrust/core/model';

const OFF = `enabled = false${OUR_LINE}\n`;
const OUR_SWITCH = new RegExp(`^enabled = false${OUR_LINE}\\r?\\n`, 'gm');
/** One below which the client has added a key stays, or the key would fall into the table above. */
const OUR_EMPTY_TABLE = new RegExp(`(?:(?:\\r?\\n)?^\\[.*\\]${OUR_LINE}\\r?\\n)+(?=\\s*(?:\\[|(?![^])))`, 'gm');

/** Replaces a table that Pretrust appended, with the line break before it. That must stay between two lines of the user's. */
export const inPlaceOfTable = (table: string, at: number, text: string): string =>
  /[^\n]/.test(text[at - 1] ?? '\n') && /[^\r\n]/.test(text[at + table.length] ?? '\n') ? '\n' : '';

function tableIn({ file, key }: DenyList, text: string): Node {
  const { root, problems } = parse(new Source(file, text), 'toml');
  if (problems[0]) throw leftAlone(file, problems[0].message);
  return root.get(...key);
}

export const switchedOff = (list: DenyList, text: string): string[] =>
  tableIn(list, text).entries.flatMap(([name, entry]) => (entry.get('enabled').value === false ? name : []));

/** A switch that the user has set in the client stays as it is. Without a file, the client trusts no project's hooks. */
export function withSwitches(list: DenyList, text: string | undefined, names: readonly string[]): string | undefined {
  if (text === undefined || (names.length === 0 && !text.includes(OUR_LINE))) return text;
  return names.reduce(
    (before, name) => {
      const entry = tableIn(list, before).get(name);
      if (entry.get('enabled').exists) return before;
      const below = before.indexOf('\n', entry.offset) + 1;
      const after = entry.exists
        ? before.slice(0, below) + OFF + before.slice(below)
        : `${before}\n[${list.key.join('.')}.${JSON.stringify(name)}]${OUR_LINE}\n${OFF}`;
      const { root, problems } = parse(new Source(list.file, after), 'toml');
      if (problems.length > 0 || root.get(...list.key, name, 'enabled').value !== false)
        throw leftAlone(list.file, `its "${list.key.join('.')}" has a form that Pretrust cannot edit`);
      return after;
    },
    text.replace(OUR_SWITCH, '').replace(OUR_EMPTY_TABLE, inPlaceOfTable),
  );
}
