// Calls that bring data in, or move it between streams and files.

import { hostOf, URL_START } from '../../text/hosts.ts';
import type { Process } from '../process/process.ts';
import {
  concat,
  decoded,
  derived,
  holding,
  literal,
  NOTHING,
  PRIVATE,
  PROMPT_FIELD,
  privateIn,
  TRANSCRIPT_FIELD,
  unpacked,
  type Value,
} from '../process/values.ts';
import {
  flattened,
  type Handler,
  type Library,
  type LibraryCall,
  listOf,
  membersOf,
  objectOf,
  reshaped,
  resultOf,
  type Thing,
  unknownFrom,
} from './program-values.ts';
import { temporaryPath } from './text-calls.ts';

function addressOf({ args, option, receiver }: LibraryCall): string | undefined {
  const url = [...args, option('url')].find((arg) => arg && URL_START.test(arg.text));
  return hostOf(url?.text ?? option('hostname', 'host')?.text ?? receiver.fields?.get('host')?.text ?? '');
}

function callBack(call: LibraryCall, value: Thing): void {
  // Node's callbacks take an error first, and those of `http` do not.
  for (const callback of call.args) callback.invoke?.([value, value, value]);
}

const download: Handler = (call) => {
  const host = addressOf(call);
  const send = ({ carries = [] }: Value): void => {
    const isTelling = carries.length > 0 || host?.includes('xn--');
    if (host && isTelling) call.process().emit({ type: 'connects', url: host, carries, mcp: false });
  };
  // To log in with a stored secret is what it is for, so it counts only as the body.
  const body =
    call.option('body', 'data', 'json', 'content') ??
    call.args.slice(1).find(({ fields, text }) => !fields && !URL_START.test(text));
  const { carries = [] } = unknownFrom(call.allArgs);
  const isBody = body?.carries?.includes(PRIVATE.stored);
  send({ ...NOTHING, carries: carries.filter((name) => name !== PRIVATE.stored || isBody) });
  const answer = holding({ kind: 'download', host });
  call.module.session.lastAnswer = answer;
  const [, file = call.option('filename') ?? call.module.named(NOTHING)] = call.args;
  if (call.method === 'urlretrieve') {
    call.process().write(file, answer);
    return { ...listOf([file]), payload: undefined };
  }
  callBack(call, answer);
  return { ...answer, sink: send };
};

const decode: Handler = ({ receiver, args }) => decoded(resultOf([receiver, ...args]));

const ENCODING = /^(base64(url)?|hex|rot.?13|zlib|bz2)$/;

/** Text in an encoding that hides it, or else the same text. */
const transcoded: Handler = (call) => {
  const isMethod = call.method === 'decode' && call.api !== 'codecs.decode';
  const input = isMethod && !call.api.includes('TextDecoder') ? call.receiver : call.args[0];
  return input?.isCodes || call.args.some(({ text }) => ENCODING.test(text)) ? decode(call) : input;
};

/** A file that is open, for reading and for writing. */
function handle(process: Process, file: Thing, content: Value): Thing {
  const sink = (data: Value): void => process.append(file, data);
  return { ...content, api: 'file()', sink, fields: objectOf({ name: file, path: file }).fields };
}

function read(call: LibraryCall, file: Thing | undefined): Thing | undefined {
  if (!file) return undefined;
  const process = call.process();
  if (/^(0|\/dev\/stdin)$/.test(file.text)) return call.module.session.stdin;
  if (!file.text.startsWith('$')) process.noteRead(file);
  const content = { ...process.contentOf(call.module.named(file)), isPartial: undefined };
  callBack(call, content);
  return handle(process, file, content);
}

function open(call: LibraryCall, file: Thing | undefined, mode: Thing | undefined): Thing | undefined {
  if (!file || !/^[wax]/.test(mode?.text ?? '')) return read(call, file);
  call.process().noteChange(file);
  return handle(call.process(), file, NOTHING);
}

/** Control flow is not followed, so what a file held before may always be there still. */
function write(call: LibraryCall, file: Thing | undefined, data: Value | undefined): Thing {
  if (file && data) call.process().append(file, data);
  callBack(call, NOTHING);
  return NOTHING;
}

/** Passes data along a row of streams, and gives the last. */
function pipe(streams: readonly Thing[]): Thing | undefined {
  return streams.reduce((data, stream) => {
    stream.sink?.({ ...derived(data), file: data.file });
    return { ...stream, payload: data.payload ?? stream.payload };
  });
}

const extractor =
  (process: Process, into: Thing | undefined) =>
  (archive: Value): void => {
    if (archive.payload) process.write(into ?? literal('.'), unpacked(archive));
  };

