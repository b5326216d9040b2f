// What `pretrust sandbox` says before and after its command.

import path from 'node:path';
import type { Client } from '@pretrust/core';
import { isOpen, type LaunchReport, type Report, type SubjectReport, unique, uniqueBy } from '@pretrust/core/model';
import { commandLine, headline } from '@pretrust/core/present';
import { brief, count, listOf, quoted, visible } from '@pretrust/core/text';
import { type Changes, type CommandPlan, type Grants, isAgentWithLogin, isHost } from '@pretrust/sandbox';
import { fromHome, shownPath } from '@pretrust/system';
import { paint, SEVERITY_STYLES } from '../terminal/terminal.ts';

const MOST_LISTED = 10;

const withoutUsualPort = (host: string): string => host.replace(/^(?!localhost:|127\.)(.*):(80|443)$/, '$1');

export function openingLines(
  root: string,
  { network, fixed, links, hasAgentLogin }: CommandPlan,
  grants: Grants,
  agent: Client | undefined,
): string[] {
  const hosts = typeof network === 'object' ? unique(network.hosts.map(withoutUsualPort)) : ['the whole network'];
  const parts = [
    `write in ${listOf([root, ...grants.write].map(shownPath))}`,
    ...(grants.read.length > 0 ? [`read ${listOf(grants.read.map(shownPath))}`] : []),
    ...(grants.env.length > 0 ? [`see ${listOf(grants.env.map(visible))}`] : []),
    ...(agent && hasAgentLogin ? [`use your login for ${agent.name}`] : []),
    `reach ${listOf(hosts.map(visible)) || 'no host'}`,
  ];
  return [
    `pretrust: in this sandbox it can ${listOf(parts)}. Its home is a stand-in for yours.`,
    ...(agent && !isAgentWithLogin(agent)
      ? [`pretrust: give ${agent.name} its key with --env, and its model with --allow-host.`]
      : []),
    ...(agent && isAgentWithLogin(agent) && !hasAgentLogin && grants.env.length === 0
      ? [`pretrust: no login for ${agent.name} could be copied, so give it a key with --env.`]
      : []),
    ...fixed.map((directory) => {
      const link = links.find((file) => path.dirname(file) === directory);
      return `pretrust: nothing can be added to ${shownPath(directory)}, because ${link ? brief(path.basename(link)) : 'a config'} there is a link that could be replaced. To install, put the file itself in its place.`;
    }),
  ];
}

export const liftedLine = (file: string): string =>
  `pretrust: the command was stopped, because ${shownPath(file)} was removed or replaced from outside, which made it writable inside. You can start it again.`;

/** For a command that has failed, since all that it sees is a read-only file system. */
export function readOnlyLines({ mounts }: CommandPlan, { root, launches }: Report): string[] {
  const readOnly = new Set(mounts.flatMap(([file, isWritable]) => (isWritable ? [] : file)));
  const lines = launches.flatMap((launch) => {
    const files = launch.named.filter((name) => readOnly.has(path.resolve(root, launch.directory, name)));
    return launch.decision === 'allowed' && files.length > 0
      ? `  ${brief(listOf(files))}, for ${headline(launch)}`
      : [];
  });
  const lead = 'pretrust: these were read-only, and stay so until you end the approval with "pretrust revoke NAME":';
  return lines.length > 0 ? [lead, ...atMost(unique(lines))] : [];
}

const atMost = (lines: readonly string[]): string[] => [
  ...lines.slice(0, MOST_LISTED),
  ...(lines.length > MOST_LISTED ? [`  and ${lines.length - MOST_LISTED} more`] : []),
];

export function closingLines(deniedHosts: ReadonlySet<string>, changes: readonly Changes[]): string[] {
  const differing = uniqueBy(
    changes.flatMap(({ after: { root, findings }, differing: each }, index) =>
      each.map(({ subject, isNew }) => {
        const file = index > 0 ? fromHome(path.join(root, subject.file)) : subject.file;
        return { subject: { ...subject, file }, isNew, findings };
      }),
    ),
    ({ subject }) => subject.decisionKey,
  );
  const hosts = unique([...deniedHosts].map(withoutUsualPort));
  const describe = (subject: SubjectReport | LaunchReport, isNew: boolean, findings: Report['findings']): string => {
    const what =
      'resolved' in subject
        ? `${headline(subject)} in ${visible(subject.file)}: ${brief(commandLine(subject.resolved))}`
        : `setting ${quoted(subject.name)} in ${visible(subject.file)}`;
    const level = (['error', 'warning'] as const).find((least) =>
      findings.some((each) => each.subject === subject.id && isOpen(each, least)),
    );
    return `  ${isNew ? 'new' : 'changed'} ${what}${level ? ` ${paint(SEVERITY_STYLES[level], `(${level})`)}` : ''}`;
  };
  const newFirst = differing.toSorted((a, b) => Number(b.isNew) - Number(a.isNew));
  return [
    ...(hosts.length > 0
      ? [
          `pretrust: ${count(hosts.length, 'host')} could not be reached. These flags would allow that, and --remember would keep them:`,
        ]
      : []),
    ...atMost(hosts.map((host) => (isHost(host) ? `  --allow-host ${host}` : `  --network (for ${brief(host)})`))),
    ...(differing.length > 0
      ? ['pretrust: what this folder runs is no longer the same. "pretrust scan --verbose" has the details:']
      : []),
    ...atMost(newFirst.map(({ subject, isNew, findings }) => describe(subject, isNew, findings))),
    ...(changes.every(({ after }) => after.complete)
      ? []
      : ['pretrust: something in the folder cannot be read, so a new launch may have gone unseen.']),
    paint(
      'dim',
      'pretrust: the sandbox has ended. Run what it installed in the sandbox too, since nothing confines it outside.',
    ),
  ];
}
