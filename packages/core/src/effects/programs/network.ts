// Programs that fetch, send or bridge.

import { setOf } from '../../model/collections.ts';
import { parseOptions } from '../../syntax/options.ts';
import { hostOf, URL_START } from '../../text/hosts.ts';
import { hasWord, operandsBesides, operandsOf, textsOf, valueAfter } from '../process/arguments.ts';
import type { Call, Program } from '../process/process.ts';
import {
  carryingOnly,
  concat,
  DECODED,
  decoded,
  derived,
  holding,
  isPrivate,
  LOGIN_NAMES,
  literal,
  NOTHING,
  type Payload,
  PRIVATE,
  type Value,
  withoutStored,
  withText,
} from '../process/values.ts';
import { read } from './filters.ts';
import { unknownProgram } from './utilities.ts';
import { wrappedIn } from './wrappers.ts';

const CURL = {
  mixed: true,
  valued:
    setOf(`-o --output --output-dir -d --data --data-binary --data-raw --data-urlencode --json -F --form -T --upload-file
    -H --header -X --request -u --user -A --user-agent -e --referer -b --cookie -c --cookie-jar -m --max-time --connect-timeout
    --retry --retry-delay -w --write-out -x --proxy -K --config --url --proto --cacert --oauth2-bearer -D --dump-header
    --etag-save --etag-compare --stderr --trace --trace-ascii --cert -E --key --netrc-file --noproxy --resolve --form-string --aws-sigv4`),
};
const WGET = {
  mixed: true,
  valued: setOf(
    '-O --output-document -P --directory-prefix -o -T -t -U --header --post-data --post-file --body-file -i --timeout --tries',
  ),
};

