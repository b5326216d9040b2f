// A server that `inspect` or `run` could start: its standing, its identity and its real values.
import { programName } from '../command/programs/index.ts';
import { Folder } from '../folder.ts';
import { environmentValue } from '../host.ts';
import type { Launch } from '../model.ts';
import { worstFirst } from '../report.ts';
import type { Question } from '../review/question.ts';
import type { Match } from '../scan/config-files.ts';
import { declare } from '../scan/declare.ts';
import { shownResolutions } from '../scan/describe.ts';
import { examineLaunch } from '../scan/examine.ts';
import { traceAndDigest } from '../scan/trace-and-digest.ts';
import { hostOf } from '../text/hosts.ts';
import { findSecrets, isPlain, mask } from '../text/secrets.ts';
import type { ServerIdentity } from '../tools/pins.ts';
import type { Decisions } from '../trust/decisions.ts';
import { strayFile } from '../trust/stray-file.ts';
import { unique } from '../util.ts';
import { type Start, startOf } from './start.ts';

/** Judging a server follows its scripts, so that is left until one has been picked. */
export class Server {
  readonly start: Start;

  constructor(
    private readonly folder: Folder,
    private readonly configs: readonly Match[],
    readonly launch: Launch,
    /** It is the user's own: from their configs, or from their command line. */
    readonly isOwn: boolean,
  ) {
    this.start = startOf(shownResolutions(launch)[0], folder.host);
  }

  question(decisions: Decisions): Question {
    const { report, findings } = examineLaunch(this.folder, this.launch, decisions);
    return { root: this.folder.root, launches: [report], findings: findings.toSorted(worstFirst) };
  }

  identity(): ServerIdentity {
    const { folder, launch, start } = this;
    const { trace, hide } = traceAndDigest(folder, launch);
    const mentioned = trace.effects.flatMap((effect) =>
      effect.type === 'package' ? effect.spec.replace(/(?<=[^/])(@|==|:)[^/]{0,255}$/, '') : [],
    );
    const program =
      (start.argv.length === 0 && hostOf(start.url ?? '')) ||
      mentioned.find((name) => name !== 'pretrust') ||
      [programName(start.argv[0] ?? ''), ...start.argv.slice(1).filter((word) => /\.\w+$/.test(word))]
        .slice(0, 2)
        .join(' ');
    const directory = folder.host.realPath(launch.base) ?? launch.base;
    return { directory, name: hide(launch.name), program: mask(hide(program), this.secrets()) };
  }

  /** The values that it is given and that must not be shown if it repeats them. */
  secrets(): string[] {
    const { env, headers, argv, url = '' } = this.start;
    const given = [this.folder.host.env, env, headers].flatMap((values) => Object.entries(values));
    const variables = this.launch.resolutions.flatMap(
      ({ invocation: { args = [], url: address, headers: sent = [], env: set = [] } }) =>
        [...args, ...sent, ...set, address].flatMap((word) => word?.variables ?? []),
    );
    const own = variables.map((name) => [name, environmentValue(this.folder.host, name) ?? ''] as const);
    return unique([
      ...own.filter(([name, value]) => value.length >= 6 && !isPlain(name, value)).map(([, value]) => value),
      ...given.flatMap(([name, value = '']) => findSecrets(value, name)),
      ...[...argv, url].flatMap((word) => findSecrets(word)),
    ]);
  }

  /** The same declaration as a client would resolve it that was started in `cwd`. */
  movedTo(cwd: string): Server {
    // A package runner looks upwards for its programs, whether or not a repository marks the project's top.
    const { host, paths } = this.folder;
    const above = this.folder.ancestors(cwd).filter((directory) => !this.folder.isInside(directory, host.home));
    const top = above.findLast((directory) =>
      ['package.json', 'node_modules'].some((name) => this.folder.peek(paths.join(directory, name))),
    );
    const folder = new Folder(host, top ?? cwd);
    const configs = this.configs
      .filter(({ file }) => file === this.launch.file)
      .map((match) => ({ ...match, base: cwd }));
    const launch = declare(folder, configs).launches.find(({ key }) => String(key) === String(this.launch.key));
    return launch ? new Server(folder, configs, launch, this.isOwn) : this;
  }

  /** A file that would decide what runs only because it is started in `cwd`, and which no approval has seen. */
  strayFileIn(cwd: string): string | undefined {
    if ([this.start.cwd, this.launch.base].some((place) => this.folder.host.realPath(place) === cwd)) return undefined;
    const { folder, launch } = this.movedTo(cwd);
    const startedHere = launch.resolutions.map((resolution) => ({ ...resolution, cwd }));
    return strayFile(folder, this.launch, {
      ...launch,
      resolutions: [{ ...launch.resolutions[0], cwd }, ...startedHere],
    });
  }
}
