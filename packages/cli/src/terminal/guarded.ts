// What `guard` tells the programs below it.

import fs from 'node:fs';
import { Failure } from '@pretrust/core/model';
import { type Program } from '@pretrust/enforcement';
import { agentsMarks, type Context, GUARDED, openFolder, orUndefined } from '@pretrust/system';
import * as v from 'valibot';

const Guarded = v.object({
  /** The variables that `guard` replaced, as they were. */
  before: v.record(v.string(), v.nullable(v.string())),
  /** The programs that this start has led to so far. Another tool's wrapper can lead back to the shim. */
  tried: v.array(v.string()),
  /** The files that were given with `--policy`. They bind every guard below. */
  policies: v.optional(v.array(v.string()), []),
  /** A hash of the folders and configs that the checked arguments name. */
  place: v.optional(v.string()),
  start: v.string(),
});
type Guarded = v.InferOutput<typeof Guarded>;

/** Both in full, since an agent or a desktop may have little on its PATH, and the folder must choose neither. */
export const thisProgram = (): Program => [process.execPath, fs.realpathSync(process.argv[1] ?? '')];

/** The same, for a script that outlives this command. */
export function lastingProgram(context: Context, command: string): Program {
  const here = openFolder(context, '.');
  const isInRepository = here.peek(here.paths.join(here.boundary, '.git')) !== undefined;
  const borrowed = thisProgram().find((file) => isInRepository && here.supplies(file));
  if (!borrowed) return thisProgram();
  throw new Failure(
    `${borrowed} belongs to this repository, so your other folders must not rely on it; run "pretrust ${command}" from another folder`,
  );
}

/** An agent that starts another has set its marks in between, and a wrapper has not. */
const startOf = (command: string): string =>
  JSON.stringify([command, process.cwd(), agentsMarks().map((name) => process.env[name])]);

export function outerGuard(command: string): Omit<Guarded, 'start'> {
  const outer = orUndefined(() => v.parse(Guarded, JSON.parse(process.env[GUARDED] ?? '')));
  const { before = {}, policies = [], place } = outer ?? {};
  return { before, policies, place, tried: outer?.start === startOf(command) ? outer.tried : [] };
}

export function setVariables(values: Readonly<Record<string, string | null>>): void {
  for (const [name, value] of Object.entries(values))
    if (value === null) delete process.env[name];
    else process.env[name] = value;
}

export function markAsGuarded(command: string, guarded: Omit<Guarded, 'start'>): void {
  process.env[GUARDED] = JSON.stringify({ ...guarded, start: startOf(command) });
}
