import { sum } from '../../common/collections.js';
import { at, badInput, quoted } from '../../common/errors.js';
import type { ScenarioArguments } from './arguments/requests.js';
import { checkCount } from './limits.js';
import { ANONYMOUS, DEFAULT_VARIANT, HOLDOUT } from './list-id.js';
import { checkLocalized, type Localized } from './localized.js';
import { checkMerchandising, type Merchandising } from './merchandising.js';

/** What a scenario shows as a row of a page, where that is not the person's own list. */
export type RowKind = 'LIKE_OWN_ITEM' | 'MORE_OF_OWN_FACT' | 'SIMILAR_ITEMS' | 'BOUGHT_TOGETHER';

/** What a share of a scenario's users get instead. */
export interface Variant {
  readonly name: string;
  readonly share: number;
  readonly arguments: ScenarioArguments;
}

/** What one place in a frontend shows. */
export interface Scenario extends Merchandising {
  readonly name: string;
  readonly arguments: ScenarioArguments;
  /** The share of users who get popular items instead. */
  readonly holdout: number;
  readonly variants?: readonly Variant[];
  readonly title?: readonly Localized[];
  readonly row?: RowKind;
  /** For MORE_OF_OWN_FACT, which fact. */
  readonly property?: string;
}

export const HOLDOUT_VARIANT: Omit<Variant, 'share'> = { name: HOLDOUT, arguments: { strategy: 'POPULAR' } };

const MAX_NAME_LENGTH = 100;
const MAX_VARIANTS = 10;
const ROUNDING = 1e-9;

export const argumentsIn = (scenario: Scenario): ScenarioArguments[] =>
  [scenario, ...(scenario.variants ?? [])].map((one) => one.arguments);

function checkName(name: string, owner: string): void {
  if (name.trim() === '' || name.length > MAX_NAME_LENGTH)
    throw badInput(`a ${owner} needs a name of up to ${MAX_NAME_LENGTH} characters`);
}

export function checkScenario(scenario: Scenario): void {
  const { name, holdout, variants = [], title, row, property } = scenario;
  checkName(name, 'scenario');
  if (!(holdout >= 0 && holdout <= 1)) throw badInput('holdout must be from 0 to 1');
  checkCount('the length of variants', variants.length, MAX_VARIANTS);
  const names = new Set([DEFAULT_VARIANT, HOLDOUT, ANONYMOUS]);
  for (const variant of variants) {
    checkName(variant.name, 'variant');
    if (names.has(variant.name)) throw badInput(`variants: the name ${quoted(variant.name)} is taken`);
    if (!(variant.share >= 0)) throw badInput('variants: a share cannot be negative');
    names.add(variant.name);
  }
  if (holdout + sum(variants.map(({ share }) => share)) > 1 + ROUNDING)
    throw badInput('the shares of the variants and the holdout add up to more than 1');
  if (property !== undefined && row !== 'MORE_OF_OWN_FACT')
    throw badInput('`property` goes with the row MORE_OF_OWN_FACT');
  at('title', () => checkLocalized(title));
  checkMerchandising(scenario);
}

export const variantNamed = ({ variants = [] }: Scenario, name: string): Omit<Variant, 'share'> =>
  [HOLDOUT_VARIANT, ...variants].find((variant) => variant.name === name) ?? { name: DEFAULT_VARIANT, arguments: {} };

/**
 * The variant of whoever drew this lot, from 0 to 1. The holdout grows from the bottom and the others from the top, so
 * raising its share, or that of the last variant, takes users only from the default.
 */
export function variantAt({ holdout, variants = [] }: Scenario, lot: number): string {
  if (lot < holdout) return HOLDOUT;
  let bound = 1;
  return variants.find(({ share }) => lot >= (bound -= share))?.name ?? DEFAULT_VARIANT;
}
