// Carries out a disarm plan, and undoes it.
import fs from 'node:fs';
import path from 'node:path';
import { type DisarmPlan, type Folder, UnusableFile } from '@pretrust/core';
import * as v from 'valibot';
import { orUndefined } from './disk-host.ts';
import { writeAtomically } from './files.ts';
import type { Records } from './records.ts';

/** Contents are in base64. A step has either `after` or `renamed`. */
const Step = v.object({
  file: v.string(),
  before: v.string(),
  after: v.optional(v.string()),
  renamed: v.optional(v.string()),
});
type Step = v.InferOutput<typeof Step>;

export const DisarmBackup = v.object({ version: v.literal(1), folder: v.string(), steps: v.array(Step) });
export type DisarmBackup = v.InferOutput<typeof DisarmBackup>;

const base64 = (bytes: Uint8Array | undefined): string => Buffer.from(bytes ?? []).toString('base64');
const linesOf = (encoded: string): string[] => Buffer.from(encoded, 'base64').toString('latin1').split('\n');

/** The folder may have been given a symlink since the plan or the backup was made. */
function requireDirect(file: string, edited: boolean): void {
  const checked = edited ? file : path.dirname(file);
  if (orUndefined(() => fs.realpathSync.native(checked)) !== checked) {
    throw new UnusableFile(`${file} was left alone, because it is gone or is now behind a symlink.`);
  }
}

function stepsOf(backups: Records<DisarmBackup>, folder: string): Step[] {
  const backup = backups.get(folder);
  if (backup && 'damaged' in backup)
    throw new UnusableFile(`The backup ${backup.damaged} cannot be read. Move it away to go on.`);
  return backup?.steps ?? [];
}

/** The backup is complete before the first change. */
export async function disarm(backups: Records<DisarmBackup>, folder: Folder, { steps }: DisarmPlan): Promise<void> {
  const saved = steps.map((step): Step => {
    const { file } = step;
    requireDirect(file, 'after' in step);
    // A link's target may be anyone's file, and renaming the link loses nothing.
    if ('renamed' in step) return { ...step, before: folder.host.readLink(file) ? '' : base64(folder.bytes(file)) };
    if (!fs.readFileSync(file).equals(step.before))
      throw new UnusableFile(`${file} has just changed. Nothing was disarmed; try again.`);
    return { file, before: base64(step.before), after: base64(step.after) };
  });
  await backups.put({ version: 1, folder: folder.realRoot, steps: [...stepsOf(backups, folder.realRoot), ...saved] });
  for (const step of steps) {
    if ('renamed' in step) fs.renameSync(step.file, step.renamed);
    else await writeAtomically(step.file, step.after);
  }
}

/** The files that an undo would change. */
export const disarmedFiles = (backups: Records<DisarmBackup>, { realRoot }: Folder): string[] => [
  ...new Set(stepsOf(backups, realRoot).map(({ file }) => file)),
];

/** Line by line, so that what git has written to the file since then stays. */
function restored({ file, before, after = '' }: Step): Buffer {
  const current = fs.readFileSync(file, 'latin1').split('\n');
  const original = linesOf(before);
  linesOf(after).forEach((line, index) => {
    const at = line === original[index] ? -1 : current[index] === line ? index : current.indexOf(line);
    if (at >= 0) current[at] = original[index] ?? '';
  });
  return Buffer.from(current.join('\n'), 'latin1');
}

export async function rearm(backups: Records<DisarmBackup>, { realRoot: folder }: Folder): Promise<void> {
  const steps = stepsOf(backups, folder);
  const exists = (file: string): boolean => fs.lstatSync(file, { throwIfNoEntry: false }) !== undefined;
  for (let step = steps.pop(); step; step = steps.pop()) {
    const { file, renamed } = step;
    requireDirect(file, renamed === undefined);
    if (renamed === undefined) await writeAtomically(file, restored(step));
    else if (exists(renamed) && exists(file))
      throw new UnusableFile(`${file} is there again, so ${renamed} keeps its name.`);
    else if (exists(renamed)) fs.renameSync(renamed, file);
    else if (!exists(file) && step.before) await writeAtomically(file, Buffer.from(step.before, 'base64'), 0o755);
    await backups.put({ version: 1, folder, steps });
  }
  backups.delete(folder);
}
