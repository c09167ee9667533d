import { LRUCache } from 'lru-cache';
import { kthLargest, memo } from '../../common/collections.js';
import { solveColumns } from '../../common/linalg/conjugate-gradients.js';
import { nearestNeighbours } from '../../common/linalg/nearest-neighbours.js';
import { lengthsOf, multiplied, SparseBuilder, transposed, type Sparse } from '../../common/linalg/sparse.js';
import { addScaled, combination, dotProduct, dotProducts, singularVectors } from '../../common/linalg/svd.js';
import { stablyRounded } from '../../common/precision.js';
import type { FeatureName } from '../../knowledge/definitions/learned.js';
import { cached } from '../../knowledge/index/caches.js';
import { placeFeatures, rowOfFeature, type PlacedFeatures } from '../../knowledge/index/placement.js';
import type { ItemGraph } from '../../knowledge/index/readers.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import { isRejected } from '../profile/profile.js';
import type { WeightedSeed } from '../profile/recency.js';
import type { ScoringContext } from './context.js';
import { namesOfFeatures, sharedFeatures } from './feature-columns.js';
import type { Source, Walk } from './source.js';
import { alsoChosenTrace } from './traces/people.js';
import type { TrainingSet } from './training-set.js';

/** With many people and items there are fewer factors, so that their vectors have about this many numbers in all. */
const MOST_NUMBERS = 16_000_000;
const RANK_AT_ANY_SIZE = 48;
/** With this many people and items for each factor, none can be the taste of one person. */
const PEOPLE_A_FACTOR = 15;
/** Facts are regressed on this many of the most popular items, whose factors are best known. */
const MAX_REGRESSED_ITEMS = 20_000;
/** How many numbers of predicted vectors each source keeps between requests. */
const KEPT_NUMBERS = 1_000_000;
/** An item's total is shared among this many seeds. Nearly every seed has some likeness to it, which is no reason. */
const ANCHORS = 10;
const FACT_PENALTY = 30;
const FACT_ITERATIONS = 12;

export interface Factors {
  readonly rank: number;
  /** By item, then by factor. */
  readonly vectors: Float32Array;
  /** By item: how much it was damped for its popularity. 0 where it has no vector. */
  readonly scales: Float32Array;
  /** How far each fact moves an item along the factors. */
  readonly facts: readonly FeatureName[];
  readonly factVectors: Float32Array;
  /** By item: those nearest to it, for candidate generation. */
  readonly neighbours?: Sparse;
}

export interface LoadedFactors extends Omit<Factors, 'facts'> {
  readonly facts: PlacedFeatures;
}

/** What somebody tried says where their taste lies, and what they liked says it more. */
const tasteWeight = (preference: number) => 0.4 + 0.6 * Math.max(0, preference);

const largerPopulation = (training: TrainingSet) =>
  training.byUser((preference, row) =>
    training.isVisitor(row) === training.isOfVisitors ? tasteWeight(preference) : 0,
  );

const WORD_SCALE = 0.4;
/** What says where an item lies when nobody has chosen it, each with its scale. A text has many more words than an item has facts. */
const describing = ({ features, words }: ItemGraph) =>
  [
    [features, 1],
    [words, WORD_SCALE],
  ] as const;

/** Predicts an item's factors from its facts and words by ridge regression, for cold start (Gantner et al. 2010). */
function withFacts(factors: Omit<Factors, 'facts' | 'factVectors'>, graph: ItemGraph, items: readonly Node[]): Factors {
  const { rank, vectors, scales } = factors;
  const known = items.map((item, row) => (scales[row] > 0 && row < MAX_REGRESSED_ITEMS ? item : NONE));
  const facts: FeatureName[] = [];
  const parts = describing(graph).map(([features, scale]) => {
    const columns = sharedFeatures(features, known);
    const first = facts.length;
    for (const name of namesOfFeatures(graph, features, columns.keys())) facts.push(name);
    return { features, scale, columns, first };
  });
  const builder = new SparseBuilder();
  for (const item of known) {
    for (const { features, scale, columns, first } of item ? parts : [])
      features.forEach(item, (feature, strength) => {
        const column = columns.get(feature);
        if (column !== undefined) builder.add(first + column, scale * strength);
      });
    builder.endRow();
  }
  const byItem = builder.finish();
  const byFact = transposed(byItem, facts.length);
  const apply = (x: Float64Array) => {
    const product = multiplied(byFact, multiplied(byItem, x, rank), rank);
    for (let n = 0; n < x.length; n++) product[n] += FACT_PENALTY * x[n];
    return product;
  };
  const targets = new Float64Array(vectors).map((part, n) => part / (scales[Math.floor(n / rank)] || 1));
  return {
    ...factors,
    facts,
    factVectors: new Float32Array(solveColumns(apply, multiplied(byFact, targets, rank), rank, FACT_ITERATIONS)),
  };
}

