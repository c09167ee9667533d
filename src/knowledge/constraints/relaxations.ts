import { memo } from '../../common/collections.js';
import { SemrecError } from '../../common/errors.js';
import { encodedList } from '../../common/opaque.js';
import { checkTime } from '../../common/scheduling/deadline.js';
import type { Constraint } from '../definitions/constraint.js';
import type { Scope } from '../index/privacy/scope.js';
import type { ItemGraph } from '../index/readers.js';
import { BitSet } from '../index/tables/bit-set.js';
import type { Node } from '../index/tables/dictionary.js';
import type { Value } from '../rdf/term.js';
import { isWithin, type Clause } from './clauses.js';
import { nearestBounds, Widening } from './nearest-bounds.js';
import { constraintPhrase, propertyPhrase, valuePhrase } from './phrases.js';
import type { Selection } from './selection.js';
import type { Loosening } from './token.js';

export interface ConstraintChange {
  readonly property: readonly string[];
  readonly min?: Value;
  readonly max?: Value;
  readonly sentence: string;
  readonly isOfRequirement: boolean;
  readonly isClosed: boolean;
}

export interface Relaxation {
  readonly changes: readonly ConstraintChange[];
  readonly matchCount: number;
  readonly token: string;
}

/** The clauses that an item fails are the bits of one integer. */
const MAX_CLAUSES = 30;

const bitCount = (mask: number) => mask.toString(2).replaceAll('0', '').length;

/** The minimal sets of clauses whose removal admits an item, each with the items that it admits. */
function minimalSets(selection: Selection, eligible: BitSet, clauses: readonly Clause[]): Map<number, Node[]> {
  const met = clauses.map((clause) => selection.meeting([clause], eligible).words);
  let sets: { mask: number; items: Node[] }[] = [];
  eligible.forEach((item) => {
    let failed = 0;
    for (let n = 0; n < met.length; n++) failed |= (~(met[n][item >>> 5] >>> item) & 1) << n;
    for (let n = 0; n < sets.length; n++) {
      if (sets[n].mask === failed) sets[n].items.push(item);
      if ((sets[n].mask & failed) === sets[n].mask) return;
    }
    sets = [...sets.filter(({ mask }) => (mask & failed) !== failed), { mask: failed, items: [item] }];
  });
  return new Map(sets.sort((a, b) => a.mask - b.mask).map(({ mask, items }) => [mask, items]));
}

/** For a clause with several tests, that of its first. */
const propertyOf = ({ property, not, any, all }: Constraint): readonly string[] =>
  property ??
  [not ?? [], any ?? [], all ?? []]
    .flat()
    .map(propertyOf)
    .find(({ length }) => length > 0) ??
  [];

function changeOf(
  graph: ItemGraph,
  customer: Scope,
  { constraint, origin, name = '' }: Clause,
  { min, max }: { min?: Value; max?: Value } = {},
): ConstraintChange {
  const property = propertyOf(constraint);
  const bound = min ?? max;
  const isOfRequirement = origin === 'requirement';
  const change = { property, isOfRequirement, min, max, isClosed: !isWithin(customer, constraint) };
  if (change.isClosed)
    return { ...change, sentence: bound === undefined ? 'Drop a condition.' : 'Loosen a condition.' };
  if (bound === undefined)
    return { ...change, sentence: `Drop the condition that ${constraintPhrase(graph, constraint)}.` };
  const limit = isOfRequirement
    ? propertyPhrase(graph, [name])
    : `${max === undefined ? 'minimum' : 'maximum'} ${propertyPhrase(graph, property)}`;
  return {
    ...change,
    sentence: `${max === undefined ? 'Lower' : 'Raise'} the ${limit} to ${valuePhrase(graph, bound)}.`,
  };
}

/**
 * The smallest changes that give results, where none of the `eligible` items meets every clause. Each set of clauses is
 * offered with its ranges just wide enough, and with all of it dropped. `countOf` tells how long a list some items make.
 */
export function relaxationsOf(
  selection: Selection,
  customer: Scope,
  eligible: BitSet,
  first: number,
  countOf: (items: readonly Node[]) => number,
): Relaxation[] {
  const { graph } = selection;
  if (eligible.intersects(selection.matches)) return [];
  const policies = selection.clauses.filter(({ origin }) => origin === 'policy');
  const clauses = selection.clauses.filter((clause) => !policies.includes(clause));
  if (clauses.length > MAX_CLAUSES)
    throw new SemrecError('LIMIT_EXCEEDED', `relaxations are found for at most ${MAX_CLAUSES} constraints`);
  const sets = [...minimalSets(selection, selection.meeting(policies, graph.offers.of(eligible)), clauses)];
  // Fewer changes always come first, so larger sets than these cannot reach the page.
  const largest =
    sets
      .map(([mask]) => bitCount(mask))
      .sort((a, b) => a - b)
      .at(first - 1) ?? MAX_CLAUSES;

  const widenings = new Map<Clause, Widening[]>();
  const options = sets
    .filter(([mask]) => bitCount(mask) <= largest)
    .flatMap(([mask, items]) => {
      checkTime();
      const failed = clauses.filter((_, n) => mask & (1 << n));
      const ranges = failed.flatMap((clause) =>
        memo(widenings, clause, () => [Widening.of(graph, clause) ?? []].flat()),
      );
      const widened = nearestBounds(graph, ranges, items);
      const dropped = { failed, items, bounds: undefined, distance: widened ? 2 * MAX_CLAUSES : MAX_CLAUSES };
      return widened
        ? [{ failed, ...widened, distance: widened.distance + failed.length - ranges.length }, dropped]
        : [dropped];
    });
  return options
    .sort((a, b) => a.failed.length - b.failed.length || a.distance - b.distance || b.items.length - a.items.length)
    .slice(0, first)
    .map(({ failed, bounds, items }) => {
      const changes = failed.map((clause) => changeOf(graph, customer, clause, bounds?.get(clause)));
      const loosenings = changes.map(({ min, max }, n): Loosening => [failed[n].key, min, max]);
      return {
        changes,
        matchCount: countOf(graph.offers.itemsOf(new BitSet(items)).array()),
        token: encodedList([...selection.loosenings, ...loosenings]),
      };
    });
}
