// What the plain forms of grep, sed, awk and cut leave of a text. A pattern counts only if it is literal text, because a
// folder's regular expression could take any time to match.

import { setOf } from '../../model/collections.ts';
import { parseOptions } from '../../syntax/options.ts';
import type { LineFilter } from '../process/values.ts';

const PATTERN = '\\^?[\\w #!:=@%`>-]{1,200}';
const IS_LITERAL = new RegExp(`^${PATTERN}$`);
const ADDRESS = `\\d{1,9}|\\$|/${PATTERN}/`;
const PICKS = new RegExp(`^(${ADDRESS})(?:,(${ADDRESS}))?([pd])$`);
const STRIPS = new RegExp(`^s/(?=\\^)(${PATTERN})//(p?)$`);

const matches = (pattern: string, line: string): boolean =>
  pattern.startsWith('^') ? line.startsWith(pattern.slice(1)) : line.includes(pattern);

const matching = (pattern: string): LineFilter | undefined =>
  IS_LITERAL.test(pattern)
    ? (lines) => lines.map((line) => (line !== undefined && matches(pattern, line) ? line : undefined))
    : undefined;

function range(first: string, last: string | undefined, keeps: boolean): LineFilter {
  return (lines) => {
    const final = lines.findLastIndex(Boolean);
    let [number, isOpen] = [0, false];
    return lines.map((line, index) => {
      if (line === undefined) return undefined;
      number++;
      const isAt = (address: string): boolean =>
        address.startsWith('/')
          ? matches(address.slice(1, -1), line)
          : address === '$'
            ? index === final
            : Number(address) === number;
      const isInside = isOpen || isAt(first);
      isOpen = last !== undefined && (isOpen ? !isAt(last) : isInside);
      return isInside === keeps ? line : undefined;
    });
  };
}

function ofSed(script: string, isQuiet: boolean): LineFilter | undefined {
  const [, first, last, action] = PICKS.exec(script) ?? [];
  if (first && isQuiet === (action === 'p')) return range(first, last, isQuiet);
  const [, start, prints] = STRIPS.exec(script) ?? [];
  if (!start || isQuiet !== Boolean(prints)) return undefined;
  return (lines) =>
    lines.map((line) => (line && matches(start, line) ? line.slice(start.length - 1) : isQuiet ? undefined : line));
}

export function lineFilterOf(name: string, args: readonly string[]): LineFilter | undefined {
  const parsed = parseOptions(args, { valued: setOf(name === 'cut' ? '-c -b' : '-e'), mixed: true });
  const flags = parsed.options.map((option) => option.name).filter((flag) => !/^-[eEh]$/.test(flag));
  const [script = '', another] = parsed.has('-e') ? parsed.all('-e') : parsed.operands.slice(0, 1);
  const column = name === 'cut' && /^([1-9]\d{0,8})-$/.exec(parsed.last('-c', '-b') ?? '')?.[1];
  if (column) return (lines) => lines.map((line) => line?.slice(Number(column) - 1));
  if (another !== undefined) return undefined;
  if (name === 'sed' && /^(-n)?$/.test(flags.join())) return ofSed(script, flags.length > 0);
  if (flags.length > 0) return undefined;
  if (name === 'awk') return matching(/^\/(.*)\/$/.exec(script)?.[1] ?? '');
  return name.endsWith('grep') ? matching(script) : undefined;
}
