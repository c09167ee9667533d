import { memo } from '../../../common/collections.js';
import { isFeedback } from '../../definitions/feedback.js';
import { isProfileFact, isWhereabouts } from '../../naming/disclosure.js';
import { namesFiling, namesInterest } from '../../naming/property-words.js';
import type { Term } from '../../rdf/term.js';
import { LABEL_PROPERTIES, rdf, usualSpelling } from '../../rdf/vocabulary.js';
import { isStructural, type Roles } from '../features/roles.js';
import { PUBLIC_DATA, type Aliases } from '../identity/aliases.js';
import type { Variants } from '../identity/variants.js';
import { BitSet } from '../tables/bit-set.js';
import type { Dictionary, Node } from '../tables/dictionary.js';
import type { NodeSet } from '../tables/node-set.js';
import type { Row } from '../tables/row-index.js';
import type { Statements } from '../tables/statements.js';
import { chosenPublication, isOfInterests, isPublished } from './publication.js';

/** How many facts may lie between an item and something that describes it. */
const MAX_STEPS = 4;
const MAX_VISITS = 1000;

/** What it reads of the graph, when it is asked. */
export interface Inputs extends Statements {
  readonly terms: Dictionary;
  readonly aliases: Aliases;
  readonly roles: Roles;
  readonly items: NodeSet;
  readonly variants: Variants;
  readonly users: NodeSet;
}

interface Judgements {
  isUser(node: Node): boolean;
  isUsersToSet(predicate: Term): boolean;
  isUsedIn(question: string, predicate: Node, isOfKind: (fact: Row) => boolean): boolean;
}

/**
 * What anybody may see, in one state of the graph. That is a list of what is allowed: the items on offer, what they
 * lead to by published properties without passing a user, and the topics. A user's address or playlist is none of these.
 */
export class PublicView {
  readonly #judged = new BitSet();
  readonly #inView = new BitSet();
  readonly #published = new Map<Node, boolean>();
  readonly #ownProperties = new Map<Node, boolean>();
  readonly #personal = new Map<Node, boolean>();

  constructor(
    private readonly graph: Inputs,
    private readonly privacy: Judgements,
    readonly withdrawn: BitSet,
  ) {}

  has(node: Node): boolean {
    if (this.#judged.has(node)) return this.#inView.has(node);
    const representative = this.graph.aliases.representative(node);
    const verdict =
      !this.#isBarred(representative) &&
      (this.#describesAnItem(representative) ||
        this.#isPropertyInView(representative) ||
        this.#isTopic(representative));
    this.#judged.add(node);
    if (verdict) this.#inView.add(node);
    return verdict;
  }

  publishes(predicate: Node): boolean {
    return this.#published.get(predicate) ?? memo(this.#published, predicate, () => this.#isPublished(predicate));
  }

  /** Somebody whom the admin offers as an item is shown as one, without their interests, friends and address. */
  reads(subject: Node, predicate: Node): boolean {
    const { users, aliases } = this.graph;
    return this.publishes(predicate) && !(users.has(aliases.representative(subject)) && this.isPersonal(predicate));
  }

  /** Whether a user may read what they themselves have for this property. */
  readsOwn(predicate: Node): boolean {
    return memo(this.#ownProperties, predicate, () => {
      const { terms, settings, roles } = this.graph;
      const iri = usualSpelling(terms.term(predicate));
      const isUsual = isFeedback({ predicate: iri }) || isProfileFact(iri) || isOfInterests(iri);
      return (
        !roles.isPrivate(predicate) &&
        (this.privacy.isUsersToSet(iri) || (chosenPublication(settings, iri) ?? (isUsual || this.publishes(predicate))))
      );
    });
  }

  isPersonal(predicate: Node): boolean {
    return memo(this.#personal, predicate, () => {
      const { terms, settings } = this.graph;
      const iri = usualSpelling(terms.term(predicate));
      if (isWhereabouts(iri)) return !chosenPublication(settings, iri);
      return iri !== rdf('type') && !LABEL_PROPERTIES.includes(iri) && isStructural(iri);
    });
  }

