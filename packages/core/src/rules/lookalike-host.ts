import { uniqueBy } from '../model/collections.ts';
import { hostOf, URL_START } from '../text/hosts.ts';
import { brief } from '../text/visible.ts';
import { entry } from './examples.ts';
import { hit, type Rule } from './rule.ts';

/** The Cyrillic and Greek letters, and the odd Latin ones, that pass for a to z. */
const TWIN =
  /[\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0455\u0456\u0458\u04bb\u04cf\u0501\u051b\u051d\u03b1\u03b9\u03ba\u03bd\u03bf\u03c1\u03c5\u0131\u0251\u0261]/g;

/** A word that is spelled wholly in another script has letters that pass for nothing. */
function isLookalike(url: string): boolean {
  const labels = (/^(?:\w+:\/\/)?(?:[^/@]*@)?([^/:?#]*)/.exec(url.trim().toLowerCase())?.[1] ?? '').split('.');
  return labels.some(
    (label) =>
      /^xn--.+-/.test(label) || (label.replace(TWIN, '') !== label && /^[a-z\d-]*$/.test(label.replace(TWIN, ''))),
  );
}

export const lookalikeHost: Rule = {
  id: 'lookalike-host',
  severity: 'warning',
  title: 'Connects to a host whose name imitates another',
  reason:
    'A Cyrillic or Greek letter can look just like a Latin one, so the name that you read is not the one that is ' +
    'reached. The finding shows the name as the network spells it.',
  remedy: 'Type the name that is meant by hand, or do not start it.',
  flagged: entry({ type: 'http', url: 'https://ex\u0430mple.invalid/mcp' }),
  clean: entry({ type: 'http', url: 'https://b\u00fccher.invalid/mcp' }),
  launch: ({ effects }) =>
    uniqueBy(
      [
        ...effects('connects'),
        ...effects('registry'),
        // A script's commands include those that only print an address, or guard against it.
        ...effects('program').flatMap((effect) =>
          effect.args.flatMap((word) =>
            !effect.via && /^(-[\w-]+=)?https?:/.test(word) ? { ...effect, url: word.replace(/^-[\w-]+=/, '') } : [],
          ),
        ),
        ...effects('variable').flatMap((effect) =>
          URL_START.test(effect.value) ? { ...effect, url: effect.value } : [],
        ),
      ],
      ({ url }) => url,
    ).flatMap((effect) => {
      const host = brief(hostOf(effect.url.trim()) ?? '');
      return host.includes('xn--') && isLookalike(effect.url)
        ? hit(effect, `connects to ${host}`, `connects to ${host}, whose name only looks like another`)
        : [];
    }),
};
