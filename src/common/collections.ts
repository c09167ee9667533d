/** The value under `key`, made and stored first where there is none. */
export function memo<K, V>(
  cache: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: () => V,
): V {
  let value = cache.get(key);
  if (value === undefined) cache.set(key, (value = make()));
  return value;
}

export function addTo<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

/** Code-unit order, which is the same in every locale. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

export const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

/** The first index of a sorted list at which `isPast` holds. */
export function firstIndexWhere<T>(sorted: readonly T[], isPast: (element: T) => boolean): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(sorted[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function* inBatches<T>(elements: Iterable<T>, size: number): Generator<T[]> {
  let batch: T[] = [];
  for (const element of elements) {
    if (batch.push(element) < size) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

/** Everything that `next` leads to from `starts`, these included. Cycles do no harm. */
export function reachable<T>(starts: Iterable<T>, next: (from: T) => Iterable<T>): Set<T> {
  const found = new Set(starts);
  for (const from of found) for (const to of next(from)) found.add(to);
  return found;
}

/** The `k`th largest, from 1, by quickselect. It reorders `values`. */
export function kthLargest(values: Float64Array | number[], k: number): number {
  let low = 0;
  let high = values.length - 1;
  while (low < high) {
    const pivot = values[(low + high) >>> 1];
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left] > pivot) left++;
      while (values[right] < pivot) right--;
      if (left > right) break;
      const swapped = values[left];
      values[left++] = values[right];
      values[right--] = swapped;
    }
    if (k - 1 <= right) high = right;
    else if (k - 1 >= left) low = left;
    else break;
  }
  return values[k - 1];
}

const histogram = new Int32Array(128);

/** A value that at least `count` of the first `size` reach, and seldom many more. It compares no two, unlike `kthLargest`. */
export function roughCutOff(values: Float64Array, size: number, count: number): number {
  if (size <= count) return -Infinity;
  let least = Infinity;
  let most = -Infinity;
  for (let n = 0; n < size; n++) {
    if (values[n] < least) least = values[n];
    if (values[n] > most) most = values[n];
  }
  // Most values are small, so the steps are finest there.
  const scale = (histogram.length - 1) ** 2 / (most - least || 1);
  histogram.fill(0);
  for (let n = 0; n < size; n++) histogram[Math.sqrt((values[n] - least) * scale) | 0]++;
  let step = histogram.length - 1;
  for (let reached = histogram[step]; reached < count && step > 0;) reached += histogram[--step];
  return step > 0 ? least + (step - 1e-6) ** 2 / scale : least;
}

/** One after the other. It can be read as often as its parts can. */
export const inTurn = <T>(...lists: Iterable<T>[]): Iterable<T> => ({
  *[Symbol.iterator]() {
    for (const list of lists) yield* list;
  },
});

const FEW = 8;

function topFew<T>(elements: Iterable<T>, count: number, compare: (a: T, b: T) => number): T[] {
  const kept: T[] = [];
  for (const element of elements) {
    let place = kept.length;
    while (place > 0 && compare(element, kept[place - 1]) < 0) place--;
    if (place === count) continue;
    for (let n = Math.min(kept.length, count - 1); n > place; n--) kept[n] = kept[n - 1];
    kept[place] = element;
  }
  return kept;
}

/** As sorting and cutting, at about one comparison for each element where `count` is small. */
export function topK<T>(elements: Iterable<T>, count: number, compare: (a: T, b: T) => number): T[] {
  if (count <= FEW) return topFew(elements, count, compare);
  let kept: T[] = [];
  let last: T | undefined;
  for (const element of elements) {
    if (last !== undefined && compare(element, last) >= 0) continue;
    if (kept.push(element) < 2 * count + 16) continue;
    kept = kept.sort(compare).slice(0, count);
    last = kept.at(-1);
  }
  return kept.sort(compare).slice(0, count);
}

/** A copy with room for `index`, or the array itself where it has that room. */
export function withRoomFor<T extends Int32Array | Float32Array | Float64Array>(array: T, index: number): T {
  if (index < array.length) return array;
  const larger = new (array.constructor as new (length: number) => T)(Math.max(16, Math.ceil(index * 1.5) + 1));
  larger.set(array);
  return larger;
}

/** At most `count` of a list, at even steps. */
export function evenSample<T>(list: readonly T[], count: number): T[] {
  const step = Math.max(1, Math.ceil(list.length / count));
  return Array.from({ length: Math.ceil(list.length / step) }, (_, n) => list[n * step]);
}
