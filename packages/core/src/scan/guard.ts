// What an agent would start from a directory, and which of that is not allowed.

import { whyNotAllowed } from '../approvals/approval.ts';
import type { Snapshot } from '../approvals/decisions.ts';
import { identify } from '../binding/identity.ts';
import { CLIENTS } from '../clients/index.ts';
import type { Client } from '../clients/shared/client.ts';
import { DISABLED } from '../clients/shared/servers.ts';
import { type Gated, type Place } from '../clients/shared/start.ts';
import { gitLaunches } from '../git/launches.ts';
import { programName } from '../lookup/executables.ts';
import { Folder } from '../model/folder.ts';
import { type ClientName, type Launch, type Setting } from '../model/launch.ts';
import { isForbidden, type LaunchReport, type Report, type SubjectReport } from '../model/report.ts';
import { enforced } from '../policy/schema.ts';
import { MAY_START } from '../syntax/front-matter.ts';
import { summariesOf } from './advisory-lists.ts';
import { check, type Digests, mayBeForbidden, wasReadable } from './check.ts';
import { type ConfigMatch } from './config-files.ts';
import { declare } from './declare.ts';
import { examineLaunch } from './examine.ts';
import { judge } from './judge.ts';
import { filesThatStay, layersOf, namedByFlags, repeatsIn } from './layers.ts';
import { ownLaunchesIn } from './own-configs.ts';
import { scan } from './scan.ts';
import { filesFromBelow, whyNotFromHere } from './unbound-file.ts';
import { homeFolder, installedPlugins, scanUserScope, userConfigs } from './user-configs.ts';
import { NO_WALK, walk } from './walk.ts';

export interface NotAllowed {
  /** The directory in which it can be decided. */
  readonly directory: string;
  readonly subject: LaunchReport | SubjectReport;
  readonly why: string;
  /** It is in one of the user's own configs. */
  readonly isOwn?: boolean;
  /** It is allowed in `directory`, and only the agent's start further down is in its way. */
  readonly isAllowedThere?: boolean;
  /** An argument or a variable makes the agent load it, so a review of `directory` may not find it. */
  readonly isExtra?: boolean;
  /** The report that it is in. */
  readonly report: Report;
}

export interface Checked extends Gated {
  readonly folder: Folder;
  readonly decisionKey: string;
  readonly digests?: Digests | undefined;
  /** An argument or a variable makes the agent load it, whatever it is told about the project. */
  readonly isExtra: boolean;
  /** Where the agent runs it. */
  readonly cwd: string;
}

export interface GuardResult {
  /** All that the agent would start, allowed or not. */
  readonly checked: readonly Checked[];
  readonly notAllowed: readonly NotAllowed[];
  /** Reports in which something could not be read. */
  readonly incomplete: readonly Report[];
}

/** A command that is no known client counts as every client. The command's own client comes first. */
export function clientsFor(command: string): readonly Client[] {
  const known = CLIENTS.filter(({ programs, editors = [] }) =>
    [...programs, ...editors].includes(programName(command)),
  );
  const borrowed = CLIENTS.filter(({ id }) => known.some(({ borrowsFrom }) => borrowsFrom?.includes(id)));
  return known.length > 0 ? [...known, ...borrowed] : CLIENTS;
}

/** A loader variable starts code as surely as a hook does, and an env file can hand the agent another home or model. */
const steers = ({ concern, file }: Setting): boolean =>
  concern === 'loader' || (concern === 'redirect' && /[\\/]\.env$/i.test(file));

