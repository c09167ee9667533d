import { addTo, memo, topK } from '../../../common/collections.js';
import { checkTime } from '../../../common/scheduling/deadline.js';
import type { FactGraph, ItemGraph, UserItemGraph } from '../../../knowledge/index/readers.js';
import type { Node } from '../../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../../knowledge/index/tables/row-index.js';
import type { Statements } from '../../../knowledge/index/tables/statements.js';
import { isBlank } from '../../../knowledge/rdf/term.js';
import { factStep, reversed, type Step } from '../../paths/path.js';
import { stagesOf, trailsFrom, type Extension, type Trail } from '../../paths/trails.js';
import { profileOf, stepToSeed, stepToTopic } from '../../profile/profile.js';

export interface Connection {
  /** Negative where it starts from a dislike. */
  readonly weight: number;
  readonly steps: readonly Step[];
}

interface Move {
  readonly step: () => Step;
  readonly sign: number;
  /** Absent for a step from a user. */
  readonly fact?: Row;
  readonly inverse?: boolean;
}

/** A node with more facts than this can join two trails, but is not walked through. */
const HUB_DEGREE = 1000;
const MAX_JOINS_A_NODE = 50;

/** After Adamic and Adar (2003): the fewer things a node connects, the more it says about them. */
const informativeness = (graph: FactGraph, node: Node) => 1 / Math.log2(2 + graph.resources.degree(node));

/** A user, or a blank node that is tied to one, such as their review or their list. */
function isPersonal({ users, terms, aliases, facts }: ItemGraph, node: Node): boolean {
  if (!isBlank(terms.term(node))) return users.has(node);
  const around = [
    ...facts.bySubject.rows(node).map((row) => facts.object.get(row)),
    ...facts.byObject.rows(node).map((row) => facts.subject.get(row)),
  ];
  return [node, ...around].some((other) => users.has(aliases.representative(other)));
}

/** The first fact for each predicate and neighbour, in no order. */
function firstFacts(graph: ItemGraph, from: Node, inverse: boolean): Iterable<Map<Node, Row>> {
  const { facts } = graph;
  const byPredicate = new Map<Node, Map<Node, Row>>();
  for (const fact of inverse ? graph.resources.factsTo(from) : graph.resources.factsFrom(from)) {
    checkTime();
    const predicate = facts.predicate.get(fact);
    const object = facts.object.get(fact);
    if (graph.classes.named.has(object)) continue;
    if (!graph.roles.isFeature(predicate, object) && !graph.roles.relation(predicate)) continue;
    const byNeighbour = memo(byPredicate, predicate, () => new Map<Node, Row>());
    for (const to of graph.aliases.representatives((inverse ? facts.subject : facts.object).get(fact))) {
      const rival = byNeighbour.get(to);
      if (rival === undefined || facts.compare(fact, rival) < 0) byNeighbour.set(to, fact);
    }
  }
  return byPredicate.values();
}

function factMoves(graph: ItemGraph, from: Node): { to: Node; move: Move }[] {
  const moves: { to: Node; move: Move }[] = [];
  for (const inverse of [false, true])
    for (const byNeighbour of firstFacts(graph, from, inverse))
      byNeighbour.forEach((fact, to) => {
        if (isPersonal(graph, to)) return;
        moves.push({ to, move: { step: () => factStep(graph, fact, from, to, inverse), sign: 1, fact, inverse } });
      });
  return moves;
}

function* userMoves(graph: UserItemGraph, user: Node): Generator<{ to: Node; move: Move }> {
  const { seeds, interests } = profileOf(graph, { user });
  for (const seed of seeds.values())
    yield { to: seed.item, move: { step: () => stepToSeed(graph, user, seed)[0], sign: seed.weight < 0 ? -1 : 1 } };
  for (const interest of interests) {
    yield {
      to: interest.topic,
      move: { step: () => stepToTopic(graph, user, interest)[0], sign: interest.weight < 0 ? -1 : 1 },
    };
  }
}

function extensionsOf(
  graph: UserItemGraph,
  { node, last }: Trail<Move>,
  goal: Node,
  factorOf: (node: Node) => number,
): Extension<Move>[] {
  if (last && (node === goal || graph.users.has(node) || graph.resources.degree(node) > HUB_DEGREE)) return [];
  const moves = graph.users.has(node) ? [...userMoves(graph, node)] : factMoves(graph, node);
  return moves.map(({ to, move }) => ({ to, factor: to === goal ? 1 : factorOf(to), move }));
}

const movesOf = (trail: Trail<Move>): Move[] => stagesOf(trail).flatMap(({ last }) => last?.move ?? []);

const lengthOf = ({ last }: Trail<Move>): number => (last ? 1 + lengthOf(last.trail) : 0);

/** For trails of one length: an order that does not depend on which fact came first. */
function byMoves(graph: Statements, { last: a, node }: Trail<Move>, { last: b, node: other }: Trail<Move>): number {
  if (!a || !b || a === b) return 0;
  return (
    byMoves(graph, a.trail, b.trail) ||
    Number(a.move.inverse ?? false) - Number(b.move.inverse ?? false) ||
    (a.move.fact && b.move.fact && graph.facts.compare(a.move.fact, b.move.fact)) ||
    graph.terms.compare(node, other)
  );
}

/** The most informative chains of facts between two nodes. They never pass through a user. */
export function connectionsBetween(
  graph: UserItemGraph,
  from: Node,
  to: Node,
  maxSteps: number,
  first: number,
): Connection[] {
  const factors = new Map<Node, number>();
  const factorOf = (node: Node) => factors.get(node) ?? memo(factors, node, () => informativeness(graph, node));
  const walk = (start: Node, goal: Node) =>
    trailsFrom<Move>(start, Math.ceil(maxSteps / 2), (trail) => extensionsOf(graph, trail, goal, factorOf)).sort(
      (a, b) => b.weight - a.weight || lengthOf(a) - lengthOf(b) || byMoves(graph, a, b),
    );
  const meeting = new Map<Node, Trail<Move>[]>();
  for (const trail of walk(to, from)) addTo(meeting, trail.node, trail);

  const joined: { weight: number; nodes: Node[]; outward: Trail<Move>; inward: Trail<Move> }[] = [];
  for (const outward of from === to ? [] : walk(from, to)) {
    for (const inward of meeting.get(outward.node)?.slice(0, MAX_JOINS_A_NODE) ?? []) {
      checkTime();
      const out = lengthOf(outward);
      const back = lengthOf(inward);
      // Each chain is found once, cut at its middle. Only a user's own end knows a single step to them.
      const isCutHere = out + back === 1 ? (back === 1) === graph.users.has(to) : out === back || out === back + 1;
      if (!isCutHere || out + back > maxSteps) continue;
      const nodes = [...stagesOf(outward), ...stagesOf(inward).reverse().slice(1)].map(({ node }) => node);
      const between = nodes.slice(1, -1);
      if (nodes.some((node, n) => nodes.indexOf(node) < n) || between.some((node) => graph.users.has(node))) continue;
      joined.push({ weight: between.reduce((product, node) => product * factorOf(node), 1), nodes, outward, inward });
    }
  }
  return topK(joined, first, (a, b) => b.weight - a.weight || graph.terms.compareLists(a.nodes, b.nodes)).map(
    ({ weight, outward, inward }) => {
      const out = movesOf(outward);
      const back = movesOf(inward);
      return {
        weight: [...out, ...back].reduce((product, { sign }) => product * sign, weight),
        steps: [...out.map(({ step }) => step()), ...reversed(back.map(({ step }) => step()))],
      };
    },
  );
}