/** One way to factorise the feedback. */
export interface Factorisation {
  /** For so many people or items, whichever are fewer. */
  rankFor(size: number): number;
  /** An item counts less by its audience to this power. */
  readonly damping: number;
  /** The rows to factorise, and the weight of each. Undefined where there is nothing to learn. */
  rowsOf(byUser: Sparse, training: TrainingSet): { matrix: Sparse; weights: Float64Array } | undefined;
  /** How many neighbours of each item to keep, where no other source finds the candidates for this one. */
  readonly neighbours?: number;
  /** By default all seeds, as they were liked and as they have faded. */
  seedsOf?(context: ScoringContext): readonly WeightedSeed[];
  /** Whether seeds count by the direction of their vectors alone, so that a little-known one says as much as a hit. */
  readonly isByDirection?: boolean;
  /** Of subspace iteration. Fewer than usual leave the weaker factors blurred, which serves in place of tapering them. */
  readonly iterations?: number;
}

function fit(training: TrainingSet, method: Factorisation): Factors | undefined {
  const byUser = largerPopulation(training);
  const audiences = lengthsOf(transposed(byUser, training.items.length));
  const [people, items] = [lengthsOf(byUser), audiences].map((lengths) => lengths.filter(Boolean).length);
  const affordable = Math.max(RANK_AT_ANY_SIZE, MOST_NUMBERS / (items + people));
  const size = Math.min(items, people);
  const wanted = Math.min(method.rankFor(size), affordable);
  const rank = 4 * Math.floor(Math.min(wanted, size / PEOPLE_A_FACTOR) / 4);
  const rows = rank > 0 && method.rowsOf(byUser, training);
  if (!rows) return undefined;
  const scales = audiences.map((audience) => audience && (1 + audience) ** -method.damping);
  const vectors = singularVectors(rows.matrix, rank, rows.weights, scales, method.iterations);
  // The strongest factors count most. A sudden end would rank worse.
  const tapered = new Float32Array(
    method.iterations ? vectors : vectors.map((part, n) => part * (1 - (n % rank) / wanted)),
  );
  const neighbours = method.neighbours ? nearestNeighbours(tapered, rank, method.neighbours) : undefined;
  return withFacts(
    { rank, vectors: tapered, scales: new Float32Array(scales), neighbours },
    training.graph,
    training.items,
  );
}

/** The seeds that make up a person's taste, which dislikes do not move. */
const tasteSeeds = ({ seeds }: ScoringContext): WeightedSeed[] =>
  seeds.filter(({ weight }) => weight >= 0).map((seed) => ({ seed, weight: tasteWeight(seed.weight) * seed.recency }));

const predictedPlaces = cached(
  ['features', 'words', 'membership'],
  () => new WeakMap<LoadedFactors, LRUCache<Node, Float32Array>>(),
);

/** Keeps the vectors that are predicted for items without a trained one. Adding up the facts and words of one costs a hundred times its score. */
const predictedPlacesOf = (graph: ItemGraph, factors: LoadedFactors) =>
  memo(predictedPlaces(graph), factors, () => new LRUCache({ max: Math.ceil(KEPT_NUMBERS / factors.rank) }));

