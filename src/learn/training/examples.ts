import { SparseBuilder, type Sparse } from '../../common/linalg/sparse.js';
import type { TrainingGraph } from '../../knowledge/index/readers.js';
import { Accumulator } from '../../knowledge/index/tables/accumulator.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { AUTO_SOURCES } from '../../recommend/ranking/blend/blend.js';
import { ITEM_COVARIATES, userCovariates, writeItemCovariates } from '../../recommend/ranking/blend/covariates.js';
import { blendCandidates } from '../../recommend/ranking/candidates.js';
import { Filter } from '../../recommend/ranking/filter.js';
import type { Ranking } from '../../recommend/ranking/ranking.js';
import type { Recommender } from '../../recommend/ranking/recommender.js';
import { Field } from '../../recommend/ranking/sinks.js';
import type { Case } from './cases.js';

/** The blend is fitted on the candidates that ranking scores, and on a few others so that it does not lift the rest. */
const SAMPLED_NEGATIVES = 30;

const POPULAR_IN_NEW_DOMAIN = 150;
/** The blend learns more from candidates than a request has time for. */
const MORE_CANDIDATES = 65;

/** One number that a source gives an item: the total of its positive or its negative paths of one weight group. */
export interface Input {
  readonly source: number;
  /** 0 for none. */
  readonly group: number;
  readonly isAgainst: boolean;
}

/** A case, with all that the blend needs to score its items. */
export interface Example {
  readonly history: number;
  readonly hasCart: boolean;
  readonly userCovariates: readonly number[];
  readonly within?: 'coldItem' | 'crossDomain';
  /** How many items are relevant, listed or not. */
  readonly relevant: number;
  /** The rest are by item. Candidates come first, and sampled negatives after. */
  readonly candidateCount: number;
  readonly isRelevant: Uint8Array;
  readonly flags: Uint8Array;
  /** Those of each item, end to end. */
  readonly covariates: Float32Array;
  /** Items by inputs. */
  readonly totals: Sparse;
}

/** The columns of the examples' totals, for so many weight groups. */
export const inputsFor = (groups: number): Input[] =>
  AUTO_SOURCES.flatMap((_, source) =>
    Array.from({ length: 2 * (groups + 1) }, (_other, n) => ({ source, group: n >> 1, isAgainst: n % 2 === 1 })),
  );

/** Runs the sources that serve, and keeps their totals. */
export class Examples {
  readonly list: Example[] = [];
  readonly #sums = new Accumulator();

  constructor(
    private readonly graph: TrainingGraph,
    private readonly groups: number,
    private readonly random: () => number,
  ) {}

  add(recommender: Recommender, { profile, relevant, within, isYetToCome }: Case): void {
    const { graph } = this;
    const { mostPopularFirst } = graph.interactions;
    const ranking = recommender.ranking(graph, profile);
    const filter = new Filter(profile, {
      candidates: within?.candidates,
      includeNegative: true,
      wasServed: isYetToCome,
    });
    const items = new Set(blendCandidates(ranking, MORE_CANDIDATES, filter).items);
    // In a domain that is new to someone, what is popular there matters most.
    if (within?.kind === 'crossDomain')
      for (const item of mostPopularFirst.filter((one) => filter.admits(one)).slice(0, POPULAR_IN_NEW_DOMAIN))
        items.add(item);
    const candidateCount = items.size;
    if (![...relevant].some((item) => items.has(item))) return;
    for (let n = 0; n < SAMPLED_NEGATIVES; n++) {
      // Cubing draws the more popular more often, as they are the likelier to be lifted.
      const item = mostPopularFirst[Math.floor(graph.items.size * this.random() ** 3)];
      if (filter.admits(item) && !relevant.has(item)) items.add(item);
    }

    const covariates = new Float64Array(ITEM_COVARIATES * items.size);
    [...items].forEach((item, n) => writeItemCovariates(graph, item, covariates, ITEM_COVARIATES * n));
    this.list.push({
      history: profile.seeds.size,
      hasCart: profile.cart.length > 0,
      userCovariates: userCovariates(graph, profile),
      within: within?.kind,
      relevant: relevant.size,
      candidateCount,
      isRelevant: Uint8Array.from(items, (item) => Number(relevant.has(item))),
      flags: Uint8Array.from(items, (item) => ranking.segments.flagsOf(item)),
      covariates: new Float32Array(covariates),
      totals: this.#totalsOf(ranking, [...items]),
    });
  }

  #totalsOf(ranking: Ranking, items: readonly Node[]): Sparse {
    const { weights, fields, latest } = ranking.logPaths(ranking.targetsAmong(items), 'raw totals');
    const perSource = 2 * (this.groups + 1);
    const totals = new SparseBuilder();
    for (let slot = 0; slot < items.length; slot++) {
      const sums = this.#sums.reset(perSource * AUTO_SOURCES.length);
      for (let entry = latest[slot]; entry >= 0; entry = fields[Field.COUNT * entry + Field.EARLIER]) {
        const at = Field.COUNT * entry;
        const input = perSource * fields[at + Field.SOURCE] + 2 * fields[at + Field.GROUP] + Number(weights[entry] < 0);
        sums.add(input, Math.abs(weights[entry]));
      }
      for (let n = 0; n < sums.size; n++) totals.add(sums.keys[n], sums.sums[n]);
      totals.endRow();
    }
    return totals.finish();
  }
}
