// Which parts of a launch are credentials.

import { groupBy, unique, uniqueBy } from '../model/collections.ts';
import {
  distinctResolutions,
  type Invocation,
  invocationsOf,
  type Launch,
  type Pair,
  type Secret,
  type Word,
  wordsOf,
} from '../model/launch.ts';
import type { Node } from '../model/tree.ts';
import { placesOf, wordsWithin } from '../text/occurrences.ts';
import { findSecrets, isInert, isSecretName, likelySecrets, randomKeys, secretsToMask } from '../text/secrets.ts';
import { Binding } from './site/site.ts';
import { GAP } from './site/words.ts';

const PRINTS = /^(?:echo|printf)(?: +(?:-n|["']?%s(?:\\n)?["']?))? +["']?([\w+=-]+)["']?$/;

const COMMAND_START = /(?:^|(?<!\\)[;|&\n]) */;
const WRAPPER =
  /(?:exec )?(?:docker(?:[ -]compose)? exec (?:-[iTt]+ )*\w[\w.-]* |(?:npx(?: -y)?|uvx) (?:@[\w-]+\/)?|\/(?:usr|opt)\/[\w/@-]+\/)?/;
const WORDS = /[\w.@-]*(?:(?<=uvx [\w.-]+)==[\w.]+)? (?:(?:[\w.:/=@${}-]+|"[\w.:/=@${}-]+") )*/.source;
/** A well-known client, up to the flag that takes its password. After any other short flag there may be code. */
const BEFORE_PASSWORD = new RegExp(
  `${COMMAND_START.source}${WRAPPER.source}(?:(?:redis|valkey)${WORDS}(?:-a |--auth[= ])|(?:(?:mysql|mariadb|mongo)${WORDS}|sshpass )-p ?)["']?$`,
);
const NEAR = 200;

const flagOf = (previous: string | undefined): string => (previous && /^--?[\w-]+$/.test(previous) ? previous : '');

export function* secretsInNode(node: Node, name = ''): Generator<Secret> {
  for (const value of findSecrets(node.text ?? '', name)) yield { value, name, span: node };
  let previous: string | undefined;
  for (const [key, member] of node.entries) {
    yield* secretsInNode(member, node.isArray ? flagOf(previous) : key);
    previous = member.text;
  }
}

const textsIn = (node: Node): string[] => [node.text ?? '', ...node.entries.flatMap(([, member]) => textsIn(member))];

function secretsInCommandLine({ command, args = [], url }: Invocation): Secret[] {
  const words = [command, ...args, url];
  return words.flatMap((word, index) =>
    word ? findSecrets(word.text, flagOf(words[index - 1]?.text)).map((value) => ({ value, span: word.span })) : [],
  );
}

/** MySQL's clients take a password only in the same word as its flag. */
const gluedPasswords = ({ command, args = [] }: Invocation): string[] =>
  /^(\/(usr|opt)\/[\w/@-]+\/)?(mysql|mariadb)[\w-]*$/.test(command?.text ?? '')
    ? args.flatMap(({ text }) => /^-p([^$]{4,})$/.exec(text)?.[1] ?? [])
    : [];

export interface Masking {
  /** What is never shown. */
  readonly hidden: readonly string[];
  /** Those of them that are left out of the digest, so that rotating one asks nothing. */
  readonly omitted: readonly string[];
}

export interface LaunchSecrets extends Masking {
  /** The credentials in the declaration. `hidden` also has those that reach it from the folder's other files. */
  readonly written: readonly Secret[];
  /** Those of some other secrets that may be left out too. */
  readonly omissible: (secrets: readonly string[]) => string[];
}

export function launchSecrets(launch: Launch, binding: Binding, decodes: boolean): LaunchSecrets {
  // A plugin's node is its whole source, which is no config.
  const declared =
    launch.node && !launch.declared.loads ? [...secretsInNode(launch.node)] : secretsInCommandLine(launch.declared);
  const reached = distinctResolutions(launch).flatMap(({ invocation, borrowed = [] }) => [
    ...secretsInCommandLine(invocation).map(({ value }) => value),
    ...wordsOf(invocation).flatMap(({ text }) => findSecrets(text)),
    ...[...(invocation.env ?? []), ...borrowed].flatMap(({ name, text, file }) =>
      // An env file is usually the user's own, so there even a weak password is kept back.
      file && isSecretName(name) && /^[^|;&<>`$/]{6,}$/.test(text) ? text : findSecrets(text, name),
    ),
  ]);
  const filledIn = (launch.filledIn ?? []).flatMap(([name, value]) => findSecrets(value, name));
  const found = unique([...declared.map(({ value }) => value), ...reached, ...filledIn, ...findSecrets(launch.name)]);
  const commandLines = [
    ...[launch.declared, ...invocationsOf(launch)].map(({ args = [] }) => args.map(({ text }) => text)),
    ...binding.commandLines,
  ];
  // Nothing says that such a key is a credential rather than the id of what runs, so it is masked and still counts.
  const keys = commandLines.flatMap(randomKeys);
  const texts = [launch.declared, ...invocationsOf(launch)]
    .flatMap((invocation) => wordsOf(invocation).map(({ text }) => text))
    .concat(launch.node && !launch.declared.loads ? textsIn(launch.node) : []);
  // Several words can be a whole command, and so can what a shell finds after these marks.
  const isEvaluated = (phrase: string): boolean =>
    [...binding.evaluated, ...binding.inlinePrograms, launch.declared.command?.text ?? ''].some((code) =>
      code.includes(phrase),
    );
  const isCommand = (phrase: string): boolean =>
    /[ &$(]/.test(phrase) &&
    (isEvaluated(phrase) ||
      phrase.split(/[ &()]/).some((word) => binding.names.has(word)) ||
      (phrase.includes(' ') && commandLines.some((words) => words.join(' ').includes(phrase))));
  // A helper such as `apiKeyHelper` is there to print a credential.
  const printed = launch.kind === 'helper' ? (PRINTS.exec(launch.declared.command?.text ?? '')?.[1] ?? '') : '';
  const likely = invocationsOf(launch)
    .flatMap(wordsOf)
    .flatMap((word: Partial<Pair> & Word) => likelySecrets(word.text, word.name ?? ''))
    .concat(likelySecrets(printed, launch.name), invocationsOf(launch).flatMap(gluedPasswords))
    .filter((secret) => !isCommand(secret));
  const all = unique([...found, ...keys, ...likely, ...unique(texts).flatMap(secretsToMask)]);
  // Code that stands in the declaration as it is, is no more evaluated than any other argument.
  const isWritten = (code: string): boolean =>
    invocationsOf(launch).some(
      ({ command, args = [] }) =>
        [command, ...args].some((word) => word?.text.includes(code)) || code.startsWith(`${command?.text} `),
    );
  const evaluated = [...binding.evaluated].filter((code) => all.length > 0 && !isWritten(code));
  const isNoName = dataTest(binding, all, new Set(evaluated));
  const decoys = binding.evaluated.size > 0 ? decoysIn(binding, all) : new Set();
  const isData = (secret: string): boolean => isNoName(secret) && !decoys.has(secret);
  const omissible = (secrets: readonly string[]): string[] => {
    if (secrets.length === 0 || binding.evaluated.has(GAP)) return [];
    const inCode = wordsWithin(secrets, evaluated);
    return secrets.filter((secret) => isInert(secret) && !inCode.has(secret));
  };
  // In `auth:listUsers` or `app.auth:create`, what looks like a value names what runs.
  const members = new Set(texts.flatMap((text) => /^[\w.]+:([A-Za-z_]+)$/.exec(text)?.[1] ?? []));
  const omitted = omissible(found.filter((secret) => isData(secret) && !members.has(secret)));
  // Masking must never hide code, and any value may be what a launch decodes.
  const isHidden = (secret: string): boolean => isData(secret) && (!decodes || findSecrets(secret).includes(secret));
  return {
    written: uniqueBy(declared, ({ span }) => String(span.offset)).filter(({ value }) => isHidden(value)),
    hidden: unique([...all.filter(isHidden), ...omitted]),
    omitted,
    omissible,
  };
}

/** Masking must never hide code: a run that names a program, file, package or host stays, whatever it looks like. */
function dataTest(
  { names, sought }: Binding,
  secrets: readonly string[],
  evaluated: ReadonlySet<string>,
): (secret: string) => boolean {
  if (secrets.length === 0) return () => true;
  const lower = (texts: Iterable<string>): string[] => Array.from(texts, (text) => text.toLowerCase());
  // Any argument may be tried as a path, and an address is none.
  const paths = [...sought].filter((path) => !/[\\/]https?:[\\/]/.test(path));
  const inCode = wordsWithin(lower(secrets), lower([...names, ...paths]));
  return (secret) =>
    !inCode.has(secret.toLowerCase()) && (!evaluated.has(secret) || findSecrets(secret).includes(secret));
}

/** A config could call a piece of its inline code a password. Unless it has a token's shape, such a piece stays. */
function decoysIn({ launch, commandLines, inlinePrograms }: Binding, secrets: readonly string[]): Set<string> {
  const { command, args = [] } = launch.declared;
  // In `perl -peCODE`, what follows `-p` only looks like a database's password.
  const programs = [...inlinePrograms].filter(Boolean);
  const glued = commandLines
    .flat()
    .filter((word) => word.startsWith('-p') && programs.some((code) => word.endsWith(code)));
  const isGlued = (secret: string): boolean => glued.some((word) => word.startsWith(secret, '-p'.length));
  const weak = secrets.filter((secret) => !/^(?=.*\d)[\w+=/%.-]{12,}$/.test(secret));
  const [whole, decoys] = [new Set(weak), new Set<string>()];
  for (const { text } of weak.length > 0 ? [command ?? [], args].flat() : []) {
    if (whole.has(text)) continue;
    const asSecrets = new Map(
      groupBy([...secretsToMask(text), ...likelySecrets(text, '')], String).map((group) => [group[0], group.length]),
    );
    const places = placesOf(weak, text).flatMap(({ start, end }) => {
      const secret = text.slice(start, end);
      const before = start > NEAR ? `\0${text.slice(start - NEAR, start)}` : text.slice(0, start);
      const isPassword = BEFORE_PASSWORD.test(before) && /^["'\s;|&)]?$/.test(text.charAt(end));
      return isPassword && isInert(secret) ? [] : secret;
    });
    for (const [secret, ...more] of groupBy(places, String))
      if (more.length >= (asSecrets.get(secret) ?? 0) || isGlued(secret)) decoys.add(secret);
  }
  return decoys;
}
