import { hostOf, isLoopback } from '../text/hosts.ts';
import { brief } from '../text/visible.ts';
import { entry } from './examples.ts';
import { KEY } from './fingerprint-keys.ts';
import { hit, type Rule } from './rule.ts';

export const plainHttp: Rule = {
  id: 'plain-http',
  severity: 'warning',
  title: 'Connects over plain HTTP',
  reason:
    'Anyone on the network can read the headers and rewrite the tools that the model is offered. Addresses on ' +
    'this machine are not findings.',
  remedy: 'Use an `https` address.',
  flagged: entry({ type: 'http', url: 'http://docs.example.invalid/mcp' }),
  clean: entry({ type: 'http', url: 'http://127.0.0.1:3000/mcp' }),
  launch: ({ effects }) =>
    effects('connects').flatMap((effect) => {
      const host = effect.mcp && /^\s*(http|ws):/i.test(effect.url) ? hostOf(effect.url.trim()) : undefined;
      return host && !isLoopback(host)
        ? hit(effect, KEY.plainHttp(brief(host)), `connects to ${brief(host)} without encryption`)
        : [];
    }),
};
