import type * as RDF from '@rdfjs/types';
import type { ClassicLevel } from 'classic-level';
import { DataFactory, termToId, type Term as N3Term } from 'n3';
import { once } from 'node:events';
import { crc32 } from 'node:zlib';
import { Quadstore, type StoreOpts } from 'quadstore';
import { SemrecError } from '../../common/errors.js';
import { toRdfJs } from '../rdf/n-quads.js';
import { storable, type Quad } from '../rdf/term.js';

type LevelIterator = ReturnType<typeof ClassicLevel.prototype.iterator<string, string>>;

const SCAN_BATCH = 2000;
export const REMEDY = 'Restore a backup into an empty folder with `semrec restore`.';

/** Every query reads the in-memory index, so the record needs one ordering. It is part of the format. */
const ORDERING = ['graph', 'subject', 'predicate', 'object'] as const;

const idOf = (term: RDF.Term): string => termToId(term as N3Term);

const isEncodable = ({ termType }: RDF.Term) => termType === 'NamedNode' || termType === 'Literal';

function checked(quad: Quad): RDF.Quad {
  for (const name of ORDERING) storable(quad[name]);
  const converted = toRdfJs(quad);
  // Quadstore would store the previous quad's term in place of one that it has no encoding for.
  if (ORDERING.some((name) => !isEncodable(converted[name]))) {
    throw new Error(`Only IRIs and literals can be stored: ${JSON.stringify(quad)}`);
  }
  return converted;
}

function verified(entries: [key: string, value: string][]): typeof entries {
  if (entries.some(([key, value]) => checksumOf(key) !== value)) throw new Error('a checksum is wrong');
  return entries;
}

/** A Quadstore whose backend is `level` with some methods replaced. test/library-insides.test.ts holds which it calls. */
function quadstoreOver(level: ClassicLevel, replaced: Record<string | symbol, unknown>): Quadstore {
  const backend = new Proxy(level, { get: (_, name): unknown => replaced[name] ?? Reflect.get(level, name) });
  return new Quadstore({
    backend: backend as StoreOpts['backend'],
    dataFactory: DataFactory,
    indexes: [[...ORDERING]],
  });
}

/** LevelDB checks nothing that it reads, so each quad's key has its checksum as its value. */
const checksumOf = (key: string) => crc32(key).toString(36);

/** Quadstore never asks for `sync`, and passes options with each key that make the batch several times slower. */
function durableBatch(level: ClassicLevel) {
  const batch = level.batch();
  const durable = {
    put: (key: string, value: unknown) => (
      batch.put(key, typeof value === 'string' ? value : checksumOf(key)),
      durable
    ),
    del: (key: string) => (batch.del(key), durable),
    write: () => batch.write({ sync: true }),
  };
  return durable;
}

/** Quadstore with its faults mended: writes reach the disk, scans report errors, and iterators are closed. */
export class SafeQuadstore {
  readonly #level: ClassicLevel;
  readonly #store: Quadstore;

  constructor(level: ClassicLevel) {
    this.#level = level;
    this.#store = quadstoreOver(level, { batch: () => durableBatch(level) });
  }

  /** One atomic write, `keys` of our own included (undefined deletes one), which is on disk when this resolves. */
  async patch(
    remove: readonly Quad[],
    add: readonly Quad[],
    keys: Record<string, string | undefined> = {},
  ): Promise<void> {
    await this.#store.multiPatch(remove.map(checked), add.map(checked), {
      preWrite: (batch) =>
        Object.entries(keys).forEach(([key, value]) => (value === undefined ? batch.del(key) : batch.put(key, value))),
    });
  }

  /** Deletes the graphs whose names sort from `first` to before `end`. */
  async dropGraphs(first: string, end: string): Promise<void> {
    const { prefix } = this.#store.indexes[0];
    await this.#level.clear({ gte: prefix + first, lt: prefix + end });
  }

  /** All quads, as they stand at the first call of `next`. */
  async *scan(): AsyncGenerator<Quad[]> {
    let opened: LevelIterator | undefined;
    let failure: unknown;
    const watchedIterator = (range: object) => {
      const iterator = (opened = this.#level.iterator({ ...range, values: true, highWaterMarkBytes: 2 ** 20 }));
      const report = (error: unknown) => ((failure = error), []);
      return { nextv: (size: number) => iterator.nextv(size).then(verified).catch(report) };
    };
    const store = quadstoreOver(this.#level, { iterator: watchedIterator });
    try {
      const { iterator } = await store.getStream({}, { maxBufferSize: SCAN_BATCH });
      const ended = once(iterator, 'end');
      while (!iterator.done) {
        const batch: Quad[] = [];
        for (let quad = iterator.read(); quad; quad = iterator.read()) {
          const { subject, predicate, object, graph } = quad;
          batch.push({ subject: idOf(subject), predicate: idOf(predicate), object: idOf(object), graph: idOf(graph) });
        }
        if (batch.length > 0) yield batch;
        else await Promise.race([ended, once(iterator, 'readable')]);
      }
    } finally {
      await opened?.close();
    }
    if (failure) {
      throw new SemrecError('STORE_UNREADABLE', `The record is damaged and cannot be read whole. ${REMEDY}`, {
        cause: failure,
      });
    }
  }
}
