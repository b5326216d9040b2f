import fs from 'node:fs';
import path from 'node:path';
import { exportPolicy, NAMED_FILES, sightingsIn } from '@pretrust/core';
import { Failure, type Outcome } from '@pretrust/core/model';
import { count, visible } from '@pretrust/core/text';
import { type Context, faultsOf, openContext } from '@pretrust/system';
import { readReport, reportsAt } from '../terminal/reports.ts';
import { paint, print, SEVERITY_STYLES } from '../terminal/terminal.ts';
import { load } from './policy.ts';

interface ExportFlags {
  readonly out: string;
  readonly from?: readonly string[];
  readonly allFolders?: boolean;
  readonly strict?: boolean;
  readonly vscodeDenyList?: boolean;
}

function writeFiles(out: string, files: Readonly<Record<string, string>>): void {
  for (const [name, text] of Object.entries(files)) {
    const target = path.join(out, name);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    // The registry editor reads anything else in the system's code page.
    fs.writeFileSync(target, name.endsWith('.reg') ? Buffer.from(`\ufeff${text}`, 'utf16le') : text);
    print(`Wrote ${visible(target)}`);
  }
  for (const name of Object.values(NAMED_FILES)) {
    const target = path.join(out, name);
    if (!(name in files) && fs.existsSync(target))
      print(`${visible(target)} is not part of this export. Delete it if an earlier one wrote it.`);
  }
}

/** An export of one file would go on allowing what a drop-in denies, such as the package of an incident. */
function dropInsLeftOut({ snapshot }: Context): string[] {
  return snapshot.policies
    .flatMap(({ scope, files }) => (scope === 'machine' ? files : []))
    .filter((file) => path.basename(path.dirname(file)) === 'policy.d')
    .map((file) => `the rules in ${visible(file)}. Name no policy file to export this machine's whole policy.`);
}

export function exportCommand(context: Context, file: string | undefined, flags: ExportFlags): Outcome {
  const policy = load(context, file);
  if (!policy) throw new Failure('this machine has no policy; name a policy file');
  if (policy.broken)
    throw new Failure(`${policy.broken.file} is not a valid policy: ${policy.broken.reason}`, 'incomplete');
  if (policy.mode === 'report-only')
    throw new Failure('the policy is report-only, and the clients would enforce it; set "mode" to "enforce" first');
  // The policy may name advisories of its own.
  const { advisories } = (file === undefined ? context : openContext({ policy: file })).snapshot;
  const { files, alarm, notes, ...exported } = exportPolicy(context.host, policy, {
    sightings: flags.from?.flatMap(reportsAt).flatMap((each) => sightingsIn(readReport(each), each)),
    advisories,
    forAllFolders: flags.allFolders,
    withVscodeDenyList: flags.vscodeDenyList,
  });
  const dropped = [
    ...exported.dropped,
    ...faultsOf(advisories).map((fault) => `the check against the advisories at ${visible(fault)}.`),
    ...(file === undefined ? [] : dropInsLeftOut(context)),
  ];
  const isRefused = flags.strict === true && dropped.length > 0;
  if (!isRefused) {
    writeFiles(flags.out, files);
    print('', ...notes);
  }
  // Last, so that it is what stays on the screen.
  if (dropped.length > 0) print('', ...dropped.map((text) => `${paint(SEVERITY_STYLES.warning, 'Dropped:')} ${text}`));
  if (alarm) print('', paint(SEVERITY_STYLES.error, `WARNING: ${alarm}`));
  if (isRefused) print('', `Nothing was written, because ${count(dropped.length, 'rule')} would be dropped.`);
  return isRefused ? 'findings' : 'clean';
}
