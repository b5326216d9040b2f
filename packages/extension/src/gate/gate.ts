// The gate keeps undecided servers from starting, and knows whether that holds. It never waits for the language server.

import { EventEmitter, once } from 'node:events';
import { messageOf } from '@pretrust/core/model';
import {
  type AllowedServers,
  type CheckedServer,
  type EditorWindow,
  LEASE_MS,
  type Scope,
  WindowEnforcer,
} from '@pretrust/enforcement';
import { type Context, Watcher } from '@pretrust/system';
import { coalesced } from './coalesced.ts';
import { type GateEvent, type GateState, type GateView, initialGate, nextGate } from './machine.ts';

const ECHO_MS = 250;

export interface GateWindow extends EditorWindow {
  /** As the window opened. */
  readonly isTrusted: boolean;
  startServer(server: CheckedServer): Promise<void>;
  stopServer(server: CheckedServer): Promise<void>;
}

/** Feeds the state machine and carries out its actions. `late` gives the servers that may have run before their block. */
export class Gate extends EventEmitter<{ change: [GateView]; late: [readonly CheckedServer[]] }> {
  readonly enforcer: WindowEnforcer;
  private state: GateState;
  private readonly watcher = new Watcher(() => this.readAnew());
  private readonly storeWatcher = new Watcher(() => this.refreshSoon());
  private readonly closedWatcher = new Watcher(() => {
    this.enforcer.closedInputs = undefined;
    void this.refresh();
  });
  private readonly heartbeat = setInterval(() => this.readAnew(), LEASE_MS / 3);
  private echo: NodeJS.Timeout | undefined;
  private retry: NodeJS.Timeout | undefined;
  private closing: Promise<void> | undefined;

  constructor(
    context: Context,
    readonly window: GateWindow,
    findAllowed?: (scope: Scope) => Promise<AllowedServers>,
  ) {
    super();
    this.enforcer = new WindowEnforcer(context, window, findAllowed);
    this.state = initialGate(window.isTrusted);
  }

  get view(): GateView {
    return this.state.view;
  }

  readonly refresh = coalesced(async () => {
    const { enforcer } = this;
    if (this.closing) return;
    const started = Date.now();
    try {
      if (this.watcher.hasChanged()) enforcer.configsRead.clear();
      const { closedInputs } = enforcer;
      await enforcer.apply(enforcer.plan());
      if (this.closing) return;
      this.dispatch({ type: 'checked', now: Date.now(), check: enforcer.latest });
      this.watcher.watch(enforcer.inputs, started);
      this.storeWatcher.watch(enforcer.sharedInputs, started);
      if (enforcer.closedInputs && enforcer.closedInputs !== closedInputs)
        this.closedWatcher.watch(enforcer.closedInputs, started);
    } catch (error) {
      enforcer.configsRead.clear();
      this.dispatch({ type: 'failed', message: messageOf(error) });
    }
  });

  /** Most such changes are the gate's own entries taking effect, which can be shown before the next round. */
  readonly settingsChanged = (): void => {
    const isWaiting = this.view.servers.some(({ allowed, inDenyList }) => allowed === inDenyList);
    const check = isWaiting && !this.closing ? this.enforcer.readAgain() : undefined;
    if (check?.servers.every(({ allowed, inDenyList }) => allowed !== inDenyList))
      this.dispatch({ type: 'checked', now: Date.now(), check });
    this.refreshSoon();
  };

  private readAnew(): void {
    this.enforcer.configsRead.clear();
    void this.refresh();
  }

  /** One write echoes from several watchers. A change to a folder's own files never waits like this. */
  private refreshSoon(): void {
    this.echo ??= setTimeout(() => {
      this.echo = undefined;
      void this.refresh();
    }, ECHO_MS);
  }

  /** Also ends the pause that "Remove All Blocks" began. */
  async start(): Promise<void> {
    await this.enforcer.register();
    await this.refresh();
  }

  /** Resolves once the blocks have been read back, or are known not to hold. */
  async settled(): Promise<GateView> {
    while (this.view.checking) await once(this, 'change');
    return this.view;
  }

  dispatch(event: GateEvent): void {
    const before = this.view;
    const [state, actions] = nextGate(this.state, event);
    this.state = state;
    clearTimeout(this.retry);
    for (const action of actions) {
      if (action.type === 'check') this.retry = setTimeout(() => void this.refresh(), action.afterMs);
      else if (action.type === 'reload-settings') void this.window.reloadSettings();
      else if (action.type === 'start') for (const server of action.servers) void this.window.startServer(server);
      else if (action.type === 'stop') for (const server of action.servers) void this.window.stopServer(server);
      else this.emit('late', action.servers);
    }
    if (logLine(state.view) !== logLine(before)) this.window.log.info(logLine(state.view));
    this.emit('change', state.view);
  }

  dispose(): Promise<void> {
    clearInterval(this.heartbeat);
    clearTimeout(this.echo);
    clearTimeout(this.retry);
    for (const watcher of [this.watcher, this.storeWatcher, this.closedWatcher]) watcher.dispose();
    this.closing ??= this.enforcer.release().catch((error: unknown) => this.window.log.warn(messageOf(error)));
    return this.closing;
  }
}

function logLine({ servers, checking, problem }: GateView): string {
  const listed = servers.filter(({ inDenyList }) => inDenyList).length;
  return `${listed} of ${servers.length} servers are in the window's deny list.${checking ? ' Waiting for the rest.' : ''} ${problem?.reason ?? ''}`;
}
