// What the review says about blocks. "Blocked" is said only of a target whose settings have just been read back.

import { VS_CODE } from '@pretrust/core';
import { groupBy } from '@pretrust/core/model';
import { canAllowWhileEditing, headline, type Question, type Row } from '@pretrust/core/present';
import { brief, capitalized, clip, listOf } from '@pretrust/core/text';
import { type BlockStatus, blockStatuses, type Enforcer, statusInWindow } from '@pretrust/enforcement';
import type { GateView } from '../gate/machine.ts';
import { countOf } from '../reports/questions.ts';

export function coverageRows(
  { root, launches }: Question,
  gate: GateView,
  agents: readonly Enforcer[],
  installed: ReadonlySet<string>,
): Row[] {
  const here = statusInWindow(gate)(launches);
  const isBlocked = ({ state }: BlockStatus): boolean => state === 'blocked';
  const inAgents = launches.flatMap(blockStatuses(agents, root)).filter(({ target }) => target !== VS_CODE.name);
  // A client that reads two of the files is covered only if both are.
  const others = groupBy(inAgents, ({ target }) => target).map(
    (group) => group.find((each) => !isBlocked(each)) ?? group[0],
  );
  const blocked = [...(here ? [here] : []), ...others]
    .filter(isBlocked)
    .map(({ target, detail }) => (detail ? `${target} (${detail})` : target));
  const open = others.filter((other) => !isBlocked(other)).map(({ target }) => target);
  // Where this window does not load the server, the other clients are all that there is to name.
  const named = here ? open.filter((client) => installed.has(client)) : open;
  const subject = named.length === 1 ? `${named[0]} is` : `${listOf(named) || 'Other clients'} are`;
  const uncovered = open.length > 0 ? ` ${subject} not covered.` : '';

  const rows: Row[] = blocked.length > 0 ? [['Blocked', `in ${listOf(blocked)} until you allow it.${uncovered}`]] : [];
  if (here ? !isBlocked(here) : blocked.length === 0)
    rows.push(['Not enforced', (here?.detail ?? 'this window does not load it.') + (rows.length > 0 ? '' : uncovered)]);
  return gate.policy?.helpUrl ? [...rows, ['Help', gate.policy.helpUrl]] : rows;
}

/** For servers that appear, change or lose their decision while the window is open. */
export function announcement(
  questions: readonly Question[],
  gate: GateView,
  isRevoked = false,
): { text: string; editable: boolean } {
  const statusOf = statusInWindow(gate);
  const isBlocked = !gate.problem && questions.every(({ launches }) => statusOf(launches)?.state === 'blocked');
  const outcome = (them: string): string =>
    isBlocked ? `, and VS Code will not start ${them} without your approval.` : '.';
  const [only] = questions;
  if (isRevoked) {
    const [subject, them] =
      only && questions.length === 1 ? [headline(only.launches[0]), 'it'] : [countOf(questions), 'them'];
    return { text: `Your decision on ${subject} was revoked${outcome(them)}`, editable: false };
  }
  if (!only || questions.length > 1)
    return { text: `${countOf(questions)} are new or have changed${outcome('them')}`, editable: false };
  const [launch] = only.launches;
  // A notification does not show the command, so it offers this only for one that the user has seen.
  const editable =
    canAllowWhileEditing(only) &&
    only.launches.every(({ changes }) => changes && changes.before === undefined && !changes.objection);
  const files = editable ? ` (${clip(listOf((launch.changes?.files ?? []).map(brief)), 120)})` : '';
  return {
    text: `${capitalized(headline(launch))} ${launch.decision === 'changed' ? 'has changed' : 'is new'}${files}${outcome('it')}`,
    editable,
  };
}

export function ignoredAnswer(questions: readonly Question[]): string {
  const [only] = questions;
  const subject = only && questions.length === 1 ? headline(only.launches[0]) : countOf(questions);
  return `Your answer about ${subject} was ignored, because the definition or your decision had changed since the question was shown.`;
}
