// What a window's effective settings say about its servers.

import {
  ALLOW_LIST,
  ALLOWS,
  DENY_LIST,
  entriesIn,
  entryKey,
  keysThatStop,
  type Policy,
  STANDBY,
  VS_CODE,
} from '@pretrust/core';
import { groupsByKey, isOpeningTask, isRecord, type LaunchReport } from '@pretrust/core/model';
import type { Store } from '@pretrust/system';
import type { BlockStatus } from '../model/enforcer.ts';
import { HOOKS, isInEffect, TASKS } from './held-settings.ts';
import {
  type EnforcementProblem,
  folderProblem,
  PAUSED,
  readBackProblem,
  setupProblem,
  writeProblem,
} from './problems.ts';
import type { EditorConfigs, EditorServer } from './servers.ts';
import { type EditorWindow, hasDenyList, isFork, type Scope } from './window.ts';

export interface CheckedServer extends Omit<EditorServer, 'content'> {
  readonly scope: Scope;
  readonly allowed: boolean;
  /** The user or a policy may allow it in some form, if not in the present one. */
  readonly hasApproval: boolean;
  /** An entry that matches it was read back from the window's deny list. */
  readonly inDenyList: boolean;
  /** It is allowed and the settings file no longer blocks it, which the window has yet to take up. */
  readonly isBeingLifted?: boolean;
  /** The window has an allow list, as in strict mode, and nothing on it could match the server. */
  readonly offAllowList: boolean;
  /** When its config last changed, for a server that starts by itself. */
  readonly changedAt: number;
}

/** The result of one round of planning, writing and reading back. */
export interface WindowCheck {
  readonly servers: readonly CheckedServer[];
  /** A known reason why a server that is not allowed could start. */
  readonly problem?: EnforcementProblem | undefined;
  /** What to say if an entry that was written never takes effect. */
  readonly likelyProblem?: EnforcementProblem | undefined;
  readonly paused?: boolean;
  /** Why the settings could not be edited, which also keeps an entry from being lifted. */
  readonly writeProblem?: EnforcementProblem | undefined;
  /** An allow list of Pretrust's was read back. */
  readonly isStrict?: boolean;
  /** Automatic tasks are off, and Pretrust starts those that are allowed. */
  readonly holdsTasks?: boolean;
  /** VS Code runs no hooks. */
  readonly holdsHooks?: boolean;
  /** The allow list from the time when no window was open is still in effect here. */
  readonly isOnStandby?: boolean;
  /** The machine's, if it is enforced. */
  readonly policy?: Policy | undefined;
}

const obeysLists = (window: EditorWindow): boolean => hasDenyList(window) && !isFork(window);

/** Whether the list is there with Pretrust's record. VS Code gives `{}` for a record that is not set. */
function hasOwnList(window: EditorWindow, { list, owned }: typeof ALLOWS): boolean {
  const record = window.setting(owned);
  return isRecord(record) && 'entries' in record && Array.isArray(window.setting(list));
}

const isStrict = (window: EditorWindow): boolean =>
  obeysLists(window) && hasOwnList(window, ALLOWS) && !window.isSetByPolicy(ALLOW_LIST);

/** Reads the window's lists once, and gives a function that looks a server up in them. */
export function listsOf(
  window: EditorWindow,
): (server: EditorServer) => Pick<CheckedServer, 'inDenyList' | 'offAllowList'> {
  const [denied, allowed] = obeysLists(window) ? [window.setting(DENY_LIST), window.setting(ALLOW_LIST)] : [];
  const deniedKeys = new Set(entriesIn(denied).map(entryKey));
  const allowedKeys = entriesIn(allowed).map(entryKey);
  return (server) => {
    const keys = server.entry ? keysThatStop(server) : [];
    const isExact = server.entry !== undefined && !('serverName' in server.entry);
    return {
      inDenyList: keys.some((key) => deniedKeys.has(key)),
      offAllowList:
        Array.isArray(allowed) && isExact && !allowedKeys.some((key) => key.includes('*') || keys.includes(key)),
    };
  };
}

/** What a round has decided and tried to write. */
export interface Written extends Pick<WindowCheck, 'policy'> {
  readonly servers: readonly Omit<CheckedServer, 'inDenyList' | 'offAllowList'>[];
  readonly configs: readonly EditorConfigs[];
  /** Why the settings could not be written. */
  readonly failure: string | undefined;
  /** The keys in the deny list as it was written. */
  readonly listed: ReadonlySet<string> | undefined;
  readonly paused: boolean;
}

export function checkOf(store: Store, window: EditorWindow, written: Written): WindowCheck {
  const { configs, failure, listed, paused, policy } = written;
  const lookUp = listsOf(window);
  const servers = written.servers.map((server) => ({
    ...server,
    ...lookUp(server),
    isBeingLifted: server.allowed && listed !== undefined && !keysThatStop(server).some((key) => listed.has(key)),
  }));
  const unwanted = servers.filter(({ allowed }) => !allowed);
  const failed = failure === undefined ? undefined : writeProblem(window, failure);
  const problem =
    folderProblem(window, configs, unwanted) ??
    (unwanted.every(({ inDenyList }) => inDenyList) ? undefined : paused ? PAUSED : (setupProblem(window) ?? failed));
  return {
    servers,
    problem,
    likelyProblem: readBackProblem(window),
    paused,
    writeProblem: failed,
    isStrict: isStrict(window),
    holdsTasks: isInEffect(store, window, TASKS.key),
    holdsHooks: isInEffect(store, window, HOOKS.key),
    isOnStandby: hasOwnList(window, STANDBY),
    policy,
  };
}

export const isEditorHook = ({ kind, isListed, directory, clients = [] }: Partial<LaunchReport>): boolean =>
  kind === 'hook' && !isListed && directory === '.' && clients.includes(VS_CODE.name);

/** Gives the status of launches that are asked about together, or undefined if the window loads none of them. */
export type WindowStatus = (
  launches: readonly (Pick<LaunchReport, 'decisionKey'> & Partial<LaunchReport>)[],
) => BlockStatus | undefined;

export function statusInWindow({
  servers,
  problem,
  likelyProblem,
  writeProblem,
  holdsTasks,
  holdsHooks,
}: WindowCheck): WindowStatus {
  const byKey = groupsByKey(servers, ({ decisionKey }) => decisionKey);
  return (launches) => {
    const isHeld = (launch: Partial<LaunchReport>): boolean | undefined =>
      launch.decision !== 'allowed' && ((holdsTasks && isOpeningTask(launch)) || (holdsHooks && isEditorHook(launch)));
    if (launches.some(isHeld)) return { target: VS_CODE.name, state: 'blocked' };
    if (launches.some((launch) => launch.decision !== 'allowed' && isOpeningTask(launch)))
      return { target: VS_CODE.name, state: 'not enforced', detail: `${TASKS.key} is not held off in this window.` };
    const here = launches.flatMap(({ decisionKey }) => byKey.get(decisionKey) ?? []);
    if (here.length === 0) return undefined;
    const isStuck = writeProblem && here.every(({ allowed }) => allowed);
    return problem?.cause !== 'folder' && here.every(({ inDenyList, isBeingLifted }) => inDenyList && !isBeingLifted)
      ? { target: VS_CODE.name, state: 'blocked', ...(isStuck && { detail: writeProblem.reason }) }
      : { target: VS_CODE.name, state: 'not enforced', detail: (problem ?? likelyProblem)?.reason };
  };
}
