// The set-ups that people really have. A value must match as a whole, so that a lookalike does not pass.

import { programName } from '../lookup/executables.ts';
import { ownSource } from '../lookup/project.ts';
import { setOf } from '../model/collections.ts';
import type { Launch } from '../model/launch.ts';
import type { Effect } from './process/effects.ts';
import type { Trace } from './process/process.ts';

const PATH = String.raw`(?:[\w~.@/:\\-]+|"[\w~.@/:\\ -]+"|'[\w~.@/:\\ -]+')`;
const usual = (keys: RegExp, ...values: readonly string[]) => ({
  keys,
  values: new RegExp(`^(?:${values.join('|')})$`),
});

/** Flags are listed too: `ssh -F`, `delta --pager`, `less +cmd` and `vim -c` all run other programs. */
const VALUES = [
  usual(
    /^filter\.|\.textconv$/,
    'git[- ]lfs (clean|smudge( --skip)?)( --)? %f',
    'git[- ]lfs filter-process( --skip)?',
    String.raw`git-crypt (clean|smudge|diff)( --key-name=[\w-]+)?`,
    String.raw`(python[\d.]* -m )?nbstripout( -t| --(keep|drop|strip)-[a-z-]+)*`,
    'jupyter nbconvert( --(clear-output|ClearOutputPreprocessor.enabled=True|to[= ]notebook|stdin|stdout|log-level=ERROR))+',
    'git[- ]annex (smudge( --clean)? -- %f|filter-process)',
    'cat',
  ),
  usual(
    /\.textconv$/,
    'exiftool',
    'strings',
    'hexdump( -v)?( -C)?',
    'xxd',
    'pdftotext',
    'zcat',
    'unzip -c -a',
    'sops (-d|decrypt)',
    'ansible-vault view',
    String.raw`pandoc (--to=|-t )\w+`,
    'plutil -convert xml1 -o -',
  ),
  usual(/^diff\.(external|.*\.command)$/, 'difft', 'git-nbdiffdriver diff'),
  usual(
    /pager|^interactive\.difffilter$/,
    String.raw`(diff-so-fancy \| |diff-highlight \| )?(less( -[+]?[FRXSKMNIirmnqeEwJ]+| -x\d+| --tabs=\d+| --(quit-if-one-screen|no-init|mouse|RAW-CONTROL-CHARS))*|more|most|cat|bat( -p| --plain)?)`,
    'delta( --(color-only|dark|light|side-by-side|line-numbers|navigate|diff-so-fancy|diff-highlight|syntax-theme[= ](\\w+|"[\\w ()-]+")))*',
    'diff-so-fancy( --patch)?',
    'diff-highlight',
  ),
  usual(
    /editor$/,
    'n?vim?( -f)?',
    'nano( -w)?',
    'emacs(client)?( -nw| -t)?',
    'hx|micro|notepad|true|interactive-rebase-tool',
    '(code|code-insiders|codium|cursor|zed|subl|mate|idea)( -n| --wait| -w)+',
  ),
  usual(/^gpg\./, 'gpg2?|gpgsm|ssh-keygen|op-ssh-sign|gitsign|smimesign'),
  usual(
    /^core\.sshcommand$/,
    '(tortoise)?plink( -batch)?',
    String.raw`ssh( -i ?${PATH}| -p ?\d+| -l [\w.-]+| -[46aqTvx]| -F ?(/dev/null|none)| -o ?["']?(IdentitiesOnly|IdentityFile|IdentityAgent|AddKeysToAgent|UseKeychain|BatchMode|ConnectTimeout|ServerAliveInterval|PreferredAuthentications|StrictHostKeyChecking|User|Port)[= ][\w~.@/-]+["']?)*`,
  ),
  usual(
    /^credential\./,
    String.raw`git[ -]credential-(manager(-core)?|osxkeychain|wincred|libsecret|gnome-keyring|oauth|gcloud\.sh|store( --file[= ]~/[\w./-]*credentials[\w.-]*)?|cache( --timeout[= ]\d+)?)`,
    '(gh|glab) auth git-credential',
    String.raw`aws( --profile [\w-]+)? codecommit credential-helper \$@`,
  ),
  usual(
    /^merge\./,
    'true',
    'false',
    'git-nbmergedriver merge( %[OABLP])+',
    'mergiraf merge --git( -[sxypl])?( %[OABSXYPL]| -[sxypl])+',
  ),
  usual(/^remote\..*pack$/, 'git[- ](upload|receive)-pack'),
  usual(/^(remote|branch|url|submodule)\./, 'git-remote-(https?|hg|gcrypt|codecommit|keybase|s3|annex)'),
];

