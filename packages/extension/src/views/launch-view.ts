// "What This Folder Runs".

import { SEVERITIES, type Trigger, unique } from '@pretrust/core/model';
import { commandLine, headline, type Question } from '@pretrust/core/present';
import { brief, capitalized, clip, count, withoutLinks } from '@pretrust/core/text';
import * as vscode from 'vscode';
import { alarmsBesideLaunches } from '../reports/findings.ts';
import type { Section } from './section.ts';

const VIEW = 'pretrust.launches';
const GROUPS: Record<Trigger, string> = {
  open: 'On opening',
  'agent-start': 'At agent start',
  'agent-action': "On an agent's action",
  git: 'On a git command',
  step: 'After a step of yours',
};

interface TreeRow extends vscode.TreeItem {
  readonly question?: Question;
  readonly children?: () => readonly TreeRow[];
}

const icon = (id: string, color?: string): vscode.ThemeIcon =>
  new vscode.ThemeIcon(id, color === undefined ? undefined : new vscode.ThemeColor(color));
const ICONS = {
  error: icon('error', 'list.errorForeground'),
  warning: icon('warning', 'list.warningForeground'),
  note: icon('info'),
};
const DECISION_ICONS = {
  allowed: 'pass',
  denied: 'circle-slash',
  unreviewed: 'circle-large-outline',
  changed: 'circle-large-outline',
};

const worstOf = ({ findings }: Question): Question['findings'][number] | undefined =>
  findings.find(({ accepted }) => !accepted);
const rank = (question: Question): number => SEVERITIES.findIndex((level) => level === worstOf(question)?.severity);

/** Every text here is a plain string, which the editor never renders as Markdown. */
function rowOf(question: Question, section: Section, isPending: boolean): TreeRow {
  const { root, launches, findings } = question;
  const [launch] = launches;
  const worst = worstOf(question);
  const alarm = worst?.severity === 'note' ? undefined : worst;
  const state = section.stateOf(question);
  const commands = unique(
    launches.flatMap(({ resolutions }) => resolutions.map((form) => clip(commandLine(form), 300))),
  );
  const open = ({ file, line }: typeof launch): vscode.Command => ({
    title: 'Open the Declaration',
    command: 'vscode.open',
    arguments: [section.uriOf(root, file), { selection: new vscode.Range(line - 1, 0, line - 1, 0) }],
  });
  const leaf = (text: string, iconPath: vscode.ThemeIcon, more?: Partial<TreeRow>): TreeRow => ({
    label: text,
    tooltip: text,
    iconPath,
    ...more,
  });
  const summary = [
    `${capitalized(headline(launch))}: ${state}.`,
    ...(worst ? [`${capitalized(worst.severity)}: ${worst.summary}.`] : []),
  ];
  return {
    question,
    id: launch.decisionKey,
    label: section.labelOf(question),
    description: [state, alarm?.summary, commands[0]].filter(Boolean).join(' · '),
    tooltip: [...summary, ...commands].join('\n'),
    accessibilityInformation: { label: summary.join(' ') },
    iconPath: isPending ? icon('loading~spin') : alarm ? ICONS[alarm.severity] : icon(DECISION_ICONS[launch.decision]),
    // With no buttons, a second click cannot land on the one that takes the first one's place.
    contextValue: isPending ? '' : section.actionsOf(question).join(' '),
    collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
    children: () => [
      ...commands.map((command) => leaf(command, icon('terminal'))),
      ...findings.map(({ severity, summary: says }) =>
        leaf(capitalized(says), ICONS[severity], { accessibilityInformation: { label: `${severity}: ${says}` } }),
      ),
      ...launches.map((each) =>
        leaf(`${brief(each.file)}:${each.line}`, icon('go-to-file'), {
          description: each.clients.join(', '),
          command: open(each),
        }),
      ),
    ],
  };
}

