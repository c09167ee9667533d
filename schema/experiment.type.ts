import { ArgsType, Float, Int, ObjectType } from 'type-graphql';
import type { Arm } from '../src/knowledge/definitions/list-id.js';
import type { PathKind } from '../src/knowledge/definitions/path-kind.js';
import type { Verdict } from '../src/learn/experiments/comparison.js';
import { ArmEnum, PathKindEnum, VerdictEnum } from './enums.js';
import { Optional, Required } from './field.js';
import { DateTimeScalar } from './scalars.js';

@ObjectType({ description: 'What came of one scenario’s lists for one group, by the feedback that cites them.' })
export class ListOutcomes {
  @Optional(() => String, 'Null for the lists that named none.')
  scenario?: string;

  @Required(() => ArmEnum, 'Who got them.')
  arm!: Arm;

  @Required(() => Float, 'How many times a `listId` was handed out.')
  lists!: number;

  @Required(() => Int, 'VIEW events.')
  clicks!: number;

  @Required(() => Int, 'Products that were bought and kept, once for each order.')
  purchases!: number;

  @Required(() => Int, 'LIKE events.')
  likes!: number;

  @Required(() => Int, 'DISLIKE events.')
  dislikes!: number;

  @Required(() => Int, 'How many people gave any of that feedback.')
  users!: number;
}

@ArgsType()
export class ExperimentArgs {
  @Required(() => String, 'Its name.')
  scenario!: string;

  @Optional(() => String, 'Only those who were first served on this day or later, in UTC: `2026-03-14` or `now-7d`.')
  from?: string;

  @Optional(() => String, 'The last day.')
  until?: string;

  @Optional(() => Int, 'The number of a phase. By default, the last that had begun by `until`.')
  phase?: number;

  @Optional(
    () => String,
    'The variant to compare with. By default, `default`, or `holdout` where that is the only other.',
  )
  control?: string;
}

@ObjectType({
  description: 'A mean over a variant’s users. The control has only its value, and so have all under a `mismatch`.',
})
class Measure {
  @Required(() => Float, 'For this variant.')
  value!: number;

  @Optional(() => Float, 'The value, less that of the control, allowing for what people had bought before.')
  difference?: number;

  @Optional(
    () => Float,
    'The lower end of the difference’s interval, which holds however often you look. Null while too few have done anything.',
  )
  low?: number;

  @Optional(() => Float, 'Its upper end.')
  high?: number;

  @Optional(() => Float, 'The difference, as a share of the control’s value.')
  lift?: number;

  @Optional(() => VerdictEnum, 'What the interval says.')
  verdict?: Verdict;

  @Optional(() => String, 'Why it is too early to tell, in words.')
  missing?: string;

  @Optional(() => Int, 'About how many more days a verdict needs, if people keep coming and doing as they have.')
  daysLeft?: number;
}

@ObjectType({ description: 'What some people did in all.' })
class ExperimentTotals {
  @Required(() => Int, 'VIEW events.')
  clicks!: number;

  @Required(() => Int, 'Products that were bought and kept, once for each order.')
  purchases!: number;

  @Required(() => Float, 'What a key or an import has confirmed, less returns. It is not capped.')
  revenue!: number;
}

@ObjectType({ description: 'All that one variant’s users did from their first list on.' })
class VariantOutcomes extends ExperimentTotals {
  @Required(() => String, 'Its own, or `default` or `holdout`.')
  name!: string;

  @Optional(() => Float, 'The share of all users that it should have. Null in phase 0.')
  plannedShare?: number;

  @Required(() => Float, 'How many people were served a list.')
  users!: number;

  @Required(() => Float, 'How many times a `listId` was handed out.')
  lists!: number;

  @Required(() => ExperimentTotals, 'The part that cites one of the lists.')
  cited!: ExperimentTotals;

  @Required(() => Measure, 'The share of its users who clicked.')
  clickRate!: Measure;

  @Required(() => Measure, 'The share of its users who bought.')
  purchaseRate!: Measure;

  @Required(() => Measure, 'Over all of its users, whether they bought or not, and each up to `revenueCap`.')
  revenuePerUser!: Measure;
}

@ObjectType({ description: 'How the items fared that led with one kind of reason.' })
class ReasonOutcomes {
  @Required(() => PathKindEnum, 'Of their first reason.')
  kind!: PathKind;

  @Required(() => Float, 'How many were served, among the first 24 of a page.')
  shown!: number;

  @Required(() => Int, 'VIEW events on them.')
  clicks!: number;

  @Required(() => Float, 'Clicks for each that was served.')
  clickRate!: number;
}

@ObjectType({ description: 'A time in which a scenario’s variants and their shares stayed the same.' })
class ExperimentPhase {
  @Required(() => Int, 'From 1. What release 0.2.0 counted is phase 0.')
  number!: number;

  @Required(() => DateTimeScalar, 'When it began.')
  from!: Date;

  @Optional(() => DateTimeScalar, 'When it ended. Null while it runs.')
  until?: Date;
}

@ObjectType({ description: 'A scenario’s variants side by side.' })
export class Experiment {
  @Required(() => String, 'Its name.')
  scenario!: string;

  @Required(() => ExperimentPhase, 'The one that these figures are of.')
  phase!: ExperimentPhase;

  @Required(() => [ExperimentPhase], 'All that are kept, the oldest first.')
  phases!: ExperimentPhase[];

  @Optional(() => String, 'Says which variants have too many or too few users. There is then no verdict.')
  mismatch?: string;

  @Optional(() => Float, 'The most that one person counts for in `revenuePerUser`. Null where nobody spent more.')
  revenueCap?: number;

  @Required(() => [String], 'What a reader should know of these figures, in words.')
  notes!: string[];

  @Required(() => String, 'The variant that the others are compared with.')
  control!: string;

  @Required(() => [VariantOutcomes], 'Those of the phase.')
  variants!: VariantOutcomes[];

  @Required(() => [ReasonOutcomes], 'Over all variants, and over requests without a user.')
  reasons!: ReasonOutcomes[];
}
