// The servers that `inspect` and `run` could start from a directory, each with its standing and its real values.

import type { Client, ConfigFile } from '../clients/shared/client.ts';
import { serversAndStrays } from '../clients/shared/servers.ts';
import { programName } from '../command/programs/index.ts';
import { Folder } from '../folder.ts';
import { environmentValue, type Host } from '../host.ts';
import type { Launch, Pair, Resolution, Word } from '../model.ts';
import { overlay } from '../overlay.ts';
import { worstFirst } from '../report.ts';
import type { Question } from '../review/question.ts';
import { findConfigs, type Match } from '../scan/config-files.ts';
import { declare } from '../scan/declare.ts';
import { shownResolutions } from '../scan/describe.ts';
import { examineLaunch, weigh } from '../scan/examine.ts';
import { hostOf } from '../text/hosts.ts';
import { findSecrets, isPlain, mask } from '../text/secrets.ts';
import type { ServerIdentity } from '../tools/pins.ts';
import type { Decisions } from '../trust/decisions.ts';
import { homeFolder } from '../user/scope.ts';
import { sha256, unique } from '../util.ts';
import { wrapperLength } from './wrapper.ts';

/** How a server is started or reached. It holds the user's secrets, and is never for output. */
export interface Start {
  /** Without the wrapper. Empty for a remote server. */
  readonly argv: readonly string[];
  /** The words of `pretrust run ... --`, if it is declared behind that. */
  readonly wrapper: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  readonly url: string | undefined;
  readonly headers: Readonly<Record<string, string>>;
}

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
    const { trace, hide } = weigh(folder, launch);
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
    const approved = weigh(folder, this.launch).trace.bound;
    const used = weigh(folder, { ...launch, resolutions: [{ ...launch.resolutions[0], cwd }, ...startedHere] }).trace
      .bound;
    return [...used.keys()].find((file) => !approved.has(file));
  }
}

function startOf({ invocation, cwd }: Resolution, host: Host): Start {
  // A resolution leaves the user's secrets as variables.
  const real = ({ text, variables = [] }: Word): string =>
    text.replace(/\$\{(\w+)\}/g, (whole, name: string) =>
      variables.includes(name) ? (environmentValue(host, name) ?? whole) : whole,
    );
  const byName = (pairs: readonly Pair[] = []): Record<string, string> =>
    Object.fromEntries(pairs.map((pair) => [pair.name, real(pair)]));
  const { command, args = [], env, url, headers } = invocation;
  const words = command ? [command, ...args].map(real) : [];
  const length = wrapperLength(words);
  return {
    argv: words.slice(length),
    wrapper: words.slice(0, length),
    cwd,
    env: byName(env),
    url: url && real(url),
    headers: byName(headers),
  };
}

export function serversIn(folder: Folder, configs: readonly Match[], isOwn: boolean): Server[] {
  return declare(folder, configs)
    .launches.filter(({ kind }) => kind === 'mcp-server')
    .map((launch) => new Server(folder, configs, launch, isOwn));
}

/** Nearest first. Each directory is a folder of its own, so that digests are those that a review there would record. */
export function serversAround(here: Folder, own: readonly Match[]): Server[] {
  const ownFiles = new Set(own.map(({ file }) => file));
  const inProjects = here.ancestors(here.root).flatMap((directory) => {
    const folder = new Folder(here.host, directory);
    return serversIn(
      folder,
      findConfigs(folder, directory).filter(({ file }) => !ownFiles.has(file)),
      false,
    );
  });
  return [...inProjects, ...serversIn(homeFolder(here.host), own, true)];
}

const COMMAND_LINE: ConfigFile = { paths: [], syntax: 'json', read: (root) => serversAndStrays(root, 'mcpServers') };
const RELAY: Client = { id: 'relay', name: 'any client', evidence: 'ran', programs: [], homes: [], files: [] };

/** Stands in for the declaring file of a command that is in no config that Pretrust reads. */
export const COMMAND_LINE_FILE = '(command line)';

/** A bare command line, as if a config in `directory` declared it. Its name is the same after a credential's rotation. */
export function serverForCommand(host: Host, directory: string, [command, ...args]: readonly string[]): Server[] {
  const line = [command, ...args].join(' ');
  const name = `command-${sha256(mask(line, findSecrets(line))).slice(0, 8)}`;
  const file = new Folder(host, directory).paths.join(directory, COMMAND_LINE_FILE);
  const text = JSON.stringify({ mcpServers: { [name]: { command, args } } });
  const folder = new Folder(overlay(host, new Map([[file, new TextEncoder().encode(text)]])), directory);
  return serversIn(folder, [{ file, base: directory, client: RELAY, config: COMMAND_LINE }], true);
}
