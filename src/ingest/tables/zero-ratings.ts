import { sum } from '../../common/collections.js';
import { advised, remark } from '../../common/remarks.js';
import { option } from '../../knowledge/definitions/remedies.js';
import { ParseError } from '../../knowledge/rdf/parsing/document.js';

/** Many exports write 0 where somebody had an item and did not rate it. Read as the worst rating, that turns lists around. */
export class ZeroRatings {
  /** By rating, to two digits. */
  readonly #counts = new Map<number, number>();
  #firstLine?: number;

  add(rating: number, line: number): void {
    const rounded = Number.isInteger(rating) ? rating : Number(rating.toPrecision(2));
    this.#counts.set(rounded, (this.#counts.get(rounded) ?? 0) + 1);
    if (rating === 0) this.#firstLine ??= line;
  }

  /** Throws where 0 may mean "not rated". A real 0 would not be far commoner than the rest of the lowest fifth. */
  check(): void {
    const ratings = [...this.#counts.keys()];
    const top = ratings.reduce((most, rating) => Math.max(most, rating), 0);
    const zeros = this.#counts.get(0) ?? 0;
    const low = sum(
      ratings
        .filter((rating) => rating > 0 && rating <= Math.max(1, top / 5))
        .map((rating) => this.#counts.get(rating) ?? 0),
    );
    if (top <= 1 || ratings.some((rating) => rating < 0) || zeros <= 2 * low) return;
    throw new ParseError(
      advised(
        `0 could be the worst rating, or mean "not rated": ${zeros} rows have it, and the others go up to ${top}`,
        remark`. Say which with ${option('unrated')} RATING, ${option('unrated')} CONSUME for "used", or ${option('unrated')} SKIP`,
      ),
      this.#firstLine,
    );
  }
}
