import { withRoomFor } from '../../common/collections.js';
import { cached } from '../../knowledge/index/caches.js';
import type { Feature } from '../../knowledge/index/features/features.js';
import type { ItemGraph } from '../../knowledge/index/readers.js';
import { IntColumn } from '../../knowledge/index/tables/column.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { directionOf, type Direction } from '../../knowledge/naming/meanings.js';

/** What more items name is a category to them, and shared facts cover it. */
const MOST_LINKS = 2000;
/** After part 3 comes part 4. The way back to part 2 counts this much of that. */
const BACKWARDS = 0.5;
/** Each thread keeps its own, and starts again beyond this many. */
const KEPT_LINKS = 300_000;

/** The items that each seed names or is named by, side by side. A seed's are read from the facts when first asked for. */
export class StatedLinks {
  targets = new Int32Array(0);
  strengths = new Float32Array(0);
  /** Negative where it is the item that names the seed. */
  features = new Int32Array(0);
  /** Nothing lies at 0, so that an end of 0 is that of a seed which has not been read. */
  size = 1;
  readonly #starts = new IntColumn();
  readonly #ends = new IntColumn();

  constructor(private readonly graph: ItemGraph) {}

  start(seed: Node): number {
    if (this.#ends.get(seed) === 0) this.#read(seed);
    return this.#starts.get(seed);
  }

  /** Of a seed whose start has been asked for. */
  end(seed: Node): number {
    return this.#ends.get(seed);
  }

  #read(seed: Node): void {
    const { features, aliases, items, roles } = this.graph;
    const { holders } = features;
    const factorOf = (feature: Feature, back: Direction) =>
      directionOf(roles.words(features.propertyPath.get(feature))) === back ? BACKWARDS : 1;
    this.#starts.set(seed, this.size);
    features.forEach(seed, (feature, strength) => {
      for (const item of aliases.representativesAround(features.value.get(feature)))
        if (items.has(item)) this.#add(item, feature, strength * factorOf(feature, 'earlier'));
    });
    for (const feature of features.withValue(aliases.canonical(seed))) {
      if (holders.count(feature) > MOST_LINKS) continue;
      for (let n = holders.start(feature); n < holders.end(feature); n++)
        this.#add(holders.targets[n], -feature, holders.weights[n] * factorOf(feature, 'later'));
    }
    this.#ends.set(seed, this.size);
  }

  #add(item: Node, feature: Feature, strength: number): void {
    const place = this.size++;
    (this.targets = withRoomFor(this.targets, place))[place] = item;
    (this.strengths = withRoomFor(this.strengths, place))[place] = strength;
    (this.features = withRoomFor(this.features, place))[place] = feature;
  }
}

const keptIn = cached(['facts', 'features'], (graph: ItemGraph) => ({ links: new StatedLinks(graph) }));

export function statedLinksOf(graph: ItemGraph): StatedLinks {
  const kept = keptIn(graph);
  if (kept.links.size > KEPT_LINKS) kept.links = new StatedLinks(graph);
  return kept.links;
}
