// What a scan found, as plain data with every secret masked.
import { compare } from './collections.ts';
import type { GitTier, LaunchKind, Trigger } from './launch.ts';
import type { Position } from './source.ts';

export const SEVERITIES = ['note', 'warning', 'error'] as const;
export type Severity = (typeof SEVERITIES)[number];
export type Decision = 'unreviewed' | 'allowed' | 'denied' | 'changed';

export const NOUNS: Record<LaunchKind | 'setting', string> = {
  'mcp-server': 'MCP server',
  hook: 'hook',
  helper: 'helper',
  task: 'task',
  git: 'git entry',
  'install-script': 'install script',
  'git-hook': 'git hook',
  'shell-hook': 'shell hook',
  'container-command': 'container command',
  'editor-tool': 'editor tool',
  'evaluated-config': 'evaluated config',
  'skill-script': 'skill script',
  'planted-program': 'program',
  setting: 'setting',
};

export interface Location extends Position {
  /** Relative to the scanned folder, with forward slashes. */
  readonly file: string;
  readonly endLine: number;
  readonly endColumn: number;
}

/** The line around a finding, safe to print. `start` and `length` place the finding in it. */
export interface Excerpt {
  readonly text: string;
  readonly start: number;
  readonly length: number;
}

export interface Fix {
  readonly title: string;
  /** The new text of the finding's whole file. It is the file's own text, so it is for an editor and never for output. */
  readonly text: string;
}

export interface Finding extends Location {
  readonly rule: string;
  readonly severity: Severity;
  /** What is wrong, in one sentence that stands beside the launch. */
  readonly summary: string;
  /** The summary with the launch, when it runs and in which clients. */
  readonly message: string;
  readonly remedy: string;
  /** The id of the launch or setting that it is about. */
  readonly subject?: string | undefined;
  /** Its launch is only listed. */
  readonly isListed?: boolean | undefined;
  /** Findings that share this have one cause, such as a line of a file that several launches read. */
  readonly cause?: string | undefined;
  /** Set for a warning or an error about what runs. It stays the same while other things in the launch change. */
  readonly alarm?: string | undefined;
  /** The same for the same finding in any clone, wherever in its file it moves. */
  readonly fingerprint: string;
  /** The user has allowed the subject or accepted the finding, so it no longer fails a scan. */
  readonly accepted: boolean;
  readonly related: readonly (Location & { readonly label: string })[];
  /** These two are computed on request. A report that comes from another process does not have them. */
  readonly excerpt?: () => Excerpt | undefined;
  readonly fixes?: () => readonly Fix[];
}

export interface Target {
  readonly command?: string | undefined;
  readonly args?: readonly string[] | undefined;
  /** `command` is a line for a shell. */
  readonly shell?: boolean | undefined;
  readonly url?: string | undefined;
}

export interface Received {
  readonly name: string;
  readonly as: 'variable' | 'header';
  /** Absent when it is the user's own. */
  readonly value?: string | undefined;
  readonly from?: string | undefined;
}

export interface Resolved extends Target {
  readonly executable?: string | undefined;
  readonly cwd: string;
  readonly receives: readonly Received[];
  /** The clients that would start it in this form. */
  readonly clients: readonly string[];
}

export interface PolicyVerdict {
  /** `not-listed`: no rule allows it, and users may not. */
  readonly verdict: 'allowed' | 'denied' | 'not-listed' | 'broken';
  /** False in report-only mode. */
  readonly enforced: boolean;
  readonly byDigest?: boolean;
  /** What the rule that denies it says of itself. */
  readonly comment?: string;
  /** A package or command rule would allow it, but for the settings in these files. */
  readonly steeredBy?: readonly string[];
}

/** How a subject's `files` came to be bound. Paths are relative to its directory. */
export interface Coverage {
  /** Some of them are code, or may be, and not only settings and versions. */
  readonly runsOwnCode: boolean;
  /** It runs a test runner or a build tool, which finds the project's code by itself. */
  readonly runsBuild?: boolean;
  /** The files that it is known to load. */
  readonly named: readonly string[];
  /** The directories whose code is bound because it may load any of it, with how many other files that is now. */
  readonly enclosed: readonly { readonly directory: string; readonly files: number }[];
  /** For each file of which only a part is bound, such as one script of a package.json, that part, masked. */
  readonly parts: readonly (readonly [file: string, text: string])[];
}

