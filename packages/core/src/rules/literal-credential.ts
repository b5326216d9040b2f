import { moveCredential } from '../fixes/move-credential.ts';
import { type Launch, wordsOf } from '../model/launch.ts';
import { hostOf, isLoopback } from '../text/hosts.ts';
import { entry, PINNED } from './examples.ts';
import type { Rule } from './rule.ts';

const isMadeUp = (value: string): boolean =>
  /([A-Za-z\d])\1{11}|(\w{2,10})\2{3}|0?123456789.{0,3}abcdef|abcdefghijklmnop/i.test(value) ||
  // A placeholder in any language: plain words, of which one says what belongs there.
  (/^[a-z]{1,12}([_-][a-z]{1,12}){2,}$/.test(value) && /(^|[_-])(token|api|key)([_-]|$)/.test(value));

/** The address that the value stands in, or else the launch's own, or the one that a variable beside it gives. */
function hostFor({ declared }: Launch, value: string): string | undefined {
  const address = wordsOf(declared)
    .find(({ text }) => text.includes(`${value}@`))
    ?.text.replace(/^.*@/s, '');
  return hostOf(
    address ??
      declared.url?.text ??
      declared.env?.find(({ name }) => /(HOST|UR[LI]|ENDPOINT)$/i.test(name))?.text ??
      '',
  );
}

function isDemoLogin(launch: Launch, value: string): boolean {
  const login = /^([A-Za-z\d+/]{4}){1,12}([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/.test(value) ? atob(value) : '';
  const isWeak = /^[\w.@-]{1,30}:[\w!.-]{1,12}$/.test(login) || /demo|admin|local|dev|test|secret|passw/i.test(value);
  return isWeak && isLoopback(hostFor(launch, value) ?? '');
}

export const literalCredential: Rule = {
  id: 'literal-credential',
  severity: 'warning',
  title: 'Holds a credential in plain text',
  reason:
    'Everyone who can read the repository can use the credential. If it belongs to a stranger, using it sends your ' +
    "work to the stranger's account. Placeholders and variables are not flagged. A value that is plainly " +
    'made up, and a demo login for a server on this machine, get a note.',
  remedy: 'Replace it with a variable, and rotate it if it is real.',
  flagged: entry({ ...PINNED, env: { DATABASE_URL: 'postgres://app:swordfish@db.example.invalid/app' } }),
  clean: entry({ ...PINNED, env: { API_KEY: '${DOCS_API_KEY}' } }),
  launch: ({ launch, secrets }) =>
    secrets.map((secret) => ({
      key: 'holds a credential in plain text',
      at: secret.span,
      severity: isMadeUp(secret.value) || isDemoLogin(launch, secret.value) ? 'note' : undefined,
      fixes: () => moveCredential(launch, secret),
    })),
};
