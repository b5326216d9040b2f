// Languages that have no parser here: PowerShell's expressions, Ruby, Perl, PHP and the rest. They are read statement by
// statement, for code that is fetched or decoded and then run.

import { hostOf } from '../../text/hosts.ts';
import { PROFILE } from '../process/effects.ts';
import type { Code, Process } from '../process/process.ts';
import { DECODED, holding, literal, type Payload } from '../process/values.ts';

const anyOf = (words: string): RegExp =>
  new RegExp(`(?<![\\w$@-])(?:${words.trim().split(/\s+/).join('|')})(?![\\w-])`, 'i');

const DOWNLOADS = anyOf(`iwr irm invoke-webrequest invoke-restmethod download(?:string|data|file) LWP curl wget`);
/** These read an address only when they are given one. */
const OPENS = anyOf('open get read request file_get_contents fopen');
const DECODES = anyOf('base64_decode decode_base64 \\w*decode64 gzinflate frombase64string');
const EVALUATES = anyOf('eval instance_eval class_eval iex invoke-expression scriptblock\\]::create');
const STARTS = anyOf(
  'system systemlist jobstart termopen (?:async-)?shell-command(?:-to-string)? exec popen spawn shell_exec passthru execute',
);
const READS = anyOf('open read readlines file_get_contents readalltext copy');
const CONNECTS = anyOf('connect fsockopen TCPSocket tcpclient');
const WIRED = /\b(dup2|fileno|STDIN|getstream)\b|<&\d/i;
const A_SHELL = /\b((ba|z|da)?sh|cmd|powershell|iex|invoke-expression)\b/i;

/** In a row of escaped quotes only the first may open a string, or each would search for its end. */
const PIECE =
  /(?<comment><#[^]*?(?:#>|$(?![^]))|(?<![$\w])#.*)|(?<string>"(?<!\\"[^"]{0,200}\\")(?:[^"\\]|\\[^]){0,5000}"|'(?<!\\'[^']{0,200}\\')(?:[^'\\]|\\.){0,5000}')|(?<end>[;\n])/g;

interface Statement {
  readonly offset: number;
  /** Without its comments and strings. */
  code: string;
  readonly strings: string[];
}

function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let current: Statement = { offset: 0, code: '', strings: [] };
  let from = 0;
  for (const { groups = {}, index, 0: piece } of text.matchAll(PIECE)) {
    current.code += `${text.slice(from, index)} `;
    from = index + piece.length;
    if (groups.string) current.strings.push(piece.slice(1, -1));
    if (!groups.end || /[|(,.`]\s{0,9}$/.test(current.code.slice(-10))) continue;
    statements.push(current);
    current = { offset: from, code: '', strings: [] };
  }
  return [...statements, { ...current, code: current.code + text.slice(from) }];
}

export function runUnparsed(process: Process, { language, text, source, stdin }: Code): void {
  const held = new Map<string, Payload>();
  /** The functions that evaluate something, which may be their argument. */
  const evaluators = new Set<string>();
  let inside: string | undefined;
  let depth = 0;
  if (stdin?.payload) for (const name of ['stdin', '_']) held.set(name, stdin.payload);
  for (const { offset, code, strings } of statementsOf(text)) {
    const here = (): Process => process.at(undefined, source?.span(offset, code.length));
    const url = [...strings, code].map((part) => /https?:\/\/[^\s'")]+/.exec(part)?.[0]).find(Boolean);
    const names = [/\w+/g, /\w+-\w+/g].flatMap((name) => code.toLowerCase().match(name) ?? []);
    const payload: Payload | undefined =
      DOWNLOADS.test(code) || (url && OPENS.test(code))
        ? { kind: 'download', host: url && hostOf(url) }
        : DECODES.test(code)
          ? DECODED
          : names.map((name) => held.get(name)).find(Boolean);
    const assigned = /^\s*(?:my |local )?\$?(\w+)\s*[+.]?=(?!=)/.exec(code)?.[1];
    if (payload && assigned) held.set(assigned.toLowerCase(), payload);
    // A function is taken to give whatever its body fetches or decodes.
    const defined = /\b(?:function|def|sub)\s+([\w-]+)/i.exec(code)?.[1]?.toLowerCase();
    if (defined) [inside, depth] = [defined, 0];
    if (payload && inside && !/outfile|downloadfile/i.test(code)) held.set(inside, payload);
    const evaluates =
      EVALUATES.test(code) || (!defined && evaluators.has(/[\w-]+/.exec(code)?.[0].toLowerCase() ?? ''));
    if (evaluates && inside) evaluators.add(inside);
    depth += code.split('{').length - code.split('}').length;
    if ((code.includes('}') && depth <= 0) || /^end\b/.test(code)) inside = undefined;
    if (payload && (evaluates || (STARTS.test(code) && strings.length === 0 && language === 'other')))
      here().emit({ type: 'runs-payload', payload });
    if (payload && strings[1] && /downloadfile/i.test(code)) process.write(literal(strings[1]), holding(payload));

    if (language === 'powershell' && />\s?\$profile\b/i.test(code)) here().emit({ type: 'persists', what: PROFILE });
    if (language === 'other' && STARTS.test(code) && strings[0]) here().runCode('shell', literal(strings.join(' ')));
    if (READS.test(code) && strings[0])
      here().emit({
        type: 'reads',
        path: (/\bhome\b/i.test(code) ? ['~', ...strings] : strings.slice(0, 1)).join('/'),
      });
    const near = text.slice(Math.max(0, offset - 500), offset + 1000);
    if (CONNECTS.test(code) && WIRED.test(near) && A_SHELL.test(near))
      here().emit({ type: 'runs-payload', payload: { kind: 'socket', host: strings.map(hostOf).find(Boolean) } });
  }
}
