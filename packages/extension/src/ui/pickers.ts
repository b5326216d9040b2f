import { unique } from '@pretrust/core/model';
import { commandLine, type Question } from '@pretrust/core/present';
import { brief, capitalized, clip, count } from '@pretrust/core/text';
import { fromHome } from '@pretrust/system';
import * as vscode from 'vscode';
import { countOf, decisionInWords } from '../reports/questions.ts';
import { withoutIcons } from './notify.ts';

const ICONS = { error: '$(error) ', warning: '$(warning) ', note: '' };

function itemOf(question: Question, withFolder: boolean): vscode.QuickPickItem & { question: Question } {
  const { launches, findings } = question;
  const [worst] = findings;
  const files = unique(
    launches.map(({ file }) => brief(withFolder ? `${fromHome(question.root)}/${file}` : file)),
  ).join(', ');
  const concern = worst && worst.severity !== 'note' ? `${capitalized(worst.summary)} · ` : '';
  const forms = unique(launches.flatMap(({ resolutions }) => resolutions.map(commandLine)));
  const others = forms.length > 1 ? `[and ${count(forms.length - 1, 'other form')}] ` : '';
  const line = forms[0] ?? '';
  return {
    question,
    label: (worst ? ICONS[worst.severity] : '') + withoutIcons(brief(launches[0].name)),
    description: withoutIcons(concern + files),
    // A row is one line and the editor cuts its end, so the count of what is missing must come early.
    detail: withoutIcons(others + (line.length > 90 ? `[${line.length} characters] ${clip(line, 400)}` : line)),
    picked: launches.every(({ decision }) => decision === 'allowed'),
  };
}

/** One list with a select-all. Gives the ticked ones, or undefined when it was dismissed. */
export async function pickAllowed(questions: readonly Question[]): Promise<Question[] | undefined> {
  const severalFolders = new Set(questions.map(({ root }) => root)).size > 1;
  const picked = await vscode.window.showQuickPick(
    questions.map((question) => itemOf(question, severalFolders)),
    {
      title: `Review ${countOf(questions)}`,
      placeHolder: "Tick those to allow. The rest don't start.",
      canPickMany: true,
      ignoreFocusOut: true,
      matchOnDescription: true,
      matchOnDetail: true,
    },
  );
  return picked?.map(({ question }) => question);
}

/** One of the decided launches, for taking the decision back. */
export async function pickDecided(
  questions: readonly Question[],
  severalFolders: boolean,
): Promise<Question | undefined> {
  const items = questions.map((question) => {
    const item = itemOf(question, severalFolders);
    return { ...item, description: `${withoutIcons(decisionInWords(question.launches[0]))} · ${item.description}` };
  });
  return (await vscode.window.showQuickPick(items, { title: 'Revoke a Decision', matchOnDescription: true }))?.question;
}

/** Something that Pretrust can turn on. */
export interface Protection {
  /** Only a topic that the user has never been told of is worth a notification by itself. */
  readonly topic: string;
  readonly label: string;
  readonly detail: string;
  readonly isRecommended: boolean;
  readonly turnOn: () => unknown;
}

export async function pickProtections(protections: readonly Protection[]): Promise<Protection[] | undefined> {
  const items = protections.map((protection) => ({
    protection,
    label: protection.label,
    detail: withoutIcons(protection.detail),
    picked: protection.isRecommended,
  }));
  const options = { title: 'More Protections', placeHolder: 'Tick those to turn on. The recommended ones are ticked.' };
  const picked = await vscode.window.showQuickPick(items, { ...options, canPickMany: true, ignoreFocusOut: true });
  return picked?.map(({ protection }) => protection);
}
