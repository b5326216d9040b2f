import fs from 'node:fs';
import path from 'node:path';
import { sha256 } from '@pretrust/core';
import * as v from 'valibot';
import { orUndefined, unlessMissing } from './disk-host.ts';
import { makeDirectory, writeAtomically } from './files.ts';

/** A directory with one small, owner-only JSON file for each key. Writers of different keys need no lock. */
export class Records<T> {
  constructor(
    readonly directory: string,
    private readonly schema: v.GenericSchema<unknown, T>,
    private readonly keyOf: (record: T) => string,
    /** False for what an open window writes again by itself, and on the way to a block: a flush would delay that. */
    private readonly durable = true,
  ) {}

  get(key: string): T | { damaged: string } | undefined {
    return this.read(this.fileOf(key));
  }

  /** The record, unless it is missing or damaged. */
  find(key: string): T | undefined {
    const record = this.get(key);
    return v.is(this.schema, record) ? (record as T) : undefined;
  }

  all(): T[] {
    const names = orUndefined(() => fs.readdirSync(this.directory)) ?? [];
    const records = names
      .filter((name) => name.endsWith('.json'))
      .map((name) => this.read(path.join(this.directory, name)));
    return records.filter((record): record is T => v.is(this.schema, record));
  }

  async put(record: T): Promise<void> {
    const file = this.fileOf(this.keyOf(record));
    const text = `${JSON.stringify(record, undefined, 2)}\n`;
    // Other processes watch this directory, and a write that changes nothing would wake them all.
    if (orUndefined(() => fs.readFileSync(file, 'utf8')) === text) return;
    makeDirectory(this.directory, 0o700);
    await writeAtomically(file, text, 0o600, this.durable);
  }

  delete(key: string): void {
    fs.rmSync(this.fileOf(key), { force: true });
  }

  private fileOf(key: string): string {
    return path.join(this.directory, `${sha256(key)}.json`);
  }

  private read(file: string): T | { damaged: string } | undefined {
    try {
      const text = unlessMissing(() => fs.readFileSync(file, 'utf8'));
      if (text === undefined) return undefined;
      const record = v.parse(this.schema, JSON.parse(text));
      return this.fileOf(this.keyOf(record)) === file ? record : { damaged: file };
    } catch {
      return { damaged: file };
    }
  }
}
