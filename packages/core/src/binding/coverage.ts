// What an approval covers, in the form that a report gives.

import { compare } from '../model/collections.ts';
import { memoize } from '../model/memoize.ts';
import type { Coverage } from '../model/report.ts';
import { type Hide, mask } from '../text/masking.ts';
import { secretsToMask } from '../text/secrets.ts';
import { Binding } from './site/site.ts';

export function coverageOf(
  { folder, launch: { base }, files: bound, enclosed, directories, hasCode, runsBuild, runsSource }: Binding,
  files: readonly string[],
  hide: Hide,
): Coverage {
  const widest = [...directories].toSorted((a, b) => a.length - b.length);
  const outermost = memoize(
    (directory: string) => widest.find((other) => folder.isInside(other, directory)) ?? directory,
  );
  const counts = new Map(widest.map((directory) => [outermost(directory), 0]));
  for (const directory of Array.from(enclosed, (file) => outermost(folder.paths.dirname(file))))
    counts.set(directory, (counts.get(directory) ?? 0) + 1);

  // The text that a client inlines is usually a key.
  const parts = [...bound].flatMap(([file, labelled]) => {
    const text = labelled && !labelled.has('content') && JSON.stringify(Object.fromEntries(labelled), undefined, 2);
    return text ? [[folder.relative(file, base), mask(hide(text), secretsToMask(text))] as const] : [];
  });
  const unnamed = new Set([...enclosed].map((file) => folder.relative(file, base)));
  return {
    runsOwnCode: directories.size > 0 || hasCode,
    runsBuild: runsBuild && !runsSource,
    named: files.filter((file) => !unnamed.has(file)),
    enclosed: [...counts]
      .map(([directory, files]) => ({ directory: folder.relative(directory, base), files }))
      .toSorted((a, b) => compare(a.directory, b.directory)),
    parts,
  };
}
