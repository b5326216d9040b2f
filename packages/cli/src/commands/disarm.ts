import { type Folder, planDisarm, visible } from '@pretrust/core';
import { disarm, disarmedFiles, rearm, type Store } from '@pretrust/system';
import { openFolder, openStore } from '../context.ts';
import { EXIT, Failure } from '../exit.ts';
import { confirm, print } from '../terminal.ts';

async function requireConsent(yes: boolean, question: string): Promise<void> {
  if (!yes && !(await confirm(question))) throw new Failure('nothing was changed', EXIT.findings);
}

async function undoDisarm(store: Store, folder: Folder, yes: boolean): Promise<number> {
  const files = disarmedFiles(store.backups, folder);
  if (files.length > 0) {
    print(...files.map((file) => `Restore ${visible(folder.relative(file, folder.realRoot))}`));
    await requireConsent(yes, 'Let git run these programs again?');
    await rearm(store.backups, folder);
  }
  print(files.length > 0 ? 'Restored.' : 'Nothing has been disarmed in this folder.');
  return EXIT.clean;
}

export async function disarmCommand(directory = '.', { yes = false, undo = false } = {}): Promise<number> {
  const store = openStore();
  const folder = openFolder(directory);
  if (undo) return undoDisarm(store, folder, yes);
  const plan = planDisarm(folder, store.decisions);
  if (plan.steps.length > 0) {
    print(...plan.changes);
    await requireConsent(yes, 'Make these changes?');
    await disarm(store.backups, folder, plan);
    print(`Done. The backup is in ${store.backups.directory}, and "pretrust disarm --undo" restores it.`);
  } else if (plan.left.length === 0) print('No git key or hook here is rated a warning or an error.');
  if (plan.left.length > 0) print(...plan.left.map((line) => `Not disarmed: ${visible(line)}.`));
  return plan.left.length > 0 ? EXIT.findings : EXIT.clean;
}
