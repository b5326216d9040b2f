// The shape of the JSON report. docs/report.schema.json is generated from this file, and the package ships it as
// its types, so it imports nothing.

/** What a scan found. Credentials are masked. Later versions may add fields. */
export interface Report {
  /** The version of this format. */
  version: 1;
  /** The absolute path that was scanned. */
  root: string;
  /** False when something could not be read. A finding says what. */
  complete: boolean;
  /** A sentence on what is never checked. */
  notChecked: string;
  /** The files that run code and were not judged, such as build scripts. */
  unchecked: string[];
  /** The server that was inspected. Only `pretrust inspect` sets it. */
  server?: {
    /** The project's directory, or the home directory for one of the user's own servers. */
    directory: string;
    name: string;
    /** The package, script or host, without a version. */
    program: string;
  };
  /** The server's tools, prompts and instructions. Only `pretrust inspect` sets it. */
  offers?: Offer[];
  /** The commit that was scanned, if one was. `url` is set by `pretrust preview`. */
  revision?: { name: string; commit: string; url?: string };
  /** The lists of malicious packages that were consulted, each with its date and size. */
  advisoryLists: { updated: string; records: number }[];
  launches: Launch[];
  /** The gated launches that the base has and that are gone. Only a comparison sets it. */
  removed?: Launch[];
  /** The launches that differ only in ordinary source, which their tests or build take in. Only a comparison sets it. */
  throughSource?: Launch[];
  settings: Setting[];
  findings: Finding[];
  /** How many findings were left out because the user has muted their rules. */
  muted: number;
}

/** An error has no place in an ordinary project, a warning needs a look, and a note is normal but worth knowing. */
export type Severity = 'note' | 'warning' | 'error';

/** `changed` means that it was allowed, and has had another digest since. */
export type Decision = 'unreviewed' | 'allowed' | 'denied' | 'changed';

/** The fields that a launch and a setting share. */
export interface Subject {
  /** Made of the declaring file, the kind and the key in that file. */
  id: string;
  name: string;
  /** The declaring file, relative to the root, with forward slashes. */
  file: string;
  /** Starts at 1. */
  line: number;
  /** Starts at 1, and counts UTF-16 code units. */
  column: number;
  /** The names of the clients that would act on it. */
  clients: string[];
  /** What an approval is bound to: `sha256:` and a hash of the definition and of the files that decide what runs. */
  digest: string;
  /** A digest of the definition alone. A policy's `definitions` rule takes it. */
  definitionDigest: string;
  decision: Decision;
  /** What a policy says about it, if one does. */
  policy?: {
    /** `not-listed` means that no rule allows it and users may not. `broken` means that the policy cannot be read. */
    verdict: 'allowed' | 'denied' | 'not-listed' | 'broken';
    /** False when the policy only reports. */
    enforced: boolean;
    /** The comment and the reason of the rule that denies it. */
    comment?: string;
  };
  /** How it differs from the base. Only `--base` and `--base-rev` set it. */
  sinceBase?: 'new' | 'changed';
}

/** A setting that loosens a client, such as one that approves every tool. */
export interface Setting extends Subject {}

/** Something that the folder declares and that a tool would run or connect to. */
export interface Launch extends Subject {
  kind:
    | 'mcp-server'
    | 'hook'
    | 'helper'
    | 'task'
    | 'git'
    | 'install-script'
    | 'git-hook'
    | 'shell-hook'
    | 'container-command'
    | 'editor-tool'
    | 'evaluated-config'
    | 'skill-script'
    | 'planted-program';
  /** True when it runs only after a separate step, such as an install. It then needs no decision, and fails no gate unless it has a warning or an error. */
  listed: boolean;
  /** What starts it. `step` is for a listed launch. */
  trigger: 'open' | 'agent-start' | 'agent-action' | 'git' | 'step';
  /** The trigger in words, as in "when the folder opens". */
  when: string;
  /** As it is written in the file. */
  declared: Target;
  /** The first of `resolutions`. */
  resolved: Resolution;
  /** One for each distinct result among the clients that read the file. */
  resolutions: Resolution[];
  /** The packages and images that it runs, as package URLs such as `pkg:npm/docs-mcp@1.2.3`. One with no version is unpinned. */
  packages: string[];
  /** The ids of the advisories that call one of those malicious. */
  advisories: string[];
  /** The files that the digest covers besides the definition. */
  files: string[];
  /** The directories whose code is all bound because it may load any of it, each with how many of `files` that adds. */
  enclosed: { directory: string; files: number }[];
  /** What can change without changing the digest. */
  notCovered: string[];
  /** What differs from the launch that was allowed. */
  changed?: {
    files: string[];
    /** The lines of a diff. */
    definition: string[];
    /** Where the change came from, for a launch that has a standing answer. */
    from?: string[];
  };
  /** In a comparison, the launch that it replaces, and which of their bound files differ. */
  base?: { declared: Target; digest: string; changedFiles: string[] };
  /** True when its approval lasts through the user's own edits. */
  whileEditing?: boolean;
  /** The branch that its approval follows, such as `origin/main`. */
  follows?: string;
}

/** A program to run or an address to connect to. */
export interface Target {
  command?: string;
  args?: string[];
  /** True when `command` is a line for a shell and not the name of a program. */
  shell?: boolean;
  url?: string;
}

/** A launch as some clients would start it, with their variables expanded. */
export interface Resolution extends Target {
  /** Where the program is on this machine, if it was found. */
  executable?: string;
  /** The directory that it would run in. */
  cwd: string;
  /** The environment variables and HTTP headers that it is given. */
  receives: {
    name: string;
    as: 'variable' | 'header';
    /** Absent when the value is the user's own. */
    value?: string;
    /** Where the value comes from, when that is not the declaration. */
    from?: string;
  }[];
  /** The names of the clients that would start it in this form. */
  clients: string[];
}

/** A stretch of text in a file. Lines and columns start at 1, and columns count UTF-16 code units. */
export interface Location {
  /** Relative to the root, with forward slashes. */
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** Another place that explains a finding, such as the line of a script. */
export interface RelatedLocation extends Location {
  label: string;
}

/** One thing that a rule found. */
export interface Finding extends Location {
  /** The rule's id. */
  rule: string;
  severity: Severity;
  /** What would run, when, and in which clients. The wording may change between versions. */
  message: string;
  /** What to do about it. */
  remedy: string;
  /** The id of the launch or setting that it is about. */
  subject?: string;
  /** The ids of other launches and settings that have this finding for the same cause. */
  alsoAbout?: string[];
  /** True for a note on a listed place that has no warning or error. It fails no scan. */
  folded?: boolean;
  /** The same for the same finding in any clone, wherever in its file it moves. */
  fingerprint: string;
  /** True when its subject is allowed or the finding was accepted, so that it no longer fails a scan. */
  accepted: boolean;
  related: RelatedLocation[];
}

/** A tool, a prompt or a server's instructions. */
export interface Offer {
  id: string;
  kind: 'tool' | 'prompt' | 'instructions';
  name: string;
  description: string;
  digest: string;
  /** All of it, as canonical JSON. */
  definition: string;
  /** How it compares with its pin. */
  state: 'new' | 'pinned' | 'changed';
  /** The lines of a diff from the pin to what is offered now. */
  diff: string[];
  /** The ids of the rules that give it a warning or an error. */
  flags: string[];
  /** True until the user has accepted all of those. */
  flagged: boolean;
}