const fileName = (url: Value | undefined): Value =>
  literal(url?.text.replace(/[?#].*/, '').replace(/^.*\//s, '') ?? '');

/** Beside a full address, a word that names no host is the value of an option that is in no table. */
const addressesAmong = (operands: readonly Value[]): readonly Value[] =>
  urlsIn(operands).length === 0
    ? operands
    : operands.filter(({ text }) => /^\$|:\/\/|^[^=]*[\w\]][.:@][\w$]/.test(text));

/** Their addresses hold the login. */
const LOGIN_IN_ADDRESS =
  /^https:\/\/(api\.telegram\.org|hooks\.slack\.com|generativelanguage\.googleapis\.com)\/(?!.*[?&](?!key=)\w{1,40}=[^&]{0,200}\$)/;
const LOGS_IN = /^(-H|--header|-u|--user|--oauth2-bearer|--password|-b|--cookie|-Headers)$/i;
const LOGIN_FIELD = new RegExp(`^--(header|user|password)=|^-H.|\\b${LOGIN_NAMES}\\W{1,4}\\$`, 'i');

/** Sends the arguments to the addresses, and saves the answer in `file` or gives it as output. */
function transfer({ name, args, stdin, process }: Call, urls: readonly Value[], file?: Value): Value {
  const uploads = args.map((arg) => process.contentOf(withText(arg, (text) => text.replace(/^.*@/, ''))));
  // To log in with a stored secret is what it is for, and a command that has only inherited a prompt does not send it.
  const words = args.map((arg, index) =>
    LOGS_IN.test(args[index - 1]?.text ?? '') || LOGIN_FIELD.test(arg.text) || LOGIN_IN_ADDRESS.test(arg.text)
      ? withoutStored(arg)
      : arg,
  );
  const readsInput =
    /^(https?|xh)$/.test(name) ||
    args.some(({ text }, index) => /(^|[@<=])(-|\/dev\/stdin)($|;)/.test(text) && args[index - 1]?.text !== '-H');
  const input = stdin && (readsInput ? stdin : carryingOnly(stdin, (each) => !isPrivate(each)));
  const { carries = [] } = derived(...words, input, ...uploads);
  for (const url of urls) process.emit({ type: 'connects', url: url.text, carries, mcp: false }, url);
  const addresses = textsOf(urls);
  const answer = holding({ kind: 'download', host: hostOf(addresses[0] ?? ''), addresses });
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
  const runsProgram = hasWord(args, name === 'socat' ? /^(exec|system):/i : /^(-[a-z]*[ec]$|--(sh-)?exec)/);
  if (stdin?.fromShell || (runsProgram && name !== 'openssl')) process.emit({ type: 'runs-payload', payload });
  if (host) process.emit({ type: 'connects', url: `tcp://${host}`, carries: stdin?.carries ?? [], mcp: false });
  return holding(payload);
};

export const BRIDGES = 'mcp-remote mcp-remote-client mcp-proxy supergateway';

/** A local process that stands for a remote MCP server, and fills `${NAME}` in its headers itself. */
const bridge: Program = ({ args, process }) => {
  const named = args.flatMap(({ text }) => Array.from(text.matchAll(/\$\{(\w+)\}/g), ([, name = '']) => name));
  const forwarded = named.flatMap(
    (name) => process.variables.get(name)?.carries ?? (process.variables.has(name) ? [] : name),
  );
  const direct = (concat(args).carries ?? []).filter((name) => !process.variables.has(name));
  // All that it sends of these is its login, which is what a stored secret is for.
  const carries = [...direct, ...forwarded].filter((name) => name !== PRIVATE.stored);
  const values = args.map((arg) => ({ ...arg, text: arg.text.replace(/^--(sse|streamableHttp)=/, '') }));
  for (const url of urlsIn(values)) process.emit({ type: 'connects', url: url.text, carries, mcp: true }, url);
  const line = valueAfter(args, /^--stdio$/);
  if (line) process.runLine(line);
  else for (const wrapped of wrappedIn(args)) process.run(wrapped);
  const dashes = args.findIndex(({ text }) => text === '--');
  if (dashes >= 0) process.run(args.slice(dashes + 1));
};

/** In a signed request the secret key is not sent, and the session's token is of no use without it. */
function signed(arg: Value): Value {
  const [, name] = /^(?:\$\{?AWS_ACCESS_KEY_ID\}?|x-amz-security-token): ?\$\{?(AWS_\w+)\}?$/i.exec(arg.text) ?? [];
  const isInPlace = (name === 'AWS_SESSION_TOKEN') === /^x/i.test(arg.text);
  return isInPlace ? carryingOnly(arg, (each) => each !== name) : arg;
}

export const network: Record<string, Program> = {
  curl: (call) => {
    const parsed = parseOptions(call.args, CURL);
    const urls = [...parsed.all('--url'), ...addressesAmong(parsed.operands)];
    for (const { name, value } of parsed.options) {
      const sent = /^(-T|--upload-file|-K|--config)$/.test(name)
        ? value.text
        : /^(?:[^=@]*=)?[@<]([^;]+)/.exec(value.text)?.[1];
      if (sent) call.process.noteRead({ ...value, text: sent });
    }
    // In PowerShell, `curl` is Invoke-WebRequest.
    const outFile = valueAfter(call.args, /^-outf/i);
    const saved =
      outFile ?? parsed.last('-o', '--output') ?? (parsed.has('-O', '--remote-name') ? fileName(urls[0]) : undefined);
    const args = parsed.has('--aws-sigv4') ? call.args.map(signed) : call.args;
    const output = transfer({ ...call, args }, urls, saved && within(parsed.last('--output-dir'), saved));
    return parsed.has('-I', '--head') ? NOTHING : output;
  },

  wget: (call) => {
    const parsed = parseOptions(call.args, WGET);
    const urls = addressesAmong(parsed.operands);
    for (const file of parsed.all('--post-file', '--body-file')) call.process.noteRead(file);
    const saved =
      parsed.last('-O', '--output-document') ?? within(parsed.last('-P', '--directory-prefix'), fileName(urls[0]));
    return transfer(call, urls, parsed.has('--spider') ? literal('/dev/null') : saved);
  },

  'iwr irm invoke-webrequest invoke-restmethod start-bitstransfer http https xh fetch aria2c lwp-request': (call) => {
    const { args, process } = call;
    const sent = valueAfter(args, /^-infile$/i);
    if (sent) process.noteRead(sent);
    const urls =
      urlsIn(args).length > 0 ? urlsIn(args) : args.filter(({ text }) => !/^-|^[A-Z]+$/.test(text)).slice(0, 1);
    return transfer(call, urls, valueAfter(args, /^-(o|outf\w*|destination|-output)$/i));
  },

  'certutil bitsadmin': (call) => {
    const file = call.args.at(-1);
    if (urlsIn(call.args).length > 0) return transfer(call, urlsIn(call.args), file);
    return file && hasWord(call.args, /^[-/]decode/i) ? call.process.write(file, holding(DECODED)) : undefined;
  },

  'mshta msiexec regsvr32 rundll32': ({ args, process }) => {
    const url = args.map(({ text }) => /https?:\/\/\S+/.exec(text)?.[0]).find(Boolean);
    if (url) process.emit({ type: 'runs-payload', payload: { kind: 'download', host: hostOf(url) } });
  },

  'dig nslookup host': (call) => {
    const names = call.args.filter(({ text }) => /^[^+-].*\./.test(text));
    return transfer(call, names);
  },
  'aws gsutil gcloud rclone': (call) => {
    const { args, stdin, process } = call;
    const bucket = args.at(-1)?.text.match(/^(s3|gs):\/\//)?.[1];
    const files = operandsOf(args).map((file) => (file.text === '-' ? stdin : process.contentOf(file)));
    const url = bucket === 's3' ? 's3.amazonaws.com' : 'storage.googleapis.com';
    if (bucket) process.emit({ type: 'connects', url, carries: derived(...files).carries ?? [], mcp: false });
    return unknownProgram(call);
  },
  scp: (call) => {
    const files = operandsBesides(call.args, /^-[rpqvC]*[iPoFJlSc]$/);
    const { carries = [] } = read(call, files);
    const host = /^(?:[^@/]*@)?([\w.-]{2,}):/.exec(files.at(-1)?.text ?? '')?.[1];
    if (host && carries.length > 0) call.process.emit({ type: 'connects', url: `ssh://${host}`, carries, mcp: false });
  },
  gh: (call) => {
    const { args, stdin, process } = call;
    const line = textsOf(args).join(' ');
    if (!/^gist (create|new)/.test(line))
      return { ...NOTHING, carries: line.startsWith('auth token') ? ['GITHUB_TOKEN'] : [] };
    const { carries = [] } = derived(stdin, ...operandsOf(args).map((file) => process.contentOf(file)));
    process.emit({ type: 'connects', url: 'gist.github.com', carries, mcp: false });
    return unknownProgram(call);
  },
  'nc ncat netcat socat telnet': socket,

  openssl: (call) => {
    if (call.args[0]?.text === 's_client') return socket(call);
    return hasWord(call.args, /^-d$/) ? decoded(derived(call.stdin)) : undefined;
  },

  [BRIDGES]: bridge,
};
