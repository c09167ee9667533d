import type { Work } from '../../../common/scheduling/pacing.js';
import {
  contentOf,
  isNumbers,
  parcelOf,
  sharedLike,
  type Numbers,
  type Parcel,
} from '../../../common/scheduling/shared-memory.js';

// Handing an archive's parts to a thread clones them in one stretch, which takes too long for a large index.
// So the large ones are put into shared memory beforehand, in slices, and each thread takes its own copy from there.

export interface GrowingList {
  readonly texts: string[];
}

interface PackedList {
  readonly packs: readonly Parcel<string[]>[];
}

const TEXTS_A_PACK = 2000;
const BYTES_A_SLICE = 2 ** 19;

const isGrowing = (part: unknown): part is GrowingList => part instanceof Object && 'texts' in part;
const isPacked = (part: unknown): part is PackedList => part instanceof Object && 'packs' in part;
const bytesOf = ({ buffer, byteOffset, byteLength }: Numbers) => Buffer.from(buffer, byteOffset, byteLength);

/** The parts as `read` gives them in the last step of this work. Writes may go on until then. */
export function* sharedParts(read: () => unknown[]): Work<unknown[]> {
  const places = new Map<Numbers, Numbers>();
  const packs = new Map<readonly string[], Parcel<string[]>[]>();
  for (const part of read()) {
    if (isNumbers(part)) {
      // Most of a copy's time goes to touching new memory for the first time, and that can be done ahead.
      const place = sharedLike(part);
      for (let at = 0; at < place.byteLength; at += BYTES_A_SLICE)
        yield void bytesOf(place).fill(0, at, Math.min(place.byteLength, at + BYTES_A_SLICE));
      places.set(part, place);
    } else if (isGrowing(part)) {
      const full: Parcel<string[]>[] = [];
      for (let end = TEXTS_A_PACK; end <= part.texts.length; end += TEXTS_A_PACK)
        yield void full.push(parcelOf(part.texts.slice(end - TEXTS_A_PACK, end)));
      packs.set(part.texts, full);
    }
  }
  return read().map((part) => {
    if (isGrowing(part)) {
      const full = packs.get(part.texts) ?? [];
      return { packs: [...full, parcelOf(part.texts.slice(full.length * TEXTS_A_PACK))] } satisfies PackedList;
    }
    if (!isNumbers(part)) return part;
    const place = places.get(part) ?? sharedLike(part);
    place.set(part);
    return place;
  });
}

/** A part as it was before it was shared, for this thread alone. */
export function opened(part: unknown): unknown {
  if (isPacked(part)) return { texts: part.packs.flatMap(contentOf) } satisfies GrowingList;
  return isNumbers(part) && part.buffer instanceof SharedArrayBuffer ? part.slice() : part;
}
