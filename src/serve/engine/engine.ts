import { Readable } from 'node:stream';
import { at, badInput, quoted, SemrecError } from '../../common/errors.js';
import { atOnce, paced } from '../../common/scheduling/pacing.js';
import { exportRecord } from '../../ingest/importing/exporter.js';
import { planImport } from '../../ingest/importing/importer.js';
import { checkWebOptions, type WebOptions } from '../../ingest/linked-data/options.js';
import type { WriteResult } from '../../knowledge/definitions/change.js';
import type { Command, EntityInput, KeyedCommand } from '../../knowledge/definitions/command.js';
import type { DomainDocument } from '../../knowledge/definitions/domain.js';
import type { ImportOptions, ImportPart, ImportPlan, ImportSummary } from '../../knowledge/definitions/import.js';
import { checkCount } from '../../knowledge/definitions/limits.js';
import type { MappingFamily, TableMapping } from '../../knowledge/definitions/mapping.js';
import type { Scenario } from '../../knowledge/definitions/scenario.js';
import type { Bookkeeping } from '../../knowledge/definitions/settings/bookkeeping.js';
import { isSettingLine } from '../../knowledge/definitions/settings/quads.js';
import { versionOf, type Versioned } from '../../knowledge/definitions/version.js';
import { domainNamed } from '../../knowledge/index/catalogue/known-classes.js';
import type { GraphIndex } from '../../knowledge/index/graph-index.js';
import type { Graph } from '../../knowledge/index/graph.js';
import { RecordStore } from '../../knowledge/store/record.js';
import type { Trial } from '../../knowledge/writing/trial.js';
import { Writer } from '../../knowledge/writing/writer.js';
import type { Evaluation, EvaluationOptions } from '../../learn/jobs/evaluate.js';
import { findDocuments } from '../../recommend/queries/documents.js';
import { overviewOf, sourcesOf, type Overview, type SourceView } from '../../recommend/queries/overview.js';
import { ruleSets, type RuleSet } from '../../recommend/queries/rules.js';
import { tryScenario } from '../../recommend/queries/scenarios.js';
import { currentSettings, type CurrentSettings } from '../../recommend/queries/settings.js';
import type { Recommender } from '../../recommend/ranking/recommender.js';
import { Domain } from '../../recommend/results/domain.js';
import { allLists, type ListsRequest } from '../batch/lists.js';
import { Enricher } from './enricher.js';
import { Outcomes } from './outcomes.js';
import { Reader, type ReadNote } from './reader.js';
import { Snapshots } from './snapshots.js';
import { Spool } from './spool.js';
import { Trainer } from './trainer.js';
import { subjectsWritten, undescribed } from './unknowns.js';
import { Uploads, type Upload } from './uploads.js';
import { warmUpRanking } from './warm-up.js';
import { Writes } from './writes.js';

export interface EngineOptions extends WebOptions {
  /** Milliseconds since 1970. */
  readonly clock?: () => number;
  /** How many cores training leaves free for answering. */
  readonly spareCores?: number;
  /** From how many facts and events on closing leaves a snapshot. */
  readonly snapshotFrom?: number;
  /** Writes are refused while the disk has less free. */
  readonly reserveMegabytes?: number;
}

interface Parts {
  readonly writes: Writes;
  readonly trainer: Trainer;
  readonly outcomes: Outcomes;
  readonly enricher: Enricher;
  readonly uploads: Uploads;
}

/** What differs from one request to the next. */
export interface Session {
  /** Only the admin can cause a fetch, or import settings. */
  readonly isTrusted: boolean;
  /** Gives a write the id by which a retry is known. */
  readonly idOf?: (command: Command) => string;
  /** Takes the writes of a request that are to take effect together. */
  readonly trial?: Pick<Trial, 'attempt' | 'show'>;
  /** Takes what reads leave for the writer, for a caller who acts on that once it has answered. */
  readonly notes?: ReadNote[];
}

/** A knowledge base, open. Reads are synchronous and answer from memory; writes resolve once they are on disk. */
export class Engine extends Reader implements Parts {
  readonly writes: Writes;
  readonly trainer: Trainer;
  readonly outcomes: Outcomes;
  readonly enricher: Enricher;
  readonly uploads: Uploads;