export class LaunchView implements vscode.Disposable {
  private groups: readonly TreeRow[] = [];
  /** The groups and the order of their rows. */
  private outline = '';
  /** The editor knows a row by its object, so one that changes is changed in place and redrawn alone. */
  private rows = new Map<string, { readonly row: TreeRow; readonly shows: string }>();
  /** Each launch's place in the list. */
  private readonly places = new Map<string, number>();
  private readonly changed = new vscode.EventEmitter<TreeRow[] | undefined>();
  private readonly view = vscode.window.createTreeView<TreeRow>(VIEW, {
    treeDataProvider: {
      onDidChangeTreeData: this.changed.event,
      getTreeItem: (row) => row,
      getChildren: (row) => [...(row ? (row.children?.() ?? []) : this.groups)],
    },
  });

  /** `isPending` says whether an answer about a launch is still being carried out. */
  constructor(private readonly isPending: (decisionKey: string) => boolean = () => false) {}

  update(sections: readonly Section[]): void {
    const { places, isPending } = this;
    const worstFirst = sections
      .flatMap((section) =>
        section.questions.map((question) => ({ question, section, key: question.launches[0].decisionKey })),
      )
      .toSorted((a, b) => rank(b.question) - rank(a.question));
    // While the rows are in view none moves, or another's button would come to lie under the pointer.
    if (!this.view.visible) places.clear();
    for (const { key } of worstFirst) if (!places.has(key)) places.set(key, places.size);
    const rows = worstFirst.toSorted((a, b) => (places.get(a.key) ?? 0) - (places.get(b.key) ?? 0));
    // A server that one client starts on opening belongs there, whatever the others do.
    const triggerOf = ({ launches }: Question): Trigger =>
      (launches.find(({ trigger }) => trigger === 'open') ?? launches[0]).trigger;
    const earlier = this.rows;
    const changed: TreeRow[] = [];
    this.rows = new Map(
      rows.map(({ question, section, key }) => {
        const { launches, findings } = question;
        const parts = launches.map(({ digest, decision, line, resolutions }) => [digest, decision, line, resolutions]);
        const shows = JSON.stringify([
          isPending(key),
          section.labelOf(question),
          section.stateOf(question),
          section.actionsOf(question),
          parts,
          findings.map(({ summary }) => summary),
        ]);
        const old = earlier.get(key);
        if (old?.shows === shows) return [key, old];
        const row = Object.assign(old?.row ?? {}, rowOf(question, section, isPending(key)));
        changed.push(row);
        return [key, { row, shows }];
      }),
    );
    const groups = Object.entries(GROUPS).flatMap(([trigger, label]): TreeRow[] => {
      const children = rows.flatMap(
        ({ question, key }) => (triggerOf(question) === trigger && this.rows.get(key)?.row) || [],
      );
      const collapsibleState = vscode.TreeItemCollapsibleState.Expanded;
      const description = String(children.length);
      return children.length > 0
        ? [{ id: trigger, label, description, children: () => children, collapsibleState }]
        : [];
    });
    const waiting = sections.reduce((sum, section) => sum + section.waiting, 0);
    this.view.badge = waiting > 0 ? { value: waiting, tooltip: `${waiting} to review` } : undefined;
    // The view can only point to the findings that belong to no launch.
    const reports = sections.flatMap((section) => section.reports);
    const elsewhere = alarmsBesideLaunches(reports);
    const messages = [
      ...sections.flatMap(({ caveats }) => caveats),
      ...(elsewhere.length > 0
        ? [`Problems also has ${count(elsewhere.length, 'finding')} about settings or unreadable files.`]
        : []),
    ];
    this.view.message = withoutLinks(messages.join(' '));
    const hasContent = groups.length + elsewhere.length > 0 || sections.some(({ needsAttention }) => needsAttention);
    // Redrawing closes a tooltip or a menu, and the gate reports often.
    const outline = JSON.stringify([rows.map(({ question, key }) => [triggerOf(question), key]), hasContent]);
    if (outline === this.outline) return changed.length > 0 ? this.changed.fire(changed) : undefined;
    [this.groups, this.outline] = [groups, outline];
    this.changed.fire(undefined);
    void vscode.commands.executeCommand('setContext', 'pretrust.hasLaunches', hasContent);
  }

  async reveal(): Promise<void> {
    await vscode.commands.executeCommand('setContext', 'pretrust.hasLaunches', true);
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}
