import { ArgsType, Float, Int, ObjectType } from 'type-graphql';
import type { Strategy } from '../src/knowledge/definitions/strategy.js';
import { MEASURES } from '../src/learn/evaluation/ranking-metrics.js';
import type { SplitName } from '../src/learn/evaluation/splits.js';
import { SplitEnum, StrategyEnum } from './enums.js';
import { Defaulted, Optional, Required } from './field.js';

@ArgsType()
export class EvaluateArgs {
  @Defaulted(() => SplitEnum, 'random', 'What to hide.')
  split!: SplitName;

  @Optional(() => [StrategyEnum], 'Measure only these, beside POPULAR.')
  strategies?: Strategy[];

  @Defaulted(() => Int, 10, 'The length of each list, up to 100.')
  k!: number;

  @Defaulted(() => Int, 1000, 'How many users to measure on, at most.')
  users!: number;

  @Defaulted(() => String, '1', 'Another seed draws another split.')
  seed!: string;
}

@ObjectType({ description: 'How well one strategy ranked the hidden likes.' })
class RankingMeasures {
  @Required(() => StrategyEnum, 'Which.')
  strategy!: Strategy;
}
for (const [name, description] of Object.entries(MEASURES))
  Required(() => Float, `${description}.`)(RankingMeasures.prototype, name);

@ObjectType({ description: 'How far predicted ratings were from the hidden ones.' })
class RatingErrors {
  @Required(() => String, 'A strategy, or BIASES for plain user and item biases.')
  strategy!: string;

  @Required(() => Float, 'The mean absolute error.')
  mae!: number;

  @Required(() => Float, 'The root mean square error.')
  rmse!: number;
}

@ObjectType({ description: 'Each strategy, measured on feedback that was hidden from training.' })
export class Evaluation {
  @Required(() => Int, 'How many users it was measured on.')
  users!: number;

  @Required(() => [RankingMeasures], 'For lists.')
  results!: RankingMeasures[];

  @Required(() => [RatingErrors], 'For predicted ratings. Empty where none was hidden.')
  errors!: RatingErrors[];
}
