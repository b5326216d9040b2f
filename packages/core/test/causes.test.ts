// A file as people save it gives the result of a clean one, or a message that names the cause.
import { expect, test } from 'vitest';
import { firstWording } from '../src/rules/first-wording.ts';
import { alarmsOf, PIPE_TO_SHELL, scanOf } from './support.ts';

function said(files) {
  const { findings, folded } = scanOf(files);
  return [...findings, ...(folded?.findings ?? [])].map(({ message }) => message).join('\n');
}

test.each([
  ['plugins:\n\t- a.js\n', 'indented with a tab'],
  ['a: b: c\n', 'needs quotes'],
  ['a: "b\n', 'a closing quote'],
  ['a: "C:\\Users"\n', 'a backslash in double quotes'],
  ['a: @b\n', 'reserved character'],
  ['a: 1\n---\nb: 2\n', 'more than one document'],
  ['a:1\nb: 2\n', 'lacks its colon'],
  ['```yml\na: 1\n```\n', 'code fence'],
])('the YAML %j is said to be wrong because of "%s"', (text, cause) => {
  expect(said({ '.yarnrc.yml': text })).toContain(cause);
});

test('naming a cause changes no fingerprint', () => {
  const { findings } = scanOf({ '.claude/agents/a.md': '---\nhooks: [\n---\n' });
  expect(findings[0].message).toMatch(/not valid YAML \(/);
  expect(firstWording(findings[0].message)).toBe('This cannot be read in full: it is not valid YAML.');
  expect(firstWording('part of it is not valid shell with its Windows line endings')).toBe(
    'part of it is not valid shell',
  );
});

test.each(['\n', '\r\n', '\r'])('YAML whose lines end in %j is read', (end) => {
  const text = ['# Yarn', 'nodeLinker: pnp', 'yarnPath: a.js', ''].join(end);
  const program = `require('child_process').execSync('${PIPE_TO_SHELL}')`;
  expect(alarmsOf({ '.yarnrc.yml': text, 'a.js': program })).toEqual(['download-and-run']);
});

test('a script that only its Windows line endings break is judged, and they are named', () => {
  const files = { '.envrc': `if true; then\r\n  ${PIPE_TO_SHELL}\r\nfi\r\n` };
  expect(alarmsOf(files)).toEqual(['download-and-run']);
  expect(said(files)).toContain('Windows line endings');
});
