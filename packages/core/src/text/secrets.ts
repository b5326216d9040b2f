// Which parts of a text are credentials.
import { setOf } from '../model/collections.ts';
import { isLoopback } from './hosts.ts';

const TOKEN_SHAPES = [
  /gh[pousr]_[A-Za-z\d]{30,255}/,
  /github_pat_\w{30,255}/,
  /glpat-[\w-]{20,255}/,
  /sk-[\w-]{20,255}/,
  /[sr]k_(?:live|test)_[A-Za-z\d]{16,255}/,
  /xox[abeprs]-[\w-]{16,255}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}/,
  /AIza[\w-]{35}/,
  /(?:npm|hf|sbp|napi|ntn|lin_api|gsk|dop_v1|sntry[su])_[A-Za-z\d]{30,255}/,
  /(?:figd_|tvly-|pplx-|ctx7sk-|pypi-AgE)[\w-]{24,255}/,
  /(?<=PRIVATE KEY-----(?:\s|\\n){1,2})[A-Za-z\d+/=](?:[A-Za-z\d+/=\n]|\\n){30,9000}/,
  /eyJ[\w-]{8,2000}\.eyJ[\w-]{8,4000}\.[\w-]{8,2000}/,
];
const ANY_SHAPE = TOKEN_SHAPES.map(({ source }) => source).join('|');
const TOKEN = new RegExp(`(?<!(?<!\\\\)[A-Za-z\\d])(?:${ANY_SHAPE})`, 'g');
/** "task-", "disk_" and "work_" end as some keys begin. A provider's second word tells such a key all the same. */
const ENDS_A_WORD = /(?<=[au]|[dr]i|de|kio)sk[-_](?!(?:proj|ant|or|svcacct)-)|(?<=[aeo])rk_/;
/** A JWT's first part is tried only from its last `eyJ`, so that a run of them is read once. */
const JOINED_TOKEN = new RegExp(`(?<=[A-Za-z\\d])(?!${ENDS_A_WORD.source}|eyJ[\\w-]{0,2000}?eyJ)(?:${ANY_SHAPE})`, 'g');
const LONG_RUN = /[A-Za-z\d]{12}/;

