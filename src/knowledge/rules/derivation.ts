import { compareText } from '../../common/collections.js';
import type { Row } from '../index/tables/row-index.js';
import type { Statements } from '../index/tables/statements.js';
import { rulebookOf, rulesIn } from './reasoner.js';
import { Solver, type Solution } from './solver.js';
import { World } from './world.js';

export interface Derivation {
  readonly rule: string;
  readonly premises: readonly Row[];
}

/** Past this many ways to one conclusion, the best so far will do. */
const WAYS_COMPARED = 200;

export const rowsOf = ({ premises }: Solution): Row[] => premises.flatMap(({ row }) => row ?? []);

/** Why an inferred fact holds: of its derivations, the one that rests least on other conclusions. None is stored. */
export function derivationOf(tables: Statements, row: Row): Derivation {
  const { facts } = tables;
  const solver = new Solver(new World(tables));
  const statement = {
    subject: facts.subject.get(row),
    predicate: facts.predicate.get(row),
    object: facts.object.get(row),
  };
  const ways: Derivation[] = [];
  for (const rule of rulesIn(rulebookOf(tables), solver.world)) {
    let left = WAYS_COMPARED;
    for (const solution of solver.derive(rule, statement)) {
      ways.push({ rule: rule.name, premises: rowsOf(solution) });
      if (--left === 0) break;
    }
  }
  const doubt = ({ premises }: Derivation) =>
    premises.includes(row) ? 1000 : premises.filter((premise) => facts.isInferred(premise)).length;
  const byFacts = (a: Derivation, b: Derivation) =>
    a.premises.length - b.premises.length ||
    a.premises.reduce((order, premise, n) => order || facts.compare(premise, b.premises[n]), 0);
  return ways.sort((a, b) => doubt(a) - doubt(b) || compareText(a.rule, b.rule) || byFacts(a, b))[0];
}
