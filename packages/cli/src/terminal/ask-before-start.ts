// The questions of `guard --ask`.

import { findConfigs, type GuardResult, keysInWorktrees, NO_WALK, scan } from '@pretrust/core';
import {
  groupBy,
  isLockedByPolicy,
  isUndecided,
  type Report,
  type SubjectReport,
  uniqueBy,
} from '@pretrust/core/model';
import { aligned, type Question, questionsAbout, type Row } from '@pretrust/core/present';
import { brief, listOf, quoted, visible } from '@pretrust/core/text';
import { type Context, openFolder, type Store } from '@pretrust/system';
import { enforceDecisions } from './enforcement.ts';
import { Dialogue } from './questions.ts';
import { isYes, paint, print, prompting, SEVERITY_STYLES } from './terminal.ts';

/** For a setting that loads code. Gives false when it is skipped, as Enter does with one that has changed. */
async function askAboutSetting(setting: SubjectReport, { findings }: Report, store: Store): Promise<boolean> {
  const isChanged = setting.decision === 'changed';
  print(
    paint('bold', `Allow the setting ${quoted(setting.name)} in ${visible(setting.file)}?`),
    '',
    ...findings.flatMap(({ subject, severity, message }) =>
      subject === setting.id ? paint(SEVERITY_STYLES[severity], message) : [],
    ),
    '',
    ...aligned([
      ['Value', visible(setting.definition)],
      ...(Object.keys(setting.files).length > 0 ? [['Binds', brief(listOf(Object.keys(setting.files)))] as Row] : []),
    ]),
    '',
  );
  const typed = await prompting((ask) => ask(`Allow? [${isChanged ? 'y/n, Enter to skip' : 'y/N'}] `));
  const answer = isYes(typed)
    ? 'allowed'
    : /^no?$/.test(typed ?? '') || (typed === '' && !isChanged)
      ? 'denied'
      : undefined;
  if (answer) await store.decide([setting], answer);
  return answer !== undefined;
}

/** Asks about what is undecided, and gives the keys of what the user skipped. An answer covers other clients' files too. */
export async function askBeforeStart(context: Context, { notAllowed }: GuardResult): Promise<string[]> {
  const open = notAllowed.filter(({ subject, isOwn }) => isUndecided(subject) && !subject.cutShort && !isOwn);
  const skippedSettings: string[] = [];
  for (const { subject, report } of open)
    if (
      !('resolved' in subject) &&
      !isLockedByPolicy(subject) &&
      !(await askAboutSetting(subject, report, context.store))
    )
      skippedSettings.push(subject.decisionKey);
  const groups = groupBy(open, ({ directory }) => directory);
  const questions = groups.flatMap((group) => {
    const [{ directory, report }] = group;
    const folder = openFolder(context, directory);
    const others = scan(folder, {
      snapshot: context.snapshot,
      configs: findConfigs(folder, directory),
      inventory: NO_WALK,
    });
    const launches = group.flatMap(({ subject }) => ('resolved' in subject ? subject : []));
    return questionsAbout({ ...others, findings: [...report.findings, ...others.findings] }, launches);
  });
  if (questions.length === 0) return skippedSettings;
  // A work tree inside the main one has its parent's launches twice, and one answer holds for both.
  const keysOf = keysInWorktrees(context.host);
  const idOf = ({ launches }: Question): string =>
    JSON.stringify(launches.map(({ decisionKey, digest }) => [keysOf(decisionKey)[0], digest]));
  const { skipped } = await Dialogue.hold(uniqueBy(questions, idOf), context);
  for (const [{ directory }] of groups) await enforceDecisions(context, directory, () => false);
  const skippedIds = new Set(skipped.map(idOf));
  return questions
    .filter((question) => skippedIds.has(idOf(question)))
    .flatMap(({ launches }) => launches.map(({ decisionKey }) => decisionKey))
    .concat(skippedSettings);
}
