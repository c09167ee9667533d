import { stablyRounded } from '../../common/precision.js';
import type { PathKind } from '../../knowledge/definitions/path-kind.js';
import type { Feature } from '../../knowledge/index/features/features.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import type { Trace } from '../paths/path.js';
import { bundleOf, type PathBundle, type PathClaim, type WeightedPath } from '../paths/weighted-path.js';
import { boostTo } from '../profile/boost.js';
import type { PathId, Walk } from '../sources/source.js';
import { ITEM_COVARIATES, writeZScores } from './blend/covariates.js';
import type { RankingInputs } from './ranking-inputs.js';
import { Field, type PathLog } from './sinks.js';

/** What the paths of one source have in common. */
interface Finder {
  readonly walk: Walk;
  readonly kind: PathKind;
  readonly claim?: PathClaim;
}

class FoundPath implements WeightedPath, PathId {
  /** The size of its largest part, whose feature it has. */
  #largest: number;

  constructor(
    private finder: Finder,
    readonly anchor: Node,
    readonly key: number,
    private readonly item: Node,
    public feature: Feature,
    public contribution: number,
  ) {
    this.#largest = Math.abs(contribution);
  }

  get kind(): PathKind {
    return this.finder.kind;
  }

  get claim(): PathClaim | undefined {
    return this.finder.claim;
  }

  /** Takes in the same path as an earlier source found it, which then words it. */
  join(finder: Finder, feature: Feature, contribution: number): void {
    this.finder = finder;
    this.contribution += contribution;
    if (Math.abs(contribution) <= this.#largest) return;
    this.#largest = Math.abs(contribution);
    this.feature = feature;
  }

  trace(): Trace {
    return this.finder.walk.trace(this, this.item, this.contribution < 0);
  }
}

/** For each source, what one unit of its gains comes to in the item's score, and then the same for its losses. */
function ratesFor(
  ranking: RankingInputs,
  { weights, fields, latest }: PathLog,
  slot: number,
  item: Node,
): Float64Array {
  const { length } = ranking.walks;
  const mix = ranking.mixAt(ranking.segments.flagsOf(item));
  const numbers = ranking.context.workspace.zeros(2 * length + ITEM_COVARIATES + mix.outer.length);
  let hasLosses = false;
  for (let entry = latest[slot]; entry >= 0; entry = fields[Field.COUNT * entry + Field.EARLIER]) {
    const source = fields[Field.COUNT * entry + Field.SOURCE];
    if (weights[entry] > 0) numbers[source] += weights[entry];
    else numbers[length + source] -= weights[entry];
    hasLosses ||= weights[entry] < 0;
  }
  writeZScores(ranking.graph, item, ranking.blend.moments.item, numbers, 2 * length);
  mix.turnIntoRates(numbers, 0, 2 * length, ranking.discountOn(item));
  if (hasLosses) mix.turnIntoRates(numbers, length, 2 * length, mix.against);
  return numbers;
}

/** Gives each path in the log its share of its item's score. `items` are by slot. */
export function attributed(ranking: RankingInputs, log: PathLog, items: readonly Node[]): Map<Node, PathBundle[]> {
  const finders = ranking.walks.map((walk, n): Finder | undefined => {
    const source = ranking.blend.sources[n];
    return walk && source && { walk, kind: source.kind, claim: walk.claim };
  });
  return new Map(items.map((item, slot) => [item, bundlesOf(ranking, finders, log, slot, item)]));
}

/** Makes one path of those that several sources found. */
function bundlesOf(
  ranking: RankingInputs,
  finders: readonly (Finder | undefined)[],
  log: PathLog,
  slot: number,
  item: Node,
): PathBundle[] {
  const { walks, blend, boosts } = ranking;
  const { weights, fields, latest } = log;
  const rates = ratesFor(ranking, log, slot, item);
  const anchors = ranking.scratch.anchors.reset(ranking.graph.terms.size);
  const bundles: { anchor: Node; contribution: number; paths: FoundPath[] }[] = [];
  for (let entry = latest[slot]; entry >= 0; entry = fields[Field.COUNT * entry + Field.EARLIER]) {
    const at = Field.COUNT * entry;
    const source = fields[at + Field.SOURCE];
    const anchor = fields[at + Field.ANCHOR];
    const key = fields[at + Field.KEY];
    const feature = fields[at + Field.FEATURE];
    const finder = finders[source];
    if (!finder) continue;
    const contribution = weights[entry] * rates[weights[entry] > 0 ? source : finders.length + source];
    const place = anchors.include(anchor);
    if (place === bundles.length) {
      bundles.push({ anchor, contribution, paths: [new FoundPath(finder, anchor, key, item, feature, contribution)] });
      continue;
    }
    const bundle = bundles[place];
    const twin = twinAmong(bundle.paths, finder.kind, key);
    if (twin) twin.join(finder, feature, contribution);
    else bundle.paths.push(new FoundPath(finder, anchor, key, item, feature, contribution));
    bundle.contribution += contribution;
  }
  for (const bundle of bundles) {
    bundle.contribution = stablyRounded(bundle.contribution);
    for (const path of bundle.paths) path.contribution = stablyRounded(path.contribution);
  }

  const all: PathBundle[] = bundles;
  if (bundles.length === 0 && !blend.countsPopularity) return all;
  for (const boost of boosts)
    if (boost.items.has(item))
      all.push(bundleOf(boost.kind, stablyRounded(boostTo(boost, item)), () => boost.traceTo(item)));
  const popular = walks.at(-1);
  if (all.length === 0 && popular) all.push(bundleOf('POPULAR', 0, () => popular.trace(NO_PATH, item, false)));
  return all;
}

const NO_PATH: PathId = { anchor: NONE, key: 0, feature: 0 };

/** Interests can have thousands of paths each, and no two sources find the same one. */
function twinAmong(paths: readonly FoundPath[], kind: PathKind, key: number): FoundPath | undefined {
  if (kind === 'INTEREST') return undefined;
  for (let n = 0; n < paths.length; n++) if (paths[n].key === key && paths[n].kind === kind) return paths[n];
  return undefined;
}
