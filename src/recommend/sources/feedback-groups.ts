import { kthLargest } from '../../common/collections.js';
import type { Term } from '../../knowledge/rdf/term.js';
import { semrec } from '../../knowledge/rdf/vocabulary.js';
import type { Seed } from '../profile/profile.js';

const NAMES = ['liked', 'ratedWell', 'viewed', 'used', 'usedMuch', 'usedLittle', 'disliked', 'ratedLow'] as const;

/** Unless training finds that these predict likes, they count for next to nothing. */
export const LETDOWNS = [semrec('disliked'), semrec('ratedLow')];

/** Training weighs each kind of feedback, and uses by whether they are many or few for this person. */
export function feedbackGroupsOf(seeds: readonly Seed[]): number[] {
  const uses = seeds.filter(({ kind }) => kind === 'CONSUME').map(({ weight }) => weight);
  const third = Math.ceil(uses.length / 3);
  const high = kthLargest(uses, third);
  const low = kthLargest(uses, uses.length + 1 - third);
  const nameOf = ({ kind, weight }: Seed) => {
    if (weight <= 0) return weight < 0 ? 'disliked' : 'ratedLow';
    if (kind === 'VIEW' || kind === 'CART') return 'viewed';
    if (kind !== 'CONSUME') return weight < 1 ? 'ratedWell' : 'liked';
    return high === low || (weight < high && weight > low) ? 'used' : weight >= high ? 'usedMuch' : 'usedLittle';
  };
  return seeds.map((seed) => NAMES.indexOf(nameOf(seed)) + 1);
}

/** The names of a blend's weight groups, from 1 on. */
export const weightGroupsOf = (propertyPaths: readonly Term[]): Term[] => [...NAMES.map(semrec), ...propertyPaths];
