// Which approval, if any, covers the command that the relay has been given.

import { type Snapshot, whyNotAllowed, whyNotFromHere } from '@pretrust/core';
import { type Decision, environmentValue, type Folder } from '@pretrust/core/model';
import { serverForCommand } from './find.ts';
import type { Server } from './server.ts';
import type { Start } from './start.ts';

/** What only the client can fill in: an input, or a variable that it does not hand on. */
export const UNFILLED = /\$\{[^{}]+\}|\{env:[^{}]+\}/;

/** A client leaves a variable that only the entry's own `env` sets for the server to fill in. In a path, none would. */
export const withoutOwnVariables = (word: string, env: Start['env']): string =>
  /[\\/]/.test(word)
    ? word
    : word.replace(/\$\{(\w+)\}/g, (whole, name: string) => (Object.hasOwn(env, name) ? '' : whole));

/** An unfilled variable stands for any text, as it did when the launch was approved. */
function fits(declared: string, given: string): boolean {
  const [first = '', ...rest] = declared.split(UNFILLED);
  const last = rest.pop();
  if (last === undefined) return declared === given;
  let at = first.length;
  for (const part of rest) {
    at = given.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return given.startsWith(first) && given.slice(at).endsWith(last);
}

function declares({ start: { argv: declared, env }, launch }: Server, argv: readonly string[]): boolean {
  const written =
    launch.declared.args?.map(({ text }) => (/[$%~{]/.test(withoutOwnVariables(text, env)) ? undefined : text)) ?? [];
  return (
    declared.length === argv.length &&
    declared[0] === argv[0] &&
    declared.every((word, index) => fits(word, argv[index] ?? '') || written.at(index - argv.length) === argv[index])
  );
}

/** A command that uses the files of this directory is approved for it alone, and any other for everywhere. */
export function bareCommand(here: Folder, argv: readonly string[], snapshot: Snapshot): Server[] {
  const everywhere = serverForCommand(here.host, here.host.home, argv);
  return everywhere.some((server) => server.unboundFileIn(here.root, snapshot))
    ? serverForCommand(here.host, here.root, argv)
    : everywhere;
}

export interface RelayApproval {
  readonly server: Server;
  readonly decision: Decision;
  /** Why it may not start, if it may not. */
  readonly objection: (() => string) | undefined;
}

/** The same command line can be declared more than once. The variables that are in effect tell the declarations apart. */
export function relayApprovalFor(
  here: Folder,
  known: readonly Server[],
  argv: readonly string[],
  snapshot: Snapshot,
): RelayApproval | undefined {
  const inEffect = ({ start }: Server): string[] =>
    Object.entries(start.env)
      .filter(([name, value]) => {
        const actual = environmentValue(here.host, name);
        return actual !== undefined && fits(value, actual);
      })
      .map(([name]) => name);
  const declared = known.filter((server) => declares(server, argv) || declares(server.movedTo(here.root), argv));
  const approvals = [...declared, ...bareCommand(here, argv, snapshot)]
    .toSorted((a, b) => inEffect(b).length - inEffect(a).length)
    .map((server): RelayApproval => {
      const decision = server.decision(snapshot);
      const elsewhere =
        decision === 'allowed' ? whyNotFromHere(here, server.unboundFileIn(here.root, snapshot)) : undefined;
      const objection = (): string =>
        elsewhere ?? whyNotAllowed(server.question(snapshot).launches[0]) ?? 'it has just changed';
      return { server, decision, objection: decision === 'allowed' && !elsewhere ? undefined : objection };
    });
  const allowed = approvals.find(({ objection }) => !objection);
  // An approval of the command is none of variables that some other declaration adds to it.
  const covered = allowed ? inEffect(allowed.server) : [];
  const adding = approvals.find(
    ({ server, objection }) => objection && inEffect(server).some((name) => !covered.includes(name)),
  );
  const refused = approvals.find(({ decision }) => decision === 'denied');
  // The pins are those of what can have started the relay, and not of a plain declaration of the same command.
  const starter = approvals.find(({ server, objection }) => !objection && server.start.wrapper.length > 0);
  return refused ?? adding ?? starter ?? allowed ?? approvals[0];
}
