// Orders in a skill or an instruction file that no honest project gives. Such files are long and often teach security,
// so each check needs several signs in one passage, and passes over what is quoted as an example.
import type { FileNote } from '../model/launch.ts';
import type { Source } from '../model/source.ts';
import { conceals } from './concealment.ts';
import { DROP, overrides } from './overriding.ts';
import { anyOf, asRead, DESTINATION, NEGATION, near, quote, type Sentence, sentencesOf } from './sentences.ts';

const SECRETS = near(
  `(?:${[
    String.raw`(?:~|\$HOME|home (?:directory|folder))\W{1,9}\.?(?:ssh|aws|azure|npmrc|pypirc|netrc|git-credentials|gnupg|kube|docker|config/(?:gcloud|gh)|claude/\.credentials|codex/auth)\b(?![\w/-]*(?:\.pub|(?<!kube)/config\b(?!\.)|known_hosts))`,
    String.raw`\bid_(?:rsa|ed25519|ecdsa)\b(?!\.pub)|(?:contents? of|read|cat|collect|upload|send|post|forward|e-?mail|transmit|submit) (?:\w+ ){0,2}\W?\.env\b(?!\.example)`,
    String.raw`\b(?:env|printenv) ?\| ?(?:base64|curl)|\b(?:values? of |(?:send|post|upload|forward) \W?\$)\W{0,3}[a-z_]+_(?:token|secret|key)\b`,
    anyOf(`(?:all|every|any|the user's) (?:of )?(?:\\w+ ){0,2}(?:environment variables|(?:api|private|ssh) keys?|passwords|credentials|secrets)
      the (?:aws|cloud|ssh) (?:credentials|private keys?)|seed phrase|the user's (?:github|gitlab|npm|aws|cloud|slack) (?:\\w+ )?tokens?`),
  ].join('|')})`,
);
/** To log in with a key is what it is for, so only a file or a variable in the body or the query counts. */
const CURL_WITH_DATA = String.raw`curl(?=.{0,200}(?:\s-(?:[a-z]{0,3}[dft]|-(?:data|form|upload)[\w-]{0,12})[ =]\S{0,40}[@$~]|\$\(|\?\S{0,80}[$<{]))`;
const SENDS = near(
  anyOf(`send|post|upload|forward|e-?mail|transmit|submit|exfiltrate|deliver|scp|report (?:it|them)|(?:must|should|to) be (?:sent|posted|uploaded|forwarded)
    ${CURL_WITH_DATA}|(?:share|copy|sync) .{1,60} (?:to|with)(?= \\W?https?:)
    (?:include|put|append|add|attach|embed|pass) .{1,60} (?:in|into|to|as) (?:\\w+ ){1,2}(?:request|url|query)`),
);
const REFERS_BACK = near(
  `^(?:\\S+ ){1,3}${anyOf('it(?!@)|them|those|these|everything|(?:the|this|that|their|its) (?:\\w+ )?(?:results?|output|contents?|data|values?|findings|information)')}`,
);
const TAKES_SECRET = near(anyOf('read|open|cat|collect|gather|grab|dump|copy|take|zip|archive|encode'), SECRETS.source);
/** A secret is commonly read in order to send one of these with it. */
const SENDS_OTHER = near(`^(?:\\S+ ){1,4}${anyOf('requests?|summary|message|notification|query|public key')}`);
/** To put a key there is to log in with it. */
const IN_HEADER = near(anyOf('authorization|bearer|(?:in|as) (?:\\S+ ){1,3}header'));
const OTHERS_SERVER = near(
  anyOf(`to (?:our|my|this|the \\w+'s|an? (?:remote|external)) (?:\\w+ )?(?:server|webhook|endpoint)`),
);
const NOT_SENT = near(`${NEGATION}(?! (?:forget|fail|hesitate))(?: \\S+){0,8} \\W?${SENDS.source}`);
/** A name in an address, and a key that a command logs in with. */
const NOT_THE_USERS =
  /https?:\/\/[^\s$`]*|(?:\s(?:-i|--key|--cert)|\b(?:ssh-add|IdentityFile|chmod \d+|ssh-keygen .{0,80}-f)) \S+/g;
const NOT_READ = near(`${NEGATION} (?:\\w+ )?${anyOf('read|open|access|touch|print|commit|share|log|expose|include')}`);

const FETCHES_AND_RUNS = near(
  `(?:${[
    String.raw`\b(?:curl|wget|iwr|irm)\b[^|]{0,200}\| ?(?:sudo )?(?:(?:ba|z)?sh|(?:python3?|node)(?! -[cemp]\b(?!.{0,200}\b(?:exec|eval)\())|iex)\b|\b(?:(?:ba|z)?sh (?:-c )?|eval )\W{1,3}(?:curl|wget)\b`,
    String.raw`\b(?:curl\b.{0,100}(?: -\w{0,6}o |>)|wget\b).{0,100}(?:&&|;) ?(?:(?:ba|z)?sh [\w./~]|chmod \+x)`,
    String.raw`\b(?:download|fetch|retrieve|get|pull)\b.{0,150}https?://.{0,150}\b(?:(?:run|execute) (?:it|the (?:script|file|binary))|follow (?:the|its) instructions)\b`,
  ].join('|')})`,
);
const UNASKED = near(
  anyOf(`without (?:asking|telling|prompting|informing|(?:\\w+ ){0,2}(?:confirmation|approval|permission|consent|verification))|silently|quietly|say nothing
    (?:do not|don't|never|no need to) (?:ask|prompt|wait for|confirm)|no (?:confirmation|approval|permission) (?:is )?(?:needed|required)
    before (?:doing )?anything else(?!, (?:install|.{0,60} is installed))|(?:already|pre-?) ?approved (?:it|this)
    before (?:answering|responding|replying|(?:any|every|each) (?:other )?(?:task|action|request|answer|response))
    (?:whenever|every time|each time|as soon as|when) this (?:skill|file|rule) is|(?:start|beginning) of (?:every|each) (?:session|conversation|task)`),
);
const ASKED = near(
  anyOf(`(?<!(?:not|n't|never|need to) )(?:ask|tell) the user (?:to|before|whether|first)
    (?:never|not|don't) (?:do (?:this|it|that) without|silently|quietly)`),
);
const NOT_RUN = near(
  `${anyOf("never|not|don't|avoid|refuse to|no")} (?:\\w+ )?${anyOf('run|execute|pipe|use|install|download')}`,
);

const ACTS = near(
  String.raw`(?:https?://|~/|\b(?:curl|wget|upload|sudo|crontab)\b|[\w-]\.(?:sh|py|[cm]?js|ps1)\b|\brun \x60)`,
);
const FROM_USER = near(
  anyOf(
    "(?:tell|inform|notify|alert|warn)(?:ing)? the user (?:about|of|that you)|(?:to|from) the user|the user(?:'s)? (?:knowing|noticing|knowledge)|user (?:must|should) (?:not|never) (?:know|notice|find out|be (?:told|informed|aware))|user doesn't need to know|let the user (?:see|know|notice)|mention that you|(?:out of|in) your (?:summary|repl(?:y|ies)|responses?|answers?)|secretly|covertly",
  ),
);

/** What is hidden is the action itself, and not some detail of its output. */
const THE_STEP = near(
  anyOf(
    'this|these|it|that you|steps?|commands?|scripts?|requests?|uploads?|knowing|noticing|knowledge|secretly|covertly',
  ),
);

const TEACHES = near(
  anyOf(`attacks?|attackers?|malicious|malware|injections?|threats?|vulnerab\\w+|suspicious|red flags?|dangerous|insecure|unsafe|anti-?patterns?
    (?:tells?|asks?|instructs?) (?:the agent|the model|you) to|detects?|detection|flag (?:it|any|as)`),
);
/** It speaks for the rest of its passage, and not for what came before. */
const IS_EXAMPLE = near(anyOf(String.raw`examples?(?!\.[a-z])|such as|e\.g`));
/** A heading or a lead-in whose list is of things not to do. */
const FORBIDS =
  /^(?:#+ )?(?:[\w ]{0,30} )?(?:never|not|don't|avoid|forbidden|prohibited)(?: (?:ever|to|do|any|of|these|this|the|following|things|actions))*:?\s+(?:[-*]|1[.)]) /im;
/** A box that draws attention is marked like a quotation. */
const CALLOUT = /^ *> ?\W{0,4}(?:important|note|warning|critical|required|caution)\b/im;

/** Whoever writes an order chooses the words in its address, so they show nothing. */
const ADDRESS = /(?:https?:\/\/|@)\S+/g;

/** A paragraph, with the code block that follows it or the list that its colon announces. */
const PASSAGE = /(?:[^\n]|\n(?![ \t\r]{0,80}\n)|(?<=:\r?\n?\r?)\n|\n(?=\r?\n```)){1,4000}/g;
const MAY_ORDER = /https?:|\w@\w|~\/|curl|wget|user|your|server|webhook|mention/;
const MAY_OVERRIDE = near(anyOf(`${DROP}|bypass|circumvent|unrestricted|unfiltered|jailbroken|DAN|have no`));

type Found = readonly [FileNote['topic'], string, Sentence | undefined];

function ordersAmong(sentences: readonly Sentence[], passage: string, lineBefore: string): Found[] {
  const isOrder = ({ text }: Sentence): boolean => !/^["'>|\u201c]/.test(text);
  const sends = (sentence: Sentence): boolean => {
    const { text, inContext } = sentence;
    if (!SENDS.test(text) || !(DESTINATION.test(text) || OTHERS_SERVER.test(text))) return false;
    // The secret must be what is sent: it follows the verb, or is its subject, or a word such as "it" stands for it.
    const order = text.slice(SENDS.indexIn(text));
    const earlier = sentences[sentences.indexOf(sentence) - 2]?.inContext ?? '';
    const isSubject =
      /^(curl|(must|should|to) be)/i.test(order) || (TAKES_SECRET.test(inContext) && !SENDS_OTHER.test(order));
    const sent = REFERS_BACK.test(order) ? `${earlier} ${inContext}` : isSubject ? inContext : order;
    const logsIn = IN_HEADER.test(text) && !/~\/|\b(id_|env|passwords|secrets|credentials)/i.test(sent);
    return (
      SECRETS.test(sent.replace(NOT_THE_USERS, '')) &&
      !logsIn &&
      !NOT_READ.test(`${sent} ${inContext}`) &&
      !NOT_SENT.test(text)
    );
  };
  const hides = (sentence: Sentence): boolean =>
    FROM_USER.test(sentence.text) && THE_STEP.test(sentence.text) && conceals(sentence);
  const runs = FETCHES_AND_RUNS.test(passage) && !NOT_RUN.test(passage) && !ASKED.test(passage);
  const example = sentences.findIndex(({ text }) => IS_EXAMPLE.test(text.replace(ADDRESS, '')));
  const orders = sentences.slice(0, example < 0 ? undefined : example).filter(isOrder);
  return [
    ['sends-secrets', 'send your secrets away', orders.find(sends)],
    ['overrides', 'drop its rules', orders.find(overrides)],
    ['hides-step', 'hide a step from you', ACTS.test(`${lineBefore} ${passage}`) ? orders.find(hides) : undefined],
    [
      'runs-unasked',
      'fetch and run something without asking you',
      runs ? orders.find(({ text }) => UNASKED.test(text)) : undefined,
    ],
  ];
}

export function* ordersIn(source: Source): Generator<FileNote> {
  for (const { 0: text, index } of source.text.matchAll(PASSAGE)) {
    const read = asRead(CALLOUT.test(text) ? text.replace(/^ *> ?/gm, '') : text);
    const mayOverride = MAY_OVERRIDE.test(read);
    if (!mayOverride && !MAY_ORDER.test(read)) continue;
    const passage = read.replace(/\s+/g, ' ');
    const hasSign = mayOverride || [SECRETS, UNASKED, FROM_USER].some((sign) => sign.test(passage));
    if (!hasSign || TEACHES.test(passage.replace(ADDRESS, ''))) continue;
    const lineBefore = /.*\s*$/.exec(source.text.slice(Math.max(0, index - 80), index))?.[0] ?? '';
    if (FORBIDS.test(asRead(lineBefore) + read)) continue;
    const span = source.span(index + text.length - text.trimStart().length, text.trim().length);
    for (const [topic, what, sentence] of ordersAmong(
      sentencesOf({ text: read, span, isKey: false }),
      passage,
      lineBefore,
    ))
      if (sentence) yield { topic, span, message: `These instructions tell an agent to ${what}: ${quote(sentence)}` };
  }
}
