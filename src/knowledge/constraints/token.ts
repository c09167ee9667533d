import { at, badInput } from '../../common/errors.js';
import { decodedList } from '../../common/opaque.js';
import { checkConstraints } from '../definitions/constraint.js';
import type { Value } from '../rdf/term.js';
import type { Clause } from './clauses.js';

/** New bounds for a clause, or with neither, that it is dropped. */
export type Loosening = readonly [key: number, min?: Value | null, max?: Value | null];

const isLoosening = (entry: unknown): entry is Loosening =>
  Array.isArray(entry) &&
  entry.length > 0 &&
  entry.every((part) => part === null || typeof part === 'number' || typeof part === 'string');

export function readToken(token?: string): Loosening[] {
  const entries = token === undefined ? [] : decodedList(token);
  if (!entries?.every(isLoosening)) throw badInput('relax: this is not the token of a relaxation');
  return entries;
}

/** Anybody can write a token, so it reaches only what the asker could have left out anyway: never a policy. */
export function loosened(clauses: readonly Clause[], loosenings: readonly Loosening[]): readonly Clause[] {
  return loosenings.reduce((before, [key, min, max]) => {
    const isMeant = (clause: Clause) => clause.key === key && clause.origin !== 'policy';
    if (!before.some(isMeant))
      throw badInput('relax: this token is for other constraints; send it with the request that gave it');
    if ((min ?? max ?? null) === null) return before.filter((clause) => !isMeant(clause));
    return before.map((clause) => {
      if (!isMeant(clause)) return clause;
      const constraint = { ...clause.constraint, min: min ?? clause.constraint.min, max: max ?? clause.constraint.max };
      at('relax', () => checkConstraints([constraint]));
      return { ...clause, constraint };
    });
  }, clauses);
}