  private constructor(
    parts: Parts,
    private readonly session: Session = { isTrusted: true },
  ) {
    super();
    ({
      writes: this.writes,
      trainer: this.trainer,
      outcomes: this.outcomes,
      enricher: this.enricher,
      uploads: this.uploads,
    } = parts);
  }

  /** Creates the folder where there is none. One process can hold it at a time. */
  static async open(
    folder: string,
    { clock = Date.now, spareCores = 1, snapshotFrom, reserveMegabytes, ...web }: EngineOptions = {},
  ): Promise<Engine> {
    checkWebOptions(web);
    const record = await RecordStore.open(folder, reserveMegabytes);
    try {
      const spool = new Spool(folder);
      await spool.clear();
      const snapshots = new Snapshots(folder, record, snapshotFrom);
      const index = await snapshots.load();
      const trainer = await Trainer.open(folder, index, spareCores);
      const writer = new Writer(record, index, clock);
      const uploads = new Uploads(writer, spool);
      const writes = new Writes(writer, trainer, snapshots, uploads.held);
      const base = {
        get graph() {
          return index.graph;
        },
        execute: (command: Command) => writes.execute(command),
      };
      return new Engine({
        writes,
        trainer,
        outcomes: new Outcomes(writes),
        enricher: new Enricher(base, trainer, web, clock),
        uploads,
      });
    } catch (error) {
      await record.close();
      throw error;
    }
  }

  /** The same knowledge base, for one request. */
  for(session: Session): Engine {
    return new Engine(this, session);
  }

  get writer(): Writer {
    return this.writes.writer;
  }

  get graph(): Graph {
    return this.#index.graph;
  }

