import fs from 'node:fs';
import path from 'node:path';
import type { AdvisoryList } from '@pretrust/core';
import { Failure, type Host, messageOf } from '@pretrust/core/model';
import { writeUserFile } from '../disk/files.ts';
import { indexAt, indexText, isIndex } from './index-file.ts';
import { advisoryKey, OsvRecords } from './osv.ts';

/** OSV's public export, for the registries that launches use. */
export const OSV_EXPORTS = ['npm', 'PyPI'].map(
  (name) => `https://osv-vulnerabilities.storage.googleapis.com/${name}/all.zip`,
);

/** An editor makes a new snapshot at every change, and must not read the records again each time. */
const alreadyRead = new Map<string, { readonly modified: number; readonly records: OsvRecords }>();

function recordsAt(place: string): OsvRecords {
  const modified = fs.statSync(place, { throwIfNoEntry: false })?.mtimeMs;
  if (modified === undefined) throw new Error('there is no such file or folder');
  const known = alreadyRead.get(place);
  if (known?.modified === modified) return known.records;
  const records = new OsvRecords();
  records.addPath(place);
  if (records.isEmpty) throw new Error('it holds no OSV record in JSON');
  alreadyRead.set(place, { modified, records });
  return records;
}

/** An index or OSV records. Nothing is read until it is asked. */
export function advisoriesAt(host: Host, place: string): AdvisoryList {
  let opened: AdvisoryList | undefined;
  const open = (): AdvisoryList => {
    if (isIndex(host, place)) return indexAt(host, place);
    const { byPackage, records, updated } = recordsAt(place);
    return {
      path: place,
      summary: () => ({ updated, records }),
      about: (ecosystem, name) => byPackage.get(advisoryKey(ecosystem, name)) ?? [],
    };
  };
  return {
    path: place,
    summary: () => (opened ??= open()).summary(),
    about: (ecosystem, name) => (opened ??= open()).about(ecosystem, name),
  };
}

/** For each list that cannot be read, its path and why. */
export function faultsOf(lists: readonly AdvisoryList[] = []): string[] {
  return lists.flatMap((list) => {
    try {
      list.summary();
      return [];
    } catch (error) {
      return `${list.path}: ${messageOf(error)}`;
    }
  });
}

const isAddress = (source: string): boolean => /^https?:\/\//.test(source);

async function download(url: string, onProgress: (line: string) => void): Promise<Uint8Array> {
  const name = new URL(url).host + new URL(url).pathname;
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(30 * 60_000) });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of response.body) {
      bytes += chunk.length;
      if (chunks.push(chunk) % 100 === 1) onProgress(`Downloading ${name}: ${Math.round(bytes / 1e6)} MB`);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    throw new Error(
      `${name} could not be downloaded (${messageOf((error instanceof Error && error.cause) || error)})`,
      { cause: error },
    );
  }
}

/** The index is replaced in one step, and only once every source has been read whole. Gives the number of records. */
export async function updateAdvisories(
  sources: readonly string[],
  file: string,
  onProgress: (line: string) => void,
): Promise<number> {
  const records = new OsvRecords();
  try {
    for (const source of sources) {
      const before = records.records;
      const bytes = isAddress(source) ? await download(source, onProgress) : undefined;
      const name = bytes ? new URL(source).pathname : source;
      onProgress(`Reading ${name}`);
      if (bytes) records.addFile(name, bytes);
      else records.addPath(source);
      if (records.records === before) throw new Error(`${name} has no record of a malicious npm or PyPI package`);
    }
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    writeUserFile(
      file,
      indexText(records, sources.every(isAddress) ? new Date().toISOString().slice(0, 10) : records.updated),
    );
  } catch (error) {
    throw new Failure(`the list was left as it was, because ${messageOf(error)}`, 'incomplete');
  }
  return records.records;
}
