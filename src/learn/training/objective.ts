import type { LearnedBlend } from '../../knowledge/definitions/learned.js';
import { AUTO_LAYOUT, IS_GATED } from '../../recommend/ranking/blend/blend.js';
import { ITEM_COVARIATES, zScore, zScores } from '../../recommend/ranking/blend/covariates.js';
import type { Mix } from '../../recommend/ranking/blend/mix.js';
import { BLOCKS, blocksOf, LEAST_AGAINST } from '../../recommend/ranking/blend/parameters.js';
import { segmentOf, type UserSegment } from '../../recommend/ranking/blend/segments.js';
import type { Example, Input } from './examples.js';

const { sources: SOURCES, units: UNITS, size: BLOCK } = AUTO_LAYOUT;

/** A sampled negative stands for the many like it that were not drawn. */
const SAMPLED_NEGATIVE_WEIGHT = 3;

/**
 * Generalised cross-entropy (Zhang and Sabuncu 2018): a relevant item counts by its probability to this power, so that
 * those which no blend could bring near the top do not decide it. The scale makes up for what that takes from the loss.
 */
const FOCUS = 0.3;
const LOSS_SCALE = 4.5;

/**
 * How badly the blend ranks an example, and how that changes with each parameter. The parameters are the mix's blocks,
 * then the logarithm of each group's weight, then of a sharpness for each kind of case that ranks some items only.
 */
export class Objective {
  static readonly FIRST_GROUP = BLOCKS * BLOCK;
  readonly size: number;
  readonly #groupWeights: Float64Array;
  readonly #columns: Int32Array;
  readonly #groupedInputs: number[];
  /** The sources that the present example has paths of. Most have none. */
  #active: number[] = [];
  // For the item last scored: by side and source, and by side and unit.
  readonly #totals = new Float64Array(2 * SOURCES);
  readonly #sums = new Float64Array(2 * UNITS);
  readonly #slopes = new Float64Array(2 * SOURCES);
  readonly #yields = new Float64Array(UNITS);
  readonly #zScores = new Float64Array(ITEM_COVARIATES);
  readonly #gates = new Float64Array(SOURCES);

  /** `groupOf` gives each input's group by its number, or -1. */
  constructor(
    inputs: readonly Input[],
    private readonly groupOf: Int32Array,
    groups: number,
    private readonly moments: LearnedBlend['moments'],
    private readonly random: () => number,
    /** How many draws among the rivals stand in for all of them. */
    private readonly samples = 40,
  ) {
    this.size = Objective.FIRST_GROUP + groups + 2;
    this.#groupWeights = new Float64Array(inputs.length).fill(1);
    this.#groupedInputs = [...groupOf.keys()].filter((input) => groupOf[input] >= 0);
    this.#columns = Int32Array.from(inputs, ({ source, isAgainst }) => source + (isAgainst ? SOURCES : 0));
  }

