import fs from 'node:fs';
import path from 'node:path';
import type { Damaged } from '@pretrust/core';
import { isRecord, memoizeLast, sha256 } from '@pretrust/core/model';
import * as v from 'valibot';
import { writeAtomically } from '../disk/files.ts';
import { orUndefined, unlessMissing } from '../disk/host.ts';
import { diskPaths } from '../disk/paths.ts';

const isDamaged = (record: unknown): record is Damaged => isRecord(record) && 'damaged' in record;

/** A directory with one small, owner-only JSON file for each key. Writers of different keys need no lock. */
export class Records<T> {
  /** A window reads the record of its folder several times in each round, and it may list hundreds of servers. */
  private readonly parse = memoizeLast((text: string) => v.parse(this.schema, JSON.parse(text)));

  constructor(
    readonly directory: string,
    private readonly schema: v.GenericSchema<unknown, T>,
    private readonly keyOf: (record: T) => string,
    /** False skips the flush to disk, for records that a window rewrites anyway and writes before it can block. */
    private readonly durable = true,
  ) {}

  get(key: string): T | Damaged | undefined {
    return this.read(this.fileOf(key));
  }

  /** The record, unless it is missing or damaged. */
  find(key: string): T | undefined {
    const record = this.get(key);
    return isDamaged(record) ? undefined : record;
  }

  all(): T[] {
    return this.allOrDamaged().filter((record): record is T => !isDamaged(record));
  }

  allOrDamaged(): (T | Damaged)[] {
    const names = orUndefined(() => unlessMissing(() => fs.readdirSync(this.directory)) ?? []);
    if (!names) return [{ damaged: this.directory }];
    return names
      .filter((name) => name.endsWith('.json'))
      .flatMap((name) => this.read(path.join(this.directory, name)) ?? []);
  }

  /** The files that cannot be read, or the directory if that cannot. */
  damaged(): string[] {
    return this.allOrDamaged().flatMap((record) => (isDamaged(record) ? record.damaged : []));
  }

  put(record: T, flush = this.durable): void {
    const file = this.fileOf(this.keyOf(record));
    const text = `${JSON.stringify(record, undefined, this.durable ? 2 : undefined)}\n`;
    // Other processes watch this directory, and a write that changes nothing would wake them all.
    if (orUndefined(() => fs.readFileSync(file, 'utf8')) === text) return;
    fs.mkdirSync(this.directory, { recursive: true, mode: 0o700 });
    writeAtomically(file, text, { mode: 0o600, fsync: flush });
  }

  delete(key: string): void {
    fs.rmSync(this.fileOf(key), { force: true });
  }

  private fileOf(key: string): string {
    return diskPaths.join(this.directory, `${sha256(key)}.json`);
  }

  private read(file: string): T | Damaged | undefined {
    try {
      // Most launches have no record, and an exception costs ten times as much as the check.
      const text = unlessMissing(() => fs.statSync(file, { throwIfNoEntry: false }) && fs.readFileSync(file, 'utf8'));
      if (text === undefined) return undefined;
      const record = this.parse(text);
      return this.fileOf(this.keyOf(record)) === file ? record : { damaged: file };
    } catch {
      return { damaged: file };
    }
  }
}
