import { expect, test } from 'vitest';
import { Offers } from '../src/notices/offers.ts';

const offer = (topic, more) => ({
  topic,
  button: `${topic}…`,
  level: 'info',
  text: topic,
  actions: { Yes() {} },
  ...more,
});
const ALL = [offer('claude', { repeats: true }), offer('autostart', { repeats: true }), offer('trust')];
const REFUSAL = { refused: 1, unasked: 0, isBlocked: true };

/** Windows that are given one `memory` belong to one user. */
function windowWith(memory = new Map()) {
  const shown = [];
  const remembering = { get: (key) => memory.get(key), update: (key, value) => memory.set(key, value) };
  const offers = new Offers(
    remembering,
    () => ALL,
    (_, text, actions) => shown.push({ text, actions }),
  );
  return {
    offers,
    memory,
    shown,
    texts: () => shown.map(({ text }) => text),
    press: (label) => shown.at(-1).actions[label](),
  };
}

test('the first refusal ever gives one notification, which says whose block it is and leads to the offers', async () => {
  const { offers, shown, texts, press } = windowWith();
  offers.afterReview({ ...REFUSAL, unasked: 2 });
  offers.whenQuiet();
  expect(texts()).toEqual([expect.stringMatching(/^You refused 1 .* That is Pretrust's block.* Not asked about: 2/)]);
  expect(Object.keys(shown[0].actions)).toEqual(['Review Again', 'Review All', 'claude…']);
  press('claude…');
  await press('Yes');
  expect(texts().slice(1)).toEqual(['claude', 'autostart']);
});

test('the block is explained once, and not where there is none', () => {
  const { offers, texts } = windowWith();
  for (const isBlocked of [false, true, true]) offers.afterReview({ ...REFUSAL, isBlocked });
  expect(texts().map((text) => text.includes("organization's policy"))).toEqual([false, true, false]);
});

test('each quiet opening makes one offer that was never made, and a review repeats the important ones', () => {
  const { memory } = windowWith();
  const opening = (act) => {
    const { offers, texts } = windowWith(memory);
    act(offers);
    offers.whenQuiet();
    return texts();
  };
  expect([1, 2, 3, 4].map(() => opening((offers) => offers.whenQuiet()))).toEqual([
    ['claude'],
    ['autostart'],
    ['trust'],
    [],
  ]);
  expect(opening((offers) => offers.afterReview({ refused: 0, unasked: 0 }))).toEqual(['claude']);
});
