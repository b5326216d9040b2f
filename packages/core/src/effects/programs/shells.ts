import { asShellOption, SHELL_CHECKS, SHELL_OPTIONS } from '../../lookup/option-tables.ts';
import type { Language } from '../../model/launch.ts';
import { parseOptions } from '../../syntax/options.ts';
import { hasWord, isStandardInput } from '../process/arguments.ts';
import type { Call, Program } from '../process/process.ts';
import { concat, DECODED, literal, NOTHING, optionsOf, UNKNOWN, type Value } from '../process/values.ts';

/** PowerShell's encoded command is UTF-16 in base64. `atob` would throw at a stray character or an odd last one. */
function decodeCommand(text: string): string {
  const digits = text.replace(/[^A-Za-z\d+/]/g, '');
  const binary = atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
  return new TextDecoder('utf-16le').decode(Uint8Array.from(binary, (char) => char.charCodeAt(0)));
}

/** An interpreter that is given no program reads one from its input. */
export function runInput({ stdin, process }: Call, language: Language, args?: readonly Value[]): Value {
  for (const input of stdin ? optionsOf(stdin) : []) {
    const isOpaque = !input.file && !input.payload && !input.known;
    if (isOpaque) process.emit({ type: 'unknown', reason: "it runs another program's output" });
    const text = input.text === UNKNOWN ? '' : input.text;
    process.runCode(language, { ...input, text }, { args });
  }
  return { ...NOTHING, fromShell: true };
}

function inline({ name, stdin, process }: Call, language: Language, code: Value, args?: readonly Value[]): Value {
  process.emit({ type: 'inline-code', program: name, language });
  return process.at(code).runCode(language, code, { args, stdin });
}

/** The command line that Windows builds from separate arguments. */
function windowsLine(args: readonly Value[]): Value {
  const quote = (arg: Value): Value =>
    args.length > 1 && /\s/.test(arg.text) ? { ...arg, text: `"${arg.text}"` } : arg;
  return concat(args.map(quote), ' ');
}

const VALUED_PARAMETER = /^[-/]+(ex\w*|ep|w\w*|in\w+|o\w*|if|of|v\w*|con\w+|psc\w*|settings\w*)$/i;

/** pwsh takes its operands as a script and its arguments. Windows PowerShell takes a command, which may begin with one. */
function withoutParameter(call: Call, operands: readonly Value[]): Value {
  const script = operands.find(({ text }, index) => index === 0 && /\.ps1$/i.test(text));
  const output = script && call.process.runFile(script, { language: 'powershell', stdin: call.stdin });
  const isCommand = call.name !== 'pwsh' && hasWord(operands, /[\s;|&(]/);
  return output && !isCommand ? output : inline(call, 'powershell', concat(operands, ' '));
}

const powershell: Program = (call) => {
  const { args, process } = call;
  for (let index = 0; index < args.length; index++) {
    const text = args[index]?.text ?? '';
    const next = args[index + 1];
    // A parameter may be cut to any prefix.
    const parameter = /^[-/\u2013\u2014]+(\w+)$/.exec(text)?.[1]?.toLowerCase();
    if (parameter === undefined) return withoutParameter(call, args.slice(index));
    if (next && (parameter === 'ec' || 'encodedcommand'.startsWith(parameter)))
      return process.at(next).runCode('powershell', { ...next, text: decodeCommand(next.text), payload: DECODED });
    if ('command'.startsWith(parameter))
      return isStandardInput(next)
        ? runInput(call, 'powershell')
        : inline(call, 'powershell', concat(args.slice(index + 1), ' '));
    if (next && 'file'.startsWith(parameter))
      return process.runFile(next, { language: 'powershell', stdin: call.stdin });
    if (VALUED_PARAMETER.test(text)) index++;
  }
  return runInput(call, 'powershell');
};

export const shells: Record<string, Program> = {
  'sh bash zsh dash ksh ash mksh fish csh tcsh': (call) => {
    const { args, stdin, process } = call;
    const parsed = parseOptions(
      args.map((arg) => (arg.text.startsWith('+') ? { ...arg, text: asShellOption(arg.text) } : arg)),
      SHELL_OPTIONS,
    );
    if (parsed.operands[0]?.text === '-' && !parsed.has('-s')) parsed.operands.shift();
    const [first, ...rest] = parsed.operands;
    for (const startup of parsed.all('--rcfile', '--init-file')) process.runFile(startup, { language: 'shell' });
    if (parsed.hasOnly(...SHELL_CHECKS)) return undefined;
    if (parsed.has('-c', '--command')) return first && inline(call, 'shell', first, rest);
    if (!first || parsed.has('-s') || isStandardInput(first))
      return runInput(call, 'shell', [literal(call.name), ...parsed.operands]);
    return process.runFile(first, { language: 'shell', args: parsed.operands, stdin });
  },

  cmd: (call) => {
    // Git Bash would take `/c` for a path, so there it is written with two slashes.
    const start = call.args.findIndex(({ text }) => /^\/\/?[ckr]/i.test(text));
    const [flag, ...rest] = call.args.slice(start);
    if (start < 0 || !flag) return runInput(call, 'cmd');
    const attached = flag.text.replace(/^\/+./, '').trim();
    return inline(call, 'cmd', windowsLine(attached ? [{ ...flag, text: attached }, ...rest] : rest));
  },

  'powershell pwsh': powershell,
  'iex invoke-expression': (call) =>
    call.args[0] ? call.process.runCode('powershell', concat(call.args, ' ')) : runInput(call, 'powershell'),
};
