import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Boost } from '../profile/boost.js';
import type { ScoringContext } from '../sources/context.js';
import type { Walk } from '../sources/source.js';
import type { Blend } from './blend/blend.js';
import type { Mix } from './blend/mix.js';
import type { Segments } from './blend/segments.js';
import type { Scratch } from './sinks.js';

/** What candidate generation and attribution read of a ranking. */
export interface RankingInputs {
  readonly graph: UserItemGraph;
  readonly context: ScoringContext;
  readonly blend: Blend;
  /** By input of the blend. */
  readonly walks: readonly (Walk | undefined)[];
  readonly boosts: readonly Boost[];
  readonly segments: Segments;
  readonly scratch: Scratch;
  /** For items in the segment that these flags tell. */
  mixAt(flags: number): Mix;
  discountOn(item: Node): number;
}
