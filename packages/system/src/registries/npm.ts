// Asks the user's own npm, which knows their registries, tokens and proxies, and how old a release must be.
import { EXACT_VERSIONS, isRange, type ReleaseLimits, type Wanted } from '@pretrust/core';
import * as v from 'valibot';
import { jsonAs, lookUpFailed } from './http.ts';
import type { User } from './user.ts';

const Outdated = v.record(v.string(), v.object({ wanted: v.pipe(v.string(), v.regex(EXACT_VERSIONS.npm)) }));
const Deprecation = v.union([v.string(), v.tuple([v.string()])]);
const Complaint = v.object({ error: v.object({ code: v.pipe(v.string(), v.regex(/^\w{1,60}$/)) }) });

/** With a manifest and no workspaces, npm looks for a project's .npmrc in no directory above. Offline, it would answer from an old cache. */
const APART = [
  '--json',
  '--workspaces=false',
  '--global=false',
  '--cache=cache',
  '--fetch-retries=0',
  '--no-update-notifier',
];

async function npm(user: User, args: readonly string[], dependencies = {}, npmrc = ''): Promise<string> {
  const ran = await user.runApart('npm', [...APART, ...args], {
    'package.json': JSON.stringify({ dependencies }),
    '.npmrc': npmrc,
  });
  if (!ran) throw lookUpFailed('looking up an npm package needs npm, which is not on the PATH');
  // `outdated` exits with 1 whenever it has something to say, and a failure that npm notices is JSON too.
  if (!ran.succeeded && !jsonAs(v.object({}), ran.output)) throw lookUpFailed(`"npm ${args[0]}" ended with no answer`);
  return ran.output;
}

/** `npm outdated` chooses as an install does, and fetches no package and none of its dependencies. */
const outdated = (user: User, name: string, selector: string, npmrc: string): Promise<string> =>
  npm(user, ['outdated'], { [name]: selector }, npmrc);
const chosenIn = (answer: string, name: string): string | undefined => jsonAs(Outdated, answer)?.[name]?.wanted;

/** As a project's settings, they give way to the user's or override them just as they will when the server starts. */
const npmrcOf = ({ before, minReleaseAge }: ReleaseLimits): string =>
  [before && `before=${before}`, minReleaseAge && `min-release-age=${minReleaseAge}`].filter(Boolean).join('\n');

function inWords(code: string | undefined, { name, selector }: Wanted): string {
  if (code === undefined)
    return `your npm takes no version of ${name} that matches ${selector || 'latest'}; its "min-release-age" or "before" may rule them out`;
  if (code === 'E404') return `your npm registry does not have ${name}`;
  if (code === 'E401' || code === 'E403') return `your npm registry refused access to ${name} (${code})`;
  return /^E(CONN|NOTFOUND|AI_|TIMEDOUT|NET|HOST|NOTCACHED)/.test(code)
    ? `your npm registry could not be reached (${code}); are you offline?`
    : `"npm view ${name}" gave no versions (${code})`;
}

export async function npmVersion(user: User, wanted: Wanted, limits: ReleaseLimits): Promise<string> {
  const { name, selector } = wanted;
  const npmrc = npmrcOf(limits);
  const version = chosenIn(await outdated(user, name, selector || '*', npmrc), name);
  if (!version)
    throw lookUpFailed(inWords(jsonAs(Complaint, await npm(user, ['view', name, 'name']))?.error.code, wanted));
  // npm passes over a deprecated release in a range, and not one that has a tag.
  const isTag = selector !== '' && !isRange('npm', selector);
  if (!isTag) return version;
  const answered = (answer: string): string => {
    const code = jsonAs(Complaint, answer)?.error.code;
    if (code) throw lookUpFailed(inWords(code, wanted));
    return answer;
  };
  if (!jsonAs(Deprecation, answered(await npm(user, ['view', `${name}@${version}`, 'deprecated'])))) return version;
  return chosenIn(answered(await outdated(user, name, `${version} || <${version}`, npmrc)), name) ?? version;
}
