import { packageText } from '../packages/names.ts';
import { brief } from '../text/visible.ts';
import { type Hit, notesOn, type Rule } from './rule.ts';

export const maliciousPackage: Rule = {
  id: 'malicious-package',
  severity: 'error',
  title: 'Runs a package that is known to be malicious',
  reason:
    'An advisory lists this package, in this registry and at this version, and a launch runs it or a lockfile names it. ' +
    'A launch with no exact version is an error if a listed release could be what runs, and an earlier approval then no ' +
    'longer holds. If its range or a fixed release rules that out, it is a warning. The rule needs a list, which ' +
    '`pretrust advisories update` fetches.',
  remedy:
    'Do not start or install it; pin a release that is not listed. If it has run, read the advisory and rotate the credentials that it could reach.',
  flagged: 'An advisory lists `docs-mcp` on npm from version 1.0.16 on, and a server runs `npx docs-mcp`.',
  clean: 'The server runs `npx docs-mcp@1.0.15`, or the package of that name on PyPI.',
  launch: ({ advisories, effects }) =>
    advisories.map(({ id, package: found, release, mayRun }): Hit => {
      const { at, via } = effects('package').find(({ spec }) => spec.toLowerCase().includes(found.name)) ?? {};
      const [runs, advisory] = [`runs ${brief(packageText(found))}`, `the advisory ${brief(id)} calls`];
      const message = release
        ? `${runs} with no exact version, and ${advisory} its release ${brief(release)} malicious${mayRun ? ', which could be what runs' : ''}, so pin it`
        : `${runs}, which ${advisory} malicious`;
      return { key: `is listed in ${id}`, message, at, via, severity: mayRun ? 'error' : 'warning' };
    }),
  files: notesOn('malicious-dependency'),
};
