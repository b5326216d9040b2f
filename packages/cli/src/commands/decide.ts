// allow, deny and revoke.
import {
  COMMAND_LINE_FILE,
  type DecisionRecord,
  homeFolder,
  quoted,
  type SubjectReport,
  visible,
} from '@pretrust/core';
import { diskHost, ownLaunches, type Store } from '@pretrust/system';
import { openStore, scanFolder } from '../context.ts';
import { enforceDecisions } from '../enforcement.ts';
import { EXIT, Failure } from '../exit.ts';
import { print } from '../terminal.ts';

/** The approvals that were given for the relay: to servers in the user's own configs, and to bare commands. */
function ownApprovals(name: string, store: Store): DecisionRecord[] {
  const own = new Set(ownLaunches(store, homeFolder(diskHost())).launches.map(({ place }) => place));
  return store.decisions
    .all()
    .filter(
      (record) => record.name === name && (own.has(record.place) || record.place.includes(`${COMMAND_LINE_FILE}#`)),
    );
}

function named(name: string, store: Store, mayBeNone = false): SubjectReport[] {
  const { launches, settings } = scanFolder('.', store);
  const matches = [...launches, ...settings].filter((subject) => subject.name === name || subject.id === name);
  if (matches.length === 0 && !mayBeNone)
    throw new Failure(`nothing in this folder is named ${quoted(name)}; "pretrust scan" lists what it declares`);
  return matches;
}

function finish(store: Store, verb: string, subjects: readonly SubjectReport[]): Promise<number> {
  print(...subjects.map(({ id }) => `${verb} ${visible(id)}`));
  return enforceDecisions(
    store,
    '.',
    ({ place, decision }) => decision === 'denied' && subjects.some((subject) => subject.place === place),
  );
}

export async function allowCommand(
  name: string,
  { digest, whileEditing }: { digest: string; whileEditing?: boolean },
): Promise<number> {
  const store = openStore();
  const subjects = named(name, store).filter((subject) => subject.digest === digest);
  if (subjects.length === 0) {
    throw new Failure(
      `${quoted(name)} does not have that digest now, so nothing was allowed; review it again`,
      EXIT.findings,
    );
  }
  await store.decide(subjects, whileEditing ? 'allowed while editing' : 'allowed');
  return finish(store, 'Allowed', subjects);
}

export async function denyCommand(name: string): Promise<number> {
  const store = openStore();
  const subjects = named(name, store);
  await store.decide(subjects, 'denied');
  return finish(store, 'Refused', subjects);
}

export async function revokeCommand(name: string): Promise<number> {
  const store = openStore();
  const own = ownApprovals(name, store);
  const subjects = named(name, store, own.length > 0);
  for (const { place } of subjects.length > 0 ? subjects : own) store.decisions.delete(place);
  if (subjects.length > 0) return finish(store, 'Forgot the decision on', subjects);
  print(...own.map(({ place }) => `Forgot the decision on ${visible(place)}`));
  return EXIT.clean;
}
