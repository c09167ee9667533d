import { reachable } from '../../../common/collections.js';
import { forEach, type Work } from '../../../common/scheduling/pacing.js';
import { isLiteral } from '../../rdf/term.js';
import { HAS_VARIANT, VARIANT_OF } from '../../rdf/vocabulary.js';
import type { Archive } from '../tables/archive.js';
import { IntColumn } from '../tables/column.js';
import { NONE, type Node } from '../tables/dictionary.js';
import { NodeSet } from '../tables/node-set.js';
import { RowIndex } from '../tables/row-index.js';
import type { NodeTriple, Statements } from '../tables/statements.js';
import type { Aliases } from './aliases.js';

/** Which things are variants of which products, as schema.org's `ProductGroup` has it. There is one level of them. */
export class Variants {
  /** Every variant, and every product that has some. */
  readonly all: NodeSet;
  readonly products: NodeSet;
  /** In either direction. */
  readonly predicates: Node[];
  readonly #upwards: Node[];
  readonly #downwards: Node[];
  readonly #product = new IntColumn();
  readonly #byProduct = new RowIndex();

  constructor(
    private readonly tables: Statements,
    private readonly aliases: Aliases,
  ) {
    this.all = new NodeSet(tables.terms.compare);
    this.products = new NodeSet(tables.terms.compare);
    this.#upwards = tables.vocabulary(VARIANT_OF);
    this.#downwards = tables.vocabulary(HAS_VARIANT);
    this.predicates = [...this.#upwards, ...this.#downwards];
  }

  *fill(): Work {
    const { facts } = this.tables;
    yield* forEach(this.predicates.some((predicate) => facts.uses.get(predicate) > 0) ? facts.rows() : [], (row) => {
      const predicate = facts.predicate.get(row);
      if (!this.predicates.includes(predicate)) return;
      const variant = (this.#upwards.includes(predicate) ? facts.subject : facts.object).get(row);
      for (const representative of this.aliases.representatives(variant)) this.#place(representative);
    });
  }

  transfer(archive: Archive): void {
    archive.keepAll(this.all, this.products, this.#product, this.#byProduct);
  }

  /** The node itself, unless it is a variant. */
  productOf(node: Node): Node {
    return this.#product.get(node) || node;
  }

  /** In no order. */
  of(product: Node): Node[] {
    return this.products.has(product) ? this.#byProduct.rows(product) : [];
  }

  /** These nodes, with their products or their variants. */
  withKin(nodes: Iterable<Node>): Set<Node> {
    return new Set([...nodes].flatMap((node) => [node, this.productOf(node), ...this.of(node)]));
  }

  /** Gives the variants that moved and their former and present products, under all their names. */
  update(facts: readonly NodeTriple[], relinked: Iterable<Node>): Node[] {
    const groupings = facts.filter(({ predicate }) => this.predicates.includes(predicate));
    const around = reachable(
      [...relinked, ...groupings.flatMap(({ subject, object }) => [subject, object])],
      (node) => [
        ...this.aliases.representatives(node),
        ...this.#linked(node, this.predicates, this.predicates),
        ...this.of(node),
      ],
    );
    const regrouped = [...around].flatMap((node) => {
      const before = this.productOf(node);
      this.#place(node);
      return before === this.productOf(node) ? [] : [node, before, this.productOf(node)];
    });
    return regrouped.flatMap((node) => [node, ...this.aliases.names(node)]);
  }

  #linked(representative: Node, outwards: readonly Node[], inwards: readonly Node[]): Node[] {
    const { facts, terms } = this.tables;
    return this.aliases
      .names(representative)
      .flatMap((name) => [...facts.localObjects(name, outwards), ...facts.localSubjects(name, inwards)])
      .flatMap((other) => this.aliases.representatives(other))
      .filter((other) => other !== representative && !isLiteral(terms.term(other)));
  }

  #place(node: Node): void {
    const { terms } = this.tables;
    const isVariant = !isLiteral(terms.term(node)) && this.#linked(node, this.#downwards, this.#upwards).length === 0;
    const [product = NONE] = isVariant ? this.#linked(node, this.#upwards, this.#downwards).sort(terms.compare) : [];
    const before = this.#product.get(node);
    if (product === before) return;
    if (before) this.#byProduct.remove(before, node);
    if (product) this.#byProduct.add(product, node);
    this.#product.set(node, product);
    this.all.set(node, product !== NONE);
    for (const one of [before, product]) this.products.set(one, this.#byProduct.count(one) > 0);
  }
}
