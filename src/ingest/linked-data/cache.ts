import { memo } from '../../common/collections.js';
import type { WriteResult } from '../../knowledge/definitions/change.js';
import type { Command } from '../../knowledge/definitions/command.js';
import { readDocument, type CachedDocument, type Lookup } from '../../knowledge/definitions/document.js';
import type { Graph } from '../../knowledge/index/graph.js';
import type { Triple } from '../../knowledge/rdf/term.js';
import { FetchError, type Trouble } from './fetch-error.js';
import { questionFor, type Question } from './questions.js';
import type { Retrieved, Retriever } from './retrieval.js';

/** The knowledge base, as enrichment reads and writes it. */
export interface Base {
  readonly graph: Graph;
  execute(command: Command): Promise<WriteResult>;
}

export interface Answer {
  readonly document: CachedDocument;
  /** Whether this very call brought new content. */
  readonly isNew: boolean;
  readonly evicted?: number;
}

const MINUTE_MS = 60_000;
/** A refusal is not remembered, since the next run may come with a contact. */
const REMEMBERED_MS: Partial<Record<Trouble, number>> = {
  passing: 5 * MINUTE_MS,
  slow: 5 * MINUTE_MS,
  lasting: 24 * 60 * MINUTE_MS,
  gone: 24 * 60 * MINUTE_MS,
};

/** The size of a document with what is known about it, so that failures fill the cache too. */
const sizeOf = (json: string) => json.length + (readDocument(json).copy?.bytes ?? 0);

/** Remote documents, kept in the record. */
export class DocumentCache {
  readonly #underWay = new Map<string, Promise<Answer[]>>();
  /** The least recently used first. */
  readonly #sizes = new Map<string, number>();
  readonly #leaving = new Set<string>();
  #total = 0;
  #arriving = 0;

  constructor(
    private readonly base: Base,
    private readonly retriever: Retriever,
    private readonly clock: () => number,
  ) {}

  get #stored(): ReadonlyMap<string, string> {
    return this.base.graph.tables.bookkeeping.section('document');
  }

  questionFor(lookup: Lookup): Question {
    return questionFor(lookup, this.base.graph.settings);
  }

  /** The stored document, whatever its age. */
  held({ id }: Question): CachedDocument | undefined {
    const json = this.#stored.get(id);
    return json === undefined ? undefined : readDocument(json);
  }

  /** The stored answer to this very question, if it has facts or is a failure that is still remembered. */
  answered(question: Question): CachedDocument | undefined {
    const held = this.held(question);
    if (held?.request !== question.checksum || (!held.copy && this.isStale(held))) return undefined;
    this.#noteUse(question.id);
    return held;
  }

  isStale({ freshUntil }: CachedDocument): boolean {
    return freshUntil <= this.clock();
  }

  /** Asks the source in one request, and stores what it says. Throws a FetchError where that request fails. */
  async ask(questions: readonly Question[]): Promise<Answer[]> {
    const key = questions.map(({ id }) => id).join(' ');
    const joined = this.#underWay.get(key);
    if (joined) return (await joined).map(({ document }) => ({ document, isNew: false }));
    return memo(this.#underWay, key, () => this.#ask(questions).finally(() => this.#underWay.delete(key)));
  }

  /** The facts that the source gave before stay, unless it has withdrawn them. */
  async noteFailure(question: Question, { trouble, message, retryAfter }: FetchError): Promise<Answer> {
    const { id, lookup, checksum: request, query } = question;
    const held = this.held(question);
    // The copy's validators are of no use for another request.
    const copy =
      held?.copy && held.request !== request ? { ...held.copy, etag: undefined, lastModified: undefined } : held?.copy;
    // What goes wrong at an endpoint says nothing lasting about the thing.
    const usual = query && trouble in REMEMBERED_MS ? REMEMBERED_MS.passing : REMEMBERED_MS[trouble];
    const document = {
      id,
      lookup,
      request,
      failure: message,
      freshUntil: this.clock() + (retryAfter ?? usual ?? 0),
      copy,
    };
    if (usual === undefined) return { document, isNew: false };
    return trouble === 'gone' && !query
      ? this.#store({ ...document, copy: undefined, isGone: true }, [])
      : this.#store(document);
  }

  async #ask(questions: readonly Question[]): Promise<Answer[]> {
    const alone = questions.length === 1 ? this.held(questions[0]) : undefined;
    const copy = alone?.request === questions[0].checksum ? alone.copy : undefined;
    const found = await this.retriever.retrieve(questions, copy, this.clock());
    return Promise.all(questions.map((question, n) => this.#take(question, found[n])));
  }

  #take(question: Question, { copy, facts }: Retrieved): Promise<Answer> {
    const { id, lookup, checksum: request } = question;
    const held = this.held(question);
    // A page that says "down for maintenance" comes with a success too.
    if (held?.request === request && held.copy?.facts && facts?.length === 0 && Object.keys(copy.claims).length === 0)
      return this.noteFailure(question, new FetchError('slow', 'it no longer says anything about what was asked'));
    return this.#store({ id, lookup, request, copy, freshUntil: this.clock() + copy.lifetime }, facts);
  }

  async #store(document: CachedDocument, facts?: Triple[]): Promise<Answer> {
    this.#arriving++;
    await this.base.execute({ type: 'storeDocument', document, facts }).finally(() => this.#arriving--);
    this.#noteUse(document.id);
    return { document, isNew: facts !== undefined && !document.failure, evicted: await this.#evict(document.id) };
  }

  #noteUse(id: string): void {
    const json = this.#stored.get(id);
    this.#total -= this.#sizes.get(id) ?? 0;
    this.#sizes.delete(id);
    if (json !== undefined) this.#total += memo(this.#sizes, id, () => sizeOf(json));
  }

  /** Documents also come and go by other ways: a restart, an import, a drop. Those not yet used count as the oldest. */
  #catchUp(): void {
    const unused = Array.from(this.#stored.values(), readDocument).filter(
      ({ id }) => !this.#sizes.has(id) && !this.#leaving.has(id),
    );
    unused.sort((a, b) => (a.copy?.fetchedAt ?? 0) - (b.copy?.fetchedAt ?? 0));
    for (const id of [...unused.map((document) => document.id), ...this.#sizes.keys()]) this.#noteUse(id);
  }

  async #evict(spared: string): Promise<number> {
    if (Math.abs(this.#sizes.size - this.#stored.size) > this.#arriving + this.#leaving.size) this.#catchUp();
    let excess = this.#total - this.base.graph.settings.get('cacheMegabytes') * 2 ** 20;
    const ids: string[] = [];
    for (const [id, size] of this.#sizes) {
      if (excess <= 0 || id === spared) break;
      ids.push(id);
      excess -= size;
      this.#total -= size;
      this.#sizes.delete(id);
    }
    for (const id of ids) this.#leaving.add(id);
    if (ids.length > 0)
      await this.base
        .execute({ type: 'dropDocuments', ids })
        .finally(() => ids.forEach((id) => this.#leaving.delete(id)));
    return ids.length;
  }
}
