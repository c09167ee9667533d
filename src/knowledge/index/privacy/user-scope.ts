import { isBlank, type Term } from '../../rdf/term.js';
import { usualSpelling } from '../../rdf/vocabulary.js';
import { isBand } from '../features/bands.js';
import { isStructural } from '../features/roles.js';
import type { UserItemGraph } from '../readers.js';
import { NONE, type Node } from '../tables/dictionary.js';
import type { PublicView } from './public-view.js';
import type { Scope } from './scope.js';

/**
 * The knowledge base as a user, or with NONE the public, may see it, until the next write. Its only own properties
 * are the bound functions of a Scope, so it survives when a request is copied.
 */
export class UserScope implements Scope {
  readonly #graph: UserItemGraph;
  readonly #view: PublicView;
  readonly #self: Node;
  #ownThings?: ReadonlySet<Node>;

  constructor(graph: UserItemGraph, self: Node) {
    this.#graph = graph;
    this.#view = graph.privacy.view;
    this.#self = self;
  }

  get graph(): UserItemGraph {
    return this.#graph;
  }

  readonly sees = (node: Node): boolean =>
    this.#view.has(node) || this.isSelf(node) || this.#tellsNothing(node) || this.#isOwn(node);

  readonly reads = (subject: Node, predicate: Node): boolean =>
    this.isSelf(subject) ? this.readsOwn(predicate) : this.#view.reads(subject, predicate);

  readonly follows = (chain: readonly string[]): boolean => {
    const { properties, privacy } = this.#graph;
    return (
      chain.every((id) => properties.isKnown(id, this)) && privacy.isDiscreet(chain.map((id) => properties.nodesOf(id)))
    );
  };

  readonly knowsTopic = (id: string): boolean => this.knows(this.#graph.ids.resourceTerm(id));

  protected readsOwn(predicate: Node): boolean {
    return this.#view.readsOwn(predicate) || this.isNamed(predicate);
  }

  protected isNamed(predicate: Node): boolean {
    const { roles } = this.#graph;
    return roles.attributeUse(predicate) === 'NAMED' && !roles.isPrivate(predicate);
  }

  isSelf(node: Node): boolean {
    return node !== NONE && this.#graph.aliases.representative(node) === this.#self;
  }

  /** Whether it names something, as a resource or as a text that items have, and nothing that they see. */
  isHidden(term: Term): boolean {
    const { terms, knows, features } = this.#graph;
    const node = terms.find(term);
    if (knows(node)) return !this.sees(node) && !this.#isFormerItem(node);
    const texts = features.valuesCalled(term);
    return texts.length > 0 && !texts.some((text) => this.#view.has(text));
  }

  /** Whether it names something that is not hidden from them. */
  knows(term: Term): boolean {
    const { terms, knows, features } = this.#graph;
    return (knows(terms.find(term)) || features.valuesCalled(term).length > 0) && !this.isHidden(term);
  }

  /** The words that paths are made with: a band of prices, a group of people, a kind of feedback. */
  #tellsNothing(node: Node): boolean {
    const { knows, terms } = this.#graph;
    return !knows(node) || isBand(terms.term(node)) || isStructural(usualSpelling(terms.term(node)));
  }

  #isOwn(node: Node): boolean {
    const { aliases, privacy, interactions } = this.#graph;
    const representative = aliases.representative(node);
    if (this.#self === NONE || privacy.isUser(representative) || this.#view.withdrawn.has(representative)) return false;
    return (
      (this.#ownThings ??= this.#readOwnThings()).has(representative) ||
      interactions.byUser.targetsOf(this.#self).includes(representative)
    );
  }

  /** Their topics, and the properties and values that they read of themselves, also behind blank nodes. */
  #readOwnThings(): Set<Node> {
    const { interests, resources, aliases, terms, facts } = this.#graph;
    const own = new Set(interests.of(this.#self).map(({ topic }) => aliases.representative(topic)));
    const holders = new Set([this.#self]);
    for (const holder of holders) {
      for (const row of resources.factsFrom(holder)) {
        const predicate = facts.predicate.get(row);
        const value = aliases.representative(facts.object.get(row));
        if (!this.reads(holder, predicate)) continue;
        own.add(predicate).add(value);
        if (isBlank(terms.term(value)) && !this.#graph.privacy.isUser(value)) holders.add(value);
      }
    }
    return own;
  }

  /** It has left the catalogue without being withdrawn, and may still be in a visitor's history. */
  #isFormerItem(node: Node): boolean {
    const { privacy, aliases, interactions } = this.#graph;
    const representative = aliases.representative(node);
    return (
      !privacy.isUser(representative) &&
      !this.#view.withdrawn.has(representative) &&
      interactions.byItem.count(representative) > 0
    );
  }
}
