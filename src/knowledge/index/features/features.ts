import { isDeepStrictEqual } from 'node:util';
import { memo } from '../../../common/collections.js';
import { forEach, type Work } from '../../../common/scheduling/pacing.js';
import { foldedName, plainIdOf } from '../../rdf/ids.js';
import { isLiteral, textOf, type Term } from '../../rdf/term.js';
import { rdf } from '../../rdf/vocabulary.js';
import type { Effect } from '../derived.js';
import { Links, type Adjacency } from '../tables/adjacency.js';
import type { Archive } from '../tables/archive.js';
import { FloatColumn, IntColumn } from '../tables/column.js';
import type { Dictionary, Node } from '../tables/dictionary.js';
import type { NodeSet } from '../tables/node-set.js';
import { RowIndex } from '../tables/row-index.js';
import { isBand } from './bands.js';
import type { ExtractedFeature, FeatureExtractor } from './feature-extractor.js';

/** The number of one property path and value, such as "directed by Ridley Scott". */
export type Feature = number;

const HANDFUL = 20;

/** Which items have which features, kept ready for ranking. A second one does the same for users. */
export class Features {
  readonly propertyPath = new IntColumn();
  readonly value = new IntColumn();
  readonly #isBand = new IntColumn();
  readonly #byValue = new RowIndex();
  /** By value: how many features of items have it. */
  readonly #mentions = new IntColumn();
  /** The same by property path. */
  readonly #uses = new IntColumn();
  /** By folded name, for the features up to `#filed`. */
  readonly #texts = new Map<string, Set<Node>>();
  #filed = 0;
  readonly #links = new Links();
  readonly #type: Node;
  #count = 0;

  // Norms and IDFs depend on the whole catalogue, so each is worked out when first needed after a change.
  readonly #norms = new FloatColumn();
  readonly #normVersions = new IntColumn();
  readonly #idfs = new FloatColumn();
  readonly #idfVersions = new IntColumn();
  #version = 1;
  #catalogueSize: number;

  constructor(
    private readonly extractor: Pick<FeatureExtractor, 'extract'>,
    private readonly items: NodeSet,
    private readonly terms: Dictionary,
  ) {
    this.#type = terms.intern(rdf('type'));
    this.#catalogueSize = items.size;
  }

