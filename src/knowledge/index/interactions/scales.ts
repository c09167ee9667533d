import { sum } from '../../../common/collections.js';
import type { RatingScale } from '../../definitions/feedback.js';
import type { Domains } from '../catalogue/domains.js';
import type { Resources } from '../identity/resources.js';
import type { Node } from '../tables/dictionary.js';
import type { Row } from '../tables/row-index.js';
import type { Statements } from '../tables/statements.js';

const FIVE_STARS = { min: 1, max: 5 };
const FEW_RATINGS = 100;
const ENOUGH_TO_COMPARE = 20;
/** The lowest and the highest ratings that may be slips, each as a share of all. */
const STRAY_SHARE = 0.005;

/** The range of the ratings, without the few that lie far beyond all others: one 55 must not make every 5 a poor rating. */
function scaleOfRatings(counts: ReadonlyMap<number, number>): RatingScale {
  const ratings = [...counts.keys()].sort((a, b) => a - b);
  const total = sum([...counts.values()]);
  if (total === 0) return { min: Infinity, max: -Infinity };
  const inner = (order: readonly number[]) => {
    let strays = total < ENOUGH_TO_COMPARE ? 0 : Math.ceil(STRAY_SHARE * total);
    return order.find((rating) => (strays -= counts.get(rating) ?? 0) < 0) ?? NaN;
  };
  const low = inner(ratings);
  const high = inner(ratings.toReversed());
  const reach = Math.max(4, high - low);
  const kept = ratings.filter((rating) => rating >= low - reach && rating <= high + reach);
  const min = kept[0];
  const max = kept[kept.length - 1];
  // One value for all is how a table of likes looks.
  if (min === max && max > 0 && total >= ENOUGH_TO_COMPARE) return { min: max > 1 ? 1 : 0, max };
  // A first few that fit on five stars, such as a 1 and a 2, do not show their range yet.
  if (total < FEW_RATINGS && min >= FIVE_STARS.min && max <= FIVE_STARS.max) return FIVE_STARS;
  // Where only fours and fives were kept, a four is still good.
  return { min: max <= 10 ? Math.min(1, min) : min, max };
}

/** As set, or as the ratings show it. Inverted where there is none. */
export const ratingScaleOf = ({ settings, events }: Statements): RatingScale =>
  settings.get('ratingScale') ?? scaleOfRatings(events.ratings);

/** The scale that each item is rated on: its domain's, or else the common one. */
export class Scales {
  readonly #differ: boolean;
  readonly #common: RatingScale;

  constructor(
    private readonly tables: Statements,
    private readonly resources: Resources,
    private readonly domains: Domains,
  ) {
    const { settings, events } = tables;
    this.#differ = settings.domains.some(({ ratingScale }) => ratingScale);
    if (!this.#differ || settings.get('ratingScale')) this.#common = ratingScaleOf(tables);
    else {
      // Ratings out of ten in one domain must not make five stars in another look middling.
      const counts = new Map<number, number>();
      for (const row of events.rows())
        if (events.kind(row) === 'RATING' && !this.#ownScale(events.object.get(row)))
          counts.set(events.value.get(row), (counts.get(events.value.get(row)) ?? 0) + 1);
      this.#common = scaleOfRatings(counts);
    }
  }

  /** Where all ratings are equal they span no range, and five stars is the best guess. */
  of(item: Node): RatingScale {
    const { min, max } = this.#ownScale(item) ?? this.#common;
    return min < max ? { min, max } : { min: Math.min(0, min), max: Math.max(5, max) };
  }

  /** Whether ratings may mean something else, now that this item has a new class or new feedback. */
  isUpsetBy(item: Node, hasNewClass: boolean): boolean {
    const { events } = this.tables;
    const isOutside = (row: Row) =>
      events.value.get(row) < this.#common.min || events.value.get(row) > this.#common.max;
    if (!this.#differ || (!hasNewClass && this.#ownScale(item))) return false;
    const rows = this.resources
      .itemsNamed(item)
      .flatMap((one) => this.resources.namesOfItem(one))
      .flatMap((name) => events.byObject.rows(name));
    return rows.some(
      (row) =>
        events.kind(row) === 'RATING' && (hasNewClass || (isOutside(row) && !this.tables.settings.get('ratingScale'))),
    );
  }

  #ownScale(item: Node): RatingScale | undefined {
    return this.#differ ? this.domains.declaredFor(item)?.ratingScale : undefined;
  }
}

/** From -1 at the bottom of the scale to 1 at its top. */
export const onUnitScale = (rating: number, { min, max }: RatingScale): number =>
  Math.max(-1, Math.min(1, (2 * (rating - min)) / (max - min) - 1));

export const fromUnitScale = (value: number, { min, max }: RatingScale): number =>
  min + ((1 + value) * (max - min)) / 2;
