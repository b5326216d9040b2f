import os from 'node:os';
import path from 'node:path';
import { isUndecided, type Report } from '@pretrust/core/model';
import type { Question } from '@pretrust/core/present';
import { statusInWindow } from '@pretrust/enforcement';
import * as vscode from 'vscode';
import type { GateView } from '../gate/machine.ts';
import { placeOf } from '../gate/places.ts';
import { isAskedAbout, isServer } from '../reports/questions.ts';
import type { Section } from './section.ts';
import { actionsOf, byDecision, labelsIn, stateOf } from './state.ts';

/** The folders on this machine's disk, with what the gate has read back. */
export function gatedSection(all: readonly Question[], gate: GateView, reports: readonly Report[]): Section {
  const questions = all.flatMap(byDecision);
  const statusOf = statusInWindow(gate);
  return {
    reports,
    questions,
    caveats: gate.problem ? [`Not enforced. ${gate.problem.reason} ${gate.problem.advice}`] : [],
    needsAttention: gate.problem !== undefined,
    waiting: questions.filter(({ launches: [launch] }) => isAskedAbout(launch) && isUndecided(launch)).length,
    home: os.homedir(),
    labelOf: labelsIn(
      reports.map(({ root }) => root),
      (root) =>
        vscode.workspace.workspaceFolders?.find(({ uri }) => placeOf(uri) === root)?.name ?? path.basename(root),
    ),
    stateOf: (question) => stateOf(question, statusOf),
    actionsOf(question) {
      const [launch] = question.launches;
      const isInspectable = isServer(launch) && launch.decision === 'allowed';
      return ['launch', ...actionsOf(question), ...(isInspectable ? ['inspect'] : [])];
    },
    uriOf: (root, file) => vscode.Uri.file(path.resolve(root, file)),
  };
}
