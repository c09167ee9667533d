import { deflateRawSync, inflateRawSync } from 'node:zlib';

/** Up to this many people, their hashes are kept, and the count is exact. */
const MOST_EXACT = 2000;
const INDEX_BITS = 14;
const REGISTERS = 2 ** INDEX_BITS;
const MAX_RANK = 32 - INDEX_BITS + 1;

/** The number by which an audience knows a user, from their marker. */
export const audienceHash = (marker: string): number => parseInt(marker.slice(0, 8), 16);

/** Ertl's σ, which corrects for the registers that are still empty. */
function sigma(share: number): number {
  let total = share;
  for (let power = share ** 2, weight = 1; power > 1e-12; power **= 2, weight *= 2) total += power * weight;
  return total;
}

/**
 * Counts different people in bounded room. A large audience becomes a HyperLogLog sketch, read as in Ertl (2017).
 * Adding a person again changes nothing, so days and nodes can be joined.
 */
export class Audience {
  readonly #hashes = new Set<number>();
  #registers?: Uint8Array;

  /** From what `toJSON` gave. */
  static from({ hashes = '', registers }: { hashes?: string; registers?: string }): Audience {
    const audience = new Audience();
    const bytes = Buffer.from(hashes, 'base64');
    for (let at = 0; at < bytes.length; at += 4) audience.#hashes.add(bytes.readUInt32BE(at));
    if (registers)
      audience.#registers = inflateRawSync(Buffer.from(registers, 'base64'), { maxOutputLength: REGISTERS });
    return audience;
  }

  toJSON(): Parameters<typeof Audience.from>[0] {
    if (this.#registers) return { registers: deflateRawSync(this.#registers).toString('base64') };
    const bytes = Buffer.alloc(4 * this.#hashes.size);
    Uint32Array.from(this.#hashes)
      .sort()
      .forEach((hash, n) => bytes.writeUInt32BE(hash, 4 * n));
    return { hashes: bytes.toString('base64') };
  }

  add(hash: number): void {
    if (!this.#registers) {
      if (this.#hashes.add(hash).size > MOST_EXACT) this.#sketch();
      return;
    }
    const index = hash >>> (32 - INDEX_BITS);
    this.#registers[index] = Math.max(this.#registers[index], Math.min(MAX_RANK, Math.clz32(hash << INDEX_BITS) + 1));
  }

  /** Takes a user out, and tells whether they were found. A sketch knows nobody. */
  remove(hash: number): boolean {
    return this.#hashes.delete(hash);
  }

  join(other: Audience): void {
    for (const hash of other.#hashes) this.add(hash);
    if (!other.#registers) return;
    const registers = this.#registers ?? this.#sketch();
    other.#registers.forEach((rank, index) => (registers[index] = Math.max(registers[index], rank)));
  }

  get size(): number {
    if (!this.#registers) return this.#hashes.size;
    let empty = 0;
    let total = 0;
    for (const rank of this.#registers) {
      if (rank === 0) empty++;
      else total += 2 ** -rank;
    }
    return Math.round(REGISTERS ** 2 / (2 * Math.LN2) / (total + REGISTERS * sigma(empty / REGISTERS)));
  }

  /** The standard error of `size`, as a share of it. */
  get relativeError(): number {
    return this.#registers ? 1.04 / Math.sqrt(REGISTERS) : 0;
  }

  #sketch(): Uint8Array {
    this.#registers = new Uint8Array(REGISTERS);
    for (const hash of this.#hashes) this.add(hash);
    this.#hashes.clear();
    return this.#registers;
  }
}