/** A remote-tracking branch, such as `origin/main`, with the address of its remote. */
export interface Followed {
  readonly branch: string;
  readonly remote: string;
}

export interface Checkout {
  readonly commit?: string | undefined;
  /** The branch that "Allow and Follow" would follow. */
  readonly followable?: Followed | undefined;
}

export interface SubjectReport extends Location, Coverage {
  readonly kind: LaunchKind | 'setting';
  readonly policy?: PolicyVerdict | undefined;
  /** Set in a comparison with a base. */
  readonly sinceBase?: 'new' | 'changed' | undefined;
  readonly id: string;
  /** The id with the real, absolute path of its file. A decision is stored under it. */
  readonly decisionKey: string;
  readonly name: string;
  readonly clients: readonly string[];
  readonly digest: string;
  /** A digest of the definition alone, which a policy can allow whatever the files hold. */
  readonly definitionDigest: string;
  /** What the digest is taken over: the definition as canonical JSON, and a hash for each file. */
  readonly definition: string;
  readonly files: Readonly<Record<string, string>>;
  /** The project directory that it belongs to, relative to the scanned folder. */
  readonly directory: string;
  /** A limit kept it from being followed to its end, so no approval can be bound to its files. */
  readonly cutShort: boolean;
  readonly decision: Decision;
  /** As a policy writes them, such as `npm:docs-mcp@1.2.3`. */
  readonly packages: readonly string[];
  /** The ids of the advisories that call one of those malicious. */
  readonly advisories: readonly string[];
  /** The `alarm` of each warning and error that an approval would cover. */
  readonly alarms: readonly string[];
  /** Set where it has files, and they lie in a git work tree. */
  readonly checkout?: Checkout | undefined;
  /** The policy rule that would allow it. A report that comes from another process does not have this. */
  readonly suggestRule?: () => object;
  /** The absolute paths that it runs or enters, whether or not they are there. Not in a report from another process. */
  readonly sought?: (() => string[]) | undefined;
}

/** Both sides are masked. A side is empty where the file was or is not bound, and undefined where it cannot be shown. */
export interface FileChange {
  readonly file: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
}

export interface LaunchReport extends SubjectReport {
  readonly kind: LaunchKind;
  readonly isListed: boolean;
  readonly isOfPlugin?: boolean | undefined;
  /** The whole declaration. */
  readonly extent: Location;
  readonly trigger: Trigger;
  readonly when: string;
  readonly tier?: GitTier | undefined;
  readonly declared: Target;
  /** The first of `resolutions`. */
  readonly resolved: Resolved;
  /** One for each distinct result among the clients that read the file. */
  readonly resolutions: readonly Resolved[];
  /** What can change without changing the digest. */
  readonly notCovered: readonly string[];
  /** For a changed launch: the files that differ, and the approved definition if that does. */
  readonly changes?:
    | {
        readonly files: readonly string[];
        readonly before?: string | undefined;
        /** Where the change came from, once git has been asked. */
        readonly from?: readonly string[] | undefined;
        /** Why a standing answer does not cover it. */
        readonly objection?: string | undefined;
      }
    | undefined;
  /** In a comparison, the launch that it replaces, and how their files differ. */
  readonly base?: { readonly launch: LaunchReport; readonly files: readonly FileChange[] } | undefined;
  /** Its approval lasts through the user's own edits. */
  readonly whileEditing?: boolean | undefined;
  /** Its approval lasts through those, and through what comes from this branch. */
  readonly follows?: string | undefined;
}

export interface SettingReport extends SubjectReport {
  readonly kind: 'setting';
}

export const OFFER_KINDS = ['tool', 'prompt', 'instructions'] as const;
export type OfferKind = (typeof OFFER_KINDS)[number];

/** What a server's pins are stored under. */
export interface ServerIdentity {
  /** The project's directory, or the home for one of the user's own. */
  readonly directory: string;
  readonly name: string;
  /** The package, script or host, without a version: an upgrade keeps its pins and shows as a difference. */
  readonly program: string;
  /** For a bare command, whose name changes with its version: the hash of its line without versions. */
  readonly line?: string | undefined;
}

