import { ID, InputType, ObjectType } from 'type-graphql';
import type { IdScheme } from '../src/knowledge/definitions/web-source.js';
import { IdSchemeEnum } from './enums.js';
import { Optional, Required } from './field.js';

const PAIR = { description: 'A class or a property of ours, and what a source calls it.' };

@ObjectType(PAIR)
@InputType('ClassPairInput', PAIR)
class ClassPair {
  @Required(() => ID, 'Ours.') local!: string;

  @Required(() => ID, 'The source’s.') remote!: string;
}

const BY_ID = { description: 'How a source is asked for one kind of identifier.' };

@ObjectType(BY_ID)
@InputType('IdTemplateInput', BY_ID)
class IdTemplate {
  @Required(() => IdSchemeEnum, 'The kind.') scheme!: IdScheme;

  @Required(() => String, 'A CONSTRUCT query with `$ids`, which gives each match the identifier that it has.')
  template!: string;
}

@ObjectType({ description: 'A SPARQL endpoint that enrichment asks.' })
@InputType('WebSourceInput', { description: 'A SPARQL endpoint for enrichment to ask.' })
export class WebSource {
  @Required(() => String, '`dbpedia` and `wikidata` are ready made.') name!: string;

  @Optional(() => String, 'Its URL. Empty where there are only `documents`.') endpoint?: string;

  @Optional(() => String, 'It is asked about the IRIs that begin so, and no others.') namespace?: string;

  @Optional(() => String, 'The URL of a thing’s own document, with `$id` in it, for when the endpoint fails.')
  documents?: string;

  @Optional(() => String, 'A CONSTRUCT query with `$iris`, or `$iri` for one at a time. By default, `DESCRIBE $iris`.')
  template?: string;

  @Optional(() => String, 'A CONSTRUCT query with `$names` or `$name` that gives each match an `rdfs:label`.')
  nameTemplate?: string;

  @Optional(() => String, 'The same with `$keys`, for names that are spelled otherwise. Empty for none.')
  scanTemplate?: string;

  @Optional(() => [IdTemplate], 'The identifiers that it knows.') idTemplates?: IdTemplate[];

  @Optional(() => [ClassPair], 'For matching by name. Without them, the source is taken to use our classes.')
  classes?: ClassPair[];

  @Optional(() => [ClassPair], 'The names under which its facts are stored.') properties?: ClassPair[];

  @Optional(() => Boolean, 'Whether it may be asked who has a user’s `foaf:openid`.') openIds?: boolean;
}