export function guard(here: Folder, clients: readonly Client[], snapshot: Snapshot, place: Place = {}): GuardResult {
  const layers = layersOf(here, clients, place).map((layer) => ({
    ...layer,
    ...declare(layer.folder, layer.configs.map(ifItMayStart)),
  }));
  // Codex and opencode merge the entries of one name, so any layer can switch another's server on.
  const switchedOn = new Set(
    layers.flatMap(({ launches }) =>
      launches.flatMap(({ name, node }) => (node?.get('enabled').value === true ? name : [])),
    ),
  );
  const isRepeat = repeatsIn(here, layers[0]?.launches ?? []);
  const checked: Checked[] = [];
  const notAllowed: NotAllowed[] = [];
  const incomplete: Report[] = [];

  for (const layer of layers) {
    const { folder, configs, clients: reaching, extra, launches, settings } = layer;
    const inventory = folder === here ? walk(here, { findsConfigs: false }) : NO_WALK;
    const reaches = (client: ClientName): boolean => reaching.some(({ id }) => id === client.id);
    const programs = inventory.repositories.length > 0 ? gitLaunches(folder, inventory.repositories) : [];
    const gated = [
      ...launches
        .filter(
          ({ isListed, kind, name, resolutions }) =>
            !isListed &&
            // An agent that loads an editor's servers runs none of its tasks.
            !(kind === 'task' && clients[0]?.borrowsFrom) &&
            resolutions.some(
              ({ client, ignored }) => reaches(client) && (!ignored || (ignored === DISABLED && switchedOn.has(name))),
            ),
        )
        .filter((launch) => !isRepeat(layer, launch)),
      ...programs.filter(
        (launch) =>
          judge(folder, launch).some(({ severity }) => severity === 'error') ||
          isForbiddenKey(folder, launch, snapshot),
      ),
      ...settings.filter((setting) => steers(setting) && setting.clients.some(reaches)),
    ];
    const inConfigs = folder.problems.length;
    const checks = check(folder, gated, snapshot, `guard ${reaching.map(({ id }) => id).join()}`).map((each) => ({
      ...each,
      decisionKey: identify(folder, each.subject).decisionKey,
    }));
    const staying = filesThatStay(layer);
    const moving = extra ? [] : configs.filter(({ file }) => !staying.has(file));
    const unbound = filesFromBelow(folder, moving, here.root, snapshot);
    const open = new Set(
      checks.flatMap(({ decision, decisionKey }) =>
        decision !== 'allowed' || unbound.has(decisionKey) ? decisionKey : [],
      ),
    );
    for (const each of checks)
      checked.push({
        ...each,
        folder,
        isAllowed: !open.has(each.decisionKey),
        cwd: staying.has(each.subject.file) ? folder.root : here.root,
        isExtra: extra?.has(each.subject.file) === true,
      });
    const isReadable =
      wasReadable(folder, inConfigs) &&
      inventory.failures.every(({ path }) => folder.host.isClosed?.(path)) &&
      !enforced(snapshot.policies).some(({ broken }) => broken) &&
      summariesOf(folder, snapshot.advisories)?.length === (snapshot.advisories?.length ?? 0);
    if (open.size === 0 && isReadable) continue;

    // Only now is there something to explain. Muting a rule must not hide why.
    const report = scan(folder, { snapshot: { ...snapshot, mutes: () => [] }, configs, inventory });
    if (!isReadable) incomplete.push(report);
    for (const subject of [...report.launches, ...report.settings].filter(({ decisionKey }) => open.has(decisionKey))) {
      const why =
        whyNotAllowed(subject) ??
        whyNotFromHere(here, unbound.get(subject.decisionKey)) ??
        'it changed while it was being checked';
      const isAllowedThere = subject.decision === 'allowed';
      const isExtra = extra?.has(folder.paths.resolve(folder.root, subject.file)) === true;
      notAllowed.push({ directory: folder.root, subject, why, report, isAllowedThere, isExtra });
    }
  }
  return { checked, notAllowed: [...notAllowed, ...forbiddenOwn(here, clients, snapshot, place)], incomplete };
}

/** Most prompts are only prose, and their YAML would take longer to parse than all else. */
const ifItMayStart = (match: ConfigMatch): ConfigMatch =>
  match.config.syntax === 'front-matter' ? { ...match, config: { onlyWith: MAY_START, ...match.config } } : match;

/** A git key that is no error needs no approval either. */
const isForbiddenKey = (folder: Folder, launch: Launch, snapshot: Snapshot): boolean =>
  mayForbid(snapshot) && examineLaunch(folder, launch, snapshot).findings.some(({ severity }) => severity === 'error');

const mayForbid = ({ advisories = [], policies }: Snapshot): boolean =>
  advisories.length > 0 || policies.some(({ deny }) => deny.length > 0);

/** The user's own launches need no approval, but a policy can deny one and an advisory can call it malicious. */
function forbiddenOwn(here: Folder, clients: readonly Client[], snapshot: Snapshot, place: Place): NotAllowed[] {
  if (!mayForbid(snapshot)) return [];
  const home = homeFolder(here.host);
  const named = namedByFlags(here, clients, place).flatMap(({ match, isUsers }) =>
    isUsers ? { ...match, base: home.root } : [],
  );
  const others = [...installedPlugins(home, clients, here), ...named];
  const launches = [...ownLaunchesIn(here, clients), ...declare(home, others).launches];
  if (!mayBeForbidden(home, launches, snapshot, `own ${clients.map(({ id }) => id).join()}`)) return [];
  const report = scanUserScope(home, [...userConfigs(home, clients), ...others], snapshot);
  const started = new Set(launches.map((launch) => identify(home, launch).id));
  return report.launches
    .filter((launch) => launch.clients.length > 0 && started.has(launch.id) && isForbidden(launch))
    .map((subject) => ({ directory: home.root, subject, why: whyNotAllowed(subject) ?? '', report, isOwn: true }));
}
