import type { Question } from '@pretrust/core';
import { reset, type Store } from '@pretrust/system';
import * as vscode from 'vscode';
import { auditAndReview } from './audit.ts';
import { disarmFolder, undoDisarm } from './disarm.ts';
import type { Gate } from './gate/gate.ts';
import { inspectTools } from './inspect-tools.ts';
import { notify, reporting } from './notify.ts';
import type { Pages } from './pages.ts';
import type { Dialogue } from './review/dialogue.ts';
import { confirmChanges, confirmRemoval } from './review/modals.ts';
import type { Reviewer } from './review/reviewer.ts';
import { unmute } from './review/unmute.ts';
import { scanArchive } from './scan-archive.ts';
import type { StrictMode } from './strict-mode.ts';
import type { Survey } from './survey.ts';
import type { LaunchView } from './views/launch-view.ts';

interface Parts {
  readonly context: vscode.ExtensionContext;
  readonly log: vscode.LogOutputChannel;
  readonly store: Store;
  readonly gate: Gate;
  readonly survey: Survey;
  readonly pages: Pages;
  readonly dialogue: Dialogue;
  readonly reviewer: Reviewer;
  readonly view: LaunchView;
  readonly strict: StrictMode;
}

/** A row of the view, or a lens. */
type Target = { readonly question?: Question } | undefined;

export function registerCommands({
  context,
  log,
  store,
  gate,
  survey,
  pages,
  dialogue,
  reviewer,
  view,
  strict,
}: Parts): vscode.Disposable[] {
  const command = <A>(name: string, run: (argument: A) => unknown): vscode.Disposable =>
    vscode.commands.registerCommand(`pretrust.${name}`, (argument: A) => reporting(async () => run(argument)));
  const onLaunch = (name: string, run: (question: Question) => Promise<void>): vscode.Disposable =>
    command(name, (target: Target) => target?.question && run(target.question));

  return [
    command('review', () => reviewer.review()),
    command('reviewAll', () => reviewer.reviewAll()),
    command('showLaunches', () => view.reveal()),
    command('showLog', () => log.show()),
    onLaunch('allow', (question) => dialogue.inPlace(question, 'allowed')),
    onLaunch('dontStart', (question) => dialogue.inPlace(question, 'denied')),
    onLaunch('refuse', (question) => dialogue.inPlace(question, 'denied')),
    onLaunch('showDetails', (question) => dialogue.showDetails(question)),
    command('revoke', (target: Target) => dialogue.revoke(target?.question)),
    command('turnOnStrictMode', () => strict.turnOn()),
    command('turnOffStrictMode', () => strict.turnOff()),
    command('unmute', () => unmute(store)),
    command('audit', () => auditAndReview(store, pages)),
    command('scanArchive', (uri?: vscode.Uri) => scanArchive(context, pages, uri)),
    command('inspectTools', (target: Target) => inspectTools({ context, store, survey, pages }, target?.question)),
    command('undoDisarm', (uri?: vscode.Uri) => undoDisarm(store, uri)),

    command('disarm', async (uri?: vscode.Uri) => {
      await disarmFolder(store, uri);
      survey.refresh();
    }),

    command('removeAllBlocks', async () => {
      if (gate.state?.pass.policy) throw new Error("Your organisation's policy keeps the blocks in place.");
      if (!(await confirmRemoval())) return;
      await gate.removeAll();
      notify('info', "Pretrust's entries are out of your settings.");
    }),

    command('reset', async () => {
      const notes = [
        'Servers that you have not allowed can then start. Your decisions stay, and disarmed git programs stay off.',
      ];
      if (
        !(await confirmChanges(
          "Undo Pretrust's edits to the settings of editors and agent clients?",
          [],
          notes,
          'Reset',
        ))
      )
        return;
      const { failures } = await reset(store);
      await gate.refresh();
      notify(failures.length > 0 ? 'error' : 'info', failures.join(' ') || "Pretrust's edits are undone.");
    }),
  ];
}
