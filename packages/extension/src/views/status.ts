// The window's state in a few words, for the status bar.

import { isUndecided, type Report } from '@pretrust/core/model';
import type { Question } from '@pretrust/core/present';
import { count } from '@pretrust/core/text';
import { statusInWindow } from '@pretrust/enforcement';
import type { GateView } from '../gate/machine.ts';
import { alarmsBesideLaunches } from '../reports/findings.ts';
import { hasOpenFinding, isServer } from '../reports/questions.ts';
import type { Status } from './status-bar.ts';

/** Undefined for a folder that declares nothing, unless strict mode is on. */
export function statusOf(
  gate: GateView,
  questions: readonly Question[],
  reports: readonly Report[],
): Status | undefined {
  const { checking, problem } = gate;
  if (problem)
    return { icon: 'warning', text: 'Not enforced', tooltip: `${problem.reason} ${problem.advice}`, alarming: true };
  if (checking)
    return { icon: 'sync~spin', text: 'Checking', tooltip: 'Waiting for VS Code to confirm its deny list.' };
  const inWindow = statusInWindow(gate);
  const isBlocked = ({ launches }: Question): boolean => inWindow(launches)?.state === 'blocked';
  const servers = questions.filter(({ launches }) => isServer(launches[0]));
  const others = servers.filter((question) => !isBlocked(question));
  const allowed = others.filter(({ launches }) => launches.every(({ decision }) => decision === 'allowed')).length;
  const editing = others.filter(({ launches }) => launches.every(({ whileEditing }) => whileEditing)).length;
  const undecided = others.filter(({ launches }) => launches.some(isUndecided)).length;
  // An error is settled only once the user has refused it and the block holds.
  const dangerous = questions.filter(
    (question) => hasOpenFinding(question, 'error') && (question.launches.some(isUndecided) || !isBlocked(question)),
  ).length;
  const elsewhere = alarmsBesideLaunches(reports);
  const errors = elsewhere.filter(({ severity }) => severity === 'error').length;
  const unreadable = elsewhere.filter(({ rule }) => rule === 'unreadable').length;
  const hooks = questions.filter(
    ({ launches: [launch] }) => !['git', 'mcp-server'].includes(launch.kind) && !launch.isListed,
  );
  const parts = [
    count(dangerous, 'dangerous program'),
    count(errors, 'error'),
    count(unreadable, 'unreadable file'),
    `${servers.length - others.length} blocked`,
    `${allowed - editing} allowed`,
    `${editing} allowed while you edit`,
    `${undecided} unreviewed`,
    `${others.length - allowed - undecided} refused`,
    count(hooks.length, 'hook or task', 'hooks or tasks'),
  ].filter((part) => !part.startsWith('0 '));
  const warned = questions.filter((question) => hasOpenFinding(question, 'warning')).length + elsewhere.length;
  if (parts.length === 0 && warned > 0) parts.push(count(warned, 'warning'));
  if (gate.isStrict) parts.push('strict mode');
  if (parts.length === 0) return undefined;
  const scope = gate.servers.length > 0 ? 'The blocks hold only in this editor. ' : '';
  return {
    icon: dangerous + errors > 0 ? 'error' : unreadable > 0 ? 'warning' : 'shield',
    text: parts.join(', '),
    tooltip: `${scope}Click to see what this folder runs.`,
    alarming: dangerous + errors + unreadable > 0,
  };
}
