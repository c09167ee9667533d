import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf, SemrecError } from '../../common/errors.js';
import { Mutex } from '../../common/scheduling/mutex.js';
import { atOnce, paced, type Work } from '../../common/scheduling/pacing.js';
import { withSharedArrays } from '../../common/scheduling/shared-memory.js';
import { DAY_MS } from '../../common/time.js';
import type { Model, StoredModel, TrainingReport } from '../../knowledge/definitions/learned.js';
import type { GraphIndex } from '../../knowledge/index/graph-index.js';
import { dropModel, loadModel, modelIn, saveModel } from '../../knowledge/store/model-file.js';
import { Departures, hasDepartedSince } from '../../knowledge/writing/departures.js';
import type { Ablation } from '../../learn/jobs/ablation.js';
import { evaluate, type Evaluation, type EvaluationOptions } from '../../learn/jobs/evaluate.js';
import type { Run } from '../../learn/jobs/tasks.js';
import { Threads, type ThreadOptions } from '../../learn/jobs/threads.js';
import { train, type Progress } from '../../learn/jobs/train.js';
import { AUTO_SOURCES } from '../../recommend/ranking/blend/blend.js';
import { placeModel, type PlacedModel } from '../../recommend/ranking/placed-model.js';
import { Recommender } from '../../recommend/ranking/recommender.js';

export type TrainingState = 'UNTRAINED' | 'RUNNING' | 'READY' | 'FAILED';

export interface TrainingStatus extends Partial<Progress> {
  readonly state: TrainingState;
  readonly error?: string;
  readonly changesSince: number;
  readonly model?: Omit<TrainingReport, 'trainedAt' | 'tunedAt'> & {
    readonly trainedAt: Date;
    readonly tunedAt: Date;
    readonly paceMinutes?: number;
    readonly hasBlend: boolean;
    readonly halfLifeDays?: number;
  };
}

/** Training is due once this share of the statements has changed. */
const DUE_SHARE = 0.05;
const LEAST_CHANGES = 100;

/** The blend is tuned again once it is this old, or the facts or the events have grown or shrunk by this factor. */
const TUNING_DUE = { ageMs: 7 * DAY_MS, factor: 1.5 };

/** A burst of writes should lead to one run, not to one for its start and one for its end. */
const SETTLING_MS = 5000;

/** Waiting this many times as long as a run takes keeps a busy server from training all day. */
const RESTS_A_RUN = 5;

/** Release 0.2.0 had a trend in place of the pace, and a blend that relies on it. */
const fitsThisVersion = ({ blend, trend }: Model & { readonly trend?: unknown }) =>
  !trend && (!blend || blend.sources.join() === AUTO_SOURCES.map(({ name }) => name).join());

function* hasText(part: unknown, holds: (text: string) => boolean): Work<boolean> {
  if (typeof part !== 'object' || part === null || ArrayBuffer.isView(part)) return false;
  for (const value of Array.isArray(part) ? (part as unknown[]) : Object.values(part)) {
    if (typeof value === 'string' ? holds(value) : yield* hasText(value, holds)) return true;
    yield;
  }
  return false;
}

/** Keeps the model that serves, and makes the next one in other threads. */
export class Trainer {
  /** Each hears of a new model before the training counts as done. */
  readonly followers = new Set<() => Promise<void>>();
  #placed: PlacedModel;
  #recommender: Recommender;
  #model?: StoredModel;
  #run?: Promise<void>;
  /** The model whose blend the run under way keeps. */
  #kept?: StoredModel;
  #progress?: Progress;
  #error?: string;
  #changes = 0;
  /** After a failure, only further changes lead to another try. */
  #changesAtFailure = 0;
  /** A run is due however little has changed: the model is damaged, or knows feedback that was taken back. */
  #isOwed = false;
  #isOutdated = false;
  #onFailure?: (error: unknown) => void;
  /** In a cluster: whether this node is the one to train by itself, and where its models go. */
  sharing?: { isInCharge(): boolean; share(): Promise<void> };
  #timer?: NodeJS.Timeout;
  readonly #evaluations = new Mutex();
  readonly #stopping = new AbortController();