  #isPublished(predicate: Node): boolean {
    const { terms, facts, settings } = this.graph;
    const isOnlyFetched = () =>
      facts.uses.get(predicate) > 0 && !this.privacy.isUsedIn('own facts', predicate, (row) => !facts.isFetched(row));
    return isPublished(settings, terms.term(predicate), isOnlyFetched);
  }

  #isBarred(representative: Node): boolean {
    return this.withdrawn.has(representative) || this.privacy.isUser(representative);
  }

  #isOffer(representative: Node): boolean {
    return this.graph.items.has(this.graph.variants.productOf(representative));
  }

  #holderOf(row: Row): Node {
    return this.graph.aliases.representative(this.graph.facts.subject.get(row));
  }

  #isOpen(row: Row): boolean {
    const holder = this.#holderOf(row);
    return !this.#isBarred(holder) && this.reads(holder, this.graph.facts.predicate.get(row));
  }

  #someFact(side: 'bySubject' | 'byObject', representative: Node, holds: (row: Row) => boolean): boolean {
    const { aliases, facts } = this.graph;
    return aliases.names(representative).some((name) => facts[side].some(name, holds));
  }

  #describesAnItem(start: Node): boolean {
    const steps = new Map([[start, 0]]);
    for (const [node, distance] of steps) {
      if (this.#isOffer(node)) return !this.withdrawn.has(node);
      const isHeldByItem = (row: Row) => {
        if (!this.#isOpen(row)) return false;
        const holder = this.#holderOf(row);
        if (distance + 1 < MAX_STEPS && steps.size < MAX_VISITS && !steps.has(holder)) steps.set(holder, distance + 1);
        return this.#isOffer(holder);
      };
      if (this.#someFact('byObject', node, isHeldByItem)) return true;
    }
    return false;
  }

  #isPropertyInView(node: Node): boolean {
    const { facts } = this.graph;
    const isInView = (row: Row) => {
      const holder = this.#holderOf(row);
      return this.#isOpen(row) && (this.#describesAnItem(holder) || this.#isTopic(holder));
    };
    return facts.uses.get(node) > 0 && this.publishes(node) && this.privacy.isUsedIn('public facts', node, isInView);
  }

  /** It has a place in a hierarchy, is nobody's own, and is not there for the sake of something closed. */
  #isTopic(representative: Node): boolean {
    const { roles, aliases, terms, facts } = this.graph;
    const hasFact = (holds: (predicate: Node, other: Node, isIncoming: boolean) => boolean) =>
      this.#someFact('bySubject', representative, (row) =>
        holds(facts.predicate.get(row), facts.object.get(row), false),
      ) ||
      this.#someFact('byObject', representative, (row) =>
        holds(facts.predicate.get(row), facts.subject.get(row), true),
      );
    const isLinkedData = aliases.names(representative).some((name) => PUBLIC_DATA.test(terms.term(name)));
    // An order or a playlist may be filed under a topic too.
    const isPlacing = (predicate: Node, _: Node, isIncoming: boolean) =>
      roles.relation(predicate) !== undefined &&
      this.publishes(predicate) &&
      (isLinkedData || isIncoming || !namesFiling(roles.words(predicate)));
    const isOwning = (predicate: Node, other: Node) =>
      this.privacy.isUser(other) &&
      !namesInterest(roles.words(predicate)) &&
      !this.privacy.isUsersToSet(terms.term(predicate));
    return hasFact(isPlacing) && !hasFact(isOwning) && !this.#servesOnlyTheClosed(representative);
  }

  /** Whether withdrawn items or unpublished properties lead to it or to what is below it, and no open item does. */
  #servesOnlyTheClosed(topic: Node): boolean {
    const { roles, aliases, facts } = this.graph;
    const below = new Set([topic]);
    let hasClosedUse = false;
    const descend = (row: Row, to: Node, upwards: 'broader' | 'narrower') => {
      const relation = roles.relation(facts.predicate.get(row));
      if (relation && relation !== upwards && relation !== 'related' && below.size < MAX_VISITS)
        below.add(aliases.representative(to));
      return false;
    };
    const isOpenUse = (row: Row) => {
      const holder = this.#holderOf(row);
      if (this.privacy.isUser(holder)) return false;
      if (this.#isOpen(row)) return this.#isOffer(holder) || descend(row, holder, 'narrower');
      hasClosedUse ||= this.withdrawn.has(holder) || this.#describesAnItem(holder);
      return false;
    };
    for (const node of below) {
      if (this.#someFact('byObject', node, isOpenUse)) return false;
      this.#someFact('bySubject', node, (row) => descend(row, facts.object.get(row), 'broader'));
    }
    return hasClosedUse;
  }
}
