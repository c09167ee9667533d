import { Float, ID, ObjectType } from 'type-graphql';
import type { FeedbackKind } from '../src/knowledge/definitions/feedback.js';
import type { PathKind } from '../src/knowledge/definitions/path-kind.js';
import type { Origin } from '../src/recommend/paths/path.js';
import { FeedbackKindEnum, OriginEnum, PathKindEnum } from './enums.js';
import { Optional, Required } from './field.js';
import { Recommendation } from './recommendation.type.js';
import { Resource } from './resource.type.js';
import { DateTimeScalar } from './scalars.js';

@ObjectType({ description: 'Someone with feedback, interests or a stored profile.', simpleResolvers: true })
export class User {
  @Required(() => ID, 'The plain id that the user was given, or else their IRI.')
  id!: string;

  @Required(() => String, "The user's IRI, by which RDF files can refer to them.") iri!: string;

  @Required(() => [Resource], 'What they want no reasons through.') rejectedReasons!: Resource[];

  @Required(() => [PathKindEnum], 'The kinds of path that they do not want.') rejectedKinds!: PathKind[];
}

@ObjectType({ description: 'How much a user cares for a topic.', simpleResolvers: true })
export class Interest {
  @Required(() => Resource, 'What the interest is in.')
  topic!: Resource;

  @Required(() => Float, 'From -1 (dislike) to 1.')
  weight!: number;

  @Optional(() => String, 'When the interest holds, such as "work". Null for always.')
  context?: string;

  @Required(() => OriginEnum, 'How the interest came to be known.')
  origin!: Origin;

  @Optional(() => String, 'The source, remote profile or rule that gives it.') source?: string;

  @Required(
    () => [Resource],
    'Up to 20 of the items that it was learned from, or of the topics that it was inferred from.',
  )
  restsOn!: Resource[];
}

@ObjectType({ description: 'One thing that a user did.', simpleResolvers: true })
export class Feedback {
  @Required(() => ID, 'Names this one event, for `removeEvent`.')
  id!: string;

  @Required(() => Resource, 'What it was done to, which need not be in the catalogue.')
  item!: Resource;

  @Required(() => FeedbackKindEnum, 'What was done.')
  kind!: FeedbackKind;

  @Optional(() => Float, 'The rating, or how many times.')
  value?: number;

  @Optional(() => DateTimeScalar, 'When. Null where an imported row did not say, or the time given was far ahead.')
  at?: Date;

  @Optional(() => String, 'The context that was recorded with it.')
  context?: string;

  @Optional(() => ID, 'The `id` that it was recorded under.')
  eventId?: string;

  @Optional(() => ID, 'The order that it was part of.')
  order?: string;
}

@ObjectType({ description: 'Someone whose surroundings in the graph resemble a user’s.', simpleResolvers: true })
export class SimilarUser {
  @Required(() => User, 'Who it is.')
  user!: User;

  @Required(() => Float, 'From 0 to 1.')
  similarity!: number;

  @Required(() => [Resource], 'Up to 50 resources that both have near them, the most telling first.')
  shared!: Resource[];
}

@ObjectType({ description: 'Someone who is likely to want an item.', simpleResolvers: true })
export class Prospect {
  @Required(() => User, 'Who it is.')
  user!: User;

  @Required(() => Recommendation, 'The item’s score for them, and why.')
  recommendation!: Recommendation;

  @Required(() => String, 'Send this as `after` to go on from here.')
  cursor!: string;
}

@ObjectType({ description: 'Somebody without an account, who can now have a history.' })
export class Visitor {
  @Required(() => ID, 'Their id.')
  user!: string;

  @Required(() => String, 'Send it as `Authorization: Bearer`.')
  token!: string;
}
