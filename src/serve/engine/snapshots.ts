import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { endianness } from 'node:os';
import { packageFile } from '../../common/package-files.js';
import { GraphIndex } from '../../knowledge/index/graph-index.js';
import { Graph } from '../../knowledge/index/graph.js';
import type { Dictionary } from '../../knowledge/index/tables/dictionary.js';
import { Tables } from '../../knowledge/index/tables/tables.js';
import { allConclusions } from '../../knowledge/rules/reasoner.js';
import type { RecordStore } from '../../knowledge/store/record.js';
import { dropSnapshot, loadSnapshot, saveSnapshot } from '../../knowledge/store/snapshot-file.js';

/** A smaller index is rebuilt in a moment. */
const LEAST_STATEMENTS = 50_000;

let codeDigest: string | undefined;

/** A snapshot holds what this very code made of the record, so one from other code is stale too. */
function digestOfCode(): string {
  const hash = createHash('sha256').update(endianness());
  for (const layer of ['common/text', 'knowledge']) {
    const names = readdirSync(packageFile('dist', 'src', layer), { recursive: true, encoding: 'utf8' });
    for (const name of names.filter((one) => one.endsWith('.js')).sort())
      hash.update(readFileSync(packageFile('dist', 'src', layer, name)));
  }
  return hash.digest('hex');
}

/** Reads the whole record. */
export async function indexOf(record: RecordStore, terms?: Dictionary): Promise<GraphIndex> {
  const index = new GraphIndex(new Tables(terms));
  for await (const add of record.scan()) index.apply({ remove: [], add });
  index.apply(allConclusions(index.tables));
  return index;
}

/** Loads the index, from a snapshot where there is a current one, and leaves one behind for the next start. */
export class Snapshots {
  #loaded?: { readonly stamp: string; readonly isWarm: boolean };

  constructor(
    private readonly folder: string,
    private readonly record: RecordStore,
    private readonly leastStatements = LEAST_STATEMENTS,
  ) {}

  async load(): Promise<GraphIndex> {
    const stamp = this.#stamp();
    const parts = await loadSnapshot(this.folder, stamp);
    if (parts) {
      const graph = Graph.from(parts);
      this.#loaded = { stamp, isWarm: graph.isWarm };
      return new GraphIndex(graph.tables, graph);
    }
    await this.drop();
    return indexOf(this.record);
  }

  /** Needs the writer's turn. A snapshot only saves time, so a disk too full for one is no failure. */
  async save(index: GraphIndex): Promise<void> {
    const stamp = this.#stamp();
    if (stamp === this.#loaded?.stamp && (this.#loaded.isWarm || !index.graph.isWarm)) return;
    await this.drop();
    if (index.tables.statementCount >= this.leastStatements && !this.record.failure)
      await saveSnapshot(this.folder, stamp, index.graph.parts('file')).catch(() => this.drop());
  }

  drop(): Promise<void> {
    return dropSnapshot(this.folder);
  }

  #stamp(): string {
    return `${this.record.revision} ${(codeDigest ??= digestOfCode())}`;
  }
}
