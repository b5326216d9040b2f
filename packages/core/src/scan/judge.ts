// The findings about a launch or a file, for a decision that needs no report.

import { type Approval } from '../approvals/approval.ts';
import { type Effect, type EffectOf } from '../effects/process/effects.ts';
import { Trace } from '../effects/process/process.ts';
import { traceLaunch } from '../effects/trace-launch.ts';
import { hasShebang, languageOfName } from '../lookup/file-kinds.ts';
import { SharedBudget } from '../model/budget.ts';
import { groupsByKey } from '../model/collections.ts';
import { Folder } from '../model/folder.ts';
import type { Launch } from '../model/launch.ts';
import { emptied, overlay } from '../model/overlay.ts';
import { type Finding } from '../model/report.ts';
import { Source } from '../model/source.ts';
import { type LaunchFacts } from '../rules/rule.ts';
import { findingsOf } from './findings.ts';

export function factsOf(
  launch: Launch,
  trace: Trace,
  known: Pick<LaunchFacts, 'approval' | 'advisories' | 'secrets' | 'cutShort'>,
): LaunchFacts {
  const byType: ReadonlyMap<string, Effect[]> = groupsByKey(trace.effects, ({ type }) => type);
  const effects = <T extends Effect['type']>(type: T) =>
    (byType.get(type) ?? []).filter((effect): effect is EffectOf<T> => effect.type === type);
  return { launch, folder: trace.folder, trace, effects, ...known };
}

export const UNDECIDED: Approval = { decision: 'unreviewed', changed: [] };

/** The findings on what a launch does, without binding it. */
export function judge(folder: Folder, launch: Launch, shared?: SharedBudget): Finding[] {
  const trace = traceLaunch(folder, launch, shared);
  const facts = factsOf(launch, trace, { approval: UNDECIDED, advisories: [], secrets: [], cutShort: trace.cutShort });
  return findingsOf(folder, { span: launch.span, sentence: (summary) => summary }, (rule) => rule.launch?.(facts));
}

/** A file that is bound only widely is not judged with its launch, so when it changes it is judged by itself. */
export function judgeFile({ host, boundary }: Folder, file: string, content: Uint8Array | undefined): Finding[] {
  const isScript = content && (languageOfName(file) !== undefined || hasShebang(content));
  if (!isScript) return [];
  const folder = new Folder(overlay(emptied(host), new Map([[file, content]])), boundary);
  const span = new Source(file, '').span(0, 0);
  const invocation = { command: { text: file, span }, loads: 'executable' } as const;
  const resolution = {
    client: { id: 'any', name: 'any client' },
    trigger: 'step',
    when: '',
    invocation,
    cwd: boundary,
  } as const;
  const launch = { file, key: [], base: boundary, name: '', span, definition: null, declared: invocation };
  return judge(folder, { ...launch, kind: 'skill-script', isListed: true, resolutions: [resolution] }).filter(
    ({ alarm }) => alarm,
  );
}
