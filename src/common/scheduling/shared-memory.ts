// A message between threads is cloned in one stretch, which holds up the thread that serves if the message is large.
// What lies in shared memory is not cloned.
import { deserialize, serialize, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

export type Numbers = Uint8Array | Int32Array | Uint32Array | Float32Array | Float64Array;

const isNumbers = (value: unknown): value is Numbers => ArrayBuffer.isView(value);

export const isShared = ({ buffer }: Numbers): boolean => buffer instanceof SharedArrayBuffer;

/** An array of the same kind in shared memory, filled with zeros. */
export function sharedLike<T extends Numbers>(like: T, length = like.length): T {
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

let collectGarbage: (() => void) | undefined;

/** Shared memory is freed once every thread has collected its views of it. V8 does not count it, and so is in no hurry. */
export function releaseSharedMemory(): void {
  if (!collectGarbage) setFlagsFromString('--expose-gc');
  (collectGarbage ??= runInNewContext('gc') as () => void)();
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
