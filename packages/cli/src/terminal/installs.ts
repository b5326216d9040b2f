// `guard` in front of a package manager, which would run the folder's install scripts.

import { findListed, INSTALLERS, NO_WALK, programName, scan, storedAnswer, walk } from '@pretrust/core';
import { everyLaunch, Folder, isOpen, type LaunchReport, type Report, setOf } from '@pretrust/core/model';
import { dashed } from '@pretrust/core/text';
import { type Context, orUndefined } from '@pretrust/system';

const MANAGERS = /^(npm|pnpm|yarn|bun|corepack)$/;
/** With the aliases and misspellings that are accepted. `pack` and `publish` run `prepare`, and a removal installs the rest. */
const INSTALLS =
  setOf(`a add i ic ci it cit sit install isntall install-test install-ci-test install-clean isntall-clean clean-install
  clean-install-test u up update upgrade upgrade-interactive udpate rb rebuild link ln dedupe ddp pack publish
  r rm un remove uninstall unlink prune focus approve-builds trust use`);

/** npm also takes a verb in camel case, and any beginning of one. */
function isInstallVerb(manager: string, word: string): boolean {
  const start = dashed(word);
  return manager === 'npm'
    ? word.length > 0 && [...INSTALLS].some((verb) => verb.startsWith(start))
    : INSTALLS.has(word);
}

const RUNS_OTHER = /^(run|run-script|exec|x|dlx|test|t|start|c|config|store|env)$/;

/** The value of an option cannot be told from a command, so any word counts, up to one that starts something else. */
function isInstall(name: string, args: readonly string[]): boolean {
  const isValue = (index: number): boolean => /^(-[^=]*|workspace)$/.test(args[index - 1] ?? '');
  const end = args.findIndex((word, index) => RUNS_OTHER.test(word) && !isValue(index));
  const words = args.slice(0, end < 0 ? undefined : end);
  if (words.some((word) => isInstallVerb(name, word)) || (words.includes('audit') && words.includes('fix')))
    return true;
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
  const names = [command, ...given].map((word) => programName(word.replace(/^(\w+)@.*/, '$1')));
  const at = names.findIndex(
    (each, index) => MANAGERS.test(each) && !(each === 'corepack' && MANAGERS.test(names[index + 1] ?? '')),
  );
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
