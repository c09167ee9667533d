import type { Statements } from '../../knowledge/index/tables/statements.js';
import { rdf } from '../../knowledge/rdf/vocabulary.js';
import type { Constant } from '../../knowledge/rules/constants.js';
import { rulebookOf } from '../../knowledge/rules/reasoner.js';
import { adviceKindOf, type Rule } from '../../knowledge/rules/rule.js';
import { Solver } from '../../knowledge/rules/solver.js';
import { World } from '../../knowledge/rules/world.js';

export interface RuleSet {
  readonly name: string;
  readonly swrl?: string;
  readonly version?: string;
  readonly rules: readonly {
    readonly name: string;
    readonly isAdvice: boolean;
    readonly unknownNames: readonly string[];
  }[];
}

/** The properties, classes and values in a rule's body that no fact has, which may be slips. */
function unknownNames(solver: Solver, { body }: Rule, hasUsers: boolean): string[] {
  const { constants, world } = solver;
  const shown = (constant: Constant) => ('name' in constant ? constant.name : constant.term);
  const unknown = body.flatMap((atom) => {
    const { predicate, object } = atom;
    if ('variable' in predicate || (hasUsers && solver.asksForUser(atom))) return [];
    const used = constants.predicates(predicate).filter((node) => world.estimate(undefined, node) > 0);
    if (used.length === 0 && shown(predicate) !== rdf('type')) return shown(predicate);
    if ('variable' in object) return [];
    return used.some((node) => world.match(undefined, node).some((fact) => constants.fits(object, fact.object)))
      ? []
      : shown(object);
  });
  return [...new Set(unknown)];
}

export function ruleSets(tables: Statements): RuleSet[] {
  const { sets, inRdf } = rulebookOf(tables);
  const solver = new Solver(new World(tables));
  const viewsOf = (rules: readonly Rule[]) =>
    rules.map((rule) => ({
      name: rule.name,
      isAdvice: rule.head.every(adviceKindOf),
      get unknownNames() {
        return unknownNames(solver, rule, tables.events.size > 0);
      },
    }));
  return [
    ...Array.from(sets, ([name, rules]) => ({
      name,
      swrl: tables.settings.section('rules').get(name),
      version: tables.settings.versionOf('rules', name),
      rules: viewsOf(rules),
    })),
    ...(inRdf.length > 0 ? [{ name: 'RDF', rules: viewsOf(inRdf) }] : []),
  ];
}
