import type { Archive } from './archive.js';
import { BitSet } from './bit-set.js';
import { IntColumn } from './column.js';

export function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** A hash table of positive integers, with separate chaining. Whoever walks a chain tells its entries apart. */
export class HashChains {
  #heads = new IntColumn();
  readonly #next = new IntColumn();
  #buckets = 1024;
  #size = 0;

  constructor(private readonly hashOf: (entry: number) => number) {}

  /** The first of the entries with this hash, which are among others. 0 ends a chain. */
  first(hash: number): number {
    return this.#heads.get(hash & (this.#buckets - 1));
  }

  next(entry: number): number {
    return this.#next.get(entry);
  }

  add(entry: number): void {
    if (++this.#size > this.#buckets) this.#grow();
    this.#link(entry);
  }

  remove(entry: number): void {
    const bucket = this.hashOf(entry) & (this.#buckets - 1);
    let before = this.#heads.get(bucket);
    this.#size--;
    if (before === entry) return this.#heads.set(bucket, this.next(entry));
    while (this.next(before) !== entry) before = this.next(before);
    this.#next.set(before, this.next(entry));
  }

  transfer(archive: Archive): void {
    archive.keepAll(this.#heads, this.#next);
    [this.#buckets, this.#size] = archive.keep([this.#buckets, this.#size] as const);
  }

  #link(entry: number): void {
    const bucket = this.hashOf(entry) & (this.#buckets - 1);
    this.#next.set(entry, this.#heads.get(bucket));
    this.#heads.set(bucket, entry);
  }

  #grow(): void {
    // In their own order, their hashes are read from memory that lies side by side.
    const entries = new BitSet();
    for (let bucket = 0; bucket < this.#buckets; bucket++)
      for (let entry = this.#heads.get(bucket); entry; entry = this.next(entry)) entries.add(entry);
    this.#buckets *= 4;
    this.#heads = new IntColumn();
    entries.forEach((entry) => this.#link(entry));
  }
}
