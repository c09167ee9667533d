/** A set of nodes, for combining many at once. */
export { TypedFastBitSet as BitSet } from 'typedfastbitset';