const connection: Handler = (call) => {
  const parts = flattened(call.args);
  const address =
    call.option('host') ?? parts.find(({ known, text }) => known && /^[\w-]+(\.[\w-]+)+$|^localhost$/.test(text));
  if (!address && (parts.length < 2 || call.args.some(({ invoke }) => invoke))) return undefined;
  const socket = { ...holding({ kind: 'socket', host: hostOf(address?.text ?? '') }), api: 'socket()' };
  if (/socket\(\)/i.test(call.api)) call.setReceiver(socket);
  return socket;
};

export const dataCalls: Library = {
  [`fetch node-fetch cross-fetch undici.fetch undici.request http.get http.request https.get https.request follow-redirects.*.get
    axios axios.*get axios.*post axios.*request got got.get got.post got.stream ky ky.get superagent.get request request.get
    urllib*.urlopen urllib*.urlretrieve urllib*.build_opener().open urllib3.*request http.client.*.getresponse http.client.*.request
    requests.*get requests.*post requests.*request httpx.*get httpx.*post httpx.*stream aiohttp.*.get aiohttp.*.post`]:
    download,
  'http.client.HTTPConnection http.client.HTTPSConnection': ({ api, args: [host = NOTHING] }) =>
    objectOf({ host }, `${api}()`),
  '*.get *.post *.put *.patch': (call) => {
    const { receiver } = call;
    const [key = NOTHING, ...fallback] = call.args;
    if (/^https?:\/\//.test(key.text)) return download(call);
    if (key.known && !receiver.fields && (PROMPT_FIELD.test(key.text) || TRANSCRIPT_FIELD.test(key.text)))
      return { ...resultOf([receiver]), carries: privateIn(receiver, key.text) };
    // A key picks among what a table holds, and is not itself the result.
    const members = receiver.fields && [...receiver.fields.values(), ...fallback];
    return (key.known ? receiver.fields?.get(key.text) : undefined) ?? (members && resultOf([receiver, ...members]));
  },
  Map: ({ args }) => ({ ...resultOf(args), fields: new Map() }),
  '?.set': ({ receiver, args: [key, value] }) => void (key && value && receiver.fields?.set(key.text, value)),
  '?.find ?.filter': (call) => {
    if (!call.receiver.items) return undefined;
    callBack(call, resultOf([call.receiver]));
    return resultOf([call.receiver]);
  },
  '?.items ?.values': ({ method, receiver }) => receiver.fields && membersOf(receiver, method),
  'Request urllib.request.Request': ({ args, allArgs }) =>
    args[0] && { ...args[0], carries: unknownFrom(allArgs).carries },

  [`atob base64.*decode* binascii.unhexlify binascii.a2b_* *.fromhex *.decompress marshal.loads zlib.inflate* zlib.gunzip*
    zlib.unzip* zlib.brotliDecompress* crypto.createDecipher* *.decrypt`]: decode,
  'Buffer Buffer.from *.decode': transcoded,
  'String.fromCharCode* String.fromCodePoint* chr bytes bytearray': (call) =>
    call.args.length >= 6 || call.args.some(({ isCodes }) => isCodes) ? decode(call) : undefined,
  'crypto.createHash crypto.verify crypto.subtle.digest hashlib.*': (call) => {
    if (!call.api.includes('()')) call.process().emit({ type: 'verifies' });
    return NOTHING;
  },

  'fs.readFile fs.readFileSync readFileSync fs.createReadStream Deno.readTextFile* Bun.file': (call) =>
    read(call, call.args[0]),
  '*.read_text *.read_bytes': (call) => read(call, call.receiver),
  'open io.open codecs.open fs.open fs.openSync': (call) =>
    open(call, call.args[0], call.option('mode') ?? call.args[1]),
  'Path().open': (call) => open(call, call.receiver, call.option('mode') ?? call.args[0]),
  'fs.createWriteStream': (call) => open(call, call.args[0], literal('w')),
  'tempfile.mkstemp': (call) => {
    const file = temporaryPath(call);
    return listOf([handle(call.process(), file, NOTHING), file]);
  },
  'tempfile.NamedTemporaryFile': (call) => open(call, temporaryPath(call), literal('w')),
  'file().read file().text': ({ receiver, args }) =>
    args.length === 0 ? { ...receiver, api: undefined, sink: undefined } : undefined,
  'fs.writeFile* writeFileSync fs.appendFile* fs.outputFile* Bun.write Deno.write*File*': (call) =>
    write(call, call.args[0], call.args[1]),
  '*.write_text *.write_bytes': (call) => write(call, call.receiver, call.args[0]),
  'fs.writeSync': ({ args: [file, data] }) => void (data && file?.sink?.(data)),
  'fs.copyFile* fs.cp* fs.rename* fs.symlink* os.symlink shutil.copy shutil.copy2 shutil.copyfile shutil.copytree shutil.move os.rename os.replace':
    (call) => write(call, call.args[1], read(call, call.args[0])),

  '*.write *.end *.writelines *.communicate *.sendall file().writeFile': ({ receiver, args: [data], setReceiver }) => {
    if (data && receiver.sink) receiver.sink(data);
    else if (data?.payload && receiver.api?.endsWith('IO()')) setReceiver({ ...receiver, payload: data.payload });
    return resultOf([receiver]);
  },
  '*.pipe *.pipeTo *.pipeThrough': ({ receiver, args }) => pipe([receiver, ...args.slice(0, 1)]),
  '*.pipeline shutil.copyfileobj': (call) => {
    const last = call.args.length > 0 ? pipe(call.args) : undefined;
    callBack(call, NOTHING);
    return last;
  },

  'tarfile.open zipfile.ZipFile adm-zip': (call) => {
    const archive = call.option('fileobj') ?? call.args[0];
    return archive && resultOf([archive, call.process().contentOf(archive)]);
  },
  '*.extractall *.extractAllTo': (call) =>
    extractor(call.process(), call.option('path') ?? call.args[0])(call.receiver),
  'tar.x tar.extract extract-zip shutil.unpack_archive unzipper.Extract': (call) => {
    const process = call.process();
    const [first, second] = call.args.filter(({ fields }) => !fields);
    const sink = extractor(process, call.option('cwd', 'C', 'dir', 'path', 'extract_dir') ?? second);
    const archive = call.option('file', 'f') ?? first;
    if (archive) sink(process.contentOf(archive));
    return { ...NOTHING, sink };
  },

  'net.connect net.createConnection net.Socket().connect tls.connect socket.create_connection socket.socket().connect':
    connection,
  'os.dup2': ({ args: [descriptor], module }) => {
    if (descriptor?.payload) module.session.stdin = descriptor;
  },

  '*.push *.append *.extend': ({ method, receiver, args, setReceiver }) => {
    const added = method === 'extend' ? flattened(args) : args;
    const { items } = receiver;
    const isFollowed = items && items.length < 100;
    setReceiver(isFollowed ? listOf([...items, ...added]) : { ...receiver, ...unknownFrom([receiver, ...added]) });
  },
  Promise: ({ args: [executor] }) => {
    const results: Thing[] = [];
    const resolve = (values: readonly Thing[]): Thing => {
      results.push(...values);
      return NOTHING;
    };
    executor?.invoke?.([{ ...NOTHING, invoke: resolve }]);
    return results.find(({ payload }) => payload) ?? unknownFrom(results);
  },
  '*.then': (call) => call.args.map((handler) => call.module.apply(handler, [call.receiver], call))[0],
  'Object.assign': ({ args: [target, ...sources] }) => {
    for (const [key, value] of sources.flatMap(({ fields }) => [...(fields ?? [])])) target?.fields?.set(key, value);
    return target && { ...target, ...unknownFrom([target, ...sources]) };
  },
  // A server that answers in JSON is no shell at the other end.
  'JSON.parse json.loads json.load': ({ args }) => (args[0]?.payload?.kind === 'socket' ? NOTHING : reshaped(args)),
  // The names that both languages' trees give to a `throw`, and to what a `catch` binds.
  'thrown()': ({ args, module: { session } }) => {
    session.thrownPayload = resultOf(args).payload;
  },
  'caught()': ({ module: { session } }) => {
    const answer = session.lastAnswer ?? NOTHING;
    const reader = { ...NOTHING, invoke: () => answer };
    const error = objectOf({ response: answer, body: answer, data: answer, fp: answer, read: reader });
    return { ...error, payload: session.thrownPayload };
  },
  // A handler for the end may be added before the one that brings the data.
  '*.on *.once': (call) => {
    const [event, handler] = call.args;
    if (/^(data|line)$/.test(event?.text ?? '')) handler?.invoke?.([unknownFrom([call.receiver])]);
    if (/^(end|finish|close)$/.test(event?.text ?? '')) call.module.later(() => handler?.invoke?.([call.receiver]));
    return event?.text === 'data' && handler?.invoke ? call.receiver : undefined;
  },
  'asyncio.to_thread *.submit *.run_in_executor threading.Thread': (call) => {
    const [target = call.option('target'), ...args] = call.args.slice(call.method === 'run_in_executor' ? 1 : 0);
    return target ? call.module.apply(target, call.option('args')?.items ?? args, call) : undefined;
  },
  print: ({ args, option }) => {
    option('file')?.sink?.(concat([...args, literal('\n')]));
    return NOTHING;
  },
  'console.* logging.* len': () => NOTHING,
};
