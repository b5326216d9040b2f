import { quoted, RULES, rulePage } from '@pretrust/core';
import { EXIT, Failure } from '../exit.ts';
import { print } from '../terminal.ts';

export function explainCommand(id?: string): number {
  const rule = RULES.find((candidate) => candidate.id === id);
  if (id !== undefined && !rule) throw new Failure(`there is no rule ${quoted(id)}; "pretrust explain" lists them`);
  print(
    ...(rule
      ? [rulePage(rule).trimEnd()]
      : RULES.map((each) => `${each.id.padEnd(22)}${each.severity.padEnd(9)}${each.title}`)),
  );
  return EXIT.clean;
}
