// Copies of the files that were allowed, kept so that a later change can be shown as a difference.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { maskedCopy } from '@pretrust/core';
import type { FileChange, LaunchReport, SubjectReport } from '@pretrust/core/model';
import { LIMITS, memoizeWeakly, textOf as textOfBytes, unique } from '@pretrust/core/model';
import { secretsToMask } from '@pretrust/core/text';
import { orUndefined } from '../disk/host.ts';
import type { ApprovedCopies } from './formats.ts';

const FILE_BYTES = 128 * 1024;
const LAUNCH_BYTES = 1024 * 1024;

/** A subject's key starts with the absolute path of its config. */
const configOf = ({ decisionKey, id, file }: SubjectReport): string =>
  decisionKey.slice(0, decisionKey.length - (id.length - file.length));

/** The directory that a subject's files are relative to. */
export const projectOf = (subject: SubjectReport): string =>
  path.resolve(configOf(subject), path.relative(subject.file, subject.directory));

function bytesOf(file: string, most: number): Buffer | undefined {
  const stat = orUndefined(() => fs.statSync(file));
  return stat?.isFile() && stat.size <= most ? orUndefined(() => fs.readFileSync(file)) : undefined;
}

/** A script may repeat a credential that only the config shows to be one. */
const declaredSecrets = memoizeWeakly((subject: SubjectReport) =>
  secretsToMask(textOfBytes(bytesOf(configOf(subject), LIMITS.fileBytes) ?? Buffer.alloc(0))),
);

/** The masked text of exactly what the digest was taken over, unless the file has changed since. */
function textOf(subject: SubjectReport, name: string): string | undefined {
  const part = subject.parts.find(([file]) => file === name);
  if (part) return part[1].length <= FILE_BYTES ? part[1] : undefined;
  const file = path.resolve(projectOf(subject), name);
  // Only a hash stands for a file that was read. The others may be links to anywhere.
  const bytes = /^[\da-f]{64}$/.test(subject.files[name] ?? '') ? bytesOf(file, FILE_BYTES) : undefined;
  const isSame = bytes && createHash('sha256').update(bytes).digest('hex') === subject.files[name];
  return isSame ? maskedCopy(name, bytes.toString(), declaredSecrets(subject)) : undefined;
}

/** The files that it is known to load come first. */
export function copiesOf(subject: SubjectReport): ApprovedCopies {
  const files: [string, string][] = [];
  let room = LAUNCH_BYTES;
  for (const name of unique([...subject.named, ...Object.keys(subject.files)])) {
    const text = room > 0 ? textOf(subject, name) : undefined;
    room -= text === undefined ? 0 : text.length + name.length;
    if (text !== undefined && room >= 0) files.push([name, text]);
  }
  return { version: 1, place: subject.decisionKey, digest: subject.digest, files };
}

export function changesSince(
  launch: LaunchReport,
  allowed: readonly string[],
  copies: ApprovedCopies | undefined,
): FileChange[] {
  const [wasBound, kept] = [new Set(allowed), new Map(copies?.files)];
  return (launch.changes?.files ?? []).map((file) => ({
    file,
    before: wasBound.has(file) ? kept.get(file) : '',
    after: Object.hasOwn(launch.files, file) ? textOf(launch, file) : '',
  }));
}
