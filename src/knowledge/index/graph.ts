import type { Work } from '../../common/scheduling/pacing.js';
import { erasureMarker } from '../definitions/settings/bookkeeping.js';
import type { Settings } from '../definitions/settings/settings.js';
import type { Term } from '../rdf/term.js';
import { rdfs } from '../rdf/vocabulary.js';
import { Domains } from './catalogue/domains.js';
import { ItemClasses } from './catalogue/item-classes.js';
import { Membership } from './catalogue/membership.js';
import { Offers } from './catalogue/offers.js';
import { Withdrawn } from './catalogue/withdrawn.js';
import { DerivedIndexes, type Derived } from './derived.js';
import { Experiments } from './experiments.js';
import { Attributes } from './features/attributes.js';
import { FeatureExtractor } from './features/feature-extractor.js';
import { Features } from './features/features.js';
import { Roles } from './features/roles.js';
import { WordExtractor } from './features/word-extractor.js';
import { GraphChange } from './graph-change.js';
import { Aliases } from './identity/aliases.js';
import { Ids } from './identity/ids.js';
import { Inheritance } from './identity/inheritance.js';
import { PropertyNames } from './identity/property-names.js';
import { Resources } from './identity/resources.js';
import { Variants } from './identity/variants.js';
import { Interactions, type HoldOut } from './interactions/interactions.js';
import { Ledger } from './interactions/ledger.js';
import { Scales } from './interactions/scales.js';
import { Privacy } from './privacy/privacy.js';
import type { TrainingGraph } from './readers.js';
import { LabelSearch } from './search/label-search.js';
import { labelWordExtractor } from './search/label-words.js';
import { ValueIndexes } from './search/value-indexes.js';
import { Archive, Inventory, type Archivable, type Shareable } from './tables/archive.js';
import type { Dictionary, Node } from './tables/dictionary.js';
import type { NodeSet } from './tables/node-set.js';
import type { Row } from './tables/row-index.js';
import type { Events, Facts } from './tables/statements.js';
import { Tables } from './tables/tables.js';
import { Hierarchy } from './taxonomy/hierarchy.js';
import { Interests } from './taxonomy/interests.js';
import { Taxonomy } from './taxonomy/taxonomy.js';

/** The tables with the indexes that are derived from them. Only the write path needs more of it than `readers.ts` shows. */
export class Graph implements TrainingGraph {
  readonly terms: Dictionary;
  readonly facts: Facts;
  readonly events: Events;
  readonly settings: Settings;
  readonly ids: Ids;
  readonly properties: PropertyNames;
  readonly classes: ItemClasses;
  readonly aliases: Aliases;
  readonly variants: Variants;
  readonly resources: Resources;
  readonly ledger: Ledger;
  readonly experiments: Experiments;
  readonly roles: Roles;
  readonly interests: Interests;
  readonly attributes: Attributes;
  readonly items: NodeSet;
  readonly users: NodeSet;
  readonly extractor: FeatureExtractor;
  readonly texts: WordExtractor;
  readonly #membership: Membership;
  #isHeldOut?: HoldOut;

  readonly caches = new DerivedIndexes<GraphChange>();
  readonly privacy = new Privacy(this);
  readonly withdrawn = new Withdrawn(this);
  readonly offers = new Offers(this);

