// A message between threads is cloned in one stretch, which holds up the thread that serves if the message is large.
// What lies in shared memory is not cloned.
import { deserialize, serialize } from 'node:v8';

export type Numbers = Uint8Array | Int32Array | Uint32Array | Float32Array | Float64Array;

const isNumbers = (value: unknown): value is Numbers => ArrayBuffer.isView(value);

export const isShared = ({ buffer }: Numbers): boolean => buffer instanceof SharedArrayBuffer;

/** More than V8 lets memory outside its heap grow by before it starts a collection. */
const BALLAST_BYTES = 2 ** 27;
/** By then, whatever was running has let go of the old arrays too. */
const RELEASE_AFTER_MS = 2000;

let release: NodeJS.Timeout | undefined;

/**
 * Shared memory is freed once every thread has collected its views of it. V8 does not count it, and so may not collect
 * for days. It does count an ordinary buffer, which takes no memory while it is untouched. A forced collection would
 * stop the thread, and the one that this starts runs in small steps.
 */
export function releaseSharedMemory(): void {
  release = release?.refresh() ?? setTimeout(() => new ArrayBuffer(BALLAST_BYTES), RELEASE_AFTER_MS).unref();
}

/** An array of the same kind in shared memory, filled with zeros. As a rule, it replaces an older one. */
export function sharedLike<T extends Numbers>(like: T, length = like.length): T {
  releaseSharedMemory();
  const buffer = new SharedArrayBuffer(length * like.BYTES_PER_ELEMENT);
  return new (like.constructor as new (buffer: SharedArrayBuffer) => T)(buffer);
}

function sharedCopy<T extends Numbers>(numbers: T): T {
  const copy = sharedLike(numbers);
  copy.set(numbers);
  return copy;
}

/** For plain data whose bulk is a few long arrays, in records and lists of any depth. Nobody may change the result. */
export function withSharedArrays<T>(value: T): T {
  if (isNumbers(value)) return isShared(value) ? value : sharedCopy(value);
  if (Array.isArray(value)) return value.map(withSharedArrays) as T;
  if (!(value instanceof Object) || value.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, withSharedArrays(part)])) as T;
}

/** For data in many small pieces. It costs nothing to a thread that hands it on unopened. */
export interface Parcel<T> extends Uint8Array {
  /** Never set: it only carries the type. */
  readonly content?: T;
}

export function parcelOf<T>(content: T): Parcel<T> {
  const { buffer, byteOffset, length } = serialize(content);
  return sharedCopy(new Uint8Array(buffer, byteOffset, length));
}

/** A copy for this thread alone. */
export const contentOf = <T>(parcel: Parcel<T>): T => deserialize(parcel.slice()) as T;