  private constructor(
    private readonly folder: string,
    private readonly index: GraphIndex,
    private readonly spareCores: number,
  ) {
    this.#placed = placeModel(index.tables.terms);
    this.#recommender = new Recommender(this.#placed);
  }

  static async open(folder: string, index: GraphIndex, spareCores: number): Promise<Trainer> {
    const trainer = new Trainer(folder, index, spareCores);
    try {
      const model = await loadModel(folder);
      if (model && model !== 'outdated' && fitsThisVersion(model)) await trainer.#adopt(model);
      else trainer.#isOutdated = model !== undefined;
    } catch (error) {
      trainer.#error = `Train again: ${messageOf(error)}.`;
      trainer.#isOwed = true;
    }
    trainer.#changes = Math.abs(index.tables.statementCount - (trainer.#model?.statements ?? 0));
    const { trainedAt = Infinity, seconds = 0 } = trainer.#model?.report ?? {};
    trainer.#isOwed ||= hasDepartedSince(index.tables.bookkeeping, trainedAt - 1000 * seconds);
    return trainer;
  }

  get recommender(): Recommender {
    return this.#recommender;
  }

  /** The model as other threads take it. */
  get placedModel(): PlacedModel {
    return this.#placed;
  }

  get status(): TrainingStatus {
    const model = this.#model;
    return {
      state: this.#run ? 'RUNNING' : this.#error ? 'FAILED' : model ? 'READY' : 'UNTRAINED',
      ...this.#progress,
      error: this.#error,
      changesSince: this.#changes,
      model: model && {
        ...model.report,
        trainedAt: new Date(model.report.trainedAt),
        tunedAt: new Date(model.report.tunedAt),
        paceMinutes: model.pace && model.pace / 60_000,
        hasBlend: model.blend !== undefined,
        halfLifeDays: model.halfLife && model.halfLife / DAY_MS,
      },
    };
  }

  /**
   * Starts a run, or joins the one under way if that does as much. A refresh keeps the blend, where there is one. If it
   * fails, the last model goes on serving.
   */
  train({ refresh = false } = {}): Promise<void> {
    if (this.#run && this.#kept && !refresh) return this.#run.catch(() => undefined).then(() => this.train());
    if (!this.#run) this.#kept = refresh && this.#model?.blend ? this.#model : undefined;
    return (this.#run ??= this.#train(this.#kept).finally(() => {
      this.#run = this.#kept = this.#progress = undefined;
      this.noteChanges(0);
    }));
  }

  /** Trains where the stored model is of another version. That belongs to upgrading, so no setting holds it back. */
  async replaceOutdated(): Promise<void> {
    if (this.#isOutdated && !this.#model) await this.train();
  }

  evaluate(options: EvaluationOptions): Promise<Evaluation> {
    return this.#evaluations.take(() => this.#withThreads((run) => evaluate(run, options), options.variant));
  }

  /** Threads that rank with the present model. */
  rankers(): Threads {
    return atOnce(
      this.#threads({
        worker: 'serve/batch/list-worker.js',
        statementsInAll: Infinity,
        mostThreads: Infinity,
        data: { model: this.#placed },
      }),
    );
  }

  retrainWhenDue(onFailure: (error: unknown) => void): void {
    this.#onFailure = onFailure;
    this.noteChanges(0);
  }

