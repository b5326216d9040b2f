import { RULES, rulePage } from '@pretrust/core';
import { Failure, type Outcome } from '@pretrust/core/model';
import { quoted } from '@pretrust/core/text';
import { print } from '../terminal/terminal.ts';

export function ruleNamed(id: string): (typeof RULES)[number] {
  const rule = RULES.find((candidate) => candidate.id === id);
  if (!rule) throw new Failure(`there is no rule ${quoted(id)}; "pretrust explain" lists them`);
  return rule;
}

export function explainCommand(id?: string): Outcome {
  if (id !== undefined) print(rulePage(ruleNamed(id)).trimEnd());
  else print(...RULES.map((rule) => `${rule.id.padEnd(22)}${rule.severity.padEnd(9)}${rule.title}`));
  return 'clean';
}
