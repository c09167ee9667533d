import { isDeepStrictEqual } from 'node:util';
import { memo } from '../../../common/collections.js';
import { holdReader, isAnnounced, isQuantity, isScheduledStatus, namesRelease, type Hold } from '../../naming/holds.js';
import { literalOf, textOf, type Term, type Triple } from '../../rdf/term.js';
import { rdf, semrec } from '../../rdf/vocabulary.js';
import type { Effect } from '../derived.js';
import { propertyKey } from '../privacy/publication.js';
import type { Node } from '../tables/dictionary.js';
import type { Row } from '../tables/row-index.js';
import type { Facts, NodeTriple, Statements } from '../tables/statements.js';

// A fact such as `published: false` holds its item back. A write that brings one marks the property in its own source,
// and from then on that source's values decide whenever they are read. So a new value or the clock alone releases an
// item, and no guess reaches data that was stored without it.

/** Said of a property: true where a write has found that it holds items back, and false where the admin overrules that. */
export const HOLDS_BACK = semrec('holdsBack');

export const markOf = (property: Term, holdsBack: boolean): Triple => ({
  subject: property,
  predicate: HOLDS_BACK,
  object: literalOf(holdsBack),
});

/** Whether these values of a property hold something back, now or later. */
export function needsMark(property: Term, values: readonly Term[], now: number): boolean {
  const read = holdReader(property);
  if (!read) return false;
  const meant = values.some(isQuantity) ? values.filter((value) => !/^[01]$/.test(textOf(value))) : values;
  return meant.some((value) => (read(value)?.until ?? now) > now);
}

export interface HoldBy extends Hold {
  readonly property: Term;
  readonly isOverruled: boolean;
}

export const isInForce = ({ from, until }: Hold, now: number): boolean => from <= now && now < until;

/** A row of any table of facts that shares the dictionary. */
export type FactAt = readonly [table: Facts, row: Row];

interface Marked {
  readonly sources: Set<string>;
  readonly read: ReturnType<typeof holdReader>;
  readonly property: Term;
  readonly byValue: Map<Node, HoldBy | undefined>;
  readonly isOverruled: boolean;
}

/** The properties that hold items back, and in which sources they do. */
export class Marks {
  readonly #marked = new Map<Node, Marked>();
  readonly #type: Node;

  /** `marks` are the facts with HOLDS_BACK. */
  constructor(
    private readonly tables: Statements,
    marks: readonly (Triple & { readonly graph: Term })[],
  ) {
    const { terms } = tables;
    const saying = (answer: string) => marks.filter(({ object }) => textOf(object) === answer);
    const overruled = new Set(saying('false').map(({ subject }) => propertyKey(subject)));
    for (const { subject: property, graph } of saying('true'))
      memo(this.#marked, terms.intern(property), () => ({
        sources: new Set<string>(),
        read: holdReader(property),
        property,
        byValue: new Map<Node, HoldBy | undefined>(),
        isOverruled: overruled.has(propertyKey(property)),
      })).sources.add(tables.sourceOf(terms.intern(graph)));
    this.#type = terms.intern(rdf('type'));
  }

  get predicates(): Node[] {
    return [...this.#marked.keys()];
  }

  /** What one fact says, if its property is marked in its source. */
  holdBy([table, row]: FactAt): HoldBy | undefined {
    const marked = this.#marked.get(table.predicate.get(row));
    if (!marked?.sources.has(this.tables.sourceOf(table.graph.get(row)))) return undefined;
    const { property, read, isOverruled, byValue } = marked;
    return memo(byValue, table.object.get(row), () => {
      const hold = read?.(this.#valueOf([table, row]));
      return hold && { ...hold, property, isOverruled };
    });
  }

  /** Of one thing, whose local facts by some predicates `factsBy` gives. */
  holdsOf(factsBy: (predicates: readonly Node[]) => FactAt[]): HoldBy[] {
    const isRelease = ({ reason, property }: HoldBy) =>
      reason === 'SCHEDULED' &&
      namesRelease(property) &&
      factsBy([this.#type]).some((type) => isAnnounced(this.#valueOf(type)));
    const found = factsBy(this.predicates).flatMap((fact) => {
      const hold = this.holdBy(fact);
      return hold && !isRelease(hold) ? { fact, hold } : [];
    });
    // The status of a scheduled post does not change by itself, so its date decides.
    const hasDate = found.some(({ hold }) => hold.reason === 'SCHEDULED');
    return found.filter(({ fact }) => !(hasDate && isScheduledStatus(this.#valueOf(fact)))).map(({ hold }) => hold);
  }

  #valueOf([table, row]: FactAt): Term {
    return this.tables.terms.term(table.object.get(row));
  }
}

/** What it needs to know of a write. */
export interface WrittenFacts {
  readonly facts: readonly NodeTriple[];
  factsBy(predicate: Term): NodeTriple[];
}

interface Current {
  readonly subjects: readonly Node[];
  /** When the next hold begins or ends. */
  readonly until: number;
}

/** What holds each thing back, now or later. A write costs as much as it is large. */
export class Holds {
  readonly #bySubject = new Map<Node, HoldBy[]>();
  readonly #marks: Marks;
  #current?: Current;

  constructor(private readonly tables: Statements) {
    const { facts, terms } = tables;
    const marks = facts.matching(undefined, terms.find(HOLDS_BACK)).filter((row) => facts.isLocal(row));
    this.#marks = new Marks(
      tables,
      marks.map((row) => facts.quadAt(row)),
    );
    const now = Date.now();
    for (const predicate of this.#marks.predicates)
      for (const row of facts.matching(undefined, predicate))
        if ((this.#marks.holdBy([facts, row])?.until ?? now) > now) this.#read(facts.subject.get(row));
  }

  of(subject: Node): readonly HoldBy[] {
    return this.#bySubject.get(subject) ?? [];
  }

  /** What is held back at this time. It is kept, since every job of a job board has a hold that is yet to begin. */
  at(now: number): Current {
    if (this.#current && now < this.#current.until) return this.#current;
    const subjects: Node[] = [];
    let until = Infinity;
    for (const [subject, holds] of this.#bySubject) {
      if (holds.some((hold) => isInForce(hold, now))) subjects.push(subject);
      for (const hold of holds) if (hold.until > now) until = Math.min(until, hold.from > now ? hold.from : hold.until);
    }
    return (this.#current = { subjects, until });
  }

  update(change: WrittenFacts): Effect {
    if (change.factsBy(HOLDS_BACK).length > 0) return 'stale';
    if (this.#marks.predicates.length > 0)
      for (const subject of new Set(change.facts.map(({ subject }) => subject))) this.#read(subject);
    return 'changed';
  }

  #read(subject: Node): void {
    const { facts } = this.tables;
    const now = Date.now();
    const holds = this.#marks
      .holdsOf((predicates) =>
        facts.from(subject, predicates).flatMap((row): FactAt[] => (facts.isLocal(row) ? [[facts, row]] : [])),
      )
      .filter(({ isOverruled, until }) => !isOverruled && until > now);
    if (this.#current && !isDeepStrictEqual(holds, this.of(subject))) this.#current = undefined;
    if (holds.length > 0) this.#bySubject.set(subject, holds);
    else this.#bySubject.delete(subject);
  }
}
