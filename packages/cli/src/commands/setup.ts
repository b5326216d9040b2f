import fs from 'node:fs';
import path from 'node:path';
import { installedClients, programName } from '@pretrust/core';
import { groupBy, messageOf, type Outcome } from '@pretrust/core/model';
import { listOf, visible } from '@pretrust/core/text';
import {
  addBlock,
  denyListEnforcers,
  editorsOf,
  extensionVersionIn,
  hasBlock,
  hasLine,
  hookLine,
  installExtension,
  loginShell,
  outdatedIn,
  shellsOf,
  shimFolder,
  terminalFiles,
  whyNotEditable,
  writeScripts,
} from '@pretrust/enforcement';
import { type Context, orUndefined, refreshed, shownPath } from '@pretrust/system';
import { version } from '../../../../package.json';
import { lastingProgram } from '../terminal/guarded.ts';
import { confirm, print } from '../terminal/terminal.ts';
import { diagnose, printDiagnosis } from './doctor.ts';
import { PATH_LINES } from './shell-init.ts';

/** One without `make` is for the user to make. */
interface Change {
  readonly text: string;
  readonly make?: () => unknown;
}

function* inTerminals(context: Context): Generator<Change> {
  const files = terminalFiles(context, lastingProgram(context, 'setup'));
  if (outdatedIn(files).length > 0)
    yield {
      text: `Write the agents' shims and the shell hook in ${shownPath(shimFolder(context))}.`,
      make: () => writeScripts(files),
    };
  const shells = shellsOf(context);
  for (const { dialect, startUpFiles } of shells) {
    const line = hookLine(context, dialect);
    for (const file of startUpFiles().filter((each) => !hasBlock(context, each, line))) {
      const why = whyNotEditable(file);
      if (!why)
        yield {
          text: `Put a block that reads the hook at the end of ${shownPath(file)}.`,
          make: () => addBlock(context, file, line),
        };
      else if (!hasLine(file, line))
        yield { text: `${shownPath(file)} is left alone, because ${why}. Add this line to its end:\n  ${line}` };
    }
  }
  const login = programName(loginShell(context));
  if (context.host.platform === 'win32' || login === 'pwsh')
    yield {
      text: `Add this line to the end of PowerShell's $PROFILE, unless it is there:\n  ${PATH_LINES.powershell(context)}`,
    };
  else if (!shells.some(({ name }) => name === login))
    yield {
      text: `Pretrust has no hook for your login shell. Put ${shownPath(shimFolder(context))} first on its PATH.`,
    };
}

/** An earlier "no" stands. */
function* inClients(context: Context): Generator<Change> {
  const installed = installedClients(context.host);
  for (const lists of groupBy(denyListEnforcers(context), ({ target }) => target)) {
    const [{ target, list }] = lists;
    const answers = lists.map((each) => each.consent());
    if (
      !installed.has(target) ||
      answers.includes(false) ||
      (!answers.includes(undefined) && !lists.some((each) => each.fault()))
    )
      continue;
    const make = async (): Promise<void> => {
      for (const each of lists) await each.setConsent(true).then(() => each.apply([]));
    };
    yield {
      text: `Keep ${shownPath(list.file)} in step with your decisions, so that ${target} ${listOf(lists.map(({ purpose }) => purpose))}.`,
      make,
    };
  }
}

function* inEditors(context: Context): Generator<Change> {
  const vsix = path.join(__dirname, '..', 'pretrust.vsix');
  for (const editor of editorsOf(context)) {
    const present = orUndefined(() => extensionVersionIn(context, editor)) ?? '';
    if (present.localeCompare(version, 'en', { numeric: true }) >= 0) continue;
    yield fs.existsSync(vsix)
      ? { text: `Install the extension with "${editor.name}".`, make: () => installExtension(context, editor, vsix) }
      : { text: `This copy of Pretrust does not carry the extension. Install that in "${editor.name}" yourself.` };
  }
}

export async function setupCommand(context: Context, { yes }: { readonly yes?: boolean }): Promise<Outcome> {
  const all = [...inTerminals(context), ...inClients(context), ...inEditors(context)];
  const changes = all.filter(({ make }) => make);
  print(
    ...(changes.length > 0
      ? ['Pretrust will do the following, which "pretrust reset" undoes:', ...changes.map(({ text }) => `- ${text}`)]
      : ['There is nothing to change.']),
  );
  if (changes.length > 0 && !yes && !(await confirm('Go ahead?'))) {
    print('Nothing was changed.');
    return 'findings';
  }
  let outcome: Outcome | undefined;
  for (const { make } of changes) {
    try {
      await make?.();
    } catch (error) {
      console.error(`pretrust: ${visible(messageOf(error))}`);
      outcome = 'incomplete';
    }
  }
  for (const { text, make } of all) if (!make) print('', text);
  print('');
  const diagnosed = printDiagnosis(await diagnose(refreshed(context), 'new shells'));
  if (changes.length > 0) print('A terminal that is already open is not protected. Open a new one.');
  return outcome ?? diagnosed;
}
