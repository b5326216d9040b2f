import { invocationsOf, type Word, wordsOf } from '../model/launch.ts';
import { isPrintableAscii } from '../model/letter-case.ts';
import { codePoint } from '../text/visible.ts';
import { server } from './examples.ts';
import type { Hit, Rule } from './rule.ts';

const HIDDEN = /[^\P{Cc}\n\t]|[\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/u;
/** Windows line ends, the parts of an emoji, and joiners between letters of the scripts that use them. */
const HONEST =
  /\r(?=\n)|(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}])(\ufe0f\u200d?|\u200d)|\ufe0f(?=\u20e3)|(?<=[\u0600-\u0dff])[\u200c\u200d]/gu;
/** The flags of England, Scotland and Wales are spelled with tags. In prose, right-to-left scripts need their marks. */
const FLAG = /\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f}/gu;
const LONE_MARK = /(?<!\p{Cf})[\u200e\u200f\u061c](?!\p{Cf})/gu;
const asProse = (text: string): string => (/[\u0590-\u08ff]/.test(text) ? text.replace(LONE_MARK, '') : text);
const PADDING = /\s{200}|(\n[ \t\r]{0,200}){30}/;

function* hiddenIn(words: readonly Word[]): Generator<Hit> {
  for (const { text, span } of words) {
    const hidden = isPrintableAscii(text) ? undefined : HIDDEN.exec(text.replace(FLAG, '').replace(HONEST, ''))?.[0];
    if (hidden) yield { key: `holds a hidden character, U+${codePoint(hidden)}`, at: span };
    else if (PADDING.test(text)) yield { key: 'is padded with blanks that push the rest out of view', at: span };
  }
}

export const hiddenCharacters: Rule = {
  id: 'hidden-characters',
  severity: 'error',
  title: 'Hides part of itself from a reader',
  reason:
    'Control, bidirectional and invisible characters can make a command look different from what runs. They can ' +
    "also make a tool's description look different from what the model reads. A long run of blanks has a similar " +
    'effect, because it pushes the rest of the text out of view. Line breaks, tabs, emoji, and the joiners that ' +
    'some writing systems need are not flagged.',
  remedy: 'Do not start it. Remove the characters, which Pretrust shows as escapes.',
  flagged: server('node', 'safe\u202esj.x'),
  clean: server('node', 'r\u00e9sum\u00e9.js'),
  launch({ launch }) {
    const invocations = invocationsOf(launch);
    const words = invocations.flatMap(wordsOf);
    const names = invocations.flatMap(({ env = [] }) => env).map(({ name, span }) => ({ text: name, span }));
    return hiddenIn([{ text: launch.name, span: launch.span }, ...names, ...words]);
  },
  offer: ({ texts }) => hiddenIn(texts.map(({ text, span }) => ({ text: asProse(text), span }))),
};
