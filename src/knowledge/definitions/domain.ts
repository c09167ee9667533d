import { badInput } from '../../common/errors.js';
import type { RatingScale } from './feedback.js';
import type { Mapping } from './mapping.js';
import type { PropertyRole } from './roles.js';

export interface WeightedProperty {
  readonly property: string;
  readonly label?: string;
  /** Multiplies the strength of its values. */
  readonly weight?: number;
  readonly role?: PropertyRole;
}

/** One kind of thing to recommend. Its classes and properties are ids on the way in, and IRIs once stored. */
export interface DomainDocument {
  readonly id: string;
  readonly label?: string;
  readonly itemClasses: readonly string[];
  readonly features?: readonly WeightedProperty[];
  /** Where some are named, only they count in this domain. */
  readonly userAttributes?: readonly WeightedProperty[];
  readonly ratingScale?: RatingScale;
  readonly mapping?: Mapping;
}

const MAX_WEIGHT = 10;

export function checkDomain({
  id,
  itemClasses,
  features = [],
  userAttributes = [],
  ratingScale,
}: DomainDocument): void {
  if (id.trim() === '') throw badInput('a domain needs an id');
  if (itemClasses.length === 0) throw badInput('a domain needs an item class');
  if (ratingScale && !(ratingScale.min < ratingScale.max)) throw badInput("a rating scale's min must be below its max");
  for (const { property, weight = 1 } of [...features, ...userAttributes]) {
    if (!(weight >= 0 && weight <= MAX_WEIGHT))
      throw badInput(`the weight of ${property} must be from 0 to ${MAX_WEIGHT}`);
  }
}
