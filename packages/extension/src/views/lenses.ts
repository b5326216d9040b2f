import path from 'node:path';
import type { Question } from '@pretrust/core/present';
import { WHILE_EDITING } from '@pretrust/core/present';
import { statusInWindow, type WindowStatus } from '@pretrust/enforcement';
import * as vscode from 'vscode';
import type { GateView } from '../gate/machine.ts';
import { placeOf } from '../gate/places.ts';
import { approvalLabels } from '../reports/approvals.ts';
import { actionsOf, stateOf } from './state.ts';

const TITLES = {
  allow: 'Allow',
  allowWhileEditing: WHILE_EDITING,
  copyRequest: 'Copy Request',
  dontStart: "Don't Start",
  refuse: 'Refuse',
  revoke: 'Revoke',
};

/** A launch's state and its actions, above its declaration. */
export class Lenses implements vscode.CodeLensProvider, vscode.Disposable {
  private questions: readonly Question[] = [];
  private statusOf: WindowStatus | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changed.event;
  private readonly registration = vscode.languages.registerCodeLensProvider({ scheme: 'file' }, this);

  update(questions: readonly Question[], gate: GateView): void {
    [this.questions, this.statusOf] = [questions, statusInWindow(gate)];
    this.changed.fire();
  }

  provideCodeLenses({ uri, isDirty }: vscode.TextDocument): vscode.CodeLens[] {
    const { statusOf } = this;
    // A decision is about the file on disk, which an edited buffer does not show.
    if (isDirty || !statusOf) return [];
    const place = placeOf(uri);
    return this.questions.flatMap((all) =>
      all.launches
        .filter(({ file }) => path.resolve(all.root, file) === place)
        .flatMap((launch) => {
          const question: Question = { ...all, launches: [launch] };
          const lens = (title: string, command: string): vscode.CodeLens =>
            new vscode.CodeLens(new vscode.Range(launch.line - 1, 0, launch.line - 1, 0), {
              title,
              command: `pretrust.${command}`,
              arguments: [{ question, isLens: true }],
            });
          return [
            lens(`Pretrust: ${stateOf(question, statusOf)}`, 'showDetails'),
            ...actionsOf(question).map((action) =>
              lens(action === 'allowAndFollow' ? (approvalLabels(question).at(-1) ?? '') : TITLES[action], action),
            ),
          ];
        }),
    );
  }

  dispose(): void {
    this.registration.dispose();
    this.changed.dispose();
  }
}