/** Whether a config value is a well-known tool that is installed on the machine, not shipped in the folder. */
export function isOrdinaryValue(launch: Launch, { effects, folder }: Trace): boolean {
  const [, double, single, bare = '', rest = ''] =
    /^(?:"([^"$`]*)"|'([^']*)'|((?:[\w./:@+-]|\\ )+))( .*)?$/s.exec(launch.declared.command?.text ?? '') ?? [];
  const program = (double ?? single ?? bare.replaceAll('\\ ', ' ')).replaceAll('\\', '/');
  const installed =
    /^(\/(?!proc\/|dev\/|tmp\/|\/)|[A-Za-z]:\/)/.test(program) &&
    !/\/\.\.?\//.test(program) &&
    !folder.reallyOwns(program);
  if (program.includes('/') && !installed) return false;
  const value = program.replace(/^.*\/|\.exe$/g, '') + rest;
  return (
    VALUES.some(({ keys, values }) => keys.test(launch.name) && values.test(value)) &&
    !effects.some(({ type }) => type === 'script')
  );
}

const MANAGERS = /^(git-lfs|lefthook(\.\w+)?|pre[-_]commit|prek|overcommit|husky-run|.*\/lefthook-plugin)$/;
/** What the stubs use to find their manager. What these start is an effect of its own. */
const PLUMBING = setOf('sh bash env exec command which dirname basename echo printf uname tr pwd cat');
const RUNNERS = setOf('npx yarn pnpm bundle go swift mint uv mise devbox python');
const DISPATCHERS =
  /(\/_\/(h|husky\.sh)|\/node_modules\/(?:(?!\/node_modules\/|lefthook).)*lefthook.*|\/(\.?venv)\/bin\/python[\d.]*)$/;

function managerIn(effect: Effect): string | undefined {
  if (effect.type !== 'program') return undefined;
  const operands = RUNNERS.has(effect.name) ? effect.args.slice(0, 7) : [];
  const words = effect.name === 'git' ? [`git-${effect.args[0]}`] : [effect.name, ...operands];
  return words.map((word) => word.replace(/^-m/, '')).find((word) => MANAGERS.test(word));
}

/**
 * For a hook file that only hands over to a hook manager, the manager; an empty name when it finds nothing to run.
 * Stubs change with every release, so they are known by what they do, not by their text.
 */
export function hookManagerOf(launch: Launch, { effects, written, outside, folder }: Trace): string | undefined {
  const harmless = (effect: Effect): boolean => {
    if (effect.type === 'script')
      return !effect.exists || effect.path === launch.file || DISPATCHERS.test(effect.path.replaceAll('\\', '/'));
    if (effect.type === 'unknown') return /\$(LEFTHOOK_BIN|SIMPLE_GIT_HOOKS_RC)\b/.test(effect.reason);
    if (effect.type !== 'program') return effect.type !== 'inline-code' && effect.type !== 'runs-payload';
    const tidiesName =
      effect.name === 'sed' && effect.args.every((arg) => /^s\/\w+\/\w+\/(;s\/\w+\/\w+\/)*$/.test(arg));
    const asksGit = effect.name === 'git' && effect.args[0] === 'rev-parse';
    const isSelf = launch.name === `${effect.name} hook` && effect.via === undefined;
    const isManager = effect.name === '$lefthook_bin' || managerIn(effect) !== undefined;
    return PLUMBING.has(effect.name) || tidiesName || asksGit || isSelf || isManager;
  };
  // What lies hidden in the home is the user's own set-up, and a program has been judged by its name.
  const isKnownOutside = (path: string): boolean =>
    DISPATCHERS.test(path.replaceAll('\\', '/')) ||
    /^\.\w/.test(folder.relative(path, folder.host.home)) ||
    effects.some((effect) => effect.type === 'program' && effect.name === programName(path)) ||
    path === launch.file ||
    !folder.peek(path);
  if (!launch.git?.elsewhere && !ownSource(folder, launch.file)) return undefined;
  const { text } = launch.span.source;
  const isShell = /^(#!\s*\S*\/(env +)?(ba|da|z)?sh( -\w+)?\s|(?!#!))/.test(text) && !text.includes('\0');
  if (!isShell || written.size > 0 || !effects.every(harmless) || ![...outside].every(isKnownOutside)) return undefined;
  return effects.map((effect) => effect.via && managerIn(effect)).find(Boolean) ?? '';
}
