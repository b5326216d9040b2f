// Asks the user's own uv, which knows their indexes, logins and `exclude-newer`.
import { EXACT_VERSIONS, type ReleaseLimits, type Wanted } from '@pretrust/core';
import { lookUpFailed } from './http.ts';
import type { User } from './user.ts';

/** With no dependencies to find, uv reads only the index's list of files. It downloads no package and builds none. */
const COMPILE = [
  'pip',
  'compile',
  'wanted.in',
  '--no-deps',
  '--no-header',
  '--no-annotate',
  '--no-cache',
  '--no-python-downloads',
];

function inWords(complaint: string, { name, selector }: Wanted): string {
  if (/\b40[13]\b/.test(complaint)) return `your Python index refused access to ${name}; check that you are logged in`;
  if (/Failed to fetch|error sending request/.test(complaint))
    return 'your Python index could not be reached; are you offline?';
  if (/not found in the package registry/.test(complaint)) return `${name} is not in your Python index`;
  return /No solution/.test(complaint)
    ? `your uv takes no release of ${name}${selector}; those that match may be yanked, for another Python, or too new for its "exclude-newer"`
    : `"uv pip compile" gave no version of ${name}`;
}

/** Undefined when uv is not installed. */
export async function uvVersion(
  user: User,
  wanted: Wanted,
  { excludeNewer, python }: ReleaseLimits,
): Promise<string | undefined> {
  const options = [excludeNewer && `--exclude-newer=${excludeNewer}`, python && `--python-version=${python}`].flatMap(
    (each) => each || [],
  );
  // An empty file of settings keeps uv from looking for a project's in the directories above.
  const ran = await user.runApart('uv', [...COMPILE, ...options], {
    'wanted.in': wanted.name + wanted.selector,
    'uv.toml': '',
  });
  if (!ran) return undefined;
  const [, version = ''] = /^[\w.-]+==(\S+)/m.exec(ran.output) ?? [];
  if (ran.succeeded && EXACT_VERSIONS.pypi.test(version)) return version;
  throw lookUpFailed(inWords(ran.complaint.replace(/\s+/g, ' '), wanted));
}
