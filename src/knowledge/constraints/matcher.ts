import { sum } from '../../common/collections.js';
import { badInput, codeOf, quoted } from '../../common/errors.js';
import { checkTime } from '../../common/scheduling/deadline.js';
import { conjunctsOf, type Constraint, type Test } from '../definitions/constraint.js';
import type { Feature } from '../index/features/features.js';
import { EVERYTHING, readsPropertyPath } from '../index/privacy/scope.js';
import type { ItemGraph } from '../index/readers.js';
import type { Slot, ValueIndex } from '../index/search/value-index.js';
import type { Chain } from '../index/search/value-indexes.js';
import { BitSet } from '../index/tables/bit-set.js';
import { NONE, type Node } from '../index/tables/dictionary.js';
import { valueOf } from '../rdf/term.js';
import { rangeOf, subtreeOf, valueTest } from './values.js';

/** What can be looked up leaves fewer items for the tests that must read values. */
export const lookupsFirst = (a: Constraint, b: Constraint): number => Number(!a.oneOf) - Number(!b.oneOf);

const PLURALS = { number: 'numbers', time: 'dates' };

/** Finds the items that meet constraints. A strict one refuses what is likely a slip; for stored ones, the data may be yet to come. */
export class Matcher {
  constructor(
    readonly graph: ItemGraph,
    private readonly isStrict: boolean,
    private readonly scope = EVERYTHING,
  ) {}

  itemsMeeting(constraint: Constraint, among = this.graph.items.bits): BitSet {
    const { offers } = this.graph;
    return offers.itemsOf(this.offersMeeting(constraint, offers.of(among)));
  }

  offersMeeting(constraint: Constraint, among: BitSet): BitSet {
    checkTime();
    const found = among.clone();
    for (const { any, not, ...test } of conjunctsOf(constraint).sort(lookupsFirst)) {
      if (not) found.difference(this.offersMeeting(not, found));
      else if (any)
        found.intersection(any.reduce((some, part) => some.union(this.offersMeeting(part, found)), new BitSet()));
      else if (test.exists === false) found.difference(this.#itemsPassing(test, found));
      else found.intersection(this.#itemsPassing(test, found));
    }
    return found;
  }

  chainOf(property: readonly string[]): Chain {
    const { properties } = this.graph;
    return property.map((id) => (this.isStrict ? properties.known(id) : properties.nodesOf(id)));
  }

  /** Without a property, `contains` looks at labels and `near` at the item itself. */
  indexFor({ property, near, ...others }: Test): ValueIndex {
    const { valueIndexes, resources } = this.graph;
    const isOnlyNear = near && Object.values({ ...others, exists: undefined }).every((test) => test === undefined);
    if (isOnlyNear) return valueIndexes.ofCoordinates(this.chainOf(property ?? []));
    return valueIndexes.of(property ? this.chainOf(property) : [resources.labelProperties]);
  }

  /** It may give others too, beside those among `wanted`. */
  #itemsPassing(test: Test, wanted: BitSet): BitSet {
    try {
      if (!test.property && test.within !== undefined) return this.graph.offers.of(this.#itemsFiledUnder(test.within));
      const index = this.indexFor(test);
      const { candidates, passes } = valueTest(this.graph, index, test);
      if (this.isStrict) this.#checkKind(index, test);
      if (this.isStrict) this.#checkFlags(index, test);
      const reads = candidates ? sum(candidates.map((slot) => index.holders.count(slot))) : this.graph.items.size;
      return 4 * wanted.size() < reads ? index.itemsAmong(wanted, passes) : index.itemsWith(passes, candidates);
    } catch (error) {
      if (this.isStrict || codeOf(error) !== 'NOT_FOUND') throw error;
      return new BitSet();
    }
  }

  /** By any feature that is open to the scope. */
  #itemsFiledUnder(concept: string): BitSet {
    const { features } = this.graph;
    const isOpen = (feature: Feature) =>
      readsPropertyPath(this.graph, this.scope, NONE, features.propertyPath.get(feature));
    const items = new BitSet();
    for (const topic of subtreeOf(this.graph, concept))
      for (const feature of features.withValue(topic).filter(isOpen))
        for (const item of features.holders.targetsOf(feature)) items.add(item);
    return items;
  }

  /** "no" would match nothing among flags, and under `not` let everything pass. */
  #checkFlags({ values }: ValueIndex, { property = [], oneOf = [] }: Test): void {
    const stray = oneOf.find((value) => !/^(true|false)$/i.test(String(value).trim()));
    const isFlag = (value: Node) => typeof valueOf(this.graph.terms.term(value)) === 'boolean';
    if (stray !== undefined && values.length > 0 && values.every(isFlag))
      throw badInput(`${quoted(property.join('/'))} is true or false, and never ${quoted(String(stray))}`);
  }

  #checkKind({ holders, values, quantities }: ValueIndex, test: Test): void {
    const kind = rangeOf(test)?.kind;
    const name = () => quoted(test.property?.join('/') ?? 'the catalogue');
    const isHeld = (slot: Slot) => holders.count(slot) > 0;
    if (test.near && !values.some((_, slot) => isHeld(slot))) throw badInput(`${name()} has no coordinates`);
    if (!kind || quantities[kind].some((quantity, slot) => !Number.isNaN(quantity) && isHeld(slot))) return;
    const { withdrawn, resources } = this.graph;
    const example = values.find((_, slot) => holders.targetsOf(slot).some((item) => !withdrawn.has(item)));
    if (example)
      throw badInput(`${name()} has no ${PLURALS[kind]}, but values such as ${quoted(resources.label(example))}`);
  }
}
