import type { Settings } from '../../definitions/settings/settings.js';
import type { Term } from '../../rdf/term.js';
import type { Dictionary, Node } from './dictionary.js';
import type { EventTable } from './event-table.js';
import type { FactTable } from './fact-table.js';
import type { Row } from './row-index.js';

type ReadOnly<Table> = Omit<Table, 'add' | 'addNodes' | 'remove' | 'copy' | 'transfer'>;
export type Facts = ReadOnly<FactTable>;
export type Events = ReadOnly<EventTable>;

export interface NodeTriple {
  readonly subject: Node;
  readonly predicate: Node;
  readonly object: Node;
}

/** What is stored, for reading. */
export interface Statements {
  readonly terms: Dictionary;
  readonly facts: Facts;
  readonly events: Events;
  readonly settings: Settings;
  /** How many facts and events there are, without conclusions. */
  readonly statementCount: number;
  /** Whether any fact or event has this node as its subject or object. */
  readonly mentions: (node: Node) => boolean;
  /** The same, or as its predicate. The dictionary never forgets a term, so being in it proves nothing. */
  readonly knows: (node: Node) => boolean;
  /** The nodes of these classes or properties, in each of their published spellings. */
  readonly vocabulary: (...iris: Term[]) => Node[];
  /** The remote document that a fact rests on, if any. */
  readonly documentOf: (fact: Row) => string | undefined;
  readonly sourceOf: (graph: Node) => string;
}
