import { describe, expect, test } from 'vitest';
import { initialGate, nextGate } from '../src/gate/machine.ts';

const NOT_TAKEN_UP = { cause: 'setup', reason: 'VS Code has not taken up the entries.', advice: '' };
const VOIDED = { cause: 'folder', reason: 'The folder switches the list off.', advice: '' };

const server = (more = {}) => ({
  decisionKey: 'docs',
  name: 'docs',
  entry: { serverCommand: ['docs'] },
  allowed: false,
  hasApproval: false,
  inDenyList: false,
  offAllowList: false,
  startsOnOpening: false,
  changedAt: 0,
  ...more,
});

function gate(isTrusted = true) {
  let state = initialGate(isTrusted);
  const send = (event) => {
    const [next, actions] = nextGate(state, event);
    state = next;
    return { ...state.view, actions: actions.map(({ type }) => type) };
  };
  const check = (now, servers, more = {}) =>
    send({ type: 'checked', now, check: { servers, paused: false, likelyProblem: NOT_TAKEN_UP, ...more } });
  return { send, check };
}

describe('reading a block back', () => {
  test('stops the server, reloads the settings and checks again until the entry is in effect', () => {
    const { check } = gate();
    expect(check(0, [server()])).toMatchObject({ checking: true, actions: ['stop', 'reload-settings', 'check'] });
    expect(check(300, [server({ inDenyList: true })])).toMatchObject({
      checking: false,
      problem: undefined,
      actions: [],
    });
  });

  test('gives up after twelve seconds, keeps stopping the server, and recovers by itself', () => {
    const { check } = gate();
    check(1000, [server()]);
    expect(check(12_999, [server()])).toMatchObject({ checking: true, problem: undefined });
    expect(check(13_000, [server()])).toMatchObject({
      checking: false,
      problem: NOT_TAKEN_UP,
      actions: ['stop', 'check'],
    });
    expect(check(14_000, [server({ inDenyList: true })])).toMatchObject({ problem: undefined, actions: [] });
  });

  test('starts the clock again for a changed command line', () => {
    const { check } = gate();
    check(0, [server()]);
    expect(check(12_500, [server({ entry: { serverCommand: ['other'] } })]).checking).toBe(true);
  });

  test('names a known problem at once', () => {
    expect(gate().check(0, [server()], { problem: VOIDED })).toMatchObject({ checking: false, problem: VOIDED });
  });

  test('stops even a listed server when the folder has switched the list off', () => {
    expect(gate().check(0, [server({ inDenyList: true })], { problem: VOIDED }).actions).toEqual(['stop', 'check']);
  });

  test("waits for an allowed server's entry to go, but not for ever, since another window may need it", () => {
    const { check } = gate();
    const lifted = [server({ allowed: true, inDenyList: true })];
    expect(check(0, lifted)).toMatchObject({ checking: false, actions: ['reload-settings', 'check'] });
    expect(check(12_000, lifted)).toMatchObject({ problem: undefined, actions: [] });
  });

  test('tries a failed write again', () => {
    expect(gate().check(0, [], { writeProblem: { cause: 'settings' } }).actions).toEqual(['check']);
  });

  test('stops nothing in Restricted Mode, or after "Remove All Blocks"', () => {
    expect(gate(false).check(0, [server()]).actions).not.toContain('stop');
    expect(gate().check(0, [server()], { paused: true }).actions).not.toContain('stop');
  });

  test('invariant 5: a check that throws is "not enforced"', () => {
    const { check, send } = gate();
    check(0, [server({ inDenyList: true })]);
    expect(send({ type: 'failed', message: 'EIO' })).toMatchObject({
      servers: [],
      problem: { cause: 'folder', reason: expect.stringContaining('EIO') },
    });
  });
});

describe('the race with a server that starts by itself', () => {
  const dev = (more) => [server({ startsOnOpening: true, changedAt: 10_000, ...more })];
  const warns = ({ actions }) => actions.includes('warn-may-have-run');

  test.each([
    [10_600, false],
    [10_601, true],
  ])('written at 10000 and blocked at %d warns: %s', (now, expected) => {
    const { check } = gate();
    expect(warns(check(10_050, dev()))).toBe(false);
    expect(warns(check(now, dev({ inDenyList: true })))).toBe(expected);
    expect(warns(check(now + 5000, dev({ inDenyList: true })))).toBe(false);
  });

  test.each([{ inDenyList: true }, { offAllowList: true }])('is won by a list that was there before: %j', (lists) => {
    const { check } = gate();
    expect([check(50_000, dev(lists)), check(55_000, dev({ inDenyList: true }))].map(warns)).toEqual([false, false]);
  });

  test.each([
    [60_300, false],
    [61_000, true],
  ])('begins when the folder is trusted, at 60000; blocked at %d warns: %s', (now, expected) => {
    const { check, send } = gate(false);
    check(59_000, dev());
    expect(send({ type: 'trusted', now: 60_000 }).actions).toEqual(['check']);
    check(60_001, dev());
    expect(warns(check(now, dev({ inDenyList: true })))).toBe(expected);
  });

  test('is reported once when no block is coming', () => {
    const { check } = gate();
    expect([10_000, 22_000, 23_000].map((now) => warns(check(now, dev())))).toEqual([false, true, false]);
  });

  test.each([
    ['revoked', false, false],
    ['changed', true, true],
  ])('for a running server that is %s', (_, hasApproval, expected) => {
    const { check } = gate();
    check(20_000, dev({ allowed: true, hasApproval: true }));
    check(30_000, dev({ hasApproval }));
    expect(warns(check(31_000, dev({ hasApproval, inDenyList: true })))).toBe(expected);
  });
});

describe('an allowed server that starts by itself', () => {
  const dev = (more) => server({ startsOnOpening: true, allowed: true, hasApproval: true, ...more });

  test('is started once, when the block from its last closing has gone', () => {
    const { check } = gate();
    expect(check(0, [dev({ inDenyList: true })]).actions).not.toContain('start');
    expect(check(300, [dev()]).actions).toEqual(['start']);
    expect(check(600, [dev()]).actions).toEqual([]);
  });

  test('waits in strict mode until the window has taken up its entry on the allow list', () => {
    const { check } = gate();
    expect(check(0, [dev({ offAllowList: true })], { isStrict: true }).actions).toEqual(['reload-settings', 'check']);
    expect(check(5000, [dev()], { isStrict: true }).actions).toEqual(['start']);
  });

  test('waits for trust', () => {
    const { check, send } = gate(false);
    expect(check(0, [dev()]).actions).toEqual([]);
    send({ type: 'trusted', now: 100 });
    expect(check(100, [dev()]).actions).toEqual(['start']);
  });

  test('is not started if it has changed, until it is allowed again', () => {
    const { check } = gate();
    expect(check(0, [dev({ allowed: false, inDenyList: true })]).actions).toEqual([]);
    expect(check(300, [dev()]).actions).toEqual(['start']);
  });

  test('is started again if another window blocked it while this one slept', () => {
    const { check } = gate();
    check(0, [dev()]);
    check(100_000, [dev({ inDenyList: true })]);
    expect(check(100_300, [dev()]).actions).toEqual(['start']);
  });
});

test('a server that ran after "Remove All Blocks" is stopped without an alarm', () => {
  const { check } = gate();
  check(0, [server({ startsOnOpening: true })], { paused: true });
  expect(check(5000, [server({ startsOnOpening: true })]).actions).toContain('stop');
  expect(check(5300, [server({ startsOnOpening: true, inDenyList: true })]).actions).toEqual([]);
});
