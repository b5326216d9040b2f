import path from 'node:path';
import { overruledBy } from '@pretrust/core';
import type { Outcome } from '@pretrust/core/model';
import { brief, count, listOf, quoted } from '@pretrust/core/text';
import {
  type Context,
  OSV_EXPORTS,
  refreshed,
  type StoredDecision,
  shownPath,
  storedDecisions,
  updateAdvisories,
} from '@pretrust/system';
import { worstOutcome } from '../terminal/outcome.ts';
import { print, showProgress } from '../terminal/terminal.ts';
import { enforceIn } from './decisions.ts';

const overruledIn = (context: Context): (StoredDecision & { ids: string[] })[] =>
  storedDecisions(context).decisions.flatMap((record) => {
    const ids = record.decision === 'allowed' ? overruledBy({ ...context.snapshot, policies: [] }, record) : [];
    return ids.length > 0 ? { ...record, ids } : [];
  });

export async function updateCommand(
  earlier: Context,
  { from = OSV_EXPORTS, out }: { from?: string[]; out?: string },
): Promise<Outcome> {
  const file = out === undefined ? earlier.store.advisories : path.resolve(out);
  // Their blocks go if the new list no longer has the advisory.
  const before = out === undefined ? overruledIn(earlier) : [];
  const records = await updateAdvisories(from, { file, isPrivate: out === undefined }, (line) =>
    showProgress(brief(line)),
  ).finally(() => showProgress(''));
  print(`Kept ${count(records, 'advisory', 'advisories')} on malicious packages in ${shownPath(file)}.`);
  if (out !== undefined) return 'clean';

  const context = refreshed(earlier);
  const ended = overruledIn(context);
  for (const { name, file: config, ids } of ended)
    print(`Your approval of ${quoted(name)} in ${shownPath(config)} has ended, because of ${brief(listOf(ids))}.`);
  for (const { name, file: config, place } of before)
    if (!ended.some((each) => each.place === place))
      print(`Your approval of ${quoted(name)} in ${shownPath(config)} holds again, since its advisory is gone.`);
  return worstOutcome([await enforceIn(context, [...before, ...ended]), ended.length > 0 ? 'findings' : 'clean']);
}