  /** Every other index reads these, so they are built with the graph and never dropped. */
  readonly #foundations = [
    this.caches.add({
      name: 'aliases',
      dependsOn: ['facts'],
      create: () => this.aliases,
      fill: (aliases) => aliases.fill(),
      update: (aliases, change) => change.note('relinked', aliases.update(change.facts)),
    }),
    this.caches.add({
      name: 'variants',
      dependsOn: ['facts', 'aliases'],
      create: () => this.variants,
      fill: (variants) => variants.fill(),
      update: (variants, change) => change.note('relinked', variants.update(change.facts, change.relinked)),
    }),
    this.caches.add({
      name: 'membership',
      dependsOn: ['facts', 'events', 'aliases', 'variants'],
      create: () => this.#membership,
      fill: (membership) => membership.fill(),
      update: (membership, change) => change.note('moved', membership.update(change.touched)),
    }),
  ] as const;

  readonly #domains = this.caches.add({
    name: 'domains',
    dependsOn: ['facts', 'membership'],
    create: () => new Domains(this.tables, this.resources, this.items),
    update: (domains, change) =>
      change.factsBy(rdfs('subClassOf')).length > 0 ? 'stale' : domains.update(change.touched),
  });

  readonly #search = this.caches.add({
    dependsOn: ['facts', 'events', 'variants'],
    create: () => new LabelSearch(this.tables, this.aliases, this.resources, this.variants),
    fill: (search) => search.fill(),
    update: (search, change) => search.update(change.touched),
  });

  readonly #hierarchy = this.caches.add({
    name: 'hierarchy',
    dependsOn: ['facts', 'membership'],
    create: () => new Hierarchy(this.tables, this.aliases, this.resources, this.roles, this.#membership, this.variants),
    update: (hierarchy, change) => (hierarchy.isUpsetBy(change) ? 'stale' : 'unchanged'),
  });

  readonly #taxonomy = this.caches.add({
    dependsOn: ['hierarchy'],
    create: (): Taxonomy => new Taxonomy(this, this.hierarchy),
  });

  readonly #features = this.caches.add({
    name: 'features',
    dependsOn: ['facts', 'membership', 'domains'],
    create: () => new Features(this.extractor, this.items, this.terms),
    fill: (features) => features.fill(),
    update: (features, change) => features.update(change.redescribed),
  });

  readonly #words = this.caches.add({
    name: 'words',
    dependsOn: ['facts', 'membership'],
    create: () => new Features(this.texts, this.items, this.terms),
    fill: (words) => words.fill(),
    update: (words, change) => words.update(change.redescribed),
  });

  readonly #labelWords = this.caches.add({
    dependsOn: ['facts', 'membership'],
    create: () => new Features(labelWordExtractor(this.tables, this.resources), this.items, this.terms),
    fill: (words) => words.fill(),
    update: (words, change) => words.update(change.redescribed),
  });

  readonly #profiles = this.caches.add({
    dependsOn: ['facts', 'membership', 'domains'],
    create: () => new Features(this.attributes, this.users, this.terms),
    fill: (profiles) => profiles.fill(),
    update: (profiles, change) => {
      const { described, redescribed, endsOfFacts } = change;
      const holders = this.interests.holdersOf([...described, ...redescribed]);
      return profiles.update(change.withRepresentatives([...redescribed, ...holders, ...endsOfFacts]));
    },
  });

  readonly #valueIndexes = this.caches.add({
    dependsOn: ['facts', 'membership'],
    create: (): ValueIndexes => new ValueIndexes(this),
    update: (indexes, change) =>
      indexes.update(this.variants.withKin(change.withRepresentatives([...change.moved, ...change.described]))),
  });

  readonly #interactions = this.caches.add({
    name: 'interactions',
    dependsOn: ['facts', 'events', 'settings', 'membership', 'domains'],
    create: () => {
      const scales = new Scales(this.tables, this.resources, this.domains);
      return new Interactions(
        this.tables,
        this.aliases,
        this.resources,
        this.#membership,
        this.ledger,
        scales,
        this.#isHeldOut,
      );
    },
    fill: (interactions) => interactions.fill(),
    update: (interactions, change) => interactions.update(change),
  });

  /** Those that take long to build, and so are kept in snapshots and handed to other threads. */
  readonly #costly = [this.#features, this.#words, this.#labelWords, this.#profiles, this.#interactions, this.#search];

  private constructor(readonly tables: Tables) {
    ({ terms: this.terms, facts: this.facts, events: this.events, settings: this.settings } = tables);
    this.ids = new Ids(tables);
    this.properties = new PropertyNames(tables, this.ids);
    this.classes = new ItemClasses(tables);
    this.aliases = new Aliases(tables, this.classes);
    this.variants = new Variants(tables, this.aliases);
    const inheritance = new Inheritance(tables, this.variants, this.withdrawn);
    this.resources = new Resources(tables, this.aliases, this.variants, inheritance, this.caches);
    this.ledger = new Ledger(tables, this.aliases, this.resources);
    this.experiments = new Experiments(tables.bookkeeping);
    this.roles = new Roles(tables);
    this.interests = new Interests(tables, this.aliases, this.resources);
    this.#membership = new Membership(
      tables,
      this.aliases,
      this.resources,
      this.classes,
      this.interests,
      this.variants,
    );
    this.items = this.#membership.items;
    this.users = this.#membership.users;
    this.extractor = new FeatureExtractor(
      tables,
      this.aliases,
      this.resources,
      this.roles,
      this.classes,
      this.users,
      (node) => this.domains.declaredFor(node),
    );
    this.texts = new WordExtractor(tables, this.resources, this.roles);
    this.attributes = new Attributes(tables, this.aliases, this.roles, this.extractor, this.interests);
  }

  static *of(tables: Tables): Work<Graph> {
    const graph = new Graph(tables);
    for (const index of graph.#foundations) yield* index.warmUp();
    return graph;
  }

  /** From what `parts` gave. */
  static from(parts: unknown[]): Graph {
    const archive = new Archive(parts);
    const tables = new Tables();
    tables.transfer(archive);
    const graph = new Graph(tables);
    graph.#transfer(archive);
    return graph;
  }

  /** The tables and the costly indexes, as plain data. Those for a file have no term that is no longer in use. */
  parts(destination: 'file' | 'thread'): unknown[] {
    const archive = new Archive([], destination === 'file');
    const used = archive.isForFile ? this.tables.usedNodes : undefined;
    if (used)
      for (const { current } of [this.#features, this.#words, this.#labelWords, this.#profiles])
        for (const node of current?.usedNodes() ?? []) used.add(node);
    this.tables.transfer(archive, used);
    this.#transfer(archive);
    return archive.parts;
  }

  /** The bulk of its parts. */
  get shareables(): Shareable[] {
    const inventory = new Inventory();
    this.tables.transfer(inventory);
    this.#transfer(inventory);
    return inventory.shareables;
  }

  /** Builds the indexes that requests need. Nothing may write meanwhile. */
  *warmUp(): Work {
    for (const index of this.#costly) yield* index.warmUp();
    for (const index of [this.interactions, this.domains, this.hierarchy]) yield* index.warmUp();
  }

  /** Whether `warmUp` has little left to do. */
  get isWarm(): boolean {
    return this.#costly.every(({ current }) => current);
  }

  get domains(): Domains {
    return this.#domains.value;
  }

  get search(): LabelSearch {
    return this.#search.value;
  }

  get hierarchy(): Hierarchy {
    return this.#hierarchy.value;
  }

  get taxonomy(): Taxonomy {
    return this.#taxonomy.value;
  }

  get features(): Features {
    return this.#features.value;
  }

  get words(): Features {
    return this.#words.value;
  }

  get labelWords(): Features {
    return this.#labelWords.value;
  }

  get profiles(): Features {
    return this.#profiles.value;
  }

  get valueIndexes(): ValueIndexes {
    return this.#valueIndexes.value;
  }

  get interactions(): Interactions {
    return this.#interactions.value;
  }

  get arrivals(): ReadonlyMap<Term, string> {
    return this.tables.bookkeeping.section('arrived');
  }

  get statementCount(): number {
    return this.tables.statementCount;
  }

  readonly mentions = (node: Node): boolean => this.tables.mentions(node);
  readonly knows = (node: Node): boolean => this.tables.knows(node);
  readonly vocabulary = (...iris: Term[]): Node[] => this.tables.vocabulary(...iris);
  readonly documentOf = (fact: Row): string | undefined => this.tables.documentOf(fact);
  readonly sourceOf = (graph: Node): string => this.tables.sourceOf(graph);

  nodeOf(term: Term): Node {
    return this.aliases.representative(this.terms.find(term));
  }

  accountOf(user: Term): Term {
    return this.tables.bookkeeping.section('merged').get(erasureMarker(user)) ?? user;
  }

  inCatalogue(representative: Node): boolean {
    const item = this.variants.productOf(representative);
    return this.items.has(item) && (item === representative || !this.withdrawn.isDeleted(representative));
  }

  holdingOut<T>(isHeldOut: HoldOut, work: () => T): T {
    const outer = this.#isHeldOut;
    this.#isHeldOut = (user, item, time) => isHeldOut(user, item, time) || (outer?.(user, item, time) ?? false);
    try {
      return this.caches.setAside('interactions', work);
    } finally {
      this.#isHeldOut = outer;
    }
  }

  reconsider(rows: readonly Row[]): void {
    const { subject, predicate, object, order } = this.events;
    const events = rows.map((row) => ({
      subject: subject.get(row),
      predicate: predicate.get(row),
      object: object.get(row),
      order: order.get(row),
    }));
    this.caches.follow(['events'], new GraphChange(this, [], events, false));
  }

  #transfer(archive: Archive): void {
    const indexes: Derived<Archivable>[] = [...this.#foundations, this.#domains, ...this.#costly];
    for (const index of indexes) index.current = archive.keepOptional(index.current, () => index.declaration.create());
  }
}
