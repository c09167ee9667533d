import { Float, ID, InputType, ObjectType } from 'type-graphql';
import type { AttributeUse, PropertyRole } from '../src/knowledge/definitions/roles.js';
import { SETTING_DECLARATIONS } from '../src/knowledge/definitions/settings/settings.js';
import type { Cause, TemplateShape, Verb } from '../src/knowledge/definitions/wording.js';
import { Policy, PolicyInput, Requirement } from './constraint.input.js';
import { SCALARS, withFields } from './declared.js';

import { AttributeUseEnum, CauseEnum, PropertyRoleEnum, SentenceShapeEnum, VerbEnum } from './enums.js';
import { Defaulted, Optional, Required } from './field.js';
import { WebSource } from './web-source.type.js';

@ObjectType({ description: 'The lowest and the highest rating.' })
@InputType('RatingScaleInput', { description: 'The lowest and the highest rating.' })
export class RatingScale {
  @Required(() => Float, 'The lowest.')
  min!: number;

  @Required(() => Float, 'The highest.')
  max!: number;
}

@ObjectType({ description: 'The role that was chosen for a property.' })
@InputType('RoleSettingInput', { description: 'A role for a property.' })
class RoleSetting {
  @Required(() => ID, 'The property.')
  property!: string;

  @Optional(() => PropertyRoleEnum, 'Leave it out to return to the default.')
  role?: PropertyRole;
}

@ObjectType({ description: 'The use that was chosen for an attribute of users.' })
@InputType('AttributeSettingInput', { description: 'A use for an attribute of users.' })
class AttributeSetting {
  @Required(() => ID, 'The property.')
  property!: string;

  @Optional(() => AttributeUseEnum, 'Leave it out to return to the default.')
  use?: AttributeUse;
}

@ObjectType({ description: 'A template that takes the place of a built-in sentence.' })
@InputType('SentenceTemplateInput', {
  description: 'A template for the paths that match. The most specific one applies.',
})
class SentenceTemplate {
  @Defaulted(() => String, 'en', 'A BCP 47 tag.')
  language!: string;

  @Required(() => SentenceShapeEnum, 'The sentence to replace.')
  shape!: TemplateShape;

  @Optional(() => ID, 'For paths through this property only.')
  predicate?: string;

  @Optional(() => CauseEnum, 'For paths from this kind of feedback or interest only.')
  cause?: Cause;

  @Optional(
    () => String,
    'Text with {opening}, {seed}, {item}, {property}, {value}, {ancestor}, {count}, {rating}, {days} or {condition}. Leave it out to return to the default.',
  )
  template?: string;
}

@ObjectType({ description: 'What sentences call a use of the items of one class.' })
@InputType('VerbSettingInput', { description: 'A verb for the items of one class.' })
class VerbSetting {
  @Required(() => ID, 'The class.')
  class!: string;

  @Optional(() => VerbEnum, 'Leave it out to return to the default.')
  verb?: Verb;
}

@ObjectType({ description: 'A short name that IDs can use for a namespace.' })
class Prefix {
  @Required(() => String, 'Without its colon.')
  name!: string;

  @Required(() => String, 'What it stands for.')
  namespace!: string;
}

const TYPES = {
  ...SCALARS,
  Requirement,
  Policy,
  WebSource,
  RoleSetting,
  AttributeSetting,
  SentenceTemplate,
  VerbSetting,
  RatingScale,
};

@ObjectType({ description: 'How this knowledge base is read.' })
@withFields(
  TYPES,
  SETTING_DECLARATIONS.map(([name, setting]) => ({ ...setting, name, isRequired: setting.read([]) !== undefined })),
)
export class Settings {
  @Required(() => [Prefix], 'The common prefixes, and those that imported files declared.') prefixes!: Prefix[];

  @Required(() => [ID], 'The properties in use that users and the public can read.') publicProperties!: string[];

  @Required(() => [ID], 'The properties in use that they cannot.') unpublishedProperties!: string[];

  @Required(() => [ID], 'The properties that users have, and that count in no score.') ignoredAttributes!: string[];

  @Required(() => [String], 'The names that facts and feedback are filed under.') sources!: string[];
}

@InputType({ description: 'Changes to the settings. Whatever is left out stays as it is.' })
@withFields(
  { ...TYPES, Policy: PolicyInput },
  SETTING_DECLARATIONS.map(([name, { type, description, rule }]) => ({
    name,
    type,
    description: `${description} ${rule}`,
  })),
)
export class SettingsInput {
  /** The only one for which null differs from leaving it out. */
  ratingScale?: RatingScale | null;
}
