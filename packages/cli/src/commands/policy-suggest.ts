import path from 'node:path';
import { commentOf } from '@pretrust/core';
import {
  Failure,
  isLockedByPolicy,
  isOpen,
  NOUNS,
  type Outcome,
  type SubjectReport,
  uniqueBy,
} from '@pretrust/core/model';
import { commandLine } from '@pretrust/core/present';
import { capitalized, clip, quoted, visible, visibleJson } from '@pretrust/core/text';
import { type Context, fromHome, scanFolder } from '@pretrust/system';
import { print } from '../terminal/terminal.ts';

/** The digest of a launch that may run any of the project's code is out of date with the next commit. */
function ruleFor(root: string, subject: SubjectReport, what: string): object | undefined {
  const { enclosed, checkout, definitionDigest, directory } = subject;
  if (enclosed.length > 0 && checkout?.followable) {
    const repositories = [fromHome(path.resolve(root, directory))];
    return { definitions: [definitionDigest], repositories, follow: checkout.followable };
  }
  if (enclosed.length > 0)
    console.error(
      `pretrust: ${what} changes with the project's code, and there is no remote branch to follow, so its rule will not last.`,
    );
  return subject.suggestRule?.();
}

/** Prints a file for `policy.d`. What no allow rule could help is said on standard error, so that the output stays JSON. */
export function suggestCommand(context: Context, directory = '.', { id }: { id?: string[] } = {}): Outcome {
  const { root, launches, settings, findings, complete } = scanFolder(context, directory);
  const alarmsOn = (subject: string) =>
    findings.filter((each) => each.subject === subject && each.rule !== 'policy' && isOpen(each, 'warning'));
  const all = [...launches, ...settings];
  const unknown = id?.find((wanted) => !all.some((each) => each.id === wanted));
  if (unknown !== undefined) throw new Failure(`nothing in this folder has the id ${quoted(unknown)}`);
  const isOrdinary = (each: (typeof all)[number]): boolean =>
    (each.kind === 'git' || each.kind === 'setting') && alarmsOn(each.id).length === 0;
  const open = all.filter((each) => each.decision !== 'allowed' && (id ? id.includes(each.id) : !isOrdinary(each)));
  // Under a policy that lets users decide on some kinds, a request is only about the rest.
  const blocked = open.some(isLockedByPolicy) && !id ? open.filter(isLockedByPolicy) : open;

  const rules = blocked.flatMap((each) => {
    const what = `${capitalized(NOUNS[each.kind])} ${quoted(each.name)} in ${visible(each.file)}`;
    const obstacle =
      (each.policy?.verdict === 'denied' && `a deny rule is against it${commentOf(each.policy)}`) ||
      (each.advisories.length > 0 && 'it runs a package that is known to be malicious') ||
      (each.cutShort && 'it could not be followed to its end');
    if (obstacle) console.error(`pretrust: ${what} gets no rule, because ${obstacle}.`);
    const runs = 'declared' in each ? ` runs ${clip(commandLine(each.declared), 200)}` : '';
    const alarms = alarmsOn(each.id).map(({ severity, summary }) => ` ${capitalized(severity)}: ${summary}.`);
    return obstacle ? [] : { rule: ruleFor(root, each, what), comment: `${what}${runs}.${alarms.join('')}` };
  });
  const allow = uniqueBy(rules, ({ rule }) => JSON.stringify(rule)).map(({ rule, comment }) => ({ ...rule, comment }));
  print(visibleJson({ version: 1, allow }));
  return complete ? 'clean' : 'incomplete';
}
