import { seeded } from './random.js';
import { SparseBuilder, topKInOrder, type Sparse } from './sparse.js';
import { dotProduct, dotProducts } from './svd.js';

const TREES = 6;
const LEAF_SIZE = 100;

/**
 * For each of some vectors, roughly the `count` others with the largest dot product, the largest first. Only vectors
 * that share a leaf in a forest of random projection trees (Dasgupta and Freund 2008) are compared.
 */
export function nearestNeighbours(vectors: Float32Array, rank: number, count: number): Sparse {
  const length = vectors.length / rank;
  const random = seeded('neighbours');
  const dot = (a: number, b: number) => dotProduct(vectors, a * rank, vectors, b * rank, rank);
  const lengths = Float32Array.from({ length }, (_, row) => Math.sqrt(dot(row, row)));
  const leavesOf = Array.from({ length }, (): number[][] => []);

  function split(rows: number[]): void {
    if (rows.length <= LEAF_SIZE) return rows.forEach((row) => leavesOf[row].push(rows));
    const [a, b] = [0, 1].map(() => rows[Math.floor(random() * rows.length)]);
    const sides = rows.map((row) => ({
      row,
      side: (dot(row, a) / lengths[a] - dot(row, b) / lengths[b]) / lengths[row],
    }));
    const ordered = sides.sort((one, other) => one.side - other.side).map(({ row }) => row);
    split(ordered.slice(0, rows.length >> 1));
    split(ordered.slice(rows.length >> 1));
  }
  const rows = [...lengths.keys()].filter((row) => lengths[row] > 0);
  for (let tree = 0; tree < TREES; tree++) split(rows);

  const neighbours = new SparseBuilder();
  const comparedWith = new Int32Array(length).fill(-1);
  const products = new Float64Array(TREES * LEAF_SIZE);
  for (let row = 0; row < length; row++) {
    const others: number[] = [];
    comparedWith[row] = row;
    for (const leaf of leavesOf[row]) {
      for (const other of leaf) {
        if (comparedWith[other] !== row) others.push(other);
        comparedWith[other] = row;
      }
    }
    const offsets = others.map((other) => other * rank);
    dotProducts(vectors.subarray(row * rank, (row + 1) * rank), vectors, offsets, products);
    const alike = [...others.keys()].filter((n) => products[n] > 0);
    const nearest = topKInOrder(alike, count, (n) => products[n]).toSorted((a, b) => products[b] - products[a]);
    for (const n of nearest) neighbours.add(others[n], products[n]);
    neighbours.endRow();
  }
  return neighbours.finish();
}
