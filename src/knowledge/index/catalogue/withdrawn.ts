import { excused } from '../../../common/scheduling/deadline.js';
import { quantityOf } from '../../rdf/quantity.js';
import { HIDDEN_FROM, rdf, semrec } from '../../rdf/vocabulary.js';
import type { Declaration } from '../derived.js';
import type { Aliases } from '../identity/aliases.js';
import type { Variants } from '../identity/variants.js';
import { BitSet } from '../tables/bit-set.js';
import type { Node } from '../tables/dictionary.js';
import type { NodeSet } from '../tables/node-set.js';
import type { Statements } from '../tables/statements.js';
import { Holds, isInForce, type HoldBy, type WrittenFacts } from './holds.js';
import type { ItemClasses } from './item-classes.js';

interface Inputs extends Statements {
  readonly aliases: Aliases;
  readonly classes: ItemClasses;
  readonly variants: Variants;
  readonly items: NodeSet;
  readonly users: NodeSet;
  readonly caches: { add<Index>(declaration: Declaration<Index, WrittenFacts>): { readonly value: Index } };
}

interface State {
  readonly bits: BitSet;

  /** When the next item expires or is published. */
  readonly until: number;
}

/**
 * The items that are hidden, held back or deleted. Their feedback still teaches, but nothing may name them. A product
 * takes its variants with it, and goes with the last of them.
 */
export class Withdrawn {
  readonly #state: { readonly value: State };
  readonly #holds: { readonly value: Holds };

  constructor(private readonly graph: Inputs) {
    this.#holds = graph.caches.add({
      dependsOn: ['facts'],
      create: () => excused(() => new Holds(graph)),
      update: (holds, change) => holds.update(change),
    });
    this.#state = graph.caches.add({
      name: 'withdrawn',
      dependsOn: ['facts', 'aliases', 'variants'],
      create: () => this.#read(),
      expiresAt: ({ until }) => until,
    });
  }

  /** The very same set until a fact changes or an item's time comes. To be read, and never changed. */
  get bits(): BitSet {
    return this.#state.value.bits;
  }

  get isEmpty(): boolean {
    return this.bits.isEmpty();
  }

  has(node: Node): boolean {
    return this.bits.has(this.graph.aliases.representative(node));
  }

  /** A deleted item comes back when its class is stated again, but not through an alias or a late view. */
  isDeleted(representative: Node): boolean {
    const { vocabulary, terms, facts, aliases, classes } = this.graph;
    const type = vocabulary(rdf('type'));
    const removed = terms.find(semrec('Removed'));
    return (
      aliases.names(representative).some((name) => facts.localObjects(name, type).includes(removed)) &&
      !classes.hasInstance(representative)
    );
  }

  /** What in its own facts keeps it from being offered now. */
  holdsOn(representative: Node): HoldBy[] {
    const holds = this.graph.aliases.names(representative).flatMap((name) => this.#holds.value.of(name));
    return holds.filter((hold) => isInForce(hold, Date.now()));
  }

  /** Without item classes, anything may become an item by its first feedback. */
  #mayBeOffered(representative: Node): boolean {
    const { classes, items, users, variants } = this.graph;
    return items.has(variants.productOf(representative)) || !(classes.areSet || users.has(representative));
  }

  #read(): State {
    const { facts, terms, vocabulary, aliases, variants } = this.graph;
    const deleted = facts.localSubjects(terms.find(semrec('Removed')), vocabulary(rdf('type')));
    const bits = new BitSet(deleted.map((node) => aliases.representative(node)).filter((node) => this.isDeleted(node)));
    const now = Date.now();
    const held = this.#holds.value.at(now);
    let { until } = held;
    for (const row of facts.matching(undefined, terms.find(HIDDEN_FROM))) {
      const time = quantityOf(terms.term(facts.object.get(row)))?.value ?? Infinity;
      if (time > now) until = Math.min(until, time);
      else for (const representative of aliases.representatives(facts.subject.get(row))) bits.add(representative);
    }
    for (const subject of held.subjects)
      for (const node of aliases.representatives(subject)) if (this.#mayBeOffered(node)) bits.add(node);
    for (const node of bits.array()) {
      const product = variants.productOf(node);
      if (product === node) for (const variant of variants.of(node)) bits.add(variant);
      else if (!bits.has(product) && variants.of(product).every((variant) => bits.has(variant))) bits.add(product);
    }
    return { bits, until };
  }
}