  *fill(): Work<this> {
    yield* forEach(this.items, (item) => this.#replace(item, this.#read(item)));
    this.holders.compact();
    return this;
  }

  transfer(archive: Archive): void {
    archive.keepAll(
      this.propertyPath,
      this.value,
      this.#isBand,
      this.#byValue,
      this.#mentions,
      this.#uses,
      this.#links,
    );
    this.#count = archive.keep(this.#count);
  }

  /** Property paths and bands are in no fact. */
  *usedNodes(): Generator<Node> {
    for (let feature = 1; feature <= this.#count; feature++)
      if (this.holders.count(feature) > 0) yield* [this.propertyPath.get(feature), this.value.get(feature)];
  }

  /** For each feature, the items that have it and how strongly. */
  get holders(): Adjacency {
    return this.#links.backward;
  }

  /** The same, for each item. */
  get held(): Adjacency {
    return this.#links.forward;
  }

  get highest(): Feature {
    return this.#count;
  }

  count(item: Node): number {
    return this.#links.forward.count(item);
  }

  /** An order that does not depend on which feature came first. */
  compare(a: Feature, b: Feature): number {
    return (
      this.terms.compare(this.value.get(a), this.value.get(b)) ||
      this.terms.compare(this.propertyPath.get(a), this.propertyPath.get(b))
    );
  }

  /** What tells this feature from others to a reader, for whom the two bands around a price are one reason. */
  identityOf(feature: Feature): number {
    return this.isBand(feature) ? -this.propertyPath.get(feature) : feature;
  }

  isBand(feature: Feature): boolean {
    return this.#isBand.get(feature) === 1;
  }

  /** How many values items have by this property path, all together. */
  uses(propertyPath: Node): number {
    return this.#uses.get(propertyPath);
  }

  /** How often items name this value, by any property. */
  mentions(value: Node): number {
    return this.#mentions.get(value);
  }

  /** The texts that say what a plain id does: a table has "Jazz" where an interest or a taxonomy has the id `jazz`. */
  valuesCalled(topic: Term): Node[] {
    const plain = plainIdOf(topic);
    if (plain?.space !== 'resource') return [];
    while (this.#filed < this.#count) {
      const value = this.value.get(++this.#filed);
      if (isLiteral(this.terms.term(value)))
        memo(this.#texts, foldedName(textOf(this.terms.term(value))), () => new Set()).add(value);
    }
    return [...(this.#texts.get(foldedName(plain.id)) ?? [])];
  }

  withValue(value: Node): Feature[] {
    return this.#byValue.rows(value);
  }

  /** Features and their strengths. Also of what has left the catalogue, since feedback on it still teaches. */
  of(node: Node): Map<Feature, number> {
    return this.items.has(node) ? this.#links.forward.toMap(node) : this.#read(node);
  }

  /** The same, without a map. */
  forEach(node: Node, visit: (feature: Feature, strength: number) => void): void {
    const { held } = this;
    if (this.items.has(node))
      for (let n = held.start(node), end = held.end(node); n < end; n++) visit(held.targets[n], held.weights[n]);
    else this.#read(node).forEach((strength, feature) => visit(feature, strength));
  }

  /** What the extractor found for one of a node's features. */
  extracted(node: Node, feature: Feature): ExtractedFeature {
    const propertyPath = this.propertyPath.get(feature);
    const value = this.value.get(feature);
    const extracted = this.extractor
      .extract(node, propertyPath, value)
      .find((candidate) => candidate.propertyPath === propertyPath && candidate.value === value);
    if (!extracted) throw new Error('A feature is out of step with the facts');
    return extracted;
  }

  /** Inverse document frequency (Spärck Jones, 1972): sharing a niche director says more than sharing "Drama". */
  idf(feature: Feature): number {
    if (this.#idfVersions.get(feature) !== this.#version) {
      this.#idfs.set(feature, this.#idfOf(feature));
      this.#idfVersions.set(feature, this.#version);
    }
    return this.#idfs.get(feature);
  }

  #idfOf(feature: Feature): number {
    // What all items have says nothing. In a first handful it may be chance, but a class is their item class in all but name.
    const isUniversal = this.items.size >= HANDFUL && this.holders.count(feature) === this.items.size;
    const floor = isUniversal || this.propertyPath.get(feature) === this.#type ? 0 : 1;
    return Math.log(floor + Math.max(1, this.items.size) / Math.max(1, this.holders.count(feature)));
  }

  /** The length of a node's vector of strengths times IDFs. */
  norm(node: Node): number {
    if (this.#normVersions.get(node) !== this.#version) this.#measure(node);
    return this.#norms.get(node);
  }

  #measure(node: Node): void {
    let squares = 0;
    this.forEach(node, (feature, strength) => (squares += (strength * this.idf(feature)) ** 2));
    this.#norms.set(node, Math.sqrt(squares));
    this.#normVersions.set(node, this.#version);
  }

  update(nodes: Iterable<Node>): Effect {
    let changed = this.#catalogueSize !== this.items.size;
    for (const node of nodes) {
      this.#normVersions.set(node, 0);
      const now = this.items.has(node) ? this.#read(node) : new Map<Feature, number>();
      changed = !isDeepStrictEqual(this.#replace(node, now), now) || changed;
    }
    if (changed) this.#version++;
    this.#catalogueSize = this.items.size;
    return changed ? 'changed' : 'unchanged';
  }

  #replace(item: Node, now: ReadonlyMap<Feature, number>): Map<Feature, number> {
    const before = this.#links.replace(item, now);
    const count = (feature: Feature, change: number) => {
      this.#mentions.set(this.value.get(feature), this.mentions(this.value.get(feature)) + change);
      this.#uses.set(this.propertyPath.get(feature), this.uses(this.propertyPath.get(feature)) + change);
    };
    for (const feature of before.keys()) count(feature, -1);
    for (const feature of now.keys()) count(feature, 1);
    return before;
  }

  #read(node: Node): Map<Feature, number> {
    const strengths = new Map<Feature, number>();
    for (const extracted of this.extractor.extract(node)) {
      const feature = this.#intern(extracted);
      if (!strengths.has(feature)) strengths.set(feature, extracted.strength);
    }
    return strengths;
  }

  #intern({ propertyPath, value }: ExtractedFeature): Feature {
    const known = this.withValue(value).find((feature) => this.propertyPath.get(feature) === propertyPath);
    if (known) return known;
    const feature = ++this.#count;
    this.propertyPath.set(feature, propertyPath);
    this.value.set(feature, value);
    this.#byValue.add(value, feature);
    this.#isBand.set(feature, Number(isBand(this.terms.term(value))));
    return feature;
  }
}