  get #index(): GraphIndex {
    this.session.trial?.show();
    return this.writer.index;
  }

  protected get recommender(): Recommender {
    return this.trainer.recommender;
  }

  protected get isTrusted(): boolean {
    return this.session.isTrusted;
  }

  protected get listKey(): string {
    return this.outcomes.listKeys[0];
  }

  protected now(): number {
    return this.writer.clock();
  }

  protected note(note: ReadNote): void {
    if (this.session.notes) this.session.notes.push(note);
    else void this.actOn(note);
  }

  /** Gives a promise where the answer should wait for it. */
  actOn(note: ReadNote): Promise<void> | undefined {
    if ('served' in note) return this.outcomes.count(note.served);
    return void this.enricher.notice(() => undescribed(this.graph, note.mentioned));
  }

  /** Builds the indexes that requests need, so that the first request does not wait for them. */
  warmUp(): void {
    atOnce(this.graph.warmUp());
    warmUpRanking(this.graph, this.recommender);
  }

  overview(): Promise<Overview> {
    return paced(overviewOf(this.graph, this.recommender));
  }

  sources(): Promise<SourceView[]> {
    return paced(sourcesOf(this.graph, this.#bookkeeping));
  }

  get scenarios(): (Scenario & Versioned)[] {
    const { settings } = this.graph;
    return settings.scenarios.map((one) => ({ ...one, version: settings.versionOf('scenario', one.name) }));
  }

  async setScenario({ version, ...scenario }: Scenario & Versioned): Promise<Scenario & Versioned> {
    tryScenario(this.graph, this.recommender, scenario);
    await this.execute({ type: 'setScenario', scenario, version });
    return { ...scenario, version: versionOf(JSON.stringify(scenario)) };
  }

  async setDomain({
    mapping,
    version,
    ...domain
  }: Omit<DomainDocument, 'mapping'> & Versioned & { mapping?: unknown }): Promise<Domain> {
    const { checkedMapping } = await import('../../ingest/tables/mapping-file.js');
    const checked = mapping === undefined ? undefined : at('mapping', () => checkedMapping(mapping));
    if (checked?.as === 'feedback') throw badInput("mapping: a domain's mapping is of its items");
    await this.execute({ type: 'setDomain', domain: { ...domain, mapping: checked }, version });
    return new Domain(this.graph, domainNamed(this.graph, domain.id));
  }

  /** By default, all of them. Returns how many there were. */
  async dropDocuments(urls?: readonly string[]): Promise<number> {
    const ids = findDocuments(this.graph, this.#bookkeeping, urls).map(({ id }) => id);
    await this.execute({ type: 'dropDocuments', ids });
    return ids.length;
  }

  mappingOf(source: string, family: MappingFamily = 'entities'): TableMapping | undefined {
    return this.#index.tables.settings.mappingOf(source, family);
  }

  get ruleSets(): RuleSet[] {
    return ruleSets(this.#index.tables);
  }

  get settings(): CurrentSettings {
    return currentSettings(this.graph, this.#bookkeeping);
  }

  async execute(given: Command): Promise<WriteResult> {
    const command =
      given.type === 'recordFeedback'
        ? { ...given, feedback: this.outcomes.withoutForgedLists(given.feedback) }
        : given;
    if (command.type === 'removeScenario' && !this.session.trial) await this.outcomes.flush();
    const isPerson = ({ id }: EntityInput) =>
      this.graph.privacy.isUser(this.graph.nodeOf(this.graph.ids.term(id, 'item')));
    if (!this.session.isTrusted && command.type === 'upsertItems' && command.items.some(isPerson))
      throw new SemrecError('FORBIDDEN', 'Only the admin can offer a user as an item.');
    const step = { command, id: this.session.idOf?.(command) };
    if (this.session.trial) return this.session.trial.attempt(step);
    const result = await this.writes.execute(command, step.id);
    this.#noticeWritten(step);
    return result;
  }

  /**
   * Stores all the commands that `work` executes, or none where it throws. Each shows to the next. `work` must use the
   * engine that it is given, and must not import, train or fetch. `check` may refuse a command.
   */
  async together<T>(work: (engine: Engine) => Promise<T>, check?: (command: Command) => void): Promise<T> {
    const steps: KeyedCommand[] = [];
    await this.writes.log?.catchUp();
    const answer = await this.writer.tryOut((trial) => {
      const attempt = (step: KeyedCommand) => {
        check?.(step.command);
        const result = trial.attempt(step);
        steps.push(step);
        return result;
      };
      return work(this.for({ ...this.session, trial: { attempt, show: () => trial.show() } }));
    });
    if (steps.length > 0) await this.writes.execute({ type: 'together', steps });
    for (const step of steps) this.#noticeWritten(step);
    return answer;
  }

  get #bookkeeping(): Bookkeeping {
    return this.#index.tables.bookkeeping;
  }

  #noticeWritten({ command }: KeyedCommand): void {
    if (this.session.isTrusted) this.enricher.notice(() => subjectsWritten(this.graph, command));
  }

  import(parts: AsyncIterable<ImportPart>, options: ImportOptions = {}): Promise<ImportSummary> {
    return this.writes.import(parts, { ...options, dataOnly: !this.session.isTrusted });
  }

  /** What `import` would do now. It stores nothing. */
  planImport(parts: AsyncIterable<ImportPart>, options: ImportOptions = {}): Promise<ImportPlan> {
    return planImport(this.writer, parts, { ...options, dataOnly: !this.session.isTrusted });
  }

  importUpload(upload: Upload): Promise<ImportSummary> {
    return this.uploads.import(upload, (parts, options) => this.import(parts, options));
  }

  removeSource(name: string): Promise<ImportSummary> {
    if (!this.settings.sources.includes(name)) throw new SemrecError('NOT_FOUND', `there is no source ${quoted(name)}`);
    return this.import(Readable.from([{ type: 'file', name, source: name }]), { replace: true, force: true });
  }

  /** Trains on part of the feedback, in another thread, and measures every strategy on the rest. */
  evaluate(options: EvaluationOptions): Promise<Evaluation> {
    if (options.k < 1 || options.users < 1) throw badInput('k and users must be at least 1');
    checkCount('k', options.k, 100);
    return this.trainer.evaluate(options);
  }

  /** Every user's list, ranked on all spare cores. */
  lists(request: ListsRequest): AsyncGenerator<string> {
    return allLists(this.graph, this.trainer, request);
  }

  /** Without the markers of deleted users, against which anybody could try a guessed id, or the times of imports. */
  async *export(source?: string): AsyncGenerator<string> {
    for await (const text of exportRecord(this.writer, source))
      yield text
        .split('\n')
        .filter((line) => !isSettingLine(line, 'erased') && !isSettingLine(line, 'imported'))
        .join('\n');
  }

  /** The whole record, with those markers. */
  backup(): AsyncGenerator<string> {
    return exportRecord(this.writer);
  }

  /** Lets the writes that have begun finish. */
  async close(): Promise<void> {
    await Promise.all([this.enricher.stop(), this.trainer.stop(), this.outcomes.flush(), this.uploads.held.dropAll()]);
    await this.writes.close();
  }
}
