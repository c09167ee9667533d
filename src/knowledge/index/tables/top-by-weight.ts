import { topK } from '../../../common/collections.js';
import { stablyRounded } from '../../../common/precision.js';
import type { Weighted } from './accumulator.js';
import type { Node } from './dictionary.js';
import type { Statements } from './statements.js';

// Positive floats are ordered as their bits are. Those from bit 19 up tell 16 steps in each power of two.
const STEP_BITS = 19;
const STEPS = 512;
const float = new Float32Array(1);
const histogram = new Int32Array(STEPS);
const bits = new Int32Array(float.buffer);

/** A weight that a little over `count` of them reach, found without comparing any two. */
function cutOff(weights: Float64Array, count: number): number {
  let most = 0;
  for (let n = 0; n < weights.length; n++) if (weights[n] > most) most = weights[n];
  float[0] = most;
  const top = bits[0] >> STEP_BITS;
  histogram.fill(0);
  for (let n = 0; n < weights.length; n++) {
    float[0] = weights[n];
    const step = top - (bits[0] >> STEP_BITS);
    if (step >= 0 && step < STEPS) histogram[step]++;
  }
  for (let step = 0, reached = 0; step < Math.min(STEPS, top); step++) {
    if ((reached += histogram[step]) < count) continue;
    bits[0] = ((top - step) << STEP_BITS) - 1;
    return float[0];
  }
  return 0;
}

/** Top k by weight, the largest first. Ties go by IRI, so that the result does not depend on how the data was loaded. */
function topByWeightOf(
  { terms }: Statements,
  nodes: ArrayLike<Node>,
  weights: Float64Array,
  count: number,
): Weighted[] {
  const least = nodes.length > count ? cutOff(weights, count) : 0;
  const chosen: Weighted[] = [];
  for (let n = 0; n < nodes.length; n++)
    if (weights[n] > least) chosen.push({ node: nodes[n], weight: stablyRounded(weights[n]) });
  return topK(chosen, count, (a, b) =>
    a.weight > b.weight ? -1 : a.weight < b.weight ? 1 : terms.compare(a.node, b.node),
  );
}

export function topByWeight(
  graph: Statements,
  nodes: ArrayLike<Node>,
  weightOf: (node: Node, n: number) => number,
  count: number,
): Weighted[] {
  const weights = new Float64Array(nodes.length);
  for (let n = 0; n < nodes.length; n++) weights[n] = weightOf(nodes[n], n);
  return topByWeightOf(graph, nodes, weights, count);
}
