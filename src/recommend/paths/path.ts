import type { Constraint } from '../../knowledge/definitions/constraint.js';
import type { Localized } from '../../knowledge/definitions/localized.js';
import type { Cause, SentenceShape } from '../../knowledge/definitions/wording.js';
import { isBand } from '../../knowledge/index/features/bands.js';
import type { FactGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import type { Term } from '../../knowledge/rdf/term.js';
import { semrec } from '../../knowledge/rdf/vocabulary.js';
import { derivationOf } from '../../knowledge/rules/derivation.js';

export type Origin = 'STATED' | 'ASSERTED' | 'FETCHED' | 'INFERRED' | 'LEARNED';

export interface Step {
  readonly from: Node;
  readonly predicate: Node;
  readonly to: Node;
  /** True where the stored triple runs from `to` to `from`. */
  readonly inverse: boolean;
  readonly origin: Origin;
  readonly source?: string;
  /** For a conclusion of a rule: the facts that it was drawn from. */
  readonly premises?: readonly Row[];
  /** The end that is NONE: a group of people or a phrase. Those are the path's own, and in no dictionary. */
  readonly ownEnd?: Term;
}

export type Provenance = Pick<Step, 'origin' | 'source' | 'premises'>;

/** What a path's sentence is made from. */
export interface Wording {
  readonly shape: SentenceShape;
  readonly cause?: Cause;
  /** The item or the topic that the path starts from. */
  readonly seed?: Node;
  readonly item: Node;
  readonly predicate?: Node;
  readonly value?: Node;
  /** In place of a value: the words that two texts share. */
  readonly phrase?: string;
  /** Where a path through the hierarchy turns from broader to narrower. */
  readonly ancestor?: Node;
  /** How many people the path passes through. */
  readonly count?: number;
  readonly rating?: number;
  /** How long it usually is from one purchase to the next. */
  readonly days?: number;
  /** The feedback on the seed. */
  readonly event?: Row;
  /** A preference or a group, in words. */
  readonly condition?: string;
  /** What a preference tests. */
  readonly where?: Constraint;
  /** What the admin has it say. */
  readonly ownWords?: readonly Localized[];
  /** It stands in for a wording that would name something closed. */
  readonly isRedacted?: boolean;
  /** The seed was tried, and not liked. */
  readonly isLetdown?: boolean;
}

/** A path as it is shown. */
export interface Trace {
  readonly steps: readonly Step[];
  readonly wording: Wording;
}

export function provenanceOf(graph: Statements, fact: Row | undefined, local: Origin): Provenance {
  if (fact === undefined) return { origin: local };
  if (graph.facts.isInferred(fact)) {
    const { rule, premises } = derivationOf(graph, fact);
    return { origin: 'INFERRED', source: rule, premises };
  }
  const document = graph.documentOf(fact);
  return { origin: document ? 'FETCHED' : local, source: document ?? graph.sourceOf(graph.facts.graph.get(fact)) };
}

export function factStep(graph: Statements, fact: Row, from: Node, to: Node, inverse: boolean): Step {
  return { from, predicate: graph.facts.predicate.get(fact), to, inverse, ...provenanceOf(graph, fact, 'ASSERTED') };
}

/** A fact the way round that it was stated. */
export function stepOf(graph: FactGraph, fact: Row): Step {
  const { subject, object } = graph.facts;
  return factStep(
    graph,
    fact,
    graph.aliases.representative(subject.get(fact)),
    graph.aliases.representative(object.get(fact)),
    false,
  );
}

const NEAR = semrec('isNear');

/** Along a feature's facts, from the item that has it to its value. */
export function stepsOut(graph: FactGraph, item: Node, trail: readonly Row[], value: Node): Step[] {
  const { terms, aliases, facts } = graph;
  const stops = [item, ...trail.map((fact) => aliases.representative(facts.object.get(fact)))];
  const isNear = isBand(terms.term(value));
  if (!isNear) stops[trail.length] = value;
  const steps = trail.map((fact, n) => factStep(graph, fact, stops[n], stops[n + 1], false));
  if (!isNear) return steps;
  return [
    ...steps,
    { from: stops[trail.length], predicate: terms.intern(NEAR), to: value, inverse: false, origin: 'INFERRED' },
  ];
}

export const reversed = (steps: readonly Step[]): Step[] =>
  steps.map((step) => ({ ...step, from: step.to, to: step.from, inverse: !step.inverse })).reverse();

/** The predicate that a sentence names: the last one, unless that only gives a name or a band. */
export function mainPredicate({ resources, terms }: FactGraph, steps: readonly Step[]): Node {
  return (
    steps.findLast(
      ({ predicate }) => !resources.labelProperties.includes(predicate) && terms.term(predicate) !== NEAR,
    ) ?? steps[0]
  ).predicate;
}
