import type { Report } from '@pretrust/core/model';
import { openContext, orUndefined } from '@pretrust/system';
import * as vscode from 'vscode';
import { disarmFix } from './commands/disarm.ts';
import { registerCommands } from './commands/index.ts';
import { checkThread } from './gate/check-thread.ts';
import { findSettings } from './gate/find-settings.ts';
import { Gate } from './gate/gate.ts';
import type { GateView } from './gate/machine.ts';
import { vscodeWindow } from './gate/vscode-window.ts';
import { AgentShims } from './notices/agent-shims.ts';
import { agentsWindowOffers, autostartOffers, trustOffers } from './notices/editor-settings.ts';
import { GateNotices } from './notices/gate.ts';
import { HookHold } from './notices/hooks.ts';
import { type Offer, Offers } from './notices/offers.ts';
import { OtherClients } from './notices/other-clients.ts';
import { OwnConfigs } from './notices/own-configs.ts';
import { PolicyNotices } from './notices/policy.ts';
import { StrictMode } from './notices/strict-mode.ts';
import { FolderOpenTasks } from './notices/tasks.ts';
import { FolderReports } from './reports/folder-reports.ts';
import { questionsIn } from './reports/questions.ts';
import { Review } from './review/review.ts';
import { Details } from './ui/details.ts';
import { notify, reporting } from './ui/notify.ts';
import { Pages } from './ui/pages.ts';
import { gatedSection } from './views/gated-section.ts';
import { LaunchView } from './views/launch-view.ts';
import { Lenses } from './views/lenses.ts';
import { reportText } from './views/report-text.ts';
import type { Section } from './views/section.ts';
import { StatusItem } from './views/status.ts';
import { VirtualFolders } from './virtual/virtual-folders.ts';

let activeGate: Gate | undefined;

/** The editor waits for this, and not for its subscriptions, so it is where a closing window can still block. */
export const deactivate = (): Promise<void> | undefined => activeGate?.dispose();

export async function activate(extension: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel('Pretrust', { log: true });
  const context = openContext();
  let { settings, moved } = await findSettings(extension);
  const window = vscodeWindow(extension, log, () => settings);
  const gate = new Gate(context, window, checkThread(extension.asAbsolutePath('check-worker.cjs')));
  activeGate = gate;
  void moved?.then((found) => {
    settings = found ?? settings;
    return found && gate.start();
  });
  const notices = new GateNotices(extension.globalState, gate);
  extension.subscriptions.push(
    log,
    vscode.workspace.onDidChangeWorkspaceFolders(gate.refresh),
    vscode.workspace.onDidChangeConfiguration(gate.refresh),
    vscode.workspace.onDidGrantWorkspaceTrust(() => gate.dispatch({ type: 'trusted', now: Date.now() })),
  );
  // Block first. Everything below can wait, and the language server starts only once the blocks have been read back.
  await gate.start();

  const server = gate.settled().then(async () => {
    const { startLanguageClient } = await import('./language-client.ts');
    const reportOn = window.scopes().filter(({ only }) => only);
    return startLanguageClient(extension, log, { reportOn }, (report) => reports.received(report));
  });
  const reports: FolderReports = new FolderReports(context, window.scopes, async (rescan) => (await server)(rescan));
  const pages = new Pages();
  const inFolders = (): Report[] => reports.all.filter(({ key, root }) => key === root);
  const clients = new OtherClients(context, inFolders);
  const ownConfigs = new OwnConfigs(context, () => void clients.sync());
  const { globalState } = extension;
  const aboutEditor = (): Offer[] => [
    ...autostartOffers(globalState, window),
    ...trustOffers(window),
    ...agentsWindowOffers(window, extension.extension.id),
  ];
  const tasks = new FolderOpenTasks(context.store, window, inFolders);
  const hooks = new HookHold(context.store, window, inFolders);
  const shims = new AgentShims(extension, context, window, inFolders);
  const offers = new Offers(
    globalState,
    () => [
      ...clients.offers(),
      ...(gate.view.servers.length > 0 ? aboutEditor() : []),
      ...[hooks, tasks].flatMap((part) => part.offers()),
      ...ownConfigs.offers,
      ...shims.offers(),
    ],
    notify,
  );
  const review = new Review({
    context,
    gate,
    reports,
    details: new Details(pages, context.store),
    clients,
    notices,
    offers,
  });
  const view = new LaunchView();
  const displays = [new Lenses(), new StatusItem()];
  const virtual = new VirtualFolders({
    isVirtual: ({ scheme }) => scheme !== 'file',
    rulePages: vscode.Uri.joinPath(extension.extensionUri, 'cli', 'rules'),
    log,
    createClient: async (options) => (await import('./language-client.ts')).nodeClient(extension, options),
    onChange: () => redraw(),
  });
  const sections = (questions = questionsIn(reports.all)): Section[] => [
    gatedSection(questions, gate.view, reports.all),
    ...virtual.sections,
  ];
  const strict = new StrictMode(context.store, gate);
  const policy = new PolicyNotices(window);
  const redraw = (): void => {
    const questions = questionsIn(reports.all);
    policy.apply(gate.view.policy, questions);
    for (const display of displays) display.update(questions, gate.view);
    view.update(sections(questions));
  };
  let lastSeen: string | undefined;
  const onGateChange = ({ servers, checking }: GateView): void => {
    redraw();
    strict.offerNewOwnServers();
    // The language server sees the same change by itself. Asking it finds out whether it is still there.
    const seen = JSON.stringify([
      window.scopes(),
      servers.map(({ decisionKey, entry, allowed }) => [decisionKey, entry, allowed]),
    ]);
    if (checking || seen === lastSeen) return;
    lastSeen = seen;
    void reporting(() => reports.refresh(false));
  };
  reports.on('change', redraw).on('change', clients.sync).on('change', tasks.sync).on('change', hooks.sync);
  gate.on('change', onGateChange);
  onGateChange(gate.view);

  extension.subscriptions.push(
    reports,
    pages,
    ownConfigs,
    hooks,
    vscode.workspace.onDidGrantWorkspaceTrust(tasks.sync),
    view,
    virtual,
    ...displays,
    vscode.commands.registerCommand('pretrust.showReport', () =>
      reporting(async () => {
        await Promise.all([reports.refresh(), virtual.refresh()]);
        await pages.show('Pretrust report', reportText(sections()));
      }),
    ),
    ...registerCommands({ extension, context, log, gate, reports, pages, review, view, strict, shims }),
    vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, disarmFix),
  );
  void reporting(() => server);
  void gate.settled().then(() => virtual.start());
  void reporting(() => shims.sync());
  void gate.settled().then(() => ownConfigs.check());
  void gate.settled().then(() => orUndefined(() => context.store.prune()));
}
