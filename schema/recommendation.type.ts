import { Float, Int, ObjectType } from 'type-graphql';
import type { PathKind } from '../src/knowledge/definitions/path-kind.js';
import type { Strategy } from '../src/knowledge/definitions/strategy.js';
import type { Origin } from '../src/recommend/paths/path.js';
import { OriginEnum, PathKindEnum, StrategyEnum } from './enums.js';
import { Optional, Required } from './field.js';
import { Item, Resource } from './resource.type.js';

@ObjectType({ description: 'One link of a path.', simpleResolvers: true })
export class PathStep {
  @Required(() => Resource, 'Where the step starts.')
  from!: Resource;

  @Required(() => Resource, 'The property, or the kind of feedback, that links the two.')
  predicate!: Resource;

  @Required(() => Resource, 'Where the step ends.')
  to!: Resource;

  @Required(() => Boolean, 'True where the stored triple runs from `to` to `from`.')
  inverse!: boolean;

  @Required(() => Boolean, 'True where only the admin gets this step, so that it is not to be shown to a customer.')
  isClosed!: boolean;

  @Required(() => OriginEnum, 'How the link came to be known.')
  origin!: Origin;

  @Optional(
    () => String,
    'The file, remote document or rule behind it. Null where the request brought it, or it was learned.',
  )
  source?: string;

  @Required(() => [PathStep], 'For the conclusion of a rule, the facts that it was drawn from. Otherwise empty.')
  premises!: PathStep[];
}

@ObjectType({
  description: 'One chain of evidence for or against an item, with its share of the score.',
  simpleResolvers: true,
})
export class RecommendationPath {
  @Required(() => PathKindEnum, 'The family that the path belongs to.')
  kind!: PathKind;

  @Required(() => Float, 'Negative where the path counts against the item.')
  contribution!: number;

  @Required(
    () => [PathStep],
    "A connected chain from the user (or a visitor's like or interest) to the item. Empty for popularity and surprises.",
  )
  steps!: PathStep[];

  @Required(() => [Resource], 'The item, topic, value or property that it rests on. `rejectReason` takes any of them.')
  because!: Resource[];
}

@ObjectType({ description: 'Some of an item’s paths, grouped as a person would say them.', simpleResolvers: true })
export class Reason {
  @Required(() => PathKindEnum, 'That of the path which its sentence is about.')
  kind!: PathKind;

  @Required(() => Float, 'What its paths add up to. Negative where it counts against the item.')
  contribution!: number;

  @Required(
    () => [Resource],
    'What of the person’s own it rests on (items, interests, attributes), strongest first. Empty for popularity and the like.',
  )
  basedOn!: Resource[];

  @Optional(() => Resource, 'The fact or topic that the sentence names, if any.')
  about?: Resource;

  @Required(() => Int, 'How many paths it has.')
  pathCount!: number;
}

@ObjectType({ description: 'What all paths of one kind add up to.', simpleResolvers: true })
export class Evidence {
  @Required(() => PathKindEnum, 'The family of paths.')
  kind!: PathKind;

  @Required(() => Float, 'Their share of the score.')
  contribution!: number;
}

@ObjectType({ description: 'An item, its score, and the paths that the score is made of.', simpleResolvers: true })
export class Recommendation {
  @Required(() => Item, 'What is recommended.')
  item!: Item;

  @Required(() => Float, "The sum of every path's contribution. Comparable only within one list.")
  score!: number;

  @Required(() => [Evidence], 'The score by kind of path. These add up to `score`.')
  evidence!: Evidence[];

  @Required(() => Int, 'How many reasons there are in all.')
  reasonCount!: number;

  @Required(() => Int, 'How many paths there are in all.')
  pathCount!: number;
}

@ObjectType({ description: 'Why an item stands where it does, or why it is absent.', simpleResolvers: true })
export class Explanation {
  @Optional(() => Int, 'From 1. Null where the item is left out.')
  rank?: number;

  @Required(() => Recommendation, "The item's score and paths, whether or not it is left out.")
  recommendation!: Recommendation;

  @Required(() => [String], 'Why the item is left out, such as that it was already seen.')
  exclusions!: string[];
}

@ObjectType({
  description: 'A predicted rating: a baseline, and paths that add up to the rest.',
  simpleResolvers: true,
})
export class RatingPrediction {
  @Required(() => Float, 'On the scale that the item is rated on.') value!: number;

  @Required(() => Float, 'From how this person usually rates, and how this item and items like it are usually rated.')
  baseline!: number;

  @Required(() => Int, 'How many paths there are in all.') pathCount!: number;
}

@ObjectType({ description: 'How much of a page’s scores one kind of path gives.' })
class BasisShare {
  @Required(() => PathKindEnum, 'The kind.') kind!: PathKind;

  @Required(() => Float, 'From 0 to 1.') share!: number;
}

@ObjectType({ description: 'What a page of recommendations rests on.' })
export class Basis {
  @Required(
    () => StrategyEnum,
    'Under AUTO, the personal method with the largest share, or POPULAR where none has a tenth.',
  )
  strategy!: Strategy;

  @Required(() => Int, 'How many items of the domain the asker has given feedback on.') history!: number;

  @Required(() => [BasisShare], 'The largest first.') shares!: BasisShare[];
}
