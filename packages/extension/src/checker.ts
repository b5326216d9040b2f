// The process in which the gate checks the allowed servers. Hashing a large project would stall every other extension,
// and what it takes to parse one would stay in the extension host's memory.
import { messageOf } from '@pretrust/core/model';
import { allowedServers } from '@pretrust/enforcement';
import { openContext } from '@pretrust/system';
import type { CheckAnswer, CheckRequest } from './gate/check-process.ts';

function answer(request: CheckRequest): CheckAnswer {
  try {
    return allowedServers(openContext(), request);
  } catch (error) {
    return { failure: messageOf(error) };
  }
}

process.on('message', (request: CheckRequest) => process.send?.(answer(request)));
