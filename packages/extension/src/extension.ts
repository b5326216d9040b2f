import { INVENTORY_NOTIFICATION } from '@pretrust/core';
import { diskHost, Store, stateFolder } from '@pretrust/system';
import * as vscode from 'vscode';
import { registerCommands } from './commands.ts';
import { disarmFix } from './disarm.ts';
import { Gate } from './gate/gate.ts';
import { reporting } from './notify.ts';
import { Organisation } from './organisation.ts';
import { OtherClients } from './other-clients.ts';
import { OwnConfigs } from './own-configs.ts';
import { Pages } from './pages.ts';
import { Details } from './review/details.ts';
import { Dialogue } from './review/dialogue.ts';
import { Notices } from './review/notices.ts';
import { Reviewer } from './review/reviewer.ts';
import { StrictMode } from './strict-mode.ts';
import { Survey } from './survey.ts';
import { LaunchView } from './views/launch-view.ts';
import { Lenses } from './views/lenses.ts';
import { StatusItem } from './views/status.ts';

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
  const clients = new OtherClients(store, survey);
  const ownConfigs = new OwnConfigs(store, () => void clients.sync());
  const dialogue = new Dialogue(store, gate, survey, details, clients);
  const reviewer = new Reviewer(gate, survey, details, dialogue, notices);
  const view = new LaunchView();
  const displays = [view, new Lenses(), new StatusItem()];
  const strict = new StrictMode(store, gate);
  const organisation = new Organisation(gate.settingsFile);
  const redraw = (): void => {
    organisation.apply(gate.state?.pass.policy, survey.launches());
    const questions = survey.questions(() => true);
    for (const display of displays) if (gate.state) display.update(questions, gate.state, survey.reports);
  };
  let gap: string | undefined;

  context.subscriptions.push(
    survey,
    pages,
    ownConfigs,
    ...displays,
    ...registerCommands({ context, log, store, gate, survey, pages, dialogue, reviewer, view, strict }),
    vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, disarmFix),
    survey.onDidChange(({ firstWalk }) => {
      redraw();
      void clients.sync();
      reviewer.surveyed(firstWalk);
    }),
    gate.onDidChange((state) => {
      redraw();
      notices.collisions(state);
      strict.offerNewOwnServers();
      if (state.gap && state.gap.reason !== gap) void reviewer.raiseNews();
      gap = state.gap?.reason;
    }),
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
