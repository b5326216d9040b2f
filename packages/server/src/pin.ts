// Pinning as a quick fix. It is a command and not an edit, so that a registry is asked only once the user chooses it.
import { everyLaunch, type Host, type LaunchReport, messageOf, type Report } from '@pretrust/core/model';
import { quoted, visible, withoutLinks } from '@pretrust/core/text';
import { type Context, pinLaunches, refreshed } from '@pretrust/system';
import { type CodeAction, CodeActionKind, type Connection, type Range } from 'vscode-languageserver';
import type { LiveFolder } from './files.ts';
import { findingsAt } from './ranges.ts';

/** Takes a launch's decision key. */
export const PIN_COMMAND = 'pretrust.pin';

export function pinActions(paths: Host['paths'], report: Report, file: string, range: Range): CodeAction[] {
  return findingsAt(paths, report, file, range)
    .filter(({ rule }) => rule === 'unpinned-package')
    .flatMap(({ subject }) => everyLaunch(report).filter(({ id }) => id === subject))
    .map(({ name, decisionKey }) => {
      const title = `Pin ${quoted(name)} to the version that your registry has now`;
      return {
        title,
        kind: CodeActionKind.QuickFix,
        command: { title, command: PIN_COMMAND, arguments: [decisionKey] },
      };
    });
}

/** A hook is named after its event, which unrelated hooks share. */
const isSame = (a: LaunchReport, b: LaunchReport): boolean =>
  a.kind === b.kind &&
  a.name === b.name &&
  (a.kind !== 'hook' || JSON.stringify(a.declared) === JSON.stringify(b.declared));

/** A folder's `report` is its `saved` one unless a file that matters has unsaved edits. */
export async function pin(
  context: Context,
  window: Connection['window'],
  folders: readonly LiveFolder[],
  [key]: readonly unknown[],
): Promise<void> {
  const chosenIn = (report?: Report): LaunchReport | undefined =>
    report && everyLaunch(report).find(({ decisionKey }) => decisionKey === key);
  const { report, saved } = folders.find((folder) => chosenIn(folder.saved)) ?? {};
  const chosen = chosenIn(saved);
  if (!saved || !chosen || report !== saved)
    return window.showErrorMessage('Pretrust pins only saved files. Save your edits and try again.');
  try {
    const launches = everyLaunch(saved).filter((launch) => isSame(launch, chosen));
    const { changed, left } = await pinLaunches(refreshed(context), saved.root, launches);
    if (changed.length > 0)
      window.showInformationMessage(
        withoutLinks(`${changed.join('; ')}. ${quoted(chosen.name)} must be reviewed again.`),
      );
    if (left.length > 0) window.showWarningMessage(withoutLinks(left.join(' ')));
  } catch (error) {
    window.showErrorMessage(
      withoutLinks(`Pretrust could not pin ${quoted(chosen.name)}: ${visible(messageOf(error))}`),
    );
  }
}
