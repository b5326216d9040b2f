// The summary of many machines. All of its text comes from those machines, so it is escaped like a folder's.
import { count, visible, visibleJson } from '@pretrust/core/text';
import { table } from '../terminal/table.ts';
import { code, prose, tableRow } from './markdown-text.ts';

export interface Machine {
  readonly host: string;
  readonly user: string | undefined;
  readonly hasPolicy: boolean | undefined;
  readonly file: string;
  readonly pretrust: string;
  readonly time: string | undefined;
  readonly protected: boolean;
  readonly problems: readonly string[];
}

export interface Fleet {
  readonly machines: readonly Machine[];
  /** Both lists have the commonest first. */
  readonly versions: readonly { readonly pretrust: string; readonly machines: number }[];
  readonly refusals: readonly { readonly reason: string; readonly times: number; readonly machines: number }[];
  /** How many reports were left out for a later one from the same user and host. */
  readonly outdated: number;
  readonly unreadable: readonly { readonly file: string; readonly reason: string }[];
}

const MOST_REFUSALS = 10;

const nameOf = ({ host, user }: Machine): string => (user ? `${host} (${user})` : host);
const withoutPolicy = (machines: readonly Machine[]): Machine[] =>
  machines.filter(({ hasPolicy }) => hasPolicy === false);

function headline({ machines, outdated, unreadable }: Fleet): string {
  const older = outdated > 0 ? ` ${count(outdated, 'older report was', 'older reports were')} left out.` : '';
  const open = machines.filter((machine) => !machine.protected).length;
  const unread = unreadable.length > 0 ? ` ${count(unreadable.length, 'report')} could not be read.` : '';
  const bare = withoutPolicy(machines).length;
  const policy = bare > 0 ? ` No policy is enforced on ${bare}.` : '';
  return `${count(machines.length, 'machine')}: ${machines.length - open} protected, ${open} not.${policy}${older}${unread}`;
}

/** Each table's first row is its head. */
const tablesOf = ({ machines, versions, refusals, unreadable }: Fleet): string[][][] =>
  [
    [
      ['Not protected', 'Version', 'Reported', 'Why'],
      ...machines.flatMap((machine) =>
        machine.problems.map((problem) => [
          nameOf(machine),
          machine.pretrust,
          machine.time?.slice(0, 10) ?? '',
          problem,
        ]),
      ),
    ],
    [
      ['No policy'],
      ...(machines.some(({ hasPolicy }) => hasPolicy) ? withoutPolicy(machines) : []).map((each) => [nameOf(each)]),
    ],
    [['Version', 'Machines'], ...versions.map((each) => [each.pretrust, String(each.machines)])],
    [
      ['Commonest refusals', 'Times', 'Machines'],
      ...refusals.slice(0, MOST_REFUSALS).map((each) => [each.reason, String(each.times), String(each.machines)]),
    ],
    [['Unreadable'], ...unreadable.map(({ reason }) => [reason])],
  ].filter((rows) => rows.length > 1);

const inMarkdown = ([head = [], ...rows]: string[][]): string =>
  [head, head.map(() => '---'), ...rows.map((row) => row.map((cell) => cell && code(cell)))].map(tableRow).join('\n');

export const FLEET_FORMATS = {
  text: (fleet: Fleet): string =>
    [headline(fleet), ...tablesOf(fleet).map((rows) => table(rows.map((row) => row.map(visible))).join('\n'))].join(
      '\n\n',
    ),
  markdown: (fleet: Fleet): string =>
    ['## Pretrust', prose(headline(fleet)), ...tablesOf(fleet).map(inMarkdown)].join('\n\n'),
  json: (fleet: Fleet): string => visibleJson({ version: 1, ...fleet }),
};
