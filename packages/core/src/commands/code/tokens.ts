// A rough lexer for JavaScript, Python, PowerShell and their like: enough to tell code from comments and strings.
import type { Language } from '../../model/launch.ts';

export interface Token {
  readonly type: 'name' | 'string' | 'mark';
  /** A string's content, with its common escapes undone. */
  readonly text: string;
  readonly offset: number;
  /** It is the first on its line. */
  readonly startsLine: boolean;
}

const NAME = /[\w$]+/y;
const POWERSHELL_NAME = /[\w$][\w$:-]*/y;
const REGEX_LITERAL = /\/(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.){0,500}\]){1,1000}\//y;
const KEYWORD_BEFORE_REGEX = /^(return|typeof|case|in|of|void|throw|else|yield|await)$/;

function unescape(text: string): string {
  return text.replace(/\\(?:x([\da-f]{2})|u([\da-f]{4})|([^]))/gi, (whole, byte?: string, unit?: string, char = '') => {
    if (byte ?? unit) return String.fromCharCode(Number.parseInt(byte ?? unit ?? '', 16));
    return char === 'n' ? '\n' : /["'`\\]/.test(String(char)) ? String(char) : whole;
  });
}

export function tokenize(text: string, language: Language): Token[] {
  const javascript = language === 'javascript';
  const escape = language === 'powershell' ? '`' : '\\';
  const tokens: Token[] = [];
  /** One count of open braces for each template literal that is waiting for its `}`. */
  const templates: number[] = [];
  let at = 0;
  let startsLine = true;

  const push = (type: Token['type'], content: string, end: number): void => {
    tokens.push({ type, text: content, offset: at, startsLine });
    startsLine = false;
    at = end;
  };
  const skipTo = (closer: string): void => {
    const end = text.indexOf(closer, at + 1);
    at = end < 0 ? text.length : end + (closer === '\n' ? 0 : closer.length);
  };
  const matchEnd = (pattern: RegExp): number | undefined => {
    pattern.lastIndex = at;
    return pattern.test(text) ? pattern.lastIndex : undefined;
  };
  const string = (quote: string): void => {
    const oneLine = quote.length === 1 && quote !== '`' && (javascript || language === 'python');
    let end = at + quote.length;
    const interpolates = (): boolean => quote === '`' && javascript && text.startsWith('${', end);
    while (end < text.length && !text.startsWith(quote, end) && !interpolates() && !(oneLine && text[end] === '\n')) {
      end += text[end] === escape && quote !== escape ? 2 : 1;
    }
    const content = text.slice(at + quote.length, end);
    const open = interpolates();
    if (open) templates.push(0);
    push('string', escape === '\\' ? unescape(content) : content, end + (open ? 2 : quote.length));
  };

  while (at < text.length) {
    const char = text.charAt(at);
    const previous = tokens.at(-1);
    if (char <= ' ') {
      startsLine ||= char === '\n' || char === '\r';
      at++;
    } else if (javascript ? text.startsWith('//', at) || (at === 0 && char === '#') : char === '#') {
      // A comment also ends at a line separator in JavaScript, and at a lone carriage return in both.
      const rest = /[^\n\r\u2028\u2029]*/y;
      at = matchEnd(rest) ?? text.length;
    } else if (javascript && text.startsWith('/*', at)) skipTo('*/');
    else if (language === 'powershell' && text.startsWith('<#', at)) skipTo('#>');
    else if (char === '"' || char === "'")
      string(language === 'python' && text.startsWith(char.repeat(3), at) ? char.repeat(3) : char);
    else if (char === '`' && language !== 'powershell') string(char);
    else if (char === '}' && templates.at(-1) === 0) {
      templates.pop();
      string('`');
    } else {
      const expectsValue =
        !previous ||
        (previous.type === 'mark' ? !/[)\]]/.test(previous.text) : KEYWORD_BEFORE_REGEX.test(previous.text));
      const regexEnd = javascript && char === '/' && expectsValue ? matchEnd(REGEX_LITERAL) : undefined;
      const nameEnd = matchEnd(language === 'powershell' ? POWERSHELL_NAME : NAME);
      if (templates.length > 0 && (char === '{' || char === '}'))
        templates.push((templates.pop() ?? 0) + (char === '{' ? 1 : -1));
      if (regexEnd) push('name', 'RegExp', regexEnd);
      else if (nameEnd) {
        const name = text.slice(at, nameEnd);
        // Python's string prefixes are not names.
        if (language === 'python' && /^[rbfu]{1,2}$/i.test(name) && /["']/.test(text.charAt(nameEnd))) at = nameEnd;
        else push('name', language === 'powershell' ? name.toLowerCase() : name, nameEnd);
      } else push('mark', char, at + 1);
    }
  }
  return tokens;
}

/** For each opening bracket, the index of the one that closes it. */
export function closers(tokens: readonly Token[]): Map<number, number> {
  const pairs = new Map<number, number>();
  const open: number[] = [];
  tokens.forEach(({ type, text }, index) => {
    if (type !== 'mark') return;
    if ('([{'.includes(text)) open.push(index);
    else if (')]}'.includes(text)) pairs.set(open.pop() ?? -1, index);
  });
  return pairs;
}
