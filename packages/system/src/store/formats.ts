// The stored formats, apart from decisions and mutes, which the core reads. Released fields keep their names and meaning.

import { DenyEntry, type Receipt } from '@pretrust/core';
import { isRecord, OFFER_KINDS, type ServerIdentity } from '@pretrust/core/model';
import * as v from 'valibot';

/** A server that a folder declares, with the entry that blocks it. */
const RecordedServer = v.object({
  /** The decision key. */
  place: v.string(),
  name: v.string(),
  entry: DenyEntry,
  /** The gate takes the digest only for a server that has been allowed. */
  content: v.optional(
    v.object({
      digest: v.string(),
      /** No longer written or read. */
      definition: v.optional(v.string()),
      policy: v.optional(v.picklist(['allowed', 'denied', 'not-listed', 'broken'])),
      advisories: v.optional(v.array(v.string())),
    }),
  ),
  /** The folder no longer declares it in this form. VS Code may not have noticed, or a branch may bring it back. */
  retired: v.optional(v.boolean()),
  /** VS Code starts it while the window loads, before its digest can be checked. */
  startsOnOpening: v.optional(v.boolean()),
});
export type RecordedServer = v.InferOutput<typeof RecordedServer>;

/** What a folder declared when it was last looked at. It outlives the window, and so do the blocks. */
export const FolderRecord = v.object({ version: v.literal(1), folder: v.string(), servers: v.array(RecordedServer) });
export type FolderRecord = v.InferOutput<typeof FolderRecord>;

/** A folder or a workspace file that a window has had open, whatever it declared. */
export const OpenedFolder = v.object({
  version: v.literal(1),
  key: v.string(),
  root: v.string(),
  isRespelled: v.optional(v.boolean()),
  openedAt: v.number(),
});

/** Says that a window has these folders open. It expires, so that a crashed window does not count for ever. */
export const Lease = v.object({
  version: v.literal(1),
  window: v.string(),
  /** The `settingsFile` of its editor. Without it, the lease counts for every editor. */
  editor: v.optional(v.string()),
  folders: v.array(v.string()),
  /** In a lease on hooks: whether the window has a refused one, and an allowed one that the hold would stop. */
  refusesHooks: v.optional(v.boolean()),
  runsHooks: v.optional(v.boolean()),
  expires: v.number(),
});
export type Lease = v.InferOutput<typeof Lease>;

/** A settings file that holds a block list, for the processes that cannot ask the editor where it is. */
export const EditorRecord = v.object({
  version: v.literal(1),
  /** A path, or a URI when `remote` is set. */
  settingsFile: v.string(),
  /** Names this host, when the settings are on the other side of a remote window and only that window can edit them. */
  remote: v.optional(v.string()),
  /** A `reset` is waiting for such a window to take the entries out. */
  awaitsRemoval: v.optional(v.boolean()),
  extensionsFolder: v.string(),
  /** Set by "Remove All Blocks", until a window next opens or reviews. */
  paused: v.boolean(),
  /** Strict mode, with the keys of the user's own servers that they have let into the allow list. */
  strict: v.optional(
    v.object({
      own: v.array(v.string()),
      /** Absent in the records of version 0.1, which knew only the default Profile's servers. */
      allProfiles: v.optional(v.boolean()),
    }),
  ),
  /** The keys of those that they have let in later, also under another machine's strict mode. */
  letIn: v.optional(v.array(v.string())),
});
export type EditorRecord = v.InferOutput<typeof EditorRecord>;

const HookGroup = v.object({ hooks: v.array(v.object({ type: v.string(), command: v.string() })) });
const ListItem = v.union([v.string(), DenyEntry, HookGroup]);
export type ListItem = v.InferOutput<typeof ListItem>;

/** The user's answer for one client, and what Pretrust has added to its settings. It is kept here because some clients reject an unknown key. */
export const ClientRecord = v.object({
  version: v.literal(1),
  client: v.string(),
  consent: v.boolean(),
  file: v.string(),
  items: v.array(ListItem),
  /** How many steps of the list's key were there before, or what there was in place of an object. */
  found: v.optional(v.union([v.number(), v.picklist(['no file', 'an empty file'])])),
});
export type ClientRecord = v.InferOutput<typeof ClientRecord>;

/** What is needed to undo one withdrawal. It holds nothing else of the client's file, where secrets may be. */
export const TrustEdit = v.object({
  version: v.literal(1),
  client: v.string(),
  folder: v.string(),
  file: v.string(),
  /** The value that was replaced, as it was written. */
  previous: v.optional(v.string()),
  /** The text that was added, where there was no value. */
  appended: v.optional(v.string()),
  /** Trust was withdrawn because of a refusal, and returns when all that the client would start is allowed. */
  forRefusal: v.boolean(),
});
export type TrustEdit = v.InferOutput<typeof TrustEdit>;

