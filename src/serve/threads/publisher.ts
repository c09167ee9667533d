import { sum } from '../../common/collections.js';
import { log } from '../../common/log.js';
import { paced, type Work } from '../../common/scheduling/pacing.js';
import type { StoredQuad } from '../../knowledge/definitions/change.js';
import { isBookkeeping, READ_SECTIONS } from '../../knowledge/definitions/settings/bookkeeping.js';
import { settingOf, SETTINGS_GRAPH } from '../../knowledge/definitions/settings/quads.js';
import type { GraphIndex } from '../../knowledge/index/graph-index.js';
import type { Graph } from '../../knowledge/index/graph.js';
import type { Revision } from '../../knowledge/writing/revision.js';
import type { Writer } from '../../knowledge/writing/writer.js';
import type { Trainer } from '../engine/trainer.js';
import type { Base } from './messages.js';

export interface Subscriber {
  rebase(base: Base): void;
  follow(revisions: readonly Revision[]): void;
}

/** Each thread has its own copy of what has changed since the base. Beyond this much, they get a new base. */
const MOST_OWN = { bytes: 4 * 2 ** 20, share: 0.05 };
const QUADS_BETWEEN_WEIGHINGS = 500;
/** Steady writes copy the longest lists again at once, so the next base waits this many times as long as one takes. */
const RESTS_A_BASE = 200;

function hasOutgrownBase({ shareables }: Graph): boolean {
  const own = sum(shareables.map(({ ownBytes }) => ownBytes));
  return own > MOST_OWN.bytes + MOST_OWN.share * sum(shareables.map(({ sharedBytes }) => sharedBytes));
}

function isRead(quad: StoredQuad): boolean {
  const section = quad.graph === SETTINGS_GRAPH && settingOf(quad).section;
  return !section || !isBookkeeping(section) || READ_SECTIONS.includes(section);
}

/** Without the bookkeeping that a base lacks too. */
function forReaders(revision: Revision): Revision[] {
  const [remove, add] = [revision.remove, revision.add].map((quads) => quads.filter(isRead));
  return remove.length + add.length > 0 || revision.changesRules ? [{ ...revision, remove, add }] : [];
}

/** Keeps the readers' replicas in step with the writer: a base now and then, and every committed revision after it. */
export class Publisher {
  readonly #index: GraphIndex;
  /** The one that the last base was taken from. */
  #graph?: WeakRef<Graph>;
  #unweighedQuads = 0;
  #restsUntil = 0;

  constructor(
    private readonly writer: Writer,
    private readonly trainer: Trainer,
    private readonly subscriber: Subscriber,
  ) {
    this.#index = writer.index;
  }

  async start(): Promise<void> {
    this.writer.followers.add(this.#onCommit);
    this.trainer.followers.add(this.rebase);
    await this.writer.mutex.take(this.#onCommit);
  }

  stop(): void {
    this.writer.followers.delete(this.#onCommit);
    this.trainer.followers.delete(this.rebase);
  }

  /** Writes and queries go on meanwhile. */
  readonly rebase = (): Promise<void> => paced(this.#sendBase());

  /** A revision that drops a costly index would make each thread build its own. So it is built here, and shared. */
  readonly #onCommit = async (revisions?: readonly Revision[]): Promise<void> => {
    const graph = this.#index.warmGraph;
    if (!revisions || !graph || graph !== this.#graph?.deref()) return paced(this.#index.warmUp()).then(this.rebase);
    const needed = revisions.flatMap(forReaders);
    if (needed.length > 0) this.subscriber.follow(needed);
    this.#unweighedQuads += sum(needed.map(({ remove, add }) => remove.length + add.length));
    if (this.#unweighedQuads < QUADS_BETWEEN_WEIGHINGS || performance.now() < this.#restsUntil) return;
    this.#unweighedQuads = 0;
    if (hasOutgrownBase(graph)) void this.#tidy();
  };

  async #tidy(): Promise<void> {
    const started = performance.now();
    this.#restsUntil = Infinity;
    await this.rebase().catch((err: unknown) => log.error({ err }, 'The threads keep their old base'));
    this.#restsUntil = performance.now() + RESTS_A_BASE * (performance.now() - started);
  }

  /** It is sent in the step in which it is taken, so that no revision falls in between. */
  *#sendBase(): Work {
    const parts = yield* this.#index.share();
    this.subscriber.rebase({ parts, model: this.trainer.placedModel });
    this.#graph = new WeakRef(this.#index.graph);
  }
}
