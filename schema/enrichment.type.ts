import { ArgsType, ID, Int, ObjectType } from 'type-graphql';
import type { MatchStatus } from '../src/knowledge/definitions/match.js';
import { USUAL_ASSIGNMENT } from '../src/serve/engine/enricher.js';
import { MatchStatusEnum } from './enums.js';
import { Defaulted, Optional, Required } from './field.js';
import { PageArgs } from './list.args.js';
import { Item } from './resource.type.js';
import { DateTimeScalar } from './scalars.js';

@ObjectType({ description: 'A document that could not be had.' })
class FetchFailure {
  @Required(() => String, 'What was asked for.') url!: string;

  @Required(() => String, 'What went wrong.') reason!: string;
}

@ObjectType({ description: 'Something at a web source that an item may be.' })
class MatchCandidate {
  @Required(() => String, 'Its name there.') iri!: string;

  @Required(() => String, 'What the source calls it.') label!: string;

  @Required(() => String, 'What speaks for it and against it.') why!: string;
}

@ObjectType({ description: 'What a web source offers for an item, by its identifiers or its name.' })
export class NameMatch {
  @Required(() => Item, 'The item.') item!: Item;

  @Required(() => String, 'The web source that was asked.') source!: string;

  @Required(() => MatchStatusEnum, 'Where it stands.') status!: MatchStatus;

  @Required(() => Boolean, 'Whether the status is LINKED.') isLinked!: boolean;

  @Optional(() => String, 'The IRI that the item is linked to.') link?: string;

  @Required(() => String, 'Why the link was made, or why none was.') why!: string;

  @Required(() => [MatchCandidate], 'The best first. Empty where nothing matched.') candidates!: MatchCandidate[];
}

@ObjectType({ description: 'A property that items have gained.' })
class GainedProperty {
  @Required(() => ID, 'Its IRI.') property!: string;

  @Required(() => String, 'Its name.') label!: string;

  @Required(() => Int, 'How many fetched facts have it.') facts!: number;

  @Required(() => Int, 'How many items they are about.') items!: number;
}

@ObjectType({ description: 'What the items of a run have from the Web of Data, by this run and earlier ones.' })
class Gains {
  @Required(() => Int, 'How many items the run was about.') items!: number;

  @Required(() => Int, 'How many of them have fetched facts.') describedItems!: number;

  @Required(() => [GainedProperty], 'Those that give reasons, the commonest first.') properties!: GainedProperty[];
}

@ObjectType({
  description: 'The three items most like one item, each with its first reason, before a run and after it.',
})
class EnrichExample {
  @Required(() => Item, 'One of the best known items that gained facts.') item!: Item;

  @Required(() => [String], 'Before.') before!: string[];

  @Required(() => [String], 'After.') after!: string[];
}

@ObjectType({ description: 'About what a run of enrichment would cost.' })
export class EnrichmentForecast {
  @Required(() => Int, 'How many requests it would send.') requests!: number;

  @Required(() => Int, 'How long those would take.') seconds!: number;

  @Required(() => Boolean, 'Whether some are to Wikimedia, and wait for the setting `contact`.') needsContact!: boolean;
}

@ObjectType({ description: 'What a run of enrichment did.' })
export class EnrichResult {
  @Required(() => Int, 'How many documents were downloaded.') fetched!: number;

  @Required(() => Int, 'How many came from the cache: fresh, confirmed by their source, or kept while it is down.')
  fromCache!: number;

  @Required(() => Int, 'How many of those two say nothing about what was asked.') empty!: number;

  @Required(() => [FetchFailure], 'The first 1,000, those remembered from earlier runs included.')
  failures!: FetchFailure[];

  @Required(() => Int, 'How many failures there were in all.') failureCount!: number;

  @Required(() => Int, 'How many documents the budget left for the next run.') postponed!: number;

  @Required(() => Int, 'How many documents the cache dropped to stay within its size.') evicted!: number;

  @Required(() => Int, 'How many facts the linker newly kept, as they join an interest to an item.') linksKept!: number;

  @Required(() => [NameMatch], 'For each item that had no link, and was looked for.') matches!: NameMatch[];

  @Required(() => Gains, 'The facts that the items now have.') gains!: Gains;

  @Optional(() => EnrichExample, 'Null where no watched item’s reasons changed.') example?: EnrichExample;
}

@ObjectType({ description: 'How far a run of enrichment has come.' })
export class EnrichmentProgress {
  @Required(() => String, 'What it is doing now.') stage!: string;

  @Required(() => Int, 'How many things this stage has done.') done!: number;

  @Required(() => Int, 'How many it has in all.') total!: number;
}

@ObjectType({ description: 'A remote document in the cache, or a failure that is remembered.' })
export class CachedDocument {
  @Required(() => String, 'What was asked for. For an endpoint, the question is the fragment.') url!: string;

  @Optional(() => String, 'Where the redirects ended.') finalUrl?: string;

  @Optional(() => DateTimeScalar, 'When its source last gave or confirmed it. Null for never.') fetchedAt?: Date;

  @Required(() => DateTimeScalar, 'Enrichment does not ask again before this.') freshUntil!: Date;

  @Optional(() => String, 'Its ETag header.') etag?: string;

  @Optional(() => String, 'Its Last-Modified header.') lastModified?: string;

  @Required(() => Int, 'How many of its facts are stored.') facts!: number;

  @Required(() => Int, 'Their size, written out.') bytes!: number;

  @Optional(() => String, 'Why the last try failed.') failure?: string;
}

@ArgsType()
export class EnrichAllArgs {
  @Defaulted(
    () => Int,
    USUAL_ASSIGNMENT.depth,
    '0 for the things themselves, 1 for their concepts too, 2 for what those fall under; up to 6.',
  )
  depth!: number;

  @Optional(
    () => String,
    'A web source at which to look for unlinked items, by identifier and by name. Without one, all are asked for identifiers alone.',
  )
  match?: string;

  @Defaulted(
    () => Int,
    USUAL_ASSIGNMENT.requests,
    'How many documents may be asked for, beyond those of the things themselves.',
  )
  requests!: number;

  @Defaulted(() => Int, USUAL_ASSIGNMENT.seconds, 'How long that may go on.') seconds!: number;
}

@ArgsType()
export class EnrichArgs extends EnrichAllArgs {
  @Required(() => [ID], 'Items, users or topics. A topic need not be known yet.') ids!: string[];
}

@ArgsType()
export class DocumentsArgs extends PageArgs {
  @Optional(() => String, 'Text to find in the URL.') search?: string;
}

@ArgsType()
export class ForecastArgs extends EnrichAllArgs {
  @Optional(() => [ID], 'As for `enrich`. By default, every item and user.') ids?: string[];
}

@ArgsType()
export class MatchesArgs extends PageArgs {
  @Optional(() => MatchStatusEnum, 'Only those that stand so.') status?: MatchStatus;
}
