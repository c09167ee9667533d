import { Field, ID } from 'type-graphql';

type TypeThunk = Parameters<typeof Field>[0];

// Shorthands for @Field that make the description compulsory.

export const Required = (type: TypeThunk, description: string): PropertyDecorator => Field(type, { description });

export const Optional = (type: TypeThunk, description: string): PropertyDecorator =>
  Field(type, { description, nullable: true });

export const Defaulted = (type: TypeThunk, defaultValue: unknown, description: string): PropertyDecorator =>
  Field(type, { description, defaultValue });

export const BASED_ON = 'The `version` that this edit is based on, or `none` for a new one. An old one gives CONFLICT.';

export const BasedOn = (): PropertyDecorator => Optional(() => ID, BASED_ON);

export const Version = (): PropertyDecorator =>
  Optional(() => ID, 'Send it with an edit, so that nobody else’s is lost.');
