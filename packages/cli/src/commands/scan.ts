import path from 'node:path';
import {
  brief,
  enforced,
  messageOf,
  type Report,
  type ScanOptions,
  scan,
  sinceBase,
  UnusableFile,
  visible,
} from '@pretrust/core';
import { diskHost, scanArchive } from '@pretrust/system';
import { givenPolicy, openFolder, openStore } from '../context.ts';
import { EXIT, exitCode, Failure, type Threshold } from '../exit.ts';
import { FORMATS } from '../formats/index.ts';
import { print } from '../terminal.ts';

export interface ScanFlags {
  readonly format: keyof typeof FORMATS;
  readonly failOn?: Threshold;
  readonly base?: string;
  readonly policy?: string;
}

async function scanPath(target: string, options: ScanOptions, base: string | undefined): Promise<Report> {
  if (base === undefined && diskHost().stat(path.resolve(target))?.type === 'file')
    return scanArchive(path.resolve(target), options.decisions?.policies);
  const scanned = (directory: string) => {
    const folder = openFolder(directory);
    return { folder, report: scan(folder, options) };
  };
  return base === undefined ? scanned(target).report : sinceBase(scanned(target), scanned(base));
}

/** One path that cannot be scanned does not stop the rest. The highest exit code wins. */
export async function scanCommand(
  given: readonly string[],
  { format, failOn, base, policy }: ScanFlags,
): Promise<number> {
  const paths = given.length > 0 ? given : ['.'];
  if (base !== undefined && paths.length > 1) throw new Failure('--base compares one folder');
  const options = openStore().scanOptions(...givenPolicy(policy));
  // A flag can add to a policy's threshold, and never lower it.
  const required = enforced(options.decisions?.policies).flatMap((each) => each.failOn ?? []);
  const thresholds: Threshold[] = failOn || required.length === 0 ? [failOn ?? 'warning', ...required] : required;
  const progress = (text: string): unknown =>
    paths.length > 1 && process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`);

  const reports: Report[] = [];
  let worst: number = EXIT.clean;
  for (const [index, target] of paths.entries()) {
    progress(`Scanning ${index + 1} of ${paths.length}: ${brief(target)}`);
    try {
      const report = await scanPath(target, options, base);
      reports.push(report);
      worst = Math.max(worst, ...thresholds.map((threshold) => exitCode(report, threshold)));
    } catch (error) {
      const wrongPath = error instanceof Failure || error instanceof UnusableFile;
      progress('');
      console.error(`pretrust: ${visible(wrongPath ? error.message : `${target}: ${messageOf(error)}`)}`);
      worst = Math.max(worst, wrongPath ? EXIT.usage : EXIT.incomplete);
    }
  }
  progress('');
  if (reports.length > 0) print(FORMATS[format](reports, paths.length > 1));
  return worst;
}
