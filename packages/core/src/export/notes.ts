// What an export tells the administrator: the rules that it drops, and where the files mean something else.

import type { Matcher } from '../policy/schema.ts';
import { brief, count, shellWord, visible } from '../text/visible.ts';
import type { Expanded } from './expand.ts';
import type { Plan } from './plan.ts';
import { type Server, serverKey, wordsIn } from './server.ts';

const label = (rule: Matcher): string =>
  visible(JSON.stringify(rule, ['command', 'url', 'package', 'digests', 'definitions']));
const shown = (server: Server): string => visible(wordsIn(server).map(shellWord).join(' '));
const when = (condition: boolean, ...notes: string[]): string[] => (condition ? notes : []);

const WHY_NOT = {
  digest: 'no client can match a digest',
  scoped:
    'it is limited to some repositories, and a client would allow it in all. With --all-folders it is listed, and Pretrust holds the limit',
  unseen: 'clients match whole command lines, and no report has one for it',
  refused: 'a deny rule or an advisory overrules it, or it does not allow any command line seen',
  folder: "it runs a folder's own files, which only a digest can allow",
  variable: 'its address has a variable, and clients compare it once that is filled in',
  unusable: 'every command line seen for it has a masked secret or a variable',
};

/** The allow list holds no command line that a deny rule matches, so it blocks this package without naming it. */
const isCovered = ({ closesServers }: Plan, { rule }: Expanded): boolean => closesServers && 'package' in rule;

function droppedByName({ allowed, named, outnamed }: Plan): string[] {
  return allowed
    .filter((each) => !each.whyNot)
    .filter(
      ({ choices }) => !named.some(({ server }) => choices.some((it) => serverKey(it.server) === serverKey(server))),
    )
    .map((each) => {
      const lost = outnamed.find(({ from }) => from === each);
      const why = lost
        ? `another rule has the name "${brief(lost.name)}"; give it an "exportAs" of its own`
        : each.choices.length === 0
          ? 'they take no wildcard or variable, and no report declares it without one'
          : 'they need a name other than "mcp"; give it an "exportAs", or pass --from with a report that names it';
      return `allow ${label(each.rule)} is blocked in Codex and Gemini CLI: ${why}.`;
    });
}

export function droppedIn(plan: Plan): string[] {
  const { policy, allowed, denied, closesServers, closesHooks } = plan;
  const mayBeHooks = policy.allow.filter((rule) => 'digests' in rule || 'definitions' in rule);
  return [
    ...allowed.flatMap(({ rule, whyNot }) =>
      whyNot ? [`allow ${label(rule)} is blocked by the exported lists: ${WHY_NOT[whyNot]}.`] : [],
    ),
    ...droppedByName(plan),
    ...when(
      closesHooks && !closesServers,
      ...mayBeHooks.map((rule) => `allow ${label(rule)} is blocked if it is a hook: ${WHY_NOT.digest}.`),
    ),
    ...denied.flatMap((each) =>
      each.whyNot && !isCovered(plan, each)
        ? [`deny ${label(each.rule)} is enforced only by Pretrust: ${WHY_NOT[each.whyNot]}.`]
        : [],
    ),
  ];
}

/** The likeliest mistake, and the one that stops everybody's servers. */
export function alarmIn({ allowed, hasReports }: Plan): string | undefined {
  const packages = allowed.filter(({ rule }) => 'package' in rule);
  const unseen = packages.filter(({ whyNot }) => whyNot === 'unseen').length;
  if (unseen === 0) return undefined;
  const which = unseen > 1 && unseen === packages.length ? 'all ' : '';
  const fix = hasReports
    ? 'Add to --from a report from a machine that uses them'
    : 'Collect the output of "pretrust audit --format json" or "pretrust scan --format json" and pass it with --from';
  return `The exported lists BLOCK ${which}${count(unseen, 'package')} that the policy allows. ${fix}, or allow each by "command".`;
}

