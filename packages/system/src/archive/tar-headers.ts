// The decoder does not say where it reads a tar otherwise than GNU tar does, so the raw headers are followed beside it.

const BLOCK = 512;
/** These describe the member that follows. */
const DESCRIBES = /[xgLK]/;
const HAS_NO_BODY = /[1-6]/;
const IS_ORDINARY = /[\0\dV]/;

export class RawHeaders {
  /** The size of each member that the decoder has yet to give, or NaN for one that tools differ on. */
  private readonly sizes: number[] = [];
  private taken = 0;
  private partial: Buffer = Buffer.alloc(0);
  private bodyLeft = 0;
  private described = '';

  read(chunk: Buffer): void {
    const bytes = this.partial.length > 0 ? Buffer.concat([this.partial, chunk]) : chunk;
    let at = this.bodyLeft;
    while (at + BLOCK <= bytes.length) at += BLOCK + this.bodyAfter(bytes.subarray(at, at + BLOCK));
    this.partial = bytes.subarray(at);
    this.bodyLeft = Math.max(0, at - bytes.length);
  }

  /** Call it once for each member, in order. */
  agreeOn(size: number): boolean {
    return this.sizes[this.taken++] === size;
  }

  private bodyAfter(header: Buffer): number {
    const type = header.toString('latin1', 156, 157);
    const size = HAS_NO_BODY.test(type) ? 0 : Math.abs(Number.parseInt(header.toString('latin1', 124, 136), 8) || 0);
    if (DESCRIBES.test(type)) this.described += type;
    else {
      // GNU tar prefers a pax header to a long name that follows it, and the decoder does not.
      const isPlain = IS_ORDINARY.test(type) && !/x[gLK]/.test(this.described);
      this.sizes.push(isPlain ? size : Number.NaN);
      this.described = '';
    }
    return Math.ceil(size / BLOCK) * BLOCK;
  }
}
