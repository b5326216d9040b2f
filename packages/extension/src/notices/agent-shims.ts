// Puts the agents in the editor's terminals, and Claude Code's own extension, behind `guard`.
import fs from 'node:fs';
import path from 'node:path';
import type { Report } from '@pretrust/core/model';
import {
  CLAUDE_WRAPPER,
  consentTo,
  type EditorWindow,
  editorShimFolder,
  installedAgents,
  setHeld,
  shimFiles,
  wrapperIn,
  writeScripts,
} from '@pretrust/enforcement';
import type { Context } from '@pretrust/system';
import * as vscode from 'vscode';
import { notify } from '../ui/notify.ts';
import type { Protection } from '../ui/pickers.ts';

export class AgentShims {
  private readonly directory: string;

  constructor(
    private readonly extension: vscode.ExtensionContext,
    private readonly context: Context,
    private readonly window: EditorWindow,
    private readonly reports: () => readonly Report[],
  ) {
    this.directory = editorShimFolder(context);
  }

  protections(): Protection[] {
    const hasLaunches = this.reports().some(({ launches }) => launches.length > 0);
    if (
      !hasLaunches ||
      fs.existsSync(this.directory) ||
      (this.context.store.startUpEdits.all().length > 0 && !this.canWrapClaude()) ||
      (installedAgents(this.context).length === 0 && !this.canWrapClaude())
    )
      return [];
    return [
      {
        topic: 'shims',
        label: `Guard the agents in this editor's terminals${this.canWrapClaude() ? ", and Claude Code's extension" : ''}`,
        detail: "Otherwise they run this folder's servers and hooks without asking Pretrust.",
        isRecommended: true,
        turnOn: () => this.turnOn(),
      },
    ];
  }

  /** The shims are the consent, so `reset` ends it by removing them. They are written anew since an upgrade moves the CLI. */
  async sync(): Promise<void> {
    const { environmentVariableCollection: variables, extensionPath } = this.extension;
    if (!fs.existsSync(this.directory)) return variables.clear();
    writeScripts(
      shimFiles(this.context, this.directory, [process.execPath, path.join(extensionPath, 'cli', 'pretrust.cjs')]),
    );
    variables.description = 'Starts agents through "pretrust guard"';
    // Again once the shell has read its start-up files, which may put other folders first.
    variables.prepend('PATH', this.directory + path.delimiter, {
      applyAtProcessCreation: true,
      applyAtShellIntegration: true,
    });
  }

  async turnOn(): Promise<void> {
    const { context, window, directory } = this;
    fs.mkdirSync(directory, { recursive: true, mode: 0o700 });
    await this.sync();
    const record =
      this.canWrapClaude() && consentTo(context.store, window, { key: CLAUDE_WRAPPER, value: wrapperIn(directory) });
    if (record && !(await setHeld(context.store, window, record)))
      notify(
        'warning',
        `New terminals are guarded, but ${CLAUDE_WRAPPER} did not take effect, so Claude Code's extension is not.`,
      );
    else
      notify(
        'info',
        'The shims now come first in new terminals. An alias can still get past them, which "pretrust doctor" would tell you.',
      );
  }

  /** A wrapper of the user's own stays. On Windows the setting needs a real program, which a shim is not. */
  private canWrapClaude(): boolean {
    const { window } = this;
    const isInstalled = vscode.extensions.getExtension('anthropic.claude-code') !== undefined;
    return isInstalled && process.platform !== 'win32' && !window.settings.remote && !window.setting(CLAUDE_WRAPPER);
  }
}
