import { memo, reachable } from '../../common/collections.js';
import { cached } from '../index/caches.js';
import type { FactGraph } from '../index/readers.js';
import { BitSet } from '../index/tables/bit-set.js';
import { NONE, type Node } from '../index/tables/dictionary.js';
import type { Row } from '../index/tables/row-index.js';
import type { Statements } from '../index/tables/statements.js';
import type { Argument } from './call.js';
import { rowsOf } from './derivation.js';
import { rulebookOf, writtenRules } from './reasoner.js';
import { adviceKindOf, argumentsOf, variablesIn, type AdviceKind, type Atom, type Rule } from './rule.js';
import { Solver, type Solution } from './solver.js';
import { World } from './world.js';

/** Whom or what a rule of advice is about. Its conclusions would be users times items, so they are drawn on demand. */
export interface Advice {
  readonly rule: Rule;
  readonly kind: AdviceKind;
  readonly weight?: number;
  /** For one user or item, the items that the rule gives. */
  targetsOf(start: Node): BitSet;
  premisesOf(start: Node, target: Node): Row[];
}

/** One start may try this many facts, and keeps what it has found by then. */
const MAX_TRIES = 500_000;
const MAX_KEPT = 2000;

class Exhausted extends Error {}

/** The part of a body that is tied to a variable by shared variables. */
function partAround(rule: Rule, variable: string): Rule {
  const groups = [...rule.body.map(argumentsOf), ...rule.calls.map(({ args }) => args)].map(variablesIn);
  const tied = reachable([variable], (name) => groups.filter((group) => group.includes(name)).flat());
  const isTied = (args: readonly Argument[]) => variablesIn(args).some((name) => tied.has(name));
  return {
    ...rule,
    body: rule.body.filter((atom) => isTied(argumentsOf(atom))),
    calls: rule.calls.filter(({ args }) => isTied(args)),
  };
}

function adviceOf(tables: Statements, rule: Rule, atom: Atom, kind: AdviceKind): Advice {
  const [from, to] = variablesIn([atom.subject, atom.object]);
  let tries = 0;
  const tried = (_: Rule, count: number) => {
    if ((tries += count + 1) > MAX_TRIES) throw new Exhausted();
  };
  const solver = new Solver(new World(tables), { tried, computed: () => undefined });
  const each = (part: Rule, bindings: [string, Node][], take: (solution: Solution) => unknown) => {
    tries = 0;
    try {
      for (const solution of solver.solve(part, new Map(bindings))) if (take(solution) === 'enough') return;
    } catch (error) {
      if (!(error instanceof Exhausted)) throw error;
    }
  };
  const found = new Map<Node, BitSet>();
  const targets = (part: Rule, start: Node) =>
    memo(found, start, () => {
      const items = new BitSet();
      each(part, start ? [[from, start]] : [], ({ bindings }) => items.add(bindings.get(to) ?? NONE));
      return items;
    });

  // "Observers like Animation" gives every Observer the same items, so those are found once.
  const itemSide = partAround(rule, to);
  const rest = {
    ...rule,
    body: rule.body.filter((one) => !itemSide.body.includes(one)),
    calls: rule.calls.filter((one) => !itemSide.calls.includes(one)),
  };
  const isSeparable = !variablesIn(itemSide.body.flatMap(argumentsOf)).includes(from);
  return {
    rule,
    kind,
    weight: atom.weight,
    targetsOf(start) {
      if (found.size > MAX_KEPT) found.clear();
      if (!isSeparable) return targets(rule, start);
      let holds = false;
      each(rest, [[from, start]], () => ((holds = true), 'enough'));
      return holds ? targets(itemSide, NONE) : new BitSet();
    },
    premisesOf(start, target) {
      const ways: Row[][] = [];
      each(
        rule,
        [
          [from, start],
          [to, target],
        ],
        (solution) => ways.push(rowsOf(solution)) > 50 && 'enough',
      );
      return ways.sort((a, b) => a.reduce((order, row, n) => order || tables.facts.compare(row, b[n]), 0)).at(0) ?? [];
    },
  };
}

/** Each remembers what it has found. */
export const adviceIn = cached(['facts', 'settings'], (graph: FactGraph): readonly Advice[] =>
  writtenRules(rulebookOf(graph)).flatMap((rule) =>
    rule.head.flatMap((atom) => [adviceKindOf(atom) ?? []].flat().map((kind) => adviceOf(graph, rule, atom, kind))),
  ),
);
