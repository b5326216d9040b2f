// Lists of tools and commands that run without a question.
import { setOf } from '../../model/collections.ts';
import type { Node } from '../../model/tree.ts';
import { count, quoted } from '../../text/visible.ts';
import type { LooseSetting } from './client.ts';
import { approvesAll, isSet, preApproves } from './settings.ts';

/** Every tool, or the shell with no limit on its command, as each client spells it. */
const UNLIMITED =
  /^(\*(:\*)?|(bash|powershell|shell(tool)?|run_shell_command|execute_bash)(\(\s*((\*{1,2}|\*?:\*|\* \*)\s*)?\))?)$/i;

/** Each runs whatever command follows it. */
const PASSES_ON = setOf('env sudo eval exec command xargs nohup time nice');
/** By itself a package runner is too common to warn of, and is left to the note on the list. */
const RUNNER = /^((uv|poetry|pipenv|pdm) run|(pnpm|npm|bundle) exec|npx|bunx) (?=\S)/;
const INTERPRETERS = setOf(
  'sh bash zsh dash ksh fish pwsh powershell cmd node nodejs python py ruby perl php lua osascript',
);
/** After one of these, the next word is the program's text. */
const INLINE_FLAG = /^(-[a-z]{0,2}[ce]|-[pEr]|-pe|--(eval|print)|-command|-encodedcommand|\/[ck]|eval|-)$/i;

/** Whether a command that starts with these words can be any code at all. A named script or module is not. */
export function admitsAnyCode(prefix: string): boolean {
  const words = prefix.replace(RUNNER, '').replace(/["']/g, ' ').trim().split(/\s+/);
  const start = words.findIndex((each) => !PASSES_ON.has(each) && !/^\w+=/.test(each));
  if (start < 0) return words.some((each) => PASSES_ON.has(each) && each !== 'command');
  const [program = '', ...rest] = words.slice(start);
  const name = program
    .replace(/^.*[\\/]|\.exe$/gi, '')
    .toLowerCase()
    .replace(/^python[\d.]+$/, 'python');
  const last = rest.at(-1);
  if (last === undefined) return INTERPRETERS.has(name);
  const takesCode = INTERPRETERS.has(name) || ['bun', 'deno', 'tsx'].includes(name);
  return takesCode && INLINE_FLAG.test(last) && rest.slice(0, -1).every((each) => each.startsWith('-'));
}

/** A whole runtime admits any code too, but is so common that it is only worth knowing. A shell is not one. */
export const isRuntime = (prefix: string): boolean =>
  /^(\S*[\\/])?(node(js)?|python[\d.]*|py|ruby|perl|php|lua)(\.exe)?$/i.test(prefix.replace(RUNNER, '').trim());

/** The start of the commands that a rule such as `Bash(git log:*)` admits. Claude Code takes one with no star as the whole command. */
function prefixOf(rule: string, isBare: boolean): string | undefined {
  const [, tool = '', pattern = isBare ? rule : undefined] =
    /^(bash|powershell|shell(?:tool)?|run_shell_command)\((.*)\)$/is.exec(rule) ?? [];
  if (pattern === undefined || (/^(bash|powershell)$/i.test(tool) && !pattern.includes('*'))) return undefined;
  return pattern.replace(/:?\*["' ]{0,9}$/, '');
}

function rulesIn(text: string): string[] {
  // From each bracket that is never closed, the pattern would search to the end of the text.
  const end = text.lastIndexOf(')') + 1;
  return (text.slice(0, end) + text.slice(end).replaceAll('(', ' ')).match(/[^\s,(]+(\([^)]*\))?/g) ?? [];
}

/** A list of tools or command patterns. With `isBare`, its items are commands with no tool around them. */
export function* approvedTools(root: Node, key: readonly string[], isBare = false): Generator<LooseSetting> {
  const node = root.get(...key);
  const rules = node.items.flatMap((item) =>
    // Front matter also takes one string of rules.
    (node.isArray ? [item.text ?? ''] : rulesIn(item.text ?? '')).map((text) => ({
      text,
      item,
    })),
  );
  const limited = rules.filter(({ text }) => !UNLIMITED.test(text.trim()));
  const open = rules.filter(
    ({ text }) => UNLIMITED.test(text.trim()) || admitsAnyCode(prefixOf(text.trim(), isBare) ?? ''),
  );
  for (const { text, item } of open) {
    const effect = `lets the agent run any command without asking, through ${quoted(text)}`;
    yield {
      kind: 'setting',
      name: key.join('.'),
      key: [...key, text],
      node: item,
      concern: 'approve-everything',
      isIdle: isRuntime(prefixOf(text.trim(), isBare) ?? ''),
      effect,
    };
  }
  if (rules.length > open.length) {
    const effect = `pre-approves ${count(limited.length, 'tool or command pattern')}`;
    yield { kind: 'setting', key, node, concern: 'pre-approved-tools', effect };
  }
}

/** A list of one server's tools. */
export function approvedServerTools(root: Node, key: readonly string[]): LooseSetting[] {
  const node = root.get(...key);
  if (node.value === true || node.items.some((item) => item.value === '*')) {
    return approvesAll(root, key, isSet, "approves every call to this server's tools");
  }
  return preApproves(root, key, isSet, `pre-approves ${count(node.items.length, 'tool')}`);
}

/** Amazon Q's and Kiro's agents have a list of tools, and regular expressions for the shell's commands. */
export function* approvedInAgent(root: Node): Generator<LooseSetting> {
  yield* approvedTools(root, ['allowedTools']);
  const matchesAll = ({ items }: Node): boolean => items.some(({ text = '' }) => /^\^?\.[*+]\$?$/.test(text));
  for (const tool of ['execute_bash', 'shell'])
    yield* approvesAll(
      root,
      ['toolsSettings', tool, 'allowedCommands'],
      matchesAll,
      'lets the agent run any command without asking',
    );
}
