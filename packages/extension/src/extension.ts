import { INVENTORY_NOTIFICATION } from '@pretrust/core';
import { diskHost, reset, Store, stateFolder } from '@pretrust/system';
import * as vscode from 'vscode';
import { auditAndReview } from './audit.ts';
import { disarmFix, disarmFolder, undoDisarm } from './disarm.ts';
import { Gate } from './gate/gate.ts';
import { notify, reporting } from './notify.ts';
import { OtherClients } from './other-clients.ts';
import { OwnConfigs } from './own-configs.ts';
import { Pages } from './pages.ts';
import { Details } from './review/details.ts';
import { Dialogue } from './review/dialogue.ts';
import { confirmChanges, confirmRemoval } from './review/modals.ts';
import { Notices } from './review/notices.ts';
import { Reviewer } from './review/reviewer.ts';
import { scanArchive } from './scan-archive.ts';
import { StatusItem } from './status.ts';
import { Survey } from './survey.ts';

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel('Pretrust', { log: true });
  const store = new Store(stateFolder(diskHost()));
  const gate = new Gate(context, store, log);
  const notices = new Notices(context.globalState, store, gate);
  context.subscriptions.push(
    log,
    gate,
    gate.onLate((servers) => notices.late(servers)),
  );
  // Block first. Everything below can wait.
  await gate.start();

  const survey = new Survey(store);
  const pages = new Pages();
  const details = new Details(pages);
  const status = new StatusItem();
  const clients = new OtherClients(store, survey);
  const ownConfigs = new OwnConfigs(store, () => void clients.sync());
  const dialogue = new Dialogue(store, gate, survey, details, clients);
  const reviewer = new Reviewer(gate, survey, details, dialogue, notices);
  const showStatus = (): void =>
    gate.state &&
    status.update(
      gate.state,
      survey.questions(() => true),
    );
  let gap: string | undefined;

  const commands = {
    review: () => reviewer.review(),
    reviewAll: () => reviewer.reviewAll(),
    revoke: () => dialogue.revoke(),
    audit: () => auditAndReview(store, pages),
    async reset() {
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
    },
    async disarm(uri?: vscode.Uri) {
      await disarmFolder(store, uri);
      survey.refresh();
    },
    undoDisarm: (uri?: vscode.Uri) => undoDisarm(store, uri),
    scanArchive: (uri?: vscode.Uri) => scanArchive(context, pages, uri),
    async removeAllBlocks() {
      if (!(await confirmRemoval())) return;
      await gate.removeAll();
      notify('info', "Pretrust's entries are out of your settings.");
    },
  };
  context.subscriptions.push(
    survey,
    pages,
    ownConfigs,
    status,
    vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, disarmFix),
    survey.onDidChange(({ firstWalk }) => {
      showStatus();
      void clients.sync();
      reviewer.surveyed(firstWalk);
    }),
    gate.onDidChange((state) => {
      showStatus();
      notices.collisions(state);
      if (state.gap && state.gap.reason !== gap) void reviewer.raiseNews();
      gap = state.gap?.reason;
    }),
    ...Object.entries(commands).map(([name, run]: [string, (uri?: vscode.Uri) => Promise<void>]) =>
      vscode.commands.registerCommand(`pretrust.${name}`, (uri?: vscode.Uri) => reporting(() => run(uri))),
    ),
  );
  await reporting(async () => survey.refresh());

  void reporting(async () => {
    await gate.settled();
    await ownConfigs.check();
    const { startLanguageClient } = await import('./language-client.ts');
    const onInventory = survey.setInventory.bind(survey);
    context.subscriptions.push(
      await startLanguageClient(context, { log, notification: INVENTORY_NOTIFICATION, onInventory }),
    );
  });
}
