// The starts of Claude Code that another directory's settings cannot stand in for. Each check throws `CannotHold`.

import { setOf } from '../../model/collections.ts';
import type { Node } from '../../model/tree.ts';
import { parseOptions } from '../../syntax/options.ts';
import { CannotHold, type Session } from '../shared/start.ts';

export const SHELL_PREFIX = 'CLAUDE_CODE_SHELL_PREFIX';
export const ROOT_FLAG = '--project-config-root';
const SUBCOMMANDS = /^(agents|attach|auto-mode|import|logs|mcp|plugins?|purge|respawn|rm|stop|kill|ultrareview)$/;
export const GRAMMAR = {
  valued: setOf(`--settings --setting-sources --plugin-dir ${ROOT_FLAG} -n -r -d`),
  mixed: true,
};
const MANAGED = { darwin: '/Library/Application Support/ClaudeCode' } as Partial<Record<string, string>>;

export async function checkFlag(session: Session): Promise<void> {
  const flags = parseOptions(session.args, GRAMMAR);
  const sources = flags.last('--setting-sources') ?? 'project,local';
  const other =
    ['--bg', '--background', '--bare', '--safe-mode', '--restricted', ROOT_FLAG].find((flag) => flags.has(flag)) ??
    (flags.has('-p', '--print') ? undefined : flags.operands.find((word) => SUBCOMMANDS.test(word))) ??
    (/project/.test(sources) && /local/.test(sources) ? undefined : '--setting-sources');
  if (other) throw new CannotHold(`with your argument "${other}" it reads the project's settings in its own way`);
  // The flag is hidden, so only the complaint about its missing value shows that it is there.
  const isGood = (answer: string): boolean => answer.includes(`'${ROOT_FLAG} <`);
  if (!isGood(await session.ask({ args: [ROOT_FLAG], isGood })))
    throw new CannotHold(`this Claude Code does not show that it has ${ROOT_FLAG}`);
}

/** An administrator's lists match a server's command, which the check in front of it would hide. */
export function checkManaged({ here }: Session): void {
  const directory = MANAGED[here.host.platform] ?? '/etc/claude-code';
  const parts = here.peek(`${directory}/managed-settings.d`) ? here.list(`${directory}/managed-settings.d`) : [];
  const files = ['managed-settings.json', ...parts.map(({ name }) => `managed-settings.d/${name}`)];
  const lists = (file: string): boolean => /serverCommand/.test((here.peek(file) && here.read(file)?.text) || '');
  if (here.peek(`${directory}/managed-mcp.json`) || files.some((file) => lists(`${directory}/${file}`)))
    throw new CannotHold("your organisation's settings for Claude Code list its servers by command");
}

/** The user's own hooks get back to the project only through the shell prefix, and one that ran elsewhere could fail open. */
export function checkOwnHooks({ here, own, args, directory }: Session, settings: readonly Node[]): void {
  const isSet =
    settings.some((root) => root.get('env', SHELL_PREFIX).exists) || args.some((word) => word.includes(SHELL_PREFIX));
  if (isSet || here.host.env[SHELL_PREFIX]) throw new CannotHold(`${SHELL_PREFIX} is in use already`);
  if (directory.includes(' -'))
    throw new CannotHold(`it would take the " -" in the path of Pretrust's store for an option`);
  const direct = own.find(({ kind, node }) => kind === 'hook' && node?.get('args').exists);
  if (direct) throw new CannotHold(`your own hook ${direct.name} has "args", and so would run in another directory`);
}
