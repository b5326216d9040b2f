import fs from 'node:fs';
import { EMPTY_SNAPSHOT, type Policy, scan } from '@pretrust/core';
import { Failure, Folder, type Host, messageOf, type Report, withoutShares } from '@pretrust/core/model';
import type { Member } from './member.ts';
import { Unpacked } from './unpacked.ts';

/** By content first, since unpacking tools go by content too. */
function formatOf(host: Host, file: string): 'zip' | 'gzip' | 'tar' {
  const head = Buffer.from(host.read(file, 0, 262)).toString('latin1');
  if (head.startsWith('\x1f\x8b')) return 'gzip';
  if (head.endsWith('ustar')) return 'tar';
  if (head.startsWith('PK') || /\.zip$/i.test(file)) return 'zip';
  if (/\.(tar|tar\.gz|tgz)$/i.test(file)) return 'tar';
  throw new Failure(`${file} is not a folder or a .zip, .tar or .tar.gz archive`);
}

/** Scans an archive without unpacking it to disk. What was read before a fault is still reported. */
export async function scanArchive(host: Host, file: string, policies: readonly Policy[]): Promise<Report> {
  const format = formatOf(host, file);
  // A link in the archive can lead to one on the disk, which only the disk's own host sees.
  const unpacked = new Unpacked(file, withoutShares(host, [file]).host);
  const add = (member: Member): void => unpacked.add(member);
  const descriptor = fs.openSync(file, 'r');
  try {
    const reading =
      format === 'zip'
        ? import('./zip.ts').then(({ readZip }) => readZip(descriptor, add))
        : import('./tar.ts').then(({ readTar }) => readTar(file, format === 'gzip', add));
    const fault = await reading.then(
      () => undefined,
      (error: unknown) => error,
    );
    const folder = new Folder(unpacked.host(), file);
    if (fault instanceof RangeError) folder.report(file, 'limit', fault.message);
    else if (fault)
      folder.report(file, 'syntax', `the archive is truncated or damaged (${messageOf(fault).replace(/\.$/, '')})`);
    return scan(folder, { snapshot: { ...EMPTY_SNAPSHOT, policies }, archiveIssues: unpacked.issues });
  } finally {
    fs.closeSync(descriptor);
  }
}
