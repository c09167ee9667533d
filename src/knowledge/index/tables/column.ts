import { withRoomFor } from '../../../common/collections.js';
import { atOnce, type Work } from '../../../common/scheduling/pacing.js';
import { isShared, sharedLike } from '../../../common/scheduling/shared-memory.js';
import type { Archive, Shareable } from './archive.js';

/** Writes fall anywhere in a column, so a page is no larger than a line of the processor's cache. */
const PAGE_BITS = 4;
const PAGE = 1 << PAGE_BITS;
const IN_PAGE = PAGE - 1;

/** Numbers by index, zero wherever none was set. Once they are shared, a page is copied before it is changed. */
abstract class Column<Values extends Int32Array | Float64Array> implements Shareable {
  protected values: Values;
  /** The copied pages, side by side. */
  protected copies: Values;
  /** By page: where its copy ends, or 0. */
  protected copyEnds = new Int32Array(0);
  #copiedPages: number[] = [];
  #isShared = false;
  #extent = 0;

  constructor(private readonly none: Values) {
    this.values = this.copies = none;
  }

  abstract get(index: number): number;

  /** Every index from here on is zero. */
  get extent(): number {
    return this.#extent;
  }

  get sharedBytes(): number {
    return this.#isShared ? this.values.byteLength : 0;
  }

  get ownBytes(): number {
    return this.values.BYTES_PER_ELEMENT * (this.#isShared ? PAGE * this.#copiedPages.length : this.#extent);
  }

  *share(): Work {
    const values = sharedLike(this.values, PAGE * Math.ceil(this.#extent / PAGE));
    values.set(this.values.subarray(0, this.#extent));
    this.#copiedPages.forEach((page, n) => values.set(this.copies.subarray(PAGE * n, PAGE * (n + 1)), PAGE * page));
    yield this.#adopt(values, this.none, []);
  }

  transfer(archive: Archive): void {
    if (archive.isForFile && this.#copiedPages.length > 0) atOnce(this.share());
    const values = archive.keep(this.values);
    const copies = archive.keepOwn(this.copies);
    const [pages, extent] = archive.keep([this.#copiedPages, this.#extent] as const);
    this.#extent = extent;
    if (archive.isReading) this.#adopt(values, copies, pages);
  }

  /** The array that takes a write to this index, once `placeOf` has said where. */
  protected get writable(): Values {
    return this.#isShared ? this.copies : this.values;
  }

  protected placeOf(index: number): number {
    if (index >= this.#extent) this.#extent = index + 1;
    if (this.#isShared)
      return (this.copyEnds[index >> PAGE_BITS] || this.#copy(index >> PAGE_BITS)) - PAGE + (index & IN_PAGE);
    if (index >= this.values.length) this.values = withRoomFor(this.values, index);
    return index;
  }

  #copy(page: number): number {
    const end = PAGE * this.#copiedPages.push(page);
    this.copies = withRoomFor(this.copies, end);
    this.copies.set(this.values.subarray(PAGE * page, PAGE * (page + 1)), end - PAGE);
    this.copyEnds = withRoomFor(this.copyEnds, Math.max(page, this.#extent >> PAGE_BITS));
    return (this.copyEnds[page] = end);
  }

  #adopt(values: Values, copies: Values, pages: number[]): void {
    this.values = values;
    this.#isShared = isShared(values);
    this.copies = copies;
    this.#copiedPages = pages;
    this.copyEnds = new Int32Array(pages.length > 0 ? 1 + (this.#extent >> PAGE_BITS) : 0);
    pages.forEach((page, n) => (this.copyEnds[page] = PAGE * (n + 1)));
  }
}

// Each class has its own `get` and `set`, so that V8 sees a single array type in them.

export class IntColumn extends Column<Int32Array> {
  constructor() {
    super(new Int32Array(0));
  }

  get(index: number): number {
    const page = index >> PAGE_BITS;
    if (page < this.copyEnds.length && this.copyEnds[page] !== 0)
      return this.copies[this.copyEnds[page] - PAGE + (index & IN_PAGE)];
    return index < this.values.length ? this.values[index] : 0;
  }

  set(index: number, value: number): void {
    if (value === this.get(index)) return;
    const place = this.placeOf(index);
    this.writable[place] = value;
  }
}

export class FloatColumn extends Column<Float64Array> {
  constructor() {
    super(new Float64Array(0));
  }

  get(index: number): number {
    const page = index >> PAGE_BITS;
    if (page < this.copyEnds.length && this.copyEnds[page] !== 0)
      return this.copies[this.copyEnds[page] - PAGE + (index & IN_PAGE)];
    return index < this.values.length ? this.values[index] : 0;
  }

  set(index: number, value: number): void {
    if (Object.is(value, this.get(index))) return;
    const place = this.placeOf(index);
    this.writable[place] = value;
  }
}