export const WrapRecord = v.object({
  version: v.literal(1),
  file: v.string(),
  key: v.array(v.string()),
  /** The decision key of the approval that was given for the wrapped form. */
  place: v.string(),
  /** The entry had no `args` before. */
  addedArgs: v.boolean(),
});
export type WrapRecord = v.InferOutput<typeof WrapRecord>;

export const wrapKey = ({ file, key }: { file: string; key: readonly string[] }): string => JSON.stringify([file, key]);

/** Contents are in base64. A step has either `after` or `renamed`. */
const BackupStep = v.object({
  file: v.string(),
  before: v.string(),
  after: v.optional(v.string()),
  renamed: v.optional(v.string()),
});
export type BackupStep = v.InferOutput<typeof BackupStep>;

export const DisarmBackup = v.object({ version: v.literal(1), folder: v.string(), steps: v.array(BackupStep) });
export type DisarmBackup = v.InferOutput<typeof DisarmBackup>;

const Pin = v.object({
  kind: v.picklist(OFFER_KINDS),
  name: v.string(),
  digest: v.string(),
  /** Kept so that a later difference can be shown. */
  definition: v.string(),
  /** The rules that flagged it when the user accepted it all the same. */
  despite: v.array(v.string()),
});
export type Pin = v.InferOutput<typeof Pin>;

export const PinRecord = v.object({
  version: v.literal(1),
  server: v.object({ directory: v.string(), name: v.string(), program: v.string(), line: v.optional(v.string()) }),
  pins: v.array(Pin),
});
export type PinRecord = v.InferOutput<typeof PinRecord>;

export const serverKey = ({ directory, name, program }: ServerIdentity): string =>
  JSON.stringify([directory, name, program]);

/** Hashes of the launches that the user's own configs are known to hold. */
export const KnownLaunches = v.object({ version: v.literal(1), home: v.string(), launches: v.array(v.string()) });
export type KnownLaunches = v.InferOutput<typeof KnownLaunches>;

/** A cache. Only the version that wrote one reads it, so its content needs no schema. */
export const StoredReceipt = v.object({
  version: v.literal(1),
  pretrust: v.string(),
  receipt: v.custom<Receipt>(
    (receipt) => isRecord(receipt) && ['observations', 'touched'].every((key) => Array.isArray(receipt[key])),
  ),
});

/** The masked text of the files that a decision allowed, as far as they fit. Losing it loses only a diff. */
export const ApprovedCopies = v.object({
  version: v.literal(1),
  /** The decision key. */
  place: v.string(),
  digest: v.string(),
  files: v.array(v.tuple([v.string(), v.string()])),
});
export type ApprovedCopies = v.InferOutput<typeof ApprovedCopies>;

/** The user's consent that Pretrust sets one of an editor's settings, and what is needed to undo it. */
export const HeldSetting = v.object({
  version: v.literal(1),
  settingsFile: v.string(),
  key: v.string(),
  value: v.union([v.string(), v.boolean()]),
  isSet: v.boolean(),
  /** The user has not been asked, so it is set only while it stops nothing that they want. */
  isUnasked: v.optional(v.boolean()),
  /** The value that it replaced, as JSON. */
  previous: v.optional(v.string()),
});
export type HeldSetting = v.InferOutput<typeof HeldSetting>;

export const heldSettingKey = ({ settingsFile, key }: Pick<HeldSetting, 'settingsFile' | 'key'>): string =>
  `${key} ${settingsFile}`;

/** A shell's start-up file into which `setup` has put its block. */
export const StartUpEdit = v.object({
  version: v.literal(1),
  file: v.string(),
  /** The first step of its path that was not there before, which is the file itself or a directory above it. */
  created: v.optional(v.string()),
});
export type StartUpEdit = v.InferOutput<typeof StartUpEdit>;

/** The command of an editor into which `setup` has installed the extension. */
export const InstalledExtension = v.object({ version: v.literal(1), command: v.string() });

/** What was undecided in a folder when the shell last said so. */
export const Hinted = v.object({ version: v.literal(1), folder: v.string(), launches: v.array(v.string()) });

/** A sandboxed command that is running, or was killed. */
export const SandboxRun = v.object({
  version: v.literal(1),
  id: v.string(),
  folder: v.string(),
  /** The machine and the namespace in which `pid` is Pretrust's. */
  space: v.string(),
  pid: v.number(),
  scratch: v.string(),
  placeholders: v.array(v.string()),
});
export type SandboxRun = v.InferOutput<typeof SandboxRun>;

/** When a sandbox last changed the launch with this decision key, or anything in this folder. */
export const SandboxEdit = v.object({ version: v.literal(1), place: v.string(), time: v.string() });

const words = v.pipe(v.array(v.string()), v.readonly());

/** What `sandbox --remember` keeps. `env` has only names. */
export const SandboxGrants = v.object({
  version: v.literal(1),
  folder: v.string(),
  read: words,
  write: words,
  env: words,
  allowHost: words,
  network: v.boolean(),
});
