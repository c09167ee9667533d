import { createHash } from 'node:crypto';
import { addTo } from '../../common/collections.js';
import { badInput, quoted } from '../../common/errors.js';
import { feedbackOf, isFeedback } from '../definitions/feedback.js';
import { MUTATIONS } from '../definitions/source.js';
import { localName } from '../rdf/ids.js';
import { ParseError, type Parsed } from '../rdf/parsing/document.js';
import { TurtleParser } from '../rdf/parsing/turtle.js';
import { isBlank, textOf, type Term } from '../rdf/term.js';
import type { Draft } from './draft.js';
import { recordFeedback } from './feedback.js';
import { markHolds } from './holds.js';
import { NewPrefixes } from './prefixes.js';

/** Known prefixes need no declaration. Equal text gives equal blank nodes, so that a retry adds nothing. */
function parse({ tables }: Draft, turtle: string): Parsed {
  const blankScope = createHash('sha256').update(turtle).digest('hex').slice(0, 16);
  const parser = new TurtleParser('Turtle', { base: '', blankScope });
  const known = tables.settings.writablePrefixes;
  try {
    parser.write(known.map(([name, namespace]) => `@prefix ${name}: <${namespace}> . `).join(''));
    return parser.end(turtle);
  } catch (error) {
    throw error instanceof ParseError ? badInput(`turtle, line ${error.line ?? 1}: ${error.message}`) : error;
  }
}

export function addFacts(draft: Draft, turtle: string, now: number): void {
  const { quads, prefixes: declared } = parse(draft, turtle);
  const prefixes = new NewPrefixes(draft.tables);
  for (const [name, namespace] of declared) prefixes.offer(name, namespace);
  const written = new Map<Term, Term[]>();
  for (const quad of quads) {
    prefixes.offerSchemeOf(quad.subject);
    prefixes.offerSchemeOf(quad.object);
    if (isFeedback(quad)) continue;
    draft.addFact(quad);
    addTo(written, quad.predicate, quad.object);
  }
  markHolds(draft, written, MUTATIONS, now);
  const events = quads.filter(isFeedback).map(feedbackOf);
  recordFeedback(
    draft,
    events.map((event) => ({ ...event, user: `<${event.user}>`, item: `<${event.item}>` })),
    now,
  );
  prefixes.writeTo(draft);
}

/** Removes each triple from every source that states it. */
export function removeFacts(draft: Draft, turtle: string): void {
  const { facts, terms } = draft.tables;
  for (const quad of parse(draft, turtle).quads) {
    if (isFeedback(quad)) throw badInput('feedback is removed with removeFeedback');
    const [subject, predicate, object] = [quad.subject, quad.predicate, quad.object].map((term) => terms.find(term));
    const matching = facts.matching(subject, predicate, object);
    if (matching.length === 0 && [quad.subject, quad.object].some(isBlank)) {
      throw badInput('a blank node matches nothing stored: name it by its `iri`, or send the very text that added it');
    }
    if (matching.some((row) => facts.isInferred(row)))
      throw badInput(
        `${quoted(`${localName(quad.subject)} ${localName(quad.predicate)} ${textOf(quad.object)}`)} is inferred; remove a premise or the rule`,
      );
    draft.removeFacts(matching);
  }
}
