import { atOnce, type Work } from '../../../common/scheduling/pacing.js';
import type { Archive, Shareable } from './archive.js';

const PAGE_BITS = 12;
const PAGE = 1 << PAGE_BITS;
const IN_PAGE = PAGE - 1;
const HEAD_BYTES = Uint32Array.BYTES_PER_ELEMENT * (PAGE + 1);

/** A page of texts in shared memory: where each of them starts, and then their UTF-8. */
class Pack {
  readonly #starts: Uint32Array;

  constructor(readonly bytes: Buffer) {
    this.#starts = new Uint32Array(bytes.buffer, bytes.byteOffset, PAGE + 1);
  }

  static of(texts: readonly string[]): Pack {
    const length = texts.reduce((total, text) => total + Buffer.byteLength(text), HEAD_BYTES);
    const pack = new Pack(Buffer.from(new SharedArrayBuffer(length)));
    pack.#starts[0] = HEAD_BYTES;
    texts.forEach((text, n) => (pack.#starts[n + 1] = pack.#starts[n] + pack.bytes.write(text, pack.#starts[n])));
    return pack;
  }

  text(n: number): string {
    return this.bytes.toString(undefined, this.#starts[n], this.#starts[n + 1]);
  }
}

/** Texts by index, empty wherever none was set. */
export class TextColumn implements Shareable {
  #packs: (Pack | undefined)[] = [];
  /** By page: the texts that have been set since it was packed. */
  #loose: ((string | undefined)[] | undefined)[] = [];
  #extent = 0;
  #ownBytes = 0;

  /** Every index from here on is empty. */
  get extent(): number {
    return this.#extent;
  }

  get sharedBytes(): number {
    return this.#packs.reduce((total, pack) => total + (pack?.bytes.length ?? 0), 0);
  }

  get ownBytes(): number {
    return this.#ownBytes;
  }

  get(index: number): string {
    return this.loose(index) ?? this.#packs[index >> PAGE_BITS]?.text(index & IN_PAGE) ?? '';
  }

  /** The text, if it need not be decoded. */
  loose(index: number): string | undefined {
    return this.#loose[index >> PAGE_BITS]?.[index & IN_PAGE];
  }

  set(index: number, text: string): void {
    while (this.#loose.length <= index >> PAGE_BITS) this.#loose.push(undefined);
    (this.#loose[index >> PAGE_BITS] ??= new Array<string>(PAGE))[index & IN_PAGE] = text;
    this.#extent = Math.max(this.#extent, index + 1);
    this.#ownBytes += text.length + 32;
  }

  *share(): Work {
    this.#ownBytes = 0;
    for (let page = 0; page < this.#loose.length; page++) {
      if (!this.#loose[page]) continue;
      this.#packs[page] = Pack.of(Array.from({ length: PAGE }, (_, n) => this.get(PAGE * page + n)));
      yield (this.#loose[page] = undefined);
    }
  }

  /** A copy in which all other texts are empty. */
  only(isKept: (index: number) => boolean): TextColumn {
    const copy = new TextColumn();
    copy.#packs = [...this.#packs];
    copy.#loose = this.#loose.map((texts) => texts?.slice());
    copy.#extent = this.#extent;
    for (let index = 0; index < this.#extent; index++) if (!isKept(index) && this.get(index)) copy.set(index, '');
    return copy;
  }

  transfer(archive: Archive): void {
    if (archive.isForFile) atOnce(this.share());
    const [loose, extent, length] = archive.keep([this.#loose, this.#extent, this.#packs.length] as const);
    const packs = Array.from({ length }, (_, page) => archive.keep<Uint8Array | undefined>(this.#packs[page]?.bytes));
    if (!archive.isReading) return;
    this.#packs = packs.map((bytes) => bytes && new Pack(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)));
    this.#loose = loose;
    this.#extent = extent;
  }
}
