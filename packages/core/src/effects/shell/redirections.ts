// Where a command's input comes from, and where its output goes.

import type { Redirection } from 'unbash';
import { hostOf } from '../../text/hosts.ts';
import type { Process } from '../process/process.ts';
import { derived, type Input, literal, type Value } from '../process/values.ts';
import type { Words } from './words.ts';

/** An open descriptor is kept as the file that stands for it. */
const descriptorFile = (number: number | string): Value => literal(`/dev/fd/${number}`);

export function redirected(
  words: Words,
  redirects: readonly Redirection[],
  process: Process,
  stdin: Input,
  run: (stdin: Input) => Value,
): Value {
  let input = stdin;
  let isDiscarded = false;
  const targets: { file: Value; appends: boolean }[] = [];
  for (const redirect of redirects) {
    const descriptor = redirect.descriptor?.type === 'FileDescriptor' ? redirect.descriptor.value : undefined;
    const readFrom = (content: Value): void => {
      if (descriptor) process.write(descriptorFile(descriptor), content);
      else input = content;
    };
    if (redirect.type === 'HereDoc') {
      readFrom(words.joined(redirect.body, process, stdin));
      continue;
    }
    const target = redirect.target ? words.joined(redirect.target, process, stdin) : literal('');
    const { operator } = redirect;
    const host = /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(target.text)?.[1];
    if (host) process.trace.socket = { kind: 'socket', host: hostOf(host) };
    const onSocket = { ...derived(input), payload: process.trace.socket };
    if (redirect.type === 'HereString') readFrom(target);
    else if (operator === '<&' || (operator === '>&' && descriptor === 0))
      input = process.writtenTo(descriptorFile(target.text)) ?? onSocket;
    else if (host && operator.startsWith('<')) input = onSocket;
    else if (operator === '<') {
      process.noteRead(target);
      readFrom(target.text === '/dev/null' ? literal('') : process.contentOf(target));
    } else if (descriptor && descriptor > 2) process.variables.set(`descriptor ${descriptor}`, target);
    else if ((descriptor ?? 1) === 1) {
      const opened = operator === '>&' ? process.variables.get(`descriptor ${target.text}`) : undefined;
      if (opened && !/^\d$/.test(opened.text)) targets.push({ file: opened, appends: true });
      else if (/^(2|-|\/dev\/(null|stderr))$/.test(target.text)) isDiscarded = true;
      else if (!/^(\d|\/dev\/stdout)$/.test(target.text))
        targets.push({ file: target, appends: operator.endsWith('>>') });
    }
  }
  const output = run(input);
  for (const { file, appends } of targets) {
    if (appends) process.append(file, output);
    else process.write(file, { ...output, isPartial: false });
    const host = /^\/dev\/tcp\/([^/]*)/.exec(file.text)?.[1];
    if (host) process.emit({ type: 'connects', url: `tcp://${host}`, carries: output.carries ?? [], mcp: false });
  }
  for (const redirect of redirects) if (redirect.type === 'Redirect') words.feed(redirect.target, process, output);
  return targets.length > 0 || isDiscarded ? literal('') : output;
}
