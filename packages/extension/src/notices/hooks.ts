// Holds VS Code's hooks while an open folder has a refused one. VS Code has no switch for a single hook.
import { randomUUID } from 'node:crypto';
import { CLIENTS, homeFolder, ownLaunchesIn } from '@pretrust/core';
import type { LaunchReport, Report } from '@pretrust/core/model';
import {
  consentTo,
  type EditorWindow,
  HOOKS,
  heldSetting,
  isEditorHook,
  isInEffect,
  LEASE_MS,
  setHeld,
  unsetHeld,
} from '@pretrust/enforcement';
import type { Context, Lease } from '@pretrust/system';
import { coalesced } from '../gate/coalesced.ts';
import { firstTimes, notify, reporting } from '../ui/notify.ts';
import type { Protection } from '../ui/pickers.ts';

const COST =
  'VS Code can only switch off all hooks at once, so those that you have allowed and your own would stop too.';

export class HookHold {
  private readonly id = randomUUID();
  private readonly isFirst = firstTimes();
  private readonly timer = setInterval(() => void this.sync(), LEASE_MS / 3);
  /** The keys of the refused hooks at the last look. */
  private refused: readonly string[] | undefined;

  constructor(
    private readonly context: Context,
    private readonly window: EditorWindow,
    private readonly reports: () => readonly Report[],
  ) {}

  protections(): Protection[] {
    const isOpen = this.hooks('denied').length > 0 && !this.hasConsent() && this.wouldStopOthers();
    const label = "Switch off VS Code's hooks while an open folder has a refused one";
    return isOpen && !this.window.settings.remote
      ? [{ topic: 'hooks', label, detail: COST, isRecommended: false, turnOn: () => this.consent() }]
      : [];
  }

  readonly sync = coalesced(() => reporting(() => this.apply()));

  /** The setting stays for the next window to lift, so that it is already in force if this folder is opened again. */
  dispose(): void {
    clearInterval(this.timer);
    this.context.store.hookLeases.delete(this.id);
  }

  private hooks(decision: LaunchReport['decision']): string[] {
    const all = this.reports().flatMap(({ launches }) => launches.filter(isEditorHook));
    return all.flatMap((hook) => (hook.decision === decision ? hook.decisionKey : []));
  }

  private leases(): Lease[] {
    return this.context.store.hookLeases.all().filter(({ expires }) => expires > Date.now());
  }

  /** VS Code runs the user's own hooks for Copilot, and those for Claude Code if it is told to. */
  private wouldStopOthers(): boolean {
    const ids = ['copilot', ...(this.window.setting('chat.useClaudeHooks') === true ? ['claude'] : [])];
    const clients = CLIENTS.filter(({ id }) => ids.includes(id));
    return (
      this.hooks('allowed').length > 0 ||
      this.leases().some(({ runsHooks }) => runsHooks) ||
      ownLaunchesIn(homeFolder(this.context.host), clients).some(({ kind }) => kind === 'hook')
    );
  }

  private hasConsent(): boolean {
    const record = heldSetting(this.context.store, this.window, HOOKS.key);
    return record !== undefined && !record.isUnasked;
  }

  private consent(): Promise<void> {
    consentTo(this.context.store, this.window, HOOKS);
    return this.sync();
  }

  private async apply(): Promise<void> {
    const { window, id } = this;
    const { store } = this.context;
    // Until the first report, it is not known whether this window needs the hold.
    if (window.settings.remote || this.reports().length < window.scopes().filter(({ only }) => !only).length) return;
    const [earlier, refused, runsHooks] = [this.refused, this.hooks('denied'), this.hooks('allowed').length > 0];
    this.refused = refused;
    if (refused.length === 0 && !runsHooks) store.hookLeases.delete(id);
    else
      store.hookLeases.put({
        version: 1,
        window: id,
        folders: [],
        refusesHooks: refused.length > 0,
        runsHooks,
        expires: Date.now() + LEASE_MS,
      });

    const record = heldSetting(store, window, HOOKS.key);
    const isNeeded = this.leases().some(({ refusesHooks = true }) => refusesHooks);
    const isPaused = store.editors.find(window.settings.file)?.paused === true;
    if (!isNeeded || (!this.hasConsent() && this.wouldStopOthers())) {
      if (record?.isSet) await unsetHeld(store, record).then(window.reloadSettings);
      if (isNeeded && (record?.isSet || (earlier && refused.some((key) => !earlier.includes(key)))))
        notify('warning', `VS Code would still run a hook that you refused. ${COST}`, {
          'Hold All Hooks': () => this.consent(),
          'Not Now': () => undefined,
        });
    } else if (refused.length > 0 && !isPaused && !isInEffect(store, window, HOOKS.key)) {
      const tookEffect = await setHeld(
        store,
        window,
        record ?? consentTo(store, window, { ...HOOKS, isUnasked: true }),
      );
      if (!tookEffect && this.isFirst('not in effect'))
        notify(
          'warning',
          `Hooks are not held in this window: ${HOOKS.key} did not take effect. This folder's settings or this Profile can be the cause.`,
        );
    }
  }
}
