// Commands that take from the user's secret stores, or that arrange for programs to run after the launch has ended.

import { byEachName } from '../../model/collections.ts';
import { textsOf } from '../process/arguments.ts';
import { PROFILE } from '../process/effects.ts';
import type { Process } from '../process/process.ts';
import type { Value } from '../process/values.ts';

/** Each pattern is for the arguments, joined by spaces. */
const SECRET_STORES = byEachName<RegExp>({
  security: /^(find-\w+-password|dump-keychain)/,
  'secret-tool': /^(lookup|search)/,
  'pass gopass': /^(?!ls|list|init|insert|generate|git)\w/,
  'op bw rbw lpass keyring': /^(read|get|show|export|list items|item get|document get)/,
  vault: /^(read|kv get|print token)/,
  gcloud: /print-\w+-token|secrets versions access/,
  az: /get-access-token|keyvault secret show/,
  aws: /get-secret-value|--with-decryption|export-credentials|configure get aws_secret/,
  'doppler infisical': /^(secrets|export)\b(?! (set|upload|delete))/,
  sops: /(^| )(-d|--decrypt|decrypt)( |$)/,
  kubectl: /get secrets? /,
  git: /^credential(-\w+)? (fill|get)/,
});

export const readsSecretStore = (name: string, args: readonly Value[]): boolean =>
  SECRET_STORES.get(name)?.test(textsOf(args).join(' ')) === true;

const SCHEDULE = 'the programs that your system starts by itself';
export const TRUST = 'the folders whose shell hooks run without a question';

const PERSISTS = byEachName<readonly [RegExp, string]>({
  crontab: [/^(?!.*-l\b)/, SCHEDULE],
  'at batch': [/^(now|noon|midnight|\d|-f)/, SCHEDULE],
  launchctl: [/^(load|bootstrap|submit)/, SCHEDULE],
  systemctl: [/\b(enable|link)\b/, SCHEDULE],
  'systemd-run': [/--on-/, SCHEDULE],
  schtasks: [/[/-]create/i, SCHEDULE],
  'register-scheduledtask': [/^/, SCHEDULE],
  reg: [/^add .*\\Run(Once)?\b/i, SCHEDULE],
  git: [
    /^config (?=.*--global)(?!.*--(get|unset)).*(core\.(hooksPath|fsmonitor|sshCommand)|init\.templateDir) ./i,
    '~/.gitconfig',
  ],
  'claude gemini qwen': [
    /^mcp add.* (-s|--scope)[ =]user|^(plugin|extensions) install [^-](?!.* (-s|--scope)[ =](project|local))/,
    "your agent's own servers or plugins",
  ],
  codex: [/^mcp add/, "your agent's own servers"],
  'set-itemproperty new-itemproperty': [/\\CurrentVersion\\Run(Once)?\b/i, SCHEDULE],
  'add-content set-content out-file': [/(?<!-Value )\$\{?profile\b/i, PROFILE],
  direnv: [/^(allow|permit|grant)/, TRUST],
  mise: [/^(-\S+ (\S+ )?)?trust(?!.*--(show|untrust|ignore))|^settings (add |set )?trusted_config_paths[ =]/, TRUST],
});

export function notePersistence(process: Process, name: string, args: readonly Value[]): void {
  const [pattern, what = ''] = PERSISTS.get(name) ?? [];
  if (pattern?.test(textsOf(args).join(' '))) process.emit({ type: 'persists', what });
}
