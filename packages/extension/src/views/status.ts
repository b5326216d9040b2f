import { count, isUndecided, type Question } from '@pretrust/core';
import * as vscode from 'vscode';
import type { GateState } from '../gate/gate.ts';
import { withoutIcons } from '../notify.ts';

interface Status {
  readonly icon: string;
  readonly text: string;
  readonly tooltip: string;
  readonly alarming?: boolean;
}

/** Undefined for a folder that declares nothing. */
function statusOf({ pass, held, checking, gap }: GateState, questions: readonly Question[]): Status | undefined {
  if (gap) return { icon: 'warning', text: 'Not enforced', tooltip: `${gap.reason} ${gap.advice}`, alarming: true };
  if (checking)
    return { icon: 'sync~spin', text: 'Checking', tooltip: 'Waiting for VS Code to confirm its deny list.' };
  const heldPlaces = new Set([...held].map(({ place }) => place));
  const servers = questions.filter(({ launches }) => launches[0].kind === 'mcp-server');
  const blocked = servers.filter(({ launches }) => launches.some(({ place }) => heldPlaces.has(place)));
  const others = servers.filter((question) => !blocked.includes(question));
  const allowed = others.filter(({ launches }) => launches.every(({ decision }) => decision === 'allowed')).length;
  const editing = others.filter(({ launches }) => launches.every(({ whileEditing }) => whileEditing)).length;
  const undecided = others.filter(({ launches }) => launches.some(isUndecided)).length;
  const errors = questions.filter(
    ({ launches, findings }) =>
      launches[0].kind !== 'mcp-server' && findings.some(({ severity, accepted }) => severity === 'error' && !accepted),
  ).length;
  const tally = {
    blocked: blocked.length,
    allowed: allowed - editing,
    'allowed while you edit': editing,
    unreviewed: undecided,
    refused: others.length - allowed - undecided,
  };
  const parts = [
    ...(errors > 0 ? [count(errors, 'dangerous program')] : []),
    ...Object.entries(tally).flatMap(([state, number]) => (number > 0 ? `${number} ${state}` : [])),
  ];
  const listed = questions.filter(({ launches }) => launches[0].kind !== 'git').length;
  if (parts.length === 0 && listed === 0) return undefined;
  if (parts.length === 0) parts.push(count(listed, 'hook or task', 'hooks or tasks'));
  const scope = pass.servers.length > 0 ? "Only this editor's MCP servers are held back. " : '';
  return {
    icon: errors > 0 ? 'error' : 'shield',
    text: parts.join(', '),
    tooltip: `${scope}Click to see what this folder runs.`,
    alarming: errors > 0,
  };
}

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left);

  constructor() {
    this.item.name = 'Pretrust';
    this.item.command = 'pretrust.showLaunches';
  }

  update(questions: readonly Question[], state: GateState): void {
    const status = statusOf(state, questions);
    if (!status) return this.item.hide();
    const { icon, text, tooltip, alarming } = status;
    this.item.text = `$(${icon}) Pretrust: ${text}`;
    this.item.tooltip = withoutIcons(tooltip);
    this.item.accessibilityInformation = { label: `Pretrust: ${text}. ${tooltip}`, role: 'button' };
    this.item.backgroundColor = alarming ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
  }
}
