import type { Term } from '../rdf/term.js';
import type { Domains } from './catalogue/domains.js';
import type { ItemClasses } from './catalogue/item-classes.js';
import type { Offers } from './catalogue/offers.js';
import type { Withdrawn } from './catalogue/withdrawn.js';
import type { Caches } from './derived.js';
import type { Experiments } from './experiments.js';
import type { Attributes } from './features/attributes.js';
import type { FeatureExtractor } from './features/feature-extractor.js';
import type { Features } from './features/features.js';
import type { Roles } from './features/roles.js';
import type { WordExtractor } from './features/word-extractor.js';
import type { Aliases } from './identity/aliases.js';
import type { Ids } from './identity/ids.js';
import type { PropertyNames } from './identity/property-names.js';
import type { Resources } from './identity/resources.js';
import type { Variants } from './identity/variants.js';
import type { HoldOut, Interactions } from './interactions/interactions.js';
import type { Ledger } from './interactions/ledger.js';
import type { Privacy } from './privacy/privacy.js';
import type { LabelSearch } from './search/label-search.js';
import type { ValueIndexes } from './search/value-indexes.js';
import type { Node } from './tables/dictionary.js';
import type { NodeSet } from './tables/node-set.js';
import type { Row } from './tables/row-index.js';
import type { Statements } from './tables/statements.js';
import type { Hierarchy } from './taxonomy/hierarchy.js';
import type { Interests } from './taxonomy/interests.js';
import type { Taxonomy } from './taxonomy/taxonomy.js';

// The graph as the layers above it read it. Each function asks for the narrowest of these that will do, and none can write.

/** Resources and what is said of them. */
export interface FactGraph extends Statements {
  readonly ids: Ids;
  readonly properties: PropertyNames;
  readonly roles: Roles;
  readonly aliases: Aliases;
  readonly variants: Variants;
  readonly resources: Resources;
  readonly experiments: Experiments;
  readonly caches: Caches;
  /** The representative of a term, or NONE where the term is unknown. */
  nodeOf(term: Term): Node;
}

/** With the catalogue, its features and its taxonomy. It tells users from items, and knows nothing of their tastes. */
export interface ItemGraph extends FactGraph {
  readonly items: NodeSet;
  readonly users: NodeSet;
  readonly classes: ItemClasses;
  readonly domains: Domains;
  readonly withdrawn: Withdrawn;
  readonly offers: Offers;
  readonly extractor: FeatureExtractor;
  readonly features: Features;
  readonly texts: WordExtractor;
  /** Which items have which words in their texts. */
  readonly words: Features;
  /** The same for their labels in every language, as they are written. */
  readonly labelWords: Features;
  readonly hierarchy: Hierarchy;
  readonly taxonomy: Taxonomy;
  readonly valueIndexes: ValueIndexes;
  readonly search: LabelSearch;
  readonly privacy: Privacy;
  /** When the latest items joined the catalogue, by IRI. */
  readonly arrivals: ReadonlyMap<Term, string>;
  /** Whether it is an item, or a variant of one. */
  inCatalogue(representative: Node): boolean;
}

/** With what users do and who they are. */
export interface UserItemGraph extends ItemGraph {
  readonly interactions: Interactions;
  readonly ledger: Ledger;
  readonly interests: Interests;
  readonly attributes: Attributes;
  /** Which users have which attributes and interests. */
  readonly profiles: Features;
  /** The account that a user was merged into, or else the user. */
  accountOf(user: Term): Term;
}

/** A copy that nothing writes to, and that can therefore hide feedback from itself. */
export interface TrainingGraph extends UserItemGraph {
  /** Runs `work` as if some feedback had never been given. */
  holdingOut<T>(isHeldOut: HoldOut, work: () => T): T;
  /** Catches up with events that are no longer held out. */
  reconsider(events: readonly Row[]): void;
}
