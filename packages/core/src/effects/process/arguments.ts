// Quick readings of a command's arguments, for the programs whose options need no table.
import type { Value } from './values.ts';

export const textsOf = (args: readonly Value[]): string[] => args.map(({ text }) => text);
export const operandsOf = (args: readonly Value[]): Value[] => args.filter(({ text }) => !/^-./s.test(text));
export const hasWord = (args: readonly Value[], word: RegExp): boolean => args.some(({ text }) => word.test(text));
export const firstIs = ([first]: readonly Value[], word: RegExp): boolean => word.test(first?.text ?? '');

export const valueAfter = (args: readonly Value[], flag: RegExp): Value | undefined =>
  args.find((_, index) => flag.test(args[index - 1]?.text ?? ''));

/** The operands, apart from the values of these flags. */
export const operandsBesides = (args: readonly Value[], flag: RegExp): Value[] =>
  operandsOf(args.filter((_, index) => !flag.test(args[index - 1]?.text ?? '')));

export const isStandardInput = (file: Value | undefined): boolean =>
  !file || /^(-|\/dev\/(stdin|fd\/0))$/.test(file.text);
