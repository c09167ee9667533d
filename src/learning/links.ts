import { choiceOf } from '../evidence/behaviour/group.js';
import { tasteWeight } from '../evidence/behaviour/overall-taste.js';
import type { Graph } from '../graph/graph.js';
import { NONE, type Node } from '../graph/tables/dictionary.js';
import type { LearnedLinks, LinkTable } from '../model/learned.js';
import { CoOccurrence } from './co-occurrence.js';
import { fitFactFactors } from './fact-factors.js';
import { fitFactors } from './factors.js';
import { Gram } from './gram.js';
import { matricesOf } from './matrices.js';
import { nonNegativeRidge } from './regression.js';
import { largest, lengthsOf, rowShares, SparseBuilder, transposed, type Sparse } from './sparse.js';

/** Each item is predicted from this many others. */
const PREDICTORS = 200;
const PREDICTORS_A_FAN = 12;
const LINKS_AN_ITEM = 300;
const SWEEPS = 6;

/** The penalty on a weight is a constant plus a share of its item's audience, which has the effect of dropout. */
const [PENALTY, PENALTY_SHARE] = [30, 1];

/** A pair in a long history says less. The weights average 1 over all entries, so that the penalty keeps its meaning. */
function userWeights(matrix: Sparse): Float64Array {
  const lengths = lengthsOf(matrix);
  const mean = lengths.reduce((sum, length) => sum + Math.sqrt(length), 0) / Math.max(1, matrix.columns.length);
  return lengths.map((length) => 1 / (Math.sqrt(Math.max(1, length)) * mean));
}

class LinkBuilder {
  readonly weights = new SparseBuilder();
  readonly people = new SparseBuilder();

  add(other: number, weight: number, people: number): void {
    this.weights.add(other, weight);
    this.people.add(other, people);
  }

  endRow(): void {
    this.weights.endRow();
    this.people.endRow();
  }

  finish(): LinkTable {
    const { starts, columns, values } = this.weights.finish();
    return { starts, targets: columns, weights: values, people: Int32Array.from(this.people.finish().values) };
  }
}

/** Keeps the strongest links of each row, by ascending target. */
function pruned(weights: Sparse, people: Sparse): LinkTable {
  const kept = new LinkBuilder();
  for (let row = 0; row + 1 < weights.starts.length; row++) {
    const places = Array.from(
      { length: weights.starts[row + 1] - weights.starts[row] },
      (_, n) => weights.starts[row] + n,
    );
    for (const n of largest(places, LINKS_AN_ITEM, (place) => weights.values[place]))
      kept.add(weights.columns[n], weights.values[n], people.values[n]);
    kept.endRow();
  }
  return kept.finish();
}

/** Predicts whether people chose each item from what else they have: EASE (Steck 2019), sparse and non-negative. */
function regressionLinks(inputs: Sparse, outcomes: Sparse, items: number, quorum: number): LinkTable {
  const weights = userWeights(inputs);
  const gram = new Gram(new CoOccurrence(transposed(inputs, items), inputs, weights), items);
  const byItem = transposed(outcomes, items);
  const withTarget = new CoOccurrence(byItem, inputs, weights);
  const fans = lengthsOf(byItem);
  const inverseNorms = gram.diagonal.map((square) => 1 / Math.sqrt(square));
  const block = new Float32Array(PREDICTORS ** 2);
  const byTarget = new LinkBuilder();
  for (let target = 0; target < items; target++) {
    const cosine = (other: number) => withTarget.sums[other] * inverseNorms[other];
    const others = withTarget.row(target, quorum);
    const predictors = largest(others, Math.min(PREDICTORS, PREDICTORS_A_FAN * fans[target]), cosine).toSorted(
      (a, b) => cosine(b) - cosine(a),
    );
    gram.among(predictors, block);
    const diagonal = new Float64Array(predictors).map((other) => (1 + PENALTY_SHARE) * gram.diagonal[other] + PENALTY);
    const fitted = nonNegativeRidge(
      block,
      diagonal,
      new Float64Array(predictors).map((other) => withTarget.sums[other]),
      SWEEPS,
    );
    predictors.forEach((other, n) => fitted[n] > 0 && byTarget.add(other, fitted[n], withTarget.people[other]));
    byTarget.endRow();
  }
  return pruned(transposed(byTarget.weights.finish(), items), transposed(byTarget.people.finish(), items));
}

/** Item → person → item, damped by all three degrees (RP3beta, Paudel et al. 2017). */
function walkLinks(inputs: Sparse, outcomes: Sparse, items: number, quorum: number): LinkTable {
  const byItem = transposed(inputs, items);
  const together = new CoOccurrence(byItem, outcomes, rowShares(outcomes, 0.25));
  const atTarget = lengthsOf(transposed(outcomes, items)).map((fans) => fans ** -0.35);
  const links = new LinkBuilder();
  for (const [item, audience] of lengthsOf(byItem).entries()) {
    const atSource = (audience + 3) ** -0.7;
    const weight = (other: number) => together.sums[other] * atTarget[other] * atSource;
    for (const other of largest(together.row(item, quorum), LINKS_AN_ITEM, weight).toSorted((a, b) => a - b))
      links.add(other, weight(other), together.people[other]);
    links.endRow();
  }
  return links.finish();
}

/** The links as they would nearly be if these items had no feedback, for far less than fitting them again. */
export function withoutItems(graph: Graph, links: LearnedLinks, hidden: ReadonlySet<Node>): LearnedLinks {
  const nodes = links.items.map((item) => graph.terms.find(item)).map((node) => (hidden.has(node) ? NONE : node));
  return {
    ...links,
    items: nodes.map((node) => graph.terms.term(node)),
    factFactors: links.factors && fitFactFactors(graph, nodes, links.factors),
  };
}

export function fitLinks(graph: Graph): LearnedLinks {
  const quorum = graph.tables.settings.number('minGroupSize');
  const matrices = matricesOf(graph, quorum);
  const { length } = matrices.items;
  const [liked, chosen, seen] = [(stance: number) => stance, choiceOf, () => 1].map((valueOf) =>
    matrices.byUser(valueOf),
  );
  // Where nearly all feedback is positive, a model of everything seen would only repeat the first.
  const isMixed = seen.columns.length > 1.02 * liked.columns.length;
  const factors = fitFactors(matrices.byUser(tasteWeight), length);
  return {
    items: matrices.items.map((item) => graph.terms.term(item)),
    factors,
    factFactors: factors && fitFactFactors(graph, matrices.items, factors),
    tables: {
      liked: regressionLinks(liked, chosen, length, quorum),
      walk: walkLinks(liked, chosen, length, quorum),
      ...(isMixed && { seen: regressionLinks(seen, chosen, length, quorum) }),
    },
  };
}
