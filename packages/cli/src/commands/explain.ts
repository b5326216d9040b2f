import { quoted, RULES, rulePage } from '@pretrust/core';
import { EXIT, Failure } from '../exit.ts';
import { print } from '../terminal.ts';

export function ruleNamed(id: string): (typeof RULES)[number] {
  const rule = RULES.find((candidate) => candidate.id === id);
  if (!rule) throw new Failure(`there is no rule ${quoted(id)}; "pretrust explain" lists them`);
  return rule;
}

export function explainCommand(id?: string): number {
  const rule = id === undefined ? undefined : ruleNamed(id);
  print(
    ...(rule
      ? [rulePage(rule).trimEnd()]
      : RULES.map((each) => `${each.id.padEnd(22)}${each.severity.padEnd(9)}${each.title}`)),
  );
  return EXIT.clean;
}
