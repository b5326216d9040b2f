// Each client's own managed files, from the one policy.
import { uniqueBy } from '../model/collections.ts';
import type { Host } from '../model/host.ts';
import type { AdvisoryList } from '../packages/advisories.ts';
import type { Policy } from '../policy/schema.ts';
import type { Expanded } from './expand.ts';
import { judgeFor } from './judge.ts';
import { codexRequirements, geminiSettings } from './named.ts';
import { alarmIn, droppedIn, notesIn } from './notes.ts';
import { type Plan, planOf } from './plan.ts';
import type { Sighting } from './reports.ts';
import { serverKey } from './server.ts';
import { vscodeFiles } from './vscode.ts';

export interface ExportOptions {
  /** Undefined when no reports were given. */
  readonly sightings?: readonly Sighting[] | undefined;
  readonly advisories?: readonly AdvisoryList[] | undefined;
  /** Lists the servers of the allow rules that are limited to some repositories. Only Pretrust then holds that limit. */
  readonly forAllFolders?: boolean | undefined;
  readonly withVscodeDenyList?: boolean | undefined;
}

export interface Export {
  /** By path below the output folder. */
  readonly files: Readonly<Record<string, string>>;
  /** A sentence for each rule that the files, or those of some client, do not carry out. */
  readonly dropped: readonly string[];
  /** Set when the lists block allowed packages for want of reports. */
  readonly alarm: string | undefined;
  /** Where a rule means something else in a client. */
  readonly notes: readonly string[];
}

/** These are written only for a policy that keeps servers or hooks from users. */
export const NAMED_FILES = { codex: 'codex/requirements.toml', gemini: 'gemini/settings.json' } as const;

const json = (value: unknown): string => `${JSON.stringify(value, undefined, 2)}\n`;

const entriesOf = (rules: readonly Expanded[]): object[] =>
  uniqueBy(
    rules.flatMap(({ servers }) => servers),
    serverKey,
  ).map((server) => ('url' in server ? { serverUrl: server.url } : { serverCommand: server.command }));

function filesOf(plan: Plan, withVscodeDenyList: boolean): Export['files'] {
  const { policy, closesServers, closesHooks } = plan;
  const [allowed, denied] = [entriesOf(plan.allowed), entriesOf(plan.denied)];
  const named = closesServers ? plan.named : undefined;
  const managed = {
    ...(closesServers && { allowedMcpServers: allowed }),
    // An empty list could replace one that the organisation already has.
    ...(denied.length > 0 && { deniedMcpServers: denied }),
    ...(closesHooks && { allowManagedHooksOnly: true }),
  };
  const extensions = policy.allowedExtensions && [...policy.allowedExtensions, 'pretrust.pretrust'];
  return {
    // A policy value overrides the user's setting, so `ChatMCP: all` would undo a stricter choice.
    ...vscodeFiles({
      ...(extensions && { AllowedExtensions: JSON.stringify(Object.fromEntries(extensions.map((id) => [id, true]))) }),
      ...(closesServers && allowed.length === 0 && { ChatMCP: 'none' }),
      ChatToolsAutoApprove: false,
      ...(closesServers && { ChatAllowedMcpServers: JSON.stringify(allowed), ChatAllowManagedMcpServersOnly: true }),
      ...(withVscodeDenyList && { ChatDeniedMcpServers: JSON.stringify(denied) }),
      ...(closesHooks && { ChatAllowManagedHooksOnly: true }),
    }),
    'claude/managed-settings.json': json({ ...managed, ...(closesServers && { allowManagedMcpServersOnly: true }) }),
    // With that switch, Copilot CLI starts none of a folder's servers, not even those on the list.
    'copilot/managed-settings.json': json(managed),
    ...((closesServers || closesHooks) && {
      [NAMED_FILES.codex]: codexRequirements(named, closesHooks),
      // Gemini CLI starts what its system settings define in every folder, where Pretrust could not hold a limit.
      [NAMED_FILES.gemini]: json(
        geminiSettings(
          named?.filter(({ from }) => !from.rule.repositories),
          closesHooks,
        ),
      ),
    }),
  };
}

export function exportPolicy(host: Host, policy: Policy, options: ExportOptions = {}): Export {
  const plan = planOf(policy, options.sightings, judgeFor(host, policy, options.advisories), options.forAllFolders);
  const withVscodeDenyList = options.withVscodeDenyList === true && plan.denied.some(({ whyNot }) => !whyNot);
  return {
    files: filesOf(plan, withVscodeDenyList),
    dropped: droppedIn(plan),
    alarm: alarmIn(plan),
    notes: notesIn(plan, withVscodeDenyList),
  };
}
