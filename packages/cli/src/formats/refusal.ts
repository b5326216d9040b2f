// Why `guard` did not start an agent or an install, and what to do about it.

import path from 'node:path';
import type { GuardResult, NotAllowed } from '@pretrust/core';
import { isLockedByPolicy, type Report, unique } from '@pretrust/core/model';
import { commandLine, headline } from '@pretrust/core/present';
import { brief, pastedWord, quoted, visible } from '@pretrust/core/text';
import type { StoppedInstall } from '../terminal/installs.ts';

const from = (directory: string, file = '.'): string =>
  visible(path.relative('.', path.resolve(directory, file)) || '.');

const unreadableIn = ({ root, findings }: Report): string[] =>
  findings
    .filter(({ rule }) => rule === 'unreadable')
    .map(({ file, line, message }) => `  ${from(root, file)}:${line}: ${message}`);

const goTo = (directory: string): string => (from(directory) === '.' ? '' : `cd ${pastedWord(from(directory))} && `);

function howToDecide(command: string, { directory, subject, isExtra }: NotAllowed): string {
  if (!isExtra) return `To decide: pretrust review --all ${pastedWord(from(directory))}`;
  return subject.decision === 'denied'
    ? `To be asked again: ${goTo(directory)}pretrust revoke ${visible(pastedWord(subject.name))}`
    : `To decide, start it with the same arguments after: pretrust guard --ask -- ${visible(pastedWord(command))}`;
}

export function refusal(command: string, { notAllowed, incomplete }: GuardResult): string[] {
  const reviewable = notAllowed.filter(
    ({ subject, isOwn, isAllowedThere }) =>
      'resolved' in subject && !isLockedByPolicy(subject) && !isOwn && !isAllowedThere,
  );
  return [
    `pretrust: ${brief(command)} was not started.`,
    ...notAllowed.flatMap(({ directory, subject, why }) => {
      const where = `in ${from(directory, subject.file)}:${subject.line}: ${why}`;
      if ('resolved' in subject) return [`  ${headline(subject)} ${where}`, `    ${commandLine(subject.resolved)}`];
      const allow = `pretrust allow ${visible(pastedWord(subject.name))} --digest ${subject.digest}`;
      return [
        `  setting ${quoted(subject.name)} ${where}`,
        ...(isLockedByPolicy(subject) ? [] : [`    To allow it: ${goTo(directory)}${allow}`]),
      ];
    }),
    ...incomplete.flatMap(unreadableIn),
    ...(incomplete.length > 0 ? ['Nothing starts until that can be read, so repair it first.'] : []),
    ...(notAllowed.some(({ subject }) => subject.policy?.verdict === 'not-listed')
      ? ['To ask for an exception: pretrust policy suggest']
      : []),
    ...unique(reviewable.map((each) => howToDecide(command, each))),
    ...unique(notAllowed.flatMap(({ directory, isAllowedThere }) => (isAllowedThere ? directory : []))).map(
      (directory) => `To use what you allowed, start it in ${pastedWord(from(directory))}`,
    ),
  ];
}

export const installRefusal = (
  command: string,
  args: readonly string[],
  { refused, report }: StoppedInstall,
): string[] => [
  `pretrust: ${brief(command)} was not started.`,
  ...refused.flatMap(({ launch, reason }) => [
    `  ${headline(launch)} in ${visible(launch.file)}:${launch.line}: ${reason}`,
    `    ${commandLine(launch.resolved)}`,
  ]),
  ...unreadableIn(report),
  `To run it confined: pretrust sandbox -- ${visible([command, ...args].map(pastedWord).join(' '))}`,
];
