import { LIMITS, mebibytes } from '@pretrust/core/model';
import { quoted } from '@pretrust/core/text';

export const inflatesTooFar = (): Error =>
  new RangeError(`it inflates past the limit of ${mebibytes(LIMITS.archiveBytes)}`);

export const readInTwoWays = (name: string): Error =>
  new RangeError(`tools differ in how they unpack its entry ${quoted(name)}; unpack it, and scan the folder`);
