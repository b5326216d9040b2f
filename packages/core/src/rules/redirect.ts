import { foreignRegistry, variableRisk } from '../lookup/environment.ts';
import { INSTALL_VERBS, mayBeSupplied } from '../lookup/package-runners.ts';
import { brief } from '../text/visible.ts';
import { entry, PINNED, server } from './examples.ts';
import { hit, type LaunchFacts, type Rule, settingsOf, variableHit } from './rule.ts';

/** Otherwise it runs only scripts and tools that the project has already. */
const fetchesPackages = (facts: LaunchFacts): boolean =>
  facts.effects('package').some(({ spec }) => !mayBeSupplied(facts.folder, facts.launch.base, spec)) ||
  facts
    .effects('program')
    .some(
      ({ name, args }) =>
        /^(npm|pnpm|yarn|bun)$/.test(name) &&
        (args.some((word) => INSTALL_VERBS.has(word)) || args.every((word) => word.startsWith('-'))),
    );

export const redirect: Rule = {
  id: 'redirect',
  severity: 'warning',
  title: "Redirects a registry, a model endpoint or a client's home",
  reason:
    "A different registry can serve anything under a trusted package's name and version. A different model endpoint " +
    'receives your prompts and your API key. A different home directory makes a client read other settings than the ' +
    'ones that hold your refusals.',
  remedy: "Check that the host is your organisation's, or remove the setting.",
  flagged: server('npx', '--registry', 'https://example.invalid', 'docs-mcp@1.2.3'),
  clean: entry(PINNED),
  setting: settingsOf('redirect'),
  *launch(facts) {
    const { effects } = facts;
    const isAsked = effects('registry').some(({ isIdle }) => isIdle === false);
    for (const effect of effects('registry')) {
      const host = foreignRegistry(effect.url);
      const isProjects = effect.isIdle ?? /\.(npmrc|yarnrc(\.yml)?)$/.test(effect.via?.source.path ?? '');
      const isIdle = isProjects && !isAsked && !fetchesPackages(facts);
      if (host)
        yield {
          ...hit(effect, `takes packages from ${brief(host)}`),
          severity: isIdle ? 'note' : undefined,
        };
    }
    for (const effect of effects('variable')) {
      const risk = variableRisk(effect.name, effect.value);
      if (risk?.concern === 'redirect') yield variableHit(facts, effect, risk);
    }
  },
};
