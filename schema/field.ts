import { Field } from 'type-graphql';

type TypeThunk = Parameters<typeof Field>[0];

// Shorthands for @Field that make the description compulsory.

export const Required = (type: TypeThunk, description: string): PropertyDecorator => Field(type, { description });

export const Optional = (type: TypeThunk, description: string): PropertyDecorator =>
  Field(type, { description, nullable: true });

export const Defaulted = (type: TypeThunk, defaultValue: unknown, description: string): PropertyDecorator =>
  Field(type, { description, defaultValue });
