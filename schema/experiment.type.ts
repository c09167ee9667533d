import { ArgsType, Float, Int, ObjectType } from 'type-graphql';
import type { Arm } from '../src/knowledge/definitions/list-id.js';
import type { PathKind } from '../src/knowledge/definitions/path-kind.js';
import type { Verdict } from '../src/learn/experiments/comparison.js';
import { ArmEnum, PathKindEnum, VerdictEnum } from './enums.js';
import { Optional, Required } from './field.js';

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

  @Required(() => Int, 'CONSUME events.')
  purchases!: number;

  @Required(() => Int, 'LIKE events.')
  likes!: number;

  @Required(() => Int, 'DISLIKE events.')
  dislikes!: number;

  @Required(() => Int, 'How many people gave any feedback.')
  users!: number;
}

@ArgsType()
export class ExperimentArgs {
  @Required(() => String, 'Its name.')
  scenario!: string;

  @Optional(() => String, 'The first day, in UTC: `2026-03-14` or `now-7d`. Days are kept for 400 days.')
  from?: string;

  @Optional(() => String, 'The last day.')
  until?: string;

  @Optional(
    () => String,
    'The variant to compare with. By default, `default`, or `holdout` where that is the only other.',
  )
  control?: string;
}

@ObjectType({ description: 'A mean over a variant’s users. The control has only its value.' })
class Measure {
  @Required(() => Float, 'For this variant.')
  value!: number;

  @Optional(() => Float, 'The value, less that of the control.')
  difference?: number;

  @Optional(() => Float, 'The lower end of the difference’s 95% interval.')
  low?: number;

  @Optional(() => Float, 'Its upper end.')
  high?: number;

  @Optional(() => Float, 'The difference, as a share of the control’s value.')
  lift?: number;

  @Optional(() => VerdictEnum, 'What the interval says.')
  verdict?: Verdict;
}

@ObjectType({ description: 'What came of one variant’s lists, by the feedback that cites them.' })
class VariantOutcomes {
  @Required(() => String, 'Its own, or `default` or `holdout`.')
  name!: string;

  @Required(() => Float, 'How many people were served a list. Beyond 2,000 it is an estimate, good to about 1%.')
  users!: number;

  @Required(() => Float, 'How many times a `listId` was handed out.')
  lists!: number;

  @Required(() => Int, 'VIEW events.')
  clicks!: number;

  @Required(() => Int, 'CONSUME events.')
  purchases!: number;

  @Required(() => Float, 'The sum of their amounts.')
  revenue!: number;

  @Required(() => Measure, 'The share of its users who clicked.')
  clickRate!: Measure;

  @Required(() => Measure, 'The share of its users who bought.')
  purchaseRate!: Measure;

  @Required(() => Measure, 'Over all of its users, whether they bought or not.')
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

@ObjectType({ description: 'A scenario’s variants side by side.' })
export class Experiment {
  @Required(() => String, 'Its name.')
  scenario!: string;

  @Required(() => String, 'The variant that the others are compared with.')
  control!: string;

  @Required(() => [VariantOutcomes], 'Those that it has, and those that it had on these days.')
  variants!: VariantOutcomes[];

  @Required(() => [ReasonOutcomes], 'Over all variants, and over requests without a user.')
  reasons!: ReasonOutcomes[];
}
