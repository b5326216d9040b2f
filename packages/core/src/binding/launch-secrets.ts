// Which parts of a launch are credentials.
import type { Trace } from '../commands/process/process.ts';
import { unique, uniqueBy } from '../model/helpers.ts';
import { type Invocation, type Launch, type Secret, wordsOf } from '../model/launch.ts';
import type { Node } from '../model/tree.ts';
import { hostOf } from '../text/hosts.ts';
import { findSecrets, isSecretName } from '../text/secrets.ts';

const flagOf = (previous: string | undefined): string => (previous && /^--?[\w-]+$/.test(previous) ? previous : '');

export function* secretsInNode(node: Node, name = ''): Generator<Secret> {
  for (const value of findSecrets(node.text ?? '', name)) yield { value, name, span: node };
  let previous: string | undefined;
  for (const [key, member] of node.entries) {
    yield* secretsInNode(member, node.isArray ? flagOf(previous) : key);
    previous = member.text;
  }
}

function secretsInCommandLine({ command, args = [], url }: Invocation): Secret[] {
  const words = [command, ...args, url];
  return words.flatMap((word, index) =>
    word ? findSecrets(word.text, flagOf(words[index - 1]?.text)).map((value) => ({ value, span: word.span })) : [],
  );
}

export interface LaunchSecrets {
  /** Those in the declaration. */
  readonly written: readonly Secret[];
  /** Also those that reach it from the folder's other files. */
  readonly hidden: readonly string[];
}

export function launchSecrets(launch: Launch, trace: Trace): LaunchSecrets {
  const isData = dataTest(trace);
  // A plugin's node is its whole source, which is no config.
  const declared =
    launch.node && !launch.declared.loads ? [...secretsInNode(launch.node)] : secretsInCommandLine(launch.declared);
  const written = uniqueBy(declared, ({ span }) => String(span.offset)).filter(({ value }) => isData(value));
  const reached = launch.resolutions.flatMap(({ invocation, borrowed = [] }) => [
    ...secretsInCommandLine(invocation).map(({ value }) => value),
    ...wordsOf(invocation).flatMap(({ text }) => findSecrets(text)),
    ...[...(invocation.env ?? []), ...borrowed].flatMap(({ name, text, file }) =>
      // An env file is usually the user's own, so there even a weak password is kept back.
      file && isSecretName(name) && /^[^|;&<>`$/]{6,}$/.test(text) ? text : findSecrets(text, name),
    ),
  ]);
  return {
    written,
    hidden: unique([...declared.map(({ value }) => value), ...reached, ...findSecrets(launch.name)]).filter(isData),
  };
}

/** Masking must never hide code: a run that names a program, file, package or host stays, whatever it looks like. */
function dataTest({ effects }: Trace): (secret: string) => boolean {
  const code = unique(
    effects.flatMap((effect) => {
      if (effect.type === 'program') return effect.name;
      if (effect.type === 'script') return effect.path;
      if (effect.type === 'package') return effect.spec.replace(/\/\/[^/]*@|\?.*/, '');
      return effect.type === 'connects' || effect.type === 'registry' ? (hostOf(effect.url) ?? []) : [];
    }),
  ).map((text) => text.toLowerCase());
  const decodes = effects.some((effect) => effect.type === 'runs-payload' && effect.payload.kind === 'decode');
  return (secret) =>
    !code.some((text) => text.includes(secret.toLowerCase())) && (!decodes || findSecrets(secret).length > 0);
}
