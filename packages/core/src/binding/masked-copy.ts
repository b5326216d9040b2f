import { languageOfName } from '../lookup/file-kinds.ts';
import { marked, mask } from '../text/masking.ts';
import { randomKeys, secretsToMask } from '../text/secrets.ts';

/** Files that hold little else than secrets, of which not every one can be recognised. */
const SECRET_FILE = /(^|\/)(\.env|[^/]*\.env$|\.envrc|\.netrc|\.?(secrets?|credentials?)(\.\w+)?$)|\.(pem|key)$/i;

const isInString = (line: string, secret: string): boolean =>
  ['"', "'", '`'].some((quote) => line.slice(0, line.indexOf(secret)).split(quote).length % 2 === 0);

/** A file's text as it may be stored and shown, or undefined if it may not. */
export function maskedCopy(file: string, text: string): string | undefined {
  if (SECRET_FILE.test(file) || text.includes('\0')) return undefined;
  // In a program, `token = readToken2` names a variable, and masking must never hide code.
  const isProgram = /^(javascript|python)$/.test(languageOfName(file) ?? '');
  const tokens = secretsToMask(text).filter((secret) => secretsToMask(secret).includes(secret));
  return mask(text, tokens, marked).replace(/.+/g, (line) => {
    const found = [...secretsToMask(line), ...randomKeys(line.split(/[\s"'=]/))];
    return mask(line, isProgram ? found.filter((secret) => isInString(line, secret)) : found, marked);
  });
}
