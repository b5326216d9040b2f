import { languageOfName } from '../lookup/file-kinds.ts';
import { marked, mask } from '../text/masking.ts';
import { findSecrets, randomKeys, secretsToMask } from '../text/secrets.ts';

/** Files that hold little else than secrets, of which not every one can be recognised. */
const SECRET_FILE =
  /(^|\/)(\.env|[^/]*\.env(\.local)?$|\.dev\.vars|\.envrc|\.netrc|\.?(secrets?|credentials?)(\.\w+)?$)|\.(pem|key)$/i;
/** As the one that `ansible.cfg` names for its vault. A version, a path, an address or a line of JSON is no password. */
const PASSWORD_FILE = /(?<![a-z])(pass(wd|word|phrase)?|token)(\.txt)?$/i;
const LONE_WORD = /^(?!v?\d+\.\d|[[{]|\.{0,2}\/|\S*:\/\/)\S{6,}\s*$/;

/** As in `environ["API_KEY"] = "..."`, `KEY: str = "..."`, `getenv("TOKEN", "...")` and `${TOKEN:-...}`. */
const NEAR_A_NAME =
  /\b([A-Z][A-Z\d_]{2,63})(?:["'\]]{0,2}(?:: \w{1,9})? ?(?:[=,]|\|\||\?\?|or) ?["']|:-)([\w+=-]{12,255})/g;

const isInString = (line: string, secret: string): boolean =>
  ['"', "'", '`'].some((quote) => line.slice(0, line.indexOf(secret)).split(quote).length % 2 === 0);

/** A file's text as it may be stored and shown, or undefined if it may not. `declared` are the secrets in its launch's config. */
export function maskedCopy(file: string, text: string, declared: readonly string[]): string | undefined {
  const language = languageOfName(file);
  const isPassword = !language && !text.startsWith('#!') && (PASSWORD_FILE.test(file) || LONE_WORD.test(text));
  if (SECRET_FILE.test(file) || isPassword || text.includes('\0')) return undefined;
  // In a program, `token = readToken2` names a variable, and masking must never hide code.
  const isProgram = language === 'javascript' || language === 'python';
  // A token's shape tells it anywhere, and a private key spans lines.
  const tokens = secretsToMask(text).filter(
    (secret) => secret.includes('\n') || secretsToMask(secret).includes(secret),
  );
  // A config could call any word its password, so only one that names no program, file or host is taken at its word.
  const repeated = declared.filter((secret) => /^(?=.*\d)[\w+=-]{12,}$/.test(secret) && text.includes(secret));
  return mask(text, tokens, marked).replace(/.+/g, (line) => {
    const found = [
      ...repeated.filter((secret) => line.includes(secret)),
      ...secretsToMask(language === 'javascript' ? line.replaceAll('`', '"') : line),
      ...Array.from(line.matchAll(NEAR_A_NAME), ([, name = '', value = '']) => findSecrets(value, name)).flat(),
      ...randomKeys(line.split(/[\s"'`=]/)),
    ];
    return mask(line, isProgram ? found.filter((secret) => isInString(line, secret)) : found, marked);
  });
}
