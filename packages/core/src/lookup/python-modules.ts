// Which files a Python import leads to.

import { PastLimit } from '../model/budget.ts';
import type { Folder } from '../model/folder.ts';
import { LIMITS } from '../model/limits.ts';
import { memoize, memoizeFor } from '../model/memoize.ts';

/**
 * The files that importing a dotted name would run if they were there: each package on the way, then the module. Every
 * module of a project asks for much the same names, in each launch.
 */
export const moduleCandidates = memoizeFor((folder: Folder, directory) =>
  memoize((name: string) => {
    const parts = name.split('.').filter(Boolean);
    if (parts.length > LIMITS.depth)
      throw new PastLimit(`a module's name has more than the limit of ${LIMITS.depth} parts`);
    return parts
      .map((_, index) => folder.paths.join(directory, ...parts.slice(0, index + 1)))
      .flatMap((stem) => [`${stem}.py`, `${stem}.pyc`, `${stem}.so`, folder.paths.join(stem, '__init__.py')])
      .map((file) => ({ file, exists: folder.isOwnFile(file) }));
  }),
);
