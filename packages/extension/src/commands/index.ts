import type { Question } from '@pretrust/core/present';
import { NOT_STRICT, removeAllBlocks, reset } from '@pretrust/enforcement';
import { type Context, refreshed } from '@pretrust/system';
import * as vscode from 'vscode';
import type { Gate } from '../gate/gate.ts';
import type { AgentShims } from '../notices/agent-shims.ts';
import type { Offers } from '../notices/offers.ts';
import type { StrictMode } from '../notices/strict-mode.ts';
import { FolderReports } from '../reports/folder-reports.ts';
import { Review } from '../review/review.ts';
import { confirmChanges } from '../ui/modals.ts';
import { notify, reporting } from '../ui/notify.ts';
import type { Pages } from '../ui/pages.ts';
import { runCli } from '../ui/run-cli.ts';
import type { LaunchView } from '../views/launch-view.ts';
import { auditAndReview } from './audit.ts';
import { previewRepository, reviewBranch } from './before-checkout.ts';
import { copyRequest } from './copy-request.ts';
import { disarmFolder, undoDisarm } from './disarm.ts';
import { inspectTools } from './inspect-tools.ts';
import { openSandboxTerminal, sandboxProfile } from './sandbox-terminal.ts';
import { scanArchive } from './scan-archive.ts';
import { unmute } from './unmute.ts';

interface Parts {
  readonly extension: vscode.ExtensionContext;
  readonly context: Context;
  readonly log: vscode.LogOutputChannel;
  readonly gate: Gate;
  readonly reports: FolderReports;
  readonly pages: Pages;
  readonly review: Review;
  readonly view: LaunchView;
  readonly strict: StrictMode;
  readonly shims: AgentShims;
  readonly offers: Offers;
}

/** A row of the view, or a lens. */
type Target = { readonly question?: Question; readonly isLens?: boolean } | undefined;

export function registerCommands(parts: Parts): vscode.Disposable[] {
  const { extension, context, log, gate, reports, pages, review, view, strict, shims, offers } = parts;
  const command = <A>(name: string, run: (argument: A) => unknown): vscode.Disposable =>
    vscode.commands.registerCommand(`pretrust.${name}`, (argument: A) => reporting(async () => run(argument)));
  const onLaunch = (name: string, run: (question: Question) => Promise<void>): vscode.Disposable =>
    command(name, (target: Target) => target?.question && run(target.question));

  return [
    command('review', () => review.request('review')),
    command('reviewAll', () => review.request('list')),
    command('showLaunches', () => view.reveal()),
    command('showLog', () => log.show()),
    onLaunch('allow', (question) => review.answer(question, 'allowed')),
    onLaunch('allowWhileEditing', (question) => review.answer(question, 'allowed while editing')),
    command(
      'allowAndFollow',
      (target: Target) =>
        target?.question && review.answer(target.question, 'allowed and following', target.isLens === true),
    ),
    onLaunch('dontStart', (question) => review.answer(question, 'denied')),
    onLaunch('refuse', (question) => review.answer(question, 'denied')),
    onLaunch('showDetails', (question) => review.showDetails(question)),
    command('revoke', (target: Target) => review.revoke(target?.question)),
    onLaunch('copyRequest', (question) => copyRequest(extension, question)),
    command('turnOnStrictMode', () => strict.turnOn()),
    command('turnOffStrictMode', () => strict.turnOff()),
    command('doctor', async () =>
      pages.show('Pretrust doctor', await runCli(extension, 'Checking this machine', ['doctor'])),
    ),
    command('moreProtections', () => offers.choose()),
    command('guardTerminals', () => shims.turnOn()),
    command('sandboxTerminal', () => openSandboxTerminal(extension)),
    sandboxProfile(extension),
    command('unmute', () => unmute(context.store)),
    command('audit', () => auditAndReview(refreshed(context), pages, review)),
    command('scanArchive', (uri?: vscode.Uri) => scanArchive(extension, pages, uri)),
    command('reviewBranch', () => reviewBranch(extension, context, pages)),
    command('previewRepository', () => previewRepository(extension, pages)),
    command('inspectTools', (target: Target) =>
      inspectTools(extension, context.store, pages, reports.all, target?.question),
    ),
    command('disarm', (uri?: vscode.Uri) => disarmFolder(context, uri)),
    command('undoDisarm', (uri?: vscode.Uri) => undoDisarm(context, uri)),

    command('removeAllBlocks', async () => {
      if (gate.view.policy) throw new Error("Your organisation's policy keeps the blocks in place.");
      const title = "Remove all of Pretrust's entries from VS Code's deny list?";
      const note =
        'Your own entries and your decisions stay. Servers that you have not allowed can start in trusted folders until you next open a window or review them. Strict mode, if it is on, returns then too.';
      if (!(await confirmChanges(title, [], [note], 'Remove All Blocks', 'Keep Them'))) return;
      const others =
        gate.enforcer.foreign.claims.length > 0
          ? ' Another machine or host puts its own back when it next has a window open.'
          : '';
      await gate.enforcer.removeBlocks();
      await gate.refresh();
      notify('info', `Pretrust's entries are out of your settings.${others}`);
    }),

    command('reset', async () => {
      const title = "Undo Pretrust's edits to the settings of editors and agent clients?";
      const note =
        'Servers that you have not allowed can then start. Your decisions stay, and disarmed git programs stay off.';
      if (!(await confirmChanges(title, [], [note], 'Reset'))) return;
      // Only this window can reach settings that are on its other side.
      const { settings } = gate.window;
      if (settings.remote && !settings.isUnreachable) await removeAllBlocks(context.store, settings, NOT_STRICT);
      const { failures } = await reset(context);
      await shims.sync();
      await gate.refresh();
      notify(failures.length > 0 ? 'error' : 'info', failures.join(' ') || "Pretrust's edits are undone.");
    }),
  ];
}
