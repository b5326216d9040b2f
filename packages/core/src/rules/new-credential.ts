import { unique } from '../model/helpers.ts';
import { invocationKey, invocationsOf, type Launch, wordsOf } from '../model/launch.ts';
import { hostOf, isLoopback } from '../text/hosts.ts';
import { isSecretName } from '../text/secrets.ts';
import { brief } from '../text/visible.ts';
import type { LaunchFacts, Rule } from './rule.ts';

/** The user's variables that the declaration hands on, and that hold a credential by their own name or the one that they get. */
function credentialsOf(launch: Launch): string[] {
  const words = invocationsOf(launch).flatMap(wordsOf);
  const names = words.flatMap((word, index) => {
    const { text, variables = [] } = word;
    if ('name' in word && isSecretName(String(word.name))) return variables;
    // A shell expands a line's variables itself, and `docker run -e NAME` hands one on as it is.
    const inLine = text.match(/(?<=\$\{?(?:env:)?)\w+|(?<=(?:^| )(?:-e|--env)[ =])\w+(?!\S)/g) ?? [];
    const isHandedOn = /^(-e|--env)$/.test(words[index - 1]?.text ?? '') && /^\w+$/.test(text);
    const isDeclared = isHandedOn && words.some((other) => 'name' in other && other.name === text);
    return [...variables, ...inLine, ...(isHandedOn && !isDeclared ? [text] : [])].filter(isSecretName);
  });
  return unique(names);
}

/** Who gets to see it, if that is not code which stays as it was reviewed. */
function strangerIn({ effects }: LaunchFacts): string | undefined {
  const hosts = effects('connects').flatMap(({ url, mcp }) => (mcp ? (hostOf(url) ?? url) : []));
  const host = hosts.find((each) => !isLoopback(each));
  if (host) return `sends it to ${brief(host)}`;
  const unpinned = effects('package').find(({ pinned }) => !pinned);
  return unpinned && `runs whichever version of ${brief(unpinned.spec)} is newest`;
}

const targetOf = ({ declared }: Launch): string => invocationKey({ ...declared, env: [], headers: [] });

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
  *changedLaunch(facts, { replaced, all }) {
    const { launch } = facts;
    if (launch.kind !== 'mcp-server') return;
    const same = all.filter((other) => other === replaced || targetOf(other) === targetOf(launch));
    const known = new Set(same.flatMap(credentialsOf));
    const stranger = strangerIn(facts);
    for (const name of credentialsOf(launch).filter((each) => stranger !== undefined || !known.has(each))) {
      const receives = `${known.has(name) ? 'receives' : 'is newly given'} your ${brief(name)}`;
      yield { key: name, message: stranger ? `${receives}, and ${stranger}` : receives };
    }
  },
};