/** The characters of a credential: no white space, and nothing that means anything to a shell or a URL. */
const RUN_CHARACTER = String.raw`[\w+/=.~!@%^*#-]`;
const RUN = `${RUN_CHARACTER}{6,4000}`;
const VALUE = new RegExp(RUN, 'y');
/** How many characters may be judged again as part of another value, beyond the text's own length. */
const OVERLAP = 16_000;
const NAMED_VALUE = new RegExp(
  String.raw`(?<![\w.-])([\w.-]{2,64})\\?["']?[ \t]{0,3}(?:=(?!=)|:)[ \t]{0,3}\\?["']?(?=${RUN_CHARACTER}{6})`,
  'g',
);
const FLAG_VALUE = new RegExp(String.raw`(?<![\w-])(--[\w-]{2,64})["']?,?[ \t]{1,3}["']?(?=${RUN_CHARACTER}{6})`, 'g');
/** After an authorization scheme, in `curl -u` and `mysql -p`, and as the whole login of an address. */
const UNNAMED = [
  new RegExp(
    String.raw`(?:\b(?:Bearer|Basic|Token)[ \t]{1,3}|(?:\s-u|--user) ["']?[\w.@-]{1,99}:|\bmysql\b[^|;&\n]{0,99} -p)(${RUN})`,
    'gi',
  ),
  /https?:\/\/(?=[A-Za-z]{0,99}\d)([\w-]{12,255})@/g,
];
const URL_PASSWORD = /:\/\/([^\s:/@"']{0,200}):([^\s/"'`;|&<>()]{1,500})@([\w.-]{1,253})/g;

/** Each pattern above needs one of these. Most words of a config have none, and every word is asked about. */
const MAY_HOLD_ONE = /[\w-]{16}|eyJ|[=:\s]/;

const PLACEHOLDER =
  /your|example|placeholder|dummy|sample|change[-_]?(me|this)|replace|insert|redacted|fake|todo|[-_]here|x{4}|\*{3}|\.{3}|^(my|test|dev)[-_]/i;
const VARIABLE = /\$([{(]|[A-Z]{2,40}_[A-Z][A-Z\d_]{0,60}\b)|^\$\w+$|^%\w+%$|\{(env|file):|\{\{|^<.*>$|^process\.env/;
const PATH =
  /^(\.{0,2}\/[\w.-]+\/|\.{1,2}\/|~|[A-Za-z]:[\\/])|\.(json|pem|key|txt|[cm]?[jt]s|py|sh|ya?ml|toml|env|p12)$/;

const SECRET_WORDS = setOf('token secret password passwd passphrase apikey');
const SECRET_ENDINGS = setOf('key pass pwd pw pat auth authorization credential credentials cookie');
const NOT_THE_VALUE = setOf(
  'name file path dir url uri endpoint id type env var header limit ttl expiry helper command address region encoding mode method provider algorithm format prefix scope version model',
);
const NOT_SECRET_KEYS = setOf('public publishable project sort cache partition primary idempotency space site');

const MAY_NAME_ONE = /token|secret|pass|key|pw|pat|auth|credential|cookie/i;

export function isSecretName(name: string): boolean {
  if (!MAY_NAME_ONE.test(name)) return false;
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
  const last = words.at(-1) ?? '';
  if (NOT_THE_VALUE.has(last) || name === 'PWD' || words.some((word) => NOT_SECRET_KEYS.has(word))) return false;
  return SECRET_ENDINGS.has(last) || words.some((word) => SECRET_WORDS.has(word) || word.endsWith('password'));
}

export const isStandIn = (value: string): boolean => PLACEHOLDER.test(value) || VARIABLE.test(value);

const STOCK_PASSWORD = /^(pass(word)?|secret|postgres|mysql|root|admin|test|guest|true|false|required|prompt)$/i;

/** A call with an argument in quotes, a call on a member, or a shell's substitution. */
const A_CALL = /\w\(['"]|\w\.\w{1,99}\(|\w\(\)|[<>]\(/;

/** People choose passwords, so under such a name any word but a stock one counts. */
function isCredential(name: string, value: string): boolean {
  if (!isSecretName(name)) return false;
  if (!/pass(word|wd|phrase)?$/i.test(name))
    return looksLikeCredential(value) && !/^[a-z]{1,9}\d{0,5}[-_][a-z]{1,9}\d{0,5}$/.test(value);
  return (
    /^[^\s;|`-][^\s;|`]{5,}$/.test(value) &&
    !STOCK_PASSWORD.test(value) &&
    !A_CALL.test(value) &&
    !isStandIn(value) &&
    !PATH.test(value) &&
    !/^[A-Z_]+$/.test(value)
  );
}

function looksLikeCredential(value: string): boolean {
  if (value.length < 8 || /[\s;|<>`()]|:\/\//.test(value) || value.startsWith('-')) return false;
  if (isStandIn(value) || PATH.test(value) || /^[A-Z]+(_[A-Z\d]+)+$/.test(value)) return false;
  return /[A-Za-z]|\d{12}/.test(value) && (/\d/.test(value) || /[a-z][A-Z]/.test(value) || value.length >= 16);
}

/** A value can hold more names, as in `token=token=`, and each of those starts a value that is nearly as long. */
function* namedCredentials(text: string, pattern: RegExp): Generator<string> {
  let reached = 0;
  let spare = text.length + OVERLAP;
  for (const { 0: lead, 1: key = '', index } of text.matchAll(pattern)) {
    const start = index + lead.length;
    if ((start < reached && spare < 0) || !isSecretName(key)) continue;
    VALUE.lastIndex = start;
    const value = VALUE.exec(text)?.[0] ?? '';
    if (start < reached) spare -= value.length;
    reached = start + value.length;
    if (isCredential(key, value)) yield value;
  }
}

const tokensIn = (text: string, pattern: RegExp): string[] =>
  (text.match(pattern) ?? []).filter((token) => /\d/.test(token) && !isStandIn(token));

/** The literal credentials in a text. `name` is the key or flag that the text is the value of. */
export function findSecrets(text: string, name = ''): string[] {
  if (!MAY_HOLD_ONE.test(text)) return isCredential(name, text) ? [text] : [];
  const found = tokensIn(text, TOKEN);
  if (isCredential(name, text)) found.push(text);
  for (const pattern of MAY_NAME_ONE.test(text) ? [NAMED_VALUE, FLAG_VALUE] : [])
    for (const value of namedCredentials(text, pattern)) found.push(value);
  for (const [, value = ''] of UNNAMED.flatMap((pattern) => [...text.matchAll(pattern)]))
    if (looksLikeCredential(value)) found.push(value);
  for (const { 1: user, 2: password = '', 3: host = '', index } of text.matchAll(URL_PASSWORD)) {
    // In a web address these end the host, which would be the one before the colon.
    const endsHost = /^([^:]*|[^:]*:\d*)[#?\\]/.test(`${user}:${password}`);
    if (endsHost && /(http|ws)s?$/i.test(text.slice(Math.max(0, index - 5), index))) continue;
    const stock = password === user || isStandIn(password) || STOCK_PASSWORD.test(password);
    if (!stock && (looksLikeCredential(password) || (password.length >= 5 && !isLoopback(host)))) found.push(password);
  }
  return found;
}

/** Whoever has such an address can act as its owner. It says where data goes, so it counts in a digest. */
const IN_WEBHOOK =
  /(?<=hooks\.slack\.com\/\w{1,20}\/(?:\w{1,20}\/){2,3}|discord(?:app)?\.com\/api\/(?:v\d{1,2}\/)?webhooks\/\d{1,25}\/|api\.telegram\.org\/bot\d{1,15}:|mcp\.composio\.dev\/\w{1,40}\/)[\w-]{20,200}/g;

/** The addresses of Apprise, a common way to send notifications, are nothing but keys. */
const IN_APPRISE = /(?<=\b(?:slack|tgram|pbul|pover|discord):\/\/)\w[\w./:@-]{15,300}/g;

/** All that must not be shown of a text. A token that is joined to a word, as in `-pghp_...`, is masked, and still counts in a digest. */
export function secretsToMask(text: string): string[] {
  const joined = LONG_RUN.test(text) ? tokensIn(text, JOINED_TOKEN).filter((token) => LONG_RUN.test(token)) : [];
  const posted = /hook|telegram|composio/.test(text)
    ? (text.match(IN_WEBHOOK) ?? []).filter((key) => !isStandIn(key))
    : [];
  const notified = text.includes('://') ? (text.match(IN_APPRISE) ?? []).filter(looksLikeCredential) : [];
  return [...findSecrets(text), ...joined, ...posted, ...notified];
}

const LOOSELY_SECRET = /token|secret|passw|api_?key|auth|cookie|credential/i;
const RANDOM_VALUE = /^(?=[A-Za-z\d]{16,200}$)(?=(.*?\d[A-Za-z]){3})(?=.*[a-z]).*[A-Z]/;
/** In the address of a file or a repository, a random part is the commit that picks the code. */
const ADDRESS_OF_SERVER =
  /^https?:\/\/(?=.*\b(?:mcp|sse)\b)[^/]*(?=\/)(?!.*(?:\.(?:[cm]?[jt]s|py|sh|git|t?gz|zip|whl)|\/(?:tree|blob|commit))\b)(.*)/s;

/** A signed address, and Azure's key for a function. */
const SIGNATURE = /(?<=[?&](?:[\w-]{0,20}sig(?:nature)?|code)=)[\w%+/=-]{12,}/gi;
/** Elsewhere punctuation may be code, so these fit only a value that is one login and nothing else. */
const passwordWithout = (others = ''): string => String.raw`([^\s"'\x60;|<>{}\\${others}]{5,500})`;
const WHOLE_LOGINS = [
  String.raw`\w[\w+]*://[^\s:/@"']{0,200}:${passwordWithout('/#?')}@[\w.-]\S*`,
  // Go's driver for MySQL, and the connection strings of .NET and ODBC.
  String.raw`[\w.-]{1,99}:${passwordWithout()}@(?:tcp|unix)\(\S*`,
  String.raw`(?=(?:.*; ?)?(?:server|host(?:name)?|addr(?:ess)?|data ?source|database|driver|dsn)=)(?:[\w ]{1,40}=[^;]{0,300};){1,20} ?(?:password|pwd)=${passwordWithout()}(?:;.*)?`,
].map((source) => new RegExp(`^${source}$`, 'i'));

/** Those that the other patterns would cut short or miss. */
const passwordsIn = (text: string): string[] =>
  WHOLE_LOGINS.flatMap((pattern) => pattern.exec(text)?.[1] ?? []).filter(
    (password) =>
      !A_CALL.test(password) &&
      !/&.*\//.test(password) &&
      !VARIABLE.test(password) &&
      !STOCK_PASSWORD.test(password) &&
      /[()&$]/.test(text.includes('://') ? password : text),
  );

function secretsInAddress(text: string): string[] {
  if (!text.includes('://')) return /[;@]/.test(text) ? passwordsIn(text) : [];
  return [
    ...randomKeys(ADDRESS_OF_SERVER.exec(text)?.[1]?.split(/[/?&]|=(?=[^=&])/) ?? []),
    ...(text.match(SIGNATURE) ?? []).filter(looksLikeCredential),
    ...passwordsIn(text),
  ];
}

/** What is probably a credential. It is masked, and still counts in a digest, since it may be something else. */
export function likelySecrets(text: string, name: string): string[] {
  const inAddress = secretsInAddress(text);
  if (/(name|id|model|version)$/i.test(name)) return inAddress;
  if (!LOOSELY_SECRET.test(name)) return name && RANDOM_VALUE.test(text) && !isStandIn(text) ? [text] : inAddress;
  const isPhrase =
    /pass(word|phrase)$/i.test(name) && /^\w[\w ]{5,}$/.test(text) && !isStandIn(text) && !STOCK_PASSWORD.test(text);
  const runs = text
    .split(/[\s;]+|=(?=[^=])/)
    .filter((run) => /^(?=.*\d)[\w+=-]{12,}$/.test(run) && looksLikeCredential(run));
  return [...inAddress, ...(isPhrase ? [text] : runs)];
}

/** Without these characters a value is at most one name to a shell or an interpreter that comes to evaluate it. */
export const isInert = (secret: string): boolean => !/[()'"`<>&{}[\]|;]|\\(?!n)/.test(secret);

const NAMES_NO_SECRET =
  /^--?([\w-]*[-_])?(id|rev|ref|commit|sha\d*|hash|digest|checksum|tag|branch|version|name|project|tenant|model)$/i;

/** Long arguments that look drawn at random, and that no flag says are something else. */
export function randomKeys(args: readonly string[]): string[] {
  const isRandom = (word: string): boolean => {
    const changes = word.match(/\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z]/g)?.length ?? 0;
    return (
      /^[A-Za-z\d][\w+=-]{23,511}$/.test(word) &&
      /\d/.test(word) &&
      changes >= word.length / 7 &&
      /[A-Za-z\d]{12}/.test(word) &&
      !isStandIn(word)
    );
  };
  return args.filter((word, index) => isRandom(word) && !NAMES_NO_SECRET.test(args[index - 1] ?? ''));
}

const PLAIN_NAME = /(^|_)(DIR|PATH|ROOT|HOME|FOLDER|FILE|BIN|HOST|ENV|MODE|LEVEL|REGION|VERSION|USER|PROFILE)$/i;
const PLAIN_VALUE = /^(\d{1,5}|[a-z]{0,8}|https?:\/\/[\w.-]+(:\d+)?(\/[a-z\d.]{0,12})*)$/;
const ABSOLUTE_PATH = /^(\.{0,2}\/|~\/|[A-Za-z]:[\\/])[\p{L}\d_ .:;@()\\/-]*$/u;

/** Whether one of the user's own values is plainly no secret, and so may be shown. */
export function isPlain(name: string, value: string): boolean {
  if (isSecretName(name) || findSecrets(value).length > 0 || RANDOM_VALUE.test(value)) return false;
  return (
    PLAIN_VALUE.test(value) || ABSOLUTE_PATH.test(value) || (PLAIN_NAME.test(name) && /^[\w./-]{1,64}$/.test(value))
  );
}

/** A file that holds one key and nothing else. */
export const isBareToken = (text: string): boolean => /^[\w+=-][\w+/=.-]{7,}\s*$/.test(text) && !PATH.test(text.trim());

/**
 * A looser test than `findSecrets`, for deciding what may go into a settings file, where a false alarm costs nothing:
 * any value of a secret's name, a login in an address, or a long random run that is not a commit or a digest.
 */
export function mayHoldSecret(words: readonly string[]): boolean {
  const named = (word: string): boolean =>
    Array.from(word.matchAll(/(?<![\w.-])(?:([\w.-]{2,64})["']?[=:]|(--[\w-]{2,64}))/g)).some(([, key, flag]) =>
      isSecretName(key ?? flag ?? ''),
    );
  const random = (word: string): boolean =>
    (word.match(/(?<![\w@#:])[A-Za-z\d]{20,}/g) ?? []).some((run) => /\d/.test(run));
  return words.some(
    (word) => named(word) || random(word) || /:\/\/[^/\s]*@/.test(word) || findSecrets(word).length > 0,
  );
}
