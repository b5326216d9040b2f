import { isAtLeast, isLockedByPolicy, isUndecided, type Outcome, type Report } from '@pretrust/core/model';
import { type Question, questionsFor } from '@pretrust/core/present';
import { count } from '@pretrust/core/text';
import { type Context, orUndefined, scanFolder } from '@pretrust/system';
import { configsAboveLine } from '../terminal/configs-above.ts';
import { enforceDecisions } from '../terminal/enforcement.ts';
import { unlessIncomplete, worstOutcome } from '../terminal/outcome.ts';
import { Dialogue } from '../terminal/questions.ts';
import { print } from '../terminal/terminal.ts';
import { askForConsent } from './enforce.ts';

/** Undecided servers, and whatever else has a warning or an error. `all` adds hooks, helpers, tasks and refusals. */
function questionsIn(report: Report, all: boolean): Question[] {
  const open = report.launches.filter((launch) =>
    all ? launch.decision !== 'allowed' && !isLockedByPolicy(launch) : isUndecided(launch),
  );
  return questionsFor(report, open).filter(
    ({ launches: [{ kind }], findings }) =>
      kind === 'mcp-server' ||
      (all && kind !== 'git') ||
      findings.some(({ severity }) => isAtLeast(severity, 'warning')),
  );
}

export async function reviewCommand(context: Context, directory = '.', { all = false } = {}): Promise<Outcome> {
  const { store } = context;
  const report = scanFolder(context, directory);
  const questions = questionsIn(report, all);
  const { allowed, refused, skipped, wasCutOff } = await Dialogue.hold(questions, context);
  const left = questions.length - allowed.length - refused.length;
  print(
    questions.length === 0
      ? 'Nothing to review.'
      : `${allowed.length} allowed, ${refused.length} refused${skipped.length > 0 ? `, ${skipped.length} skipped` : ''}${left > skipped.length ? `, ${count(left - skipped.length, 'question')} left` : ''}.`,
    ...configsAboveLine(context, directory),
  );
  // Only on a terminal, since a script's answers are meant for the questions above.
  if (refused.some(({ launches }) => launches[0].kind === 'mcp-server') && process.stdin.isTTY && !wasCutOff)
    await askForConsent(context);
  orUndefined(() => store.prune());
  const keys = new Set(refused.flatMap(({ launches }) => launches.map(({ decisionKey }) => decisionKey)));
  const outcome =
    left < questions.length
      ? await enforceDecisions(context, directory, ({ decisionKey }) => keys.has(decisionKey))
      : 'clean';
  if (wasCutOff) console.error('pretrust: the input ended with questions left; run "pretrust review" in a terminal');
  return unlessIncomplete(report, worstOutcome([outcome, wasCutOff ? 'findings' : 'clean']));
}
