import type { Approval } from '../approvals/approval.ts';
import { brief, listOf } from '../text/visible.ts';
import type { Hit, Rule } from './rule.ts';

function changes({ decision, changed: files, before, carry }: Approval): Hit[] {
  const changed = before === undefined ? files : ['its definition', ...files];
  const named = changed.length > 4 ? [...changed.slice(0, 3), `${changed.length - 3} more files`] : changed;
  const parts = listOf(named.map(brief));
  const why = carry?.objection ? `. Your standing answer does not cover that, because ${carry.objection}` : '';
  const message = `has changed since you allowed it${parts && `: ${parts}`}${why}`;
  return decision === 'changed' ? [{ key: `has changed since you allowed it${parts && `: ${parts}`}`, message }] : [];
}

export const changed: Rule = {
  id: 'changed',
  severity: 'warning',
  title: 'Changed after you allowed it',
  reason:
    'Your approval covered the definition and the files in the folder that decide what runs. One of them is ' +
    'different now, so the approval no longer holds.',
  remedy: 'Look at what changed, then allow or refuse it again.',
  flagged: 'You allow a server, and a pull changes its arguments or the script that it runs.',
  clean: 'The config is reformatted, another server is edited, or a credential is rotated.',
  // An approval that an advisory ended has a finding of its own.
  launch: ({ approval, advisories }) =>
    advisories.some(({ mayRun }) => mayRun) && approval.changed.length === 0 && approval.before === undefined
      ? []
      : changes(approval),
  setting: (_, approval) => changes(approval),
};
