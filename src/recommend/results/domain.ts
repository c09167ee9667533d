import { addTo, compareText, memo } from '../../common/collections.js';
import { policyClauses } from '../../knowledge/constraints/clauses.js';
import { facetOf, type Tallied } from '../../knowledge/constraints/facets.js';
import { selectionOf } from '../../knowledge/constraints/selection.js';
import type { DomainDocument, WeightedProperty } from '../../knowledge/definitions/domain.js';
import type { RatingScale } from '../../knowledge/definitions/feedback.js';
import { MAX_PAGE_SIZE } from '../../knowledge/definitions/limits.js';
import type { PropertyRole } from '../../knowledge/definitions/roles.js';
import { WHOLE_CATALOGUE } from '../../knowledge/index/catalogue/known-classes.js';
import { isStructural } from '../../knowledge/index/features/roles.js';
import { propertyName } from '../../knowledge/index/identity/property-names.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { ValueIndex } from '../../knowledge/index/search/value-index.js';
import { indexOfUsers, type Chain } from '../../knowledge/index/search/value-indexes.js';
import type { BitSet } from '../../knowledge/index/tables/bit-set.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import type { NodeSet } from '../../knowledge/index/tables/node-set.js';
import { spelledOut } from '../../knowledge/rdf/ids.js';
import { quantityOf } from '../../knowledge/rdf/quantity.js';
import { isLiteral, valueOf, type Term } from '../../knowledge/rdf/term.js';
import { facetView, type Facet } from './narrowing.js';
import { Resource } from './resource.js';

export type ValueType = 'TEXT' | 'NUMBER' | 'DATE' | 'BOOLEAN' | 'RESOURCE';

/** Properties are discovered on this many things, spread over all. Ranges and counts are exact. */
const SAMPLE_SIZE = 2000;

function typeOf(value: Term): ValueType {
  if (!isLiteral(value)) return 'RESOURCE';
  const kind = quantityOf(value)?.kind;
  return kind ? (kind === 'time' ? 'DATE' : 'NUMBER') : typeof valueOf(value) === 'boolean' ? 'BOOLEAN' : 'TEXT';
}

interface Sighting {
  readonly types: ValueType[];
  isMultiple: boolean;
}

/** One property of a domain's items or of users, with all that a form needs. */
export class DescribedProperty {
  readonly property: string;
  readonly label: string;
  readonly type: ValueType;
  readonly isMultiple: boolean;
  readonly role: PropertyRole;
  readonly weight: number;
  readonly unit?: string;
  #facet?: Facet;

  constructor(
    private readonly graph: UserItemGraph,
    predicate: Node,
    { types, isMultiple }: Sighting,
    declared: WeightedProperty | undefined,
    private readonly tally: () => Tallied,
  ) {
    const { settings } = graph;
    const count = (type: ValueType) => types.filter((other) => other === type).length;
    const columns = [...settings.section('mapping').keys()].flatMap((source) =>
      Object.entries(settings.mappingOf(source)?.columns ?? {}),
    );
    this.property = graph.ids.idOf(predicate, 'property');
    this.label = declared?.label ?? propertyName(graph, predicate);
    this.type = [...new Set(types)].sort((a, b) => count(b) - count(a) || compareText(a, b)).at(0) ?? 'TEXT';
    this.isMultiple = isMultiple;
    this.role = graph.roles.roleOf(predicate);
    this.weight = declared?.weight ?? 1;
    this.unit = columns.find(([name]) => graph.properties.nodesOf(name).includes(predicate))?.[1].unit;
  }

