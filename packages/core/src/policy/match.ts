// Whether a rule of a policy is about a launch. An allow must fit all that the launch does; a deny, any part.

import { programName } from '../lookup/executables.ts';
import { type Invocation, type Launch, shownResolutions } from '../model/launch.ts';
import { type Followed } from '../model/report.ts';
import type { Package } from '../packages/names.ts';
import { namesPackage, namesSpec, runsOnlyPackage, withoutWindowsSpelling } from './packages.ts';
import type { Matcher } from './schema.ts';

/** What a launch reaches, as the rules see it. It is plain data, so that it can be kept between checks. */
export interface Reached {
  /** Each program's name, followed by its arguments. */
  readonly programs: readonly (readonly string[])[];
  readonly urls: readonly string[];
  /** The packages and images that it fetches, as they are written. */
  readonly specs: readonly string[];
  /** Those, and the project's dependencies that it names. */
  readonly packages: readonly Package[];
  /** Nothing of the folder's decides what runs. Otherwise only a digest can vouch for it. */
  readonly isSelfContained: boolean;
  /** It would be, but for a setting of its runner. */
  readonly isOnlySteered?: boolean;
}

export const NOTHING_REACHED: Reached = { programs: [], urls: [], specs: [], packages: [], isSelfContained: false };

export interface Candidate {
  readonly kind: string;
  /** Whether it is in one of a rule's `repositories`. */
  readonly isIn: (repositories: readonly string[] | undefined) => boolean;
  /** The ids of the advisories on its packages. */
  readonly advisories: readonly string[];
  readonly digest: string;
  readonly definitionDigest: string;
  /** Absent for a setting, which only a digest can match. */
  readonly run?: (Reached & { readonly launch: Launch }) | undefined;
  readonly cutShort: boolean;
  /** For an explanation, the files whose settings have a say in what a runner fetches. */
  readonly steeredBy?: readonly string[] | undefined;
  /** Whether all of its files came from this branch, or are the user's own edits. */
  readonly isFollowed: (follows: Followed) => boolean;
}

const same = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((word, index) => word === b[index]);

/** What is filled in later can move the host or climb the path, unless it is the user's own and a whole step of the path. */
function isSettled(url: string): boolean {
  const path = url.replace(/\?.*/s, '').replace(/(?<=[^/]\/)\$\{(env:)?\w+\}(?=\/|$)/g, '');
  return !/\$\{|\$[A-Z_]|\{(env|file):/.test(path);
}

/** Compared after parsing, so that `..` and a login part cannot lead elsewhere. A final `*` takes any rest. */
function fitsUrl(pattern: string, url: string): boolean {
  if (!URL.canParse(url) || (url !== pattern && !isSettled(url))) return false;
  const [wanted = '', given = ''] = [pattern, url]
    .map((text) => new URL(text))
    .map(({ origin, pathname, search }) => origin + pathname + search);
  return wanted.endsWith('*') ? given.startsWith(wanted.slice(0, -1)) : given === wanted;
}

const unescaped = (path: string): string =>
  path.replace(/%([2-7][\da-f])/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

/** For a deny rule: the scheme, a final dot or slash and a query make no other server, and a bare host is all of it. */
function leadsTo(pattern: string, url: string): boolean {
  if (!URL.canParse(url)) return false;
  const [wanted = '', given = ''] = [pattern, url]
    .map((text) => new URL(text))
    .map(
      ({ hostname, port, pathname }) =>
        `${hostname.replace(/\.$/, '')}:${port}${unescaped(pathname).replace(/(?<!\/)\/*$/, '/')}`,
    );
  if (/^[^/]*:\/(\*\/)?$/.test(wanted)) return given.startsWith(wanted.slice(0, wanted.indexOf('/')));
  const isPrefix = wanted.endsWith('/*/') || new URL(pattern).pathname === '/';
  return isPrefix ? given.startsWith(wanted.replace(/\*\/$/, '')) : given === wanted;
}

const argvOf = ({ command, args = [] }: Invocation): string[] => [command, ...args].map((word) => word?.text ?? '');

/** A server's one command line, in which no variable can be filled by the folder. */
function hasOnlyUsersVariables({ kind, definition, declared, resolutions, filledIn }: Launch): boolean {
  const folderFilled = argvOf(declared).some((word) => /:-|\$\{(config|input|command):|\{file:/.test(word));
  return (
    kind === 'mcp-server' &&
    !Array.isArray(definition) &&
    !folderFilled &&
    !filledIn?.length &&
    resolutions.every(({ borrowed = [] }) => borrowed.length === 0)
  );
}

/** Filling these in runs a command of the editor's, which the folder has chosen. */
const runsEditorCommand = ({ definition }: Launch): boolean =>
  /\$\{command:|"inputs":\[.*"type":"command"/.test(JSON.stringify(definition));

export function allows(matcher: Matcher, { digest, definitionDigest, run, cutShort, isFollowed }: Candidate): boolean {
  if ('definitions' in matcher)
    return matcher.definitions.includes(definitionDigest) && (!matcher.follow || isFollowed(matcher.follow));
  if (cutShort) return false;
  if ('digests' in matcher) return matcher.digests.includes(digest);
  if (!run?.isSelfContained || runsEditorCommand(run.launch)) return false;
  const forms = shownResolutions(run.launch).flatMap(({ invocation, fallback = invocation }) => [invocation, fallback]);
  if ('url' in matcher) return forms.every(({ url, command }) => url && !command && fitsUrl(matcher.url, url.text));
  // A rule is written once for all machines, so a command is compared as it is declared.
  const declared = argvOf(run.launch.declared);
  const fitsAll = forms.every(
    (form) => !form.url && (same(argvOf(form), declared) || hasOnlyUsersVariables(run.launch)),
  );
  if (!fitsAll) return false;
  return 'command' in matcher
    ? same(withoutWindowsSpelling(matcher.command), withoutWindowsSpelling(declared))
    : !run.launch.declared.shell && runsOnlyPackage(matcher.package, withoutWindowsSpelling(declared));
}

export function denies(matcher: Matcher, { digest, definitionDigest, run }: Candidate): boolean {
  if ('definitions' in matcher) return matcher.definitions.includes(definitionDigest);
  if ('digests' in matcher) return matcher.digests.includes(digest);
  const { packages, specs, urls, programs } = run ?? NOTHING_REACHED;
  if ('url' in matcher) return urls.some((url) => leadsTo(matcher.url, url));
  if ('package' in matcher)
    return (
      packages.some((each) => namesPackage(matcher.package, each)) ||
      specs.some((spec) => namesSpec(matcher.package, spec))
    );
  // More arguments do not make a denied command another one.
  const denied = withoutWindowsSpelling(matcher.command);
  const [program = '', ...args] = denied;
  const declared = run ? withoutWindowsSpelling(argvOf(run.launch.declared)) : [];
  return (
    same(denied, declared.slice(0, denied.length)) ||
    programs.some((words) => same([programName(program), ...args], words.slice(0, denied.length)))
  );
}