  noteChanges(count: number, tookFeedbackBack = false): void {
    this.#changes += count;
    this.#isOwed ||= tookFeedbackBack && (this.#model !== undefined || this.#run !== undefined);
    const { statements = 0 } = this.#model ?? {};
    const enough = Math.max(LEAST_CHANGES, DUE_SHARE * statements);
    const isDue = this.#changes - this.#changesAtFailure >= enough && this.index.tables.events.size > 0;
    if (!this.#onFailure || !(isDue || this.#isOwed) || this.#run || this.#timer) return;
    const rest = RESTS_A_RUN * 1000 * (this.#model?.report.seconds ?? 0);
    this.#timer = setTimeout(
      () => {
        this.#timer = undefined;
        if (this.sharing?.isInCharge() === false) this.noteChanges(0);
        else this.train({ refresh: !this.#isTuningDue }).catch((error: unknown) => this.#onFailure?.(error));
      },
      Math.max(SETTLING_MS, rest),
    ).unref();
  }

  /** Takes on a model file that another node made. One of another version is passed over. */
  async receive(bytes: Buffer): Promise<void> {
    const model = modelIn(bytes);
    if (!fitsThisVersion(model) || model.report.trainedAt === this.#model?.report.trainedAt) return;
    await saveModel(this.folder, model);
    await this.#adopt(model);
    await this.dropFileIfNamesErased();
    this.#changes = Math.abs(this.index.tables.statementCount - model.statements);
    this.#error = undefined;
  }

  /** A model names a person only where people are items too. It goes on serving from memory until the next is made. */
  async dropFileIfNamesErased(): Promise<boolean> {
    const { tables } = this.index;
    const departures = new Departures(tables.bookkeeping);
    const isErased = (term: string) =>
      !tables.knows(tables.terms.find(term)) && departures.erasedAt(term) !== undefined;
    if (tables.bookkeeping.section('erased').size === 0 || !(await paced(hasText(this.#model, isErased)))) return false;
    await dropModel(this.folder);
    return true;
  }

  async stop(): Promise<void> {
    this.#onFailure = undefined;
    clearTimeout(this.#timer);
    this.#stopping.abort();
    await this.#run?.catch(() => undefined);
  }

  get #sizes(): StoredModel['tunedOn'] {
    const { statementCount, events } = this.index.tables;
    return { facts: statementCount - events.size, events: events.size };
  }

  get #isTuningDue(): boolean {
    if (!this.#model) return true;
    const { tunedOn, report } = this.#model;
    const hasMoved = (kind: keyof typeof tunedOn) =>
      Math.abs(Math.log((LEAST_CHANGES + this.#sizes[kind]) / (LEAST_CHANGES + tunedOn[kind]))) >=
      Math.log(TUNING_DUE.factor);
    return hasMoved('facts') || hasMoved('events') || Date.now() - report.tunedAt >= TUNING_DUE.ageMs;
  }

  async #withThreads<T>(work: (run: Run) => Promise<T>, variant?: Ablation): Promise<T> {
    const threads = await paced(
      this.#threads({
        worker: 'learn/jobs/worker.js',
        statementsInAll: 2_000_000,
        mostThreads: 4,
        data: { variant },
      }),
    );
    return work((task) => threads.run(task)).finally(() => threads.close());
  }

  #threads(options: Omit<ThreadOptions, 'signal' | 'spareCores'>): Work<Threads> {
    return Threads.start(this.index, { ...options, signal: this.#stopping.signal, spareCores: this.spareCores });
  }

  async #train(kept?: StoredModel): Promise<void> {
    const covered = this.#changes;
    this.#isOwed = false;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#progress = { stage: 'Copying the data', done: 0 };
    try {
      const statements = this.index.tables.statementCount;
      const tunedOn = kept?.tunedOn ?? this.#sizes;
      const learned = await this.#withThreads((run) => train(run, (progress) => (this.#progress = progress), kept));
      const model = { ...learned, statements, tunedOn };
      await saveModel(this.folder, model);
      await this.#adopt(model);
      if (!(await this.dropFileIfNamesErased())) await this.sharing?.share();
      this.#changes = this.#changes - covered;
      this.#changesAtFailure = 0;
      this.#error = undefined;
    } catch (cause) {
      this.#changesAtFailure = this.#changes;
      this.#error = `Training failed: ${messageOf(cause)}`;
      throw new SemrecError('TRAINING_FAILED', this.#error, { cause });
    }
  }

  /** A request holds on to the recommender that it began with, so it never sees parts of two models. */
  async #adopt(model: StoredModel): Promise<void> {
    // Each of these steps grows with the model, so writes get a turn between them.
    const shared = withSharedArrays(model);
    await nextTurn();
    const placed = placeModel(this.index.tables.terms, shared);
    await nextTurn();
    this.#model = shared;
    this.#placed = withSharedArrays(placed);
    this.#recommender = new Recommender(this.#placed);
    await nextTurn();
    await Promise.all(Array.from(this.followers, (follower) => follower()));
  }
}