function notesOnRules(plan: Plan): string[] {
  const { policy, allowed, denied, named, outnamed } = plan;
  const each = (list: string, rules: readonly Expanded[]): string[] =>
    rules.flatMap(({ rule, servers, unusable }) => [
      ...when(
        servers.length > 0 && 'package' in rule,
        `${list} ${label(rule)} became ${count(servers.length, 'command line')}, Windows spellings included. Clients match no other.`,
      ),
      ...when(
        servers.length > 0 && unusable > 0,
        `${list} ${label(rule)} leaves out ${count(unusable, 'command line')} with a masked secret or a variable.`,
      ),
      ...when(
        servers.length > 0 && rule.expires !== undefined,
        `${list} ${label(rule)} expires after ${rule.expires}, and clients know no dates. Export again then.`,
      ),
      ...when(
        servers.length > 0 && rule.repositories !== undefined,
        list === 'deny'
          ? `Allows less than your policy: deny ${label(rule)} is limited to some repositories, and clients apply it in all.`
          : `Allows more than your policy: allow ${label(rule)} is listed for all folders. Only Pretrust limits it to its repositories, so an agent that is started without Pretrust can run it anywhere. It stays blocked in Gemini CLI, which would start it everywhere.`,
      ),
    ]);
  return [
    ...each('allow', allowed),
    ...each('deny', denied),
    ...denied
      .filter((it) => it.whyNot && isCovered(plan, it))
      .map(({ rule }) => `deny ${label(rule)} has no entry of its own. The allow lists block it.`),
    ...(['allow', 'deny'] as const).flatMap((list) =>
      policy.expired[list].map((rule) => `${list} ${label(rule)} has expired, and is left out.`),
    ),
    ...named
      .filter(({ from: { rule } }) => !rule.repositories)
      .filter(({ from: { rule } }) => 'package' in rule || ('url' in rule && rule.url.includes('*')))
      .map(
        ({ name, server }) =>
          `Check this, which comes from a report: Gemini CLI will start "${brief(name)}" as ${shown(server)}`,
      ),
    ...outnamed
      .filter(
        (lost) => !named.some(({ name, server }) => name === lost.name && serverKey(server) === serverKey(lost.server)),
      )
      .map(
        ({ name, server }) =>
          `Allows less than your policy: Codex and Gemini CLI take one server for each name, so "${brief(name)}" is not allowed as ${shown(server)}`,
      ),
  ];
}

export function notesIn(plan: Plan, withVscodeDenyList: boolean): string[] {
  const { policy, allowed, denied, named, closesServers, closesHooks } = plan;
  const hasCommand = (rules: readonly Expanded[]): boolean =>
    rules.some(({ servers }) => servers.some((server) => 'command' in server));
  return [
    ...notesOnRules(plan),
    ...when(
      hasCommand(denied),
      'Allows more than your policy: clients deny a command only as listed, while Pretrust also denies it with more arguments or inside a wrapper.',
    ),
    ...when(
      hasCommand(allowed),
      "Allows more than your policy: clients match an allowed command without looking at its environment or the folder's files, which Pretrust does.",
    ),
    ...when(
      named.length > 0,
      'Allows more than your policy: Gemini CLI allows by name, so the allowed servers are defined in its system settings. They start in every project, and their tools are approved.',
      'Allows less than your policy: Gemini CLI skips such a server if users can write to its program or script, and gives it none of the headers or variables that a folder declares.',
    ),
    closesServers
      ? "Only the exported allow lists count. They also switch off users' own servers and those of plugins and extensions, unless listed."
      : 'Users may approve servers, so no allow list is exported, and no rule for Codex or Gemini CLI, which have no deny list by command.',
    closesHooks
      ? "Only managed hooks run in Claude Code, Codex, Copilot CLI and VS Code, and none in Gemini CLI. That also switches off users' own hooks, those of plugins and those that the policy allows."
      : 'Users may approve hooks, so the export leaves them alone.',
    ...when(
      withVscodeDenyList,
      "ChatDeniedMcpServers takes VS Code's deny list away from the extension, which will say that it is not enforced.",
    ),
    ...when(
      !withVscodeDenyList && denied.some(({ servers }) => servers.length > 0),
      'In VS Code the extension enforces the deny rules. --vscode-deny-list puts them into its policy instead.',
    ),
    ...when(
      policy.requireAutostartNever || policy.requireStrictMode,
      'No client policy covers autostart or strict mode. The extension applies them.',
    ),
    'Helpers and tasks are not covered by any export.',
  ];
}
