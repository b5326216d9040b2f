import { Failure } from '@pretrust/core/model';

/** An accident, which says nothing of what the client can do, and so is no reason to start it with fewer checks. */
export class HoldFailed extends Failure {
  constructor(executable: string, because: string) {
    const advice = 'Try again, or run it by that path to start it unchecked.';
    super(`${executable} was not started, because ${because}. ${advice}`, 'incomplete');
  }
}
