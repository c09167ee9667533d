import { sum } from '../../collections.js';
import { badInput } from '../../errors.js';
import { signedWeight } from '../../evidence/known-interests.js';
import { groupShifts } from '../../evidence/rules.js';
import { Viewpoint } from '../../evidence/viewpoint.js';
import { fromUnitScale } from '../../graph/scales.js';
import type { Node } from '../../graph/tables/dictionary.js';
import type { RatingScale } from '../../model/feedback.js';
import { settled } from '../../precision.js';
import { itemised, type WeighedPath } from '../itemise.js';
import { Mix } from '../mix.js';
import type { Strategy } from '../strategies.js';
import { ITEM_DOUBT, ItemBiases, userBias } from './baseline.js';
import { concepts, METHODS, neighbours, sameAttributes, sameFacts, type Method, type Question } from './methods.js';
import { ratersOf, type OwnRating } from './raters.js';

export interface Prediction {
  readonly value: number;
  readonly baseline: number;
  /** They add up to the difference of the two.  */
  readonly paths: readonly WeighedPath[];
}

const METHODS_OF: Partial<Record<Strategy, readonly Method[]>> = {
  COLLABORATIVE: [neighbours],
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

  constructor(
    private readonly viewpoint: Viewpoint,
    private readonly biases: ItemBiases,
  ) {
    const { graph, profile } = viewpoint;
    const ratings = [...profile.seeds.values()]
      .filter(({ kind }) => kind === 'RATING')
      .map((seed) => {
        const itemBias = this.#isPrivate(seed.item) ? biases.priorOf(graph, seed.item) : biases.of(graph, seed.item);
        return { seed, itemBias, surprise: signedWeight(graph, seed) - graph.tastes.ratings.mean - itemBias };
      });
    this.#bias = userBias(sum(ratings.map(({ surprise }) => surprise)), ratings.length);
    this.#own = new Map(
      ratings.map(({ seed, itemBias, surprise }) => [seed.item, { seed, itemBias, residual: surprise - this.#bias }]),
    );
  }

  /** With the baseline, on the scale of -1 to 1. */
  ask(item: Node): Question & { readonly baseline: number } {
    const { viewpoint, biases } = this;
    const { graph, profile, minGroupSize } = viewpoint;
    const all = ratersOf(graph, biases, profile.user, this.#own, item);
    const raters = all.people.length >= minGroupSize ? all : { ...all, people: [] };
    const itemBias =
      (ITEM_DOUBT * biases.priorOf(graph, item) + sum(raters.people.map(({ opinion }) => opinion))) /
      (ITEM_DOUBT + raters.people.length);
    return {
      viewpoint,
      item,
      itemBias,
      own: [...this.#own.values()],
      raters,
      baseline: graph.tastes.ratings.mean + this.#bias + itemBias,
    };
  }

  predict(item: Node, strategy: Strategy = 'AUTO'): Prediction {
    const { graph, profile } = this.viewpoint;
    if (!RATING_STRATEGIES.includes(strategy))
      throw badInput(`${strategy} predicts no ratings; choose from ${RATING_STRATEGIES.join(', ')}`);
    const [question, scale, { model }] = [this.ask(item), graph.tastes.scales.of(item), this.biases];
    const halfRange = (scale.max - scale.min) / 2;
    const methods = (METHODS_OF[strategy] ?? METHODS).filter(({ kind }) => !profile.rejectedKinds.has(kind));
    const families = methods.map((method) => {
      const factor =
        halfRange * (strategy === 'AUTO' ? (model?.weights[METHODS.indexOf(method)] ?? method.usualWeight) : 1);
      return {
        kind: method.kind,
        paths: method
          .paths(question)
          .map((path) => ({ ...path, weight: factor * path.weight }))
          .filter(({ weight }) => weight !== 0),
      };
    });
    const rules = (strategy === 'POPULAR' ? [] : this.viewpoint.once(groupShifts)).filter(({ items }) =>
      items.has(item),
    );
    const byMethods = itemised(families, Mix.raw(families.length), []);
    const [start, byRules] = [fromUnitScale(question.baseline, scale), sum(rules.map(({ weight }) => weight))];

    // What the ends of the scale take away is taken from each path in proportion, so the sum stays exact.
    const lean = (value: number) =>
      onScale(value, scale, graph.tables.events.ratingStep, strategy === 'AUTO' ? model?.pull : 0);
    const total = sum(byMethods.map(({ contribution }) => contribution));
    const [baseline, blended] = [lean(start), lean(start + total)];
    const value = onScale(blended + byRules, scale);
    const share = (made: number, wanted: number) => (Math.abs(wanted) > 1e-9 ? made / wanted : 1);
    const paths = [
      ...byMethods.map((path) => ({ ...path, contribution: path.contribution * share(blended - baseline, total) })),
      ...rules.map((shift) => ({
        kind: shift.kind,
        contribution: shift.weight * share(value - blended, byRules),
        path: shift.pathTo(item),
      })),
    ];
    return {
      value: settled(value),
      baseline: settled(baseline),
      paths,
    };
  }

  /** The mean of too few others would tell their ratings. */
  #isPrivate(item: Node): boolean {
    return this.viewpoint.graph.tastes.ratings.received.count(item) <= this.viewpoint.minGroupSize;
  }
}
