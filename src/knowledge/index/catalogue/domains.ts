import { compareText, memo } from '../../../common/collections.js';
import { atOnce, forEach, type Work } from '../../../common/scheduling/pacing.js';
import type { DomainDocument } from '../../definitions/domain.js';
import type { Term } from '../../rdf/term.js';
import type { Effect } from '../derived.js';
import type { Resources } from '../identity/resources.js';
import type { Archive } from '../tables/archive.js';
import type { Node } from '../tables/dictionary.js';
import { NodeSet } from '../tables/node-set.js';
import type { Statements } from '../tables/statements.js';
import { classAndSubclasses } from './item-classes.js';

const MAX_KEPT = 64;
const MOST_APART = 16;

interface Members {
  readonly classes: ReadonlySet<Node>;
  readonly members: NodeSet;
}

/** The domains, and the items of each of them and of any class that has lately been asked for. */
export class Domains {
  /** Those that were declared, then one for each other item class. */
  readonly all: readonly DomainDocument[];
  readonly #declared: readonly { readonly domain: DomainDocument; readonly classes: ReadonlySet<Node> }[];
  readonly #members = new Map<string, Members>();

  constructor(
    private readonly tables: Statements,
    private readonly resources: Resources,
    private readonly items: NodeSet,
  ) {
    const { domains, itemClasses } = tables.settings;
    const others = itemClasses.filter((iri) => !domains.some((domain) => domain.itemClasses.includes(iri)));
    this.all = [...domains, ...others.sort(compareText).map((iri) => ({ id: iri, itemClasses: [iri] }))];
    this.#declared = domains.map((domain) => ({ domain, classes: this.#classesOf(domain.itemClasses) }));
  }

  /** The first declared domain that a thing has a class of, whether or not it is still offered. */
  declaredFor(node: Node): DomainDocument | undefined {
    const types = this.#declared.length > 0 ? this.resources.types(node) : [];
    return this.#declared.find(({ classes }) => types.some((type) => classes.has(type)))?.domain;
  }

  /** Subclasses count too. */
  itemsOf(iris: readonly Term[]): NodeSet {
    if (this.#members.size > MAX_KEPT) this.#members.clear();
    return (this.#members.get(iris.join(' ')) ?? atOnce(this.#gather(iris))).members;
  }

  /** The items of each domain, where there are a few to tell apart. */
  get apart(): NodeSet[] {
    const { all } = this;
    return all.length > 1 && all.length <= MOST_APART ? all.map(({ itemClasses }) => this.itemsOf(itemClasses)) : [];
  }

  *warmUp(): Work {
    for (const { itemClasses } of this.all.slice(0, MAX_KEPT / 4))
      if (!this.#members.has(itemClasses.join(' '))) yield* this.#gather(itemClasses);
  }

  transfer(archive: Archive): void {
    for (const key of archive.keep([...this.#members.keys()]))
      archive.keepAll(memo(this.#members, key, () => this.#noMembers(key.split(' '))).members);
  }

  #noMembers(iris: readonly Term[]): Members {
    return { classes: this.#classesOf(iris), members: new NodeSet(this.tables.terms.compare) };
  }

  *#gather(iris: readonly Term[]): Work<Members> {
    const fresh = this.#noMembers(iris);
    yield* forEach(this.items, (item) => this.#place(item, fresh));
    this.#members.set(iris.join(' '), fresh);
    return fresh;
  }

  update(nodes: Iterable<Node>): Effect {
    for (const node of nodes) for (const members of this.#members.values()) this.#place(node, members);
    // No index depends on the members, only on which classes each domain has.
    return 'unchanged';
  }

  #classesOf(iris: readonly Term[]): Set<Node> {
    return new Set(iris.flatMap((iri) => [...classAndSubclasses(this.tables, iri)]));
  }

  #place(node: Node, { classes, members }: Members): void {
    members.set(node, this.items.has(node) && this.resources.types(node).some((type) => classes.has(type)));
  }
}
