import path from 'node:path';
import { CarriedRecord, DecisionRecord, MuteRecord, muteKey } from '@pretrust/core';
import { memoize } from '@pretrust/core/model';
import type { GenericSchema } from 'valibot';
import * as formats from './formats.ts';
import { Log } from './log.ts';
import { Records } from './records.ts';

/** A base class, so that the directory is set before the fields below use it. */
class StateFolder {
  constructor(readonly directory: string) {}

  protected records<T>(name: string, schema: GenericSchema<unknown, T>, keyOf: (record: T) => string, durable = true) {
    return new Records(path.join(this.directory, name), schema, keyOf, durable);
  }
}

/** Where each kind of record is kept. */
export class StoreLayout extends StateFolder {
  readonly decisions = this.records('decisions', DecisionRecord, ({ place }) => place);
  readonly carried = this.records('carried', CarriedRecord, ({ place }) => place, false);
  readonly receipts = this.records('receipts', formats.StoredReceipt, ({ receipt }) => receipt.name, false);
  readonly log = new Log(path.join(this.directory, 'log.jsonl'));
  readonly copies = this.records('copies', formats.ApprovedCopies, ({ place }) => place, false);
  readonly folders = this.records('folders', formats.FolderRecord, ({ folder }) => folder, false);
  readonly openedFolders = this.records('opened', formats.OpenedFolder, ({ key }) => key, false);
  readonly leases = this.records('leases', formats.Lease, ({ window }) => window, false);
  readonly editors = this.records('editors', formats.EditorRecord, ({ settingsFile }) => settingsFile);
  readonly heldSettings = this.records('held-settings', formats.HeldSetting, formats.heldSettingKey);
  /** Of the windows that have a refused hook or an allowed one. */
  readonly hookLeases = this.records('hook-leases', formats.Lease, ({ window }) => window, false);
  readonly backups = this.records('backups', formats.DisarmBackup, ({ folder }) => folder);
  readonly clients = this.records('mirrors', formats.ClientRecord, ({ client }) => client);
  readonly trustEdits = this.records('trust-edits', formats.TrustEdit, ({ client, folder }) => `${client} ${folder}`);
  readonly knownLaunches = this.records('seen', formats.KnownLaunches, ({ home }) => home);
  readonly mutes = this.records('quiet', MuteRecord, muteKey);
  readonly pins = this.records('pins', formats.PinRecord, ({ server }) => formats.serverKey(server));
  readonly startUpEdits = this.records('start-up-edits', formats.StartUpEdit, ({ file }) => file);
  readonly extensions = this.records('extensions', formats.InstalledExtension, ({ command }) => command);
  readonly hinted = this.records('hinted', formats.Hinted, ({ folder }) => folder, false);
  readonly sandboxRuns = this.records('sandbox-runs', formats.SandboxRun, ({ id }) => id, false);
  readonly sandboxEdits = this.records('sandbox-edits', formats.SandboxEdit, ({ place }) => place, false);
  readonly sandboxGrants = this.records('sandbox-grants', formats.SandboxGrants, ({ folder }) => folder);
  readonly wraps = this.records('wraps', formats.WrapRecord, formats.wrapKey);

  /** The index of malicious packages, which is there once the user has fetched it. */
  readonly advisories = path.join(this.directory, 'advisories.jsonl');

  /** Like `folders`, for an agent client's deny list or a remote window's. */
  readonly foldersFor = memoize((client: string) =>
    this.records(`folders-${client}`, formats.FolderRecord, ({ folder }) => folder),
  );
}
