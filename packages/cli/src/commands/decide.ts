// allow, deny and revoke.
import { quoted, type SubjectReport, visible } from '@pretrust/core';
import { publishDecisions, type Store } from '@pretrust/system';
import { openFolder, openStore, scanFolder } from '../context.ts';
import { EXIT, Failure } from '../exit.ts';
import { print } from '../terminal.ts';

export const REFUSAL_SCOPE =
  'A refusal stops a server in VS Code with the Pretrust extension. Other clients are not covered.';

function named(name: string, store: Store): SubjectReport[] {
  const { launches, settings } = scanFolder('.', store);
  const matches = [...launches, ...settings].filter((subject) => subject.name === name || subject.id === name);
  if (matches.length === 0)
    throw new Failure(`nothing in this folder is named ${quoted(name)}; "pretrust scan" lists what it declares`);
  return matches;
}

async function finish(store: Store, verb: string, subjects: readonly SubjectReport[]): Promise<number> {
  print(...subjects.map(({ id }) => `${verb} ${visible(id)}`));
  await publishDecisions(store, openFolder('.'));
  return EXIT.clean;
}

export async function allowCommand(name: string, { digest }: { digest: string }): Promise<number> {
  const store = openStore();
  const subjects = named(name, store).filter((subject) => subject.digest === digest);
  if (subjects.length === 0) {
    throw new Failure(
      `${quoted(name)} does not have that digest now, so nothing was allowed; review it again`,
      EXIT.findings,
    );
  }
  await store.decide(subjects, 'allowed');
  return finish(store, 'Allowed', subjects);
}

export async function denyCommand(name: string): Promise<number> {
  const store = openStore();
  const subjects = named(name, store);
  await store.decide(subjects, 'denied');
  const code = await finish(store, 'Refused', subjects);
  print(REFUSAL_SCOPE);
  return code;
}

export function revokeCommand(name: string): Promise<number> {
  const store = openStore();
  const subjects = named(name, store);
  for (const { place } of subjects) store.decisions.delete(place);
  return finish(store, 'Forgot the decision on', subjects);
}
