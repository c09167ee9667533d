import { Float, Int, ObjectType } from 'type-graphql';
import type { PathKind } from '../src/knowledge/definitions/path-kind.js';
import type { TrainingState } from '../src/serve/engine/trainer.js';
import { PathKindEnum, TrainingStateEnum } from './enums.js';
import { Optional, Required } from './field.js';
import { DateTimeScalar } from './scalars.js';

@ObjectType({ description: 'How much one kind of path turned out to matter.' })
class KindShare {
  @Required(() => PathKindEnum, 'The kind.')
  kind!: PathKind;

  @Required(() => Float, 'Its share of the best scores on held-out feedback.')
  share!: number;
}

@ObjectType({ description: 'How much one predicate turned out to matter.' })
class PredicateShare {
  @Required(() => String, 'Its IRI, or for a chain its IRIs with spaces between.')
  predicate!: string;

  @Required(() => Float, 'Its share of what facts add to the best scores on held-out feedback.')
  share!: number;
}

@ObjectType({ description: 'What the last successful training learned.' })
class TrainedModel {
  @Required(() => DateTimeScalar, 'When it ended.')
  trainedAt!: Date;

  @Required(() => DateTimeScalar, 'When the blend was tuned. A refresh keeps it.')
  tunedAt!: Date;

  @Required(() => Float, 'How long it took.')
  seconds!: number;

  @Required(() => Int, 'How many links between items it found.')
  links!: number;

  @Required(() => Int, 'How many held-out cases it had.')
  validationCases!: number;

  @Required(() => Boolean, 'False where there were too few cases to fit the blend, so that the usual one applies.')
  hasBlend!: boolean;

  @Optional(
    () => Float,
    'After how many days feedback counts half. Null where older feedback predicts as well as newer.',
  )
  halfLifeDays?: number;

  @Optional(() => Float, 'How far back choices tell most of the next ones. Null where what is popular hardly changes.')
  paceMinutes?: number;

  @Required(() => [KindShare], 'Largest first.')
  kinds!: KindShare[];

  @Required(() => [PredicateShare], 'Largest first.')
  predicates!: PredicateShare[];
}

@ObjectType({ description: 'Where training stands.' })
export class TrainingStatus {
  @Required(() => TrainingStateEnum, 'In a word.')
  state!: TrainingState;

  @Optional(() => String, 'What a run is doing now.')
  stage?: string;

  @Optional(() => Float, 'How far a run has come, from 0 to 1.')
  done?: number;

  @Optional(() => String, 'Why the last run failed.')
  error?: string;

  @Required(() => Int, 'How many facts and events have changed since the model was trained.')
  changesSince!: number;

  @Optional(() => TrainedModel, 'The model that serves now.')
  model?: TrainedModel;
}
