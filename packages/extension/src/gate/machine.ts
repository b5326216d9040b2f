// What the gate does about each check of the window, as a pure state machine.

import { entryKey } from '@pretrust/core';
import { unique } from '@pretrust/core/model';
import type { CheckedServer, WindowCheck } from '@pretrust/enforcement';

/** A loading window has been seen to take 3.7 s to reload its settings. */
const READ_BACK_MS = 12_000;
const RETRY_MS = 1000;
/** VS Code has been seen to start a `dev` server 0.88 s after it was written. */
const LATE_MS = 600;

export interface GateView extends WindowCheck {
  /** An entry has been written and not yet read back. */
  readonly checking: boolean;
}

/** Since when each server that starts by itself has been free to. Null once there is nothing more to say about it. */
type FreeSince = ReadonlyMap<string, number | null>;

export interface GateState {
  readonly view: GateView;
  /** Undefined in Restricted Mode, where nothing starts. */
  readonly trustedAt: number | undefined;
  /** Since when each entry has been waiting to take effect or to go. */
  readonly waitingSince: ReadonlyMap<string, number>;
  readonly freeSince: FreeSince;
  /** The servers that would have started by themselves and have been held back. Undefined before the first check. */
  readonly held?: readonly string[];
}

export type GateEvent =
  | { readonly type: 'checked'; readonly now: number; readonly check: WindowCheck }
  | { readonly type: 'trusted'; readonly now: number }
  | { readonly type: 'failed'; readonly message: string };

export type GateAction =
  | { readonly type: 'check'; readonly afterMs: number }
  | { readonly type: 'reload-settings' }
  | { readonly type: 'start' | 'stop' | 'warn-may-have-run'; readonly servers: readonly CheckedServer[] };

export function initialGate(isTrusted: boolean): GateState {
  const view = { servers: [], checking: true };
  return { view, trustedAt: isTrusted ? 0 : undefined, waitingSince: new Map(), freeSince: new Map() };
}

export function nextGate(state: GateState, event: GateEvent): [GateState, GateAction[]] {
  if (event.type === 'checked') return afterCheck(state, event.check, event.now);
  if (event.type === 'trusted') return [{ ...state, trustedAt: event.now }, [{ type: 'check', afterMs: 0 }]];
  const reason = `Pretrust failed while reading this folder: ${event.message}`;
  const problem = { cause: 'folder', reason, advice: 'Keep it in Restricted Mode.' } as const;
  return [{ ...state, view: { servers: [], checking: false, problem } }, []];
}

function afterCheck(state: GateState, check: WindowCheck, now: number): [GateState, GateAction[]] {
  const { servers, paused } = check;
  const keyOf = ({ entry, allowed }: CheckedServer): string => `${allowed} ${entry && entryKey(entry)}`;
  const pending = servers.filter(
    ({ allowed, inDenyList, offAllowList }) => allowed === inDenyList || (allowed && offAllowList && check.isStrict),
  );
  const waitingSince = new Map(pending.map(keyOf).map((key) => [key, state.waitingSince.get(key) ?? now]));
  const isRecent = (server: CheckedServer): boolean => now - (waitingSince.get(keyOf(server)) ?? 0) < READ_BACK_MS;
  const unblocked = pending.filter(({ allowed }) => !allowed);
  const problem = check.problem ?? (unblocked.every(isRecent) ? undefined : check.likelyProblem);
  // An entry that the window has kept for this long is not about to go.
  const shown = servers.map((server) =>
    server.isBeingLifted && server.inDenyList && !isRecent(server) ? { ...server, isBeingLifted: false } : server,
  );
  const view = { ...check, servers: shown, problem, checking: unblocked.length > 0 && !problem };

  const canStart = state.trustedAt !== undefined && !paused;
  const isFolderProblem = problem?.cause === 'folder';
  // Skip the "may have run" notice for a folder's problem: the "not enforced" dialog already includes it.
  // Skip it too for a server that the user has set free with "Remove All Blocks".
  const unwatched = paused ? new Map(servers.map(({ decisionKey }) => [decisionKey, null])) : state.freeSince;
  const [freeSince, late] = canStart && !isFolderProblem ? findLate(state, view, now) : [unwatched, []];
  // VS Code stops a denied server by itself. The others are stopped here, at every check.
  const unheld = isFolderProblem ? servers.filter(({ allowed }) => !allowed) : unblocked;
  const toStop = canStart ? unique([...unheld, ...late]) : [];
  const isWaiting = pending.some(isRecent) || (check.isOnStandby === true && !check.writeProblem);
  const justPaused = paused && state.view.paused === false && servers.some(({ inDenyList }) => inDenyList);

  // VS Code tries to start a server that starts by itself only once, so one that a block held back is started here.
  const selfStarting = servers.filter(({ startsOnOpening }) => startsOnOpening);
  const waiting = selfStarting.filter(
    ({ allowed, decisionKey }) => allowed && (state.held?.includes(decisionKey) ?? true),
  );
  const released = waiting.filter((server) => canStart && !pending.includes(server) && !check.isOnStandby);
  const held = selfStarting
    .filter((server) => server.inDenyList || (waiting.includes(server) && !released.includes(server)))
    .map(({ decisionKey }) => decisionKey);

  const actions: GateAction[] = [];
  if (released.length > 0) actions.push({ type: 'start', servers: released });
  if (toStop.length > 0) actions.push({ type: 'stop', servers: toStop });
  if (late.length > 0) actions.push({ type: 'warn-may-have-run', servers: late });
  // Another process may have written the file without this window noticing.
  if ((isWaiting && !problem) || justPaused) actions.push({ type: 'reload-settings' });
  if (isWaiting || toStop.length > 0 || check.writeProblem) actions.push({ type: 'check', afterMs: RETRY_MS });
  return [{ ...state, view, waitingSince, freeSince, held }, actions];
}

/** Finds the servers that start by themselves and were blocked too late, or never will be. Each is reported once. */
function findLate(state: GateState, { servers, problem }: GateView, now: number): [FreeSince, CheckedServer[]] {
  const freeSince = new Map<string, number | null>();
  const late: CheckedServer[] = [];
  for (const server of servers.filter(({ startsOnOpening, allowed }) => startsOnOpening && !allowed)) {
    const { decisionKey } = server;
    const isBlocked = server.inDenyList || server.offAllowList;
    let since = state.freeSince.get(decisionKey);
    // A server that the user has just revoked was running with their consent.
    if (!server.hasApproval && state.view.servers.some((old) => old.allowed && old.decisionKey === decisionKey))
      since = null;
    if (since === undefined && !isBlocked) since = Math.max(server.changedAt, state.trustedAt ?? 0);
    const isLate = typeof since === 'number' && (isBlocked ? now - since > LATE_MS : problem !== undefined);
    if (isLate) late.push(server);
    if (!isBlocked) freeSince.set(decisionKey, isLate ? null : (since ?? null));
  }
  return [freeSince, late];
}
