// The folders of this machine, with the user's decisions and policy.

import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { mayHoldConfig, mutesCount, requireMutes } from '@pretrust/core';
import { Failure, Folder, foldCase } from '@pretrust/core/model';
import { withoutLinks } from '@pretrust/core/text';
import { openContext, orUndefined, refreshed, refuseAgents, rootToScan } from '@pretrust/system';
import type { Connection } from 'vscode-languageserver';
import { DECIDE_COMMAND, decide, decisionActions } from './decisions.ts';
import type { Files } from './files.ts';
import { MUTE_COMMAND, muteActions, muteRecord } from './mutes.ts';
import { PIN_COMMAND, pin, pinActions } from './pin.ts';
import type { InitializationOptions } from './protocol.ts';
import { ScannedFolder } from './scanned-folder.ts';

/** `rulePages` is the directory with a page for each rule. */
export function diskFiles(connection: Connection, { reportOn }: InitializationOptions, rulePages: string): Files {
  const context = openContext();
  const { host } = context;
  /** The folders that are scanned under another path than the editor has open. */
  let links: Record<'opened' | 'scanned', string>[] = [];
  const respelled = (file: string, from: 'opened' | 'scanned', to: 'opened' | 'scanned'): string => {
    const link = links.find((each) => (file + path.sep).startsWith(each[from] + path.sep));
    return link ? link[to] + file.slice(link[from].length) : file;
  };
  const uriOf = (file: string): string => pathToFileURL(respelled(file, 'scanned', 'opened')).href;
  // The extension has its own ways to decide.
  const decides = !reportOn;
  const execute: NonNullable<Files['commands']>['execute'] = async (command, args, folders) => {
    await Promise.all(folders.map(async (folder) => folder.catchUp(command !== MUTE_COMMAND)));
    if (command === PIN_COMMAND) return pin(context, connection.window, folders, args);
    if (decides && args[0] !== 'Refuse') refuseAgents(command === DECIDE_COMMAND ? 'review' : 'mute');
    const saved = folders.flatMap((folder) => folder.saved ?? []);
    if (command === DECIDE_COMMAND) return decide(context, connection.window, saved, args);
    requireMutes(refreshed(context).snapshot);
    const [fingerprint, wholeRule] = args;
    const records = folders.flatMap(({ report }) => (report && muteRecord(host, report, fingerprint, wholeRule)) ?? []);
    for (const record of records) context.store.mutes.put(record);
  };
  return {
    paths: host.paths,
    home: host.home,
    pathOf: (uri) => orUndefined(() => respelled(path.resolve(fileURLToPath(uri)), 'opened', 'scanned')),
    uriOf,
    pageOf: (rule) => uriOf(path.join(rulePages, `${rule}.md`)),
    open: (target, listener) => new ScannedFolder(target, context, listener),
    rootOf(opened) {
      const scanned = rootToScan(host, opened);
      if (scanned !== opened) links.push({ opened, scanned });
      return scanned;
    },
    forget(root) {
      links = links.filter(({ scanned }) => scanned !== root);
    },
    projectOf(file) {
      const named = new Folder(host, path.dirname(file))
        .ancestors(file)
        .find((entry) => mayHoldConfig(foldCase(path.basename(entry))));
      return named && path.dirname(named);
    },
    commands: {
      names: [MUTE_COMMAND, PIN_COMMAND, ...(decides ? [DECIDE_COMMAND] : [])],
      actionsAt: (report, file, range) => [
        ...pinActions(host.paths, report, file, range),
        ...(mutesCount(refreshed(context).snapshot) ? muteActions(host.paths, report, file, range) : []),
        ...(decides ? decisionActions(report, file, range) : []),
      ],
      execute: async (command, args, folders) =>
        execute(command, args, folders).catch((error: unknown) => {
          if (!(error instanceof Failure)) throw error;
          connection.window.showErrorMessage(withoutLinks(`Pretrust: ${error.message}`));
        }),
    },
  };
}
