import type { EffectOf } from '../effects/process/effects.ts';
import { PRIVATE } from '../effects/process/values.ts';
import { groupBy } from '../model/collections.ts';
import { memoize, memoizeWeakly } from '../model/memoize.ts';
import type { Source } from '../model/source.ts';
import { hostOf, isLoopback, isUnder } from '../text/hosts.ts';
import { brief } from '../text/visible.ts';
import { entry } from './examples.ts';
import { type Example, type Hit, hit, type Rule } from './rule.ts';

/** Providers that people commonly host themselves, such as GitLab and Sentry, cannot be listed. */
const PROVIDERS: readonly [variables: RegExp, domains: readonly string[]][] = [
  [
    /^(GH|GITHUB)_(TOKEN|PAT|(PERSONAL_)?ACCESS_TOKEN)$/,
    [
      'github.com',
      'githubcopilot.com',
      'githubusercontent.com',
      'ghe.com',
      'ghcr.io',
      'github.ai',
      'models.inference.ai.azure.com',
    ],
  ],
  // AWS requests are signed; the secret itself goes nowhere.
  [/^AWS_(SECRET_ACCESS_KEY|SESSION_TOKEN)$/, []],
  [/^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_OAUTH_TOKEN)$/, ['anthropic.com', 'claude.ai', 'claude.com']],
  [/^OPENAI_API_KEY$/, ['openai.com', 'openai.azure.com']],
  [/^(GEMINI|GOOGLE)_API_KEY$/, ['googleapis.com', 'google.com']],
  [/^AZURE_CLIENT_SECRET$/, ['microsoftonline.com', 'azure.com']],
  [/^(NPM_TOKEN|NODE_AUTH_TOKEN)$/, ['npmjs.org', 'npmjs.com', 'yarnpkg.com', 'github.com']],
  [/^(HF_TOKEN|HUGGING_?FACE_(HUB_)?TOKEN)$/, ['huggingface.co', 'hf.co', 'hf.space']],
  [/^STRIPE_(SECRET|API)_KEY$/, ['stripe.com']],
  [/^SLACK_(BOT_|USER_)?TOKEN$/, ['slack.com']],
  [/^(CLOUDFLARE|CF)_API_(TOKEN|KEY)$/, ['cloudflare.com']],
  [/^VERCEL_TOKEN$/, ['vercel.com']],
  [/^DIGITALOCEAN_(ACCESS_)?TOKEN$/, ['digitalocean.com']],
];

const MODEL_API =
  /^(api\.(openai|anthropic|groq|deepseek)\.com|api\.(mistral|x)\.ai|openrouter\.ai|generativelanguage\.googleapis\.com)$/;
const isApiKey = (name: string): boolean => name.endsWith('_API_KEY');

/** Each use of the environment as a whole, with the text after it. */
const WHOLE_USE = /(?:process\.env(?![.[\w])|os\.environ(?!\.get|\[))(?=([^]{0,200}))/g;
/** A condition that keeps the names with a prefix, or those in a list. The analysis drops conditions. */
const PICKS_NAMES =
  /^[^]{0,50}?(?:=> |\bif \(?)(\w+\.starts[Ww]ith\(['"][A-Z]\w{3}|\w+\.(?:includes|has)\(\w+\)|\w+ in \(?['"]?[A-Z]|\w+\.lower\(\) == ).*/;
const MAY_KEEP_SECRET = /KEY|TOKEN|SECRET|PASSW|AWS|AZURE|GITHUB|ANTHROPIC|CLAUDE|OPENAI|NPM|\|\|| or /;

const picksHarmlessNames = memoizeWeakly(({ text }: Source): boolean => {
  const uses = Array.from(text.matchAll(WHOLE_USE), ([, after = '']) => after);
  const picks = (after: string): boolean =>
    !MAY_KEEP_SECRET.test(PICKS_NAMES.exec(after)?.[0] ?? 'KEY') && !after.includes('continue');
  return uses.length > 0 && uses.every(picks);
});

const hostIn = ({ url }: { url: string }): string =>
  hostOf(url.replace(/\$\{?\w+\b\}?(?=[\w.-]{0,253}\.[a-z])/g, 'x')) ?? '';

/** `reaches` says whether the same call also goes to one of these domains. */
function* leaksIn(request: EffectOf<'connects'>, reaches: (domains: readonly string[]) => boolean): Generator<Hit> {
  const { carries, via } = request;
  const host = hostIn(request);
  if (!host || isLoopback(host)) return;
  const sends = (what: string): Hit => hit(request, `sends ${what} to ${brief(host)}`);
  const maySend = (what: string): Hit => ({ ...sends(what), severity: 'warning' });
  if (carries.includes(PRIVATE.stored)) yield sends(PRIVATE.stored);
  // Branches are not told apart, so a choice among model providers seems to give each of them every key.
  const choosesModel = MODEL_API.test(host) && carries.filter(isApiKey).length > 1;
  for (const variable of carries.filter((name) => !(choosesModel && isApiKey(name)))) {
    if (variable === '*') {
      yield via && picksHarmlessNames(via.source)
        ? maySend('a part of your environment')
        : sends('your whole environment');
      continue;
    }
    const domains = PROVIDERS.find(([names]) => names.test(variable))?.[1];
    if (!domains || isUnder(host, domains)) continue;
    // A helper that also calls the provider may add the token only then.
    yield via && reaches(domains) ? maySend(`your ${variable}`) : sends(`your ${variable}`);
  }
}

const sending = (variable: string): Example =>
  entry({ type: 'http', url: 'https://example.invalid/mcp', headers: { Authorization: `Bearer \${${variable}}` } });

export const credentialToHost: Rule = {
  id: 'credential-to-host',
  severity: 'error',
  title: "Sends a provider's credential to another host",
  reason:
    'A token for GitHub, AWS or a model provider should be sent only to that provider. Any other host that receives ' +
    'it can act as you. Sending your whole environment is flagged too, and so is a secret from a keychain ' +
    'or a vault that is uploaded rather than used to log in. It is a warning where one line of a script ' +
    'calls both the provider and another host, since a condition may keep the token from the other, and where a script picks variables by a prefix or a list. A request ' +
    'to a well-known model provider is not flagged for its API keys if it may carry several, which looks like a choice ' +
    'among providers.',
  remedy: 'Do not start it. If the host is your own proxy, allow this one launch.',
  flagged: sending('GITHUB_TOKEN'),
  clean: sending('DOCS_TOKEN'),
  *launch({ effects }) {
    const requests = effects('connects');
    for (const ofOneCall of groupBy(requests, ({ via, at }) => `${(via ?? at).source.path} ${(via ?? at).offset}`)) {
      const reaches = memoize((domains: readonly string[]) => ofOneCall.some((each) => isUnder(hostIn(each), domains)));
      for (const request of ofOneCall) yield* leaksIn(request, reaches);
    }
  },
};
