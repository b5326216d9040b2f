import { codex, homeFolder } from '@pretrust/core';
import { Failure, Folder, type LaunchReport, memoize, type Report, unique } from '@pretrust/core/model';
import { type Context, scanFolder, type TrustEdit } from '@pretrust/system';
import type { BlockStatus, Enforcer, UndoStep } from '../model/enforcer.ts';
import { keysFor, keyToWrite, trustOf } from './codex-keys.ts';
import { restoreTrust, withdrawTrust } from './trust.ts';
import { trustIn, trustStoreOf } from './trust-file.ts';

/** A project can override every switch that Codex has for a single server, so the only block is to untrust the project. */
export class CodexEnforcer implements Enforcer<readonly TrustEdit[]> {
  readonly target = codex.name;

  constructor(private readonly context: Context) {}

  /** Trust is withdrawn only on request, so the plan holds the withdrawals that can end. */
  plan(reports: readonly Report[]): TrustEdit[] {
    const { context } = this;
    const withdrawn = context.store.trustEdits
      .all()
      .filter(({ client, forRefusal }) => client === codex.id && forRefusal);
    return reports.flatMap((report) => {
      const keys = keysFor(
        context.host,
        withdrawn.map(({ folder }) => folder),
        this.namesOf(report.root),
      );
      // The report may cover only a part of the project.
      return keys.length > 0 && isAllAllowed(report) && isAllAllowed(scanFolder(context, this.projectOf(report.root)))
        ? withdrawn.filter(({ folder }) => keys.includes(folder))
        : [];
    });
  }

  async apply(edits: readonly TrustEdit[]): Promise<void> {
    for (const edit of edits) await restoreTrust(this.context, edit);
  }

  readBack(root: string): (launch: LaunchReport) => BlockStatus {
    const { target } = this;
    const isUntrusted = memoize((directory: string) =>
      this.isUntrusted(this.context.host.paths.resolve(root, directory)),
    );
    return ({ directory }) =>
      isUntrusted(directory)
        ? { target, state: 'blocked', detail: 'the whole project is untrusted' }
        : { target, state: 'not enforced', detail: 'it can only be stopped by untrusting the whole project' };
  }

  undo(): UndoStep[] {
    const edits = this.context.store.trustEdits.all().filter(({ forRefusal }) => forRefusal);
    return edits.map((edit) => ({ file: edit.file, run: () => restoreTrust(this.context, edit) }));
  }

  /** If everything in the project is allowed already, no later decision gives the trust back, and only `reset` does. */
  async untrust(directory: string): Promise<void> {
    const project = this.projectOf(directory);
    const { host } = this.context;
    const forRefusal = !isAllAllowed(scanFolder(this.context, project));
    const listed = trustListed(homeFolder(host));
    const trusted = keysFor(host, listed.keys(), this.namesOf(directory)).filter((key) => listed.get(key));
    for (const key of unique([keyToWrite(host, project), ...trusted]))
      await withdrawTrust(this.context, codex, key, forRefusal);
    if (!this.isUntrusted(directory))
      throw new Failure(
        `Codex still trusts ${directory}, because its config has an entry for that folder or cannot be read.`,
        'incomplete',
      );
  }

  /** Codex goes by the top of the repository. */
  projectOf(directory: string): string {
    const { host } = this.context;
    return new Folder(host, host.realPath(directory) ?? directory).boundary;
  }

  /** An entry for a directory that is nearer than the project's top wins. */
  isUntrusted(directory: string): boolean {
    const { host } = this.context;
    const home = homeFolder(host);
    const listed = trustListed(home);
    const project = this.projectOf(directory);
    const below = home
      .ancestors(host.realPath(directory) ?? directory)
      .filter((folder) => home.isInside(project, folder));
    return (
      home.problems.length === 0 &&
      trustOf(host, listed, project) === false &&
      ![...below, ...this.namesOf(directory)].some((folder) => trustOf(host, listed, folder))
    );
  }

  /** On Windows, a key for the path by which the project was reached, such as a mapped drive, can come first. */
  private namesOf(directory: string): string[] {
    const { host } = this.context;
    return [this.projectOf(directory), ...(host.platform === 'win32' ? [new Folder(host, directory).boundary] : [])];
  }
}

function trustListed(home: Folder): Map<string, boolean> {
  const trust = trustStoreOf(codex, home);
  return trust ? trustIn(trust, home) : new Map();
}

/** Hooks and helpers count as well as servers, and so does a setting that the user has refused. */
function isAllAllowed({ launches, settings, findings, complete }: Report): boolean {
  const started = launches.filter(({ clients }) => clients.includes(codex.name));
  const mayBeRefused =
    settings.some(({ clients, decision }) => clients.includes(codex.name) && decision === 'denied') ||
    findings.some(({ rule }) => rule === 'damaged-decision');
  return complete && !mayBeRefused && started.length > 0 && started.every(({ decision }) => decision === 'allowed');
}
