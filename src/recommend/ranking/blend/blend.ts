import type { LearnedBlend } from '../../../knowledge/definitions/learned.js';
import type { PathKind } from '../../../knowledge/definitions/path-kind.js';
import type { Strategy } from '../../../knowledge/definitions/strategy.js';
import type { Term } from '../../../knowledge/rdf/term.js';
import { LETDOWNS } from '../../sources/feedback-groups.js';
import { REGISTRY, UNITS, type Registration, type Unit } from '../../sources/registry.js';
import type { Source } from '../../sources/source.js';
import { Mix } from './mix.js';
import { BLOCKS, FIRST_HISTORY_BLOCK, Layout, type Segment } from './parameters.js';

/** Which sources count, and how their totals become a score. */
export interface Blend {
  /** By input of the mix. An input may be switched off. */
  readonly sources: readonly (Source | undefined)[];
  /** Whether popularity is its last input. Every item then has a score, and only the candidates are given theirs. */
  readonly countsPopularity: boolean;
  /** Whether training set its weights, which spreads each source over all units. Otherwise each feeds one. */
  readonly isFitted: boolean;
  readonly moments: LearnedBlend['moments'];
  /** By input, then by weight group. Undefined leaves every group at 1. */
  readonly groupWeights: readonly (Float64Array | undefined)[];
  /** For the inputs that have an entry in `active`. */
  mixFor(segment: Segment, active: readonly unknown[]): Mix;
  /** What takes its place for a profile where no source of these kinds has a path. */
  readonly fallback?: { readonly without: readonly PathKind[]; readonly blend: Blend };
}

const INPUTS = REGISTRY.flatMap(({ auto, ...rest }) => (auto ? { ...rest, unit: auto[0], typical: auto[1] } : []));

/** By length of history: who somebody is says less once we know what they do. */
const PROFILE_FACTORS = [1, 0.4, 0.25, 0.25, 0.25];

export const AUTO_SOURCES = INPUTS.map(({ source }) => source);
export const IS_GATED = INPUTS.map(({ isUngated }) => !isUngated);
export const AUTO_LAYOUT = new Layout(INPUTS.length, Object.keys(UNITS).length);

/** The parameters before training. `spill` is how much of each input the other units get. */
export function usualParameters(spill = 0): Float64Array {
  const parameters = new Float64Array(BLOCKS * AUTO_LAYOUT.size);
  const units = Object.keys(UNITS) as Unit[];
  INPUTS.forEach(({ source: { kind }, unit, typical }, source) => {
    parameters.set(
      units.map((other) => (other === unit ? 0 : Math.log(spill))),
      source * units.length,
    );
    parameters[AUTO_LAYOUT.gain + source] = -Math.log(typical);
    for (const [knot, factor] of kind === 'SIMILAR_PROFILE' ? PROFILE_FACTORS.entries() : [])
      parameters[(FIRST_HISTORY_BLOCK + knot) * AUTO_LAYOUT.size + AUTO_LAYOUT.gain + source] = Math.log(factor);
  });
  parameters.set(Object.values(UNITS).map(Math.log), AUTO_LAYOUT.outer);
  return parameters;
}

const worthOf = (unit: Unit) => AUTO_LAYOUT.outer + Object.keys(UNITS).indexOf(unit);

/** Before training, RP3beta stands in for every model of taste, so its total and its unit count this many times. */
const STAND_IN_FACTOR = 4;

export function untrainedParameters(): Float64Array {
  const parameters = usualParameters();
  parameters[worthOf('taste')] += Math.log(STAND_IN_FACTOR);
  INPUTS.forEach(({ unit }, source) => {
    if (unit === 'taste') parameters[AUTO_LAYOUT.gain + source] += Math.log(STAND_IN_FACTOR);
  });
  return parameters;
}

const NO_MOMENTS = { item: [], person: [] };
const LETDOWN_WEIGHT = 0.02;

/** The blend of AUTO. `groups` are the names of the weight groups from 1 on. */
export function autoBlend(groups: readonly Term[], learned?: Partial<LearnedBlend>): Blend {
  const { parameters = usualParameters(), weights = [], moments = NO_MOMENTS } = learned ?? {};
  const usual = Float64Array.of(1, ...groups.map((group) => (LETDOWNS.includes(group) ? LETDOWN_WEIGHT : 1)));
  const groupWeights = AUTO_SOURCES.map(() => usual.slice());
  for (const { source, group, weight } of weights) groupWeights[source][group] = weight;
  return {
    sources: AUTO_SOURCES,
    countsPopularity: true,
    isFitted: moments !== NO_MOMENTS,
    moments,
    groupWeights,
    mixFor: (segment, active) => AUTO_LAYOUT.mixFor(parameters, segment, active),
  };
}

/** In a shop, the same people mostly buy what goes with an item, and not what is like it. */
const BEHAVIOUR_AMONG_ORDERS = 0.2;

/** "More like this" is about the item. What training learned of people with one like would fill it with hits. */
export function similarityBlend(groups: readonly Term[], hasOrders: boolean): Blend {
  const parameters = usualParameters();
  for (const unit of hasOrders ? (['taste', 'popularity'] as const) : [])
    parameters[worthOf(unit)] += Math.log(BEHAVIOUR_AMONG_ORDERS);
  return narrowed(autoBlend(groups, { parameters }), ({ isOfItems }) => isOfItems);
}

const narrowed = (blend: Blend, isKept: (input: Omit<Registration, 'auto'>) => boolean | undefined): Blend => ({
  ...blend,
  sources: INPUTS.map((input) => (isKept(input) ? input.source : undefined)),
});

/** For completing a cart. Where nobody has chosen any of it, all that can be told is what is like it. */
export const cartBlend = (auto: Blend): Blend => ({
  ...narrowed(auto, ({ isOfCarts }) => isOfCarts),
  fallback: { without: ['BOUGHT_TOGETHER', 'SIMILAR_TASTE'], blend: auto },
});

/** What shares orders with an item, and else what the same people chose. Nothing fills the list up. */
export function companionsBlend(groups: readonly Term[]): Blend {
  const ofKinds = (...kinds: PathKind[]) => ({
    ...narrowed(autoBlend(groups), ({ source, isOfCarts }) => isOfCarts && kinds.includes(source.kind)),
    countsPopularity: false,
  });
  return {
    ...ofKinds('BOUGHT_TOGETHER', 'RULE'),
    fallback: { without: ['BOUGHT_TOGETHER'], blend: ofKinds('SIMILAR_TASTE', 'RULE') },
  };
}

/** Leaves every path of a named strategy at its own weight. */
export function rawBlend(strategy: Strategy): Blend {
  const sources = REGISTRY.filter(({ strategies }) => strategies?.includes(strategy)).map(({ source }) => source);
  const mix = Mix.raw(sources.length);
  return {
    sources,
    countsPopularity: strategy === 'POPULAR',
    isFitted: false,
    moments: NO_MOMENTS,
    groupWeights: [],
    mixFor: () => mix,
  };
}
