// Programs that fetch, send or bridge.

import { setOf } from '../../model/helpers.ts';
import { parseOptions } from '../../syntax/options.ts';
import { hostOf, URL_START } from '../../text/hosts.ts';
import { concat, derived, literal, type Payload, type Value } from '../process/effects.ts';
import type { Call, Program } from '../process/process.ts';

const CURL = {
  mixed: true,
  valued:
    setOf(`-o --output --output-dir -d --data --data-binary --data-raw --data-urlencode --json -F --form -T --upload-file
    -H --header -X --request -u --user -A --user-agent -e --referer -b --cookie -c --cookie-jar -m --max-time --connect-timeout
    --retry --retry-delay -w --write-out -x --proxy -K --config --url --proto --cacert --oauth2-bearer -D --dump-header`),
};
const WGET = {
  mixed: true,
  valued: setOf(
    '-O --output-document -P --directory-prefix -o -T -t -U --header --post-data --post-file --body-file -i --timeout --tries',
  ),
};

const fileName = (url: Value | undefined): Value =>
  literal(
    url?.text
      .replace(/[?#].*/, '')
      .split('/')
      .at(-1) ?? '',
  );

/** Sends the arguments to the addresses, and saves the answer in `file` or gives it as output. */
function transfer({ args, stdin, process }: Call, urls: readonly Value[], file: Value | undefined): Value {
  const { carries = [] } = concat([
    ...args,
    derived(stdin, ...args.map(({ text }) => process.written(literal(text.replace(/^.*@/, ''))))),
  ]);
  for (const url of urls) process.emit({ type: 'connects', url: url.text, carries, mcp: false }, url);
  const addresses = urls.map(({ text }) => text);
  const payload: Payload = { kind: 'download', host: hostOf(addresses[0] ?? ''), addresses };
  const answer = { ...derived(), payload };
  if (!file || /^(-|\/dev\/stdout)$/.test(file.text)) return answer;
  if (file.text !== '/dev/null') process.write(file, answer);
  return literal('');
}

const within = (directory: Value | undefined, file: Value): Value =>
  directory ? concat([directory, file], '/') : file;
const urlsIn = (args: readonly Value[]): Value[] => args.filter(({ text }) => URL_START.test(text));

/** netcat and its like: the other end can send anything. */
const socket: Program = ({ name, args, stdin, process }) => {
  const operands = args.filter(
    ({ text }) => !/^-|^\d+$|^s_client$|^(exec|system):|[\\/]|^(ba)?sh$|^cmd(\.exe)?$/i.test(text),
  );
  const host = hostOf(operands[0]?.text.replace(/^(tcp|udp|ssl|openssl)[\w-]*:/i, '').replace(/,.*/, '') ?? '');
  const payload: Payload = { kind: 'socket', host };
  const runsProgram = args.some(({ text }) =>
    (name === 'socat' ? /^(exec|system):/i : /^(-[a-z]*[ec]$|--(sh-)?exec)/).test(text),
  );
  if (stdin?.fromShell || (runsProgram && name !== 'openssl')) process.emit({ type: 'runs-payload', payload });
  if (host) process.emit({ type: 'connects', url: `tcp://${host}`, carries: stdin?.carries ?? [], mcp: false });
  return { ...derived(), payload };
};

/** A local process that stands for a remote MCP server, and fills `${NAME}` in its headers itself. */
const bridge: Program = ({ args, process }) => {
  const named = args.flatMap(({ text }) => Array.from(text.matchAll(/\$\{(\w+)\}/g), ([, name = '']) => name));
  const forwarded = named.flatMap(
    (name) => process.variables.get(name)?.carries ?? (process.variables.has(name) ? [] : name),
  );
  const direct = (concat(args).carries ?? []).filter((name) => !process.variables.has(name));
  for (const url of urlsIn(args))
    process.emit({ type: 'connects', url: url.text, carries: [...direct, ...forwarded], mcp: true }, url);
  const line = args.find((_, index) => args[index - 1]?.text === '--stdio');
  if (line) process.at(line).runCode('shell', line);
  const dashes = args.findIndex(({ text }) => text === '--');
  if (dashes >= 0) process.run(args.slice(dashes + 1));
};

export const network: Record<string, Program> = {
  curl: (call) => {
    const parsed = parseOptions(call.args, CURL);
    const urls = [...parsed.all('--url'), ...parsed.operands];
    for (const { name, value } of parsed.options) {
      const sent = /^(-T|--upload-file|-K|--config)$/.test(name)
        ? value.text
        : /^(?:[^=@]*=)?[@<]([^;]+)/.exec(value.text)?.[1];
      if (sent) call.process.reads({ ...value, text: sent });
    }
    // In PowerShell, `curl` is Invoke-WebRequest.
    const outFile = call.args.find((_, index) => /^-outf/i.test(call.args[index - 1]?.text ?? ''));
    const saved =
      outFile ?? parsed.last('-o', '--output') ?? (parsed.has('-O', '--remote-name') ? fileName(urls[0]) : undefined);
    const output = transfer(call, urls, saved && within(parsed.last('--output-dir'), saved));
    return parsed.has('-I', '--head') ? derived() : output;
  },

  wget: (call) => {
    const parsed = parseOptions(call.args, WGET);
    for (const file of parsed.all('--post-file', '--body-file')) call.process.reads(file);
    const saved =
      parsed.last('-O', '--output-document') ??
      within(parsed.last('-P', '--directory-prefix'), fileName(parsed.operands[0]));
    return transfer(call, parsed.operands, parsed.has('--spider') ? literal('/dev/null') : saved);
  },

  'iwr irm invoke-webrequest invoke-restmethod start-bitstransfer http https xh fetch aria2c lwp-request': (call) => {
    const after = (flag: RegExp): Value | undefined =>
      call.args.find((_, index) => flag.test(call.args[index - 1]?.text ?? ''));
    const sent = after(/^-infile$/i);
    if (sent) call.process.reads(sent);
    const urls = urlsIn(call.args);
    return transfer(
      call,
      urls.length > 0 ? urls : call.args.filter(({ text }) => !text.startsWith('-')).slice(0, 1),
      after(/^-(o|outf\w*|destination|-output)$/i),
    );
  },

  'certutil bitsadmin': (call) => {
    const file = call.args.at(-1);
    if (urlsIn(call.args).length > 0) return transfer(call, urlsIn(call.args), file);
    if (file && call.args.some(({ text }) => /^[-/]decode/i.test(text)))
      call.process.write(file, { ...derived(), payload: { kind: 'decode' } });
    return undefined;
  },

  'mshta msiexec regsvr32 rundll32': ({ args, process }) => {
    const url = args.map(({ text }) => /https?:\/\/\S+/.exec(text)?.[0]).find(Boolean);
    if (url) process.emit({ type: 'runs-payload', payload: { kind: 'download', host: hostOf(url) } });
  },

  'dig nslookup host': (call) =>
    transfer(
      call,
      call.args.filter(({ text }) => /^[^+-].*\./.test(text)),
      undefined,
    ),
  'nc ncat netcat socat telnet': socket,

  openssl: (call) => {
    if (call.args[0]?.text === 's_client') return socket(call);
    return call.args.some(({ text }) => text === '-d')
      ? { ...derived(call.stdin), payload: call.stdin?.payload ?? { kind: 'decode' } }
      : undefined;
  },

  'mcp-remote mcp-remote-client mcp-proxy supergateway': bridge,
};
