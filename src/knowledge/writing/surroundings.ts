import type { Graph } from '../index/graph.js';
import type { Node } from '../index/tables/dictionary.js';
import type { Row } from '../index/tables/row-index.js';
import type { Tables } from '../index/tables/tables.js';
import { AUTHOR, BELONGING, CUSTOMER, HOLDER, INSTITUTION, PERSONAL_RECORD } from '../naming/personal-records.js';
import { localName, plainIdOf, wordsOf } from '../rdf/ids.js';
import { isBlank, isLiteral, textOf } from '../rdf/term.js';
import { foaf, LABEL_PROPERTIES, rdf, rdfs, REJECTS, semrec, skos, wi } from '../rdf/vocabulary.js';

/** What a person has an opinion of is not theirs, even where nobody else has one. */
const OPINIONS = [foaf('interest'), foaf('topic_interest'), wi('topic'), wi('not_interested_in'), REJECTS];
const HIERARCHY = [skos('broader'), skos('narrower'), rdfs('subClassOf')];

/** The questions that `Belongings` asks about the nodes around one person. */
export class Surroundings {
  /** An import's tables are read together with the stored ones. */
  readonly #all: readonly Tables[];
  readonly #words: Record<'type' | 'labels' | 'opinions' | 'hierarchy' | 'commonClasses' | 'userClasses', Node[]>;

  constructor(
    private readonly graph: Graph,
    private readonly tables: Tables,
    private readonly names: readonly Node[],
  ) {
    this.#all = [...new Set([tables, graph.tables])];
    this.#words = {
      type: tables.vocabulary(rdf('type')),
      labels: tables.vocabulary(...LABEL_PROPERTIES),
      opinions: tables.vocabulary(...OPINIONS),
      hierarchy: tables.vocabulary(...HIERARCHY),
      commonClasses: tables.vocabulary(semrec('Item'), semrec('Removed'), skos('Concept')),
      userClasses: tables.vocabulary(semrec('User'), ...graph.settings.get('userClasses')),
    };
  }

  /** Whether it is nobody's to own: an item, another user, a topic, a class, a property, or something of the Web. */
  isCommon(node: Node): boolean {
    const { type, hierarchy, commonClasses } = this.#words;
    const isCommonIn = ({ facts, events }: Tables) =>
      events.byObject.count(node) + facts.uses.get(node) > 0 ||
      facts.from(node, hierarchy).length > 0 ||
      facts.byObject.some(node, (row) => [type, hierarchy].some((set) => set.includes(facts.predicate.get(row)))) ||
      (facts.bySubject.count(node) > 0 && !facts.bySubject.some(node, (row) => !facts.isFetched(row)));
    if (this.names.includes(node)) return false;
    return (
      this.#isItem(node) ||
      this.#isOtherUser(node) ||
      this.#typesOf(node).some((one) => commonClasses.includes(one)) ||
      this.#all.some(isCommonIn)
    );
  }

  hasLabel(node: Node): boolean {
    return this.#labelsOf(node).length > 0;
  }

  /**
   * Shops, towns and authors have names of their own, whereas an order or an invoice has none, or a number. In doubt a
   * thing stays, without its link: a publisher that one person follows looks just like their wish list.
   */
  isLikeRecord(node: Node): boolean {
    if (this.#hasClass(node, INSTITUTION)) return false;
    const own = this.names.flatMap((name) => this.#labelsOf(name));
    return this.hasRecordClass(node) || this.#labelsOf(node).every((label) => /\d/.test(label) || own.includes(label));
  }

  hasRecordClass(node: Node): boolean {
    return this.#hasClass(node, PERSONAL_RECORD);
  }

  namesOthers(node: Node): boolean {
    return this.targetsOf(node).some((target) => this.#isOtherUser(target));
  }

  isUsedByOthers(node: Node): boolean {
    return this.countReferrers(node, (other) => this.isCommon(other) || this.namesOthers(other)) > 0;
  }

  /** Whether the object of this fact is theirs, provided that nothing else refers to it. */
  mayBeOwned(fact: Row): boolean {
    const { facts } = this.tables;
    const [predicate, part] = [facts.predicate.get(fact), facts.object.get(fact)];
    if (this.#words.opinions.includes(predicate) || this.names.includes(part) || this.isCommon(part)) return false;
    // An import's tables lack the references that the record has.
    if (this.#all.length > 1 && this.isUsedByOthers(part)) return false;
    return BELONGING.test(this.#nameOf(predicate)) || (this.isLikeRecord(part) && !this.namesOthers(part));
  }

  /** An order may name a buyer and a seller alike. Only the names of its properties can then say whose it is. */
  isAttribution(fact: Row): boolean {
    const { facts, terms } = this.tables;
    const [record, predicate] = [facts.subject.get(fact), facts.predicate.get(fact)];
    const role = this.#nameOf(predicate);
    if (AUTHOR.test(role) && isBlank(terms.term(record))) return true;
    const isUntypedOrder = CUSTOMER.test(role) && this.#typesOf(record).length === 0;
    const isRecord = [CUSTOMER, AUTHOR, HOLDER].some((pattern) => pattern.test(role)) && this.hasRecordClass(record);
    return (isUntypedOrder || isRecord) && facts.objects(record, [predicate]).every((one) => this.names.includes(one));
  }

  /** The resources that its stated facts lead to. */
  targetsOf(node: Node): Node[] {
    return this.#all.flatMap(({ facts, terms }) =>
      facts.bySubject
        .rows(node)
        .filter((row) => !facts.isInferred(row))
        .map((row) => facts.object.get(row))
        .filter((target) => !isLiteral(terms.term(target))),
    );
  }

  /** Counts up to two, which spares the walk along a hub. */
  countReferrers(node: Node, holds: (referrer: Node) => boolean): number {
    const found = new Set<Node>();
    const note = (referrer: Node) => holds(referrer) && found.add(referrer).size > 1;
    this.#all.some(({ facts }) =>
      facts.byObject.some(node, (row) => !facts.isInferred(row) && note(facts.subject.get(row))),
    );
    return found.size;
  }

  #isItem(node: Node): boolean {
    const { graph } = this;
    return (
      graph.inCatalogue(graph.aliases.representative(node)) ||
      this.#typesOf(node).some((type) => graph.classes.has(type))
    );
  }

  #isUser(node: Node): boolean {
    const { graph } = this;
    return (
      graph.users.has(graph.aliases.representative(node)) ||
      plainIdOf(graph.terms.term(node))?.space === 'user' ||
      this.tables.events.bySubject.count(node) > 0 ||
      this.#typesOf(node).some((type) => this.#words.userClasses.includes(type))
    );
  }

  #isOtherUser(node: Node): boolean {
    return !this.names.includes(node) && this.#isUser(node);
  }

  #hasClass(node: Node, names: RegExp): boolean {
    return this.#typesOf(node).some((type) => names.test(this.#nameOf(type)));
  }

  #labelsOf(node: Node): string[] {
    return this.#all.flatMap(({ facts, terms }) =>
      facts.objects(node, this.#words.labels).map((label) => textOf(terms.term(label))),
    );
  }

  #typesOf(node: Node): Node[] {
    return this.#all.flatMap(({ facts }) => facts.localObjects(node, this.#words.type));
  }

  #nameOf(node: Node): string {
    return wordsOf(localName(this.tables.terms.term(node)));
  }
}