  #userSegmentOf({ history, userCovariates, hasCart }: Example): UserSegment {
    return { history, hasCart, userZScores: zScores(this.moments.person, () => userCovariates) };
  }

  #prepare(parameters: Float64Array, example: Example): Mix[] {
    for (const input of this.#groupedInputs)
      this.#groupWeights[input] = Math.exp(parameters[Objective.FIRST_GROUP + this.groupOf[input]]);
    const { columns } = example.totals;
    const isActive = new Array<boolean>(SOURCES).fill(false);
    for (let k = 0; k < columns.length; k++) isActive[this.#columns[columns[k]] % SOURCES] = true;
    this.#active = [...isActive.keys()].filter((source) => isActive[source]);
    this.#totals.fill(0);
    const mixes: Mix[] = [];
    const user = this.#userSegmentOf(example);
    for (const flags of example.flags)
      mixes[flags] ??= AUTO_LAYOUT.mixFor(parameters, segmentOf(user, flags), isActive);
    return mixes;
  }

  /** Each relevant item competes with all the irrelevant ones, by a softmax. Adds the loss's gradient to `gradient`. */
  loss(parameters: Float64Array, example: Example, gradient: Float64Array): number {
    const { flags, isRelevant, candidateCount, within } = example;
    const mixes = this.#prepare(parameters, example);
    const sharpnessAt = this.size - (within === 'coldItem' ? 1 : 2);
    const sharpness = within ? Math.exp(parameters[sharpnessAt]) : 1;
    const scores = new Array<number>(flags.length);
    for (let n = 0; n < flags.length; n++) scores[n] = sharpness * this.#score(example, n, mixes[flags[n]]);
    const highest = Math.max(...scores);
    const odds = scores.map(
      (score, n) => Math.exp(Math.max(-200, score - highest)) * (n < candidateCount ? 1 : SAMPLED_NEGATIVE_WEIGHT),
    );
    const rivals = odds.reduce((sum, odd, n) => (isRelevant[n] ? sum : sum + odd), 0);

    // Someone with many likes counts for more than someone with one, but not in proportion.
    const weight = LOSS_SCALE * example.relevant ** -0.75;
    const focusOn = (odd: number) => (odd / (odd + rivals)) ** FOCUS;
    let loss = 0;
    let pressure = 0;
    odds.forEach((odd, n) => {
      if (!isRelevant[n]) return;
      loss += (weight * (1 - focusOn(odd))) / FOCUS;
      pressure += (weight * focusOn(odd)) / (odd + rivals);
    });
    const least = (pressure * rivals) / this.samples;
    if (!(least > 0)) return loss;
    const blocks = mixes.map(() => new Float64Array(BLOCK));
    let owed = least * this.random();
    for (let n = 0; n < odds.length; n++) {
      const odd = odds[n];
      const slope = isRelevant[n] ? (-weight * focusOn(odd) * rivals) / (odd + rivals) : pressure * odd;
      if (within) gradient[sharpnessAt] += slope * scores[n];
      // Most rivals hardly matter, so they are sampled in proportion to their slopes.
      const sampled = isRelevant[n] ? slope : least * Math.floor((owed += slope) / least);
      if (!isRelevant[n]) owed -= sampled;
      if (sampled) this.#addGradient(example, n, mixes[flags[n]], sampled * sharpness, blocks[flags[n]], gradient);
    }
    const user = this.#userSegmentOf(example);
    blocks.forEach((block, flag) => {
      for (const [index, share] of blocksOf(segmentOf(user, flag)))
        if (share !== 0) for (let k = 0; k < BLOCK; k++) gradient[index * BLOCK + k] += share * block[k];
    });
    return loss;
  }

  /** What each input adds to the scores of an example's best items. */
  addShares(parameters: Float64Array, example: Example, count: number, shares: Float64Array): void {
    const mixes = this.#prepare(parameters, example);
    const { starts, columns, values } = example.totals;
    const scores = Array.from(example.flags, (flag, n) => ({ n, score: this.#score(example, n, mixes[flag]) }));
    for (const { n } of scores.sort((a, b) => b.score - a.score).slice(0, count)) {
      const mix = mixes[example.flags[n]];
      this.#score(example, n, mix);
      const rates = Float64Array.of(...this.#totals, ...this.#zScores, ...this.#yields).fill(0, SOURCES, 2 * SOURCES);
      mix.turnIntoRates(rates, 0, 2 * SOURCES, 1);
      for (let k = starts[n]; k < starts[n + 1]; k++)
        shares[columns[k]] += values[k] * this.#groupWeights[columns[k]] * rates[this.#columns[columns[k]]];
    }
  }

  #score(example: Example, n: number, mix: Mix): number {
    const { starts, columns, values } = example.totals;
    const totals = this.#totals;
    const sums = this.#sums;
    const active = this.#active;
    for (let k = 0; k < sums.length; k++) sums[k] = 0;
    for (const source of active) totals[source] = totals[SOURCES + source] = 0;
    const { item: moments } = this.moments;
    for (let k = 0; k < moments.length; k++)
      this.#zScores[k] = zScore(example.covariates[n * ITEM_COVARIATES + k], moments[k]);
    for (let k = starts[n], end = starts[n + 1]; k < end; k++)
      totals[this.#columns[columns[k]]] += values[k] * this.#groupWeights[columns[k]];
    for (const source of active) {
      if (totals[source] === 0 && totals[SOURCES + source] === 0) continue;
      const gate = (this.#gates[source] = mix.gate(source, this.#zScores, 0));
      if (totals[source] > 0) mix.feed(sums, 0, source, gate * totals[source]);
      if (totals[SOURCES + source] > 0) mix.feed(sums, UNITS, source, gate * totals[SOURCES + source]);
    }
    return mix.result(sums, 0) - mix.against * mix.result(sums, UNITS);
  }

  #addGradient(
    example: Example,
    n: number,
    mix: Mix,
    slope: number,
    block: Float64Array,
    gradient: Float64Array,
  ): void {
    this.#score(example, n, mix);
    const totals = this.#totals;
    const sums = this.#sums;
    const slopes = this.#slopes;
    const yields = this.#yields;
    for (let side = 0; side < 2 && (side === 0 || sums[UNITS] > 0); side++) {
      const signed = side === 0 ? slope : -slope * mix.against;
      for (let unit = 0; unit < UNITS; unit++) {
        const sum = sums[side * UNITS + unit];
        const part = signed * mix.outer[unit] * Math.log1p(sum);
        block[AUTO_LAYOUT.outer + unit] += part;
        if (side === 1) block[AUTO_LAYOUT.against] += part * (1 - LEAST_AGAINST / mix.against);
        yields[unit] = (signed * mix.outer[unit]) / (1 + sum);
      }
      for (const source of this.#active) {
        const total = totals[side * SOURCES + source];
        if (total === 0) continue;
        const input = total * this.#gates[source];
        let all = 0;
        for (let unit = 0, k = source * UNITS; unit < UNITS; unit++, k++) {
          const part = input * mix.inner[k] * yields[unit];
          block[k] += part;
          all += part;
        }
        block[AUTO_LAYOUT.gain + source] += all;
        for (let k = 0; k < ITEM_COVARIATES && IS_GATED[source]; k++)
          block[AUTO_LAYOUT.exponents + source * ITEM_COVARIATES + k] += all * this.#zScores[k];
        slopes[side * SOURCES + source] = all / total;
      }
    }
    const { starts, columns, values } = example.totals;
    for (let k = starts[n], end = starts[n + 1]; k < end; k++) {
      const input = columns[k];
      if (this.groupOf[input] >= 0)
        gradient[Objective.FIRST_GROUP + this.groupOf[input]] +=
          slopes[this.#columns[input]] * values[k] * this.#groupWeights[input];
    }
  }
}
