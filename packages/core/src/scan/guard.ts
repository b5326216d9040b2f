// What an agent would start from a directory, and which of that is not allowed.

import { whyNotAllowed } from '../approvals/approval.ts';
import type { Snapshot } from '../approvals/decisions.ts';
import { identify } from '../binding/identity.ts';
import { CLIENTS } from '../clients/index.ts';
import type { Client } from '../clients/shared/client.ts';
import { gitLaunches } from '../git/launches.ts';
import { programName } from '../lookup/executables.ts';
import { Folder } from '../model/folder.ts';
import { foldCase } from '../model/helpers.ts';
import { type ClientName, type Launch, type Setting } from '../model/launch.ts';
import { isForbidden, type LaunchReport, type Report, type SubjectReport } from '../model/report.ts';
import { enforced } from '../policy/schema.ts';
import { MAY_START } from '../syntax/front-matter.ts';
import { summariesOf } from './advisory-lists.ts';
import { judge } from './alarms.ts';
import { check } from './check.ts';
import { type ConfigMatch, findConfigs } from './config-files.ts';
import { declare } from './declare.ts';
import { examineLaunch } from './examine.ts';
import { scan } from './scan.ts';
import { unboundFile, whyNotFromHere } from './unbound-file.ts';
import { homeFolder, scanUserScope, userConfigs } from './user-configs.ts';
import { NO_WALK, walk } from './walk.ts';

export interface NotAllowed {
  /** The directory in which it can be decided. */
  readonly directory: string;
  readonly subject: LaunchReport | SubjectReport;
  readonly why: string;
  /** It is in one of the user's own configs. */
  readonly isOwn?: boolean;
  /** The report that it is in. */
  readonly report: Report;
}

export interface GuardResult {
  readonly notAllowed: readonly NotAllowed[];
  /** Reports in which something could not be read. */
  readonly incomplete: readonly Report[];
}

/** A command that is no known client counts as every client. */
export function clientsFor(command: string): readonly Client[] {
  const known = CLIENTS.filter(({ programs }) => programs.includes(programName(command)));
  return known.length > 0 ? known : CLIENTS;
}

export function guard(here: Folder, clients: readonly Client[], snapshot: Snapshot): GuardResult {
  // Claude Code takes a `.mcp.json` in the home folder for a project's, though Visual Studio does not.
  const ownFiles = new Set(
    userConfigs(homeFolder(here.host))
      .map(({ file }) => file)
      .filter((file) => !file.endsWith('.mcp.json')),
  );
  ownFiles.add(here.paths.join(here.host.home, '.env'));
  const inRepository = here.peek(here.paths.join(here.boundary, '.git')) !== undefined;
  const notAllowed: NotAllowed[] = [];
  const incomplete: Report[] = [];

  // Each directory is scanned as a folder of its own, so that digests are those that a review there would record.
  for (const directory of here.ancestors(here.root)) {
    const folder = directory === here.root ? here : new Folder(here.host, directory);
    const looksHere = ({ looksUpTo }: Client): boolean =>
      folder === here || !looksUpTo || (looksUpTo === 'the repository' && (!inRepository || here.owns(directory)));
    const all = findConfigs(folder, directory).filter(({ file }) => !ownFiles.has(file));
    const reached = all.filter((match) =>
      clients.some((client) => client === match.client && (looksHere(client) || match.config.foundFromBelow)),
    );
    const reaching = clients.filter((client) => looksHere(client) || reached.some((match) => match.client === client));
    const configs = all.filter(({ file }) => reached.some((match) => match.file === file));
    if (folder !== here && configs.length === 0) continue;
    const inventory = folder === here ? walk(here) : NO_WALK;
    const { launches, settings } = declare(folder, configs.map(ifItMayStart));
    const reaches = (client: ClientName): boolean => reaching.some(({ id }) => id === client.id);
    // A loader variable starts code as surely as a hook does, and an env file can hand the agent another home or model.
    const steers = ({ concern, file }: Setting): boolean =>
      concern === 'loader' || (concern === 'redirect' && foldCase(folder.paths.basename(file)) === '.env');
    const programs = inventory.repositories.length > 0 ? gitLaunches(folder, inventory.repositories) : [];
    const gated = [
      ...launches.filter(
        ({ isListed, resolutions }) =>
          !isListed && resolutions.some(({ client, ignored }) => !ignored && reaches(client)),
      ),
      ...programs.filter(
        (launch) =>
          judge(folder, launch).some(({ severity }) => severity === 'error') ||
          isForbiddenKey(folder, launch, snapshot),
      ),
      ...settings.filter((setting) => steers(setting) && setting.clients.some(reaches)),
    ];
    const checks = check(folder, gated, snapshot, `guard ${reaching.map(({ id }) => id).join()}`);
    const unbound = folder === here ? new Map<string, string>() : filesFromBelow(folder, configs, here.root, snapshot);
    const open = new Set(
      checks.flatMap(({ subject, decision }) => {
        const { decisionKey } = identify(folder, subject);
        return decision !== 'allowed' || unbound.has(decisionKey) ? decisionKey : [];
      }),
    );
    const isReadable =
      folder.problems.length + inventory.failures.length === 0 &&
      !enforced(snapshot.policies).some(({ broken }) => broken) &&
      summariesOf(folder, snapshot.advisories)?.length === (snapshot.advisories?.length ?? 0);
    if (open.size === 0 && isReadable) continue;

    // Only now is there something to explain. Muting a rule must not hide why.
    const report = scan(folder, { snapshot: { ...snapshot, mutes: () => [] }, configs, inventory });
    if (!isReadable) incomplete.push(report);
    for (const subject of [...report.launches, ...report.settings].filter(({ decisionKey }) => open.has(decisionKey))) {
      const why = whyNotAllowed(subject) ?? whyNotFromHere(here, unbound.get(subject.decisionKey));
      if (why) notAllowed.push({ directory, subject, why, report });
    }
  }
  return { notAllowed: [...notAllowed, ...forbiddenOwn(here, clients, snapshot)], incomplete };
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
function forbiddenOwn(here: Folder, clients: readonly Client[], snapshot: Snapshot): NotAllowed[] {
  if (!mayForbid(snapshot)) return [];
  const home = homeFolder(here.host);
  const configs = userConfigs(home, clients);
  const report = scanUserScope(home, configs, snapshot);
  // Claude Code also keeps there the servers that the user has added to single projects.
  const elsewhere = declare(home, configs).launches.filter(
    ({ key: [table, project = ''] }) => table === 'projects' && !here.isInside(project, here.realRoot),
  );
  const skipped = new Set(elsewhere.map((launch) => identify(home, launch).id));
  return report.launches
    .filter((launch) => launch.clients.length > 0 && !skipped.has(launch.id) && isForbidden(launch))
    .map((subject) => ({ directory: home.root, subject, why: whyNotAllowed(subject) ?? '', report, isOwn: true }));
}

/** A parent's launch is started in the agent's own directory. */
function filesFromBelow(
  folder: Folder,
  configs: readonly ConfigMatch[],
  cwd: string,
  snapshot: Snapshot,
): Map<string, string> {
  const fromHere = configs.map((match) => ({ ...match, base: cwd }));
  const moved = declare(folder, fromHere).launches;
  return new Map(
    declare(folder, configs).launches.flatMap((launch, index) => {
      const unbound = unboundFile(folder, launch, moved[index] ?? launch, snapshot);
      return unbound ? [[identify(folder, launch).decisionKey, unbound] as const] : [];
    }),
  );
}
