import { unique } from '../model/collections.ts';
import { invocationsOf, wordsOf } from '../model/launch.ts';
import { splitSpec } from '../packages/names.ts';
import { hostOf, isLoopback } from '../text/hosts.ts';
import { isSecretName } from '../text/secrets.ts';
import { brief } from '../text/visible.ts';
import type { LaunchFacts, Rule } from './rule.ts';

/** An address with a login in it is a credential too. */
const isCredential = (name: string): boolean =>
  isSecretName(name) || /(DATABASE|DB|POSTGRES\w*|MYSQL|REDIS|WEBHOOK)_UR[IL]$|CONNECTION_STRING$|_DSN$/i.test(name);

/** A shell expands a line's variables itself, and `docker run -e NAME` hands one on as it is. */
const NAMED_IN_LINE = /(?<=\$\{?(?:env:)?)\w+|(?<=(?:^| )(?:-e|--env)[ =])\w+(?!\S)/g;

/** What the launch hands on of the user's: a variable that is a credential by its own name or the one that it gets, or an env file. */
function credentialsOf({ launch, effects }: LaunchFacts): string[] {
  const invocations = invocationsOf(launch);
  const pairs = invocations.flatMap(({ env = [], headers = [] }) => [...env, ...headers]);
  const declared = new Set(pairs.map(({ name }) => name));
  const words = invocations.flatMap(wordsOf);
  const lines = [
    ...words.map(({ text }) => text),
    ...effects('program').map(({ name, args }) => [name, ...args].join(' ')),
    ...effects('variable').map(({ value }) => value),
  ];
  const named = lines.flatMap((line) => line.match(NAMED_IN_LINE) ?? []).filter((name) => !declared.has(name));
  const hasEnvFile = invocations.some(({ envFile }) => envFile) || lines.some((line) => / --env-file\b/.test(line));
  return unique([
    ...pairs.flatMap(({ name, variables = [] }) => (isCredential(name) ? variables : [])),
    ...[...words.flatMap(({ variables = [] }) => variables), ...named].filter(isCredential),
    ...(hasEnvFile ? ['env file'] : []),
    ...(lines.some((line) => line.startsWith('gh auth token')) ? ['GitHub login'] : []),
  ]);
}

/** What runs, apart from its version and its arguments. */
const programOf = ({ launch, effects }: LaunchFacts): string =>
  JSON.stringify([
    launch.declared.command?.text,
    unique(effects('package').map(({ ecosystem = '', spec }) => splitSpec(ecosystem, spec).name)),
  ]);

/** Who gets to see it, if that is not code which stays as it was reviewed. */
function strangerIn({ effects }: LaunchFacts): string | undefined {
  const hosts = effects('connects').flatMap(({ url, mcp }) => (mcp ? (hostOf(url) ?? url) : []));
  const host = hosts.find((each) => !isLoopback(each));
  if (host) return `sends it to ${brief(host)}`;
  const unpinned = effects('package').find(({ pinned }) => !pinned);
  return unpinned && `runs whichever version of ${brief(unpinned.spec)} is newest`;
}

export const newCredential: Rule = {
  id: 'new-credential',
  severity: 'warning',
  title: 'Hands one of your credentials to a new or changed server',
  reason:
    "A server can do whatever the credential allows, on every team member's machine. Only a comparison with a base " +
    'reports this, for a server that did not receive the credential before, or that is remote or unpinned.',
  remedy: 'Check that the server needs it and can be trusted with it, and pin the package.',
  flagged: 'A pull request adds a server that receives `${GITHUB_TOKEN}`.',
  clean: 'It raises the pinned version of a local server that received the token already, or renames that server.',
  *changedLaunch(facts, earlier) {
    const { launch } = facts;
    if (launch.kind !== 'mcp-server') return;
    const same = earlier.filter((other) => programOf(other) === programOf(facts));
    const known = new Set(same.flatMap(credentialsOf));
    const stranger = strangerIn(facts);
    for (const name of credentialsOf(facts).filter((each) => stranger !== undefined || !known.has(each))) {
      const receives = `${known.has(name) ? 'receives' : 'is newly given'} your ${brief(name)}`;
      yield { key: name, message: stranger ? `${receives}, and ${stranger}` : receives };
    }
  },
};
