import { expect, test } from 'vitest';
import { Offers } from '../src/notices/offers.ts';

const SERVER = { launches: [{ kind: 'mcp-server' }] };
const TASK = { launches: [{ kind: 'task' }] };
const REFUSAL = { refused: [SERVER], undecided: [], unasked: 0, isBlocked: true };

/** Windows that are given one `memory` belong to one user. */
function windowWith(memory = new Map(), topics = ['claude', 'codex']) {
  const [shown, turnedOn] = [[], []];
  const offers = new Offers({
    memory: { get: (key) => memory.get(key), update: (key, value) => memory.set(key, value) },
    protections: () =>
      topics.map((topic) => ({ topic, isRecommended: topic !== 'codex', turnOn: () => turnedOn.push(topic) })),
    autostart: () => ({ topic: 'autostart', text: 'autostart', actions: {} }),
    notify: (_, text, actions) => shown.push({ text, actions }),
    pick: async (protections) => protections.filter(({ isRecommended }) => isRecommended),
  });
  return { offers, memory, shown, turnedOn, texts: () => shown.map(({ text }) => text) };
}

test('a first review ends in one notification, which leads to one list, and in the offer about autostart', async () => {
  const { offers, shown, texts, turnedOn } = windowWith();
  offers.afterReview({ ...REFUSAL, refused: [SERVER, TASK], undecided: [SERVER, SERVER] });
  offers.whenQuiet();
  expect(texts()).toEqual([
    expect.stringMatching(
      /^You refused 1 MCP server and 1 task\..* 2 MCP servers are still undecided\. Pretrust has 2 more/,
    ),
    'autostart',
  ]);
  expect(Object.keys(shown[0].actions)).toEqual(['Review Again', 'Review All', 'More Protections…']);
  await shown[0].actions['More Protections…']();
  expect([turnedOn, shown.length]).toEqual([['claude'], 2]);
});

test('the block is explained once, and not where there is none', () => {
  const { offers, texts } = windowWith();
  for (const isBlocked of [false, true, true]) offers.afterReview({ ...REFUSAL, isBlocked });
  const summaries = texts().filter((text) => text !== 'autostart');
  expect(summaries.map((text) => text.includes("organization's policy"))).toEqual([false, true, false]);
});

test('a quiet opening speaks only of what was never offered, and a review repeats the offer about autostart', () => {
  const { memory } = windowWith();
  const opening = (topics, act = (offers) => offers.whenQuiet()) => {
    const { offers, texts } = windowWith(memory, topics);
    act(offers);
    return texts();
  };
  expect(opening(['claude'])).toEqual(['Pretrust has 1 more protection to offer.', 'autostart']);
  expect(opening(['claude'])).toEqual([]);
  expect(opening(['claude', 'shims'])).toEqual(['Pretrust has 2 more protections to offer.']);
  expect(opening(['claude'], (offers) => offers.afterReview({ ...REFUSAL, refused: [] }))).toEqual(['autostart']);
});
