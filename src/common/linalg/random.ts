import { crc32 } from 'node:zlib';

/** Numbers in [0, 1) that depend on the seed alone. */
export function seeded(seed: string): () => number {
  let state = crc32(seed);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    const again = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((again ^ (again >>> 16)) >>> 0) / 2 ** 32;
  };
}

export function shuffled<T>(elements: Iterable<T>, random: () => number): T[] {
  const order = [...elements];
  for (let n = order.length - 1; n > 0; n--) {
    const other = Math.floor(random() * (n + 1));
    [order[n], order[other]] = [order[other], order[n]];
  }
  return order;
}
