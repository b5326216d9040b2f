import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { enforced, homeFolder, installedClients } from '@pretrust/core';
import { groupBy, messageOf, type Outcome, unique } from '@pretrust/core/model';
import { count, listOf, visible, visibleJson } from '@pretrust/core/text';
import {
  agentProtections,
  denyListEnforcers,
  editorProtection,
  editorsOf,
  listsLeftBehind,
  type Protection,
  shimFolder,
} from '@pretrust/enforcement';
import { missingForSandbox } from '@pretrust/sandbox';
import { type Context, faultsOf, fromHome, orUndefined, writeAtomically } from '@pretrust/system';
import { version } from '../../../../package.json';
import { paint, print } from '../terminal/terminal.ts';

const DAY_MS = 24 * 60 * 60 * 1000;
const OLD_ADVISORIES_DAYS = 30;

/** It holds nothing of any folder's and no secret, so that it can be collected from many machines. */
export interface Diagnosis {
  readonly version: 1;
  readonly host: string;
  readonly user: string | undefined;
  readonly pretrust: string;
  readonly time: string;
  readonly agents: readonly Protection[];
  readonly editors: readonly Protection[];
  /** What is wrong with the store or the policy. */
  readonly faults: readonly string[];
  readonly hasPolicy: boolean;
  readonly advice: readonly string[];
  readonly log: Readonly<Record<'refused' | 'stopped' | 'carried', number>> & {
    readonly reasons: Readonly<Record<string, number>>;
  };
}

function* faults({ store, snapshot }: Context): Generator<string> {
  try {
    const file = path.join(store.directory, `writable-${process.pid}`);
    if (fs.existsSync(store.directory)) writeAtomically(file, 'yes', { fsync: false });
    fs.rmSync(file, { force: true });
  } catch (error) {
    yield `No decision can be saved in ${fromHome(store.directory)} (${messageOf(error).replace(/.*: |\.$/g, '')}).`;
  }
  for (const { broken } of enforced(snapshot.policies))
    if (broken)
      yield `The policy ${fromHome(broken.file)} is broken, so nothing is allowed. "pretrust policy check" says why.`;
  if (faultsOf(snapshot.advisories ?? []).length > 0)
    yield 'The list of malicious packages cannot be read. Run "pretrust advisories update".';
}

function* advice(context: Context): Generator<string> {
  const { host, store, snapshot } = context;
  const damaged = store.decisions.damaged().length;
  if (damaged > 0)
    yield `Pretrust cannot read ${count(damaged, 'decision')}, and will ask again. "pretrust decisions" names the files.`;
  const dates = (snapshot.advisories ?? []).flatMap((list) => orUndefined(() => list.summary().updated) ?? []);
  if (dates.length === 0) yield 'There is no list of malicious packages. "pretrust advisories update" fetches one.';
  else if (dates.some((date) => Date.now() - Date.parse(date) > OLD_ADVISORIES_DAYS * DAY_MS))
    yield `The list of malicious packages is over ${OLD_ADVISORIES_DAYS} days old. Run "pretrust advisories update".`;
  const installed = installedClients(host);
  const unlisted = unique(
    denyListEnforcers(context).flatMap((list) => (installed.has(list.target) && !list.consent() ? list.target : [])),
  );
  if (unlisted.length > 0)
    yield `Started by a full path, ${listOf(unlisted)} would not be held to your refusals. "pretrust enforce --client NAME" changes that.`;
  for (const file of listsLeftBehind(context))
    yield `${fromHome(file)} has an allow list that the extension left behind, which stops new servers. "pretrust reset" removes it.`;
  const missing = missingForSandbox(homeFolder(host));
  if (missing) yield `The sandbox cannot be used: ${missing}.`;
}

function logCounts({ store }: Context): Diagnosis['log'] {
  const entries = store.log.entries();
  const of = (wanted: string): number => entries.filter(({ event }) => event === wanted).length;
  // What follows a bracket, a comma or a colon names files or branches.
  const reasons = groupBy(
    entries.flatMap(({ reason }) => /^[a-z][a-z ]*[a-z](?= \(|[,:]|$)/.exec(reason ?? '')?.[0] ?? []),
    String,
  );
  return {
    refused: of('refused'),
    stopped: of('stopped'),
    carried: of('carried'),
    reasons: Object.fromEntries(reasons.map((alike) => [alike[0], alike.length])),
  };
}

export async function diagnose(context: Context, scope: 'new shells' | 'both'): Promise<Diagnosis> {
  return {
    version: 1,
    host: os.hostname(),
    user: orUndefined(() => os.userInfo().username),
    pretrust: version,
    time: new Date().toISOString(),
    agents: await agentProtections(context, scope),
    editors: editorsOf(context).map((editor) => editorProtection(context, editor)),
    faults: [...faults(context)],
    hasPolicy: enforced(context.snapshot.policies).length > 0,
    advice: [...advice(context)],
    log: logCounts(context),
  };
}

const outcomeOf = ({ agents, editors, faults: found }: Diagnosis): Outcome =>
  [...agents, ...editors].every((each) => each.protected) && found.length === 0 ? 'clean' : 'findings';

export const protectionLine = ({ name, protected: isProtected, reason, fix }: Protection): string =>
  isProtected
    ? `${name}: ${paint('green', 'protected')}`
    : `${name}: ${paint('red', 'not protected')}, because ${visible(reason)}. ${fix}`;

export function printDiagnosis(diagnosis: Diagnosis): Outcome {
  const all = [...diagnosis.agents, ...diagnosis.editors];
  print(
    ...(all.length > 0 ? all.map(protectionLine) : ['No agent or editor that Pretrust can hold is installed.']),
    ...diagnosis.faults.map((fault) => paint('red', visible(fault))),
    ...diagnosis.advice.map((line) => paint('dim', `Advice: ${visible(line)}`)),
  );
  return outcomeOf(diagnosis);
}

export async function doctorCommand(context: Context, { format }: { format: 'text' | 'json' }): Promise<Outcome> {
  // Device management's own PATH says nothing about what the user would type into.
  const isInShell = process.stdin.isTTY || (context.host.env.PATH ?? '').includes(shimFolder(context));
  const diagnosis = await diagnose(context, isInShell ? 'both' : 'new shells');
  if (format === 'text') return printDiagnosis(diagnosis);
  print(visibleJson(diagnosis));
  return outcomeOf(diagnosis);
}
