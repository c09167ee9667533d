import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../common/errors.js';
import { log } from '../../common/log.js';
import { modelFile } from '../../knowledge/store/model-file.js';
import type { Engine } from '../engine/engine.js';
import type { Spool } from '../engine/spool.js';
import { LEASE_MS, type Nats } from './nats.js';
import type { RecordCopies } from './record-copies.js';

const ROUND_MS = 1000;
const MODEL = 'model';
const HOLDER = 'holder';
/** The log is trimmed at least this often where it has grown at all. */
const TRIM_EVERY_MS = 3_600_000;
/** A deleted user leaves the log sooner. Many deletions share one trimming, which so takes little of the time. */
const AFTER_ERASURE = { leastRestMs: 10_000, restsARun: 20 };

/** What one node does for all, and what all take from it: training, and trimming the log. A lease says which. */
export class Duties {
  readonly #self = randomUUID();
  readonly #stopping = new AbortController();
  #inChargeUntil = 0;
  #modelDigest?: string;
  #lastCopy?: { position: number; madeAt: number };
  #restsUntil = performance.now() + AFTER_ERASURE.leastRestMs;
  #loops?: Promise<unknown>;

  constructor(
    private readonly nats: Nats,
    private readonly engine: Engine,
    private readonly spool: Spool,
    private readonly copies: RecordCopies,
    private readonly trimAfter: number,
  ) {}

  /** Two that both think so for a moment only do some work twice. */
  isInCharge(): boolean {
    return performance.now() < this.#inChargeUntil;
  }

  share(): Promise<void> {
    return this.nats.upload(MODEL, modelFile(this.engine.writer.record.folder));
  }

  async start(): Promise<void> {
    await this.#takeModel();
    this.#loops = Promise.all(
      [() => this.#holdLease(), () => this.#takeModel(), () => this.#trimIfDue()].map((duty) => this.#repeat(duty)),
    );
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#loops;
  }

  async #repeat(duty: () => Promise<void>): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      await duty().catch((error: unknown) => log.debug({ cause: messageOf(error) }, 'A duty must wait'));
      await sleep(ROUND_MS, undefined, { signal }).catch(() => undefined);
    }
  }

  async #holdLease(): Promise<void> {
    const { lease } = this.nats;
    const until = performance.now() + LEASE_MS;
    const held = await lease.get(HOLDER);
    if (held && held.string() !== this.#self) return void (this.#inChargeUntil = 0);
    await (held ? lease.update(HOLDER, this.#self, held.revision) : lease.create(HOLDER, this.#self));
    this.#inChargeUntil = until;
  }

  /** A founder's model becomes the cluster's first. */
  async #takeModel(): Promise<void> {
    const { trainer } = this.engine;
    const file = await this.nats.fileNamed(MODEL);
    if (!file) return trainer.status.model && this.share();
    if (file.digest === this.#modelDigest) return;
    await this.spool.withFile(async (path) => {
      if (!(await this.nats.download(MODEL, path))) return;
      this.#modelDigest = file.digest;
      await trainer
        .receive(await readFile(path))
        .catch((error: unknown) => log.warn({ cause: messageOf(error) }, "Cannot use the cluster's model"));
    });
  }

  async #trimIfDue(): Promise<void> {
    const isDue = ({ position, madeAt } = { position: 0, madeAt: 0 }) => {
      const grown = (this.engine.writer.journal.logPosition?.position ?? 0) - position;
      const holdsErased = position < this.engine.writes.erasedThrough && performance.now() > this.#restsUntil;
      return holdsErased || grown >= this.trimAfter || (grown > 0 && Date.now() - madeAt > TRIM_EVERY_MS);
    };
    if (!this.isInCharge()) return;
    const isTime = isDue(this.#lastCopy) && isDue((this.#lastCopy = await this.copies.latest()));
    if (!isTime && !(await this.nats.isLogHalfFull())) return;
    const started = performance.now();
    await this.copies.trim();
    const rest = Math.max(AFTER_ERASURE.leastRestMs, AFTER_ERASURE.restsARun * (performance.now() - started));
    this.#restsUntil = performance.now() + rest;
  }
}