/** A tool, a prompt or a server's instructions. */
export interface OfferReport {
  readonly id: string;
  readonly kind: OfferKind;
  readonly name: string;
  readonly description: string;
  readonly digest: string;
  /** All of it, as canonical JSON. */
  readonly definition: string;
  readonly state: 'new' | 'pinned' | 'changed';
  /** From the pin to what is offered now. */
  readonly diff: readonly string[];
  /** The rules that give it a warning or an error. */
  readonly flags: readonly string[];
  /** The user has not accepted all of those. */
  readonly flagged: boolean;
}

export interface Inspection {
  readonly server: ServerIdentity | undefined;
  readonly offers: readonly OfferReport[];
}

export interface Report {
  /** Set in a report on a server's tools, which has no launches. */
  readonly inspection?: Inspection | undefined;
  /** Set when what is unchanged from another checkout is left out. */
  readonly comparedWithBase?: true;
  /** In a comparison, the gated launches that the base has and this has not. */
  readonly removed?: readonly LaunchReport[] | undefined;
  /** In a comparison, the launches that differ only in ordinary source which their tests or build take in. */
  readonly throughSource?: readonly LaunchReport[] | undefined;
  /** Set when a commit was scanned, and not the files on the disk. */
  readonly revision?: { readonly name: string; readonly commit: string; readonly url?: string } | undefined;
  readonly root: string;
  /** False when something could not be read. A finding says what. */
  readonly complete: boolean;
  /** The gated launches, and the listed ones that have a warning or an error. */
  readonly launches: readonly LaunchReport[];
  /** The other listed launches, and the notes on listed places. They cost no question and fail no gate. */
  readonly folded?: { readonly launches: readonly LaunchReport[]; readonly findings: readonly Finding[] } | undefined;
  /** The lists of malicious packages that were consulted. */
  readonly advisoryLists?: readonly { readonly updated: string; readonly records: number }[] | undefined;
  /** Files that run code and were not judged, such as build scripts. */
  readonly unchecked?: readonly string[] | undefined;
  readonly settings: readonly SettingReport[];
  readonly findings: readonly Finding[];
  /** How many findings were left out because the user has muted their rules. */
  readonly muted: number;
}

export const isAtLeast = (severity: Severity, threshold: Severity): boolean =>
  SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(threshold);

/** The finding is at least this severe, and nobody has accepted it. */
export const isOpen = ({ severity, accepted }: Finding, least: Severity): boolean =>
  !accepted && isAtLeast(severity, least);

export const byLocation = (a: Location, b: Location): number =>
  compare(a.file, b.file) || a.line - b.line || a.column - b.column;

export const worstFirst = (a: Finding, b: Finding): number =>
  SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity);

/** A task that VS Code runs when it opens this folder or its workspace file, or one that such a task depends on. */
export const isOpeningTask = ({ kind, isListed, file = '' }: Partial<LaunchReport>): boolean =>
  kind === 'task' && !isListed && /^(\.vscode\/tasks\.json|[^/]+\.code-workspace)$/.test(file);

export const isUndecided = ({ decision }: SubjectReport): boolean =>
  decision === 'unreviewed' || decision === 'changed';

/** A policy keeps the user from allowing it. */
export const isLockedByPolicy = ({ policy }: Pick<SubjectReport, 'policy'>): boolean =>
  policy?.enforced === true && policy.verdict !== 'allowed';

/** For a launch that needs no approval: a policy denies it, or it runs a malicious package that the user has not allowed. */
export const isForbidden = (launch: SubjectReport): boolean =>
  isLockedByPolicy(launch) || (launch.advisories.length > 0 && launch.decision !== 'allowed');

/** With the listed ones that are folded away. */
export const everyLaunch = ({ launches, folded }: Pick<Report, 'launches' | 'folded'>): LaunchReport[] => [
  ...launches,
  ...(folded?.launches ?? []),
];

export const everySubject = (report: Report): (LaunchReport | SettingReport)[] => [
  ...everyLaunch(report),
  ...report.settings,
];
