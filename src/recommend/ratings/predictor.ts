import { sum } from '../../common/collections.js';
import { badInput } from '../../common/errors.js';
import { stablyRounded } from '../../common/precision.js';
import type { RatingScale } from '../../knowledge/definitions/feedback.js';
import type { Strategy } from '../../knowledge/definitions/strategy.js';
import { fromUnitScale } from '../../knowledge/index/interactions/scales.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import { bundleOf, type WeightedPath } from '../paths/weighted-path.js';
import { knownInterests, signedWeight } from '../profile/known-interests.js';
import type { Profile } from '../profile/profile.js';
import { groupBoosts } from '../profile/rules.js';
import { TaxonomyMatcher } from '../sources/taxonomy-matcher.js';
import { ITEM_SHRINKAGE, userBias, type ItemBiases } from './baseline.js';
import {
  concepts,
  METHODS,
  sameAttributes,
  sameFacts,
  userKnn,
  type Asker,
  type Method,
  type Question,
} from './methods.js';
import { ratersOf, type OwnRating } from './raters.js';

export interface Prediction {
  readonly value: number;
  readonly baseline: number;
  /** They add up to the difference of the two.  */
  readonly paths: readonly WeightedPath[];
}

const METHODS_OF: Partial<Record<Strategy, readonly Method[]>> = {
  COLLABORATIVE: [userKnn],
  CONTENT: [sameFacts],
  DEMOGRAPHIC: [sameAttributes],
  TAXONOMY: [concepts],
  POPULAR: [],
};

export const RATING_STRATEGIES = ['AUTO', ...Object.keys(METHODS_OF)] as Strategy[];

/**
 * Keeps a value on the scale, and leans it towards the nearest rating that people give: the typical rating is one of
 * those, where the mean need not be. With a `pull` of at most 1, a higher value never comes out lower.
 */
export function onScale(value: number, { min, max }: RatingScale, step?: number, pull = 0): number {
  const turn = (2 * Math.PI) / (step ?? Infinity);
  const within = Math.max(min, Math.min(max, value));
  return step ? Math.max(min, Math.min(max, within - (pull * Math.sin(turn * within)) / turn)) : within;
}

/** Predicts one person's ratings of items that are not among their seeds. */
export class Predictor {
  readonly #bias: number;
  readonly #own: ReadonlyMap<Node, OwnRating>;
  readonly #asker: Asker;

  constructor(
    graph: UserItemGraph,
    profile: Profile,
    private readonly biases: ItemBiases,
  ) {
    const { ratings, minGroupSize } = graph.interactions;
    const seeds = [...profile.seeds.values()];
    const biasOf = biases.of(graph);
    const rated = seeds
      .filter(({ kind }) => kind === 'RATING')
      .map((seed) => {
        // The asker knows their own rating, so the others must be enough without it.
        const isPrivate =
          ratings.isSupported(seed.item, profile.user, minGroupSize) &&
          !ratings.isSupported(seed.item, profile.user, minGroupSize + 1);
        const hasBias = !isPrivate && ratings.countFor(seed.item, minGroupSize) > 0;
        const itemBias = hasBias ? biasOf(seed.item) : biases.priorOf(graph, seed.item);
        return { seed, itemBias, surprise: signedWeight(graph, seed) - ratings.mean - itemBias };
      });
    this.#bias = userBias(sum(rated.map(({ surprise }) => surprise)), rated.length);
    this.#own = new Map(
      rated.map(({ seed, itemBias, surprise }) => [seed.item, { seed, itemBias, residual: surprise - this.#bias }]),
    );
    let interests: ReturnType<Asker['interests']> | undefined;
    this.#asker = {
      graph,
      profile,
      own: [...this.#own.values()],
      interests: () =>
        (interests ??= {
          matcher: new TaxonomyMatcher({ graph, profile }, knownInterests({ graph, profile })),
          usual: sum(seeds.map((seed) => signedWeight(graph, seed))) / Math.max(1, seeds.length),
        }),
    };
  }

  /** With the baseline, on the scale of -1 to 1. */
  ask(item: Node): Question & { readonly baseline: number } {
    const { graph, profile } = this.#asker;
    const raters = ratersOf(graph, this.biases, profile.user, this.#own, item);
    const itemBias =
      (ITEM_SHRINKAGE * this.biases.priorOf(graph, item) + sum(raters.people.map(({ opinion }) => opinion))) /
      (ITEM_SHRINKAGE + raters.people.length);
    return {
      ...this.#asker,
      item,
      itemBias,
      raters,
      baseline: graph.interactions.ratings.mean + this.#bias + itemBias,
    };
  }

  predict(item: Node, strategy: Strategy = 'AUTO'): Prediction {
    const { graph, profile } = this.#asker;
    if (!RATING_STRATEGIES.includes(strategy))
      throw badInput(`${strategy} predicts no ratings; choose from ${RATING_STRATEGIES.join(', ')}`);
    const question = this.ask(item);
    const scale = graph.interactions.scales.of(item);
    const { model } = this.biases;
    const halfRange = (scale.max - scale.min) / 2;
    const methods = (METHODS_OF[strategy] ?? METHODS).filter(({ kind }) => !profile.rejectedKinds.has(kind));
    const byMethods = methods.flatMap((method) => {
      const factor =
        halfRange * (strategy === 'AUTO' ? (model?.weights[METHODS.indexOf(method)] ?? method.usualWeight) : 1);
      return method
        .paths(question)
        .map(({ weight, anchor = NONE, feature = 0, trace }) => ({
          kind: method.kind,
          contribution: stablyRounded(factor * weight),
          anchor,
          feature,
          trace,
        }))
        .filter(({ contribution }) => contribution !== 0);
    });
    const rules = (strategy === 'POPULAR' ? [] : groupBoosts(question)).filter(({ items }) => items.has(item));
    const start = fromUnitScale(question.baseline, scale);
    const byRules = sum(rules.map(({ weight }) => weight));

    // What the ends of the scale take away is taken from each path in proportion, so the sum stays exact.
    const lean = (value: number) =>
      onScale(value, scale, graph.events.ratingStep, strategy === 'AUTO' ? model?.pull : 0);
    const total = sum(byMethods.map(({ contribution }) => contribution));
    const baseline = lean(start);
    const blended = lean(start + total);
    const value = onScale(blended + byRules, scale);
    const share = (made: number, wanted: number) => (Math.abs(wanted) > 1e-9 ? made / wanted : 1);
    const paths = [
      ...byMethods.map((path) => ({ ...path, contribution: path.contribution * share(blended - baseline, total) })),
      ...rules.flatMap(
        ({ kind, weight, traceTo }) =>
          bundleOf(kind, weight * share(value - blended, byRules), () => traceTo(item)).paths,
      ),
    ];
    return {
      value: stablyRounded(value),
      baseline: stablyRounded(baseline),
      paths,
    };
  }
}
