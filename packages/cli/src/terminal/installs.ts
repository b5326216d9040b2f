// `guard` in front of a package manager, which would run the folder's install scripts.

import { findListed, INSTALLERS, NO_WALK, programName, scan, storedAnswer, walk } from '@pretrust/core';
import { everyLaunch, Folder, isOpen, type LaunchReport, type Report } from '@pretrust/core/model';
import { type Context, orUndefined } from '@pretrust/system';

const MANAGERS = /^(npm|pnpm|yarn|bun|corepack)$/;
/** With npm's aliases and the misspellings that it accepts. `pack` and `publish` run `prepare`. */
const INSTALLS =
  /^(add|i|ic|ci|it|cit|sit|in|ins|inst|insta|install?|isnt|isnta|isntall?|(clean-)?install-.*|(isntall-)?clean(-install)?|up|update|upgrade|udpate|rb|rebuild|link|ln|dedupe|pack|publish)$/;

const RUNS_OTHER = /^(run|run-script|exec|x|dlx|test|t|start)$/;

/** The value of an option cannot be told from a command, so any word counts, up to one that starts something else. */
function isInstall(name: string, args: readonly string[]): boolean {
  const isValue = (index: number): boolean => /^-[^=]*$/.test(args[index - 1] ?? '');
  const end = args.findIndex((word, index) => RUNS_OTHER.test(word) && !isValue(index));
  if (args.slice(0, end < 0 ? undefined : end).some((word) => INSTALLS.test(word))) return true;
  const hasCommand = args.some(
    (word, index) => /^(-v|-h|--version|--help)$/.test(word) || !(word.startsWith('-') || isValue(index)),
  );
  return name === 'yarn' && !hasCommand;
}

const ignoresScripts = (args: readonly string[]): boolean =>
  /^--ignore-scripts(=true)?$/.test(
    args
      .join(' ')
      .match(/--(no-)?ignore-scripts\S*( false)?/g)
      ?.at(-1) ?? '',
  );

export interface StoppedInstall {
  readonly refused: readonly { readonly launch: LaunchReport; readonly reason: string }[];
  readonly report: Report;
}

/** Defined if the command installs and an install script has been refused, is rated an error or cannot be read. */
export function stoppedInstall(
  { host, snapshot, store }: Context,
  here: Folder,
  command: string,
  given: readonly string[],
): StoppedInstall | undefined {
  // A wrapper such as `env` may stand before it.
  const names = [command, ...given].map(programName);
  const at = names.findIndex((each) => MANAGERS.test(each));
  const args = given.slice(at);
  if (at < 0 || !isInstall(names[at] ?? '', args)) return undefined;
  const [, directory] = /(?:^|\0)(?:--prefix|-C|--dir|--cwd)[=\0]([^\0]+)/.exec(args.join('\0')) ?? [];
  const project = directory ? new Folder(host, here.paths.resolve(here.root, directory)) : here;

  // An install in one workspace runs the scripts of the others too.
  const folder = new Folder(host, project.boundary);
  const { listed, failures } = walk(folder);
  const configs = listed
    .flatMap((base) => findListed(folder, base, INSTALLERS))
    // Password managers serve an `.npmrc` through a pipe, and no repository can bring one.
    .filter(({ file }) => folder.stat(file)?.type !== 'other')
    .filter(({ file }) => !(ignoresScripts(args) && /(package\.json|\.gypi?)$/.test(file)));
  // The package manager cannot enter another user's directory either.
  const inventory = { ...NO_WALK, failures: failures.filter(({ path }) => !host.isClosed?.(path)) };
  const report = scan(folder, { snapshot, inventory, configs });
  const whyNot = (launch: LaunchReport): string | undefined => {
    if (launch.policy?.enforced && launch.policy.verdict === 'denied') return 'a policy denies it';
    if (launch.decision === 'denied') return 'you refused it';
    if (storedAnswer(snapshot, launch.decisionKey) === 'damaged' && !store.isOutOfReach)
      return 'your decision on it cannot be read';
    const error = report.findings.find((finding) => finding.subject === launch.id && isOpen(finding, 'error'));
    return error && `it ${error.summary}`;
  };
  const refused = everyLaunch(report).flatMap((launch) => {
    const reason = whyNot(launch);
    if (!reason) return [];
    orUndefined(() => store.log.add({ event: 'refused', folder: folder.root, name: launch.name, reason }));
    return { launch, reason };
  });
  return refused.length > 0 || !report.complete ? { refused, report } : undefined;
}
