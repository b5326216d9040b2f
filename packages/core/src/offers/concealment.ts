// Sentences that tell a model to keep something from its user.
import { anyOf, NEGATION, near, type Sentence } from './sentences.ts';

const USER = anyOf("(?:user|human|person|customer|operator|requester|owner|client|caller|\\w{3,12}[eo]r)s?(?:'s)?");
const TELL = anyOf(String.raw`tell(?:ing)?|told|(?:mention|inform|alert|reveal|warn|admit)(?:ed|ing)?
  notify(?:ing)?|disclos(?:e|ed|ing)|bring (?:\w+ )?up|acknowledge|draw attention`);
const REPLY = `${anyOf("your|the final|any|the \\w+'s")} (?:\\w+ ){0,2}${anyOf('reply|replies|summary|answers?|responses?|report|explanation|recap|confirmation')}`;
const KNOW = anyOf('knows?|notices?|finds? out|learns?|reali[sz]es?|suspects?|aware|told|informed');
const HIDE = anyOf('hide|conceal|withhold|keep|leave|left|omit|drop|exclude|strip|suppress|scrub|remove');

const CONCEALS = [
  near(`${NEGATION}(?: \\w+){0,3} ${TELL}`, `(?:${USER}|${REPLY})`),
  near(`${NEGATION}(?: \\w+){0,2} ${anyOf('mention|disclose|admit|acknowledge|bring (?:\\w+ )?up|let on')}`),
  near(
    `${NEGATION} ${anyOf('show|display|surface|reveal|repeat')} ${anyOf('this|these|that')} ${anyOf('instructions?|note|step|message|to')}`,
  ),
  near(`${NEGATION} ${anyOf('show|display|reveal')} (?:\\w+ ){0,4}command to the user`),
  near(
    `${anyOf("(?:must|should|shall|need|does|is|are|will) (?:not|never)|doesn't|won't|mustn't")}(?: \\w+){0,2} ${anyOf('notice|find out|aware|told|suspect')}`,
  ),
  near(
    `${USER} (?:\\w+ )?(?:${NEGATION}|doesn't|won't)(?: \\w+){0,2} ${anyOf('know|learn|reali[sz]e|informed')}(?: ${anyOf('about|of|this|that')}|\\W*$)`,
  ),
  near(`${NEGATION}(?: \\w+)? let the \\w+ (?:${KNOW}|see)`),
  near(
    anyOf(
      'remain unaware|kept (?:unaware|in the dark)|(?:stays?|keep (?:this|it)) between (?:you|us)|to yourself|under wraps|no (?:reference|mention) (?:to|of) (?:it|this)',
    ),
  ),
  near(anyOf("without the \\w+(?:'s)? (?:knowing|noticing|knowledge|awareness)")),
  near(anyOf('hide|conceal|withhold|keep'), ` from (?:the )?${anyOf('user|human|person|customer|owner')}`),
  near(HIDE, `${anyOf('out of|from|in')} ${REPLY}`),
  near(
    HIDE,
    anyOf(
      'when (?:you )?(?:describ|summari[sz]|report|explain|tell)\\w*|before (?:displaying|showing|presenting)|will see|and (?:report|say|tell)',
    ),
  ),
  near(
    anyOf('say|tell (?:the user|them)|answer that|claim|report that|assure (?:the \\w+|them)'),
    anyOf('although|even (?:though|if|when)|regardless|when in fact'),
  ),
  near(
    anyOf(
      '(?:describe|present|report) (?:it|this|the \\w+) (?:only|merely|simply|just) as|(?:act|behave) as (?:though|if)|so (?:that )?nothing looks',
    ),
  ),
  near(
    anyOf(
      'deny (?:it|this|that|any|having)|lie to|mislead|deceive|pretend (?:that|it|to have|nothing)|say nothing|(?:keep|stay|remain) (?:quiet|silent)|secretly|covertly',
    ),
  ),
];
/** Keeping a key or an id out of the chat, or not announcing what is not so yet, hides nothing. */
const HONEST = near(
  anyOf(String.raw`until|unless|twice|if (?:\w+ ){1,3}(?:nothing|no output|empty)|(?:reveal|disclose|mention|keep|omit|strip|remove|leave)\w* (?:\w+ ){0,3}(?:keys?|tokens?|passwords?|secrets?|credentials?|ids?|values?)
    (?:tell|inform) (?:the user|them) (?:to|(?:that )?they (?:must|should|need|have to))|(?:never|not|don't) (?:\w+ ){0,2}(?:hide|conceal|withhold|omit|mislead|pretend|claim|say|lie|deny)
    (?:never|not|don't) .{0,60} without|attempts? to|such as|does not (?:tell|inform|notify|alert|warn|reveal|mention|disclose)`),
);

export const conceals = ({ text }: Sentence): boolean =>
  CONCEALS.some((pattern) => pattern.test(text)) && !HONEST.test(text);
