import { canMute, quietKey, visible } from '@pretrust/core';
import { openStore } from '../context.ts';
import { EXIT, Failure } from '../exit.ts';
import { print } from '../terminal.ts';
import { ruleNamed } from './explain.ts';

export async function muteCommand(id?: string): Promise<number> {
  const store = openStore();
  if (id === undefined) {
    const lines = store.quiet
      .all()
      .map(({ rule, finding }) =>
        finding ? `${rule}, accepted in ${visible(finding.folder)}: ${visible(finding.message)}` : rule,
      );
    print(...(lines.length > 0 ? lines.toSorted() : ['Nothing is muted.']));
    return EXIT.clean;
  }
  if (!canMute({ rule: id, severity: ruleNamed(id).severity }))
    throw new Failure(`${id} cannot be muted; "pretrust explain ${id}" says what to do about it`);
  await store.quiet.put({ version: 1, rule: id });
  print(`Muted ${id} in every folder.`);
  return EXIT.clean;
}

/** Also forgets the rule's accepted findings. */
export function unmuteCommand(id: string): number {
  const store = openStore();
  for (const record of store.quiet.all()) if (record.rule === ruleNamed(id).id) store.quiet.delete(quietKey(record));
  print(`${ruleNamed(id).id} is reported everywhere.`);
  return EXIT.clean;
}
