// What Pretrust has done without asking, one line for each event.

import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { orUndefined, unlessMissing } from '../disk/host.ts';

const LogEntry = v.object({
  version: v.literal(1),
  time: v.string(),
  event: v.picklist(['carried', 'refused', 'stopped']),
  folder: v.string(),
  name: v.string(),
  /** Why a launch was kept from an agent's start, or stopped during a session. */
  reason: v.optional(v.string()),
  /** Where a carried change came from. */
  from: v.optional(v.array(v.string())),
  /** The first of the files that changed, and how many did. */
  files: v.optional(v.array(v.string())),
  fileCount: v.optional(v.number()),
});
export type LogEntry = v.InferOutput<typeof LogEntry>;

/** At this size the log takes the place of the one before it, so that the two together stay small. */
const LOG_BYTES = 1024 * 1024;

export class Log {
  constructor(private readonly file: string) {}

  /** One write of one line, so that processes need no lock. */
  add(entry: Omit<LogEntry, 'version' | 'time'>): void {
    fs.mkdirSync(path.dirname(this.file), { recursive: true, mode: 0o700 });
    if ((fs.statSync(this.file, { throwIfNoEntry: false })?.size ?? 0) > LOG_BYTES)
      fs.renameSync(this.file, `${this.file}.old`);
    fs.appendFileSync(this.file, `${JSON.stringify({ version: 1, time: new Date().toISOString(), ...entry })}\n`, {
      mode: 0o600,
    });
  }

  /** Oldest first. A line that a full disk cut off is left out. */
  entries(): LogEntry[] {
    return [`${this.file}.old`, this.file]
      .flatMap((file) => unlessMissing(() => fs.readFileSync(file, 'utf8'))?.split('\n') ?? [])
      .flatMap((line) => orUndefined(() => v.parse(LogEntry, JSON.parse(line))) ?? []);
  }
}
