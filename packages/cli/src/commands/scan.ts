import { resolve } from 'node:path';
import { isAtLeast, messageOf, type Report, type Severity, UnusableFile, visible } from '@pretrust/core';
import { diskHost, scanArchive } from '@pretrust/system';
import { openStore, scanFolder } from '../context.ts';
import { EXIT, Failure } from '../exit.ts';
import { asJson } from '../formats/json.ts';
import { asText } from '../formats/text.ts';
import { print } from '../terminal.ts';

export const FORMATS = { text: asText, json: asJson };
export const THRESHOLDS = ['error', 'warning', 'note', 'launch', 'never'] as const;

export interface ScanFlags {
  readonly format: keyof typeof FORMATS;
  readonly failOn: Severity | 'launch' | 'never';
}

export function exitCode({ complete, findings, launches }: Report, threshold: ScanFlags['failOn']): number {
  if (!complete) return EXIT.incomplete;
  if (threshold === 'never') return EXIT.clean;
  const undecided = threshold === 'launch' && launches.some(({ decision }) => decision !== 'allowed');
  const least = threshold === 'launch' ? 'warning' : threshold;
  return undecided || findings.some(({ severity, accepted }) => !accepted && isAtLeast(severity, least))
    ? EXIT.findings
    : EXIT.clean;
}

/** One path that cannot be scanned does not stop the rest. The highest exit code wins. */
export async function scanCommand(paths: readonly string[], { format, failOn }: ScanFlags): Promise<number> {
  const store = openStore();
  let worst: number = EXIT.clean;
  for (const path of paths.length > 0 ? paths : ['.']) {
    try {
      const report =
        diskHost().stat(resolve(path))?.type === 'file' ? await scanArchive(resolve(path)) : scanFolder(path, store);
      print(FORMATS[format](report));
      worst = Math.max(worst, exitCode(report, failOn));
    } catch (error) {
      const wrongPath = error instanceof Failure || error instanceof UnusableFile;
      console.error(`pretrust: ${visible(wrongPath ? error.message : `${path}: ${messageOf(error)}`)}`);
      worst = Math.max(worst, wrongPath ? EXIT.usage : EXIT.incomplete);
    }
  }
  return worst;
}
