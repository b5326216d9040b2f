// Whether a rule of a policy is about a launch. An allow must fit all that the launch does; a deny, any part.
import { variableRisk } from '../command/environment.ts';
import type { Trace } from '../command/process.ts';
import { programName } from '../command/programs/index.ts';
import type { Invocation, Launch } from '../model.ts';
import { shownResolutions } from '../scan/describe.ts';
import type { Matcher } from './schema.ts';

export interface Candidate {
  readonly digest: string;
  /** Absent for a setting, which only a digest can match. */
  readonly run?: { readonly launch: Launch; readonly trace: Trace };
}

const RUNNERS: Readonly<Record<string, string>> = {
  npx: 'npm',
  bunx: 'npm',
  pnpx: 'npm',
  uvx: 'pypi',
  docker: 'oci',
  podman: 'oci',
};
const same = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((word, index) => word === b[index]);

/** Compared after parsing, so that `..` and a login part cannot lead elsewhere. A final `*` takes any rest. */
function fitsUrl(pattern: string, url: string): boolean {
  if (!URL.canParse(url) || !URL.canParse(pattern)) return false;
  const [wanted = '', given = ''] = [pattern, url]
    .map((text) => new URL(text))
    .map(({ origin, pathname, search }) => origin + pathname + search);
  return wanted.endsWith('*') ? given.startsWith(wanted.slice(0, -1)) : given === wanted;
}

/** A rule with no version takes any version, but not an alias or an address in its place. */
function fitsPackage(rule: string, spec: string): boolean {
  const wanted = rule.slice(rule.indexOf(':') + 1);
  return (
    spec === wanted || (spec.startsWith(wanted) && /^(@|==|:|@sha256:)[\w.^~+-]+$/.test(spec.slice(wanted.length)))
  );
}

/** Nothing of the folder's decides what runs. Otherwise only a digest can vouch for it. */
function isSelfContained({ effects, bound, folder }: Trace): boolean {
  const isOwn = (directory: string): boolean => folder.paths.isAbsolute(directory) && folder.owns(directory);
  return (
    [...bound.values()].every((parts) => parts !== undefined) &&
    effects.every((effect) => {
      if (effect.type === 'variable') return !variableRisk(effect.name, effect.value, isOwn);
      if (effect.type === 'registry') return !effect.via;
      return !['script', 'project', 'unknown', 'runs-payload'].includes(effect.type);
    })
  );
}

/** The command is a runner and that one package, with no option that adds another program or gives a container more. */
function runsOnlyPackage(rule: string, [command = '', ...args]: readonly string[]): boolean {
  const ecosystem = RUNNERS[command];
  if (ecosystem !== rule.slice(0, rule.indexOf(':'))) return false;
  if (ecosystem !== 'oci') return fitsPackage(rule, args.find((arg) => !/^(-y|--yes|-q|--quiet)$/.test(arg)) ?? '');
  const options = args
    .slice(1, -1)
    .filter((arg, index, all) => !/^(-i|--rm|--init|-e)$/.test(arg) && all[index - 1] !== '-e');
  return args[0] === 'run' && options.length === 0 && args.at(-2) !== '-e' && fitsPackage(rule, args.at(-1) ?? '');
}

const argvOf = ({ command, args = [] }: Invocation): string[] => [command, ...args].map((word) => word?.text ?? '');

/** A server's one command line, in which no variable can be filled by the folder. */
function hasOnlyUsersVariables({ kind, definition, declared, resolutions }: Launch): boolean {
  const folderFilled = argvOf(declared).some((word) => /:-|\$\{(config|input|command):|\{file:/.test(word));
  return (
    kind === 'mcp-server' &&
    !Array.isArray(definition) &&
    !folderFilled &&
    resolutions.every(({ borrowed = [] }) => borrowed.length === 0)
  );
}

export function allows(matcher: Matcher, { digest, run }: Candidate): boolean {
  if ('digests' in matcher) return matcher.digests.includes(digest);
  if (!run || !isSelfContained(run.trace)) return false;
  const forms = shownResolutions(run.launch).flatMap(({ invocation, fallback = invocation }) => [invocation, fallback]);
  if ('url' in matcher) return forms.every(({ url, command }) => url && !command && fitsUrl(matcher.url, url.text));
  // A rule is written once for all machines, so a command is compared as it is declared.
  const declared = argvOf(run.launch.declared);
  const fitsAll = forms.every(
    (form) => !form.url && (same(argvOf(form), declared) || hasOnlyUsersVariables(run.launch)),
  );
  if (!fitsAll) return false;
  return 'command' in matcher
    ? same(matcher.command, declared)
    : !run.launch.declared.shell && runsOnlyPackage(matcher.package, declared);
}

export function denies(matcher: Matcher, { digest, run }: Candidate): boolean {
  if ('digests' in matcher) return matcher.digests.includes(digest);
  return (run?.trace.effects ?? []).some((effect) => {
    if ('url' in matcher)
      return (
        effect.type === 'connects' &&
        fitsUrl(matcher.url, effect.url.replace(matcher.url.includes('?') ? /#.*/ : /[?#].*/, ''))
      );
    if ('package' in matcher)
      return effect.type === 'package' && fitsPackage(matcher.package.toLowerCase(), effect.spec.toLowerCase());
    // More arguments do not make a denied command another one.
    const [program = '', ...args] = matcher.command;
    return (
      effect.type === 'program' && effect.name === programName(program) && same(args, effect.args.slice(0, args.length))
    );
  });
}
