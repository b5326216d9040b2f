import { memoizeLast, messageOf, type Report } from '@pretrust/core/model';
import type { Question } from '@pretrust/core/present';
import { openContext, orUndefined } from '@pretrust/system';
import * as vscode from 'vscode';
import { disarmFix } from './commands/disarm.ts';
import { registerCommands } from './commands/index.ts';
import { checkProcess } from './gate/check-process.ts';
import { findSettings } from './gate/find-settings.ts';
import { Gate } from './gate/gate.ts';
import type { GateView } from './gate/machine.ts';
import { vscodeWindow } from './gate/vscode-window.ts';
import { AgentShims } from './notices/agent-shims.ts';
import { autostartOffer, editorProtections } from './notices/editor-settings.ts';
import { GateNotices } from './notices/gate.ts';
import { HookHold } from './notices/hooks.ts';
import { Offers } from './notices/offers.ts';
import { OtherClients } from './notices/other-clients.ts';
import { OwnConfigs } from './notices/own-configs.ts';
import { PolicyNotices } from './notices/policy.ts';
import { StrictMode } from './notices/strict-mode.ts';
import { FolderOpenTasks } from './notices/tasks.ts';
import { FolderReports } from './reports/folder-reports.ts';
import { questionsIn } from './reports/questions.ts';
import { PendingAnswers } from './review/pending-answers.ts';
import { Review } from './review/review.ts';
import { Details } from './ui/details.ts';
import { notify, reporting } from './ui/notify.ts';
import { Pages } from './ui/pages.ts';
import { pickProtections } from './ui/pickers.ts';
import { gatedSection } from './views/gated-section.ts';
import { LaunchView } from './views/launch-view.ts';
import { Lenses } from './views/lenses.ts';
import { reportText } from './views/report-text.ts';
import type { Section } from './views/section.ts';
import { statusOf } from './views/status.ts';
import { StatusBar } from './views/status-bar.ts';
import { VirtualFolders } from './virtual/virtual-folders.ts';

let activeGate: Gate | undefined;

/** The editor waits for this, and not for its subscriptions, so it is where a closing window can still block. */
export const deactivate = (): Promise<void> | undefined => activeGate?.dispose();

export async function activate(extension: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel('Pretrust', { log: true });
  const context = openContext();
  let { settings, moved } = await findSettings(extension);
  const window = vscodeWindow(extension, log, () => settings);
  const gate = new Gate(context, window, checkProcess(extension.asAbsolutePath('checker.cjs')));
  activeGate = gate;
  void moved?.then((found) => {
    settings = found ?? settings;
    return found && gate.start();
  });
  const notices = new GateNotices(extension.globalState, gate);
  extension.subscriptions.push(
    log,
    vscode.workspace.onDidChangeWorkspaceFolders(gate.refresh),
    vscode.workspace.onDidChangeConfiguration(gate.settingsChanged),
    vscode.workspace.onDidGrantWorkspaceTrust(() => gate.dispatch({ type: 'trusted', now: Date.now() })),
  );
  // Block first. Everything below can wait, and the language server starts only once the blocks have been read back.
  const tasks = new FolderOpenTasks(context.store, window, () => reports.all);
  const reports: FolderReports = new FolderReports(context, window.scopes, async (rescan) => (await server)(rescan));
  // A failure shows in the gate's status, which has the same settings to write, and in each task's question.
  await Promise.all([gate.start(), tasks.holdByDefault().catch((error: unknown) => log.warn(messageOf(error)))]);

  const server = gate.settled().then(async () => {
    const { startLanguageClient } = await import('./language-client.ts');
    const reportOn = window.scopes().filter(({ only }) => only);
    return startLanguageClient(extension, log, { reportOn }, (report) => reports.received(report));
  });
  const pages = new Pages();
  const inFolders = (): Report[] => reports.all.filter(({ key, root }) => key === root);
  const clients = new OtherClients(context, inFolders);
  const ownConfigs = new OwnConfigs(context, () => void clients.sync());
  const { globalState } = extension;
  const hooks = new HookHold(context, window, inFolders);
  const shims = new AgentShims(extension, context, window, inFolders);
  const offers = new Offers({
    memory: globalState,
    protections: () => [
      ...[clients, shims, tasks, hooks].flatMap((part) => part.protections()),
      ...(gate.view.servers.length > 0 ? editorProtections(window, extension.extension.id) : []),
      ...ownConfigs.protections,
    ],
    autostart: () => (gate.view.servers.length > 0 ? autostartOffer(globalState, window) : undefined),
    notify,
    pick: pickProtections,
  });
  const pending = new PendingAnswers(() => redraw());
  const view = new LaunchView((key) => pending.has(key));
  const review = new Review({
    context,
    gate,
    reports,
    details: new Details(pages, context.store),
    clients,
    notices,
    offers,
    pending,
  });
  const [lenses, statusBar] = [new Lenses(), new StatusBar('status', 'Pretrust')];
  const virtual = new VirtualFolders({
    isVirtual: ({ scheme }) => scheme !== 'file',
    rulePages: vscode.Uri.joinPath(extension.extensionUri, 'cli', 'rules'),
    log,
    createClient: async (options) => (await import('./language-client.ts')).nodeClient(extension, options),
    onChange: () => redraw(),
  });
  const sections = (questions: readonly Question[] = questionsIn(reports.all), state = gate.view): Section[] => [
    gatedSection(questions, state, reports.all),
    ...virtual.sections,
  ];
  const strict = new StrictMode(context.store, gate);
  const policy = new PolicyNotices(window);
  const allQuestions = memoizeLast((all: readonly Report[]) => questionsIn(all));
  const redraw = (): void => {
    const [questions, state] = pending.appliedTo(allQuestions(reports.all), gate.view);
    statusBar.show(statusOf(state, questions, reports.all));
    view.update(sections(questions, state));
    lenses.update(questions, state);
    policy.apply(state.policy, questions);
  };
  let [lastSeen, lastDrawn] = ['', ''];
  const onGateChange = ({ servers, checking }: GateView): void => {
    // Most rounds find what the last one did.
    const state = JSON.stringify(gate.view);
    if (state !== lastDrawn) redraw();
    lastDrawn = state;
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
  gate.on('change', onGateChange).on('change', tasks.sync);
  onGateChange(gate.view);

  extension.subscriptions.push(
    reports,
    pages,
    ownConfigs,
    hooks,
    vscode.workspace.onDidGrantWorkspaceTrust(tasks.sync),
    view,
    virtual,
    lenses,
    statusBar,
    vscode.commands.registerCommand('pretrust.showReport', () =>
      reporting(async () => {
        await Promise.all([reports.refresh(), virtual.refresh()]);
        await pages.show('Pretrust report', reportText(sections()));
      }),
    ),
    ...registerCommands({ extension, context, log, gate, reports, pages, review, view, strict, shims, offers }),
    vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, disarmFix),
  );
  void reporting(() => server);
  void gate.settled().then(() => virtual.start());
  void reporting(() => shims.sync());
  void gate.settled().then(() => ownConfigs.check());
  void gate.settled().then(() => orUndefined(() => context.store.prune()));
}
