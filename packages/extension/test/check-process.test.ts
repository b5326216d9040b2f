import path from 'node:path';
import { expect, test } from 'vitest';
import { scratch, write } from '../../../test/support/files.ts';
import { checkProcess } from '../src/gate/check-process.ts';

const CHECKER = `process.on('message', ({ root }) => {
  if (root === 'crash') process.exit(1);
  process.send(root === 'fail' ? { failure: 'No disk.' } : { contents: new Map([[root, process.pid]]), inputs: [] });
});`;
const started = () => checkProcess(path.join(write(scratch(), { 'checker.cjs': CHECKER }), 'checker.cjs'));

test('questions that are asked at once each get their own answer, from one process', async () => {
  const ask = started();
  const [first, second] = await Promise.all([ask({ root: 'a' }), ask({ root: 'b' })]);
  expect(second.contents).toEqual(new Map([['b', first.contents.get('a')]]));
});

test.each([
  ['fail', 'No disk.'],
  ['crash', 'without an answer'],
])('a check that ends in a %s allows nothing, and the next one works', async (root, message) => {
  const ask = started();
  await expect(ask({ root })).rejects.toThrow(message);
  expect([...(await ask({ root: 'a' })).contents.keys()]).toEqual(['a']);
});
