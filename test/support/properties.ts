import fc from 'fast-check';

const FUZZ_SECONDS = Number(process.env.FUZZ_SECONDS ?? 30);

/** The same cases in every test run. `npm run fuzz` takes a new seed and goes on for a while, and a failure prints the seed. */
export function holds(property, numRuns) {
  const fuzzing = { numRuns: Number.MAX_SAFE_INTEGER, interruptAfterTimeLimit: FUZZ_SECONDS * 1000 };
  fc.assert(property, import.meta.env.MODE === 'fuzz' ? fuzzing : { seed: 1, numRuns });
}

const arbitraryOf = (part) => (typeof part === 'string' ? fc.constant(part) : part);

/** Each part in turn. */
export const joined = (...parts) => fc.tuple(...parts.map(arbitraryOf)).map((all) => all.join(''));

/** Any of the pieces in any order. */
export const textOf = (pieces, maxLength) =>
  fc.array(fc.oneof(...pieces.map(arbitraryOf)), { maxLength, size: 'max' }).map((parts) => parts.join(''));

/** The text with some of its characters replaced, which reaches deeper into a parser than noise does. */
export const damaged = (text, noise, maxLength = 3) =>
  fc.tuple(text, fc.array(fc.tuple(fc.nat(), fc.nat(3), noise), { maxLength })).map(([whole, cuts]) =>
    cuts.reduce((cut, [place, length, insert]) => {
      const at = place % (cut.length + 1);
      return cut.slice(0, at) + insert + cut.slice(at + length);
    }, whole),
  );
