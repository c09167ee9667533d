import { memo } from '../../../common/collections.js';
import { numberOf } from '../../rdf/term.js';
import { HIDDEN_FROM, OTHER_ID, owl, rdf, usualSpelling } from '../../rdf/vocabulary.js';
import type { Withdrawn } from '../catalogue/withdrawn.js';
import type { Node } from '../tables/dictionary.js';
import type { Row } from '../tables/row-index.js';
import type { Statements } from '../tables/statements.js';
import type { Variants } from './variants.js';

/** A variant has the facts of its product, and a product those of its variants, for each property that it lacks itself. */
export class Inheritance {
  /** These say which thing something is. */
  readonly #personal: Node[];
  readonly #hiddenFrom: Node[];

  constructor(
    private readonly tables: Statements,
    private readonly variants: Variants,
    private readonly withdrawn: Withdrawn,
  ) {
    this.#personal = [...variants.predicates, ...tables.vocabulary(rdf('type'), owl('sameAs'), OTHER_ID)];
    this.#hiddenFrom = tables.vocabulary(HIDDEN_FROM);
  }

  /** Whom a representative inherits from. A product's withdrawn variants count only where it has no others. */
  donorsOf(representative: Node): readonly Node[] {
    const { variants, withdrawn } = this;
    if (!variants.products.has(representative))
      return variants.all.has(representative) ? [variants.productOf(representative)] : NOBODY;
    const all = variants.of(representative).sort(this.tables.terms.compare);
    const offered = all.filter((variant) => !withdrawn.has(variant));
    return offered.length > 0 ? offered : all;
  }

  /** What `rowsOf` gives for the representative, and then what it inherits of the same: each value once, the lowest number first. */
  rows(representative: Node, rowsOf: (node: Node) => Row[]): Row[] {
    const own = rowsOf(representative);
    const donors = this.donorsOf(representative);
    if (donors.length === 0) return own;
    const { facts, terms } = this.tables;
    const propertyOf = (row: Row) => usualSpelling(terms.term(facts.predicate.get(row)));
    const stated = new Set(own.map(propertyOf));
    const closed = this.withdrawn.has(donors[0]) ? this.#personal : [...this.#personal, ...this.#hiddenFrom];
    // By property and value: the first donor that has it, all of whose sources count.
    const givers = new Map<string, Node>();
    const inherited = donors.flatMap((donor) =>
      rowsOf(donor).filter((row) => {
        if (closed.includes(facts.predicate.get(row)) || stated.has(propertyOf(row))) return false;
        return memo(givers, `${facts.predicate.get(row)} ${facts.object.get(row)}`, () => donor) === donor;
      }),
    );
    const amountOf = (row: Row) => numberOf(terms.term(facts.object.get(row))) ?? Number.MAX_VALUE;
    return own.concat(inherited.sort((a, b) => amountOf(a) - amountOf(b)));
  }
}

const NOBODY: readonly Node[] = [];

/** The words that all of these labels begin with, as "Fell tee" for "Fell tee - S" and "Fell tee - M". Else the first. */
export function sharedStart([first, ...others]: readonly string[]): string {
  const words = first.split(' ');
  const lists = others.map((label) => label.split(' '));
  const end = words.findIndex((word, n) => lists.some((list) => list[n] !== word));
  const start = words.slice(0, end).join(' ');
  return (end >= 0 && start.replace(/[\s,:;|/(–—-]+$/, '')) || first;
}