function walk(context: ScoringContext, method: Factorisation, factors?: LoadedFactors): Walk | undefined {
  if (!factors) return undefined;
  const { graph, profile, minGroupSize } = context;
  const { interactions, users } = graph;
  const { rank, vectors, scales, facts, factVectors, neighbours } = factors;
  const rowOf = (item: Node) => {
    const row = interactions.byItem.count(item) >= minGroupSize ? context.rowOf(item) : -1;
    return row >= 0 && scales[row] > 0 ? row : -1;
  };
  const starts = (method.seedsOf ?? tasteSeeds)(context).filter(({ seed }) => rowOf(seed.item) >= 0);
  const seeds = starts.map(({ seed }) => seed);
  if (!seeds.some(({ weight }) => weight > 0)) return undefined;
  const offsets = seeds.map(({ item }) => rank * rowOf(item));
  const lengthAt = (offset: number) => Math.sqrt(dotProduct(vectors, offset, vectors, offset, rank)) || 1;
  const pulls = starts.map(({ weight }, n) =>
    method.isByDirection ? weight / lengthAt(offsets[n]) : weight * scales[offsets[n] / rank],
  );
  /** What an item's vector was damped by for its popularity, which its score must not be. */
  const dampingOf = (row: number) => (row < 0 || method.isByDirection ? 1 : scales[row]);

  const taste = combination(pulls, vectors, offsets, rank);

  /** Where an item lies, as its facts have it. */
  function predict(item: Node): Float32Array {
    const predicted = new Float32Array(rank);
    for (const [features, scale] of describing(graph)) {
      features.forEach(item, (feature, strength) => {
        const value = features.value.get(feature);
        const row = rowOfFeature(facts, features, feature);
        if (row >= 0 && !users.has(value) && !isRejected({ features }, profile, feature))
          addScaled(predicted, scale * strength, factVectors, rank * row);
      });
    }
    return predicted;
  }

  // What somebody has rejected moves the items for them alone.
  const places = profile.rejected.size > 0 ? new Map<Node, Float32Array>() : predictedPlacesOf(graph, factors);
  return {
    claim: 'likeness',
    nominate:
      neighbours &&
      ((candidates, budget) => {
        offsets.forEach((offset, n) => {
          const first = neighbours.starts[offset / rank];
          const end = Math.min(neighbours.starts[offset / rank + 1], first + Math.ceil(budget / (n + 1)));
          for (let k = first; k < end; k++)
            candidates.add(context.model.items.nodes[neighbours.columns[k]], pulls[n] * neighbours.values[k]);
        });
        return false;
      }),
    follow(targets, sink) {
      for (let slot = 0; slot < targets.size; slot++) {
        const item = targets.keys[slot];
        const row = rowOf(item);
        const place = row < 0 ? memo<Node, Float32Array>(places, item, () => predict(item)) : vectors;
        const offset = rank * Math.max(0, row);
        // An item is no reason for itself.
        const own = row >= 0 && profile.seeds.has(item) ? offsets.indexOf(offset) : -1;
        if (own >= 0 && seeds.length === 1) continue;
        const ownTerm = own < 0 ? 0 : pulls[own] * dotProduct(place, offset, place, offset, rank);
        const total = (dotProduct(taste, 0, place, offset, rank) - ownTerm) / dampingOf(row);
        if (total <= 0) continue;
        if (!sink.isItemised) {
          sink.add(slot, total, 0, NONE, 0, 0);
          continue;
        }
        // The total is the sum of a term for each seed. The others only lessen or raise the strongest.
        const terms = context.workspace.zeros(2 * seeds.length);
        dotProducts(place.subarray(offset, offset + rank), vectors, offsets, terms);
        for (let n = 0; n < seeds.length; n++)
          terms[n] = terms[seeds.length + n] = n === own ? 0 : stablyRounded(pulls[n] * terms[n]);
        const copy = terms.subarray(seeds.length, 2 * seeds.length);
        const least = Math.max(Number.MIN_VALUE, seeds.length > ANCHORS ? kthLargest(copy, ANCHORS) : 0);
        let gains = 0;
        for (let n = 0; n < seeds.length; n++) if (terms[n] >= least) gains += terms[n];
        for (let n = 0; n < seeds.length; n++)
          if (terms[n] >= least) sink.add(slot, (total * terms[n]) / gains, 0, seeds[n].item, 0, 0);
      }
    },
    trace: (path, item) => alsoChosenTrace(graph, profile.user, context.seedOf(path), undefined, item),
  };
}

/** The score of latent factors is linear in the history, so it is a path from each seed to the item. */
export const latentFactors = (name: string, method: Factorisation): Source<Factors, LoadedFactors> => ({
  name,
  kind: 'SIMILAR_TASTE',
  fit: (training) => fit(training, method),
  refit: withFacts,
  load: (factors, _, terms) => ({ ...factors, facts: placeFeatures(terms, factors.facts) }),
  walk: (context, factors) => walk(context, method, factors),
});
