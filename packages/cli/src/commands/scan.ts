import fs from 'node:fs';
import { enforced } from '@pretrust/core';
import { Failure, messageOf, type Outcome, type Report } from '@pretrust/core/model';
import { brief, visible } from '@pretrust/core/text';
import { type Context, orUndefined, type Revisions, scanPath, scanRemote } from '@pretrust/system';
import { FORMATS } from '../formats/index.ts';
import { machineFor } from '../formats/machine.ts';
import { asOverview, totalOf } from '../formats/overview.ts';
import { outcomeOf, type Threshold, worstOutcome } from '../terminal/outcome.ts';
import { print, showProgress } from '../terminal/terminal.ts';

export interface ScanFlags extends Revisions {
  readonly format: keyof typeof FORMATS;
  readonly failOn?: Threshold;
  readonly verbose?: boolean;
}

function printReports(
  context: Context,
  reports: readonly Report[],
  targets: readonly string[],
  flags: ScanFlags,
): Outcome {
  const { format, failOn, verbose } = flags;
  const machine = machineFor(context);
  // `review` takes a folder, and would not find a file that was saved under another name.
  const hasFile = targets.some((target) => orUndefined(() => fs.statSync(target).isFile()));
  if (format === 'text' && !verbose)
    for (const [index, report] of reports.entries())
      print(
        `${index > 0 ? '\n' : ''}${asOverview(report, { ...machine(report), ...(hasFile && { review: undefined }) })}`,
      );
  else if (reports.length > 0) print(FORMATS[format](reports, targets.length > 1));
  if (format === 'text' && reports.length > 1) print('', totalOf(reports));
  // A flag can add to a policy's threshold, and never lower it.
  const required = enforced(context.snapshot.policies).flatMap((each) => each.failOn ?? []);
  const thresholds: Threshold[] = failOn || required.length === 0 ? [failOn ?? 'warning', ...required] : required;
  return worstOutcome(reports.flatMap((report) => thresholds.map((threshold) => outcomeOf(report, threshold))));
}

/** One path that cannot be scanned does not stop the rest. The highest exit code wins. */
export async function scanCommand(context: Context, given: readonly string[], flags: ScanFlags): Promise<Outcome> {
  const paths = given.length > 0 ? given : ['.'];
  const several = paths.length > 1;
  if (flags.base !== undefined && several) throw new Failure('--base compares one folder');
  if (paths.includes('-') && process.stdin.isTTY)
    throw new Failure('"-" reads a tar from a pipe, as in "git archive main | pretrust scan -"');

  const reports: Report[] = [];
  const failures: Outcome[] = [];
  for (const [index, target] of paths.entries()) {
    if (several) showProgress(`Scanning ${index + 1} of ${paths.length}: ${brief(target)}`);
    try {
      reports.push(await scanPath(context, target, flags));
    } catch (error) {
      const isExpected = error instanceof Failure;
      if (several) showProgress('');
      console.error(`pretrust: ${visible(isExpected ? error.message : `${target}: ${messageOf(error)}`)}`);
      failures.push(isExpected ? error.outcome : 'incomplete');
    }
  }
  if (several) showProgress('');
  return worstOutcome([...failures, printReports(context, reports, paths, flags)]);
}

export async function previewCommand(context: Context, url: string, flags: ScanFlags): Promise<Outcome> {
  showProgress('Connecting');
  const report = await scanRemote(context, url, flags, (line) => showProgress(brief(line))).finally(() =>
    showProgress(''),
  );
  return printReports(context, [report], [], flags);
}
