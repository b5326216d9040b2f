// Carries out a client's plan for starting with only the allowed part of a project.

import path from 'node:path';
import {
  CannotHold,
  type Checked,
  type Client,
  canVeto,
  homeFolder,
  inMainWorktree,
  ownLaunchesIn,
  provenanceOf,
  type Session,
  Started,
  secretsInNode,
  startedAs,
  userScope,
} from '@pretrust/core';
import { Folder, isRecord, type Launch, messageOf, sha256 } from '@pretrust/core/model';
import { quotedForSh, secretsToMask } from '@pretrust/core/text';
import type { Context } from '@pretrust/system';
import * as v from 'valibot';
import { askClient } from './ask-client.ts';
import { joinSessions, maskUnder } from './held-secrets.ts';
import { HoldFailed } from './hold-failed.ts';
import { mirror, put } from './mirror.ts';
import { SettingsCopy } from './settings-copy.ts';
import { StandIn } from './stand-in.ts';
import { trustIn, trustStoreOf } from './trust-file.ts';

/** What the check before each run of a launch is given. */
export const Ticket = v.object({
  version: v.literal(1),
  name: v.string(),
  started: Started,
  store: v.string(),
  policies: v.array(v.string()),
  /** For a program that the check starts. */
  env: v.optional(v.record(v.string(), v.string())),
  vetoes: v.boolean(),
});
export type Ticket = v.InferOutput<typeof Ticket>;

export interface Agent {
  readonly client: Client;
  readonly executable: string;
  readonly here: Folder;
  readonly typedRoot: string;
  readonly args: readonly string[];
}

export interface Held {
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly without: readonly Checked[];
  /** For when the agent has ended. */
  readonly settle?: (() => void) | undefined;
}

/** These pass, and must not cost a session its checks. A store that is read-only stays so. */
const ACCIDENTS = /^E(NOSPC|DQUOT|IO|[MN]FILE|NOMEM)$/;

export const sessionsIn = ({ store }: Context): string => path.join(store.directory, 'sessions');

/** Throws `CannotHold` or `HoldFailed`. `cli` is the absolute path of Node and of the CLI. */
export async function hold(
  context: Context,
  agent: Agent,
  checked: readonly Checked[],
  cli: readonly string[],
  notice: string | undefined,
): Promise<Held> {
  const { host, store, snapshot } = context;
  const { client, here, args } = agent;
  if (!client.start?.hold)
    throw new CannotHold(`Pretrust knows no way to start ${client.name} with a part of a project`);
  const userDirectory = path.resolve(userScope(client, host).directory);
  // A user can have several homes for one client, and a stand-in must not mix their logins.
  const key = client.start.hasStandIn ? `${here.root}\0${userDirectory}` : here.root;
  const directory = path.join(sessionsIn(context), `${client.id}-${sha256(key).slice(0, 16)}`);
  const gated = checked.filter(({ isExtra }) => !isExtra);
  const checks = new Map<string, string>();
  const ticketFor = (launch: Launch, env?: Readonly<Record<string, string>>): string => {
    const own = gated.find(({ subject }) => subject === launch) as Checked;
    const file = path.join(
      directory,
      'checks',
      sha256(`${own.decisionKey} ${own.digests?.definitionDigest}`).slice(0, 16),
    );
    const policies = snapshot.policies.flatMap(({ scope, files }) => (scope === 'file' ? files.slice(0, 1) : []));
    const name = own.folder.relative(launch.file);
    const ticket: Ticket = {
      version: 1,
      name: `${launch.name} in ${name}`,
      started: startedAs(own),
      store: store.directory,
      policies,
      env,
      vetoes: canVeto(launch),
    };
    checks.set(file, JSON.stringify(ticket));
    return file;
  };
  // In a desktop editor, Node is the editor's own program.
  const checker = [...(process.versions.electron ? ['env', 'ELECTRON_RUN_AS_NODE=1'] : []), ...cli, 'check'];
  const session: Session = {
    here,
    typedRoot: agent.typedRoot,
    args,
    gated,
    own: ownLaunchesIn(here, [client]),
    directory,
    userDirectory,
    notice,
    store: store.directory,
    inMainWorktree: (place) => inMainWorktree(here, place) ?? place,
    isUntracked: (file) => provenanceOf(new Folder(host, path.dirname(file))).isTracked(file) === false,
    isTrusted: () => {
      const trust = trustStoreOf(client, homeFolder(host));
      const listed = trust && trustIn(trust, homeFolder(host));
      const inRepository = here.ancestors(here.root).filter((folder) => here.owns(folder));
      const answers = [...inRepository, session.inMainWorktree(here.boundary)];
      return (
        answers.map((folder) => listed?.get(here.realDirectory(folder))).find((answer) => answer !== undefined) === true
      );
    },
    checkedWords: (launch, words, env) => [...checker, ticketFor(launch, env), '--', ...words],
    checkedLine: (launch, line) => {
      const ticket = ticketFor(launch);
      const script = `${ticket}-${sha256(line).slice(0, 8)}.sh`;
      // Any failure of the check stops the hook, and only this exit code makes a client veto the action.
      checks.set(
        script,
        `${[...checker, ticket].map(quotedForSh).join(' ')} </dev/null || exit ${canVeto(launch) ? 2 : 1}\n${line}\n`,
      );
      return `. ${quotedForSh(script)}`;
    },
    ask: (question) => askClient(agent.executable, path.join(sessionsIn(context), 'answers'), question),
  };
  try {
    if (host.platform === 'win32')
      throw new CannotHold('on Windows, Pretrust cannot start an agent with a part of a project');
    const { home, files, local, env = {}, ...plan } = await client.start.hold(session);
    const config = path.join(directory, 'config');
    const standIn = home && new StandIn(path.join(config, home.at), userDirectory, home);
    const saved = path.join(directory, 'saved.json');
    // No decision covers what is saved, so a hook that got there would outlast its refusal.
    const copy =
      local && new SettingsCopy(saved, path.join(config, local.at), path.join(directory, 'written.json'), ['hooks']);
    const secrets = [
      ...gated
        .flatMap(({ subject }) => ('node' in subject && subject.node ? [...secretsInNode(subject.node)] : []))
        .map(({ value }) => value),
      ...[...(files?.values() ?? []), JSON.stringify(local?.settings)].flatMap((text) =>
        typeof text === 'string' ? secretsToMask(text) : [],
      ),
    ];
    const leave = standIn || secrets.length > 0 ? joinSessions(directory) : undefined;
    for (const [file, text] of checks) put(file, text);
    if (files) mirror(config, files, [local?.at, home?.at, `${home?.at}.written.json`]);
    standIn?.fill();
    if (local) copy?.fill({ below: local.settings });
    const settle = (): void => {
      // If this fails, the copy has what the agent saved, and the next start hands that over.
      const [readOnly] = [standIn, copy].flatMap((each) => each?.settle() ?? []);
      if (leave?.()) {
        standIn?.settings.drop();
        maskUnder(directory, secrets, saved);
      }
      if (readOnly) throw new Error(`${readOnly} is read-only`);
    };
    return { args: plan.args ?? args, env, without: gated.filter((each) => plan.without.includes(each)), settle };
  } catch (error) {
    if (error instanceof CannotHold || error instanceof HoldFailed) throw error;
    const why = `its settings could not be prepared (${messageOf(error)})`;
    if (isRecord(error) && ACCIDENTS.test(String(error.code)) && gated.some(({ subject }) => subject.kind !== 'git'))
      throw new HoldFailed(agent.executable, why);
    throw new CannotHold(why);
  }
}