  get facet(): Facet {
    return (this.#facet ??= facetView(this.graph, [this.property], this.tally(), MAX_PAGE_SIZE));
  }
}

function describe(
  graph: UserItemGraph,
  members: NodeSet,
  declared: readonly WeightedProperty[],
  indexOf: (chain: Chain) => ValueIndex,
  /** Those that facets count. */
  offered?: BitSet,
): DescribedProperty[] {
  const { resources, roles, terms, facts } = graph;
  const sightings = new Map<Node, Sighting>(
    declared.map(({ property }) => [roles.usual(terms.intern(property)), { types: [], isMultiple: false }]),
  );
  const present = members.bits.new_difference(graph.withdrawn.bits);
  const stride = Math.ceil(present.size() / SAMPLE_SIZE);
  for (const member of members.sorted.filter((node) => present.has(node)).filter((_, n) => n % stride === 0)) {
    const values = new Map<Node, Node[]>();
    for (const row of resources.factsFrom(member))
      addTo(values, roles.usual(facts.predicate.get(row)), facts.object.get(row));
    for (const [predicate, objects] of values) {
      if (isStructural(terms.term(predicate))) continue;
      const sighting = memo(sightings, predicate, () => ({ types: [], isMultiple: false }));
      sighting.types.push(typeOf(terms.term(objects[0])));
      sighting.isMultiple ||= new Set(objects).size > 1;
    }
  }
  const place = (predicate: Node) =>
    declared.findIndex(({ property }) => roles.usual(terms.find(property)) === predicate);
  return [...sightings]
    .sort(
      ([a, seen], [b, other]) =>
        (place(a) >>> 0) - (place(b) >>> 0) || other.types.length - seen.types.length || terms.compare(a, b),
    )
    .map(
      ([predicate, sighting]) =>
        new DescribedProperty(graph, predicate, sighting, declared[place(predicate)], () =>
          facetOf(
            graph,
            indexOf([graph.properties.nodesOf(spelledOut(terms.term(predicate)))]),
            offered?.new_intersection(present) ?? present,
          ),
        ),
    );
}

/** A domain, as callers see it. */
export class Domain {
  readonly id: string;
  readonly items: NodeSet;

  constructor(
    private readonly graph: UserItemGraph,
    readonly document: DomainDocument,
  ) {
    const [iri] = document.itemClasses;
    this.id = document.id === iri ? graph.ids.idOf(graph.terms.intern(iri), 'resource') : document.id;
    this.items = iri ? graph.domains.itemsOf(document.itemClasses) : graph.items;
  }

  label(language?: string): string {
    const { id, label } = this.document;
    const [iri] = this.document.itemClasses;
    return label ?? (id === iri ? new Resource(this.graph, this.graph.terms.find(iri)).label(language) : id);
  }

  get version(): string {
    return this.graph.settings.versionOf('domain', this.document.id);
  }

  get itemCount(): number {
    return this.items.bits.difference_size(this.graph.withdrawn.bits);
  }

  get itemClasses(): readonly string[] {
    return this.document.itemClasses;
  }

  get ratingScale(): RatingScale | undefined {
    const { settings, events, interactions } = this.graph;
    return (
      this.document.ratingScale ??
      (settings.get('ratingScale') || events.ratingCount > 0 ? interactions.scales.of(NONE) : undefined)
    );
  }

  get features(): DescribedProperty[] {
    const { graph } = this;
    const offered = selectionOf(graph, {}, policyClauses(graph))?.matches;
    return describe(graph, this.items, this.document.features ?? [], (chain) => graph.valueIndexes.of(chain), offered);
  }

  /** Its classes and properties that no fact has, which may be slips. */
  get unknownNames(): string[] {
    const { itemClasses, features = [], userAttributes = [] } = this.document;
    const { facts, ids, mentions, properties, vocabulary } = this.graph;
    const isUsed = (property: Term) =>
      properties.nodesOf(spelledOut(property)).some((node) => facts.uses.get(node) > 0);
    return [
      ...itemClasses.filter((iri) => !vocabulary(iri).some(mentions)).map((iri) => ids.idOfTerm(iri, 'resource')),
      ...[...features, ...userAttributes].flatMap(({ property }) =>
        isUsed(property) ? [] : ids.idOfTerm(property, 'property'),
      ),
    ];
  }

  get userAttributes(): DescribedProperty[] {
    const { graph } = this;
    const { userAttributes } = this.document;
    const indexOf = (chain: Chain) => indexOfUsers(graph, chain);
    return describe(graph, graph.users, userAttributes ?? [], indexOf).slice(0, userAttributes?.length);
  }
}

/** Where no item class is set, the whole catalogue is one. */
export function listDomains(graph: UserItemGraph): Domain[] {
  const { all } = graph.domains;
  return (all.length > 0 ? all : [{ id: WHOLE_CATALOGUE, label: 'Items', itemClasses: [] }]).map(
    (document) => new Domain(graph, document),
  );
}
