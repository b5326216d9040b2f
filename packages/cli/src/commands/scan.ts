import { enforced, scan, sinceBase } from '@pretrust/core';
import { Failure, messageOf, type Outcome, type Report } from '@pretrust/core/model';
import { brief, visible } from '@pretrust/core/text';
import { type Context, openFolder, scanPath } from '@pretrust/system';
import { FORMATS } from '../formats/index.ts';
import { machineFor } from '../formats/machine.ts';
import { asOverview, totalOf } from '../formats/overview.ts';
import { outcomeOf, type Threshold, worstOutcome } from '../terminal/outcome.ts';
import { print } from '../terminal/terminal.ts';

export interface ScanFlags {
  readonly format: keyof typeof FORMATS;
  readonly failOn?: Threshold;
  readonly base?: string;
  readonly verbose?: boolean;
}

function scanSinceBase(context: Context, target: string, base: string): Report {
  const scanned = (directory: string) => {
    const folder = openFolder(context, directory);
    return { folder, report: scan(folder, { snapshot: context.snapshot }) };
  };
  return sinceBase(scanned(target), scanned(base));
}

/** One path that cannot be scanned does not stop the rest. The highest exit code wins. */
export async function scanCommand(
  context: Context,
  given: readonly string[],
  { format, failOn, base, verbose }: ScanFlags,
): Promise<Outcome> {
  const paths = given.length > 0 ? given : ['.'];
  if (base !== undefined && paths.length > 1) throw new Failure('--base compares one folder');
  // A flag can add to a policy's threshold, and never lower it.
  const required = enforced(context.snapshot.policies).flatMap((each) => each.failOn ?? []);
  const thresholds: Threshold[] = failOn || required.length === 0 ? [failOn ?? 'warning', ...required] : required;
  const progress = (text: string): unknown =>
    paths.length > 1 && process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`);

  const reports: Report[] = [];
  const outcomes: Outcome[] = [];
  for (const [index, target] of paths.entries()) {
    progress(`Scanning ${index + 1} of ${paths.length}: ${brief(target)}`);
    try {
      const report = base === undefined ? await scanPath(context, target) : scanSinceBase(context, target, base);
      reports.push(report);
      outcomes.push(...thresholds.map((threshold) => outcomeOf(report, threshold)));
    } catch (error) {
      const wrongPath = error instanceof Failure;
      progress('');
      console.error(`pretrust: ${visible(wrongPath ? error.message : `${target}: ${messageOf(error)}`)}`);
      outcomes.push(wrongPath ? 'usage' : 'incomplete');
    }
  }
  progress('');
  const machine = machineFor(context);
  if (format === 'text' && !verbose)
    for (const [index, report] of reports.entries())
      print(`${index > 0 ? '\n' : ''}${asOverview(report, machine(report))}`);
  else if (reports.length > 0) print(FORMATS[format](reports, paths.length > 1));
  if (format === 'text' && reports.length > 1) print('', totalOf(reports));
  return worstOutcome(outcomes);
}
